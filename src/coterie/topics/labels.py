"""A short label for each community, from its themes, then its distinctive words, then its topic."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from coterie.communities import Communities
from coterie.network import Network
from coterie.topics.counting import as_rows, leading, over_communities
from coterie.topics.model import Topics, fit_topics
from coterie.topics.significance import frequent_tags, tag_users, themes_of
from coterie.topics.tags import Tags, tag_flags, tags_among
from coterie.topics.words import Wording

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NO_THEME = "no clear theme"
TERMS_OF_LABEL = 3
_TERMS_OF_EVIDENCE = 10
_LEAST_WORD_SHARE = 0.1
_WORD_CHANCE = 0.05
_KINDS = pl.Enum(["themes", "words", "topic"])


@dataclass(frozen=True, eq=False)
class Labels:
    table: pl.DataFrame  # a row per community: label, label_from, topic, topic_share
    evidence: pl.DataFrame  # community, kind, term, people, share: what a label was chosen from, strongest first
    topics: list[dict[str, Any]]  # topic, terms, people


def label_communities(
    communities: Communities, tags: Tags, themes: pl.DataFrame, words: list[Tags], seed: int
) -> Labels:
    """`themes` are those of `tags`; each of `words` is a further vocabulary."""
    found = [_evidence(themes, tags, "themes")]
    distinctive = [_evidence(_distinctive(terms, communities), terms, "words") for terms in (tags, *words)]
    found.append(pl.concat(distinctive).sort("community", "log_p", "term"))
    vocabulary = _side_by_side([tags, *words])
    followed = pl.DataFrame(schema={"community": pl.Int32, "topic": pl.Int32, "topic_share": pl.Float64})
    if topics := fit_topics(vocabulary, seed):
        followed = _followed_topics(topics, communities)
        found.append(_evidence(_used_terms(followed, topics, vocabulary, communities), vocabulary, "topic"))
    evidence = pl.concat(found).drop("log_p").unique(["community", "term"], keep="first", maintain_order=True)
    evidence = evidence.filter(pl.int_range(pl.len()).over("community", "kind") < _TERMS_OF_EVIDENCE)
    evidence = evidence.sort("community", "kind", maintain_order=True)
    table = (
        pl.DataFrame({"community": np.arange(len(communities), dtype=np.int32)})
        .join(_labels(evidence), on="community", how="left", maintain_order="left")
        .join(followed, on="community", how="left", maintain_order="left")
        .with_columns(pl.col("label").fill_null(NO_THEME))
    )
    return Labels(table, evidence.cast({"kind": pl.String}), _listed(topics, vocabulary) if topics else [])


def further_vocabularies(network: Network, wanted: str | None, wording: Wording | None) -> list[Tags]:
    """What labels may use beside the tags: the posts' words, and by default the attributes that are not tags."""
    found = [wording.as_tags(network.node_count)] if wording else []
    if network.attributes and wanted is None:
        others = ~tag_flags(network.attributes) & ~network.attributes.numeric
        if others.any():
            found.append(tags_among(network.attributes, others))
    return found


def _evidence(rows: pl.DataFrame, terms: Tags, kind: str) -> pl.DataFrame:
    rows = leading(rows, "community", 2 * _TERMS_OF_EVIDENCE)
    named = {"kind": pl.lit(kind, _KINDS), "term": terms.names.gather(rows["tag"])}
    return rows.with_columns(**named).select("community", "kind", "term", "people", "share", "log_p")


def _distinctive(terms: Tags, communities: Communities) -> pl.DataFrame:
    """A milder test than that of themes, which also works where a community is a third of the network or more."""
    rows = frequent_tags(terms, communities, _LEAST_WORD_SHARE)
    unlikely = pl.col("log_p") + np.log(max(len(terms), 1)) < np.log(_WORD_CHANCE)
    exclusive = (pl.col("share") == 1) & (pl.col("people") == terms.holders[rows["tag"].to_numpy()])
    # Members who mention each other say who they are, not what about, so accounts rank behind subjects.
    account = terms.names.gather(rows["tag"]).str.starts_with("@")
    rows = rows.with_columns(kept=unlikely | exclusive, log_p=pl.col("log_p") / pl.when(account).then(3).otherwise(1))
    return rows.filter("kept").sort("community", "log_p", "tag")


def _side_by_side(vocabularies: list[Tags]) -> Tags:
    from scipy.sparse import hstack

    if len(vocabularies) == 1:
        return vocabularies[0]
    names = pl.concat([terms.names for terms in vocabularies])
    return Tags(names, hstack([terms.uses for terms in vocabularies], format="csr"))


def _followed_topics(topics: Topics, communities: Communities) -> pl.DataFrame:
    """Each community's topic: the theme test, with a person's nearest topic in place of their tags."""
    passed = themes_of(topics.followers, communities).filter(pl.col("tag") < len(topics.followers) - 1)
    return leading(passed, "community", 1).select("community", topic="tag", topic_share="share")


def _used_terms(followed: pl.DataFrame, topics: Topics, vocabulary: Tags, communities: Communities) -> pl.DataFrame:
    """The terms of each community's topic that at least two of its members use."""
    columns = topics.terms["tag"].unique().sort()
    held, users = vocabulary.held[:, columns.to_numpy()], tag_users(vocabulary, communities)

    def used(first: int, membership: "csr_array") -> pl.DataFrame:
        rows = as_rows(membership @ held, "community", "people", first).filter(pl.col("people") > 1)
        rows = rows.with_columns(tag=columns.gather(rows["tag"])).join(followed, on="community")
        return rows.join(topics.terms, on=["topic", "tag"]).cast({"people": pl.Int64})

    rows = pl.concat(over_communities(communities, held, used))
    rows = rows.with_columns(share=pl.col("people") / users[rows["community"].to_numpy()], log_p=pl.lit(0.0))
    return rows.sort("community", -pl.col("people") * pl.col("weight").sqrt(), "tag")


def _labels(evidence: pl.DataFrame) -> pl.DataFrame:
    rows = evidence.group_by("community", maintain_order=True).agg("term", "people", label_from=pl.first("kind"))
    labels = [
        _label(terms, people) for terms, people in zip(rows["term"].to_list(), rows["people"].to_list(), strict=True)
    ]
    return rows.select("community", pl.Series("label", labels, pl.String), pl.col("label_from").cast(pl.String))


def _label(terms: list[str], people: list[int]) -> str:
    """The strongest terms that each say something new. A word gives way to a phrase that most of its users write."""
    phrases = [(term, count) for term, count in zip(terms, people, strict=True) if " " in term]
    chosen: dict[str, str] = {}
    for term, count in zip(terms, people, strict=True):
        term = next((phrase for phrase, users in phrases if term in phrase.split() and 2 * users > count), term)
        letters = re.sub(r"[\W_]", "", term.lower()) or term
        if not any(_repeats(letters, other) for other in chosen):
            chosen[letters] = term
            if len(chosen) == TERMS_OF_LABEL:
                break
    return ", ".join(chosen.values())


def _repeats(first: str, second: str) -> bool:
    """Whether one is the other with something added, as `#NHL` and `#NHLplayoffs`, but not `#tag1` and `#tag12`."""
    short, long = sorted((first, second), key=len)
    if short[-1].isdigit() or len(short) < 3:
        return short == long
    return long.startswith(short) or long.endswith(short)


def _listed(topics: Topics, vocabulary: Tags) -> list[dict[str, Any]]:
    terms = leading(topics.terms, "topic", _TERMS_OF_EVIDENCE)
    terms = terms.with_columns(terms=vocabulary.names.gather(terms["tag"]))
    rows = terms.group_by("topic", maintain_order=True).agg("terms")
    return rows.with_columns(people=topics.followers.holders[rows["topic"].to_numpy()]).to_dicts()

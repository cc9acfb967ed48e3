"""A short label for each community, from its themes, its distinctive words, its topic, or its few voices."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from coterie.core.communities import Communities
from coterie.core.csr import row_sums
from coterie.topics.counting import as_rows, leading, memberships, over_communities
from coterie.topics.model import Topics, fit_topics
from coterie.topics.phrasing import TERMS_OF_LABEL, label_of, prominence, terms_of_label
from coterie.topics.significance import frequent_tags, in_enough_posts, tag_users, themes_of, with_rates
from coterie.topics.tags import Tags, side_by_side
from coterie.topics.vocabularies import Vocabularies
from coterie.topics.voices import centres, favourite_terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NO_THEME = "no clear theme"
_TERMS_OF_EVIDENCE = 10
_LEAST_WORD_SHARE = 0.1
_WORD_CHANCE = 0.05
_KINDS = pl.Enum(["themes", "words", "voices", "topic"])
_NO_VOICES = pl.DataFrame(schema={"community": pl.Int32, "name": pl.String})


@dataclass(frozen=True, eq=False)
class Labels:
    table: pl.DataFrame  # a row per community: label, label_from, posters, label_people, topic, topic_share
    evidence: pl.DataFrame  # community, kind, term, people, share: what a label was chosen from, strongest first
    topics: list[dict[str, Any]]  # topic, terms, people


def label_communities(vocabularies: Vocabularies, communities: Communities, themes: pl.DataFrame, seed: int) -> Labels:
    """`themes` are those of the tested vocabulary.

    A label is thin unless it has all its terms, a theme among them, and most of those who post behind it.
    """
    parts, network = [vocabularies.tested, *vocabularies.further], vocabularies.network
    firsts = np.cumsum([0, *map(len, parts)]).tolist()
    vocabulary = side_by_side(parts)
    found = [
        _distinctive(terms, communities, None if place else themes, firsts[place]) for place, terms in enumerate(parts)
    ]
    labels = _labels(_strongest(pl.concat(found)), _NO_VOICES)
    speaks = vocabulary.users.copy()
    if network.posts:
        speaks[network.posts.sample["person"].to_numpy()] = True
    posters = row_sums(communities.indptr, speaks[communities.members]).astype(np.int64)

    voiced = _NO_VOICES
    if network.posts:
        full = labels.filter(pl.col("tag").list.len() == TERMS_OF_LABEL, label_from="themes")
        thin = (posters > 0) & (2 * _users_of(full, vocabulary, communities) <= posters)
        voiced = centres(network, network.posts, communities, thin)
        for terms, first in zip(parts, firsts, strict=False):
            favourites = favourite_terms(terms, communities, voiced["community"], labels["community"])
            found.append(_evidence(favourites, terms, "voices", first))
    followed = pl.DataFrame(schema={"community": pl.Int32, "topic": pl.Int32, "topic_share": pl.Float64})
    if topics := fit_topics(vocabulary, seed):
        followed = _followed_topics(topics, communities)
        found.append(_evidence(_used_terms(followed, topics, vocabulary, communities), vocabulary, "topic"))
    evidence = _strongest(pl.concat(found))
    settled = labels.join(voiced, on="community", how="anti")
    labels = pl.concat(
        [settled, _labels(evidence.join(settled, on="community", how="anti", maintain_order="left"), voiced)]
    )
    table = (
        pl.DataFrame({"community": np.arange(len(communities), dtype=np.int32)})
        .join(labels.drop("tag"), on="community", how="left", maintain_order="left")
        .with_columns(pl.col("label").fill_null(NO_THEME), posters=posters)
        .with_columns(label_people=_users_of(labels, vocabulary, communities))
        .join(followed, on="community", how="left", maintain_order="left")
    )
    shown = evidence.filter(pl.int_range(pl.len()).over("community", "kind") < _TERMS_OF_EVIDENCE)
    shown = shown.sort("community", "kind", maintain_order=True).drop("tag", "strength").cast({"kind": pl.String})
    return Labels(table, shown, _listed(topics, vocabulary) if topics else [])


def plain_labels(terms: Tags, communities: Communities) -> pl.Series:
    """A label for each community by position, from these counts alone; null where no term stands out."""
    labels = _labels(_strongest(_distinctive(terms, communities)), _NO_VOICES)
    return pl.repeat(None, len(communities), dtype=pl.String, eager=True).scatter(labels["community"], labels["label"])


def _evidence(rows: pl.DataFrame, terms: Tags, kind: str | pl.Expr, first: int = 0) -> pl.DataFrame:
    """The rows with the highest `surprise` for their kind of term. `first` is where `terms` start among all."""
    rows = rows.with_columns(
        kind=(pl.lit(kind) if isinstance(kind, str) else kind).cast(_KINDS), term=terms.names.gather(rows["tag"])
    )
    rows = rows.with_columns(tag=pl.col("tag") + first, strength=pl.col("surprise") * prominence(pl.col("term")))
    rows = rows.filter(pl.col("strength") > 0).sort("community", "strength", "term", descending=[False, True, False])
    rows = rows.select("community", "kind", "tag", "term", "people", "share", "strength")
    return leading(rows, "community", 2 * _TERMS_OF_EVIDENCE)


def _distinctive(
    terms: Tags, communities: Communities, themes: pl.DataFrame | None = None, first: int = 0
) -> pl.DataFrame:
    """Themes, and terms that pass a milder test, which also works where a community is a third of the network."""
    rows = frequent_tags(terms, communities, _LEAST_WORD_SHARE)
    unlikely = pl.col("log_p") + np.log(max(len(terms), 1)) < np.log(_WORD_CHANCE)
    exclusive = (pl.col("share") == 1) & (pl.col("people") == terms.holders[rows["tag"].to_numpy()])
    rows = rows.filter(unlikely | exclusive).with_columns(kind=pl.lit("words"))
    if themes is not None:
        rows = pl.concat([themes.with_columns(kind=pl.lit("themes")), rows]).unique(["community", "tag"], keep="first")
    rows = with_rates(rows, terms, communities).with_columns(pl.col("surprise").clip(1e-6))
    return _evidence(rows, terms, pl.col("kind"), first)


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

    rows = in_enough_posts(pl.concat(over_communities(communities, held, used)), vocabulary, communities)
    weight = pl.col("people") * pl.col("weight").cast(pl.Float64).sqrt()
    return rows.with_columns(share=pl.col("people") / users[rows["community"].to_numpy()], surprise=weight)


def _strongest(evidence: pl.DataFrame) -> pl.DataFrame:
    """Each community's distinct terms: those that passed a test by their strength, then its voices' and its topic's."""
    themed = (pl.col("kind") == "themes").any().over("community")
    who = themed & (pl.col("kind") != "themes") & pl.col("term").str.starts_with("@")  # no account leads a theme
    ranked = evidence.sort("community", pl.col("kind").to_physical().clip(1), who, -pl.col("strength"), "term")
    return ranked.unique(["community", "term"], keep="first", maintain_order=True)


def _labels(evidence: pl.DataFrame, voiced: pl.DataFrame) -> pl.DataFrame:
    """`community`, `label`, `label_from`, and the list `tag` of the terms behind it."""
    # A topic's terms may be everyday ones, or those of two members: they never pad a label that has better evidence.
    evidence = evidence.filter((pl.col("kind") != "topic") | (pl.first("kind").over("community") == "topic"))
    rows = evidence.group_by("community").agg("term", "people", "tag", "kind")
    rows = rows.join(voiced, on="community", how="full", coalesce=True)
    rows = rows.with_columns(tested=(pl.col("kind").list.first() <= "words").fill_null(False))
    labels, places = [], []
    for terms, people, voice, tested in rows.select("term", "people", "name", "tested").iter_rows():
        chosen = terms_of_label(terms or [], people or [], None if tested else voice)
        labels.append(label_of(chosen.values(), voice, subject_first=tested))
        places += [*chosen, *[None] * (TERMS_OF_LABEL - len(chosen))]  # Polars is slow to take a list of lists
    kept = pl.Series(places, dtype=pl.Int64).reshape((len(rows), TERMS_OF_LABEL)).arr.to_list().list.drop_nulls()
    return rows.select(
        "community",
        pl.col("tag").list.gather(kept),
        label=pl.Series(labels, dtype=pl.String),
        label_from=pl.col("kind").list.gather(kept).list.sort().list.first().cast(pl.String).fill_null("voices"),
    )


def _users_of(labels: pl.DataFrame, vocabulary: Tags, communities: Communities) -> np.ndarray:
    """How many members of each community use any term of its label."""
    asked = memberships(communities).join(labels.select("community", "tag").explode("tag").drop_nulls(), on="community")
    if asked.is_empty():
        return np.zeros(len(communities), np.int64)
    using = asked.filter(vocabulary.held[asked["person"].to_numpy(), asked["tag"].to_numpy()] > 0)
    return np.bincount(using.unique(["community", "person"])["community"].to_numpy(), minlength=len(communities))


def _listed(topics: Topics, vocabulary: Tags) -> list[dict[str, Any]]:
    terms = leading(topics.terms, "topic", _TERMS_OF_EVIDENCE)
    terms = terms.with_columns(terms=vocabulary.names.gather(terms["tag"]))
    rows = terms.group_by("topic", maintain_order=True).agg("terms")
    return rows.with_columns(people=topics.followers.holders[rows["topic"].to_numpy()]).to_dicts()

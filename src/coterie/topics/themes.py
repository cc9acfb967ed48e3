"""What communities are about: the theme test, its figures, and labels with their evidence."""

from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
import polars as pl

from coterie.core.communities import Communities
from coterie.core.network import Network
from coterie.core.notebook import Figures
from coterie.core.sizes import HUMAN_SIZE, Size
from coterie.core.tfidf import tfidf
from coterie.errors import InputError, check_seed, require, spelled
from coterie.evidence.verdicts import Verdicts, judge
from coterie.topics.echoes import without_echoes
from coterie.topics.examples import central_members, typical_posts
from coterie.topics.figures import FIGURES, figures_of, shuffled, similarities
from coterie.topics.holdout import HELD_OUT
from coterie.topics.labels import label_communities
from coterie.topics.profiles import community_profiles, person_profiles
from coterie.topics.significance import LEAST_SHARE, tag_users, themes_of
from coterie.topics.tags import Tags, has_tags
from coterie.topics.vocabularies import Vocabularies

_NO_POSTS = pl.Schema({"community": pl.Int32, "person": pl.Int32, "time": pl.String, "text": pl.String})


class Themes(Figures):
    """A dict of JSON values, with the same detail as Polars frames in its attributes.

    Keys:
        themed_share, themed_share_sample, themed_coverage, similarity, themed_share_at_half, themed_coverage_at_half,
        themed_share_at_all, themed_coverage_at_all: the figures. None where undefined, or where `evidence` is false.
        solid_themed_coverage: the part of `themed_coverage` whose communities have the verdict "solid".
        shuffled: the same figures with the members shuffled.
        evidence: false where the method read these tags, so that themes describe its result and prove nothing.
        tags, tag_users: how many distinct tags there are, and how many people use any.
        notes: sentences to show beside the figures.
        topics: [{topic, terms, people}]; empty without labels.
        communities: in order, [{community, size, audience, verdict, tag_users, themed, similarity, themes, tags}],
            where audience is its size, themes is [{tag, people, share, lift, p}], strongest first, and tags is the
            top 20, [{tag, people, uses}].
            With labels, each also has label, label_from ("names", "themes", "words", "topic", "voices" or None),
            posters (the members who post or use tags), label_people (those of them who use a term of the label),
            topic, topic_share, evidence [{kind, term, people, share}], central [{node, name, inner_strength}] and
            posts [{node, name, time, text}].

    Frames: `per_community` has the flat values of `communities`. `themes`, `community_tags`, `evidence`, `central` and
    `posts` have its lists, a row per entry, each with `community`; the last three are None without labels.
    `person_tags` has each person's top 10: node, tag, uses.
    """

    per_community: pl.DataFrame
    themes: pl.DataFrame
    evidence: pl.DataFrame | None = None
    central: pl.DataFrame | None = None
    posts: pl.DataFrame | None = None
    _tags: Tags
    _communities: Communities
    _frames = ("per_community", "themes")

    @cached_property
    def community_tags(self) -> pl.DataFrame:
        return self._communities.with_ids(community_profiles(self._tags, self._communities))

    @cached_property
    def person_tags(self) -> pl.DataFrame:
        rows = person_profiles(self._tags)
        return rows.select(self._communities.people.ids.gather(rows["person"]).alias("node"), "tag", "uses")

    def listed(self, most: int | None = None) -> list[dict[str, Any]]:
        """The largest communities, or all, in the form of the key `communities`."""
        found = self.per_community[:most].to_dicts()
        if not found:
            return found
        ids = self.per_community["community"][:most]
        lists = {"themes": self.themes, "tags": self.community_tags}
        for name, rows in (lists | {name: getattr(self, name) for name in ("evidence", "central", "posts")}).items():
            if rows is not None:
                place = pl.col("community").replace_strict(ids, np.arange(len(ids)), default=None)
                rows = rows.with_columns(place).drop_nulls("community").sort("community", maintain_order=True)
                entries = rows.drop("community").to_struct().to_list()
                ends = np.searchsorted(rows["community"].to_numpy(), np.arange(len(ids) + 1)).tolist()
                for community, (start, stop) in zip(found, pairwise(ends), strict=True):
                    community[name] = entries[start:stop]
        return found

    def to_frame(self) -> pl.DataFrame:
        """A row per community, with its lists as text, for a spreadsheet."""
        tag, table = pl.format("{} ({})", "tag", "people"), self.per_community
        lists = (
            ("themes", self.themes, tag, ", "),
            ("tags", self.community_tags, tag, ", "),
            ("evidence", self.evidence, pl.format("{} ({})", "term", "people"), ", "),
            ("central", self.central, pl.col("name"), ", "),
            ("posts", self.posts, pl.col("text").str.replace_all(r"\s+", " "), " | "),
        )
        for name, rows, item, between in lists:
            if rows is not None:
                cells = rows.group_by("community").agg(item.str.join(between).alias(name))
                table = table.join(cells, on="community", how="left", maintain_order="left")
        return table

    def __repr__(self) -> str:
        figures = "".join(f", {key} {self[key]:.3f}" for key in ("themed_share", "themed_coverage") if self[key])
        return f"<Themes: {self.per_community['themed'].sum():,} of {len(self.per_community):,} have one{figures}>"


def find_themes(
    network: Network,
    communities: Communities,
    *,
    labels: bool = True,
    seed: int = 0,
    tags: str | None = None,
    least_share: float = LEAST_SHARE,
    desirable: Size = HUMAN_SIZE,
    read_attributes: bool = False,
    listed: int | None = None,
) -> Themes:
    """Test each community for themes, and with `labels` also name it and pick its central members and typical posts.

    `listed` is how many of the largest communities the key `communities` holds: by default all with labels, and none
    without. The frames always hold all. Set `read_attributes` if the method did; where its `choices` say so, or the
    network is the judging half from `split_tags`, that is known already.
    """
    check_options(least_share, seed, listed)
    if not has_tags(network):
        raise InputError(
            "there are no hashtags, posts or attributes to find themes in; "
            f"give them with {spelled('posts')} or {spelled('attributes')}"
        )
    vocabularies = Vocabularies(network, tags)
    used = vocabularies.tested
    saw_tags = read_attributes or communities.read_attributes
    evidence = HELD_OUT in network.counts or not saw_tags

    unit_rows = tfidf(used.uses)
    passed = without_echoes(themes_of(used, communities, least_share), used, communities, network.undirected_graph)
    similarity = similarities(used, unit_rows, communities)
    verdicts = judge(network, communities)
    figures, baseline = dict.fromkeys(FIGURES), dict.fromkeys(FIGURES)
    if evidence and len(used):
        figures = figures_of(verdicts, passed, similarity, desirable, seed)
        mixed = shuffled(communities, seed)
        by_chance = themes_of(used, mixed, least_share), similarities(used, unit_rows, mixed)
        baseline = figures_of(replace(verdicts, communities=mixed), *by_chance, desirable, seed)
    del unit_rows

    result = Themes(figures, shuffled=baseline, evidence=evidence, tags=len(used), tag_users=int(used.users.sum()))
    result.update(notes=_notes(network, used, evidence), topics=[])
    result._tags, result._communities = used, communities
    result.themes = passed.with_columns(tag=used.names.gather(passed["tag"]), p=pl.col("log_p").exp()).drop("log_p")
    result.per_community = _per_community(verdicts, used, passed, similarity)
    if not evidence:
        result.themes = result.themes.with_columns(p=pl.lit(None, pl.Float64))
        result.per_community = result.per_community.with_columns(similarity=pl.lit(None, pl.Float64))
    if labels:
        _add_labels(result, vocabularies, passed, seed)
    if communities.names:
        result.per_community = _under_own_names(result.per_community, communities.own_names)
    for name in ("per_community", "themes", "evidence", "central", "posts"):
        if (rows := getattr(result, name)) is not None:
            setattr(result, name, communities.with_ids(rows))
    result["communities"] = result.listed(listed if labels or listed is not None else 0)
    return result


def tested_tags(themes: Themes) -> Tags:
    """Every tag behind a result, where its frames hold only the commonest."""
    return themes._tags


def check_options(least_share: float, seed: int, listed: int | None) -> None:
    require(listed is None or (isinstance(listed, Integral) and listed >= 0), "top", "0 or more", listed)
    require(isinstance(least_share, Real) and 0 < least_share <= 1, "least_share", "above 0 and at most 1", least_share)
    check_seed(seed)


def _per_community(verdicts: Verdicts, tags: Tags, themes: pl.DataFrame, similarity: np.ndarray) -> pl.DataFrame:
    communities = verdicts.communities
    numbers = np.arange(len(communities), dtype=np.int32)
    columns: dict[str, Any] = {"community": numbers, "size": communities.sizes, "audience": communities.audience_sizes}
    columns["verdict"] = verdicts.words
    columns["tag_users"] = tag_users(tags, communities)
    themed = np.isin(numbers, themes["community"].to_numpy())
    return pl.DataFrame({**columns, "themed": themed, "similarity": similarity}, nan_to_null=True)


def _add_labels(result: Themes, vocabularies: Vocabularies, themes: pl.DataFrame, seed: int) -> None:
    communities, network, wording = result._communities, vocabularies.network, vocabularies.wording
    result.central = _with_names(central_members(network, communities), network)
    found = label_communities(vocabularies, communities, themes, seed)
    result["topics"], result.evidence = found.topics, found.evidence
    result.per_community = result.per_community.hstack(found.table.drop("community"))
    posts = typical_posts(wording, communities, found.evidence) if wording else pl.DataFrame(schema=_NO_POSTS)
    result.posts = _with_names(posts, network)


def _under_own_names(table: pl.DataFrame, names: pl.Series) -> pl.DataFrame:
    label, source = (pl.col(name) if name in table.columns else pl.lit(None) for name in ("label", "label_from"))
    named = pl.when(names.is_not_null())
    if "label_people" in table.columns:
        table = table.with_columns(label_people=pl.when(names.is_null()).then("label_people"))
    return table.with_columns(
        label=named.then(names).otherwise(label), label_from=named.then(pl.lit("names")).otherwise(source)
    )


def _with_names(rows: pl.DataFrame, network: Network) -> pl.DataFrame:
    ids, names = network.people.ids.gather(rows["person"]), network.people.shown().gather(rows["person"])
    return rows.select("community", ids.alias("node"), names.alias("name"), pl.exclude("community", "person"))


def _notes(network: Network, tags: Tags, evidence: bool) -> list[str]:
    notes = []
    if not len(tags):
        notes.append("There are no hashtags, and no word stands in several posts, so there are no themes.")
    elif tags.worded is not None:
        if not tags.worded.all() or not (network.attributes and network.attributes.hashtags.any()):
            notes.append("Few or no people use hashtags, so themes and labels come from words and linked sites too.")
    elif network.attributes and not network.attributes.hashtags.any():
        notes.append("There are no hashtags, so the attributes serve as tags.")
    if not evidence:
        notes.append(
            "The method read the attributes, so these themes describe its communities and are no evidence for them; "
            "`coterie compare` measures it on tags that it has not seen."
        )
    return notes

"""Who talks about a topic: every post is counted as it is read, then summed by community, camp and period."""

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from coterie.core.communities import Communities
from coterie.core.equal_keys import summed_rows
from coterie.core.network import Network
from coterie.core.notebook import Figures
from coterie.core.periods import Every, cut
from coterie.core.posts import ENTITIES
from coterie.core.shown_text import quoted
from coterie.errors import InputError, spelled
from coterie.methods.bounded.camps import find_camps
from coterie.progress import counted
from coterie.topics.counting import leading, memberships
from coterie.topics.query import Query

if TYPE_CHECKING:
    from coterie.readers.posts.watching import PostBatch, Watch

EXAMPLES = 3
_COUNTS = ("posts", "reposts", "all_posts")


class Topic(Figures):
    """A dict of JSON values, with the same detail as Polars frames in its attributes.

    Everywhere, `posts` are all that match, of which `own_posts` are their author's own and `reposts` are not. `people`
    wrote or reposted them. `all_posts` and `posters` count the same whether they match or not, `share` is `posts` over
    `all_posts`, and `lift` is that share over the share in the whole input, or in the whole period.

    Keys:
        query: its terms.
        posts, own_posts, reposts, people, all_posts, posters, share: in the whole input.
        unplaced_posts: the matches by accounts that are in no community and no audience.
        communities: the most matches first, [{community, camp, size, the figures, audience_posts, audience_people,
            examples}]. The figures are those of the members, and examples is [{node, name, time, text, repost}].
        camps: [{camp, communities, the figures, examples}], of members and audiences together.
        periods: with `every`, [{period, the figures}]. Each community and camp then has `periods` too, for those in
            which it posts at all.
        notes: sentences to show beside the figures.

    Frames: `per_community`, `per_camp`, `examples` and `camp_examples`; with `every` also `per_period`,
    `per_community_period` and `per_camp_period`.
    """

    per_community: pl.DataFrame
    per_camp: pl.DataFrame
    examples: pl.DataFrame
    camp_examples: pl.DataFrame
    per_period: pl.DataFrame | None = None
    per_community_period: pl.DataFrame | None = None
    per_camp_period: pl.DataFrame | None = None
    _frames = ("per_community", "per_camp", "per_period", "examples")

    def to_frame(self) -> pl.DataFrame:
        """A row per community with its examples as text, or with periods a row per community and period."""
        if self.per_community_period is not None:
            return self.per_community_period
        lines = pl.format("{}: {}", "name", pl.col("text").str.replace_all(r"\s+", " ")).str.join(" | ")
        cells = self.examples.group_by("community").agg(examples=lines)
        return self.per_community.join(cells, on="community", how="left", maintain_order="left")

    def __repr__(self) -> str:
        found = f"{self['posts']:,} of {counted(self['all_posts'], 'post')}, by {counted(self['people'], 'account')}"
        return f"<Topic {quoted('|'.join(self['query']))}: {found}>"


class TopicCounter:
    """Sums by account and time, and one example for each account: memory follows people and periods, not posts."""

    def __init__(self, query: Query, every: Every | None) -> None:
        self.query, self.every = query, every
        self._counts: list[pl.DataFrame] = []
        self._examples: list[pl.DataFrame] = []

    def new_watch(self) -> "Watch":
        """Start from nothing, for a reading of the posts."""
        self._counts, self._examples = [], []
        return self._add

    def totals(self) -> tuple[pl.DataFrame, pl.DataFrame] | None:
        """The counts and the examples, or None if no posts were read."""
        if not self._counts:
            return None
        self._counts = [summed_rows(pl.concat(self._counts, rechunk=True), _COUNTS)]
        ranked = pl.concat(self._examples).sort("is_repost", "key")
        self._examples = [ranked.unique("account", keep="first")]
        return self._counts[0], self._examples[0]

    def _add(self, batch: "PostBatch") -> None:
        posts = batch.posts.with_columns(hit=self.query.matches(batch.posts["text"], batch.posts["hashtags"]))
        times = np.zeros(len(posts)) if self.every is None else self.every.coarse(batch.seconds().to_numpy())
        counts = posts.select(
            "account", time=times, posts="hit", reposts=pl.col("hit") & pl.col("is_repost"), all_posts=1
        )
        counts = summed_rows(counts.cast(dict.fromkeys(_COUNTS, pl.Int64)), _COUNTS)
        examples = posts.filter("hit").drop_nulls("text").sort("is_repost", "key").unique("account", keep="first")
        copied = pl.selectors.string() + ""  # or they would keep the whole batch in memory
        self._counts.append(counts.with_columns(copied))
        self._examples.append(examples.select("account", "is_repost", "key", "time", "text").with_columns(copied))
        if sum(map(len, self._counts[1:])) > 3 * len(self._counts[0]):
            self.totals()


def summed_topic(
    counter: TopicCounter, network: Network, communities: Communities, labels: pl.Series | None, seed: int
) -> Topic:
    """The result, from a counter that has watched the reading of `network`. `labels` are by position."""
    totals = counter.totals()
    if totals is None or network.posts is None:
        raise InputError(
            "a network that is already read keeps only a sample of its posts; to count them all, "
            f"give their file or frame in its place, or with {spelled('posts')}"
            if network.posts
            else f"there are no posts to search; give them as the input, or with {spelled('posts')}"
        )
    counts, examples = (rows.with_columns(person=network.posts.people_of(rows["account"])) for rows in totals)
    # Someone outside the network still counts in the totals, under a number of their own.
    stranger = -pl.col("account").rank("dense").cast(pl.Int32)
    counts = counts.with_columns(person=pl.when(pl.col("person") >= 0).then("person").otherwise(stranger))
    camp, main = find_camps(network, communities, seed), communities.main_community(audiences=True)
    placed = np.flatnonzero(main >= 0).astype(np.int32)
    members, campers = memberships(communities), pl.DataFrame({"camp": camp[main[placed]], "person": placed})
    (whole,) = _figures(counts.with_columns(everyone=0), "everyone").drop("everyone").to_dicts()
    unplaced = counts.join(campers, on="person", how="anti")["posts"].sum()

    result = Topic(query=list(counter.query.terms), **whole, unplaced_posts=unplaced, notes=[])
    listing = pl.DataFrame({"community": np.arange(len(camp), dtype=np.int32), "camp": camp, "size": communities.sizes})
    if labels is not None:
        listing = listing.insert_column(1, labels.alias("label"))
    audiences = pl.DataFrame({"community": main[placed], "person": placed}).join(members, on="person", how="anti")
    heard = _figures(counts.join(audiences, on="person"), "community")
    heard = heard.select("community", audience_posts="posts", audience_people="people")
    table = _ranked(listing, counts.join(members, on="person"), whole["share"])
    table = table.join(heard, on="community", how="left", maintain_order="left")
    table = table.with_columns(pl.col("audience_posts", "audience_people").fill_null(0))
    result.per_community = communities.with_names(communities.with_ids(table))
    camps = listing.group_by("camp").agg(communities=pl.len().cast(pl.Int64))
    result.per_camp = _ranked(camps, counts.join(campers, on="person"), whole["share"])
    examples = examples.join(counts.group_by("person").agg(pl.col("posts").sum()), on="person")
    result.examples = communities.with_ids(_examples(examples, members, network))
    result.camp_examples = _examples(examples, campers, network)
    if counter.every is not None:
        _add_periods(result, counts, counter.every, communities, campers)
    result["communities"] = _listed(result.per_community, examples=result.examples, periods=result.per_community_period)
    result["camps"] = _listed(result.per_camp, examples=result.camp_examples, periods=result.per_camp_period)
    if not result["posts"]:
        result["notes"].append(
            f"No post matches {quoted(str(counter.query))}. Only whole words match, and no sign but | is special: "
            'check the spelling, or list each form, as in "vaccine|vaccines".'
        )
    return result


def _figures(counts: pl.DataFrame, *groups: str) -> pl.DataFrame:
    person = pl.col("person")
    sums = counts.group_by(groups).agg(
        pl.col(_COUNTS).sum(), people=person.filter(pl.col("posts") > 0).n_unique(), posters=person.n_unique()
    )
    sums = sums.cast({"people": pl.Int64, "posters": pl.Int64})
    own, share = pl.col("posts") - pl.col("reposts"), pl.col("posts") / pl.col("all_posts")
    return sums.select(
        *groups, "posts", own.alias("own_posts"), "reposts", "people", "all_posts", "posters", share=share
    )


def _ranked(listing: pl.DataFrame, counts: pl.DataFrame, usual: float) -> pl.DataFrame:
    """`listing` with the figures of each group in its first column, the most matches first."""
    group = listing.columns[0]
    figures = _figures(counts, group)
    table = listing.join(figures, on=group, how="left").with_columns(pl.col(figures.columns[1:-1]).fill_null(0))
    return table.with_columns(lift=_lift(pl.lit(usual))).sort("posts", group, descending=[True, False])


def _lift(usual: pl.Expr) -> pl.Expr:
    return (pl.col("share") / usual).fill_nan(None)


def _examples(examples: pl.DataFrame, groups: pl.DataFrame, network: Network) -> pl.DataFrame:
    """For each group, a post from each of those who write most on the topic; reposts only for want of others."""
    group = groups.columns[0]
    ranked = examples.join(groups, on="person").sort(group, "is_repost", -pl.col("posts"), "person", "key")
    for same in ("person", "text"):
        ranked = ranked.unique([group, same], keep="first", maintain_order=True)
    rows = leading(ranked, group, EXAMPLES)
    ids, names = network.people.ids.gather(rows["person"]), network.people.shown().gather(rows["person"])
    text = pl.col("text").str.replace_many(ENTITIES)
    return rows.select(group, ids.alias("node"), names.alias("name"), "time", text, repost="is_repost")


def _add_periods(
    result: Topic, counts: pl.DataFrame, every: Every, communities: Communities, campers: pl.DataFrame
) -> None:
    times = counts["time"].to_numpy()
    periods = cut(times, every, counts=counts["all_posts"].to_numpy())
    counts = counts.with_columns(period=periods.of(times)).filter(pl.col("period") >= 0)
    whole, names = _figures(counts, "period").sort("period"), pl.Series("period", periods.names())

    def by_period(groups: pl.DataFrame) -> pl.DataFrame:
        rows = _figures(counts.join(groups, on="person"), groups.columns[0], "period").sort(groups.columns[0], "period")
        usual = pl.lit(whole["share"].gather(rows["period"]))
        return rows.with_columns(names.gather(rows["period"]), lift=_lift(usual))

    result.per_period = whole.with_columns(names, lift=_lift(pl.lit(result["share"])))
    result.per_community_period = communities.with_names(communities.with_ids(by_period(memberships(communities))))
    result.per_camp_period = by_period(campers)
    result["periods"] = result.per_period.to_dicts()
    result["notes"] += periods.notes


def _listed(table: pl.DataFrame, **details: pl.DataFrame | None) -> list[dict[str, Any]]:
    """The rows of `table`, each with a list of its rows in each of `details`."""
    group, given = table.columns[0], {name: rows for name, rows in details.items() if rows is not None}
    listed: dict[Any, dict[str, Any]] = {
        row[group]: row | {name: [] for name in given} for row in table.iter_rows(named=True)
    }
    for name, rows in given.items():
        for row in rows.drop("community_name", strict=False).iter_rows(named=True):
            listed[row.pop(group)][name].append(row)
    return list(listed.values())

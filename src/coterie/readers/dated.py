"""Reading posts, or a table of links with a time column, once, into periods."""

from dataclasses import fields, replace
from typing import Any

import numpy as np
import polars as pl

from coterie.core.csr import rows_of
from coterie.core.dated_network import DatedNetwork
from coterie.core.edge_list import EdgeList, link
from coterie.core.equal_keys import summed_rows
from coterie.core.network import Network
from coterie.core.periods import Every, Periods, cut
from coterie.errors import InputError, OptionError, spelled
from coterie.progress import counted
from coterie.readers import sources
from coterie.readers.dispatch import TABLE_OPTIONS, Input, open_inputs
from coterie.readers.edges.link_times import LinkTimes
from coterie.readers.edges.time_column import DatedReading, time_column
from coterie.readers.loading import load_network
from coterie.readers.options import ReadOptions
from coterie.readers.posts.dates import period_of
from coterie.readers.posts.watching import PostBatch
from coterie.readers.tables.frames import frame_of
from coterie.readers.tables.table import frame_table

_HASHTAG = r"[^\s#,;|\[\]'\"]+"  # in a cell such as `#a #b`, `a;b` or `['a', 'b']`
_PENDING_ROWS = 500_000


def load_dated(data: Any, options: ReadOptions, every: Every) -> DatedNetwork:
    """Filters apply to the links of all periods together."""
    if isinstance(data, Network):
        raise OptionError("a network that is already read has no dates; give its file or frame")
    if options.links == "directed":
        raise OptionError(f"communities are tracked without direction; leave out {spelled('links', 'directed')}")
    given = {option.name: getattr(options, option.name) for option in fields(options)}
    own_time = options.time if options.posts is None else None
    reading = DatedReading(**given, time_of_links=own_time, plain_times=every.unit == "plain")
    inputs, origin = open_inputs(data, reading), _name_of(data)
    edges = inputs[0].edges
    if edges is not None and (frame := frame_of(data)) is not None:
        edges = replace(edges, dates=_dates_in(frame, reading))
    if len(inputs) == 1 and edges is not None and edges.dates is not None:
        return _of_links(inputs[0], edges, options, every)
    if all(each.edges is None for each in inputs):
        return _of_posts(data, options, every, origin)
    if len(inputs) == 1 and inputs[0].posts:
        note = f"The links of {origin} have no dates, so its posts make the links."
        dated = _of_posts(inputs[0].posts[0], options, every, origin)
        return replace(dated, network=dated.network.noting(note))
    raise InputError(
        f"{origin} has no dates; give posts or a table of links with a time column, and name it with {spelled('time')}"
    )


def _name_of(data: Any) -> str:
    return sources.name_of(sources.expand(data)[0]) if sources.is_path(data) else "the input"


def _dates_in(frame: pl.DataFrame, options: DatedReading) -> pl.DataFrame | None:
    if (column := time_column(table := frame_table(frame), options)) is None:
        return None
    times = LinkTimes(table, column, options)
    for chunk in table.chunks(times.columns):
        times.add(chunk)
    return times.finish()


class _Tally:
    """What is kept of the posts as they stream by: counts by time, which is as coarse as the periods allow."""

    def __init__(self, every: Every) -> None:
        self.every = every
        self._parts: dict[str, list[pl.DataFrame]] = {"posts": [], "links": [], "hashtags": []}

    def __call__(self, batch: PostBatch) -> None:
        posts = batch.posts.with_columns(at=self.every.coarse(batch.seconds().to_numpy()))
        self._add("posts", posts.select("at", written=pl.col("time").hash()))
        self._add("links", batch.links.select("account", "target", at=posts["at"].gather(batch.links["post"])))
        self._add("hashtags", posts.select("at", "account", tag="hashtags").explode("tag").drop_nulls())

    def table(self, name: str) -> pl.DataFrame:
        rows = summed_rows(pl.concat(self._parts[name], rechunk=True))
        self._parts[name] = [rows]
        return rows

    def _add(self, name: str, rows: pl.DataFrame) -> None:
        parts = self._parts[name]
        # Text is copied, or it would keep the file's buffers alive.
        parts.append(rows.with_columns(pl.selectors.string() + "", count=pl.lit(1, pl.Int64)))
        if sum(map(len, parts)) > 2 * len(parts[0]) + _PENDING_ROWS:
            self.table(name)

    def texts(self, network: Network, periods: Periods) -> tuple[pl.DataFrame, pl.DataFrame]:
        """The `hashtags` and `sampled` of a `DatedNetwork`."""
        assert network.posts is not None
        uses, posts = (_in_periods(self.table(name), periods) for name in ("hashtags", "posts"))
        uses = uses.with_columns(person=network.posts.people_of(uses["account"]), tag="#" + pl.col("tag"))
        times = network.posts.sample.select("time").unique()
        sampled = times.join(posts, left_on=pl.col("time").hash(), right_on="written").select("time", "period")
        return uses.filter(pl.col("person") >= 0).select("period", "person", "tag", "count"), sampled


def _of_posts(data: Any, options: ReadOptions, every: Every, origin: str) -> DatedNetwork:
    network = load_network(data, options, tally := _Tally(every))
    assert network.posts is not None
    posts = tally.table("posts")
    periods = cut(posts["at"].to_numpy(), every, counts=posts["count"].to_numpy(), origin=origin)
    links = _in_periods(tally.table("links"), periods)
    source, target = (network.posts.people_of(links[end]) for end in ("account", "target"))
    links = links.select("period", source=source, target=target, weight=pl.col("count").cast(pl.Float64))
    links = links.drop("weight") if options.unweighted else links
    return DatedNetwork(network, periods, _still_linked(links, network), *tally.texts(network, periods))


def _of_links(given: Input, edges: EdgeList, options: ReadOptions, every: Every) -> DatedNetwork:
    unweighed = edges.weights is None and not options.unweighted and not options.count_repeats
    edges = _counted(_between_dates(edges, options), options)
    dates = _dates_of(edges)
    dated, times = dates["dated"].all(), dates["time"].to_numpy()
    periods = cut(times, every, dated=dated, origin=edges.origin, noun="link")

    linking = {name: getattr(options, name) for name in ("links", "count_repeats", "unweighted")}
    pooled = given.with_node_data(link(edges, **linking))
    used = [*TABLE_OPTIONS, *(("time", "hashtags", "since", "until") if options.posts is None else ())]
    rest = replace(options, **{name: getattr(ReadOptions, name) for name in used})
    network = load_network(pooled, rest, tally := _Tally(every))

    number = network.people.locate(edges.people.ids)
    rows = dates.with_columns(period=periods.of(times), source=number[edges.sources], target=number[edges.targets])
    if edges.weights is not None and not options.unweighted:
        rows = rows.with_columns(weight=edges.weights).filter(pl.col("weight") > 0)
    rows = rows.filter(pl.col("period") >= 0)
    links = _still_linked(rows.drop("time", "dated", "hashtags"), network)
    links = _damped(links) if unweighed else links
    if network.posts is not None and dated:
        return DatedNetwork(network, periods, links, *tally.texts(network, periods))
    uses = rows.select("period", person="source", tag=pl.col("hashtags").str.extract_all(_HASHTAG)).explode("tag")
    uses = uses.filter(pl.col("person") >= 0).drop_nulls().group_by("period", "person", "tag").len("count")
    unsampled = pl.DataFrame(schema={"time": pl.String, "period": pl.Int32})
    return DatedNetwork(network, periods, links, uses.with_columns(tag="#" + pl.col("tag")), unsampled)


def _dates_of(edges: EdgeList) -> pl.DataFrame:
    assert edges.dates is not None
    return edges.dates


def _between_dates(edges: EdgeList, options: ReadOptions) -> EdgeList:
    if options.since is None and options.until is None:
        return edges
    within = _within(_dates_of(edges)["time"].to_numpy(), options, _dates_of(edges)["dated"].all())
    if not within.any():
        raise InputError(f"no link in {edges.origin} is between {spelled('since')} and {spelled('until')}; widen them")
    note = f"{counted(int((~within).sum()), 'link')} outside the dates left out."
    return replace(edges.take(within), notes=(*edges.notes, note))


def _counted(edges: EdgeList, options: ReadOptions) -> EdgeList:
    """Each time that a pair is linked adds 1 to its weight, as each post does. The same link and time is a repeat."""
    if edges.weights is not None or options.unweighted:
        return edges
    if not options.count_repeats:
        rows = _dates_of(edges).select("time", source=edges.sources, target=edges.targets)
        first = rows.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()
        if repeats := int((~first).sum()):
            note = f"{counted(repeats, 'link')} repeated at the same time counted once."
            edges = replace(edges.take(first), notes=(*edges.notes, note))
    return replace(edges, weights=np.ones(len(edges.sources)))


def _damped(links: pl.DataFrame) -> pl.DataFrame:
    """Repeats come in bursts, so a pair that is linked n times in a period weighs log2(1 + n)."""
    ends = {"source": pl.min_horizontal("source", "target"), "target": pl.max_horizontal("source", "target")}
    return links.with_columns(**ends).group_by("period", "source", "target").agg(weight=(pl.len() + 1).log(2))


def _within(times: np.ndarray, options: ReadOptions, dated: bool) -> np.ndarray:
    if dated and (span := period_of(options)):
        return (times >= span.start) & (times <= span.end)
    try:
        start, end = (float(far if it is None else it) for it, far in ((options.since, "-inf"), (options.until, "inf")))
    except (TypeError, ValueError):
        raise OptionError(
            f"the times are plain numbers; give {spelled('since')} and {spelled('until')} as such"
        ) from None
    return (times >= start) & (times <= end)


def _in_periods(rows: pl.DataFrame, periods: Periods) -> pl.DataFrame:
    return rows.with_columns(period=periods.of(rows["at"].to_numpy())).filter(pl.col("period") >= 0)


def _still_linked(links: pl.DataFrame, network: Network) -> pl.DataFrame:
    """Without loops, and the pairs that filters dropped."""
    pairs = pl.DataFrame({"source": rows_of(network.graph.indptr), "target": network.graph.indices})
    return links.join(pairs, on=["source", "target"], how="semi")

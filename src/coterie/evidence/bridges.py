"""How far the sides keep to themselves, beside rewired copies, and who is tied to several."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from coterie.core.csr import UNWEIGHTED, rows_of
from coterie.core.network import Network
from coterie.core.notebook import Figures
from coterie.core.pairs import distinct_pairs, pairs_to_graph
from coterie.evidence.rewiring import rewired
from coterie.evidence.sides import Sides
from coterie.metrics.mixing import FIGURES, brokerage, mixing_figures, mixing_matrix
from coterie.progress import counted

ALL = "all"
LISTED = 20
_REWIRED_LINKS, _MOST_COPIES = 500_000, 20  # copies are made until they have so many links together


class Bridges(Figures):
    """A dict of JSON values, with the same detail as Polars frames in its attributes.

    A link is a pair of people, from one to the other where there is direction, however often it occurs.

    Keys:
        by, directed: what the sides are, and whether links have a direction.
        links, crossing, crossing_share, ei_index, assortativity: over all links between people who have a side. The
            last three also as `rewired_...`, their mean in copies where everyone keeps their number of links.
        links_left_out: those with an end on no side.
        kinds: the same figures for all links and for each kind of link, [{kind, ...}].
        sides: [{side, people}].
        mixing: [{kind, source, target, links, share, expected}], for each two sides with links.
        brokers, targets: the first 20 of `per_person` by `outgoing_brokerage` and by `incoming_brokerage`.
        findings, notes: sentences.

    Frames: `per_kind`, `mixing` and `per_person`, which has the strongest brokers first.
    """

    per_kind: pl.DataFrame
    mixing: pl.DataFrame
    per_person: pl.DataFrame
    _frames = ("per_kind", "mixing", "per_person")

    def __repr__(self) -> str:
        return f"<Bridges by {self['by']}: {self['crossing']:,} of {counted(self['links'], 'link')} cross>"


def find_bridges(network: Network, directed_links: pl.DataFrame | None, sides: Sides, by: str, seed: int) -> Bridges:
    """`directed_links` has `source`, `target` and perhaps `kind`; without it, each link counts both ways."""
    directed = directed_links is not None
    if directed_links is None:
        graph = network.undirected_graph
        directed_links = pl.DataFrame({"source": rows_of(graph.indptr), "target": graph.indices})
    by_kind = {kind: _placed(rows, network, sides, directed) for kind, rows in _by_kind(directed_links)}
    kinds = [{"kind": kind, **_figures(links, sides, seed)} for kind, links in by_kind.items()]
    cells = (
        _cells(links.network, sides).insert_column(0, pl.lit(kind).alias("kind")) for kind, links in by_kind.items()
    )
    among = {kind: links.network for kind, links in by_kind.items()}

    result = Bridges(by=by, directed=directed, **{name: value for name, value in kinds[0].items() if name != "kind"})
    result.per_kind = pl.DataFrame(kinds).cast({pl.Null: pl.Float64})
    result.mixing = _with_side_ids(pl.concat(cells), sides, "source", "target")
    result.per_person = _brokers(among[ALL], among.get("repost"), sides)
    people = np.bincount(sides.of[sides.of >= 0], minlength=len(sides.ids))
    listing = _with_side_ids(pl.DataFrame({"side": np.arange(len(people)), "people": people}), sides, "side")
    result.update(kinds=kinds, sides=listing.to_dicts(), mixing=result.mixing.to_dicts())
    for key, column in (("brokers", "outgoing_brokerage"), ("targets", "incoming_brokerage")):
        ranked = result.per_person.filter(pl.col(column) > 0).sort(column, descending=True, maintain_order=True)
        result[key] = ranked.head(LISTED).to_dicts()
    result.update(findings=_findings(kinds, int(np.count_nonzero(people))), notes=list(sides.notes))
    return result


def _by_kind(links: pl.DataFrame) -> Iterator[tuple[str, pl.DataFrame]]:
    if "kind" not in links.columns:
        yield ALL, links
        return
    yield ALL, links.unique(["source", "target"])
    for (kind,), rows in links.sort("kind").group_by("kind", maintain_order=True):
        yield kind, rows


class _PlacedLinks(NamedTuple):
    network: Network  # of the links between people who have a side
    left_out: int


def _placed(rows: pl.DataFrame, network: Network, sides: Sides, directed: bool) -> _PlacedLinks:
    sources, targets = (rows[end].to_numpy().astype(np.int32) for end in ("source", "target"))
    placed = (sides.of[sources] >= 0) & (sides.of[targets] >= 0)
    everyone = np.arange(network.node_count, dtype=np.int32)
    pairs, _ = distinct_pairs(sources[placed], targets[placed], UNWEIGHTED, everyone, directed=directed)
    graph, two_way = pairs_to_graph(pairs, network.node_count, directed=directed, mutual=False)
    among = Network(network.people, graph, directed, two_way if directed else None)
    return _PlacedLinks(among, int((~placed).sum()) // _ways(among))


def _ways(network: Network) -> int:
    """Without direction, a link is seen from both of its ends."""
    return 1 if network.directed else 2


def _figures(links: _PlacedLinks, sides: Sides, seed: int) -> dict[str, Any]:
    (sources, targets), ways = _sides_of_ends(links.network, sides), _ways(links.network)
    return {
        "links": len(sources) // ways,
        "crossing": int((sources != targets).sum()) // ways,
        "links_left_out": links.left_out,
        **mixing_figures(sources, targets),
        **_rewired_figures(links.network, sides, seed),
    }


def _cells(network: Network, sides: Sides) -> pl.DataFrame:
    """The mixing matrix, in which a link inside a side counts once."""
    seen = pl.when(pl.col("source") == pl.col("target")).then(_ways(network)).otherwise(1)
    matrix = mixing_matrix(*_sides_of_ends(network, sides))
    return matrix.with_columns(pl.col("links") // seen, pl.col("expected") / seen)


def _sides_of_ends(network: Network, sides: Sides) -> tuple[np.ndarray, np.ndarray]:
    return sides.of[rows_of(network.graph.indptr)], sides.of[network.graph.indices]


def _rewired_figures(network: Network, sides: Sides, seed: int) -> dict[str, float | None]:
    """The means over the copies, or nulls where the links are too few or too dense to move."""
    copies = min(max(_REWIRED_LINKS // max(network.edge_count, 1), 1), _MOST_COPIES)
    made = (rewired(network, seed * _MOST_COPIES + copy) for copy in range(copies))
    figures = [mixing_figures(*_sides_of_ends(copy, sides)) for copy in made if copy is not None]
    means = pl.DataFrame(figures, dict.fromkeys(FIGURES, pl.Float64)).mean()
    return means.select(pl.all().name.prefix("rewired_")).row(0, named=True)


def _brokers(network: Network, reposts: Network | None, sides: Sides) -> pl.DataFrame:
    ends, count = (rows_of(network.graph.indptr), network.graph.indices), network.node_count
    crossing = sides.of[ends[0]] != sides.of[ends[1]]
    columns: dict[str, Any] = {"node": network.people.ids, "name": network.people.shown(), "side": sides.of}
    for way, (own, other) in (("outgoing", ends), ("incoming", ends[::-1])):
        columns[f"{way}_brokerage"] = brokerage(own, sides.of[other], count)
        columns[f"{way}_links"] = np.bincount(own, minlength=count)
        columns[f"{way}_crossing"] = np.bincount(own[crossing], minlength=count)
    if reposts is not None:  # a mention may be an attack; a repost carries a side's words
        columns["repost_brokerage"] = brokerage(rows_of(reposts.graph.indptr), sides.of[reposts.graph.indices], count)
    table = pl.DataFrame(columns).filter(pl.col("side") >= 0)
    ranked = table.sort("outgoing_brokerage", "incoming_brokerage", descending=True, maintain_order=True)
    return _with_side_ids(ranked, sides, "side")


def _with_side_ids(table: pl.DataFrame, sides: Sides, *columns: str) -> pl.DataFrame:
    if sides.names is not None:
        table = table.with_columns(sides.names.gather(table[column]).alias(f"{column}_name") for column in columns)
    return table.with_columns(sides.ids.gather(table[column]).alias(column) for column in columns)


def _findings(kinds: list[dict[str, Any]], sides: int) -> list[str]:
    if sides < 2:
        return [f"There is {'only one' if sides else 'no'} side, so no link can cross."]
    sentences = []
    for kind in kinds:
        links = counted(kind["links"], "link" if kind["kind"] == ALL else f"{kind['kind']} link")
        crossing, by_chance = kind["crossing_share"], kind["rewired_crossing_share"]
        if crossing is None:
            sentences.append(f"There are {links} between people who have a side.")
        elif by_chance is None:
            sentences.append(f"Of {links}, {crossing:.1%} cross; they are too few or too dense to rewire.")
        else:
            sentences.append(f"Of {links}, {crossing:.1%} cross; rewired at random, {by_chance:.1%} do.")
    if left_out := kinds[0]["links_left_out"]:
        sentences.append(f"Left out: {counted(left_out, 'link')} with an end on no side.")
    return sentences

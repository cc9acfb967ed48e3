"""Tables of links, from one file or several, to an `EdgeList`."""

import codecs
import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

from coterie.core.edge_list import EdgeList, merged
from coterie.core.link_kinds import renumbered_kinds
from coterie.core.people import People
from coterie.errors import InputError, spelled
from coterie.progress import Update, bar, counted
from coterie.readers import limits
from coterie.readers.edges.adjacency_lists import read_adjacency_list
from coterie.readers.edges.id_notes import id_notes
from coterie.readers.edges.link_columns import LinkColumns, knows_links, konect_kind, link_columns, shape
from coterie.readers.edges.link_types import type_columns, with_types
from coterie.readers.edges.matrix_tables import is_matrix, read_matrix
from coterie.readers.edges.time_column import time_column
from coterie.readers.edges.weights import WeightColumn
from coterie.readers.options import ReadOptions
from coterie.readers.sources import head_bytes, name_of
from coterie.readers.tables.cells import is_number
from coterie.readers.tables.ids import Coded, Coder, check_ids, distinct
from coterie.readers.tables.numbering import grown
from coterie.readers.tables.table import Table, open_table

LINK_SHEETS = ("edges", "links", "edgelist", "ties", "connections")
_NOT_TABLES = {  # these split into cells too, which would give a network of nonsense
    "JSON that holds no posts": rb'\{\s*["}]|\[\s*[\[{\]]',
    "a list as Python prints it": rb"\[?\(('[^']*'|\d+), ",
    "a web page or XML of an unknown kind": rb"<(!doctype|html|\?xml)",
    "in the DOT language": rb"(strict\s+)?(di)?graph(\s+\S+)?\s*\{",
    "in UCINET's DL format": rb"dl[\s,]+n\s*=",
    "in the DIMACS format": rb"(c\b.*\n)*p (edge|col|sp) \d+ \d+",
    "in the Trivial Graph Format": rb"(\d+ [^\d\s].*\n)+#\s*\n\d+ \d",
    "a PDF": rb"%pdf-",
}
_MARKS_OF_IDS = [re.compile(mark) for mark in (r"\d", "@", r"\.", " ")]
_LONG_FILE = 20  # rows
_FEW_PEOPLE = 1_000_000
_SLOW_FILE = 2_000_000  # rows, from which a bar is shown
_LACKING = "a link needs two ids, and one is missing; fill it in or delete the row"


def open_links(path: Path, options: ReadOptions) -> Table:
    start = head_bytes(path, 200).removeprefix(codecs.BOM_UTF8).lstrip()
    for kind, pattern in _NOT_TABLES.items():
        if re.match(pattern, start, re.IGNORECASE):
            raise InputError(f"{name_of(path)} is {kind}; save the network as CSV, GraphML or GEXF")
    return open_table(path, options.encoding, header=options.header, knows=knows_links(options), sheets=LINK_SHEETS)


def read_links(tables: Sequence[Table], options: ReadOptions, origin: str) -> EdgeList:
    """The links of all these tables."""
    filled = [table for table in tables if table.columns]
    if not filled:
        raise InputError(f"{origin} is empty; give a table with a row for each link")
    parts: list[EdgeList] = []
    for table in filled:
        parts.append(_read_one(table, options))
        limits.check_size(origin, edges=(rows := sum(len(part.sources) for part in parts)), held=8 * rows)
        # Each part has its own list of people, and they are mostly the same people.
        listed_again = sum(len(part.people) for part in parts[1:])
        if listed_again > max(len(parts[0].people), len(parts[0].sources) // 4, _FEW_PEOPLE):
            parts = [_as_one(parts)]
    edges, files = _as_one(parts), [f"Read {len(filled):,} files."] if len(filled) > 1 else []
    return replace(edges, origin=origin, notes=(*files, *edges.notes, *id_notes(edges)))


def _as_one(parts: list[EdgeList]) -> EdgeList:
    """The pieces of one table, named after the first that has links."""
    _check_weighted_alike(parts)
    if len(dated := {part.dates is not None: part.origin for part in parts}) > 1:
        raise InputError(f"{dated[True]} has a time column and {dated[False]} has none; leave that file out")
    return replace(merged(parts), origin=next((part for part in parts if len(part.sources)), parts[0]).origin)


def with_people(edges: EdgeList, ids: pl.Series) -> EdgeList:
    """The same links, with these people in the network too."""
    if ids.equals(edges.people.ids):
        return edges
    codes, everyone = distinct(pl.concat([edges.people.ids, ids]))
    return _renumbered(edges, People(everyone), codes)


def _renumbered(edges: EdgeList, people: People, number: np.ndarray) -> EdgeList:
    by_kind = renumbered_kinds(edges.by_kind, number)
    return replace(edges, people=people, sources=number[edges.sources], targets=number[edges.targets], by_kind=by_kind)


def _read_one(table: Table, options: ReadOptions) -> EdgeList:
    if is_matrix(table, options):
        return read_matrix(table)
    return read_adjacency_list(table, options) or _listed(table, options)


def _listed(table: Table, options: ReadOptions) -> EdgeList:
    columns = link_columns(table, options)
    sources, targets, weights, types, dates = _scanned(table, columns, options)
    topped = (
        table.header is None and options.header is None and weights is None and _tops_a_list(table, sources, targets)
    )
    if topped:
        table, unheaded = table.headed(), columns
        columns = link_columns(table, options)
        if columns[:3] != unheaded[:3] or time_column(table, options) is not None or type_columns(table, columns[:3]):
            return _listed(table, options)
    fault = partial(_fault_below_header, table) if topped else table.fault_in_row
    check_ids(fault, sources, targets, lacking=_LACKING, typed=table.grid.names is not None)
    sources, targets = _without_point_zero(table, columns, sources, targets)
    edges = EdgeList(People(sources.texts), sources.codes, targets.codes, weights, _has_direction(table), table.name)
    edges = with_types(replace(edges, notes=(*table.notes, *columns.notes), dates=dates), types)
    if konect_kind(table) == "bip":
        return _two_sided(edges)
    if topped:
        edges = _without(edges, np.arange(len(edges.sources)) == 0)
    if table.header is None and options.header is None and _starts_with_counts(table, edges):
        note = "Skipped the first row, which gives the numbers of people and links."
        return replace(_without(edges, np.arange(len(edges.sources)) == 0), notes=(*edges.notes, note))
    return _without_repeated_header(edges, table, columns)


def _fault_below_header(table: Table, row: int, message: str) -> InputError:
    return table.fault_in_row(max(row - 1, 0), message)


def _scanned(
    table: Table, columns: LinkColumns, options: ReadOptions
) -> tuple[Coded, Coded, np.ndarray | None, list[Coded], pl.DataFrame | None]:
    """The ends, the weight, the types and the date of each row."""
    coder, weights, types = Coder(2), np.empty(0), {at: Coder() for at in type_columns(table, columns[:3])}
    weight_column = None if columns.weight is None else WeightColumn(table, columns.weight, options)
    times = None
    if (column := time_column(table, options)) is not None:
        from coterie.readers.edges.link_times import LinkTimes

        times = LinkTimes(table, column, options)
    wanted = dict.fromkeys((*columns[:3], *types, *(times.columns if times else ())))
    with ExitStack() as stack:
        update: Update | None = None
        for chunk in table.chunks([at for at in wanted if at is not None]):
            start = coder.rows
            coder.add(chunk, columns[:2])
            if weight_column:
                weights = grown(weights, start, coder.rows)
                weights[start : coder.rows] = weight_column.read(chunk)
            for at, type_coder in types.items():
                type_coder.add(chunk, [at])
            if times:
                times.add(chunk)
            if coder.rows // _SLOW_FILE > start // _SLOW_FILE:
                expected = chunk.expected_rows(coder.rows)
                held = coder.numbering.nbytes + coder.rows * (16 if len(weights) else 8)
                size = {"nodes": coder.numbering.count, "edges": expected, "held": held}
                limits.check_size(table.name, weighted=len(weights) > 0, **size)
                update = update or stack.enter_context(bar(f"Reading {table.name}"))
                update(coder.rows, expected if chunk.progress else 2 * expected)
    if weight_column:
        weight_column.finish()
    sources, targets = coder.finish(table)
    given = weights[: coder.rows] if weight_column else None
    coded_types = [type_coder.finish(table)[0] for type_coder in types.values()]
    return sources, targets, given, coded_types, times.finish() if times else None


def _starts_with_counts(table: Table, edges: EdgeList) -> bool:
    """Whether a first row `34 78` stands above 78 links among 34 people, as many programs want their input."""
    if len(table.columns) != 2 or len(edges.sources) <= _LONG_FILE or table.sample[0][1] != str(len(edges.sources) - 1):
        return False
    return table.sample[0][0] == str(len(np.union1d(edges.sources[1:], edges.targets[1:])))


def _has_direction(table: Table) -> bool:
    words = [word.lower() for comment in table.grid.comments[:1] for word in comment.cells]
    return not words or not (konect_kind(table) in ("sym", "bip") or words[0].startswith("undirected"))


def _tops_a_list(table: Table, sources: Coded, targets: Coded) -> bool:
    """Whether the first row is a header with unknown names: neither recurs, nor looks like the ids.

    In a short file any two people may be in one row only, so there the ids must all have a mark that the names lack.
    """
    if len(sources.codes) < 3 or table.grid.comments or any(map(is_number, table.sample[0])):
        return False
    first, below = table.sample[0], table.sample[1:]
    if len(sources.codes) <= _LONG_FILE:
        ids = [cell for row in below for cell in row[:2]]
        return any(all(map(mark.search, ids)) and not any(map(mark.search, first[:2])) for mark in _MARKS_OF_IDS)
    if any(re.search(r"\d", cell) and shape(cell) == shape(below[0][at]) for at, cell in enumerate(first)):
        return False
    if not set(first[:2]).isdisjoint(cell for row in below if row != first for cell in row[:2]):
        return False
    counts = sum(np.bincount(end.codes, minlength=len(end.texts)) for end in (sources, targets))
    once = np.asarray(counts) == 1
    ends = sources.codes[0], targets.codes[0]  # files joined end to end have their header several times
    copies = (sources.codes == ends[0]) & (targets.codes == ends[1])
    once[[*ends]] = np.asarray(counts)[[*ends]] == copies.sum()
    alone = once[sources.codes] & once[targets.codes]
    return bool(alone[0] and not copies.all() and alone[~copies].mean() < 0.1)  # among many lone pairs it is one more


def _without_point_zero(table: Table, columns: LinkColumns, sources: Coded, targets: Coded) -> tuple[Coded, Coded]:
    """A column of whole numbers that pandas held as floats has `12.0` where the other has `12`."""
    if not any(row[at].endswith(".0") for row in table.sample[:1] for at in columns[:2]):
        return sources, targets
    shapes = {frozenset(re.sub(r"^\d+", "0", row[at]) for row in table.sample) for at in columns[:2]}
    if shapes != {frozenset({"0"}), frozenset({"0.0"})}:
        return sources, targets
    whole = distinct(sources.texts.str.replace(r"^(\d+)\.0$", "$1"))
    return Coded(whole.codes[sources.codes], whole.texts), Coded(whole.codes[targets.codes], whole.texts)


def _two_sided(edges: EdgeList) -> EdgeList:
    """KONECT numbers each side of a bipartite network from 1, so equal ids are different people."""
    ids = edges.people.ids
    both = replace(edges, people=People(pl.concat(["left-" + ids, "right-" + ids])), targets=edges.targets + len(ids))
    note = "The network is bipartite: ids of its two sides start with left- and right-."
    return replace(_without(both, np.zeros(len(edges.sources), np.bool_)), notes=(*edges.notes, note))


def _without_repeated_header(edges: EdgeList, table: Table, columns: LinkColumns) -> EdgeList:
    """Files joined end to end have their header again in the middle."""
    if table.header is None or table.grid.names is not None:
        return edges
    source, target = (_spellings(table.header[at], edges.people.ids) for at in columns[:2])
    if not source or not target:
        return edges
    again = np.isin(edges.sources, source) & np.isin(edges.targets, target)
    if not again.any() or np.count_nonzero(np.isin([edges.sources, edges.targets], source + target)) > 2 * again.sum():
        return edges
    note = f"Skipped {counted(int(again.sum()), 'repeat')} of the header."
    return replace(_without(edges, again), notes=(*edges.notes, note))


def _spellings(name: str, ids: pl.Series) -> list[int]:
    """Where a column's name is among the ids. Each of the joined files may have begun with a byte order mark."""
    return ids.is_in([name, f"\ufeff{name}", f'\ufeff"{name}"']).arg_true().to_list()


def _without(edges: EdgeList, rows: np.ndarray) -> EdgeList:
    """The links without the flagged rows, and without those who are then in none."""
    edges = edges.take(~rows)
    linked = np.zeros(len(edges.people), np.bool_)
    linked[edges.sources] = linked[edges.targets] = True
    number = np.cumsum(linked, dtype=np.int32) - 1
    return _renumbered(edges, edges.people.take(np.flatnonzero(linked)), number)


def _check_weighted_alike(parts: list[EdgeList]) -> None:
    """Tables named together are pieces of one table, so weights in only some of them are a slip."""
    weighted = {part.weights is not None: part.origin for part in reversed(parts) if len(part.sources)}
    if len(weighted) > 1:
        raise InputError(
            f"{weighted[True]} has weights and {weighted[False]} has none; use {spelled('unweighted', True)}"
        )

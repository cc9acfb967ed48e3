"""Tables of links, from one file or several, to an `EdgeList`."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from coterie.errors import InputError
from coterie.io import limits
from coterie.io.cells import first_true, is_number, numbers_in, quoted
from coterie.io.grids import Chunk
from coterie.io.ids import Coded, Coder, check_ids, coded_columns, distinct
from coterie.io.link_columns import LinkColumns, holds_edge_data, knows_links, konect_kind, link_columns, shape
from coterie.io.numbering import grown
from coterie.io.options import ReadOptions
from coterie.io.tables import Table, open_table
from coterie.linking import EdgeList
from coterie.people import People
from coterie.progress import Update, bar, counted

LINK_SHEETS = ("edges", "links", "edgelist", "ties", "connections")
_LONG_FILE = 20  # rows
_SLOW_FILE = 2_000_000  # rows, from which a bar is shown
_LACKING = "a link needs two ids, and one is missing; fill it in or delete the row"


def open_links(path: Path, options: ReadOptions) -> Table:
    return open_table(path, options.encoding, header=options.header, knows=knows_links(options), sheets=LINK_SHEETS)


def read_links(tables: Sequence[Table], options: ReadOptions, origin: str) -> EdgeList:
    """The links of all these tables."""
    filled = [table for table in tables if table.columns]
    if not filled:
        raise InputError(f"{origin} is empty; give a table with a row for each link")
    parts: list[EdgeList] = []
    for table in filled:
        parts.append(_matrix(table) if _is_matrix(table, options) else _listed(table, options))
        limits.check_size(origin, edges=(rows := sum(len(part.sources) for part in parts)), held=8 * rows)
    return replace(parts[0] if len(parts) == 1 else _united(parts, options), origin=origin)


def with_people(edges: EdgeList, ids: pl.Series) -> EdgeList:
    """The same links, with these people in the network too."""
    if ids.equals(edges.people.ids):
        return edges
    codes, everyone = distinct(pl.concat([edges.people.ids, ids]))
    return replace(edges, people=People(everyone), sources=codes[edges.sources], targets=codes[edges.targets])


def _listed(table: Table, options: ReadOptions) -> EdgeList:
    columns = link_columns(table, options)
    sources, targets, weights, undirected = _scanned(table, columns, options)
    if table.header is None and options.header is None and weights is None and _tops_a_list(table, sources, targets):
        edges = EdgeList(People(sources.texts), sources.codes, targets.codes)
        check_ids(table.fault_in_row, sources, targets, lacking=_LACKING)
        notes = (*table.notes, *link_columns(table.headed(), options).notes)
        if link_columns(table.headed(), options)[:3] != columns[:3]:
            return _listed(table.headed(), options)
        return replace(_without(edges, np.arange(len(sources.codes)) == 0), directed=_has_direction(table), notes=notes)
    check_ids(table.fault_in_row, sources, targets, lacking=_LACKING)
    sources, targets = _without_point_zero(table, columns, sources, targets)
    edges = EdgeList(People(sources.texts), sources.codes, targets.codes, weights, _has_direction(table), table.name)
    edges = replace(edges, notes=(*table.notes, *columns.notes))
    if undirected is not None:
        edges = with_undirected_rows(edges, undirected, options)
    if konect_kind(table) == "bip":
        return _two_sided(edges)
    return _without_repeated_header(edges, table, columns)


def _scanned(
    table: Table, columns: LinkColumns, options: ReadOptions
) -> tuple[Coded, Coded, np.ndarray | None, np.ndarray | None]:
    """The ends and weight of each row, and whether its Type is Undirected."""
    kind = table.position("type")
    if kind is not None and not any(row[kind].lower() in ("directed", "undirected") for row in table.sample):
        kind = None
    coder, weights, undirected = Coder(2), np.empty(0), []
    with ExitStack() as stack:
        update: Update | None = None
        for chunk in table.chunks([at for at in (*columns[:3], kind) if at is not None]):
            start = coder.rows
            coder.add(chunk, columns[:2])
            if columns.weight is not None:
                weights = grown(weights, start, coder.rows)
                weights[start : coder.rows] = _weights(table, chunk, columns.weight, options)
            if kind is not None:
                undirected.append((chunk.text(kind).str.to_lowercase() == "undirected").fill_null(False).to_numpy())
            if coder.rows // _SLOW_FILE > start // _SLOW_FILE:
                expected = chunk.expected_rows(coder.rows)
                held = coder.numbering.nbytes + coder.rows * (16 if len(weights) else 8)
                size = {"nodes": coder.numbering.count, "edges": expected, "held": held}
                limits.check_size(table.name, weighted=len(weights) > 0, **size)
                update = update or stack.enter_context(bar(f"Reading {table.name}"))
                update(coder.rows, expected if chunk.progress else 2 * expected)
    sources, targets = coder.finish(table)
    given = None if columns.weight is None else weights[: coder.rows]
    return sources, targets, given, np.concatenate(undirected) if undirected else None


def _weights(table: Table, chunk: Chunk, column: int, options: ReadOptions) -> np.ndarray:
    if (typed := chunk.floats(column)) is not None and ((typed >= 0) & (typed < np.inf)).all():
        return typed
    texts = chunk.text(column)
    if holds_edge_data(table, column):
        key = re.escape("weight" if options.weight is None or str(options.weight).isdecimal() else options.weight)
        found = texts.str.extract(rf"'{key}': *(?:np\.\w+\()?'?([^,)}}']*)")
        if options.weight is not None and not found.count():
            raise table.fault(chunk.lines[0], f"no link has {options.weight!r}; give --weight a key that they have")
        texts = found.fill_null("1")
    elif table.header is not None and (again := texts == table.header[column]).any():
        texts = texts.set(again.fill_null(False) & (chunk.text(0) == table.header[0]).fill_null(True), "1")
    return _checked_weights(texts, table, chunk)


def _checked_weights(texts: pl.Series, table: Table, chunk: Chunk) -> np.ndarray:
    fault = table.faults_at(chunk.lines)
    weights = numbers_in(texts, table.grid.separator, fault)
    row = first_true(~(weights.is_finite() & (weights >= 0)).fill_null(False))
    if row is None:
        return weights.to_numpy()
    if texts[row] is None:
        raise fault(row, "the weight is missing; fill it in, or use --unweighted")
    raise fault(row, f"the weight {quoted(texts[row])} is not a number from 0 up; mend it, or use --unweighted")


def _has_direction(table: Table) -> bool:
    words = [word.lower() for comment in table.grid.comments[:1] for word in comment.cells]
    return not words or not (konect_kind(table) in ("sym", "bip") or words[0].startswith("undirected"))


def _tops_a_list(table: Table, sources: Coded, targets: Coded) -> bool:
    """Whether the first row is a header with unknown names: in a long file neither recurs, nor looks like the ids."""
    if len(sources.codes) <= _LONG_FILE or table.grid.comments or any(map(is_number, table.sample[0])):
        return False
    first, below = table.sample[0], table.sample[1:]
    if any(re.search(r"\d", cell) and shape(cell) == shape(below[0][at]) for at, cell in enumerate(first)):
        return False
    counts = sum(np.bincount(end.codes, minlength=len(end.texts)) for end in (sources, targets))
    once = np.asarray(counts) == 1
    alone = once[sources.codes] & once[targets.codes]
    return bool(alone[0] and alone[1:].mean() < 0.1)  # among many lone pairs it is one more


def _without_point_zero(table: Table, columns: LinkColumns, sources: Coded, targets: Coded) -> tuple[Coded, Coded]:
    """A column of whole numbers that pandas held as floats has `12.0` where the other has `12`."""
    shapes = {frozenset(re.sub(r"^\d+", "0", row[at]) for row in table.sample) for at in columns[:2]}
    if shapes != {frozenset({"0"}), frozenset({"0.0"})}:
        return sources, targets
    whole = distinct(sources.texts.str.replace(r"^(\d+)\.0$", "$1"))
    return Coded(whole.codes[sources.codes], whole.texts), Coded(whole.codes[targets.codes], whole.texts)


def with_undirected_rows(edges: EdgeList, undirected: np.ndarray, options: ReadOptions) -> EdgeList:
    """Rows with no direction, among others that have one, go both ways."""
    if undirected.all():
        return replace(edges, directed=False)
    if options.links == "any" or not undirected.any():
        return edges
    back = undirected & (edges.sources != edges.targets)
    weights = None if edges.weights is None else np.concatenate([edges.weights, edges.weights[back]])
    sources = np.concatenate([edges.sources, edges.targets[back]])
    return replace(
        edges, sources=sources, targets=np.concatenate([edges.targets, edges.sources[back]]), weights=weights
    )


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
    source, target = (edges.people.ids.index_of(table.header[at]) for at in columns[:2])
    if source is None or target is None:
        return edges
    again = (edges.sources == source) & (edges.targets == target)
    if not again.any() or np.count_nonzero(np.isin([edges.sources, edges.targets], (source, target))) > 2 * again.sum():
        return edges
    note = f"Skipped {counted(int(again.sum()), 'repeat')} of the header."
    return replace(_without(edges, again), notes=(*edges.notes, note))


def _without(edges: EdgeList, rows: np.ndarray) -> EdgeList:
    """The links without the flagged rows, and without those who are then in none."""
    sources, targets = edges.sources[~rows], edges.targets[~rows]
    linked = np.zeros(len(edges.people), np.bool_)
    linked[sources] = linked[targets] = True
    number = np.cumsum(linked, dtype=np.int32) - 1
    people, weights = edges.people.take(np.flatnonzero(linked)), None if edges.weights is None else edges.weights[~rows]
    return replace(edges, people=people, sources=number[sources], targets=number[targets], weights=weights)


def _united(parts: list[EdgeList], options: ReadOptions) -> EdgeList:
    filled = [part for part in parts if len(part.sources)] or parts
    weighted, bare = ([part for part in filled if (part.weights is None) == flag] for flag in (False, True))
    if weighted and bare:
        raise InputError(f"{weighted[0].origin} has weights and {bare[0].origin} has none; use --unweighted")
    everyone = distinct(pl.concat([part.people.ids for part in filled]))
    numbers = np.split(everyone.codes, np.cumsum([len(part.people) for part in filled])[:-1])
    edges = EdgeList(
        People(everyone.texts),
        np.concatenate([number[part.sources] for number, part in zip(numbers, filled, strict=True)]),
        np.concatenate([number[part.targets] for number, part in zip(numbers, filled, strict=True)]),
        np.concatenate([part.weights for part in filled if part.weights is not None]) if weighted else None,
        notes=(f"Read {len(parts):,} files.", *dict.fromkeys(note for part in parts for note in part.notes)),
    )
    undirected = np.repeat([not part.directed for part in filled], [len(part.sources) for part in filled])
    return with_undirected_rows(edges, undirected, options)


def _is_matrix(table: Table, options: ReadOptions) -> bool:
    """Whether the rows are labelled as the columns are, with numbers between: an adjacency matrix."""
    rows = table.sample if table.header is None else [table.header, *table.sample]
    if options.source or options.target or options.header is False or len(table.columns) < 3 or len(rows) < 3:
        return False
    labels, names = {row[0] for row in rows[1:]}, set(rows[0][1:])
    if len(labels) < len(rows) - 1 or not labels <= names or is_number(rows[0][0]):
        return False
    return len(labels) >= min(len(names), 100) and all(is_number(cell) for cell in rows[1][1:] if cell.strip("-"))


def _matrix(table: Table) -> EdgeList:
    table = table if table.header else table.headed()
    (labels,) = coded_columns(table, [0])
    check_ids(table.fault_in_row, labels)
    everyone = distinct(pl.concat([labels.texts, pl.Series(table.columns[1:])]))
    ends, weights, done = [], [], 0
    for chunk in table.chunks(range(1, len(table.columns))):
        for column in range(1, len(table.columns)):
            texts = chunk.text(column).fill_null("0").replace("-", "0")
            values = _checked_weights(texts, table, chunk)
            rows = np.flatnonzero(values)
            target = everyone.codes[len(labels.texts) + column - 1]
            ends.append([everyone.codes[labels.codes[done + rows]], np.full(len(rows), target)])
            weights.append(values[rows])
        done += len(chunk.lines)
    sources, targets = np.concatenate(ends, axis=1)
    values = np.concatenate(weights)
    links = pl.DataFrame({"source": sources, "target": targets, "weight": values})
    symmetric = links.join(
        links.rename({"source": "target", "target": "source"}), on=links.columns, how="anti"
    ).is_empty()
    kept = sources <= targets if symmetric else slice(None)
    notes = (*table.notes, "Read as an adjacency matrix.")
    return EdgeList(
        People(everyone.texts), sources[kept], targets[kept], values[kept], not symmetric, table.name, notes
    )


_with_undirected_rows = with_undirected_rows

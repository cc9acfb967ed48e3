"""What a worker reads from some pieces of files, and the steps that turn it into blocks."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
import polars as pl

from coterie.core.csr import UNWEIGHTED, Graph, group_by, offsets, strengths
from coterie.core.pairs import BOTH, distinct_pairs
from coterie.errors import InputError
from coterie.readers.attributes.node_tables import listed_ids, open_people
from coterie.readers.edges.link_columns import link_columns
from coterie.readers.edges.link_tables import read_links
from coterie.readers.edges.link_types import type_columns
from coterie.readers.edges.listed_ends import with_lists_spread
from coterie.readers.edges.missing_ends import words_for_nobody
from coterie.readers.edges.weights import WeightColumn
from coterie.readers.options import ReadOptions
from coterie.readers.tables.grids import Chunk, FrameChunk
from coterie.readers.tables.ids import distinct
from coterie.readers.tables.interning import Cells
from coterie.readers.tables.numbering import cells_of, texts_of
from coterie.readers.tables.table import Table
from coterie.sharded.blocks import Block
from coterie.sharded.pieces import Piece, names_its_ends, table_of_piece

# Whole numbers where all are, which spares most of the work. Text is in arrays too, so that Dask knows its size.
Ids: TypeAlias = np.ndarray | Cells
_SAMPLE = 1024
_TENS = 10 ** np.arange(19, dtype=np.uint64)


class LinkRows(NamedTuple):
    sources: np.ndarray  # int32
    targets: np.ndarray
    weights: np.ndarray  # float64, or empty


class Findings(NamedTuple):
    """What the caller must know of a piece."""

    origin: str
    rows: int
    weighted: bool
    directed: bool | None  # None where only some rows are
    notes: tuple[str, ...]
    words_for_nobody: dict[str, np.ndarray]


class Part(NamedTuple):
    ids: Ids
    rows: LinkRows  # whose ends are positions in `ids`
    findings: list[Findings]


class Tally(NamedTuple):
    """What the caller must know of a block."""

    degrees: np.ndarray
    strengths: np.ndarray
    weighted: bool
    pairs: int  # as listed, seen from each of their ends in the block
    two_way: int


def read_part(pieces: Sequence[Piece], options: ReadOptions) -> Part:
    """The pieces as one part, whose ids are distinct and in the order of their text."""
    parts = [_read_piece(piece, options) for piece in pieces]
    ids, numbers = united([part.ids for part in parts])
    rows = [renumbered_rows(part.rows, number) for part, number in zip(parts, numbers, strict=True)]
    return Part(ids, _joined(rows), [each for part in parts for each in part.findings])


def _read_piece(piece: Piece, options: ReadOptions) -> Part:
    if piece.lists_people:
        nobody, ids = np.empty(0, np.int32), listed_ids(open_people(piece.path, options.encoding))
        return Part(cells_of(ids), LinkRows(nobody, nobody, UNWEIGHTED), [])
    table = table_of_piece(piece, options)
    if part := _read_numbers(table, options):
        return part
    edges = read_links([table], options, table.name)
    if with_lists_spread(edges) is not edges:
        raise InputError(f"{table.name} has several targets to a row; give each its own row, with `coterie convert`")
    directed, weighted = edges.directed if edges.undirected is None else None, edges.weights is not None
    found = Findings(table.name, len(edges.sources), weighted, directed, edges.notes, words_for_nobody(edges))
    rows = LinkRows(edges.sources, edges.targets, UNWEIGHTED if edges.weights is None else edges.weights)
    return Part(cells_of(edges.people.ids), rows, [found])


def _read_numbers(table: Table, options: ReadOptions) -> Part | None:
    """The links of a plain table whose ids are all whole numbers, to which none of the rules for text applies."""
    if not names_its_ends(table, options) or table.grid.comments:
        return None
    columns = link_columns(table, options)
    if type_columns(table, columns[:3]):
        return None
    weight_column = None if columns.weight is None else WeightColumn(table, columns.weight, options)
    sources, targets, weights = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [UNWEIGHTED]
    for chunk in table.chunks([at for at in columns[:3] if at is not None]):
        for ends, column in ((sources, columns.source), (targets, columns.target)):
            if (numbers := _whole_numbers(chunk, column)) is None:
                return None
            ends.append(numbers)
        weights.append(weight_column.read(chunk) if weight_column else UNWEIGHTED)
    if weight_column:
        weight_column.finish()
    ids = np.concatenate(sources + targets)
    positions = np.arange(len(ids), dtype=np.int32).reshape(2, -1)
    rows = LinkRows(positions[0], positions[1], np.concatenate(weights))
    notes = (*table.notes, *columns.notes)
    return Part(ids, rows, [Findings(table.name, len(ids) // 2, weight_column is not None, True, notes, {})])


def _whole_numbers(chunk: Chunk, column: int) -> np.ndarray | None:
    """A column whose every cell is a number from 0 up, spelled as we would spell it."""
    if not (isinstance(chunk, FrameChunk) and isinstance(numbers := chunk.cells(column), np.ndarray)):
        texts = chunk.text(column)
        parsed = texts.cast(pl.Int64, strict=False)
        if parsed.has_nulls() or not parsed.cast(pl.String).equals(texts):
            return None
        numbers = parsed.to_numpy()
    return numbers if numbers.min(initial=0) >= 0 else None


def series_of(ids: Ids) -> pl.Series:
    return texts_of(ids) if isinstance(ids, Cells) else pl.Series(ids)


def united(lists: Sequence[Ids]) -> tuple[Ids, list[np.ndarray]]:
    """The distinct ids in the order of their text, and for each list the positions of its own among them."""
    series = [series_of(ids) for ids in lists]
    everyone: Ids
    if any(isinstance(ids, Cells) for ids in lists):
        codes, texts = distinct(pl.concat([ids.cast(pl.String) for ids in series]))
        everyone = cells_of(texts)
    else:
        everyone, codes = _distinct_numbers(pl.concat(series).to_numpy())
    return everyone, [
        codes[first:last].astype(np.int32) for first, last in pairwise(offsets(np.array([*map(len, series)])))
    ]


def _distinct_numbers(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Filled up with zeros to one length, numbers sort as their text does; of two made equal, the lower is first."""
    numbers, codes = np.unique(numbers, return_inverse=True)
    filled = numbers.astype(np.uint64)
    filled *= _TENS[::-1][np.searchsorted(_TENS[1:], filled, "right")]
    order, places = filled.argsort(kind="stable"), np.empty(len(numbers), np.int32)
    places[order] = np.arange(len(order), dtype=np.int32)
    return numbers[order], places[codes]


def glance(part: Part) -> tuple[list[Findings], list[str]]:
    """The findings, and an even sample of the ids."""
    ids = series_of(part.ids)
    return part.findings, ids.gather_every(len(ids) // _SAMPLE + 1).cast(pl.String).to_list()


def id_ranges(part: Part, *, bounds: list[str]) -> list[Ids]:
    """The part's ids, cut at these."""
    ids = series_of(part.ids)
    cuts = [bisect_left(ids, bound, key=str) for bound in bounds]
    runs = [ids[first:last] for first, last in pairwise([0, *cuts, len(ids)])]
    return [cells_of(run) if ids.dtype == pl.String else run.to_numpy().copy() for run in runs]


def id_count(ids: Ids) -> int:
    return len(ids.starts if isinstance(ids, Cells) else ids)


def renumbered_rows(rows: LinkRows, number: np.ndarray) -> LinkRows:
    return LinkRows(number.take(rows.sources), number.take(rows.targets), rows.weights)


def numbered_links(
    rows: LinkRows, positions: list[np.ndarray], *, starts: np.ndarray, nobody: np.ndarray, count_repeats: bool
) -> tuple[LinkRows, tuple[Counter[str], np.ndarray]]:
    """The rows that are links, between the people of the whole network; what was dropped; and a sample of ends.

    `positions` are those of the part's ids in each range of ids. Among all ids, the ranges begin at `starts`, and
    those that mean nobody stand at `nobody`.
    """
    own = np.concatenate([start + each for start, each in zip(starts.tolist(), positions, strict=False)])
    if len(nobody):
        own = np.where(np.isin(own, nobody), -1, own - np.searchsorted(nobody, own)).astype(np.int32)
    sources, targets, weights = renumbered_rows(rows, own)
    if count_repeats and not len(weights):
        weights = np.ones(len(sources))
    kept, counts = np.ones(len(sources), np.bool_), Counter[str]()
    faults = {
        "nobody": (sources < 0) | (targets < 0),
        "zero_weight_links": weights == 0,
        "self_loops": sources == targets,
    }
    for name, flags in faults.items():
        if flags.any():
            counts[name] = int(np.count_nonzero(kept & flags))
            kept &= ~flags
    links = LinkRows(sources[kept], targets[kept], weights[kept] if len(weights) else weights)
    counts["rows"] = len(links.sources)
    step = len(links.sources) // _SAMPLE + 1
    return links, (counts, np.concatenate([links.sources[::step], links.targets[::step]]))


def links_by_block(links: LinkRows, *, firsts: np.ndarray) -> list[LinkRows]:
    """Each link for the block of either end. There that end is a row, from 0, and the other is past all rows."""
    rows, pieces = len(links.sources), []
    ends = np.concatenate([links.sources, links.targets])
    starts, order = group_by(np.searchsorted(firsts, ends, "right") - 1, len(firsts) - 1)
    for (first, last), (start, stop) in zip(pairwise(firsts.tolist()), pairwise(starts), strict=True):
        chosen = order[start:stop]
        leaving = int(np.searchsorted(chosen, rows))
        chosen[leaving:] -= rows
        sources, targets = links.sources.take(chosen), links.targets.take(chosen)
        for own, other, side in ((sources, targets, slice(leaving)), (targets, sources, slice(leaving, None))):
            own[side] -= first
            other[side] += last - first
        pieces.append(LinkRows(sources, targets, links.weights.take(chosen) if len(links.weights) else UNWEIGHTED))
    return pieces


def merged_block(pieces: list[LinkRows], first: int, last: int, *, people: int, mutual: bool) -> tuple[Block, Tally]:
    """Repeats merge as on one machine, and alike in the blocks of both ends."""
    width = last - first
    pairs, _ = distinct_pairs(*_joined(pieces), np.arange(width + people, dtype=np.int32))
    two_way = pairs.ways == BOTH
    keys, weights = pairs.keys, pairs.weights.ravel()
    if mutual:
        keys, weights = keys[two_way], weights[two_way] if len(weights) else weights
    indptr = np.searchsorted(keys, np.arange(width + 1) << 32)
    graph = Graph(indptr, (keys.astype(np.uint32) >> 1).view(np.int32) - np.int32(width), weights.copy())
    with np.errstate(over="ignore"):
        sums = np.diff(indptr).astype(np.int32), strengths(graph)
    return Block(first, graph), Tally(*sums, bool((weights != 1).any()), len(two_way), int(two_way.sum()))


def _joined(rows: Sequence[LinkRows]) -> LinkRows:
    return LinkRows(*map(np.concatenate, zip(*rows, strict=True)))

"""From files to blocks of links on the workers, by the rules that hold on one machine.

One shuffle brings equal ids together, so that people can be numbered; a second takes each link to both its ends.
"""

import hashlib
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import polars as pl

from coterie.cluster.stages import ClusterStages
from coterie.core.csr import offsets
from coterie.core.edge_list import link_sentences
from coterie.errors import InputError, speaking_in, spelled
from coterie.progress import counted
from coterie.readers.edges.missing_ends import nobodies, nobody_note
from coterie.readers.options import READ_OPTIONS
from coterie.sharded import parts
from coterie.sharded.blocks import Block, tidied_block
from coterie.sharded.files import LinkFiles, bundled
from coterie.sharded.pieces import Piece, pieces_of
from coterie.sharded.room import Room, check_caller

_MOST_NOTES = 8  # of the readers', which each piece may word in its own way


@dataclass(frozen=True, eq=False)
class SpreadNetwork:
    """The caller's share of a network: each person's degree."""

    id_ranges: list[Any]  # futures, in the order of the ids' text
    kept: np.ndarray  # which of those ids are people of the network
    blocks: list[Any]  # futures of `Block`s, in the order of their people
    degrees: np.ndarray
    strength: float  # twice the weight of all links
    weighted: bool
    notes: list[str]

    @property
    def edge_count(self) -> int:
        return int(self.degrees.sum(dtype=np.int64)) // 2

    def headline(self) -> str:
        links = counted(self.edge_count, f"{'weighted ' * self.weighted}link")
        return f"{counted(len(self.degrees), 'person', 'people')}, {links}"

    def ids(self, stages: ClusterStages) -> pl.Series:
        return _fetched_ids(stages, self.id_ranges).filter(self.kept)

    def fingerprint(self, stages: ClusterStages, ids: pl.Series) -> str:
        """`Network.fingerprint`. A hash cannot be made in parts, so the blocks pass by, one at a time."""
        digest, step = hashlib.sha256(b"undirected"), 1 << 16
        for start in range(0, len(ids), step):
            digest.update(b"\0" * bool(start) + ids.slice(start, step).str.join("\0").item().encode())
        digest.update(offsets(self.degrees).data)
        for array in ("indices", "weights")[: 1 + self.weighted]:
            for values in stages.fetch("Taking the fingerprint", stages.map(_array, self.blocks, name=array)):
                digest.update(values.data)
        return digest.hexdigest()


def _array(block: Block, *, name: str) -> np.ndarray:
    return getattr(block.graph, name)


def survey(stages: ClusterStages, files: LinkFiles, room: Room) -> list[Piece]:
    """The pieces of all files, each of which a worker can read."""
    found = stages.map(_spoken, files.paths, work=pieces_of, flags=_flags(), options=files.options, most_load=room.rows)
    pieces = list(chain.from_iterable(stages.fetch("Looking at the files", found)))
    if not pieces:
        raise InputError(f"{files.origin} is empty; give a table with a row for each link")
    room.check_piece(max(pieces, key=lambda piece: piece.load))
    return [*pieces, Piece(files.nodes, 0, lists_people=True)] if files.nodes else pieces


def _flags() -> dict[str, str]:
    return {name: spelled(name) for name in (*READ_OPTIONS, "scheduler") if spelled(name).startswith("--")}


def _spoken(given: Any, *, work: Callable[..., Any], flags: dict[str, str], **options: Any) -> Any:
    """A worker's messages name options as the caller's do."""
    with speaking_in(flags):
        return work(given, **options)


def load(stages: ClusterStages, files: LinkFiles, pieces: list[Piece], room: Room) -> SpreadNetwork:
    options, count = files.options, sum(piece.load for piece in pieces) // room.rows + 1
    read = stages.map(_spoken, bundled(pieces, room.rows), work=parts.read_part, flags=_flags(), options=options)
    glances = list(stages.fetch("Reading", stages.map(parts.glance, read)))
    findings = [each for found, _ in glances for each in found if each.rows]
    summed, directed = _is_weighted(findings) or options.count_repeats, _is_directed(findings, files)
    bounds = _quantiles(pl.Series([each for _, sample in glances for each in sample] or [""]), count).to_list()

    rows = stages.pick(read, 1)
    slices = stages.shuffle(stages.map(parts.id_ranges, read, bounds=bounds), count)
    ranges = stages.map(parts.united, slices)
    positions, distinct = stages.shuffle(stages.pick(ranges, 1), len(rows)), stages.pick(ranges, 0)
    del read, slices, ranges  # or the workers would keep them
    starts = offsets(np.array([*stages.fetch("Numbering people", stages.map(parts.id_count, distinct))]))
    check_caller(files.origin, int(starts[-1]))
    nobody, words = _nobodies(stages, distinct, findings, files)
    people = int(starts[-1]) - len(nobody)
    numbering = {"starts": starts, "nobody": nobody, "count_repeats": options.count_repeats}
    numbered = stages.map(parts.numbered_links, rows, positions, **numbering)
    links, reports = stages.pick(numbered, 0), stages.pick(numbered, 1)
    del rows, positions, numbered
    dropped, ends = zip(*stages.fetch("Numbering links", reports), strict=True)

    cuts = _quantiles(pl.Series(np.concatenate([*ends, [0]])), count).to_numpy()
    firsts, mutual = np.concatenate([[0], cuts, [people]]), options.links == "mutual" and directed
    pieces_of_blocks = stages.shuffle(stages.map(parts.links_by_block, links, firsts=firsts), count)
    spans = firsts[:-1].tolist(), firsts[1:].tolist()
    built = stages.map(parts.merged_block, pieces_of_blocks, *spans, people=people, mutual=mutual)
    blocks, reports = stages.pick(built, 0), stages.pick(built, 1)
    del links, pieces_of_blocks, built
    tallies = list(stages.fetch("Merging links", reports))

    counts = _counts(sum(dropped, Counter()), tallies, directed)
    if mutual and not counts["two_way_links"]:
        raise InputError(
            f"{files.origin} has no link that goes both ways, so none is mutual; use {spelled('links', 'any')}"
        )
    notes = [f"Read {len(files.paths):,} files."] * (len(files.paths) > 1)
    notes += list(dict.fromkeys(note for found in findings for note in found.notes))[:_MOST_NOTES]
    notes += [nobody_note(counts["nobody"], words)] if words else []
    notes += link_sentences(counts, options.links, summed=summed)
    return _tidied(stages, files, distinct, nobody, blocks, tallies, notes, summed=summed)


def _quantiles(sample: pl.Series, count: int) -> pl.Series:
    """The values that cut the sample into so many runs."""
    return sample.sort().gather(np.arange(1, count) * len(sample) // count)


def _is_weighted(findings: list[parts.Findings]) -> bool:
    origins = {found.weighted: found.origin for found in reversed(findings)}
    if len(origins) > 1:
        raise InputError(
            f"{origins[True]} has weights and {origins[False]} has none; use {spelled('unweighted', True)}"
        )
    return True in origins


def _is_directed(findings: list[parts.Findings], files: LinkFiles) -> bool:
    kinds = {found.directed for found in findings} if (files.manifest or {}).get("directed", True) else {False}
    if files.options.links == "mutual" and kinds not in ({True}, {False}, set()):
        raise InputError(
            f"only some links of {files.origin} have a direction, and a cluster cannot tell which are mutual; "
            f"list the others both ways, or use {spelled('links', 'any')}"
        )
    return kinds != {False}


def _fetched_ids(stages: ClusterStages, ranges: list[Any]) -> pl.Series:
    fetched = stages.fetch("Fetching ids", ranges)
    return pl.concat([parts.series_of(ids).cast(pl.String) for ids in fetched], rechunk=False)


def _nobodies(
    stages: ClusterStages, ranges: list[Any], findings: list[parts.Findings], files: LinkFiles
) -> tuple[np.ndarray, list[str]]:
    """The ids that mean nobody: where they stand among all, and their text."""
    words: dict[str, np.ndarray] = {}
    for found in () if files.manifest else findings:
        words |= {word: ends + words.get(word, 0) for word, ends in found.words_for_nobody.items()}
    ids = _fetched_ids(stages, ranges) if words else pl.Series(dtype=pl.String)
    nobody = nobodies(ids, words, sum(found.rows for found in findings))
    return np.flatnonzero(nobody), ids.filter(nobody).to_list()


def _counts(dropped: Counter[str], tallies: list[parts.Tally], directed: bool) -> Counter[str]:
    """As `Network.counts`."""
    pairs = sum(tally.pairs for tally in tallies) // 2
    two_way = sum(tally.two_way for tally in tallies) // 2 * directed
    repeats, one_way = dropped["rows"] - pairs - two_way, (pairs - two_way) * directed
    return dropped + Counter(repeated_links=repeats, one_way_links=one_way, two_way_links=two_way)


def _tidied(
    stages: ClusterStages,
    files: LinkFiles,
    id_ranges: list[Any],
    nobody: np.ndarray,
    blocks: list[Any],
    tallies: list[parts.Tally],
    notes: list[str],
    *,
    summed: bool,
) -> SpreadNetwork:
    """Those with no mutual link go, where that was asked for, and so do weights that are all 1."""
    degrees = np.concatenate([tally.degrees for tally in tallies])
    with np.errstate(over="ignore"):
        strength = float(np.concatenate([tally.strengths for tally in tallies]).sum())
    if not np.isfinite(strength):
        raise InputError(f"the weights of {files.origin} are too large to add up; scale them down")
    kept, weighted = (degrees > 0) | (files.options.links != "mutual"), any(tally.weighted for tally in tallies)
    if gone := int(np.count_nonzero(~kept)):
        notes.append(f"{counted(gone, 'person', 'people')} with no mutual link dropped.")
    if gone or summed != weighted:
        kept_before = stages.share(offsets(kept).astype(np.int32))
        blocks = stages.map(tidied_block, blocks, [kept_before] * len(blocks), weighted=weighted)
    of_ids = np.insert(kept, nobody - np.arange(len(nobody)), False)
    return SpreadNetwork(id_ranges, of_ids, blocks, degrees[kept], strength, weighted, notes)

"""A folder of SNAP ego networks: each ego's `.edges`, and any `.feat`, `.egofeat`, `.featnames` and `.circles`."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from coterie.core.people import People
from coterie.errors import InputError
from coterie.progress import counted
from coterie.readers import sources
from coterie.readers.graph_files.id_stream import IdStream
from coterie.readers.graph_input import GraphInput, assembled
from coterie.readers.options import ReadOptions

_FEATURES = {"node": pl.String, "attribute": pl.String}


def read(folder: Path, options: ReadOptions) -> GraphInput:
    """The union of the ego networks. Each ego is linked to all of theirs, which the files leave unsaid."""
    files = sorted(folder.glob("*.edges"))
    ids, spans, features, circles = IdStream(), [], [], []
    for file in files:
        holders, held = _features(file, options.encoding)
        start = len(ids)
        _read_links(file, ids, options.encoding)
        middle = len(ids)
        ids.extend([*holders, file.stem])
        spans.append((start, middle, len(ids) - 1))
        features.append(held)
        circles.append(_circles(file.with_suffix(".circles"), options.encoding))
    codes, texts = ids.finish()
    listed = np.concatenate([codes[start:middle] for start, middle, _ in spans]).reshape(-1, 2)
    directed = not _all_two_way(*listed.T)
    links = [listed if directed else listed[listed[:, 0] <= listed[:, 1]]]
    for start, _, ego in spans:
        contacts = pl.Series(codes[start:ego]).unique().to_numpy()
        links.append(np.column_stack([np.full_like(contacts, codes[ego]), contacts]))
    note = f"{counted(len(files), 'ego network')} joined, with a link from each ego to each of their contacts."
    graph = assembled(People(texts), *np.concatenate(links).T, arrows=directed, origin=str(folder), notes=[note])
    return replace(graph, features=pl.concat(features).unique().with_columns(value=1.0), circles=pl.concat(circles))


def _all_two_way(starts: np.ndarray, ends: np.ndarray) -> bool:
    """Facebook's friendships are listed both ways; the follows of Twitter and Google+ are not."""
    starts, ends = starts.astype(np.int64), ends.astype(np.int64)
    return np.array_equal(np.sort(starts << 32 | ends), np.sort(ends << 32 | starts))


def _read_links(file: Path, ids: IdStream, encoding: str) -> None:
    for number, line in sources.numbered_lines(file, encoding):
        if len(pair := line.split()) not in (0, 2):
            raise InputError(f"{file}, line {number}: a link is two ids with a space between; mend the line")
        ids.extend(pair)


def _features(edges: Path, encoding: str) -> tuple[list[str], pl.DataFrame]:
    """The contacts that have a row of features, and the features that they and the ego hold."""
    names = [line.partition(" ")[2] for _, line in _lines(edges.with_suffix(".featnames"), encoding)]
    holders, rows = [], []
    for file in (edges.with_suffix(".feat"), edges.with_suffix(".egofeat")):
        for number, line in _lines(file, encoding):
            holder, _, flags = line.partition(" ") if file.suffix == ".feat" else (edges.stem, "", line)
            row = flags.encode().translate(None, b" \t")
            if len(row) != len(names) or row.translate(None, b"01"):
                raise InputError(
                    f"{file}, line {number}: needs a 0 or 1 for each of the {len(names):,} lines of "
                    f"{edges.stem}.featnames; download the ego's files again"
                )
            holders.append(holder)
            rows.append(row)
    who, what = np.nonzero(np.frombuffer(b"".join(rows), np.uint8).reshape(len(rows), len(names)) == ord("1"))
    held = [pl.Series(texts, dtype=pl.String).gather(chosen) for texts, chosen in ((holders, who), (names, what))]
    return [holder for holder in holders if holder != edges.stem], pl.DataFrame(held, _FEATURES)


def _circles(file: Path, encoding: str) -> pl.DataFrame:
    lines = (line.split("\t" if "\t" in line else None) for _, line in _lines(file, encoding))
    rows = [(member, f"{file.stem}_{name}") for name, *members in lines for member in members if member]
    return pl.DataFrame(rows, {"node": pl.String, "community": pl.String}, orient="row")


def _lines(file: Path, encoding: str) -> Iterator[tuple[int, str]]:
    """The lines that hold anything; none if the file is absent."""
    lines = sources.numbered_lines(file, encoding) if file.exists() else ()
    return ((number, text) for number, line in lines if (text := line.strip()))

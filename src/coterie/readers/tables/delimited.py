"""Delimited text: which separator it has, which lines are comments, and its rows in chunks of bounded size."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from coterie.errors import InputError, spelled
from coterie.readers import limits, sources
from coterie.readers.tables.byte_words import PADDING
from coterie.readers.tables.grids import HEAD_ROWS, Chunk, Grid, Row
from coterie.readers.tables.interning import Cells
from coterie.readers.tables.numbering import spans_of
from coterie.readers.tables.splitter import AFTER_QUOTE, SOUND, split_rows

_SEPARATORS = "\t;,|"  # where two fit equally, the one that is rarer inside cells comes first
_SAMPLE = 1 << 16
_MANY_COLUMNS = 200  # past this, converting all cells at once beats a call for each column
_LINE = re.compile(r"([^\r\n]*(?:\r\n?|\n))")
_DECLARED = re.compile(r'"?sep=([\t -/:-@|])"?[,;\t]*[\r\n]', re.IGNORECASE)  # a first line that Excel obeys
_COMMENT = re.compile(r"[#%](\s|[#%=*!-]|$)")  # `#ai` may be an id
_FENCE = "```"  # around a table that was copied from Markdown; both lines count as comments
_EDGE_DATA = re.compile(r"([^{]+)([ ,;\t|])\{('.*)?\}\s*$")  # how NetworkX ends a line
_LONE_HEADER = re.compile(r'"?(node|id|name|label|user|person|author|account)"?\s*', re.IGNORECASE)  # of one column
_SPACED = re.compile(r"\s*(\d+ +\d+\s|[^\s,;|]+ +[^\s,;|]+ +\d+,\d+\s*$)")  # whatever else is on the line


class Dialect(NamedTuple):
    separator: str
    comment: str = ""
    braces: bool = False
    backslash: bool | None = None  # whether `\"` is a quote inside a cell; None until the file has shown it


@dataclass
class TextChunk(Chunk):
    data: np.ndarray
    ends: np.ndarray
    firsts: np.ndarray
    lines: np.ndarray
    progress: float = 0.0
    busy_threads = 1

    @cached_property
    def widths(self) -> np.ndarray:
        return np.diff(self.firsts)

    @cached_property
    def even_width(self) -> int:
        """The width of every row, or 0 if they differ."""
        return int(self.widths[0]) if len(self.lines) and (self.widths == self.widths[0]).all() else 0

    def cells(self, column: int) -> Cells:
        if column < self.even_width:
            ends = self.ends[self.firsts[0] + column : self.firsts[-1] + 1]
            return Cells(self.data, ends[:-1][:: self.even_width].copy(), ends[1 :: self.even_width].copy())
        starts, ends = (self.ends[np.minimum(self.firsts[:-1] + column + side, self.firsts[1:])] for side in (0, 1))
        return Cells(self.data, starts, ends)

    def text(self, column: int) -> pl.Series:
        return self.texts([column])[0]

    def texts(self, columns: Sequence[int]) -> list[pl.Series]:
        if self.even_width > max([*columns, _MANY_COLUMNS]):
            return [self._all_text.gather(np.arange(at, len(self._all_text), self.even_width)) for at in columns]
        return self._converted([self.cells(column) for column in columns])

    def _converted(self, columns: Sequence[Cells]) -> list[pl.Series]:
        """In one call, since a call costs as much as a short column does."""

        def column(cells: Cells) -> pl.Expr:
            texts, filled = spans_of(self._bytes, cells), cells.starts < cells.ends
            return texts if filled.all() else pl.when(pl.Series(filled)).then(texts)

        converted = pl.select(column(cells).alias(str(at)) for at, cells in enumerate(columns))
        return [texts.alias("") for texts in converted]

    def stacked(self, columns: Sequence[int]) -> pl.Series:
        if self.even_width <= max(columns):
            return super().stacked(columns)
        return self._all_text.gather(np.add.outer(columns, np.arange(len(self.lines)) * self.even_width).ravel())

    @cached_property
    def _bytes(self) -> pl.Series:
        return pl.Series([self.data[: self.ends[self.firsts[-1]]].tobytes()], dtype=pl.Binary)

    @cached_property
    def _all_text(self) -> pl.Series:
        return self._converted([self.all_cells()])[0]

    def may_be_escaped(self) -> bool:
        return bool((self.data[self.all_cells().starts] == ord("'")).any())

    def all_cells(self) -> Cells:
        """Every cell, row after row."""
        ends = self.ends[self.firsts[0] : self.firsts[-1] + 1]
        return Cells(self.data, ends[:-1], ends[1:])

    def rows(self, most: int) -> list[Row]:
        firsts = self.firsts[: most + 1].tolist()
        ends = self.ends[: firsts[-1] + 1].tolist()
        data = self.data[: ends[-1]].tobytes()
        cells = [data[start:end].decode().strip() for start, end in pairwise(ends)]
        spans = zip(self.lines[:most].tolist(), pairwise(firsts), strict=True)
        return [Row(line, cells[start:stop]) for line, (start, stop) in spans]


class DelimitedGrid(Grid):
    unit = "line"

    def __init__(self, path: Path, encoding: str) -> None:
        self.name, self._path, self._encoding = sources.name_of(path), path, encoding
        lines = self._first_lines()
        declared = _DECLARED.match(lines[0]) if lines else None
        fenced = bool(lines) and lines[0].startswith(_FENCE)
        above = 1 if declared or fenced else _comment_lines(lines)
        body = [line for line in lines[above:] if line.strip() not in ("", _FENCE)][:HEAD_ROWS]
        dialect = Dialect(declared[1]) if declared else _dialect_of(body)
        comments = [] if declared else [(at, line.strip()) for at, line in enumerate(lines[:above], 1) if line.strip()]
        mark = comments[0][1][0] if comments else "#" if dialect.separator == " " else ""
        self._dialect, self._first_line = dialect._replace(comment=mark), above + 1
        self._skipped = len("".join(lines[:above]).encode())
        self.separator = dialect.separator
        self.comments = [Row(at, _comment_cells(line, dialect)) for at, line in comments]
        self.starts_quoted = bool(body) and body[-1].startswith('"')

    @cached_property
    def head(self) -> list[Row]:
        rows: list[Row] = []
        for chunk in self.ragged_chunks(_SAMPLE):
            if chunk.widths.max() > limits.MOST_CELLS:
                message = f"more than the limit of {limits.MOST_CELLS:,} cells; check that it has line breaks"
                raise self.fault(chunk.lines[chunk.widths.argmax()], message)
            rows += chunk.rows(HEAD_ROWS - len(rows))
            if len(rows) == HEAD_ROWS or sum(len(row.cells) for row in rows) > limits.MOST_COLUMNS:
                break
        return rows

    def chunks(self, first_line: int, columns: Sequence[int], width: int) -> Iterator[Chunk]:
        for chunk in self.ragged_chunks():
            if start := int(np.searchsorted(chunk.lines, first_line)):
                chunk = replace(chunk, firsts=chunk.firsts[start:], lines=chunk.lines[start:])
            wide = np.flatnonzero(chunk.widths > width)
            if len(wide := wide[chunk.ends[chunk.firsts[wide + 1]] > chunk.ends[chunk.firsts[wide] + width]]):
                mark = {" ": "a space", "\t": "a tab"}.get(self.separator, repr(self.separator))
                raise self.fault(
                    chunk.lines[wide[0]],
                    f"{chunk.widths[wide[0]]} cells, but the table has {width} columns; "
                    f"put quotes around a cell that holds {mark}, or name every column in the first row",
                )
            if len(chunk.lines):
                yield chunk

    def ragged_chunks(self, size: int = sources.BLOCK) -> Iterator[TextChunk]:
        """Every row below the comments, whatever its width."""
        total = sources.plain_size(self._path) if size >= sources.BLOCK else None
        pending: list[bytes] = []
        line, done, tried, dialect = self._first_line, self._skipped, 0, self._dialect
        for block in self._blocks(size):
            pending.append(block or b"\n")
            if block and sum(map(len, pending)) < min(2 * tried, limits.LONGEST_LINE):
                continue  # a long row is not split anew for each block
            data = b"".join([*pending, bytes(PADDING)])
            feed = data.rfind(b"\n")  # a return at the very end may be the first half of a line break
            stop = max(feed, data.rfind(b"\r", feed + 1, -PADDING - 1)) + 1
            (chunk, used, line, stopped), dialect = _split_settling_quotes(data, stop, line, dialect)
            pending, done = [data[used:-PADDING]], done + used
            tried = len(pending[0])
            if len(chunk.lines):
                chunk.progress = min(done / total, 1.0) if total else 0.0
                yield chunk
            if stopped == AFTER_QUOTE:
                raise self.fault(line, 'text follows a closing quote; quote the whole cell, and write " in it as ""')
            if stopped != SOUND and not block:
                raise self.fault(line, 'a quote is never closed; close it, and write " inside a cell as ""')
            if tried > limits.LONGEST_LINE:
                raise limits.line_too_long(self.name, line)

    def _blocks(self, size: int) -> Iterator[bytes]:
        """The text below the comments as UTF-8, then an empty block."""
        skip = self._skipped
        for block in sources.utf8_blocks(self._path, self._encoding, size):
            if len(block) > skip:
                yield block[skip:]
            skip = max(skip - len(block), 0)
        yield b""

    def _first_lines(self) -> list[str]:
        pieces, breaks = [], 0
        with closing(sources.text_blocks(self._path, self._encoding, _SAMPLE)) as blocks:
            for block in blocks:
                pieces.append(block)
                breaks += (block.count("\n") or block.count("\r")) - block.count("\n#") - block.count("\n%")
                if breaks > HEAD_ROWS or len(pieces) > 16:
                    break
        text = "".join(pieces)
        if "\0" in text[:4] or text[:_SAMPLE].count("\0") > max(len(text[:_SAMPLE]) // 4, 16):
            raise InputError(
                f"{self.name} is not {self._encoding} text, nor a format that Coterie reads; "
                f"save it as CSV, or name its encoding with {spelled('encoding')}, such as utf-16-le"
            )
        lines, rows = [], 0
        for (line,) in map(re.Match.groups, _LINE.finditer(text + "\n")):
            lines.append(line)
            if (rows := rows + (line[0] not in "#%\r\n")) > HEAD_ROWS:
                break
        return lines


class _Split(NamedTuple):
    chunk: TextChunk
    used: int  # bytes
    line: int
    stopped: int


def _split_settling_quotes(data: bytes, stop: int, line: int, dialect: Dialect) -> tuple[_Split, Dialect]:
    """Split, and at the file's first `\\"` learn whether it escapes a quote, as R's `write.table` has it.

    It does if the rows make no sense otherwise. All before it reads alike either way, so the file gets one reading.
    """
    plain = _split(data, stop, line, dialect)
    if dialect.backslash is not None or b"\\" not in data or (first := data.find(b'\\"')) < 0:
        return plain, dialect
    if plain.stopped == AFTER_QUOTE:
        escaped = _split(data, stop, line, dialect._replace(backslash=True))
        if escaped.used > plain.used or escaped.stopped != AFTER_QUOTE:
            return escaped, dialect._replace(backslash=True)
    return plain, dialect._replace(backslash=False) if first < plain.used else dialect


def _split(data: bytes, stop: int, line: int, dialect: Dialect) -> _Split:
    text, ends = np.empty(stop + PADDING, np.uint8), np.empty(stop + 2, np.int64)
    firsts, lines = np.empty(stop // 2 + 2, np.int64), np.empty(stop // 2 + 1, np.int64)
    marks = ord(dialect.separator), ord(dialect.comment) if dialect.comment else -1, dialect.braces
    padded, escape = np.frombuffer(data, np.uint8), ord("\\") if dialect.backslash else -1
    rows, used, line, stopped = split_rows(padded, stop, line, *marks, escape, text, ends, firsts, lines)
    chunk = TextChunk(text, _start(ends, firsts[rows] + 1), _start(firsts, rows + 1), _start(lines, rows))
    return _Split(chunk, used, line, stopped)


def _start(room: np.ndarray, used: int) -> np.ndarray:
    """Long cells leave most of the room unused, and a chunk that waits its turn should not hold on to that."""
    return room[:used].copy() if 16 * used < len(room) else room[:used]


def _split_lines(lines: list[str], dialect: Dialect) -> tuple[TextChunk, bool]:
    """The rows of these lines, and whether their quotes suit the dialect."""
    data = "".join(lines).encode(errors="replace")
    split, _ = _split_settling_quotes(data + bytes(PADDING), len(data), 1, dialect)
    return split.chunk, split.stopped != AFTER_QUOTE


def _comment_lines(lines: list[str]) -> int:
    """How many lines at the top are comments. One that starts like `#ai` is a comment only if it is unlike the rows."""
    top = next((at for at, line in enumerate(lines) if line.strip() and line[0] not in "#%"), len(lines))
    plain = [at + 1 for at in range(top) if _COMMENT.match(lines[at])]
    above = plain[-1] if plain else 0
    if above < top < len(lines) and any(line.strip() for line in lines[above:top]):
        dialect = _dialect_of(lines[top : top + HEAD_ROWS])
        widths = set(_split_lines(lines[top : top + HEAD_ROWS], dialect)[0].widths.tolist())
        while above < top and len(widths) == 1 and set(_split_lines([lines[above]], dialect)[0].widths) != widths:
            above += 1
    return above


def _comment_cells(line: str, dialect: Dialect) -> list[str]:
    words = line.lstrip("#% \t")
    separated = dialect.separator != " " and dialect.separator in words
    return [cell.strip(' "') for cell in words.split(dialect.separator if separated else None)]


def _dialect_of(lines: list[str]) -> Dialect:
    """The separator that splits the most rows, then the most evenly. Spaces are the last resort: names hold them."""
    if lines and (edge_data := _EDGE_DATA.match(lines[0])):
        return Dialect(edge_data[2], braces=True)
    sample = "".join(lines)
    fits = {mark: _fit(lines, Dialect(mark)) for mark in _SEPARATORS if mark in sample}
    best = max(fits, key=fits.__getitem__, default=",")
    if " " in sample and not _LONE_HEADER.fullmatch(lines[0]):
        split, (spaced, even) = fits.get(best, (0.0, 0.0))[0], _fit(lines, Dialect(" "))
        mixed = best == "\t" and even == 1
        if (spaced > split and (split < 0.5 or mixed)) or all(_SPACED.match(line[:1000]) for line in lines):
            best = " "
    return Dialect(best)


def _fit(lines: list[str], dialect: Dialect) -> tuple[float, float]:
    """The share of rows that a separator splits, and the share that have the commonest width."""
    chunk, sound = _split_lines(lines, dialect)
    widths = Counter(chunk.widths[chunk.widths > 1].tolist())
    rows = max(len(chunk.lines), 1) if sound else len(chunk.lines) + 1
    return widths.total() / rows, max(widths.values(), default=0) / rows

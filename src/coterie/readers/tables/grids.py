"""Rows of cells, before anyone knows which row is the header. Text, Parquet, workbooks and frames all become this."""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from coterie.errors import InputError
from coterie.readers import sources
from coterie.readers.tables.numbering import BATCH, Column, cells_of

HEAD_ROWS = 200
_PARQUET_ROWS = 1 << 19


class Row(NamedTuple):
    line: int
    cells: list[str]


class Chunk(ABC):
    """Some consecutive rows."""

    lines: np.ndarray  # the line that each starts on
    progress: float = 0.0  # the share of the file that ends with this chunk, or 0 if unknown
    busy_threads = 0  # how many are making the next chunk meanwhile

    @abstractmethod
    def text(self, column: int) -> pl.Series:
        """A column, with nulls for empty cells."""

    @abstractmethod
    def cells(self, column: int) -> Column:
        """A column as `Numbering` takes it."""

    def texts(self, columns: Sequence[int]) -> list[pl.Series]:
        return [self.text(column) for column in columns]

    def stacked(self, columns: Sequence[int]) -> pl.Series:
        """These columns, one after another."""
        return pl.concat([self.text(column) for column in columns])

    def may_be_escaped(self) -> bool:
        return False

    def expected_rows(self, so_far: int) -> int:
        """About how many rows the whole table has, and no fewer than those up to the end of this chunk."""
        return int(so_far / (self.progress or 1))

    def floats(self, column: int) -> np.ndarray | None:
        """A column that is stored as numbers, with NaN for empty cells."""
        return None


class Grid(ABC):
    name: str  # for messages
    unit = "row"
    names: list[str] | None = None  # where the format itself names the columns
    comments: Sequence[Row] = ()  # those above the first row
    separator = ""  # empty where the format is not text
    starts_quoted = False

    @property
    @abstractmethod
    def head(self) -> list[Row]:
        """The first rows that are not empty."""

    @abstractmethod
    def chunks(self, first_line: int, columns: Sequence[int], width: int) -> Iterator[Chunk]:
        """The rows from this line on, with at least these columns. A filled cell past `width` is a fault."""

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self.name}, {self.unit} {line}: {message}")


class FrameChunk(Chunk):
    def __init__(self, columns: dict[int, pl.Series], lines: np.ndarray, progress: float = 0.0) -> None:
        self._columns, self.lines, self.progress = columns, lines, progress

    def text(self, column: int) -> pl.Series:
        return null_if_empty(as_text(self._columns[column]))

    def cells(self, column: int) -> Column:
        values = self._columns[column]
        if values.dtype in (pl.Int64, pl.Int32, pl.UInt32) and not values.has_nulls():
            return values.to_numpy().astype(np.int64, copy=False)
        return cells_of(as_text(values))

    def floats(self, column: int) -> np.ndarray | None:
        values = self._columns[column]
        return values.cast(pl.Float64).to_numpy() if values.dtype.is_numeric() else None


class FrameGrid(Grid):
    """A frame in memory. Without `lines` its columns are named; with them it is a sheet of bare cells."""

    def __init__(self, frame: pl.DataFrame, name: str, lines: np.ndarray | None = None) -> None:
        self.name, self.frame = name, frame
        self.names = frame.columns if lines is None else None
        self._lines = np.arange(1, frame.height + 1) if lines is None else lines

    @cached_property
    def head(self) -> list[Row]:
        return _head_of(self.frame, self._lines[:HEAD_ROWS].tolist())

    def chunks(self, first_line: int, columns: Sequence[int], width: int) -> Iterator[Chunk]:
        for start in range(np.searchsorted(self._lines, first_line), self.frame.height, BATCH):
            part = {column: self.frame.to_series(column).slice(start, BATCH) for column in columns}
            yield FrameChunk(part, self._lines[start : start + BATCH])


class ParquetGrid(Grid):
    def __init__(self, path: Path) -> None:
        self.name = sources.name_of(path)
        with self._naming_faults():
            if path.is_file() and sources.plain_size(path):
                self._scan = pl.scan_parquet(path.absolute(), glob=False, hive_partitioning=False)
            else:
                self._scan = pl.scan_parquet(sources.read_bytes(path))
            self.names = self._scan.collect_schema().names()
            self.height: int = self._scan.select(pl.len()).collect().item()

    @cached_property
    def head(self) -> list[Row]:
        with self._naming_faults():
            return _head_of(self._scan.head(HEAD_ROWS).collect(), range(1, HEAD_ROWS + 1))

    def chunks(self, first_line: int, columns: Sequence[int], width: int) -> Iterator[Chunk]:
        columns = sorted(set(columns))
        for start in range(first_line - 1, self.height, _PARQUET_ROWS):
            with self._naming_faults():
                frame = self._scan.select(pl.nth(columns)).slice(start, _PARQUET_ROWS).collect()
            for part in frame.iter_slices(BATCH):
                lines, start = np.arange(start + 1, start + part.height + 1), start + part.height
                yield FrameChunk(dict(zip(columns, part, strict=True)), lines, start / self.height)

    @contextmanager
    def _naming_faults(self) -> Iterator[None]:
        try:
            yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as fault:
            reason = str(fault).partition("\n")[0][:100]
            raise InputError(f"{self.name} is not a whole Parquet file ({reason}); copy or write it again") from fault


def as_text(values: pl.Series) -> pl.Series:
    """A column of any type as people would type it: a whole number has no `.0`, and a list or record is JSON."""
    kind = values.dtype
    if kind.is_float():
        values = values.fill_nan(None)
        whole = (values == values.round()) & (values.abs() < 2**53)
        digits = values.cast(pl.Int64, strict=False).cast(pl.String)
        return digits.zip_with(whole.fill_null(False), values.cast(pl.String))
    if kind.is_nested() or kind in (pl.Object, pl.Duration, pl.Binary):
        return pl.Series(values.name, [_spelled(value) for value in values.to_list()], pl.String)
    return values.cast(pl.String)


def null_if_empty(texts: pl.Series) -> pl.Series:
    filled = texts != ""
    return texts if filled.all() else texts.zip_with(filled, pl.Series([None], dtype=pl.String))


def _spelled(value: Any) -> str | None:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)


def _head_of(frame: pl.DataFrame, lines: Sequence[int]) -> list[Row]:
    columns = (as_text(column).fill_null("").to_list() for column in frame.head(HEAD_ROWS))
    rows = zip(lines, zip(*columns, strict=True), strict=False)
    return [Row(line, [cell.strip() for cell in cells]) for line, cells in rows]

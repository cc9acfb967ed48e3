"""A delimited, Parquet or workbook file as named columns and a stream of rows.

    table = open_table(path, encoding)            # the first row below any title is the header
    author = table.find("author", "screen_name")  # a name from `table.columns`, or None
    for frame in table.frames([author]):          # text, null where empty, and the column LINE
        raise table.fault(frame[LINE][0], "what is wrong; the cure")

A table may be streamed any number of times. Memory stays bounded, except that a sheet is held whole.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import polars as pl

from coterie.core.shown_text import quoted
from coterie.core.spreadsheet_text import unescaped
from coterie.errors import InputError, spelled
from coterie.progress import counted
from coterie.readers import limits, sources
from coterie.readers.tables.cells import Fault, is_number, plain_name
from coterie.readers.tables.delimited import DelimitedGrid
from coterie.readers.tables.grids import Chunk, FrameGrid, Grid, ParquetGrid, Row
from coterie.readers.tables.workbooks import Workbook, is_workbook
from coterie.runtime.threads import thread_count

LINE = "\0line"  # the column of line numbers; no header has such a name
Knows = Callable[[list[str], list[list[str]]], bool]  # whether a row, above these others, has names that a reader knows
_MOST_TITLE_ROWS = 30
_INDEX_NAMES = ("", "unnamed0", "index", "indexlevel0")


@dataclass(frozen=True, eq=False)
class Table:
    grid: Grid
    header: list[str] | None  # as written
    width: int
    first_line: int = 1
    notes: tuple[str, ...] = ()
    workbook: Workbook | None = None  # where the table is a sheet

    @property
    def name(self) -> str:
        return self.grid.name

    @cached_property
    def sample(self) -> list[list[str]]:
        """The first rows below the header, each as wide as `columns` at least."""
        rows = (row.cells for row in self.grid.head if row.line >= self.first_line)
        return [cells + [""] * (self.width - len(cells)) for cells in rows]

    @cached_property
    def columns(self) -> list[str]:
        """Distinct names. A column with none is `column 3`; empty ones at the right edge are left out."""
        names = [name.strip() for name in self.header or [""] * self.width]
        while names and not names[-1] and not any(row[len(names) - 1] for row in self.sample):
            names.pop()
        distinct: dict[str, None] = {}
        for position, name in enumerate(names, 1):
            name = name or f"column {position}"
            while name in distinct or name == LINE:
                name += f" ({position})"
            distinct[name] = None
        return list(distinct)

    @cached_property
    def plain_names(self) -> list[str]:
        return [plain_name(name) for name in self.header or [""] * self.width][: len(self.columns)]

    def position(self, *names: str) -> int | None:
        """Where the first of these names stands, in any letter case and spacing."""
        return next((self.plain_names.index(name) for name in map(plain_name, names) if name in self.plain_names), None)

    def find(self, *names: str) -> str | None:
        position = self.position(*names)
        return None if position is None else self.columns[position]

    def chosen(self, option: str, given: object) -> int:
        """The position of the column that the user gave for an option, by name or by its number from 1."""
        name = str(given).strip()
        if name in self.columns:
            return self.columns.index(name)
        if plain_name(name) and (position := self.position(name)) is not None:
            return position
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(self.columns):
            return int(name) - 1
        raise InputError(
            f"{self.name} has no column {name!r}; give {spelled(option)} one of {self.listed()}, or its number"
        )

    def listed(self) -> str:
        """The columns, for a message."""
        return ", ".join(map(quoted, self.columns[:12])) + (", …" if len(self.columns) > 12 else "")

    def is_index(self, position: int) -> bool:
        """Whether a column has the name that pandas and R give their row labels."""
        return self.header is not None and self.plain_names[position] in _INDEX_NAMES

    def headed(self) -> "Table":
        """This table with its first row taken as the header."""
        row, *below = (row for row in self.grid.head if row.line >= self.first_line)
        return _under(row, below, self)

    def chunks(self, columns: Sequence[int], ahead: int = 1) -> Iterator[Chunk]:
        """The rows. Another thread unpacks and splits so many chunks `ahead`, while the caller works on this one."""
        chunks = self.grid.chunks(self.first_line, columns, self.width)
        yield from islice(chunks, 2 if thread_count() > 1 else None)
        if (chunk := next(chunks, None)) is not None:
            with ThreadPoolExecutor(1) as worker:
                coming = deque(worker.submit(next, chunks, None) for _ in range(ahead - 1))
                while chunk is not None:
                    coming.append(worker.submit(next, chunks, None))
                    yield chunk
                    chunk = coming.popleft().result()

    def frames(self, columns: Sequence[str] | None = None, ahead: int = 1) -> Iterator[pl.DataFrame]:
        """The rows as frames of text, with these columns (or all) and `LINE`."""
        numbers = {name: position for position, name in enumerate(self.columns)}
        wanted = numbers if columns is None else {name: numbers[name] for name in columns}
        positions = list(wanted.values())
        for chunk in self.chunks(positions, ahead):
            tidy = self.unescaped if chunk.may_be_escaped() else lambda texts: texts
            texts = dict(zip(wanted, map(tidy, chunk.texts(positions)), strict=True))
            yield pl.DataFrame({**texts, LINE: chunk.lines.copy()})

    def whole(self, columns: Sequence[str] | None = None) -> pl.DataFrame:
        frames, held = [], 0
        for frame in self.frames(columns):
            frames.append(frame)
            held += int(frame.estimated_size()) + 16 * frame.height * frame.width
            limits.check_memory(self.name, 3 * held, held)
        schema = dict.fromkeys(self.columns if columns is None else columns, pl.String)
        return pl.concat(frames) if frames else pl.DataFrame(schema={**schema, LINE: pl.Int64})

    def unescaped(self, texts: pl.Series) -> pl.Series:
        """Text without the apostrophe that keeps a spreadsheet from running a cell of a CSV file."""
        if self.grid.separator and texts.str.starts_with("'").any():
            return texts.to_frame().select(unescaped(pl.first())).to_series()
        return texts

    def fault(self, line: int, message: str) -> InputError:
        return self.grid.fault(line, message)

    def faults_at(self, lines: np.ndarray | pl.Series) -> Fault:
        """Faults by the position of a row, among rows that stand on these lines."""
        return lambda row, message: self.fault(lines[row], message)

    def fault_in_row(self, row: int, message: str) -> InputError:
        """The same for a row counted from 0, whose line is found by reading again."""
        for chunk in self.chunks([0]):
            if row < len(chunk.lines):
                return self.fault(chunk.lines[row], message)
            row -= len(chunk.lines)
        return InputError(f"{self.name}: {message}")


def open_table(
    path: Path,
    encoding: str = "utf-8",
    *,
    header: bool | None = True,
    knows: Knows | None = None,
    sheets: Sequence[str] = (),
) -> Table:
    """Open a table. With `header=None` it has one if the reader `knows` a row, or if words stand above numbers.

    Of a workbook it is the sheet with one of the plain names in `sheets`, else the first whose header the reader
    knows, else the first.
    """
    start = sources.head_bytes(path, 8)
    if start.startswith(b"PAR1") and (sources.suffix_of(path) == ".parquet" or start[4:5] == b"\x15"):
        return table_of(ParquetGrid(path))
    if is_workbook(start):
        return _sheet_table(Workbook(path), sources.name_of(path), header, knows, sheets)
    if sources.suffix_of(path) in (".parquet", ".xlsx"):
        raise InputError(f"{path} is not what its extension says; write it again, or rename it if it is CSV")
    return table_of(DelimitedGrid(path, encoding), header, knows)


def _sheet_table(book: Workbook, name: str, header: bool | None, knows: Knows | None, sheets: Sequence[str]) -> Table:
    tables = []
    for grid in book.sheets(sheets):
        table = replace(table_of(grid, header, knows), workbook=book)
        if knows is None or (table.header and knows(table.header, table.sample)):
            return table
        tables.append(table)
    if not tables:
        raise InputError(f"{name} has no cells; choose a workbook with a table")
    note = [f"Read the first of {len(tables)} sheets."] if len(tables) > 1 else []
    return replace(tables[0], notes=(*tables[0].notes, *note))


def frame_table(frame: pl.DataFrame, name: str = "the frame") -> Table:
    return table_of(FrameGrid(frame, name))


def table_of(grid: Grid, header: bool | None = True, knows: Knows | None = None) -> Table:
    """Find where a grid's table starts, and its header."""
    if grid.names is not None:
        return Table(grid, grid.names, len(grid.names))
    rows = grid.head
    if not rows:
        return Table(grid, None, 0)
    known = None if header is False or knows is None else _known_header(rows, knows, grid.unit)
    start = _title_rows(rows, header) if known is None else known
    first, below = rows[start], rows[start + 1 :]
    width = Counter(len(row.cells) for row in rows[start:]).most_common(1)[0][0]
    notes = (f"Skipped {counted(start, 'row')} above the table in {grid.name}.",) if start else ()
    table = Table(grid, None, width, first.line, notes)
    if header is False:
        return table
    if known is None and knows and grid.comments:
        comment = grid.comments[-1]
        if len(comment.cells) == width and knows(comment.cells, table.sample):
            return replace(table, header=comment.cells)
    return _under(first, below, table) if header or known is not None or _heads_numbers(first, below) else table


def heads_row_labels(row: list[str], below: list[list[str]]) -> bool:
    """Whether this is the header of a frame saved with its row labels, which have no name."""
    return len(row) > 1 and not row[0] and all(row[1:]) and bool(below) and all(cells[0] for cells in below)


def _under(header: Row, below: list[Row], table: Table) -> Table:
    names = header.cells
    if len(names) > limits.MOST_COLUMNS:
        raise table.fault(header.line, f"more than the limit of {limits.MOST_COLUMNS:,} columns; use the long form")
    if table.grid.starts_quoted and below and all(len(row.cells) == len(names) + 1 and row.cells[-1] for row in below):
        names = ["", *names]  # R's write.table gives its row labels no header cell
    if any(name.startswith("'") for name in names):
        names = table.unescaped(pl.Series(names)).to_list()
    return replace(table, header=names, width=len(names), first_line=header.line + 1)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _known_header(rows: list[Row], knows: Knows, unit: str) -> int | None:
    """The first row with known names, if all above it can be a title: narrower rows, or rows set off by a gap."""
    cells = [row.cells for row in rows]
    widest = max(map(_filled, rows))
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        as_wide = sum(_filled(above) >= _filled(row) for above in rows[:at])
        breaks = sum(cell.count("\n") for cell in rows[at - 1].cells) if unit == "line" else 0
        gap = row.line > rows[at - 1].line + breaks + 1
        apart = not as_wide or (gap and (as_wide == 1 or _filled(row) == 2))  # more such rows are a table themselves
        apart = apart or (at == 1 and _is_banner(cells[0], cells[1:]))
        wide_enough = _filled(row) >= min(widest, 2) or (len(row.cells) == 2 and not row.cells[0])
        if apart and wide_enough and knows(row.cells, cells[at + 1 :]):
            return at
    return None


def _is_banner(row: list[str], below: list[list[str]]) -> bool:
    """Whether a first row may be the upper of a header's two: words that never recur."""
    words = {cell for cell in row if cell}
    return len(below) > 2 and not any(map(is_number, words)) and all(words.isdisjoint(cells) for cells in below)


def _title_rows(rows: list[Row], header: bool | None) -> int:
    """How many rows at the top are a title: they are narrow, and a gap or a header follows."""
    widest = max(map(_filled, rows))
    start = next(at for at, row in enumerate(rows) if 2 * _filled(row) > widest or _filled(row) == widest)
    if not 0 < start <= _MOST_TITLE_ROWS or _filled(rows[0]) >= sorted(map(_filled, rows))[len(rows) // 2]:
        return 0
    gap = rows[start].line > rows[start - 1].line + 1
    return start if header or gap or _heads_numbers(rows[start], rows[start + 1 :]) else 0


def _heads_numbers(first: Row, below: list[Row]) -> bool:
    """Whether a row of words that never recur stands above a column of numbers."""
    words = [cell for cell in first.cells if cell]
    if not below or len(words) < 2 or any(map(is_number, words)):
        return False
    if not set(words).isdisjoint(cell for row in below if row.cells != first.cells for cell in row.cells[:2]):
        return False
    columns = zip(first.cells, *(row.cells for row in below if row.cells != first.cells), strict=False)
    return any(name and any(cells) and all(is_number(cell) for cell in cells if cell) for name, *cells in columns)

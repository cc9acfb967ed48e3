"""A platform's records that were saved as a table, with `a.b` for a column's name or a record in a cell.

They are put together again, so that the platform's own reader finds all that it would in the JSON.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from coterie.readers.posts.columns.nested import parsed
from coterie.readers.posts.columns.sample import Sample
from coterie.readers.posts.columns.values import UNFILLED
from coterie.readers.posts.platforms import platform_of, unwrapped
from coterie.readers.posts.platforms.records import MALFORMED, Record
from coterie.readers.posts.rows import ScanMetadata
from coterie.readers.tables.table import LINE, Table

# `_` is also within names, so it parts them only after those of the records that the platforms nest.
_NESTED = (
    "commit|identity|record|reply(?=_+parent|_+root)|parent|subject|embed|post|author|reason|by"  # Bluesky
    "|(?<!to_)account|reblog"  # Mastodon
    "|data|legacy|core|(?:retweeted|quoted)_status_result|(?:user|note_tweet)_results|result|note_tweet"  # X
    "|entity_set|entities"
)
_SEPARATOR = re.compile(rf"[./]|(?<![^\W_])({_NESTED})_+")
_DEEPEST = 30
_CAMEL_CASE = {key.lower(): key for key in ("createdAt", "indexedAt", "displayName", "byteStart", "byteEnd")}
_STRUCTURE = re.compile(r"""\[\s*(\]|\{|u?["'])|\{\s*(\}|u?["'])""")
_FLOAT = re.compile(r"\d+\.0")
_PROSE = frozenset(("text", "full_text", "content", "spoiler_text"))
_ROWS_TRIED = 20


def holds_platform_records(sample: Sample) -> bool:
    """Tweets whose fields are the columns are left to the layouts, which are quicker, and know a script's additions."""
    paths = _paths(sample.columns)
    if all(len(path) == 1 for path in paths) and not any(map(sample.holds_records, sample.columns)):
        return False
    rows = zip(*(sample.cells(name)[:_ROWS_TRIED] for name in sample.columns), strict=True)
    found = False
    for row in rows:
        record = _record(paths, row)
        inner = {} if platform_of(record) else unwrapped(record)
        if (platform := platform_of(inner or record)) and (inner or not platform.name.startswith("Twitter")):
            try:
                found |= bool(list(platform.read(inner or record, ScanMetadata())))
            except MALFORMED:  # a damaged cell is an error in reading; else a script wrote the cells its own way
                return any(_STRUCTURE.match(cell) and parsed(cell) is None for cell in row)
    return found


def records_in(table: Table) -> Iterator[tuple[int, Record]]:
    """Each row as a record, with its line."""
    paths = _paths(table.columns)
    for frame in table.frames():
        for line, row in zip(frame[LINE], frame.drop(LINE).iter_rows(), strict=True):
            yield line, _record(paths, row)


def _paths(columns: Sequence[str]) -> list[list[str]]:
    names = (name.lower().replace(" ", "_") for name in columns)
    return [[_CAMEL_CASE.get(key, key) for key in _SEPARATOR.split(name, _DEEPEST) if key] or [name] for name in names]


def _record(paths: list[list[str]], row: Sequence[str | None]) -> Record:
    """A text stays as it is, even an empty one, but only in a record that has something else."""
    record: Record = {}
    for path, cell in zip(paths, row, strict=True):
        if cell and (path[-1] in _PROSE or cell not in UNFILLED):
            _put(record, path, cell if path[-1] in _PROSE else _value(cell))
    for path in paths:
        if path[-1] in _PROSE and (holder := _holder(record, path)) is not None:
            holder.setdefault(path[-1], "")
    return {key: _with_lists(value) for key, value in record.items()}


def _value(cell: str) -> Any:
    if _STRUCTURE.match(cell) and (value := parsed(cell)) is not None:
        return value
    return cell[:-2] if _FLOAT.fullmatch(cell) else cell


def _put(record: Record, path: list[str], value: Any) -> None:
    for key in path[:-1]:
        if not isinstance(record.get(key), dict):
            record[key] = {}
        record = record[key]
    record.setdefault(path[-1], value)


def _holder(record: Any, path: list[str]) -> Record | None:
    for key in path[:-1]:
        if not isinstance(record := record.get(key), dict):
            return None
    return record


def _with_lists(value: Any) -> Any:
    """Some tools give each item of a list its own columns, as `facets/0/tag`."""
    if not isinstance(value, dict):
        return value
    fields = {key: _with_lists(inner) for key, inner in value.items()}
    return list(fields.values()) if fields and all(map(str.isdecimal, fields)) else fields

"""Posts in JSON: a record per line, an array, or one response after another. Nothing is held whole but a record."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from types import NoneType
from typing import Any

import orjson
import polars as pl

from coterie.errors import InputError, spelled
from coterie.readers import limits, sources
from coterie.readers.options import ROLE_OPTIONS, ReadOptions
from coterie.readers.posts.columns.choosing import roles_of
from coterie.readers.posts.columns.guessing import ranks
from coterie.readers.posts.columns.layouts import LAYOUTS
from coterie.readers.posts.columns.nested import as_cell, flat
from coterie.readers.posts.columns.sample import Sample, plain
from coterie.readers.posts.from_tables import RowMaker
from coterie.readers.posts.platforms import platform_of, unwrapped
from coterie.readers.posts.platforms.records import MALFORMED, Post, Record
from coterie.readers.posts.rows import LINK_FIELDS, ROW, Batch, ScanMetadata
from coterie.readers.tables.grids import HEAD_ROWS
from coterie.readers.tables.table import LINE

LINE_SUFFIXES = (".jsonl", ".ndjson")
_BATCH = 50_000
_POSTS_AT_ONCE = 2_000  # held as Python objects; with more, collecting garbage takes much of the time
_NO_POST = "not a post, or one with a field of the wrong kind"
_RECORDS_AT_ONCE = 10_000  # of no platform, which are held with all their fields
_TEXT_FIELDS = Post._fields.index("standing")
_ARCHIVE = re.compile(r"^\s*window\.YTD\.(\w+)\.part\d+\s*=")
_BETWEEN_VALUES = re.compile(r"[\s,;\[\]]*")
_ITEM_KEYS = ("username", "screen_name", "acct", "handle", "tag", "text", "name")
_THREADS = ("replies", "comments", "children")
_LAID_OUT = {
    plain(name) for layout in LAYOUTS for names in layout.roles.values() for name in re.findall(r"[\w.]+", names)
}


def json_start(path: Path, encoding: str) -> str | None:
    """The first 64 KiB of text, if the file is JSON."""
    if sources.head_bytes(path, 4) in (b"PAR1", b"PK\3\4", b"\xd0\xcf\x11\xe0"):
        return None
    start = next(sources.text_blocks(path, encoding, 1 << 16), "").lstrip()
    is_json = re.match(r'[\[\s]*\{\s*"', start) or is_archive(start)
    return start if is_json or sources.suffix_of(path) in (*LINE_SUFFIXES, ".json") else None


def is_archive(start: str) -> bool:
    """Whether a file is a part of X's personal archive: JSON that is assigned to a variable."""
    return _ARCHIVE.match(start) is not None


def json_values(path: Path, start: str, options: ReadOptions, metadata: ScanMetadata) -> Iterator[tuple[int, Any]]:
    """The file's records as they stand, each with its line."""
    name = sources.name_of(path)
    if is_archive(start):
        return _archived(path, start, options.encoding)
    by_line = re.search(r"^\s?\{.*\}\s*$", "\n".join(start.splitlines()[:2]), re.MULTILINE) and start[0] != "["
    if by_line or (sources.suffix_of(path) in LINE_SUFFIXES and not re.match(r"\[\s|\{\s*\n", start)):
        return _lines(path, options.encoding, _Broken(name, options.skip_bad_lines, metadata))
    return _documents(path, options.encoding, name)


def json_batches(path: Path, start: str, options: ReadOptions, metadata: ScanMetadata) -> Iterator[Batch]:
    values, layout = json_values(path, start, options, metadata), "X's personal archive" if is_archive(start) else None
    return record_batches(sources.name_of(path), values, options, metadata, layout)


def record_batches(
    name: str,
    values: Iterator[tuple[int, Any]],
    options: ReadOptions,
    metadata: ScanMetadata,
    layout: str | None = None,
) -> Iterator[Batch]:
    """The posts in these values, each with its line. The summary names the `layout`, or else the platforms."""
    broken = _Broken(name, options.skip_bad_lines, metadata)
    sorter, records = _Sorter(options, metadata), _Records(name, options, broken)
    posts: list[tuple[int, Post]] = []
    frames: list[pl.DataFrame] = []
    others: list[tuple[int, Record]] = []
    for line, value in values:
        try:
            found = list(sorter.posts(value))
        except (*MALFORMED, RecursionError):
            broken.found(line, _NO_POST)
            continue
        for post in found:
            posts.append((line, post)) if isinstance(post, Post) else others.append((line, post))
        if len(posts) >= _POSTS_AT_ONCE:
            frames.append(_frame_of(posts, broken))
            posts = []
            if sum(map(len, frames)) >= _BATCH:
                yield _batch_of(frames, broken)
                frames = []
        if len(others) >= _RECORDS_AT_ONCE:
            yield records.batch(others)
            others = []
    if posts:
        frames.append(_frame_of(posts, broken))
    if frames:
        yield _batch_of(frames, broken)
    if others:
        yield records.batch(others)
    layouts = [layout] if layout else sorter.platforms
    metadata.notes += [*(f"Layout: {found}." for found in layouts), *sorter.notes(), *records.notes()]


class _Broken:
    """What becomes of a line that cannot be read."""

    def __init__(self, name: str, skips: bool, metadata: ScanMetadata) -> None:
        self._name, self._skips, self._counts = name, skips, metadata.counts

    def fault(self, line: int, message: str) -> InputError:
        return InputError(f"{self._name}, line {line}: {message}")

    def found(self, line: int, why: str) -> None:
        if not self._skips:
            raise self.fault(
                line, f"{why}; mend the line, or pass over such lines with {spelled('skip_bad_lines', True)}"
            )
        self._counts["bad_lines"] += 1


def _lines(path: Path, encoding: str, broken: _Broken) -> Iterator[tuple[int, Any]]:
    for line, text in sources.numbered_lines(path, encoding):
        try:
            yield line, orjson.loads(text)
        except orjson.JSONDecodeError:
            try:  # Python's parser takes NaN, and the half of an emoji that ends a text cut short
                if text := text.strip().lstrip("\ufeff"):
                    yield line, json.loads(text)
            except (ValueError, RecursionError) as why:
                broken.found(line, f"not JSON ({getattr(why, 'msg', 'nested too deeply').lower()})")


def _documents(path: Path, encoding: str, name: str) -> Iterator[tuple[int, Any]]:
    """The values of a file one by one, and so the items of its outermost arrays."""
    blocks, decode = sources.text_blocks(path, encoding), json.JSONDecoder().raw_decode
    text, at, line, depth = _ARCHIVE.sub("", next(blocks, ""), 1), 0, 1, 0
    while True:
        gap = _BETWEEN_VALUES.match(text, at)[0]  # type: ignore[index]
        at, line, depth = at + len(gap), line + gap.count("\n"), depth + gap.count("[") - gap.count("]")
        try:
            value, end = decode(text, at)
        except (ValueError, RecursionError) as why:
            held = len(text) - at
            more = "".join(islice(blocks, 2 + held // sources.BLOCK))
            if not (more or held or depth):
                return
            # Only a fault at the end of what has been read, or an open string, can be mended by reading on.
            place, reason = getattr(why, "pos", at), getattr(why, "msg", "nested too deeply").lower()
            if not more or (len(text) - place > 16 and not reason.startswith("unterminated")):
                line += text.count("\n", at, place)
                raise InputError(
                    f"{name}, line {line}: not JSON ({reason}); mend it, or export the posts again"
                ) from None
            limits.check_memory(name, 10 * (held + len(more)))
            text, at = text[at:] + more, 0
        else:
            yield line, value
            at, line = end, line + text.count("\n", at, end)


def _archived(path: Path, start: str, encoding: str) -> Iterator[tuple[int, Any]]:
    """The tweets of X's personal archive, with the author that only its `account.js` names."""
    name, owner = sources.name_of(path), path.with_name("account.js")
    if not re.fullmatch(r"(deleted_|community_)?tweets?", _ARCHIVE.findall(start)[0]):
        raise InputError(f"{name} is a part of X's personal archive that has no posts; give its tweets.js")
    records = [value for _, value in _documents(owner, encoding, str(owner))] if owner.is_file() else []
    account = records[0].get("account") if records and isinstance(records[0], dict) else None
    if not isinstance(account, dict) or "username" not in account:
        raise InputError(
            f"{name} is from X's personal archive, and does not say whose; keep the archive's account.js beside it"
        )
    user = {"screen_name": account["username"], "id_str": account.get("accountId")}
    user["name"] = account.get("accountDisplayName")
    for line, value in _documents(path, encoding, name):
        tweet = value.get("tweet", value) if isinstance(value, dict) else value
        yield line, {**tweet, "user": user} if isinstance(tweet, dict) else tweet


@lru_cache(maxsize=1 << 14)
def _says(key: str) -> str | None:
    """Whether a field's name is that of an "author", or of a post's "content": its text or a link."""
    roles = ranks(key)
    if "text" in roles or any(role.startswith(LINK_FIELDS) for role in roles):
        return "content"
    return "author" if "author" in roles or "author_id" in roles else None


class _Sorter:
    """Sorts a file's values into the platforms' posts, other posts as flat records, and notices."""

    def __init__(self, options: ReadOptions, metadata: ScanMetadata) -> None:
        self.platforms: dict[str, None] = {}
        self._metadata = metadata
        given = {option: getattr(options, option) for option in ROLE_OPTIONS}
        self._given = {option: str(name) for option, name in given.items() if name is not None}
        self._unmet = set(self._given)

    def posts(self, value: Any, parent: Any = None) -> Iterator[Post | Record]:
        if isinstance(value, list):
            for item in value:
                yield from self.posts(item, parent)
        elif not isinstance(value, dict):
            raise TypeError(value)
        elif platform := platform_of(record := value) or ((record := unwrapped(value)) and platform_of(record)):
            self.platforms[platform.name] = None
            posts = list(platform.read(record, self._metadata))
            if self._given and len(posts) == 1:
                posts = [self._overruled(posts[0], flat(value))]
            yield from posts
        elif value.keys() == {"kind", "data"} and isinstance(value["data"], dict):  # how Reddit wraps everything
            yield from self.posts(value["data"], parent)
        elif all(key.isdecimal() and isinstance(item, dict) for key, item in value.items()) and value:  # by their ids
            yield from self.posts(list(value.values()), parent)
        else:
            yield from self._plain(flat(value), parent)

    def notes(self) -> list[str]:
        unmet = sorted(self._unmet) if self.platforms else []
        return [f"{spelled(option)} names no field of these posts, so their own was read." for option in unmet]

    def _plain(self, fields: Record, parent: Any) -> Iterator[Post | Record]:
        """A post, with any that are nested in it as replies; or the posts in the lists of a response."""
        says = {_says(key) for key, cell in fields.items() if type(cell) not in (list, dict)}
        if self._given:
            says |= {"content" if option == "text" else option for option in self._named(fields)}
        lists = {key: cell for key, cell in fields.items() if type(cell) is list and cell and type(cell[0]) is dict}
        if "content" in says and (
            "author" in says or not (self.platforms or any(map(self._are_posts, lists.values())))
        ):
            yield fields if parent is None else {"parent_id": parent, **fields}
            for key, items in lists.items():
                if key.partition(".")[0] in _THREADS and self._are_posts(items):
                    yield from self.posts(items, fields.get("id"))
        elif inner := [items for items in lists.values() if self._are_posts(items)]:
            for items in inner:
                yield from self.posts(items, parent)
        else:
            self._metadata.counts["notices"] += 1

    def _are_posts(self, items: list[Any]) -> bool:
        """Whether the first record of a list is a post, or holds some."""
        if platform_of(items[0]):
            return True
        fields = flat(items[0])
        if {"author", "content"} <= set(map(_says, fields)) or "text" in self._named(fields):
            return True
        return any(
            type(cell) is list and cell and type(cell[0]) is dict and self._are_posts(cell) for cell in fields.values()
        )

    def _named(self, fields: Record) -> dict[str, Any]:
        """The value of each field that an option names."""
        return {
            option: fields[key]
            for option, name in self._given.items()
            for key in reversed(fields)
            if plain(key) == plain(name) or (key.endswith(f".{name}") and not self.platforms)
        }

    def _overruled(self, post: Post, fields: Record) -> Post:
        changes: dict[str, Any] = {}
        for option, value in self._named(fields).items():
            self._unmet.discard(option)
            role = ROLE_OPTIONS[option]
            if role in LINK_FIELDS:
                changes |= {f"{role}_id": None, f"{role}_post": None}
                role = f"{role}_post" if f"{role}_post" in ranks(self._given[option]) else role
                changes[ROLE_OPTIONS[option]] = None
            if role in ("hashtags", "mentions"):
                items = value if isinstance(value, list) else str(value or "").split()
                value = [
                    next(filter(None, map(item.get, _ITEM_KEYS)), "") if isinstance(item, dict) else item
                    for item in items
                ]
            if role == "whole_text":
                role, value = "text", value or post.text
            changes[role] = value
        if changes.get("author", post.author) != post.author and "author_id" not in changes:
            changes["author_id"] = None
        return post._replace(**changes)


def _frame_of(posts: list[tuple[int, Post]], broken: _Broken) -> pl.DataFrame:
    """A list becomes lines, which Polars takes in many times quicker."""
    # Slices, not `zip`, whose iterator for each post would set off the garbage collector.
    lines, fields = [line for line, _ in posts], list(chain.from_iterable(post for _, post in posts))
    columns, malformed = {"line": pl.Series(lines, dtype=pl.Int64)}, set[int]()
    for at, name in enumerate(Post._fields):
        cells = fields[at :: len(Post._fields)]
        columns[name] = _texts(cells, malformed) if at < _TEXT_FIELDS else pl.Series(cells, dtype=ROW[name])
    for row in sorted(malformed):
        broken.found(lines[row], _NO_POST)
    frame = pl.DataFrame(columns)
    return frame.filter(~pl.int_range(pl.len()).is_in(malformed)) if malformed else frame


def _texts(cells: list[Any], malformed: set[int]) -> pl.Series:
    """A field of some posts as text. The rows where it cannot be are added to `malformed`."""
    kinds = set(map(type, cells)) - {NoneType}
    if not kinds:
        return pl.Series(dtype=pl.String).clear(len(cells))
    with suppress(TypeError, UnicodeEncodeError):
        if kinds == {str}:
            return pl.Series(cells, dtype=pl.String)
        if kinds == {list}:
            return pl.Series([None if cell is None else "\n".join(cell) for cell in cells], dtype=pl.String)
    texts = []
    for row, cell in enumerate(cells):
        if isinstance(cell, dict) or (isinstance(cell, list) and not all(isinstance(item, str) for item in cell)):
            malformed.add(row)
            cell = None
        texts.append(as_cell("\n".join(cell) if isinstance(cell, list) else cell))
    return pl.Series(texts, dtype=pl.String)


def _batch_of(frames: list[pl.DataFrame], broken: _Broken) -> Batch:
    lists = pl.col(name for name, kind in ROW.items() if kind.is_nested()).str.extract_all(r"[^\n]+")
    rows = pl.concat(frames, rechunk=True).with_columns(lists, in_sample=True)
    return Batch(rows.select(ROW.names()), broken.fault)


class _Records:
    """Flat records as a table. A field that first appears late in the file may take a role that is still open."""

    def __init__(self, name: str, options: ReadOptions, broken: _Broken) -> None:
        self._name, self._options, self._fault = name, options, broken.fault
        self._shown: list[Record] = []
        self._keys: set[str] = set()
        self._maker: RowMaker | None = None

    def batch(self, records: list[tuple[int, Record]]) -> Batch:
        shown = len(self._shown)
        for _, record in records:
            if len(self._shown) < HEAD_ROWS or (not self._keys.issuperset(record) and self._has_news(record)):
                self._shown.append(record)
                self._keys.update(record)
        if self._maker is None or len(self._shown) > shown:
            self._maker = self._chosen()
        columns = {
            key: pl.Series([as_cell(record.get(key)) or None for _, record in records], dtype=pl.String)
            for key in self._maker.roles.columns()
        }
        return self._maker.batch(pl.DataFrame({**columns, LINE: [line for line, _ in records]}))

    def notes(self) -> list[str]:
        return self._maker.notes(self._options) if self._maker else []

    def _has_news(self, record: Record) -> bool:
        given = {plain(str(getattr(self._options, option))) for option in ROLE_OPTIONS}
        new = record.keys() - self._keys
        if len(self._keys) < limits.MOST_COLUMNS:  # some records have ids for keys
            self._keys |= new
        return len(self._shown) < 10 * HEAD_ROWS and any(ranks(key) or plain(key) in _LAID_OUT | given for key in new)

    def _chosen(self) -> RowMaker:
        keys = list(dict.fromkeys(key for record in self._shown for key in record if key == as_cell(key)))
        rows = [[as_cell(record.get(key)) or "" for key in keys] for record in self._shown]
        roles = roles_of(Sample(self._name, keys, rows, flat=True), self._options)
        if self._maker is None:
            return RowMaker(roles, self._fault)
        if roles.layout:
            self._maker.roles = roles
            return self._maker
        old = self._maker.roles
        for role, picks in roles.picks.items():
            if role not in old.picks and role != "id" and picks[0].column not in old.columns():
                old.picks[role] = picks
                old.unsure |= roles.unsure & {role}
        return self._maker

"""What a cell of a post holds: an id, an account, a list by its own shape, or nobody."""

import re
from typing import Any, NamedTuple

import polars as pl

from coterie.readers.posts.accounts import NOBODY
from coterie.readers.posts.columns.nested import RECORD, as_cell, parsed
from coterie.readers.posts.rows import paired
from coterie.readers.tables.cells import without_missing

ROUNDED = r"^\d([.,]\d{1,10})?[eE]\+(1[1-9]|2\d)$"  # as a spreadsheet shows a long id; a float keeps more digits
UNFILLED = frozenset(("", "NA", "nan", "NaN", "None", "null"))
_NO_ONE = r"(?i)^(-1(\.0)?|\[\]|deleted( user| account)?|anonymous|unknown|redacted|false|handle\.invalid)$"
_NO_AUTHOR = ["NA", "N/A", "None", "nan", "NaN", "NULL", "null", "<NA>", "#N/A", "none", "undefined"]
# What scripts write where a post has no hashtags or answers no one. A real `#NoHashtag` is then found in the text.
_PLACEHOLDER = (
    r"(?i)^\W*(no|nil|false|empty|missing|not?[ _](available|applicable|found|data|one|value)"
    r"|(no|not|non|none|without|sin|sem|sans|aucun|keine?|geen|nessun|tidak[ _]ada)[ _-]?((an?|user)[ _])?"
    r"(hash[ _]?tag|tag|men[ct]ion|repl(y|ies)|retweet|repost|quote|parent)(s|e[sd])?([ _](found|used|available))?)\W*$"
)
_DRESSED_ID = r"""^(?:x|'|="|(?i:id:(?:twitter\.com:)?))(\d{5,})"?$"""  # to keep a spreadsheet from rounding it
_ADDRESSES = (
    r"^https?://(?:\w+\.)?(?:twitter|x)\.com/(?:#!/)?(?:i/user/)?(\w+)",
    r"^(?:at://|https?://bsky\.app/profile/)([^/]+)",
    r"^https?://(?:\w+\.)?(?:youtube\.com/(?:channel/|@)|tiktok\.com/@|reddit\.com/u(?:ser)?/|t\.me/)([^/?]+)",
)
_QUOTED = r"""u?(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')"""
_BRACKETED = r"(?s)^(\[.*\]|\{.*\}|\(.*\))$"
_CALL = r"(?s)^(?:(?:c|list|set|array)\([\[{]?(.*?)[\]}]?(?:,\s*dtype=[^,]*)?|character\(0)\)$"  # R's and NumPy's lists
_NAME_AND_HANDLE = r"^.*\S \(@([\w.-]+)\)$"
_REDDITOR = r"^/?u/"
_HANDLE_KEYS = ("username", "screen_name", "screenName", "acct", "handle", "userUniqueId", "uniqueId", "name")
_ID_KEYS = ("id_str", "id", "user_id", "userId", "did")
_TAG_KEYS = ("tag", "text", "name", "hashtag_name", "hashtagName", "title")
_NO_BREAK = "\xa0"  # a space that looks like any other
_LINES = r"[^\n]+"


class Named(NamedTuple):
    accounts: pl.Series  # a list for each cell
    aliases: pl.Series | None


def _evaluated(cells: pl.Series, expression: pl.Expr) -> pl.Series:
    return cells.to_frame("cell").select(expression).to_series()


def bare_id(cell: pl.Expr) -> pl.Expr:
    return cell.str.replace(_DRESSED_ID, "$1").str.replace(r"^(-?\d+)[.,]0$", "$1")  # pandas has gaps only among floats


def account_ids(cells: pl.Series) -> pl.Series:
    ids = cells if _are_numbers(cells) else _evaluated(cells, bare_id(pl.first().str.strip_chars()))
    return ids if _are_numbers(ids) else somebody(without_missing(ids))


def post_ids(cells: pl.Series) -> pl.Series:
    """Also from a tweet's address, and from Reddit's `t1_` and `t3_` names."""
    if _are_numbers(cells):
        return cells
    cell = pl.first()
    ids = bare_id(cell).str.replace(r"^t[13]_|^https?://(?:\w+\.)?(?:twitter|x)\.com/\S*/status(?:es)?/(\d+)\S*", "$1")
    return somebody(_evaluated(without_missing(cells), ids))


def _are_numbers(cells: pl.Series) -> bool:
    return cells.cast(pl.UInt64, strict=False).null_count() == cells.null_count()


def somebody(cells: pl.Series) -> pl.Series:
    distinct = cells.unique()
    nobody = distinct.filter(distinct.str.contains(f"{NOBODY}|{_NO_ONE}"))
    return cells.set(cells.is_in(nobody.implode()).fill_null(False), None) if len(nobody) else cells


def threaded(ids: pl.Series, parents: pl.Series) -> tuple[pl.Series, pl.Series]:
    """The ids of posts and of their parents. Reddit numbers comments (`t1_`) and submissions (`t3_`) apart.

    A submission's file may not show that it is one, so it is the comments that keep their mark.
    """
    is_comment = parents.str.contains(r"^t[13]_").fill_null(False)
    return ("t1_" + ids).zip_with(is_comment, ids), parents.zip_with(parents.str.starts_with("t1_"), post_ids(parents))


def _filled(cells: pl.Series) -> pl.Series:
    """Null where a cell says that it has nothing. `#no` and `@no` say something."""
    cells = without_missing(cells)
    distinct = cells.unique()
    empty = distinct.filter(distinct.str.contains(_PLACEHOLDER) & ~distinct.str.contains("[#@]"))
    return cells.set(cells.is_in(empty.implode()).fill_null(False), None) if len(empty) else cells


def as_one_list(columns: pl.DataFrame) -> pl.Series:
    """The items that each row has in these columns, as `a|b|`. Some scripts fill the gaps with 0."""
    items = pl.concat_str((_filled(cells).replace("0", None) + "|" for cells in columns), ignore_nulls=True)
    return pl.select(items.replace("", None)).to_series()


def is_a_name(cell: str) -> bool:
    """Whether an author's cell is the name as it stands: not a word for nobody, nor `Ann Lee (@ann)`."""
    return not (re.match(_NO_ONE, cell) or re.match(_NAME_AND_HANDLE, cell))


def authors(cells: pl.Series, ids: pl.Series | None) -> pl.Series:
    """`NA` may be someone's handle, but only an id beside it shows that."""
    distinct = cells.unique()
    if distinct.str.contains(r"://|^[\[{]|\(\w+=| \(@|" + _REDDITOR).any():
        cells = accounts(cells, several=False, spaced=True).accounts.list.first()
    elif distinct.str.contains(_NO_BREAK, literal=True).any():
        cells = cells.str.replace_all(_NO_BREAK, " ", literal=True)
    missing = cells.is_in(_NO_AUTHOR)
    missing = missing if ids is None else missing & ids.is_null()
    return somebody(cells.set(missing.fill_null(False), None))


def accounts(cells: pl.Series, *, several: bool, spaced: bool) -> Named:
    """The accounts of each cell. With `several`, plain words are a list, unless names are `spaced`."""
    cell, item = pl.first(), pl.element()
    cells = _in_brackets(_filled(cells)).str.replace_all(_NO_BREAK, " ", literal=True)
    cells = _evaluated(cells, pl.when(~cell.str.contains(NOBODY)).then(cell))
    records = _evaluated(cells, pl.when(cell.str.contains(RECORD)).then(cell))
    plain = cells.set(records.is_not_null(), None)
    marked = cell.str.contains(r"^(Replying to\s+)?@\S+([\s,;|]+((and|&)\s+)?@\S+)+$|^Replying to\s+@")
    tight = cell.str.contains(r"^[^\s,;|]+([,;|][^\s,;|]+)+$") & ~cell.str.contains("://")
    apart = cell.str.contains("[,;|]") & pl.lit(several or not spaced)
    lists = (
        pl.when(cell.str.contains(_BRACKETED))
        .then(_bracketed(cell))
        .when(marked)
        .then(cell.str.extract_all(r"@[^\s,;|]+"))
        .when(tight | (~apart & pl.lit(several and not spaced)))
        .then(cell.str.extract_all(r"[^\s,;|]+"))
        .when(apart)
        .then(cell.str.extract_all(r"[^\s,;|][^,;|]*"))
        .otherwise(cell.str.extract_all(r"(?s).+"))
    )
    found, aliases = _evaluated(plain, lists), None
    if records.count():
        distinct = records.drop_nulls().unique()
        read = [_accounts_in(parsed(record)) for record in distinct]
        listed, aliases = (_lists(records, distinct, [lists[side] for lists in read]) for side in (0, 1))
        found = found.fill_null(listed)
    name = item.str.strip_chars().str.replace(f"{_NAME_AND_HANDLE}|{_REDDITOR}", "$1")
    if cells.str.contains("://", literal=True).any():
        mastodon = item.str.extract(r"/@([^/@]+)") + "@" + item.str.extract(r"^https?://([^/]+)/@")
        name = pl.coalesce(*(item.str.extract(address) for address in _ADDRESSES), mastodon, name)
        name = pl.when(~item.str.contains(r"\.com/i/(web/)?status")).then(name)
    real = (item != "") & ~item.str.contains(NOBODY) & ~item.str.contains(_NO_ONE) & ~item.is_in(_NO_AUTHOR)
    if several and not spaced:  # among handles, a name with spaces is nobody's
        real &= ~item.str.contains(" ", literal=True)
    return Named(found.list.eval(name.str.replace(r"^(-?\d+)\.0$", "$1")).list.filter(real), aliases)


def hashtags(cells: pl.Series) -> pl.Series:
    """The items of `a b`, `#a,#b`, `a|b`, `['a', 'b']`, `c("a", "b")`, or of a list of records."""
    cell, item = pl.first(), pl.element()
    cells = _in_brackets(_filled(cells))
    records = _evaluated(cells, pl.when(cell.str.contains(RECORD)).then(cell))
    words = cell.str.replace(r"^\[(null|None|NA|nan)\]$", "").str.replace_all(r"([\[ ])u'", "$1'")
    found = _evaluated(cells.set(records.is_not_null(), None), words.str.extract_all(r"""[^\s,;|#\[\]{}()"']+"""))
    if cells.str.contains(r"\u", literal=True).any():
        found = found.list.eval(pl.format('"{}"', item).str.json_path_match("$").fill_null(item))
    if records.count():
        distinct = records.drop_nulls().unique()
        found = found.fill_null(_lists(records, distinct, [_tags_in(parsed(record)) for record in distinct]))
    return found


def _in_brackets(cells: pl.Series) -> pl.Series:
    """`c("a", "b")` and `array(['a', 'b'], dtype=object)` as `["a", "b"]`."""
    return cells.str.replace(_CALL, "[$1]") if cells.str.ends_with(")").any() else cells


def _bracketed(cell: pl.Expr) -> pl.Expr:
    """Of a pair such as `('ann', 11)` within the list, only the name counts."""
    inner = cell.str.slice(1).str.head(-1).str.replace_all(rf"\((?:\d+, )?({_QUOTED})[^()]*\)", "$1")
    items = inner.str.extract_all(rf"{_QUOTED}|[^\s,;]+")
    return items.list.eval(pl.element().str.replace(r"""(?s)^u?["'](.*)["']$""", "$1"))


def _lists(cells: pl.Series, distinct: pl.Series, lists: list[list[str] | None]) -> pl.Series:
    """A list becomes lines, which Polars takes in many times quicker."""
    lines = pl.Series([None if items is None else as_cell("\n".join(items)) for items in lists], dtype=pl.String)
    return cells.replace_strict(distinct, lines, default=None, return_dtype=pl.String).str.extract_all(_LINES)


def _records(value: Any) -> list[dict[str, Any]]:
    items = value if isinstance(value, list) else [value]
    items = [parsed(item) if isinstance(item, str) and re.match(RECORD, item) else item for item in items]
    return [item for item in items if isinstance(item, dict)]


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> str | None:
    return next(
        (str(record[key]) for key in keys if isinstance(record.get(key), str | int) and record[key] != ""), None
    )


def _accounts_in(value: Any) -> tuple[list[str] | None, list[str] | None]:
    """Each record is an account, or a post by one. Nothing deeper counts, such as those whom a profile mentions."""
    if value is None:
        return None, None
    names, aliases = [], []
    for record in _records(value):
        inner = next((record[key] for key in ("user", "author") if isinstance(record.get(key), dict)), record)
        handle, account_id = _first(inner, _HANDLE_KEYS), _first(inner, _ID_KEYS)
        if handle and account_id:
            aliases.append(paired(account_id, handle))
        if name := handle or (None if "_type" in inner or "text" in inner else account_id):
            names.append(name)
    return names, aliases


def _tags_in(value: Any) -> list[str] | None:
    if isinstance(value, dict) and "hashtags" in value:
        value = value["hashtags"]
    if isinstance(value, dict) and not _first(value, _TAG_KEYS):
        return list(value)  # each tag with its count
    return None if value is None else [tag for record in _records(value) if (tag := _first(record, _TAG_KEYS))]

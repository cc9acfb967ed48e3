"""The one form that posts of every format take."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import polars as pl

from coterie.errors import InputError

# A null list means that the post has no such field; an empty one, that the field lists nothing.
_TEXT, _TEXTS = pl.String(), pl.List(pl.String)
FIELDS = pl.Schema(
    {
        "id": _TEXT,
        "author": _TEXT,
        "author_id": _TEXT,
        "time": _TEXT,
        "text": _TEXT,
        "hashtags": _TEXTS,
        "repost_of": _TEXT,
        "reply_to": _TEXT,
        "quote_of": _TEXT,
        "mentions": _TEXTS,
    }
)
LINK_FIELDS = ("repost_of", "reply_to", "quote_of")
# What only the rest of the input can turn into accounts: an account's id, or the id of a post.
REFERENCES = pl.Schema(
    {**{f"{link}_{by}": _TEXT for by in ("id", "post") for link in LINK_FIELDS}, "mention_ids": _TEXTS}
)
ROW = pl.Schema(
    {
        **FIELDS,
        **REFERENCES,
        "author_name": _TEXT,  # a display name, beside a handle
        "also_mentioned": _TEXTS,  # besides those in `mentions`, or in the text
        "aliases": _TEXTS,  # other accounts that the record gives both ways, as `paired` writes them
        "standing": pl.UInt8(),  # of the author's pair of handle and id, and of the aliases
        "recall": pl.UInt8(),
        "included": pl.Boolean(),  # the record is there for others to refer to, and is no post of the set
        "in_sample": pl.Boolean(),
        "line": pl.Int64(),
    }
)
JOINT = "\t"
_SHORTEST_PLATFORM_ID = 10


class Standing(IntEnum):
    """What it proves that a record gives a name beside an id."""

    HINT = 0  # it may name an id that nothing else names, and joins no two handles
    DISPLAY_NAME = 1  # the id is the person; others may have the same name
    HANDLE = 2


class Recall(IntEnum):
    """What other posts may need of a post, which is put by until all are read."""

    NOTHING = 0  # the format holds the original in each repost, and the account in each reply
    AUTHOR = 1
    TAGGED_TEXT = 2  # also the text, if it has hashtags or mentions that a repost may have lost
    TEXT = 3


@dataclass(eq=False)
class ScanMetadata:
    """What a reader learns beside the posts."""

    counts: Counter[str] = field(default_factory=Counter)
    homes: set[str] = field(default_factory=set)  # servers whose names were added to their own accounts' handles
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Batch:
    rows: pl.DataFrame  # ROW
    fault: Callable[[int, str], InputError]  # from a line and a message
    local_ids: bool = False  # whether another file may use the same short ids for other posts
    refers: bool = True  # whether any post of the file can name another by its id


def paired(account_id: object, handle: object) -> str:
    return f"{account_id}{JOINT}{handle}"


def account_key(account: pl.Expr) -> pl.Expr:
    """The form in which handles are compared."""
    return composed(account, lambda name: name.str.strip_prefix("@").str.to_lowercase())


def author_account(name: pl.Expr) -> pl.Expr:
    """A row's author, by this form of their name and by their id: one name may have passed between two people."""
    proven = (pl.col("standing") != Standing.HINT) & (pl.col("author_id") != pl.col("author"))
    return pl.concat_str(name, pl.when(proven).then("author_id"), separator=JOINT, ignore_nulls=True)


def composed(text: pl.Expr, change: Callable[[pl.Expr], pl.Expr]) -> pl.Expr:
    """The text after a `change`, with accents joined to their letters. That is slow, so ASCII is spared it."""
    foreign = pl.when(text.str.len_bytes() != text.str.len_chars()).then(text)
    return change(foreign).str.normalize("NFC").fill_null(change(text))


def only(text: pl.Expr, wanted: pl.Expr) -> pl.Expr:
    """The wanted texts, and empty ones for the rest. Some patterns of Polars also search the texts behind nulls."""
    return pl.when(wanted).then(text).otherwise(pl.lit(""))


def is_lasting(post: pl.Expr) -> pl.Expr:
    """Whether an id is a platform's. A short one may be a row number, and a spreadsheet may have rounded one."""
    rounded = post.str.contains(r"000$|^[\d.,]+[eE]\+?\d+$")
    return ((post.str.len_bytes() >= _SHORTEST_PLATFORM_ID) & ~rounded).fill_null(False)


def identified(rows: pl.DataFrame) -> pl.DataFrame:
    """With each post's `account`, and its `key`: a hash that only repeats of one post share.

    A platform's id settles it; else time and text must agree too.
    """
    rows = rows.with_columns(handle=account_key(pl.col("author")), unsure=~is_lasting(pl.col("id")))
    compared = pl.when("unsure").then(
        pl.col("time", "text", "repost_of", "reply_to", "repost_of_post", "reply_to_post")
    )
    key = pl.struct("id", "handle", compared).hash()
    return rows.with_columns(key=key, account=author_account(pl.col("handle"))).drop("handle", "unsure")

"""Posts that need another part of the input: a reply's parent, a repost's whole original, or the handle of an id.

What they need may come later, or in another file, so they wait in a spool beside what other posts may need.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
import polars as pl

from coterie.core.posts import REPOST_MARK
from coterie.readers.posts.accounts import FLOAT_ID, Accounts, rough_id
from coterie.readers.posts.rows import (
    LINK_FIELDS,
    REFERENCES,
    Recall,
    Standing,
    account_key,
    author_account,
    identified,
    is_lasting,
    only,
)
from coterie.readers.posts.spool import Spool, detached
from coterie.readers.posts.texts import ELLIPSIS

Setting = TypeVar("Setting")
_SHORTEST_START = 8  # characters of a cut text, with fewer of which it could be any post
_FEW_POSTS = 20_000
_CONTENT = ("text", "hashtags", "mentions")


class WaitingRoom(Generic[Setting]):
    """`Setting` is whatever the caller needs to count a batch later."""

    def __init__(self, path: Path | None = None, *, shared: bool = True) -> None:
        """A room that is not `shared` is for one source, so no other source can name its posts."""
        self.spool, self._shared = Spool(path), shared
        self._recalled: list[int] = []
        self._waiting: dict[int, Setting] = {}

    def recall(self, rows: pl.DataFrame, scope: str | None, *, referred: bool) -> None:
        """Put by what others may need of these posts. Short ids are sought first among those of the same `scope`.

        `referred` says whether the posts of this source may name others by id.
        """
        if not rows["recall"].max():
            return
        level, text = pl.col("recall"), pl.col("text")
        worded = (level == Recall.TEXT) | ((level == Recall.TAGGED_TEXT) & text.str.contains("[#＃@＠]"))
        rows = rows.with_columns(worded=worded & ~text.str.starts_with("RT @"))
        # A repost with its whole original stands for that, where another repost has only the start.
        copies = rows.drop_nulls("repost_of").filter("worded").unique(["repost_of", "text"], maintain_order=True)
        worded = pl.col("worded") & pl.col("repost_of").is_null()
        kept = rows.filter(
            level != Recall.NOTHING, (pl.col("id").is_not_null() & (referred or self._shared)) | worded
        ).select(
            "id",
            *(pl.when(worded).then(name) for name in _CONTENT),
            account=author_account(pl.col("author")),
            scope=pl.lit(scope, pl.String),
        )
        kept = pl.concat([kept, copies.select(*_CONTENT, account="repost_of")], how="diagonal")
        if len(kept):
            self._recalled.append(self.spool.add(kept))

    def admit(self, posts: pl.DataFrame, scope: str | None, setting: Setting) -> pl.DataFrame:
        """Keep the posts that must wait, and return the others."""
        by_id = (pl.col(link).is_null() & pl.col(f"{link}_id").is_not_null() for link in LINK_FIELDS)
        cut = _is_cut() & (pl.col("recall") >= Recall.TAGGED_TEXT)
        by_post = (_needs_post(link) for link in LINK_FIELDS if posts[f"{link}_post"].count())
        needs = pl.any_horizontal(*by_id, *by_post, cut, pl.col("mention_ids").is_not_null())
        waits = posts.select(needs.fill_null(False)).to_series()
        if not waits.any():
            return posts
        self._waiting[self.spool.add(posts.filter(waits).with_columns(scope=pl.lit(scope, pl.String)))] = setting
        return posts.filter(~waits)

    def recalled(self) -> Iterator[pl.DataFrame]:
        return self.spool.frames(self._recalled)

    def waiting(self) -> Iterator[tuple[pl.DataFrame, Setting]]:
        """Small batches are joined, as each costs the compiling of patterns."""
        for setting, numbers in groupby(self._waiting, self._waiting.__getitem__):
            held: list[pl.DataFrame] = []
            for posts in self.spool.frames(list(numbers)):
                if sum(map(len, held)) >= _FEW_POSTS:
                    yield pl.concat(held), setting
                    held = []
                held.append(posts)
            yield pl.concat(held), setting

    def __bool__(self) -> bool:
        return bool(self._waiting)


def released(
    rooms: Sequence[WaitingRoom[Setting]], accounts: Accounts, counts: Counter[str]
) -> Iterator[tuple[pl.DataFrame, Setting]]:
    """The waiting posts, with what the input has of what they need."""
    originals = _Originals(rooms, accounts)
    for room in rooms:
        for posts, setting in room.waiting():
            yield _settled(posts, originals, accounts, counts), setting


def _is_cut() -> pl.Expr:
    text = pl.col("text")
    return only(text, text.str.starts_with("RT @")).str.contains(ELLIPSIS)


def _needs_post(link: str) -> pl.Expr:
    """A display name may be several people's, so the post is better evidence."""
    unsure = pl.col(f"{link}_id").is_null() & (pl.col(link).is_null() | (pl.col("standing") == Standing.DISPLAY_NAME))
    if link == "repost_of":
        unsure |= pl.col("text").is_null() | _is_cut()
    return unsure & pl.col(f"{link}_post").is_not_null()


def _keys(post: pl.Expr, *, rough: pl.Expr) -> list[pl.Expr]:
    """The hashes under which a post is sought, best first: within its file, anywhere, and as a float kept it."""
    scope = pl.col("scope")
    return [
        pl.when(post.is_not_null(), scope.is_not_null(), ~is_lasting(post)).then(pl.struct(scope, post=post).hash()),
        pl.when(post.is_not_null()).then(post.hash()),
        pl.when(rough, rough_id(post).is_not_null()).then(rough_id(post).hash()),
    ]


def _sought(posts: pl.DataFrame, link: str) -> list[pl.Series]:
    if not posts[f"{link}_post"].count():
        return [pl.repeat(None, len(posts), dtype=pl.UInt64, eager=True)]
    named = posts.select("scope", post=pl.when(_needs_post(link)).then(f"{link}_post"))
    keys = _keys(pl.col("post"), rough=pl.col("post").str.contains(FLOAT_ID))
    return [named.select(key).to_series() for key in keys]


def _starts(posts: pl.DataFrame, accounts: Accounts) -> pl.Series:
    """Of each repost that was cut short, whose post it is and how that starts."""
    text = pl.when(_is_cut()).then("text")
    body = text.str.replace(REPOST_MARK, "").str.replace(ELLIPSIS, "").str.strip_chars_end()
    cut = posts.select(
        writer=text.str.extract(REPOST_MARK), text=pl.when(body.str.len_chars() >= _SHORTEST_START).then(body)
    )
    return _signed(accounts.names(cut["writer"]), cut["text"])


def _layers(starts: pl.Series) -> Iterator[pl.Series]:
    """Sorted starts, in sets within which none begins another. One original may be cut at several lengths."""
    while len(starts):
        begins_next = starts.shift(-1).str.starts_with(pl.lit(starts)).fill_null(False)
        yield starts.filter(~begins_next)
        starts = starts.filter(begins_next)


def _signed(writers: pl.Series, texts: pl.Series) -> pl.Series:
    return pl.select(pl.concat_str(account_key(pl.lit(writers)), pl.lit(texts), separator="\n")).to_series()


def _places(wanted: pl.Series, among: pl.Series) -> pl.Series:
    """Where each value stands among sorted ones, or null."""
    if among.is_empty():
        return pl.Series([None] * len(wanted), dtype=pl.UInt32)
    places = among.search_sorted(wanted).clip(upper_bound=len(among) - 1)
    return places.set(among.gather(places).ne_missing(wanted), None)


class _Originals:
    """The posts that are sought: the author of each, and the text of those that are reposted."""

    def __init__(self, rooms: Sequence[WaitingRoom[Setting]], accounts: Accounts) -> None:
        self._accounts = accounts
        none = pl.Series(dtype=pl.UInt64)
        sought, reposted, starts, floats = [none], [none], [pl.Series(dtype=pl.String)], False
        for posts, _ in (batch for room in rooms for batch in room.waiting()):
            for link in LINK_FIELDS:
                keys = _sought(posts, link)
                floats |= keys[-1].count() > 0
                sought.append(pl.concat(keys).drop_nulls().unique())
                reposted += sought[-1:] if link == "repost_of" else []
            starts.append(_starts(posts, accounts).drop_nulls().unique())
        wanted, with_text, cut = (pl.concat(parts).unique().sort() for parts in (sought, reposted, starts))
        layers = list(_layers(cut))
        openings = cut.str.splitn("\n", 2).struct[1].str.head(_SHORTEST_START).unique().implode()
        schema = {"text": pl.String(), "hashtags": pl.List(pl.String), "mentions": pl.List(pl.String)}
        writers = [pl.DataFrame(schema={"key": pl.UInt64, "account": pl.Categorical})]
        texts, wholes = ([pl.DataFrame(schema={"key": key.dtype, **schema})] for key in (with_text, cut))
        for posts in (posts for room in rooms if len(wanted) or len(cut) for posts in room.recalled()):
            for key in _keys(pl.col("id"), rough=pl.lit(floats)) if len(wanted) else ():
                keyed = posts.with_columns(key=key).drop_nulls("key")
                found = keyed.filter(_places(keyed["key"], wanted).is_not_null())
                writers.append(found.select("key", pl.col("account").cast(pl.Categorical)))
                texts.append(_copied(found.filter(_places(found["key"], with_text).is_not_null())))
            if len(cut):
                alike = pl.col("text").str.head(_SHORTEST_START).is_in(openings)
                wholes += self._wholes(posts.filter(alike), layers)
        named = pl.concat(writers).unique()
        spelled = named["account"].unique().cast(pl.String)
        names = pl.DataFrame({"account": spelled.cast(pl.Categorical), "name": accounts.names(spelled)})
        names = names.with_columns(person=account_key(pl.col("name")).hash(), name=pl.col("name").cast(pl.Categorical))
        named = named.join(names, on="account").sort("key", "name").unique(["key", "person"], maintain_order=True)
        self._writers = named.filter(pl.col("key").is_unique()).select("key", "name")  # else the id is no one post's
        self._texts, self._whole_texts = (
            pl.concat(parts).drop_nulls("text").sort("key", "text").unique("key", keep="last", maintain_order=True)
            for parts in (texts, wholes)
        )

    def _wholes(self, posts: pl.DataFrame, layers: list[pl.Series]) -> Iterator[pl.DataFrame]:
        """A text sorts just after the start that it has."""
        signed = _signed(self._accounts.names(posts["account"]), posts["text"])
        for starts in layers:
            start = starts.gather(np.maximum(starts.search_sorted(signed, "right").to_numpy().astype(np.int64) - 1, 0))
            yield _copied(posts.with_columns(key=start).filter(pl.lit(signed).str.starts_with(pl.col("key"))))

    def writers(self, posts: pl.DataFrame, link: str) -> pl.Series:
        return self._writers["name"].gather(self._first(posts, link, self._writers)).cast(pl.String)

    def reposted(self, posts: pl.DataFrame) -> pl.DataFrame:
        """The text, hashtags and mentions of each post's original, or nulls."""
        both = pl.concat([self._texts.select(_CONTENT), self._whole_texts.select(_CONTENT)])
        by_start = _places(_starts(posts, self._accounts), self._whole_texts["key"]) + len(self._texts)
        return both.select(pl.all().gather(self._first(posts, "repost_of", self._texts).fill_null(by_start)))

    def _first(self, posts: pl.DataFrame, link: str, table: pl.DataFrame) -> pl.Series:
        return pl.select(pl.coalesce(_places(keys, table["key"]) for keys in _sought(posts, link))).to_series()


def _copied(posts: pl.DataFrame) -> pl.DataFrame:
    return detached(posts.select("key", *_CONTENT))


def _settled(posts: pl.DataFrame, originals: _Originals, accounts: Accounts, counts: Counter[str]) -> pl.DataFrame:
    whole, links = originals.reposted(posts), {}
    for link in LINK_FIELDS:
        by_id = pl.col(f"{link}_id")
        marked = pl.col("text").str.extract(REPOST_MARK) if link == "repost_of" else None
        by_id = by_id if accounts.knows_zero else pl.when(by_id != "0").then(by_id)
        links[link] = posts.select(pl.coalesce(originals.writers(posts, link), link, by_id, marked)).to_series()
        counts["unknown_posts"] += int((links[link].is_null() & (posts[f"{link}_post"] != "0")).sum())
    posts = _with_originals(posts.with_columns(**links), whole)
    posts = posts.with_columns(pl.col("mentions").fill_null(pl.col("mention_ids")))
    given = pl.concat([*links.values(), posts["mentions"].explode()]).drop_nulls().unique()
    names = accounts.names(given)
    if (changed := names != given).any():  # so that a post links to an account once, however it names it
        old, new = given.filter(changed), names.filter(changed)
        posts = posts.with_columns(
            pl.col(LINK_FIELDS).replace(old, new), pl.col("mentions").list.eval(pl.element().replace(old, new))
        )
    posts = posts.drop("scope").with_columns(pl.lit(None, kind).alias(name) for name, kind in REFERENCES.items())
    return identified(posts)


def _with_originals(posts: pl.DataFrame, whole: pl.DataFrame) -> pl.DataFrame:
    """A repost takes the place of its original's text, or adds the original to words of its own."""
    own, original = pl.col("text"), pl.lit(whole["text"])
    start = own.str.replace(REPOST_MARK, "").str.replace(ELLIPSIS, "").str.strip_chars_end()
    copied = original.is_not_null() & (own.is_null() | _is_cut() | original.str.starts_with(start))
    added = original.is_not_null() & ~own.str.contains(original, literal=True)
    return posts.with_columns(
        *(pl.when(copied).then(whole[name]).when(~added.fill_null(False)).then(name) for name in _CONTENT[1:]),
        text=pl.when(copied).then(original).when(added).then(own + "\n" + original).otherwise(own),
    )

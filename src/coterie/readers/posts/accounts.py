"""One account is one person: ids, handles, former handles and display names, joined once all posts are read."""

from collections.abc import Collection
from contextlib import suppress
from functools import cached_property

import polars as pl

from coterie.core.posts import REPOST_MARK
from coterie.errors import InputError
from coterie.readers.posts.dates import day_comes_first, seconds_of
from coterie.readers.posts.rows import JOINT, Standing, account_key
from coterie.readers.posts.texts import addressee_in, mentions_in

NOBODY = r"(?i)^(@|-1|[\[(<](deleted|removed|unknown|unavailable)[\])>])$"
FLOAT_ID = r"^\d\.\d+[eE]\+\d+$"  # a long id that went through a column of floats
_FLOAT_DIGITS = 15  # those that R and spreadsheets keep
_WHEN = ("time", "post", "line")


def sightings_in(rows: pl.DataFrame) -> pl.DataFrame:
    """Each `handle` that these rows give, with its `id` if they give that, the `standing` of the pair, and when."""
    rows = rows.with_columns(post=pl.col("id").cast(pl.UInt64, strict=False))
    text, hint = pl.col("text"), pl.lit(Standing.HINT, pl.UInt8)

    def pairs(among: pl.DataFrame, account_id: pl.Expr, handle: pl.Expr, standing: pl.Expr) -> pl.DataFrame:
        return among.select(*_WHEN, id=account_id, handle=handle, standing=standing)

    found = [pairs(rows, pl.col("author_id"), pl.col("author"), pl.col("standing"))]
    if rows["aliases"].count():
        parts = pl.col("aliases").str.splitn(JOINT, 2)
        listed = rows.select(*_WHEN, "aliases", "standing").explode("aliases").drop_nulls("aliases")
        found.append(pairs(listed, parts.struct[0], parts.struct[1], pl.col("standing")))
    # Where a field has only the id, the text may have the handle.
    for link, handle in ("repost_of", text.str.extract(REPOST_MARK)), ("reply_to", addressee_in(text)):
        by_id = pl.col(f"{link}_id")
        if len(unnamed := rows.filter(pl.col(link).is_null(), by_id.ne_missing(pl.col("author_id")), by_id != "0")):
            found.append(pairs(unnamed, by_id, handle, hint))
    if rows["mention_ids"].count():
        lists = pairs(rows.drop_nulls("mention_ids"), pl.col("mention_ids"), mentions_in(text), hint)
        found.append(lists.filter(pl.col("id").list.len() == pl.col("handle").list.len()).explode("id", "handle"))
    account_id = pl.col("id")
    return (
        pl.concat(found)
        .filter(pl.col("handle") != "")
        .with_columns(
            id=pl.when(account_id != pl.col("handle"), ~account_id.is_in(["", "-1"])).then(account_id),
            standing=pl.when(account_id == "0").then(hint).otherwise("standing"),  # many exports' deleted account
        )
    )


def latest_sightings(rows: pl.DataFrame) -> pl.DataFrame:
    """Any one time will do for a pair, since an account has one handle after another."""
    return rows.group_by("id", "handle", "standing").agg(pl.col(_WHEN).max())


def rough_id(text: pl.Expr) -> pl.Expr:
    """What is left of a long id after it was stored as a float; null for any other."""
    number = text.cast(pl.Float64, strict=False)
    return pl.when(number >= 10**_FLOAT_DIGITS).then(number.round_sig_figs(_FLOAT_DIGITS))


class Accounts:
    """From the ways in which posts name an account to its one name: the latest handle, if any record gives one."""

    def __init__(self, pairs: pl.DataFrame, handles: pl.Series, homes: Collection[str]) -> None:
        """`pairs` are the latest sightings that have an id, and `handles` are those of all sightings."""
        pairs, self._handles = pairs.with_columns(key=account_key(pl.col("handle"))), handles
        self._home = f"@{next(iter(homes))}" if len(homes) == 1 else ""  # with one server, its accounts need no more
        proven = _in_order(pairs.filter(pl.col("standing") != Standing.HINT))
        namesake = (pl.col("standing") == Standing.DISPLAY_NAME) & pl.col("key").is_duplicated()
        current = proven.unique("id", keep="last").with_columns(
            name=pl.when(namesake).then(pl.format("{} ({})", "handle", "id")).otherwise("handle")
        )
        self._proven = current.select("id", "name")
        former = proven.join(current, on="key", how="anti", maintain_order="left").unique("key", keep="last")
        self._former = former.join(self._proven, on="id").select("key", "name")
        hinted = pairs.join(current, on="id", how="anti").filter(pl.col("key").n_unique().over("id") == 1)
        hinted = hinted.group_by("id").agg(pl.col("handle").min(), pl.col("key").first())
        hinted = hinted.select("id", name=looked_up(hinted["key"], self._former).fill_null(hinted["handle"]))
        sure_handles = proven["key"]
        self._by_id = pl.concat([self._proven, hinted]).filter(~pl.col("id").is_in(sure_handles.implode()))
        self.pairs = pairs.select("id", "handle").unique().sort("id", "handle")
        self.renamed = former["id"].n_unique()

    def names(self, accounts: pl.Series) -> pl.Series:
        """Accounts are handles, ids, or as `author_account` writes them. A right name keeps its spelling."""
        given, account_id = accounts.str.splitn(JOINT, 2).struct.unnest().get_columns()
        if self.pairs.is_empty():
            return given
        keys = _keys(given)
        names = looked_up(account_id, self._proven).fill_null(looked_up(keys, self._former))
        names = names.fill_null(looked_up(given, self._by_id))
        if (floats := given.str.contains(FLOAT_ID)).any():
            rough = self._by_id.select(rough_id(pl.col("id")), "name").drop_nulls().unique()
            wanted = given.to_frame().select(pl.when(floats).then(rough_id(pl.first()))).to_series()
            names = names.fill_null(looked_up(wanted, rough.unique(rough.columns[0], keep="none")))
        return given.zip_with((_keys(names) == keys).fill_null(True), names)

    def shown(self, accounts: pl.Series) -> pl.Series:
        """The names as the ids of a network."""
        return self.names(accounts).str.strip_suffix(self._home)

    @cached_property
    def knows_zero(self) -> bool:
        """Whether `0` is someone's handle or id here. In many exports it stands for nobody."""
        return "0" in self._handles.str.strip_prefix("@") or "0" in self.pairs["id"]


def _keys(names: pl.Series) -> pl.Series:
    return names.to_frame().select(account_key(pl.first())).to_series()


def looked_up(keys: pl.Series, table: pl.DataFrame) -> pl.Series:
    """The `name` that a table gives beside each key, which is in its first column."""
    if table.is_empty() or not keys.count():
        return table["name"].clear(len(keys))
    return keys.to_frame("sought").join(
        table, left_on="sought", right_on=table.columns[0], how="left", maintain_order="left"
    )["name"]


def _in_order(pairs: pl.DataFrame) -> pl.DataFrame:
    """Later ones last: by date, else by the post's id, else by line. Only dates that decide something are parsed."""
    contested = pl.col("id").is_duplicated() | pl.col("key").is_duplicated()
    plain, pairs = pairs.filter(~contested), pairs.filter(contested)
    times, seconds = pairs["time"], pl.Series([None] * len(pairs), dtype=pl.Float64)
    if times.count():
        with suppress(InputError):
            seconds = seconds_of(times, lambda: day_comes_first([times]), lambda _, why: InputError(why))
    ordered = pairs.with_columns(seconds=seconds).sort("standing", "seconds", "post", "line", "handle", "id")
    return pl.concat([plain, ordered.drop("seconds")])

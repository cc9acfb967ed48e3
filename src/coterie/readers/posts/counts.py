"""What is kept of posts as they stream by. Tallies of any parts of the posts add up to the counts of them all."""

from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from coterie.core.equal_keys import alike, changes, distinct_rows, equal_keys, ordered_within, summed_rows
from coterie.core.link_kinds import KIND, LINK_KINDS
from coterie.core.posts import LEAST_ORIGINALS, tag_keys
from coterie.errors import require
from coterie.readers.posts.accounts import Accounts, latest_sightings, sightings_in
from coterie.readers.posts.rows import LINK_FIELDS, ScanMetadata, account_key, author_account, composed
from coterie.readers.posts.spool import detached

SAMPLE_OF_PERSON = 60
SAMPLE_OF_ALL = 100_000
_PENDING_ROWS = 150_000
_FIELD_OF = {"repost": "repost_of", "quote": "quote_of", "reply": "reply_to"}
_SPELLINGS = {"retweet": "repost", "boost": "repost", "reblog": "repost", "replie": "reply"}


def link_kinds(given: object) -> tuple[str, ...]:
    """From `"repost,quote"` or a list. Plurals and the platforms' own words will do."""
    if given is None:
        return LINK_KINDS
    words = given if isinstance(given, list | tuple | set | frozenset) else str(given).replace(",", " ").split()
    kinds = {_SPELLINGS.get(word, word) for word in (str(word).lower().removesuffix("s") for word in words)}
    require(bool(kinds) and kinds <= {*LINK_KINDS}, "link_kinds", f"some of {','.join(LINK_KINDS)}", given)
    return tuple(kind for kind in LINK_KINDS if kind in kinds)


class Seen:
    """The hashes of the posts met so far, at 8 bytes each, in sorted runs that at least halve in length."""

    def __init__(self) -> None:
        self._runs: list[np.ndarray] = []

    def admit(self, keys: np.ndarray) -> np.ndarray:
        """Flag the keys that are met for the first time, and remember them."""
        first = np.minimum.reduceat(*equal_keys(keys))
        distinct = keys[first]
        new = np.ones(len(distinct), bool)
        for run in self._runs:
            new &= run[np.searchsorted(run[:-1], distinct)] != distinct
        run = distinct[new]
        while self._runs and len(self._runs[-1]) < 2 * len(run):
            run = np.concatenate([self._runs.pop(), run])
            run.sort(kind="stable")
        if len(run):
            self._runs.append(run)
        flags = np.zeros(len(keys), bool)
        flags[first[new]] = True
        return flags


class PostCounts:
    """Accounts are in the spelling they were met in, except that `account` is a key. See `rows.author_account`.

    authors: account, author, count     links: account, target, kind, count     hashtags: account, tag, count
    origins: account, tag, original     sample: account, key, original, repost_of, time, text
    sightings: see `sightings_in`; only those with an id                        handles: handle      names: name
    """

    def __init__(self) -> None:
        self.metadata = ScanMetadata()
        self._accounts: Accounts | None = None
        self._reduced: dict[str, pl.DataFrame] = {}
        self._pending: dict[str, list[pl.DataFrame]] = {}
        self._room: dict[str, int] = {}  # how many rows may be pending

    def add_names(self, rows: pl.DataFrame) -> None:
        """Learn what accounts are called, also from rows that are not counted."""
        sightings = sightings_in(rows)
        self._add("sightings", latest_sightings(sightings.drop_nulls("id")))
        self._add("handles", distinct_rows(sightings.select("handle")))
        self._add("names", _names_in(rows))
        self._accounts = None

    def accounts(self) -> Accounts:
        if self._accounts is None:
            self._accounts = Accounts(self.table("sightings"), self.table("handles")["handle"], self.metadata.homes)
        return self._accounts

    def known_names(self) -> pl.Series:
        """Every id, handle and display name that was met."""
        columns = {"sightings": "id", "handles": "handle", "names": "name", "links": "target"}
        return pl.concat([self.table(name)[column] for name, column in columns.items()]).drop_nulls().unique()

    def add_posts(self, posts: pl.DataFrame, kinds: Sequence[str]) -> pl.DataFrame:
        """Count distinct posts, as `texts.completed` returns them and with `account`, and return their links."""
        posts = posts.with_columns(count=pl.lit(1, pl.Int64))
        uses = posts.select("account", "original", "count", tag="hashtags").explode("tag").drop_nulls()
        uses = uses.with_columns(tag=composed(pl.col("tag"), lambda tag: "#" + tag))
        self._add("authors", posts.select("account", author_account(pl.col("author")).alias("author"), "count"))
        links = _links(posts, kinds)
        self._add("links", links.drop("post"))
        if len(kinds) < len(LINK_KINDS):  # else the links have them
            self._add("names", _names_in(posts))
        self._add("hashtags", uses.select("account", "tag", "count"))
        self._add("origins", uses.select("account", tag_keys(uses["tag"]), "original"))
        worded = posts.filter("in_sample", pl.col("text").is_not_null())
        self._add("sample", worded.select("account", "key", "original", "repost_of", "time", "text"))
        listed = posts.select(pl.col("hashtags").list.len().filter("listed").sum()).item()
        self.metadata.counts.update(posts=len(posts), hashtag_uses=len(uses), listed_hashtag_uses=listed)
        return links

    def add_counts(self, other: "PostCounts") -> None:
        for name, rows in other.tables().items():
            self._add(name, rows)
        self.metadata.counts.update(other.metadata.counts)
        self._accounts = None
        self.metadata.homes |= other.metadata.homes
        self.metadata.notes += other.metadata.notes

    def table(self, name: str) -> pl.DataFrame:
        if pending := self._pending.pop(name, None):
            rows = pl.concat([self._reduced[name], *pending] if name in self._reduced else pending, rechunk=True)
            self._reduced[name] = _REDUCERS[name](rows)
        return self._reduced[name]

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every table that has had rows, each as small as it can be."""
        return {name: self.table(name) for name in {*self._reduced, *self._pending}}

    def _add(self, name: str, rows: pl.DataFrame) -> None:
        """Reduce once the new rows outnumber the old, and later where that gained little: the work stays linear."""
        pending = self._pending.setdefault(name, [])
        pending.append(detached(rows))
        if (new := sum(map(len, pending))) > max(self._room.get(name, 0), _PENDING_ROWS):
            before, kept = new + len(self._reduced.get(name, ())), self.table(name)
            shrank = 4 * len(kept) < 3 * before
            self._reduced[name] = detached(kept) if shrank else kept
            self._room[name] = len(kept) if shrank else 4 * len(kept)


def _names_in(rows: pl.DataFrame) -> pl.DataFrame:
    named = [rows[name] for name in ("author_name", *LINK_FIELDS)] + [rows["mentions"].drop_nulls().explode()]
    return distinct_rows(pl.concat(named).drop_nulls().to_frame("name"))


def _links(posts: pl.DataFrame, kinds: Sequence[str]) -> pl.DataFrame:
    """A post links to an account once. One that a field names as reposted, quoted or answered is not also mentioned."""
    if not kinds:
        return pl.DataFrame(
            schema={"post": pl.UInt32, "account": pl.String, "target": pl.String, "kind": KIND, "count": pl.Int64}
        )
    numbered = posts.lazy().with_row_index("post")

    def links(target: str | pl.Expr, kind: str) -> pl.LazyFrame:
        return numbered.select(
            "post", "account", "count", target=target, kind=pl.lit(kind, KIND), wanted=kind in kinds
        ).drop_nulls("target")

    targets = [links(_FIELD_OF[kind], kind) for kind in sorted(_FIELD_OF, key=lambda kind: kind not in kinds)]
    if "reply" in kinds:
        targets.append(links(pl.when(pl.col("reply_to").is_null()).then("addressee"), "reply"))
    if "mention" in kinds:
        targets.append(links("mentions", "mention").explode("target").drop_nulls("target"))
    first = pl.struct("post", account_key(pl.col("target"))).hash().is_first_distinct()
    rows = pl.concat(targets).collect().filter(first & pl.col("wanted"))
    return rows.select("post", "account", pl.col("target").str.strip_prefix("@"), "kind", "count")


def _few_originals(rows: pl.DataFrame) -> pl.DataFrame:
    places, turns = _turns(rows, ("account", "tag"), "original")
    return rows[places[turns < LEAST_ORIGINALS]]


def _sampled(rows: pl.DataFrame) -> pl.DataFrame:
    """Everyone's post with the lowest hash, then everyone's next, and so on: fair, and the same in any order."""
    places, turns = _turns(rows, ("account",), "key")
    places, turns = places[turns < SAMPLE_OF_PERSON], turns[turns < SAMPLE_OF_PERSON]
    return rows[places[ordered_within(turns, rows["key"].to_numpy()[places])[:SAMPLE_OF_ALL]]]


def _turns(rows: pl.DataFrame, group: Sequence[str], value: str) -> tuple[np.ndarray, np.ndarray]:
    """A row for each distinct value of each group, and how many of the group's values are lower."""
    groups = alike(rows.select(group)).of_rows()
    places = ordered_within(groups, rows[value].to_numpy())
    position = np.arange(len(places))
    return places, position - np.maximum.accumulate(position * changes(groups[places]))


_REDUCERS: dict[str, Callable[[pl.DataFrame], pl.DataFrame]] = {
    "sightings": latest_sightings,
    "handles": distinct_rows,
    "names": distinct_rows,
    "authors": summed_rows,
    "links": summed_rows,
    "hashtags": summed_rows,
    "origins": _few_originals,
    "sample": _sampled,
}

"""What a network remembers of its people's posts: a digest whose size follows people and tags, not the file."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from coterie.core.attributes import Attributes
from coterie.core.csr import rows_of

LEAST_ORIGINALS = 3  # a theme must stand in so many distinct posts, so no more are kept for a person's hashtag
TRAILING_PUNCTUATION = r"[\p{P}|<>~--#_]+$"
_HASHED = r"[A-Za-z0-9+/]{36,43}="  # what X's research sets have in place of a small account's handle
HANDLE = rf"(?:{_HASHED}|\w+(?:[.\-]+\w+)*(?:@\w+(?:[.\-]\w+)+)?)"
REPOST_MARK = rf"^\s*RT @({HANDLE}):?\s*"  # how a post's text says that it is another's
QUOTE_MARK = rf"(?:^|\s)QT @({HANDLE}):?\s*"
ENTITIES = {"&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'"}  # those that Twitter leaves in text
_ACCOUNTS = {"account": pl.String, "person": pl.Int32}


@dataclass(frozen=True, eq=False)
class Posts:
    """`person` is a number in the network. `original` is a hash that a post shares with its reposts."""

    sample: pl.DataFrame  # person, original, repost_of (null in the person's own posts), time, text
    origins: pl.DataFrame  # person, tag (as `tag_keys` spells it), original
    accounts: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=_ACCOUNTS))  # as reading named them

    def people_of(self, accounts: pl.Series) -> np.ndarray:
        """The number of the person behind each account of a `PostBatch`, or -1 if they are not in the network."""
        found = accounts.to_frame("account").join(self.accounts, on="account", how="left", maintain_order="left")
        return found["person"].fill_null(-1).to_numpy()

    def take(self, people: np.ndarray) -> "Posts":
        """The posts of these people, whose numbers must rise."""
        return Posts(*(_renumbered(rows, people) for rows in (self.sample, self.origins, self.accounts)))


def _renumbered(rows: pl.DataFrame, people: np.ndarray) -> pl.DataFrame:
    person = rows["person"].to_numpy()
    number = np.full(max(person.max(initial=0), people.max(initial=0)) + 1, -1, np.int32)
    number[people] = np.arange(len(people))
    return rows.with_columns(person=number[person]).filter(pl.col("person") >= 0)


def tag_keys(tags: pl.Series) -> pl.Series:
    """The form in which hashtags are compared: Unicode-normalised and case-folded.

    In Turkish, I is the capital of a dotless i, and i has a dotted one. A tag has no language, so all four are one.
    """
    keys = tags.str.to_lowercase()
    foreign = (tags.str.len_bytes() != tags.str.len_chars()).arg_true()
    if len(foreign):  # Polars has no case folding, which differs from lower case only outside ASCII
        folded = pl.Series([tag.casefold() for tag in tags.gather(foreign).str.normalize("NFKC")])
        keys.scatter(foreign, folded.str.replace_all(r"i\x{307}|\x{131}", "i").str.normalize("NFKC"))
    return keys


def commonest(spellings: pl.DataFrame, key: str, spelling: str, count: str) -> pl.DataFrame:
    """Each key with the spelling that has the highest summed count, ties in byte order; sorted by key."""
    summed = spellings.group_by(key, spelling).agg(pl.col(count).sum())
    ranked = summed.sort(key, count, spelling, descending=[False, True, False])
    return ranked.filter(pl.col(key).is_first_distinct()).drop(count)


def joined_attributes(first: Attributes | None, second: Attributes | None) -> Attributes | None:
    """The attributes of both, for the same people. Where both give a person the same one, the first's value stands."""
    from scipy.sparse import csr_array

    if not first or not second:
        return first or second or None
    names = pl.concat([first.names, second.names]).unique().sort()
    numeric, keys = np.zeros(len(names), bool), list[np.ndarray]()
    for part in (second, first):
        columns = names.search_sorted(part.names).to_numpy().astype(np.int64)
        numeric[columns] = part.numeric
        keys.insert(0, rows_of(part.by_person.indptr).astype(np.int64) << 32 | columns[part.by_person.indices])
    places, entries = np.unique(np.concatenate(keys), return_index=True)
    values = np.concatenate([first.by_person.data, second.by_person.data])[entries]
    rows, columns = (places >> 32).astype(np.int32), (places & 0xFFFFFFFF).astype(np.int32)
    matrix = csr_array((values, (rows, columns)), shape=(first.by_person.shape[0], len(names)))
    return Attributes(names, matrix, numeric)

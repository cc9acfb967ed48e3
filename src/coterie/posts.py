"""What a network remembers of its people's posts: a digest whose size follows people and tags, not the file."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from coterie.attributes import Attributes

LEAST_ORIGINALS = 3  # a theme must stand in so many distinct posts, so no more are kept for a person's hashtag
TRAILING_PUNCTUATION = r"[\p{P}|<>~--#_]+$"
HANDLE = r"\w+(?:[.\-]+\w+)*(?:@\w+(?:[.\-]\w+)+)?"
REPOST_MARK = rf"^\s*RT @({HANDLE}):?\s*"  # how a post's text says that it is another's
QUOTE_MARK = rf"(?:^|\s)QT @({HANDLE}):?\s*"


@dataclass(frozen=True, eq=False)
class Posts:
    """`person` is a number in the network. `original` is a hash that a post shares with its reposts."""

    sample: pl.DataFrame  # person, original, repost_of (null in the person's own posts), time, text
    origins: pl.DataFrame  # person, tag (as `tag_keys` spells it), original

    def take(self, people: np.ndarray) -> "Posts":
        """The posts of these people, whose numbers must rise."""
        return Posts(_renumbered(self.sample, people), _renumbered(self.origins, people))


def _renumbered(rows: pl.DataFrame, people: np.ndarray) -> pl.DataFrame:
    person = rows["person"].to_numpy()
    number = np.full(max(person.max(initial=0), people.max(initial=0)) + 1, -1, np.int32)
    number[people] = np.arange(len(people))
    return rows.with_columns(person=number[person]).filter(pl.col("person") >= 0)


def tag_keys(tags: pl.Series) -> pl.Series:
    """The form in which hashtags are compared: Unicode-normalised and case-folded."""
    keys = tags.str.to_lowercase()
    foreign = (tags.str.len_bytes() != tags.str.len_chars()).arg_true()
    if len(foreign):  # Polars has no case folding, which differs from lower case only outside ASCII
        folded = pl.Series([tag.casefold() for tag in tags.gather(foreign).str.normalize("NFKC")])
        keys.scatter(foreign, folded.str.normalize("NFKC"))
    return keys


def commonest(spellings: pl.DataFrame, key: str, spelling: str, count: str) -> pl.DataFrame:
    """Each key with the spelling that has the highest summed count, ties in byte order; sorted by key."""
    summed = spellings.group_by(key, spelling).agg(pl.col(count).sum())
    ranked = summed.sort(key, count, spelling, descending=[False, True, False])
    return ranked.filter(pl.col(key).is_first_distinct()).drop(count)


def joined_attributes(first: Attributes | None, second: Attributes | None) -> Attributes | None:
    """The attributes of both, for the same people. Where both have a name, the first one's counts stand."""
    from scipy.sparse import hstack

    if not first or not second:
        return first or second
    second = second.select(~second.names.is_in(first.names.implode()).to_numpy())
    names = pl.concat([first.names, second.names])
    order = names.arg_sort().to_numpy()
    matrix = hstack([first.matrix, second.matrix], format="csr")[:, order]
    matrix.sort_indices()
    return Attributes(names.gather(order), matrix, np.concatenate([first.numeric, second.numeric])[order])

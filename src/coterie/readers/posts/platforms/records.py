"""What the readers of the platforms' records share."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from coterie.readers.posts.rows import Recall, ScanMetadata, Standing, paired

Record = dict[str, Any]
MALFORMED = (KeyError, TypeError, AttributeError, IndexError, ValueError)  # from reading a field of the wrong kind


class Post(NamedTuple):
    """The fields of `rows.ROW`, in its order."""

    id: Any = None
    author: Any = None
    author_id: Any = None
    time: Any = None
    text: Any = None
    hashtags: list[Any] | None = None
    repost_of: Any = None
    reply_to: Any = None
    quote_of: Any = None
    mentions: list[Any] | None = None
    repost_of_id: Any = None
    reply_to_id: Any = None
    quote_of_id: Any = None
    repost_of_post: Any = None
    reply_to_post: Any = None
    quote_of_post: Any = None
    mention_ids: list[Any] | None = None
    author_name: Any = None
    also_mentioned: list[Any] | None = None
    aliases: list[str] | None = None
    standing: int = Standing.HANDLE.value
    recall: int = Recall.NOTHING.value
    included: bool = False


Reader = Callable[[Record, ScanMetadata], Iterator[Post]]


class Platform(NamedTuple):
    name: str  # for the summary
    wrote: Callable[[Record], bool]
    read: Reader


def part(record: Any, *keys: str) -> Record:
    for key in keys:
        record = record.get(key)
        if not isinstance(record, dict):
            return {}
    return record


def each(record: Record, key: str, field: str) -> list[Any]:
    return [entry[field] for entry in record.get(key) or ()]


def aliases(*pairs: tuple[Any, Any]) -> list[str]:
    """Those pairs of an id and a handle that have both."""
    return [paired(account_id, handle) for account_id, handle in pairs if account_id and handle]

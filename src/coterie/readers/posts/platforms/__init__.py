"""The posts in what the platforms themselves return. Only top-level posts count, not quoted or included ones."""

from coterie.readers.posts.platforms import bluesky, mastodon, telegram, twitter
from coterie.readers.posts.platforms.mastodon import html_to_text
from coterie.readers.posts.platforms.records import Platform, Reader, Record

__all__ = ["html_to_text", "platform_of", "reader_of", "unwrapped"]

_PLATFORMS = (*twitter.PLATFORMS, *mastodon.PLATFORMS, *bluesky.PLATFORMS, *telegram.PLATFORMS)
_WRAPPERS = frozenset(
    ("_json", "_source", "data", "doc", "json", "payload", "raw", "status", "thread", "tweet", "value")
)


def platform_of(record: Record) -> Platform | None:
    for platform in _PLATFORMS:
        if platform.wrote(record):
            return platform
    return None


def unwrapped(record: Record) -> Record:
    """A platform's record that a database or a script keeps under a key of its own; empty if there is none."""
    inner = (record[key] for key in sorted(_WRAPPERS.intersection(record)))
    return next((value for value in inner if isinstance(value, dict) and platform_of(value)), {})


def reader_of(record: Record) -> Reader | None:
    """The function that yields a record's posts, if it is a platform's record."""
    platform = platform_of(record)
    return None if platform is None else platform.read

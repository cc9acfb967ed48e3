"""Bluesky's feeds, post views and Jetstream events. The Python SDK writes the same with `snake_case` keys."""

import re
from collections.abc import Iterator
from typing import Any

from coterie.readers.posts.platforms.records import Platform, Post, Record, aliases, part
from coterie.readers.posts.rows import Recall, ScanMetadata

_POST = "/app.bsky.feed.post/"


def _is_view(record: Record) -> bool:
    view = part(record, "post") or record
    return "author" in view and "text" in part(view, "record")


def _view(item: Record, metadata: ScanMetadata) -> Iterator[Post]:
    view = part(item, "post") or item
    embedded, reason = part(view, "embed", "record"), part(item, "reason")
    others = (view, part(item, "reply", "parent"), embedded, part(embedded, "record"))
    post = _post(view.get("uri"), view["author"], view["record"], [part(other, "author") for other in others])
    if reposter := part(reason, "by"):
        post = post._replace(
            author=_handle(reposter),
            author_id=reposter.get("did"),
            author_name=_either(reposter, "displayName", "display_name"),
            time=_either(reason, "indexedAt", "indexed_at") or post.time,
            repost_of=post.author or post.author_id,
            reply_to_id=None,
            quote_of_id=None,
        )
    yield post
    for other in (part(item, "parent"), *(item.get("replies") or ())) if view is not item else ():  # of a thread
        if _is_view(other):
            yield from _view(other, metadata)


def _is_event(record: Record) -> bool:
    return "did" in record and ("commit" in record or "time_us" in record)


def _event(event: Record, metadata: ScanMetadata) -> Iterator[Post]:
    commit, record = part(event, "commit"), part(event, "commit", "record")
    collection = commit.get("collection")
    uri = f"at://{event['did']}/{collection}/{commit.get('rkey')}"
    if "text" in record and collection == "app.bsky.feed.post":
        yield _post(uri, {"did": event["did"]}, record, [])._replace(recall=Recall.TEXT)
    elif record and collection == "app.bsky.feed.repost":
        subject = record["subject"]["uri"]
        when = record.get("createdAt")
        yield Post(uri, None, event["did"], when, repost_of_id=_owner(subject), repost_of_post=subject)
    else:
        metadata.counts["notices"] += 1
        if handle := _handle(part(event, "identity")):
            yield Post(author=handle, author_id=event["did"], time=event.get("time_us"), included=True)


def _either(record: Record, camel: str, snake: str) -> Any:
    return record.get(camel, record.get(snake))


def _handle(account: Record) -> Any:
    handle = account.get("handle")
    return None if handle == "handle.invalid" else handle


def _post(uri: Any, account: Record, record: Record, others: list[Record]) -> Post:
    tags, mentions = list(record.get("tags") or ()), []
    pairs = [(other.get("did"), _handle(other)) for other in others]
    for facet in record.get("facets") or ():
        for feature in facet["features"]:
            if feature.get("tag"):
                tags.append(feature["tag"])
            elif feature.get("did"):
                mentions.append(feature["did"])
                span = part(facet, "index")
                start, end = _either(span, "byteStart", "byte_start"), _either(span, "byteEnd", "byte_end")
                typed = record["text"].encode(errors="replace")[start or 0 : end or 0]
                if re.fullmatch(rb"@[\w-]+(\.[\w-]+)+", typed):
                    pairs.append((feature["did"], typed[1:].decode()))
    quoted = part(record, "embed", "record")
    return Post(
        uri,
        _handle(account),
        account.get("did"),
        _either(record, "createdAt", "created_at"),
        record["text"],
        tags or None,  # clients may leave facets out, so none is no proof of no hashtags
        mentions=mentions or None,
        reply_to_id=_owner(part(record, "reply", "parent").get("uri")),
        quote_of_id=_owner((part(quoted, "record") or quoted).get("uri")),
        author_name=_either(account, "displayName", "display_name"),
        aliases=aliases(*pairs),
    )


def _owner(uri: str | None) -> str | None:
    """The account of a post, from `at://ACCOUNT/app.bsky.feed.post/KEY`."""
    return uri.split("/")[2] if uri and _POST in uri else None


PLATFORMS = (Platform("Bluesky", _is_view, _view), Platform("Bluesky's Jetstream", _is_event, _event))

"""The chats that Telegram Desktop exports. People have display names there, and a message's id is its chat's own."""

import re
from collections.abc import Iterator
from typing import Any

from coterie.readers.posts.platforms.records import Platform, Post, Record, aliases
from coterie.readers.posts.rows import Recall, ScanMetadata, Standing


def _is_chat(record: Record) -> bool:
    messages = record.get("messages")
    if messages == []:
        return "type" in record and "id" in record
    if not (isinstance(messages, list) and isinstance(first := messages[0], dict) and "id" in first):
        return False
    signed = not first.keys().isdisjoint(("date", "from_id", "actor_id"))
    return first.get("type") == "unsupported" or (first.get("type") in ("message", "service") and signed)


def _chat(chat: Record, metadata: ScanMetadata) -> Iterator[Post]:
    for message in chat["messages"]:
        if message.get("type") == "message":
            yield _message(message, chat.get("id", chat.get("name")))
        else:
            metadata.counts["notices"] += 1


def plain_text(pieces: list[Any]) -> str:
    """A message's text, but for program code, whose `@` and `#` mark no accounts or hashtags."""
    records = (piece if isinstance(piece, dict) else {"text": piece} for piece in pieces)
    return "".join(" " if piece.get("type") in ("code", "pre") else str(piece.get("text", "")) for piece in records)


def _message(message: Record, chat: Any) -> Post:
    text = message.get("text") or ""
    pieces = [] if isinstance(text, str) else [piece for piece in text if not isinstance(piece, str)]
    kind = "" if isinstance(message.get("from_id"), int) else "user"  # early exports have bare numbers
    unhandled = [f"{kind}{piece['user_id']}" for piece in pieces if piece.get("type") == "mention_name"]
    forwarded, forwarded_id = message.get("forwarded_from"), message.get("forwarded_from_id")
    parent, parent_chat = message.get("reply_to_message_id"), message.get("reply_to_peer_id")
    parent_chat = re.sub(r"^\D+", "", str(parent_chat)) if parent_chat else chat
    return Post(
        f"{chat}/{message['id']}",
        message.get("from"),
        message.get("from_id"),
        message.get("date_unixtime") or message.get("date"),  # the second is the exporter's local time
        text if isinstance(text, str) else plain_text(text),
        repost_of=None if forwarded_id else forwarded,
        repost_of_id=forwarded_id,
        reply_to_post=parent and f"{parent_chat}/{parent}",
        also_mentioned=unhandled or None,
        aliases=aliases((forwarded_id, forwarded)),
        standing=Standing.DISPLAY_NAME,
        recall=Recall.AUTHOR,
    )


PLATFORMS = (Platform("Telegram Desktop", _is_chat, _chat),)

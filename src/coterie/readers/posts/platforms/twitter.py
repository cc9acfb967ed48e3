"""Tweets of the interfaces v1.1 and v2, and of X's own web pages."""

from collections.abc import Iterator
from typing import Any

from coterie.readers.posts.platforms.records import Platform, Post, Record, aliases, each, part
from coterie.readers.posts.rows import Recall, ScanMetadata

_NO_REPLY = (-1, "-1")
_V2_KEYS = ("entities", "referenced_tweets", "conversation_id", "edit_history_tweet_ids", "in_reply_to_user_id")
# A record with its author's handle beside the id is a row of some tool's table.
_ADDED_HANDLES = ("author.username", "user_username", "author_username", "username", "screen_name", "user_screen_name")


def _is_v1(record: Record) -> bool:
    return ("text" in record or "full_text" in record) and "screen_name" in part(record, "user")


def _v1(tweet: Record, metadata: ScanMetadata) -> Iterator[Post]:
    original = part(tweet, "retweeted_status")
    shown = original if "text" in original or "full_text" in original else tweet
    whole = shown.get("extended_tweet") or shown
    entities, user, reposted = part(whole, "entities"), tweet["user"], part(original, "user")
    quoted = {} if original else part(tweet, "quoted_status", "user")
    answered = tweet.get("in_reply_to_user_id_str") or tweet.get("in_reply_to_user_id")
    mentioned = entities.get("user_mentions") or ()
    pairs = [(answered, tweet.get("in_reply_to_screen_name"))] if answered else []
    for other in (reposted, quoted, *mentioned):
        if other:
            pairs.append((_v1_id(other), other.get("screen_name")))
    yield Post(
        tweet.get("id_str") or tweet.get("id"),
        user["screen_name"],
        _v1_id(user),
        tweet.get("created_at"),
        whole.get("full_text") or whole.get("text"),
        each(entities, "hashtags", "text") if "hashtags" in entities else None,
        reposted.get("screen_name"),
        tweet.get("in_reply_to_screen_name"),
        quoted.get("screen_name"),
        [other["screen_name"] for other in mentioned] if "user_mentions" in entities else None,
        reply_to_id=answered if answered not in _NO_REPLY else None,
        author_name=user.get("name"),
        aliases=aliases(*pairs),
        recall=Recall.NOTHING if shown is original else Recall.TAGGED_TEXT,
    )


def _v1_id(user: Record) -> Any:
    return user.get("id_str") or user.get("id")


def _web_tweet(result: Record) -> Record:
    """A tweet with limited visibility has one more layer."""
    return part(result, "tweet") or result


def _is_web(record: Record) -> bool:
    return "full_text" in part(_web_tweet(part(record, "data") or record), "legacy")


def _web(record: Record, metadata: ScanMetadata) -> Iterator[Post]:
    return _v1(_as_v1(part(record, "data") or record), metadata)


def _as_v1(result: Record) -> Record:
    """X's pages keep the old tweet under `legacy`, and its author, its long text and its original beside that."""
    result = _web_tweet(result)
    if not (legacy := part(result, "legacy")):
        return {}
    account = part(result, "core", "user_results", "result")
    user = {"screen_name": None, **part(result, "user"), **part(account, "legacy"), **part(account, "core")}
    note = part(result, "note_tweet", "note_tweet_results", "result")
    return {
        **legacy,
        "id_str": result.get("rest_id") or legacy.get("id_str"),
        "user": {**user, "id_str": legacy.get("user_id_str")},
        "extended_tweet": note.get("text") and {"full_text": note["text"], "entities": note.get("entity_set")},
        "retweeted_status": _as_v1(part(legacy, "retweeted_status_result", "result")),
        "quoted_status": _as_v1(part(result, "quoted_status_result", "result")),
    }


def _is_v2_page(record: Record) -> bool:
    data = record.get("data")
    first = data[0] if isinstance(data, list) and data else data
    return isinstance(first, dict) and "text" in first and "author_id" in first


def _v2_page(page: Record, metadata: ScanMetadata) -> Iterator[Post]:
    included = part(page, "includes")
    users = {user["id"]: user for user in included.get("users") or ()}
    tweets = {tweet["id"]: tweet for tweet in included.get("tweets") or ()}
    for tweet in page["data"] if isinstance(page["data"], list) else [page["data"]]:
        yield _v2(tweet, users, tweets)
    yield Post(aliases=aliases(*((key, user["username"]) for key, user in users.items())), included=True)


def _is_v2_tweet(record: Record) -> bool:
    keys = record.keys()
    return "text" in keys and "author_id" in keys and not keys.isdisjoint(_V2_KEYS) and keys.isdisjoint(_ADDED_HANDLES)


def _v2_tweet(tweet: Record, metadata: ScanMetadata) -> Iterator[Post]:
    yield _v2(tweet, {}, {})


def _is_v2_includes(record: Record) -> bool:
    """academictwitteR keeps a page's `includes` in a file of their own."""
    users = record.get("users")
    if not (isinstance(users, list) and users and record.keys() <= {"users", "tweets", "media", "places", "polls"}):
        return False
    return isinstance(users[0], dict) and {"id", "username"} <= users[0].keys()


def _v2_includes(included: Record, metadata: ScanMetadata) -> Iterator[Post]:
    for user in included["users"]:
        yield Post(author=user["username"], author_id=user["id"], author_name=user.get("name"), included=True)
    for tweet in included.get("tweets") or ():
        yield _v2(tweet, {}, {})._replace(included=True)


def _v2(tweet: Record, users: Record, tweets: Record) -> Post:
    def account(post: Record) -> Record:
        known = part(post, "author") or part(post, "author_user") or users.get(post.get("author_id", ""))
        return {"id": post.get("author_id"), **(known or {})}

    referenced = {post["type"]: tweets.get(post.get("id"), post) for post in tweet.get("referenced_tweets") or ()}
    original = referenced.get("retweeted", {})
    own = {} if original else referenced  # a retweet repeats whom its original answered and quoted
    parent, quoted = own.get("replied_to", {}), own.get("quoted", {})
    author, reposted, answered, cited = map(account, (tweet, original, parent, quoted))
    if not original and (to := tweet.get("in_reply_to_user_id")) and to not in _NO_REPLY:
        answered = {"id": to, **(part(tweet, "in_reply_to_user") or users.get(to) or {})}
    shown = original if original.get("text") else tweet
    whole = shown.get("note_tweet") or shown
    entities = part(whole, "entities")
    others = (reposted, answered, cited, *(entities.get("mentions") or ()))
    if shown is original:
        others = (*others, *(part(tweet, "entities").get("mentions") or ()))
    return Post(
        tweet.get("id"),
        author.get("username"),
        author["id"],
        tweet.get("created_at"),
        whole.get("text"),
        each(entities, "hashtags", "tag") if entities else None,
        reposted.get("username"),
        answered.get("username"),
        cited.get("username"),
        each(entities, "mentions", "username") if entities else None,
        reposted["id"],
        answered["id"],
        cited["id"],
        original.get("id"),
        parent.get("id"),
        quoted.get("id"),
        author_name=author.get("name"),
        aliases=aliases(*[(other.get("id"), other.get("username")) for other in others]),
        recall=Recall.TAGGED_TEXT if tweets or "__twarc" in tweet else Recall.TEXT,
    )


PLATFORMS = (
    Platform("Twitter v1.1", _is_v1, _v1),
    Platform("Twitter v2", _is_v2_page, _v2_page),
    Platform("Twitter v2", _is_v2_tweet, _v2_tweet),
    Platform("Twitter v2", _is_v2_includes, _v2_includes),
    Platform("X's web pages (Zeeschuimer)", _is_web, _web),
)

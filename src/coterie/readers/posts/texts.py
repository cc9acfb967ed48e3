"""What the text of a post says where no field does."""

import polars as pl

from coterie.core.posts import HANDLE, QUOTE_MARK, REPOST_MARK, TRAILING_PUNCTUATION
from coterie.readers.posts.rows import account_key, only

_NOT_TEXT = r"(?:://|\.[a-z]{2,}/)\S*[#@]\S*|&(?:amp;)?#\w+;"  # addresses and entities that hold a mark
_TAG = r"[\p{L}\p{N}_][\w]*(?:[·・]\w+)*"
_HASHTAGS = rf"(?-u:\B)[#＃]{_TAG}(?:#{_TAG})*"  # the boundary is ASCII's, as scripts with no spaces need
_ASCII_HANDLE = f"(?-u:{HANDLE})(?:[\\p{{Latin}}\\p{{M}}]\\w*)?"
_MENTIONS = rf"(?-u:\B)(?:[@＠]{_ASCII_HANDLE}|@\w+)"  # in Japanese, `＠東京` says where
_CUT_OFF = r"[#＃@＠]\w*(?:…|\.\.\.)$"
ELLIPSIS = r"(?:…|\.\.\.)(?: https?://\S*)?$"
_CUT_LENGTH = 139  # a retweet this long that ends in three dots was cut; in a shorter one they are the writer's
_COMPARED_CHARACTERS = 80  # a repost's text is often cut short
_CLOSED_TOPIC = r"#[^#\s](?:[^#\n]{0,60}[^#\s])?#"
_TEXTS_JUDGED = 2000


def closes_topics(texts: pl.Series) -> bool | None:
    """Whether these are Weibo's texts, where a second `#` ends a topic. None if no Chinese text has a `#`.

    One text cannot show it: elsewhere `#東京#大阪` is two hashtags.
    """
    foreign = texts.filter((texts.str.len_bytes() > texts.str.len_chars() + 1) & texts.str.contains("#", literal=True))
    marked = foreign.filter(foreign.str.contains(r"[\x{4e00}-\x{9fff}]"))
    if marked.is_empty():
        return None
    marked = marked.head(_TEXTS_JUDGED).str.replace_all(_NOT_TEXT, " ")
    closed = marked.str.contains(_CLOSED_TOPIC) & ~marked.str.replace_all(_CLOSED_TOPIC, " ").str.contains(r"#\w")
    return 3 * int((closed & ~marked.str.contains(r"[\p{Hiragana}\p{Katakana}]")).sum()) >= 2 * len(marked)


def addressee_in(text: pl.Expr) -> pl.Expr:
    marked = text.str.starts_with("@") | text.str.starts_with("＠")
    return pl.when(marked).then(text).str.extract(f"^[@＠]({_ASCII_HANDLE})")


def completed(rows: pl.DataFrame, *, closed_topics: bool) -> pl.DataFrame:
    """Fill the fields that a post lacks from its text, and add `original`, which a post shares with its reposts.

    Costly patterns see only the texts that a cheap test has picked.
    """
    text, scanned, reposted = pl.col("text"), pl.col("scanned"), pl.col("repost_of").is_not_null()
    dotted = text.str.ends_with("...") & text.str.starts_with("RT @") & (text.str.len_bytes() >= _CUT_LENGTH)
    marked = pl.col("mark").str.strip_chars().str.strip_prefix("RT @").str.strip_suffix(":")
    written = _topics_in(scanned) if closed_topics else _hashtags_in(scanned)
    mentions = pl.col("mentions").fill_null(mentions_in(scanned))
    if rows["also_mentioned"].count():
        mentions = pl.when(pl.col("also_mentioned").is_null()).then(mentions).otherwise(_and_others(mentions))
    addressee = pl.when(~reposted).then(addressee_in(scanned))
    if rows["mentions"].count():  # the field overrules the text
        listed = pl.col("mentions").list.join(" ").str.to_lowercase()
        addressee = pl.when(listed.is_null() | listed.str.contains(addressee.str.to_lowercase(), literal=True)).then(
            addressee
        )
    return (
        rows.lazy()
        .with_columns(
            mark=_having(text, "RT @").str.extract_all(REPOST_MARK).list.first(),  # quicker than to capture a group
            quote_of=pl.col("quote_of").fill_null(_having(text, "QT @").str.extract(QUOTE_MARK)),
            masked=text.str.contains(r"/\S*[#@]|[&;]#"),
        )
        .with_columns(
            repost_of=pl.col("repost_of").fill_null(marked),
            scanned=_replaced(text, pl.col("masked"), _NOT_TEXT, " "),
            parts=pl.when(pl.col("quote_of").is_not_null() & text.str.contains("#", literal=True)).then(text),
        )
        .with_columns(
            cut=reposted & (text.str.ends_with("…") | dotted),
            parts=pl.col("parts").str.splitn("QT @", 2),
        )
        .with_columns(
            scanned=_replaced(scanned, pl.col("cut"), _CUT_OFF, ""),
            borrowed=pl.when(~pl.col("parts").struct[0].str.contains("#")).then(pl.col("parts").struct[1]),
        )
        .with_columns(
            listed=pl.col("hashtags").is_not_null(),
            hashtags=pl.coalesce(_listed_hashtags(), written).list.filter(_is_hashtag(pl.element())),
            mentions=mentions,
            addressee=addressee,
            **_source(pl.col("borrowed")),
        )
        .with_columns(original=pl.struct(account_key(pl.col("writer")), "start").hash())
        .drop("mark", "masked", "scanned", "parts", "cut", "borrowed", "writer", "start")
        .collect()
    )


def _having(text: pl.Expr, mark: str) -> pl.Expr:
    return pl.when(text.str.contains(mark, literal=True)).then(text)


def _replaced(text: pl.Expr, wanted: pl.Expr, pattern: str, value: str) -> pl.Expr:
    return pl.when(wanted).then(only(text, wanted).str.replace_all(pattern, value)).otherwise(text)


def _listed_hashtags() -> pl.Expr:
    return pl.col("hashtags").list.eval(pl.element().str.strip_chars_start("#＃").str.replace(TRAILING_PUNCTUATION, ""))


def _hashtags_in(text: pl.Expr) -> pl.Expr:
    """Some items are empty."""
    run_together = text.str.extract_all(_HASHTAGS).list.join("").str.slice(1)
    return run_together.str.replace_many({"＃": "#", "\ufe0f": "#"}).str.split("#")  # U+FE0F ends an emoji


def _topics_in(text: pl.Expr) -> pl.Expr:
    """A closed topic may hold spaces and punctuation, which no hashtag does."""
    topic = pl.element().str.strip_chars("#").str.strip_suffix("[超话]").str.replace_all(r"""[\s,;|()\[\]{}"']+""", "_")
    closed = text.str.extract_all(_CLOSED_TOPIC).list.eval(topic.str.replace(TRAILING_PUNCTUATION, ""))
    return closed.list.concat(_hashtags_in(text.str.replace_all(_CLOSED_TOPIC, " ")))


def _and_others(mentions: pl.Expr) -> pl.Expr:
    return mentions.fill_null([]).list.concat("also_mentioned")


def _is_hashtag(tag: pl.Expr) -> pl.Expr:
    return tag.str.contains(r"^\S*\p{L}\S*$")


def mentions_in(text: pl.Expr) -> pl.Expr:
    # A dot ends a sentence unless a domain follows: `@ann.Thanks` against `@ann.bsky.social`.
    handle = pl.element().str.slice(1).str.replace(r"(?:\.\.|--|\.[A-Z][a-z]*$).*", "")
    return text.str.extract_all(_MENTIONS).list.eval(handle)


def _source(borrowed: pl.Expr) -> dict[str, pl.Expr]:
    """Whose post this is, and how it starts. A post whose hashtags are all `borrowed` from a quote stands for that."""
    writer = pl.coalesce(pl.when(borrowed.is_not_null()).then("quote_of"), "repost_of", "author")
    quoted = borrowed.fill_null("").str.replace(r"^\S+\s*", "").str.head(_COMPARED_CHARACTERS)
    own = pl.col("text").str.slice(pl.col("mark").str.len_chars().fill_null(0), _COMPARED_CHARACTERS)
    return {"writer": writer, "start": pl.coalesce(pl.when(borrowed.is_not_null()).then(quoted), own, "id", "time")}

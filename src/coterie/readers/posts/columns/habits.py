"""What some tools do to their cells that no choice of columns undoes. Each takes and returns a column for each role."""

import numpy as np
import polars as pl

from coterie.core.posts import REPOST_MARK
from coterie.readers.posts.columns.nested import as_cell, parsed
from coterie.readers.posts.platforms.telegram import plain_text
from coterie.readers.posts.texts import mentions_in

_ITEMS = pl.List(pl.String)
_LONGER_THAN_IDS = 10**8  # Reddit's have up to seven characters, which may all be digits


def _or_null(cells: pl.DataFrame, role: str) -> pl.Expr:
    return pl.col(role) if role in cells.columns else pl.lit(None, pl.String)


def twarc_csv(cells: pl.DataFrame) -> pl.DataFrame:
    """Line breaks are escaped or, with an option, every text is written as JSON.

    A tweet with any entities has all of them. Early versions give a quoted account's handle only in an address.
    """
    for column in cells:
        if (encoded := column.str.starts_with('"') & column.str.ends_with('"')).any():
            decoded = column.set(~encoded.fill_null(False), None).str.json_path_match("$")
            cells = cells.with_columns(decoded.fill_null(column))
    entities = _or_null(cells, "entities")
    lists = pl.selectors.by_name("hashtags", "mentions", require_all=False)
    cells = cells.with_columns(lists.fill_null(pl.when(entities.is_not_null()).then(pl.lit("[]"))))
    if "quote_of_post" in cells.columns:
        quoted = pl.col("quote_of_post")
        last = (
            pl.when(quoted.is_not_null())
            .then(entities)
            .str.extract_groups(r".*//(?:twitter|x)\.com/(\w+)/status/(\d+)")
        )
        handle = pl.when(last.struct[1] == quoted).then(last.struct[0])
        cells = cells.with_columns(quote_of=_or_null(cells, "quote_of").fill_null(handle))
    texts = pl.selectors.by_name("text", "whole_text", require_all=False)
    return cells.with_columns(texts.str.replace_all(r"\n", "\n", literal=True))


def rtweet(cells: pl.DataFrame) -> pl.DataFrame:
    """The lists may cover only the first 140 characters of a text that is whole."""
    uncut = pl.col("text").str.replace(REPOST_MARK, "").str.replace_all(r"@\w*…$|://\S+", "")
    return without_short_hashtag_lists(cells).with_columns(also_mentioned=mentions_in(uncut))


def without_short_hashtag_lists(cells: pl.DataFrame) -> pl.DataFrame:
    """Where the text has more hashtags than the list, the text is read."""
    listed = _or_null(cells, "hashtags")
    in_list = listed.str.strip_prefix("c(").str.count_matches(r"\w+")
    complete = (_or_null(cells, "text").str.count_matches(r"[#＃]\w*\p{L}") <= in_list).fill_null(True)
    return cells.with_columns(hashtags=pl.when(complete).then(listed))


def minet(cells: pl.DataFrame) -> pl.DataFrame:
    """A quoted post is written into the text as `« name: text — address »`."""
    return cells.with_columns(pl.col("text").str.replace(r"(?s)« @?[\w.:-]+: .* — https?://\S+ »", ""))


def minet_bluesky(cells: pl.DataFrame) -> pl.DataFrame:
    """A handle is a domain there, so the `@YouTube` of a shared video's text is no account."""
    domains = mentions_in(pl.col("text")).list.filter(pl.element().str.contains(".", literal=True))
    written = pl.when(_or_null(cells, "mention_ids").is_null()).then(pl.format("[{}]", domains.list.join(",")))
    return minet(cells).with_columns(mentions=_or_null(cells, "mentions").fill_null(written))


def twint(cells: pl.DataFrame) -> pl.DataFrame:
    """`created_at` names its zone, as in CEST; the offset is in a column of its own."""
    day, clock, zone = (_or_null(cells, role) for role in ("day", "clock", "zone"))
    with_offset = pl.when(zone.str.contains(r"^([+-]\d{4}|UTC)$")).then(pl.concat_str(day, clock, zone, separator=" "))
    return cells.with_columns(time=with_offset.fill_null(_or_null(cells, "time")))


def nodexl(cells: pl.DataFrame) -> pl.DataFrame:
    """A tweet has a row for each of its links, and any one of them may be the row that is counted."""
    links = pl.selectors.by_name("repost_of", "reply_to", "quote_of", require_all=False)
    return cells.with_columns(links.max().over("author", "text"))


def brandwatch(cells: pl.DataFrame) -> pl.DataFrame:
    """Only its type of engagement tells a quote from a repost."""
    shared, quotes = _or_null(cells, "repost_of"), _or_null(cells, "engagement").eq_missing("QUOTE")
    quoted = _or_null(cells, "quote_of").fill_null(pl.when(quotes).then(shared))
    return cells.with_columns(repost_of=pl.when(~quotes).then(shared), quote_of=quoted)


def fourcat_telegram(cells: pl.DataFrame) -> pl.DataFrame:
    """An id starts with the chat's name, which a reply leaves out."""
    parent, chat = _or_null(cells, "reply_to_post"), _or_null(cells, "id").str.extract(r"^(.*-)\d+$")
    number = parent.str.extract(r"^(\d+)(?:\.0)?$")
    return cells.with_columns(reply_to_post=(chat + number).fill_null(parent))


def reddit(cells: pl.DataFrame) -> pl.DataFrame:
    """A submission's text starts with its title. An account is mentioned as `u/name`, and `@name` is no account.

    A comment's row may have its `thread`, and that thread's title and `starter`.
    """
    parent, thread = pl.lit(_in_base_36(cells)), _or_null(cells, "thread").str.strip_prefix("t3_")
    kind = pl.when(parent == thread).then(pl.lit("t3_")).when(thread.is_not_null()).then(pl.lit("t1_"))
    parent = pl.when(parent.str.contains(r"^[0-9a-z]+$")).then(kind + parent).fill_null(parent)
    starter = pl.when(parent.str.starts_with("t3_")).then(_or_null(cells, "starter"))
    cells = cells.with_columns(reply_to_post=parent, reply_to=_or_null(cells, "reply_to").fill_null(starter))
    title = pl.when(pl.col("reply_to_post").is_null(), thread.is_null()).then(_or_null(cells, "title"))
    return _with_reddits_text(cells, title)


def _in_base_36(cells: pl.DataFrame) -> pl.Series:
    """The parents. Some dumps give one as a number in base 10, and its thread still as `t3_x`."""
    parents = cells.with_columns(parent=_or_null(cells, "reply_to_post"), thread=_or_null(cells, "thread"))
    numbers = parents["parent"].filter(parents["thread"].str.starts_with("t3_")).cast(pl.UInt64, strict=False)
    spelled = {str(number): np.base_repr(number, 36).lower() for number in numbers.filter(numbers >= _LONGER_THAN_IDS)}
    return parents["parent"].replace(spelled)


def _with_reddits_text(cells: pl.DataFrame, title: pl.Expr) -> pl.DataFrame:
    body = pl.when(~pl.col("text").is_in(["[deleted]", "[removed]"])).then("text")
    text = pl.concat_str(title, body, separator="\n", ignore_nulls=True)
    name = pl.element().str.extract("u/(.*)").str.replace_all("\\", "", literal=True)  # Markdown escapes `_`
    mentions = text.str.extract_all(r"(?:^|[\s(\[*,])/?u/(?:[\w-]|\\_){3,20}").list.eval(name)
    return cells.with_columns(text=text, mentions=mentions.fill_null(pl.lit([], _ITEMS)))


def reddit_outline(cells: pl.DataFrame) -> pl.DataFrame:
    """Comment `2_1_3` of a thread answers comment `2_1`, and comment `2` answers whoever started the thread."""
    place, thread = _or_null(cells, "place"), _or_null(cells, "thread").fill_null("")
    above = place.str.extract(r"^(.+)_\d+$")
    cells = cells.with_columns(
        id=pl.concat_str(thread, place, separator="/", ignore_nulls=True),
        reply_to_post=pl.when(place.is_not_null()).then(pl.concat_str(thread, above, separator="/", ignore_nulls=True)),
        reply_to=pl.when(above.is_null()).then(_or_null(cells, "reply_to")),
    )
    return _with_reddits_text(cells, pl.when(place.is_null()).then(_or_null(cells, "title")))


def youtube(cells: pl.DataFrame) -> pl.DataFrame:
    """A reply's id is its parent's, a dot and more. Before channels had handles, `@` or `+` led a display name."""
    parent = _or_null(cells, "id").str.extract(r"^([^.]+)\..")
    cells = cells.with_columns(reply_to_post=parent.fill_null(_or_null(cells, "reply_to_post")))
    if not cells["author"].str.contains(" ", literal=True).any():
        return cells
    return cells.with_columns(mentions=_names_in(cells["text"].str.replace(r"^\+", "@"), cells["author"]))


def _names_in(texts: pl.Series, names: pl.Series) -> pl.Series:
    """The display names that each text mentions. Only the names themselves show where one ends."""
    marked = "@" + names.drop_nulls().unique().str.strip_prefix("@")
    longest_first = marked.gather(marked.str.len_bytes().arg_sort(descending=True)).to_list()
    text, name = pl.col("text"), pl.col("name")
    found = texts.to_frame("text").with_row_index()
    found = found.with_columns(name=text.str.extract_many(longest_first, leftmost=True))
    goes_on = text.str.split(name).list.last().str.contains(r"^[a-z]")  # `@Jo` of `@John`
    found = found.explode("name", empty_as_null=True).with_columns(pl.when(~goes_on).then(name.str.strip_prefix("@")))
    return found.group_by("index", maintain_order=True).agg(name.drop_nulls())["name"]


def tiktok(cells: pl.DataFrame) -> pl.DataFrame:
    """The app writes a mention as the display name, whose first word is no account. A handle is in lower case."""
    word, authors = pl.element(), cells["author"].str.to_lowercase().unique().implode()
    is_handle = word.str.contains(r"^[a-z0-9_.]+$") | word.str.to_lowercase().is_in(authors)
    mentions = mentions_in(pl.col("text")).list.filter(is_handle)
    if "author_name" in cells.columns:
        known = cells.select("author", "author_name").drop_nulls().unique().unique("author_name", keep="none")
        named = pl.lit(_names_in(cells["text"], known["author_name"]))
        mentions = mentions.list.set_difference(named.list.eval(word.str.extract(r"^(\w+)")))
        mentions = mentions.list.concat(named.list.eval(word.replace(known["author_name"], known["author"])))
    written = pl.format("[{}]", mentions.list.join(","))
    return cells.with_columns(mentions=_or_null(cells, "mentions").fill_null(written))


def telegram(cells: pl.DataFrame) -> pl.DataFrame:
    """A text with a link, a hashtag or any style is a list of its pieces."""
    texts = cells["text"]
    rows = texts.str.contains(r"""(?s)^\[.*\{\s*["']type["']:""").fill_null(False).arg_true()
    joined = [as_cell(plain_text(pieces)) if (pieces := parsed(text)) else text for text in texts.gather(rows)]
    return cells.with_columns(texts.clone().scatter(rows, pl.Series(joined, dtype=pl.String)))

"""The roles of columns that no layout names: a guess from each name, checked against what the column holds."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache

from coterie.readers.posts.columns.nested import RECORD
from coterie.readers.posts.columns.sample import Sample, plain
from coterie.readers.posts.rows import LINK_FIELDS
from coterie.readers.tables.cells import is_number

# Patterns of plain names, best first. Handles come before ids, since mentions in a text are handles.
_OWN = "(comment|post|tweet|message|msg|video|status|note|item|review|reply(?!to))?"
_PERSON = (
    "(user|author|actor|speaker|poster|owner|account|creator|sender|commenter|member|from(user)?|postedby|channel)"
)
_HANDLE = "(screenname|(preferred)?username|handle|acct|uniqueid|login|screen|nickname|nick)"
_OTHER = "(user|author|account|owner)"
_POST = "(status|tweet|post|comment|message|msg)"
_LINKS = {
    "repost_of": (
        "repostof|retweetof|repostedfrom|forwardedfrom|sharedfrom",
        "retweet(ed)?|repost(ed)?|shared|rt|original(?=author|user|screenname|tweetid)",
    ),
    "reply_to": (
        "(in|replyto)?replyto|repliedto|replyingto|inreplyto|answerto|(in)?responseto|respondsto|parent|recipient|receiver|addressee",
        "replied|reply(?!id|commentid|postid|author|user)|to(?=user|author)",
    ),
    "quote_of": ("quoteof", "quoted?|qtd"),
}
_NAMES = {
    "text": (
        *("(extended(tweet)?)?fulltext|extended(tweet|text)", "text", "tweettext", "tweet", "posttext", "rawcontent"),
        *("content", "body", "message|msg", "post", "caption", "comment", "selftext"),
        f"{_OWN}(full|raw|original)?(text|body|contents?|message|caption)(original|display)?",
        "comments|tweets|reply|review|status|videodescription|desc|tekst|texte|texto|testo|contenido|mensaje|inhalt",
        "(微博)?(正文|内容)|评论内容",
    ),
    "author": (
        "screenname",
        f"{_OWN}{_PERSON}{{1,2}}(screenname|username|handle|screen|acct)",
        f"{_OWN}{_PERSON}{{0,2}}{_HANDLE}",
        *("fromuser", "author", "user", "account", "poster", "authorname"),
        f"{_OWN}{_PERSON}{{1,2}}(name|displayname|fullname)?",
        "by|autor|auteur|autore|usuario|utilisateur|benutzer|(用户)?昵称|用户名|发布者",
    ),
    "author_id": (
        *("authorid", "useridstr", "userid", "authordid"),
        f"{_OWN}{_PERSON}{{1,2}}(channel)?(idstr|id|did|pk|idvalue)|uid|did|用户id",
    ),
    "author_name": (f"{_OWN}{_PERSON}?(displayname|fullname|realname)", f"{_PERSON}?name"),
    "id": ("(comment|reply)id|cid", "(tweet|status|message|msg)id(str)?", "idstr", "id", "(post|note|video)id|uri|mid"),
    "time": (
        *("createdat", "tweetcreatedat", "timestamp", "datetime", "date", "time"),
        f"{_OWN}(created?|creation|posted|published|publish|sent)?(at|on|date|time|datetime|timestamp)?(utc)?",
        "date(created|posted|published)|发布时间",
    ),
    "whole_text": ("(retweet|repost)(ed)?(status)?(full)?text",),
    "hashtags": ("hashtags", "(entities)?hashtags?(names|list)?", "tags"),
    "mentions": (
        "mentions",
        "(entities)?(user)?mentions(screenname)?|mention(s|ed)?(user|account|handle|(user|screen)?name)s?|atusers",
    ),
    "mention_ids": ("(user)?mention(s|ed)?(user)?ids?",),
}
for _link, (_whole, _start) in _LINKS.items():
    _any = f"{_OWN}(is)?({_whole}|{_start})"
    _NAMES[_link] = (
        f"{_any}{_POST}?{_OTHER}?({_HANDLE}|sn)",
        f"{_any}{_POST}?{_OTHER}",
        f"{_OWN}({_whole})",
        f"{_any}{_POST}?{_OTHER}(name|displayname)|({_whole})name",
    )
    _NAMES[f"{_link}_id"] = (f"{_any}{_POST}?{_OTHER}(idstr|did)", f"{_any}{_POST}?({_OTHER}id|uid)")
    _NAMES[f"{_link}_post"] = (f"{_any}{_POST}{{0,2}}idstr", f"{_any}{_POST}{{0,2}}(id|uri|url)|({_whole}){_POST}")
_OF_LINKS = {"source", "target", "weight", "type", "kind", "to", "src", "dst", "follower", "followee", "node", "count"}
_SURE_TEXTS = 6  # the first so many names of a text need no author beside them to mean posts
_PLAIN_TEXTS = 14  # and so many need no prose in their column
_UNCHECKED_AUTHORS = 9
_ABOUT_OTHERS = re.compile(
    r"retweet|repost|quot|repl|parent|mention|media|place|geo|url|card|music|root|thread|profile"
)
_PERSONAL = re.compile(_PERSON)
_OF_THREADS = re.compile(r"thread|root|conversation|topic|link|video|channel|page|chat|group|query|search")
_OF_CHATS = re.compile(r"(chat|channel|peer|group|room|thread|topic|conversation)(id|name|title|username)?")
_OF_TARGETS = re.compile(f"(target|ref|referenced?){_POST}?s?(?P<what>({_OTHER}?{_HANDLE}?|{_OTHER}name)(id)?)")
_OF_KINDS = re.compile(f"(ref|referenced?|interaction|action|engagement)?{_POST}?s?(type|kind)|interaction|action")
_KINDS = {"repost_of": "retweet|repost|share", "reply_to": "repl[yi]|comment", "quote_of": "quot"}
_NUMBERED = re.compile(r"(?P<stem>\D+?)s?(?P<number>\d{1,2})?(?P<field>text|tag|screenname|username|handle|acct)?")
_LIST = re.compile(r"\w*[\[{(]")
_COUNT = re.compile(r"\d{1,4}([.,]0)?|true|false|yes|no", re.IGNORECASE)
_DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}|.*\b\d\d?:\d\d\b")
_OWN_ADDRESS = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(\w\w+)/status")
_MENTION = re.compile(r"(?<![\w/])@(\w+(?:[.-]\w+)*)")


@cache
def _patterns() -> dict[str, list[re.Pattern[str]]]:
    return {role: [re.compile(name) for name in names] for role, names in _NAMES.items()}


@lru_cache(maxsize=1 << 14)
def ranks(column: str) -> dict[str, tuple[int, int]]:
    """The roles that a name suggests, each with how deep in a record it is and how usual: the lower the better."""
    parts, found = column.split("."), dict[str, tuple[int, int]]()
    for depth in range(min(len(parts), 8)):
        name, outer = plain(".".join(parts[depth:])), plain(".".join(parts[:depth]))
        if not name or _ABOUT_OTHERS.search(outer):
            break
        if name in _OF_LINKS or name.isdecimal():  # so that a plain edge list never waits for the patterns to compile
            continue
        for role, patterns in _patterns().items():
            if _PERSONAL.search(outer) and not (role.startswith("author") and depth == len(parts) - 1):
                continue  # a profile's own id, date and text
            rank = next((rank for rank, pattern in enumerate(patterns) if pattern.fullmatch(name)), None)
            if rank is not None:
                found.setdefault(role, (depth, rank))
    return found


def is_sure_text(column: str) -> bool:
    return ranks(column).get("text", (1, 0)) < (0, _SURE_TEXTS)


def names_accounts(column: str) -> bool:
    """Whether the name of a link's column says that it holds accounts, not posts."""
    return bool(re.search("user|account|author|owner|name|handle|sn$|uid$", plain(column)))


def candidates(sample: Sample, role: str) -> list[str]:
    named = [column for column in sample.names.values() if role in ranks(column)]
    return sorted(named, key=lambda column: ranks(column)[role])


def guess(sample: Sample, role: str, known: dict[str, str]) -> str | None:
    """The column for a role, beside those that are `known`."""
    fits = _CHECKS.get(role, _holds_links if role.startswith((*LINK_FIELDS, "mention")) else _holds_values)
    found = [name for name in candidates(sample, role) if name not in known.values() and fits(sample, name, known)]
    if role == "author" and len(found) > 1:
        mentioned = _mentioned(sample, known)
        found.sort(key=lambda name: (ranks(name)[role][0], mentioned.isdisjoint(_handles(sample, name))))
        found.sort(key=lambda name: _is_spaced(sample.filled(name)))
        if _is_of_comments(known.get("text", "")):
            found.sort(key=lambda name: not _is_of_comments(name))
        texts = sample.cells(known.get("text", found[0]))
        signed = {name: sum(map(all, zip(sample.cells(name), texts, strict=True))) for name in found}
        found.sort(key=lambda name: 4 * signed[name] < max(signed.values()))  # such as the actor of a notice
    if role == "text" and found:  # a comment's row may repeat the post that it is under
        distinct = len(set(sample.filled(found[0])))
        found.sort(key=lambda name: not (_is_of_comments(name) and len(set(sample.filled(name))) > distinct))
    if role in ("text", "author"):
        found.sort(key=lambda name: not sample.filled(name))
    return found[0] if found else None


def numbered_columns(sample: Sample, role: str) -> list[str]:
    """Those that hold a list's items one each, as `mention1` and `mention2`, or `hashtags/0/text`, do."""
    parts = {column: found for name, column in sample.names.items() if (found := _NUMBERED.fullmatch(name))}
    for stem, field in dict.fromkeys(found.group("stem", "field") for found in parts.values() if found["number"]):
        if role in ranks(f"{stem}s"):
            columns = [column for column, found in parts.items() if found.group("stem", "field") == (stem, field)]
            cells = [cell for column in columns for cell in sample.filled(column)]
            counts = _all(sample.filled(columns[0]), _COUNT.fullmatch)
            if not counts and not any(map(_LIST.match, cells)):
                return columns
    return []


def texts_beside(sample: Sample, text: str) -> list[str]:
    """Where a row's text is sought, in order: only a long tweet has a `full_text` beside its `text`."""
    named = [name for name in candidates(sample, "text") if ranks(name)["text"] <= (0, 1)]
    named = [name for name in named if _holds_text(sample, name, {}) and (sample.filled(name) or "text" in plain(name))]
    return named if text in named else [text]


def _is_of_comments(column: str) -> bool:
    return re.match("comment(?!s)", plain(column)) is not None


def typed_links(sample: Sample) -> Iterator[tuple[str, str, str, str]]:
    """Where one column has whom or what a post refers to and another says how: a role, the two, and a word for it."""
    kinds = [column for name, column in sample.names.items() if _OF_KINDS.fullmatch(name)]
    for name, column in sample.names.items():
        if not (found := _OF_TARGETS.fullmatch(name)):
            continue
        by = "" if not name.endswith("id") else "_id" if names_accounts(found["what"]) else "_post"
        for kind in kinds:
            if any(re.search("|".join(_KINDS.values()), cell.lower()) for cell in sample.filled(kind)):
                yield from ((link + by, column, kind, f"(?i){word}") for link, word in _KINDS.items())
                break


def prose_columns(sample: Sample, least_words: float = 3) -> list[str]:
    """Those with sentences that differ from row to row, the wordiest first."""
    words = {name: _words(sample.filled(name)) for name in sample.columns}
    varied = (name for name in words if 2 * len(set(sample.filled(name))) > sample.height)
    return sorted((name for name in varied if words[name] >= least_words), key=lambda name: -words[name])


def account_columns(sample: Sample, text: str | None) -> list[str]:
    """Those that may hold authors, first those whose values the texts mention."""
    mentioned = _mentioned(sample, {"text": text} if text else {})
    names = [name for name in sample.columns if name != text and _holds_authors(sample, name, {})]
    names = [name for name in names if sample.filled(name) and not all(map(is_number, sample.filled(name)))]
    return sorted(names, key=lambda name: -len(mentioned & _handles(sample, name)))


def mentioned_column(sample: Sample, text: str) -> str | None:
    """The one full column whose values the texts mention: such values are the handles of people who write there."""
    mentioned = _mentioned(sample, {"text": text})
    full = (name for name in account_columns(sample, text) if len(sample.filled(name)) == sample.height)
    found = [name for name in full if len(mentioned & _handles(sample, name)) >= 2]
    return found[0] if len(found) == 1 else None


def handles_beside(sample: Sample, names: str, text: str) -> str | None:
    """The column with the handles of these display names: those that texts mention, or each post's own address."""
    addresses = (name for name in sample.columns if not ranks(name) and _all(sample.cells(name), _OWN_ADDRESS.match))
    for column in filter(None, (mentioned_column(sample, text), *addresses)):
        handles = [found[1] if (found := _OWN_ADDRESS.match(cell)) else cell for cell in sample.cells(column)]
        pairs = set(zip(handles, sample.cells(names), strict=True))
        if not ranks(column).keys() - {"author"} and len(pairs) == len(set(handles)):
            return column
    return None


def answering_column(sample: Sample, known: dict[str, str]) -> Iterator[tuple[str, str]]:
    """The role and name of any other column that mostly holds the ids of other rows, or their authors."""
    for role, own in ("reply_to_post", known.get("id")), ("reply_to", known.get("author")):
        for name in sample.columns if own else ():
            if name in known.values() or ranks(name).keys() - {"id"} or _OF_THREADS.search(plain(name)):
                continue
            owns = sample.cells(own or "")
            pairs = [
                (cell, mine) for cell, mine in zip(sample.cells(name), owns, strict=True) if cell not in ("", "0", "-1")
            ]
            others = {cell for cell, mine in pairs if cell != mine and not _COUNT.fullmatch(cell)} & set(owns)
            if len(others) >= 2 and 2 * sum(cell in others and cell != mine for cell, mine in pairs) > len(pairs):
                yield role, name


def thread_columns(sample: Sample) -> list[str]:
    """Those that may name the chat or thread within which posts are numbered."""
    names = (name for name in sample.columns if _OF_CHATS.fullmatch(plain(name)))
    return [name for name in names if len(sample.filled(name)) == sample.height]


def are_display_names(sample: Sample, column: str) -> bool:
    return _is_spaced(sample.filled(column)) or bool(re.search("(display|full|real|author)name", plain(column)))


def identifies(sample: Sample, ids: str, authors: str) -> bool:
    """Whether ids and authors go together one to one, but for a few renames and namesakes."""
    pairs = {pair for pair in zip(sample.cells(ids), sample.cells(authors), strict=True) if all(pair)}
    fewer = min(len({pair[side] for pair in pairs}) for side in (0, 1))
    return len(pairs) <= max(2 * fewer, 3) and not (len(pairs) == sample.height > 2 and fewer == 1)


def _mentioned(sample: Sample, known: dict[str, str]) -> set[str]:
    texts = sample.filled(known["text"]) if "text" in known else []
    return {handle.lower() for text in texts for handle in _MENTION.findall(text)}


def _handles(sample: Sample, name: str) -> set[str]:
    return {cell.lower().removeprefix("@") for cell in sample.filled(name)}


def _is_spaced(cells: list[str]) -> bool:
    return 10 * sum(" " in cell for cell in cells) > len(cells)


def _words(cells: list[str]) -> float:
    """The mean in a cell. Chinese and Japanese have about two characters to a word, and no spaces."""
    prose = [cell for cell in cells if not (re.match(RECORD, cell) or (len(cell) < 40 and _DATE.match(cell)))]
    words = (len(cell.split()) + len(re.findall("[\u3040-\u9fff]", cell)) / 2 for cell in prose)
    return sum(words) / max(len(cells), 1)


def _all(cells: list[str], test: Callable[[str], object]) -> bool:
    return bool(cells) and all(map(test, cells))


def _holds_values(sample: Sample, name: str, known: dict[str, str]) -> bool:
    return not sample.holds_records(name)


def _holds_text(sample: Sample, name: str, known: dict[str, str]) -> bool:
    cells = sample.filled(name)
    if sample.holds_records(name) or _all(cells, lambda cell: is_number(cell) or _COUNT.fullmatch(cell)):
        return False
    return ranks(name)["text"][1] < _PLAIN_TEXTS or _words(cells) > 1


def _holds_authors(sample: Sample, name: str, known: dict[str, str]) -> bool:
    cells = sample.filled(name)
    if sample.holds_records(name) or _all(cells, lambda cell: cell.lower() in ("true", "false") or _DATE.match(cell)):
        return False
    if ranks(name).get("author", (0, _UNCHECKED_AUTHORS))[1] < _UNCHECKED_AUTHORS:
        return True
    return _words(cells) < 4 and (len(set(cells)) > 1 or len(cells) < 3)


def _holds_author_ids(sample: Sample, name: str, known: dict[str, str]) -> bool:
    if sample.holds_records(name) or "author" not in known:
        return not sample.holds_records(name)
    if plain(name) == "channelid":  # as often where they wrote as who wrote
        return len(set(zip(sample.cells(name), sample.cells(known["author"]), strict=True))) == len(
            {*sample.cells(name)}
        )
    return identifies(sample, name, known["author"])


def _holds_times(sample: Sample, name: str, known: dict[str, str]) -> bool:
    """Under such names, exports also keep a time of day with no date."""
    cells = sample.filled(name)
    timeless = _all(cells, lambda cell: re.fullmatch(r"\d\d?(:\d\d)+|\D*", cell))
    return not timeless and not re.fullmatch(f"{_OWN}(at|on|utc)?", plain(name))


def _holds_tags(sample: Sample, name: str, known: dict[str, str]) -> bool:
    return not _all(sample.filled(name), _COUNT.fullmatch)


def _holds_links(sample: Sample, name: str, known: dict[str, str]) -> bool:
    """Under such names, exports also keep counts and flags. Small numbers may be ids if the file's own are such."""
    cells = [cell for cell in sample.filled(name) if cell not in ("-1", "-1.0")]
    if _all(cells, lambda cell: cell.startswith("{")):
        return False  # its fields are columns too
    if not _all(cells, _COUNT.fullmatch) or plain(name).endswith(("id", "idstr")):
        return not _all(cells, lambda cell: cell.lower() in ("true", "false"))
    own = {cell for role in ("author", "author_id", "id") if role in known for cell in sample.filled(known[role])}
    if "mentions" in ranks(name):
        own = {cell for cell in sample.filled(known.get("author", name)) if is_number(cell)}
    return not {cell.removesuffix(".0") for cell in own}.isdisjoint(cell.removesuffix(".0") for cell in cells)


_CHECKS = {
    "text": _holds_text,
    "author": _holds_authors,
    "author_id": _holds_author_ids,
    "time": _holds_times,
    "hashtags": _holds_tags,
}

"""Which two columns of a table are the ends of its links.

Names propose a pair, and the cells must bear it out: ends hold ids, and ids of people turn up at both ends. Where the
evidence is weak the user is asked, since a wrong network looks like a right one.
"""

import re
from collections.abc import Callable
from functools import partial
from itertools import combinations, pairwise

import numpy as np

from coterie.core.shown_text import quoted
from coterie.errors import InputError, OptionError, spelled
from coterie.readers.options import ReadOptions
from coterie.readers.tables.cells import is_missing, is_number
from coterie.readers.tables.ids import Coder
from coterie.readers.tables.previews import first_rows, to_type
from coterie.readers.tables.table import Table

Shared = Callable[[int, int], bool]  # whether two columns have ids in common, over all rows

_ENDS = {  # the word for where a link starts, and those for where it then ends
    "source": ("target", "destination", "dest", "sink", "cible"),
    "from": ("to",),
    "src": ("dst", "dest", "trg", "tgt", "target"),
    "follower": ("followee", "followed", "following", "friend", "leader", "user", "account"),
    "sender": ("receiver", "recipient"),
    "origin": ("destination", "target"),
    "ego": ("alter",),
    "citing": ("cited",),
    "retweeter": ("retweeted", "retweetee"),
    "user": ("friend", "follows", "following", "followee", "followed"),
    "startnode": ("endnode",),
    "startid": ("endid",),
    "who": ("whom",),
    "quelle": ("ziel",),
    "von": ("nach",),
    "origen": ("destino",),
    "origem": ("destino",),
    "origine": ("destination", "destinazione"),
    "bron": ("doel",),
}
NUMBERED = re.compile(r"(node|vertex|user|userid|person|actor|id|nodeid|name|character|account|author|v|x)(1|a)(id)?")
WEIGHTS = ("weight", "weights", "edgeweight", "linkweight", "wt", "w", "strength", "count", "frequency", "value")
_ARROWS = ("->", "-->", "=>", ">", "→", "-", "--", "<->")

# Names of columns whose numbers are amounts, and of those that belong to a link but cannot be an end.
_AMOUNT = re.compile(
    r".*((?<!ac)count|total|score|rating|amount|degree|karma)s?|(num|numberof|total)(?!ber$).+|n|age|year|size"
    r"|.*(follower|following|friend|like|favou?rite|retweet|share|view|comment|post|tweet|vote)s"
    r"|replies|statuses"
)
_POST = re.compile(r".*(tweet|status|post|comment|message|video|conversation|thread)(id|idstr|url)")
_TIME = re.compile(r"t|ts|.*(date|time|timestamp)|created.*|published.*")
_DATE = re.compile(
    r"(?i)\d{4}([-/.])\d\d?\1\d\d?([T ].*)?|\d\d?([-/.])\d\d?\3\d{4}( .*)?|\d\d?/\d\d?/\d\d( .*)?"
    r"|(.* )?\d\d?:\d\d:\d\d([ .+Z].*)?"
    r"|(\d\d? )?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.? (\d\d?,? )?\d{4}"
)
_FRACTION = re.compile(r"[+-]?\d{0,3}[.,]\d*[1-9]\d*")  # with more digits before the mark, it may be arXiv's id
_LIST = re.compile(r"(?s)\[(['\"{].*|[\d, ]*)\]|\{['\"].*\}|c\(.*\)")
_ACCOUNTS = ("username", "screenname", "handle", "name", "account", "author", "user")
_TRUTHS = ("true", "false")
_WORDS_IN_A_NAME, _LETTERS_IN_A_NAME = 4, 100
_LEAST_SHARED = 0.02  # of the ids in the column with fewer; a name that is also a town is no evidence
_FEW_TYPES = 4  # a third column with no more values than this gives the links' types
_MANY_ROWS = 10  # from here on it means something that a column never repeats


def named_ends(names: list[str]) -> tuple[int, int] | None:
    """The positions of two plain names such as `source` and `target`, `fromid` and `toid`, `node1` and `node2`."""
    return next(iter(_named_pairs(names)), None)


def _named_pairs(names: list[str]) -> list[tuple[int, int]]:
    """All such pairs, the likeliest first. `followers_count` and `friends_count` are none."""
    positions = {name: at for at, name in reversed(list(enumerate(names)))}
    pairs = [
        (name != start, not name.endswith("id"), at, positions[other])
        for at, name in enumerate(names)
        for start, other in _counterparts(name)
        if other in positions and not re.search(r"(?<!ac)count$", name)
    ]
    return [pair[2:] for pair in sorted(pairs)]


def _counterparts(name: str) -> list[tuple[str, str]]:
    if found := NUMBERED.fullmatch(name):
        return [(name, found[1] + {"1": "2", "a": "b"}[found[2]] + (found[3] or ""))]
    stem = name.removesuffix("id").removesuffix("name")  # of `user_from_id`
    starts = [start for start in _ENDS if name.startswith(start) or name.endswith(start) or stem.endswith(start)]
    return [(start, name.replace(start, end, 1)) for start in starts for end in _ENDS[start]]


def link_ends(table: Table, options: ReadOptions, shared: Shared | None = None) -> tuple[int, int]:
    """The positions of the source and the target. A column that the user names is taken as it is."""
    if len(table.columns) < 2:
        raise table.fault(
            table.grid.head[0].line if table.grid.head else 1,
            "one column, but a link has two ends; separate them by a comma, semicolon, tab or space",
        )
    source = None if options.source is None else table.chosen("source", options.source)
    target = None if options.target is None else table.chosen("target", options.target)
    if source is not None and source == target:
        raise OptionError(
            f"{spelled('source')} and {spelled('target')} both name {quoted(table.columns[source])}; name two columns"
        )
    if source is not None and target is not None:
        return source, target
    evidence = _Evidence(table, shared or partial(_shared_in_table, table))
    named = _named_pairs(table.plain_names) or _around_a_relation(table)
    # Those that are likeliest to be ends come first.
    order = sorted(range(len(table.columns)), key=lambda at: table.is_index(at) or table.plain_names[at] in WEIGHTS)
    if len(order) == 2:
        order.sort()
    if source is None and target is None:
        return _guessed(table, evidence, named, (order[0], order[1]))
    given, likely = (source, target), named[0] if named else ()
    if source is None:
        source = next(at for at in (*likely, *order) if at != target)
    if target is None:
        target = next(at for at in (*likely[::-1], *order) if at != source)
    if doubt := evidence.not_ids(target if given[1] is None else source, (source, target)):
        raise evidence.question(doubt, (source, target))
    return source, target


def _around_a_relation(table: Table) -> list[tuple[int, int]]:
    """The kind of link may stand between its ends, as in `a -> b` and in Cytoscape's SIF."""
    if len(table.columns) < 3 or not table.sample:
        return []
    return [(0, 2)] if table.name.endswith(".sif") or all(row[1] in _ARROWS for row in table.sample) else []


def _guessed(
    table: Table, evidence: "_Evidence", named: list[tuple[int, int]], first_two: tuple[int, int]
) -> tuple[int, int]:
    pairs = named or [first_two]
    if "weight" in (table.plain_names[at] for at in pairs[0]):
        raise InputError(f"{table.name} has the columns {table.listed()}, but a link has two ends; add the other")
    doubts = []
    for pair in pairs[:_MANY_ROWS]:
        doubt = evidence.not_ids(pair[0], pair) or evidence.not_ids(pair[1], pair)
        if not (doubt := doubt or (evidence.against_named(pair) if named else evidence.against_unnamed(pair))):
            return pair
        doubts.append(doubt)
    raise evidence.question(doubts[0], pairs[0])


class _Evidence:
    """What a table's first rows show. All rows are read only to learn what those leave in doubt."""

    def __init__(self, table: Table, shared: Shared) -> None:
        self._table, self._shared = table, shared
        self._rows = [row for row in table.sample if row[: table.width] != table.header]

    def not_ids(self, at: int, pair: tuple[int, int]) -> str | None:
        """What is wrong with this column as an end."""
        held = self._content(at)
        if held == "text" and self._share(*pair):  # titles of papers, or long names
            return None
        if held == "fractions" and self._table.plain_names[:2] == ["source", "target"] and self._share(*pair):
            return None  # numbered like sections
        return held and f"{self._name(at)} holds {held}, not ids"

    def against_named(self, pair: tuple[int, int]) -> str | None:
        """Two names alone may meet by chance, as `source` (a phone) and `target` (a label) do beside a text."""
        others = [at for at in self._others(pair) if self._content(at) == "text"]
        unlike = self._is_numeric(pair[0]) != self._is_numeric(pair[1]) and not self._holds_hashtags(pair)
        counted = self._table.plain_names[pair[1]].endswith(("following", "follows", "friend"))
        account = self._table.position(*_ACCOUNTS)
        if counted and self._is_numeric(pair[1]) and account not in (None, *pair) and self._never_repeats(account or 0):
            return f"{self._name(account or 0)} never repeats, as in a table of people"
        authored = account not in (None, *pair)
        if (others and (unlike or authored or not self._cells(pair[0]))) or (unlike and counted):
            return None if self._share(*pair) else self._apart(pair)
        return None

    def against_unnamed(self, pair: tuple[int, int]) -> str | None:
        """The first two columns, which nothing but their place proposes."""
        table, others = self._table, self._others(pair)
        if not self._rows or self._holds_hashtags(pair):
            return None
        if table.header is None and len(table.columns) > 2 and (doubt := self._key_before_ends()):
            return doubt
        if table.header is None and not others and self._is_numeric(pair[0]) and self._is_numeric(pair[1]):
            return None  # a plain numeric list
        following = range(max(pair) + 1, len(table.columns[:100]))
        if third := next((at for at in following if self._holds_further_ids(at, pair)), None):
            return f"{self._name(third)} holds the same ids as the two before it"
        unique = next((at for at in pair if self._never_repeats(at)), None)
        if others and unique is not None and (len(self._rows) >= _MANY_ROWS or table.plain_names[unique] == "id"):
            return f"{self._name(unique)} never repeats, as in a table of people or posts"
        unlike = self._is_numeric(pair[0]) != self._is_numeric(pair[1])
        of_posts = any(_POST.fullmatch(table.plain_names[at]) for at in pair)
        return self._apart(pair) if (unlike or others or of_posts) and not self._share(*pair) else None

    def question(self, doubt: str, pair: tuple[int, int]) -> InputError:
        """The error that shows the rows, and the options for the likeliest reading."""
        table = self._table
        # The pair in doubt is offered only where there is no other.
        likeliest = self._likeliest() or (pair if len(table.columns) == 2 else None)
        source, target = map(self._option, likeliest) if likeliest else ("COLUMN", "COLUMN")
        cure = f"if it lists links, name their ends and {to_type(source=source, target=target)}"
        if texts := [at for at in range(len(table.columns)) if self._content(at) == "text"]:
            text = self._option(max(texts, key=lambda at: sum(map(len, self._cells(at)))))
            cure = f"if it holds posts, name their authors and {to_type(text=text, author='COLUMN')}; {cure}"
        return InputError(
            f"cannot tell which columns of {table.name} are the ends of links: {doubt}. "
            f"It starts {first_rows(table)}; {cure}"
        )

    def _likeliest(self) -> tuple[int, int] | None:
        """The two columns of ids that have most in common."""
        held = {at: set(self._cells(at)) for at in range(len(self._table.columns[:100])) if not self._content(at)}
        pairs = combinations((at for at, cells in held.items() if len(cells) > 1 and not self._table.is_index(at)), 2)
        best = max(pairs, key=lambda pair: len(held[pair[0]] & held[pair[1]]), default=None)
        return best if best and 4 * len(held[best[0]] & held[best[1]]) >= max(len(held[at]) for at in best) else None

    def _content(self, at: int) -> str | None:
        """What most of a column's cells are, if not ids."""
        cells, name = self._cells(at), self._table.plain_names[at]
        tests: dict[str, Callable[[str], object]] = {
            "dates": lambda cell: (len(cell) < 50 and _DATE.fullmatch(cell)) or (timed and is_number(cell)),
            "counts": lambda cell: counted and is_number(cell) and len(cell) < 10,
            "fractions": lambda cell: len(cell) < 30 and _FRACTION.fullmatch(cell),
            "lists": _LIST.fullmatch,
            "true or false": lambda cell: cell.lower() in _TRUTHS,
            "text": _is_prose,
        }
        timed, counted = name != "t" and _TIME.fullmatch(name), _AMOUNT.fullmatch(name)
        most = (held for held, test in tests.items() if 2 * sum(bool(test(cell)) for cell in cells) > len(cells))
        return next(most, "text" if 4 * sum(map(_mentions, cells)) > len(cells) else None)

    def _key_before_ends(self) -> str | None:
        """A row's number or time may stand before its ends, as in `t i j` lists of contacts."""
        first, second, third = (self._cells(at) for at in range(3))
        if len(first) < 3 or not all(cell.isascii() and cell.isdecimal() and len(cell) < 20 for cell in first):
            return None
        steps = {int(later) - int(earlier) for earlier, later in pairwise(first)}
        if 3 * len({*second} & {*third}) < max(len({*second}), len({*third}), 4) or second == third:
            return None
        apart, long = {*first}.isdisjoint(second), len(first) > 2 * _MANY_ROWS
        if steps == {1} and int(first[0]) < 2 and (apart or (long and len({*second}) < len(second))):
            return "column 1 numbers the rows"
        if min(steps) >= 0 and len({*third}) > _MANY_ROWS and int(first[0]) > max(map(_size, second + third)) > 0:
            return "column 1 rises like a time, and the next two have ids in common"
        return None

    def _holds_further_ids(self, at: int, pair: tuple[int, int]) -> bool:
        """Whether a column of words names, mostly, a third person of those who are at the ends."""
        people = {row[end] for row in self._rows for end in pair}
        thirds = [row[at] in people for row in self._rows if row[at] and row[at] not in (row[pair[0]], row[pair[1]])]
        return not self._is_numeric(at) and 2 * sum(thirds) > len(thirds)

    def _others(self, pair: tuple[int, int]) -> list[int]:
        """The columns that a list of links does not explain: all but ends, row labels, weights and times."""
        table = self._table
        unnamed = table.header is None or all(name.isdecimal() for name in table.plain_names if name)
        return [
            at
            for at, name in enumerate(table.plain_names[:100])
            if at not in pair and not table.is_index(at) and name not in WEIGHTS and self._cells(at)
            if self._content(at) not in ("dates", "lists") and not (unnamed and self._is_numeric(at))
            if not (unnamed and at == 2 and len({*self._cells(at)}) <= _FEW_TYPES and not self._content(at))
        ]

    def _cells(self, at: int) -> list[str]:
        return [row[at] for row in self._rows if not is_missing(row[at])]

    def _is_numeric(self, at: int) -> bool:
        return 2 * sum(map(is_number, cells := self._cells(at))) > len(cells)

    def _never_repeats(self, at: int) -> bool:
        return len({*self._cells(at)}) == len(self._rows) > 1 and not self._is_chain(at)

    def _is_chain(self, at: int) -> bool:
        """Names that never repeat in one column, as in a tree, are people still if they recur in its neighbour."""
        return not self._is_numeric(at) and any(
            overlap({*self._cells(at)}, {*self._cells(other)})
            for other in (at - 1, at + 1)
            if 0 <= other < len(self._table.columns) and self._table.plain_names[at] != "id"
        )

    def _holds_hashtags(self, pair: tuple[int, int]) -> bool:
        cells = self._cells(pair[1])
        return 2 * sum(cell.startswith("#") for cell in cells) > len(cells)

    def _share(self, source: int, target: int) -> bool:
        return overlap({*self._cells(source)}, {*self._cells(target)}) or self._shared(source, target)

    def _apart(self, pair: tuple[int, int]) -> str:
        return f"{self._name(pair[0])} and {self._name(pair[1])} have no ids in common"

    def _name(self, at: int) -> str:
        return self._table.columns[at] if self._table.header is None else quoted(self._table.columns[at])

    def _option(self, at: int) -> str | int:
        """A column as an option names it."""
        name = self._table.columns[at]
        return name if self._table.plain_names[at] and name.isprintable() and len(name) < 60 else at + 1


def _size(cell: str) -> int:
    return int(cell) if cell.isascii() and cell.isdecimal() and len(cell) < 20 else 0


def _is_prose(cell: str) -> bool:
    """More words than a name has, or more letters; an address may be long, and is an id."""
    return sum("@" not in word for word in cell.split()) > _WORDS_IN_A_NAME or (
        len(cell) > _LETTERS_IN_A_NAME and not cell.isascii()
    )


def _mentions(cell: str) -> bool:
    """Whether a cell has a handle among other words. Only some of a table's texts will."""
    marked = [word[0] == "@" for word in cell.split() if word.removeprefix("@")[:1].isalnum()]
    return any(marked) and not all(marked)


def overlap(sources: set[str], targets: set[str]) -> bool:
    """Whether the ids of two columns have more in common than a coincidence."""
    return len(sources & targets) > _LEAST_SHARED * min(len(sources), len(targets))


def _shared_in_table(table: Table, source: int, target: int) -> bool:
    coder = Coder(2)
    for chunk in table.chunks([source, target]):
        coder.add(chunk, [source, target])
    ends = coder.finish(table)
    filled = (ends[0].texts != "").to_numpy()
    starts, stops = (filled & (np.bincount(end.codes, minlength=len(filled)) > 0) for end in ends)
    return bool((starts & stops).sum() > _LEAST_SHARED * min(starts.sum(), stops.sum()))

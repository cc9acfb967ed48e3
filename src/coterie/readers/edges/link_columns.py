"""The header of a table of links, its column of weights, and what the summary says of the columns."""

import re
from dataclasses import replace
from typing import NamedTuple

from coterie.core.shown_text import quoted
from coterie.errors import InputError, spelled
from coterie.readers.edges.link_ends import NUMBERED, WEIGHTS, Shared, link_ends, named_ends
from coterie.readers.edges.link_types import says_something, type_columns
from coterie.readers.edges.time_column import hashtags_column, time_column
from coterie.readers.options import ReadOptions
from coterie.readers.tables.cells import is_number, plain_name
from coterie.readers.tables.table import Knows, Table, heads_row_labels

_LETTERS = (["u", "v"], ["i", "j"], ["a", "b"], ["x", "y"], ["0", "1"])
_EDGE_DATA = re.compile(r"\{('.*)?\}")
# The end of a name for a column of people, such as `parent_author` or `retweet_screen_name`.
_OF_PEOPLE = re.compile(
    r"(user|author|account|handle|screenname|name|person|member|owner|poster|commenter|replier|retweeter|speaker"
    r"|mention(ed|er)?|repl(y|ied)to|retweeted|parent|child|friend|follow(er|ing)|contact|calle[re]"
    r"|^(left|right|head|tail))s?(id)?[12]?$"
)
# Names that tell only that a column holds ids, or where it stands: `pid`, `giver_id`, `GiverID`, `col1`.
_OF_IDS = re.compile(r"(?i:[a-z]?id\d?|.*[ _.]id\d?|(col|column|field|var)[ _]?\d)|.*[a-z]I[Dd]\d?")
_DOER_AND_OTHER = re.compile(r"(\w{3,})[eo]r \1ee")  # `mentor,mentee`
_KONECT = ("sym", "asym", "bip")


class LinkColumns(NamedTuple):
    source: int
    target: int
    weight: int | None
    notes: tuple[str, ...]


def knows_links(options: ReadOptions) -> Knows:
    """Whether a row is the header of a table of links."""
    given = [str(name) for name in (options.source, options.target, options.weight) if name is not None]
    wanted = {plain_name(name) for name in given if not name.isdecimal()}

    def knows(row: list[str], below: list[list[str]]) -> bool:
        names = [plain_name(cell) for cell in row]
        if wanted and wanted <= set(names):
            return True
        if len(row) > 2 and heads_row_labels(row, below):
            return True
        ends = named_ends(names) or ((0, 1) if names[:2] in _LETTERS else None)
        if ends is None:
            return _names_two_people(row, below)
        could_be_ids = len(names[ends[0]]) == 1 or NUMBERED.fullmatch(names[ends[0]])
        shapes = {shape(cell) for cells in below if cells != row for cell in cells[: max(ends) + 1]}
        return not could_be_ids or (shape(row[ends[0]]) not in shapes and (bool(below) or len(row[ends[0]]) > 5))

    return knows


def _names_two_people(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row starts with two words for people, as `author,parent_author` does, and the ids below are unlike."""

    def is_word(cell: str) -> bool:
        return bool(_OF_PEOPLE.search(plain_name(cell)) or _OF_IDS.fullmatch(cell))

    if len(row) < 2 or not (all(map(is_word, row[:2])) or _DOER_AND_OTHER.match(" ".join(map(plain_name, row[:2])))):
        return False
    ids = [cell for cells in below if cells != row for cell in cells[:2]]
    return set(row[:2]).isdisjoint(ids) and 2 * sum(map(is_word, ids)) < len(ids)


def shape(cell: str) -> str:
    """What `user1` and `user27` have in common, and also `a` and `b`."""
    return "a" if len(cell) == 1 and cell.isalpha() else re.sub(r"\d+", "0", cell)


def konect_kind(table: Table) -> str | None:
    """`sym`, `asym` or `bip`, from the first line of a KONECT file."""
    words = table.grid.comments[0].cells if table.grid.comments else []
    return words[0] if words and words[0] in _KONECT else None


def holds_edge_data(table: Table, column: int) -> bool:
    """Whether a column has the dictionaries that NetworkX writes."""
    return bool(table.sample) and _EDGE_DATA.fullmatch(table.sample[0][column]) is not None


def link_columns(table: Table, options: ReadOptions, shared: Shared | None = None) -> LinkColumns:
    time = time_column(table, options)
    if time == 0 and len(table.columns) > 2 and not (options.source or options.target or named_ends(table.plain_names)):
        options = replace(options, source="2", target="3")
    source, target = link_ends(table, options, shared)
    if time in (source, target):
        raise InputError(
            f"{quoted(table.columns[time])} of {table.name} is both the time and an end of its links; "
            f"name the columns with {spelled('time')}, {spelled('source')} and {spelled('target')}"
        )
    weight, remark = _weight(table, options, (source, target))
    if weight == time:
        weight = None
    names = [name if table.header is None else quoted(name) for name in table.columns]
    weighed = "" if weight is None else f", weighted by {names[weight]}"
    types = [at for at in type_columns(table, (source, target, weight)) if says_something(table, at)]
    weighed += "".join(f", typed by {names[at]}" for at in types)
    tags = None if time is None else hashtags_column(table, options)
    if time is not None:
        weighed, remark = f"{weighed}, dated by {names[time]}", []
    unused = [name for at, name in enumerate(names) if at not in (source, target, weight, time, tags, *types)]
    others = f"; not used: {', '.join(unused[:5])}{', …' * (len(unused) > 5)}" if unused else ""
    choice = f"{'No header; l' if table.header is None else 'L'}inks run from {names[source]} to {names[target]}"
    plain = table.plain_names == ["source", "target", "weight"][: len(names)] and (source, target) == (0, 1)
    remark += _first_row_in_doubt(table, source, target) if options.header is None else []
    return LinkColumns(source, target, weight, (*([] if plain else [f"{choice}{weighed}{others}."]), *remark))


def _first_row_in_doubt(table: Table, source: int, target: int) -> list[str]:
    """Two words that never recur may be people, or a header: nothing tells `giver,taker` from `david,sid`."""
    if table.header is not None or len(table.sample) < 2 or any(map(is_number, table.sample[0])):
        return []
    first, *below = ((row[source], row[target]) for row in table.sample)
    if not set(first).isdisjoint(cell for row in below for cell in row):
        return []
    link = " to ".join(map(quoted, first))
    return [f"The first row was taken as a link, from {link}; if it names the columns, give {spelled('header', True)}."]


def _weight(table: Table, options: ReadOptions, ends: tuple[int, int]) -> tuple[int | None, list[str]]:
    """The column of weights, and a remark on one that was passed over."""
    if options.unweighted:
        return None, []
    rest = [at for at in range(len(table.columns)) if at not in ends]
    if rest and holds_edge_data(table, rest[0]) and table.header is None:
        return rest[0], []
    if options.weight is not None:
        if (weight := table.chosen("weight", options.weight)) in ends:
            raise InputError(f"{quoted(table.columns[weight])} of {table.name} is an end of its links, not a weight")
        return weight, []
    if table.header is not None and table.plain_names != ["", "0", "1", "2"][-len(table.columns) :]:
        named = (at for name in WEIGHTS for at in rest if table.plain_names[at] == name)
        return next((at for at in named if table.plain_names[at] == "weight" or _is_numeric(table, at)), None), []
    if rest and konect_kind(table):
        return rest[0], []
    rest = [at for at in rest if not table.is_index(at)]
    if len(rest) != 1 or rest[0] < max(ends) or not _is_numeric(table, rest[0]):
        return None, []
    if all(_is_time(row[rest[0]]) for row in table.sample if row[rest[0]]):
        return None, [
            f"Column {rest[0] + 1} looks like times; if it holds weights, give {spelled('weight', rest[0] + 1)}."
        ]
    return rest[0], []


def _is_numeric(table: Table, column: int) -> bool:
    """Whether most cells are numbers, so that one which is not is a slip to report."""
    cells = [row[column] for row in table.sample if row[column]]
    return bool(cells) and 2 * sum(map(is_number, cells)) >= len(cells)


def _is_time(cell: str) -> bool:
    """A year, a date in digits or with dots, or the seconds (or less) since 1970."""
    return re.fullmatch(r"(19|20)\d\d(\d{4})?|\d{9,19}(\.\d+)?|\d+\.\d+\.\d+|\d\.\d+[eE]\+(09|1\d)", cell) is not None

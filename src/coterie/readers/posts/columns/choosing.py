"""Whether a table is posts, and which column has which role: by the options, else a layout, else a guess."""

import re
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from coterie.errors import InputError, spelled
from coterie.readers.edges.link_ends import named_ends
from coterie.readers.options import ROLE_OPTIONS, ReadOptions
from coterie.readers.posts.columns import guessing
from coterie.readers.posts.columns.flattened import holds_platform_records
from coterie.readers.posts.columns.layouts import LAYOUTS, OWN, Layout
from coterie.readers.posts.columns.sample import Sample, plain
from coterie.readers.posts.columns.values import is_a_name
from coterie.readers.posts.rows import LINK_FIELDS, Recall
from coterie.readers.tables.cells import is_number
from coterie.readers.tables.previews import first_rows, to_type

_GUESSED = (
    *("text", "author", "author_id", "author_name", "id", "time", "whole_text", "hashtags", "mentions"),
    "mention_ids",
    *(f"{link}{by}" for link in LINK_FIELDS for by in ("", "_id", "_post")),
)
_COUNTED_ENDS = re.compile("count|num|followers|friends|following$")
_SENTENCE = 5  # words


class Pick(NamedTuple):
    """A column, for the rows in which the cell of the `judge` matches."""

    column: str
    judge: str | None = None
    pattern: str = ""
    further: tuple[str, ...] = ()  # columns with the other items of a list


@dataclass(eq=False)
class Roles:
    picks: dict[str, list[Pick]]
    layout: Layout | None = None
    display_names: bool = False  # whether the authors are such, and not handles
    spaced: bool = False  # whether a name may have spaces
    other_ids: list[str] = field(default_factory=list)  # columns that may be the post's id; the values will decide
    threads: list[str] = field(default_factory=list)  # columns within whose values those ids may be unique
    unsure: set[str] = field(default_factory=set)  # roles of links that may hold accounts or posts

    def first(self) -> dict[str, str]:
        """The usual column of each role: the first that counts in every row, if any does."""
        return {role: min(picks, key=lambda pick: bool(pick.judge)).column for role, picks in self.picks.items()}

    def columns(self) -> list[str]:
        picks = chain.from_iterable(self.picks.values())
        named = (name for pick in picks for name in (pick.column, pick.judge, *pick.further) if name)
        return list(dict.fromkeys([*named, *self.other_ids, *self.threads]))


def layout_of(sample: Sample) -> Layout | None:
    def has(sign: str) -> bool:
        name, _, pattern = sign.partition("=")
        column = sample.names.get(plain(name))
        return column is not None and (not pattern or any(re.search(pattern, cell) for cell in sample.filled(column)))

    return next(
        (layout for layout in LAYOUTS if any(all(map(has, signs.split())) for signs in layout.signs.split(" | "))), None
    )


def knows_posts(header: list[str], _: list[list[str]]) -> bool:
    """Whether a row has the names of a table of posts."""
    if any(" " in name and len(name) > 40 for name in header):
        return False
    roles = {role for name in header[:500] for role in guessing.ranks(name)}
    named = "text" in roles and not roles.isdisjoint(("author", "author_id"))
    return named or any(map(guessing.is_sure_text, header[:500])) or layout_of(Sample("", header, [])) is not None


def are_posts(sample: Sample) -> bool:
    """Whether to read a table as posts, or at least to ask how: it is no table of links."""
    layout = layout_of(sample)
    known = _found(sample, layout, {}).first()
    text, author = known.get("text"), known.get("author", known.get("author_id"))
    if layout and text:
        return not layout.lists_links
    if holds_platform_records(sample):
        return True
    if ends := _link_ends(sample):  # as `from_user` and `to_user` are, in exports of tweets
        if not text or ends[0] != author:
            return False
        return (guessing.is_sure_text(text) and plain(ends[0]) != "from") or "" in sample.cells(ends[1])
    if (text and guessing.is_sure_text(text)) or (author and (text or "also_mentioned" in known)):
        return True
    prose = guessing.prose_columns(sample, _SENTENCE)
    if not (text or prose) or _has_linked_columns(sample):
        return False
    return bool(prose or author or guessing.prose_columns(sample, 2))


def _link_ends(sample: Sample) -> list[str]:
    """Columns that are named as the ends of links, unless they are empty or count followers."""
    ends = [sample.columns[at] for at in named_ends([plain(name) for name in sample.columns]) or ()]
    counted = any(_COUNTED_ENDS.search(plain(end)) and all(map(is_number, sample.filled(end))) for end in ends)
    return [] if counted or (sample.height and not any(map(sample.filled, ends))) else ends


def _has_linked_columns(sample: Sample) -> bool:
    """Whether the first two columns have values in common, as the ends of links do. The header may be a row."""
    if len(sample.columns) < 2:
        return False
    first, second = ({name, *sample.filled(name)} for name in sample.columns[:2])
    return not first.isdisjoint(second) and set(sample.columns[:2]).isdisjoint(guessing.candidates(sample, "id"))


def roles_of(sample: Sample, options: ReadOptions) -> Roles:
    given = {role: getattr(options, option) for option, role in ROLE_OPTIONS.items()}
    named = {role: option for option, role in ROLE_OPTIONS.items()}
    chosen = {role: sample.chosen(named[role], name) for role, name in given.items() if name is not None}
    roles = _found(sample, layout_of(sample), chosen)
    if roles.picks.keys().isdisjoint(("author", "author_id")):
        raise _question(sample, "author", roles)
    if not any(
        role.startswith(("text", "hashtags", "mention", "also_mentioned", *LINK_FIELDS)) for role in roles.picks
    ):
        raise _question(sample, "text", roles)
    if "time" not in roles.picks and (options.since is not None or options.until is not None):
        raise InputError(f"{sample.name} has no date column to cut by; give {spelled('time')} one of {sample.listed()}")
    return roles


def _found(sample: Sample, layout: Layout | None, chosen: dict[str, str]) -> Roles:
    picks = {
        role: found for role, names in (layout.roles if layout else {}).items() if (found := _picks(sample, names))
    }
    if layout and "author" not in layout.roles and "author_name" in picks:
        picks["author"] = picks.pop("author_name")
    roles = Roles(picks, layout, display_names=layout is not None and "author" not in layout.roles)
    _overrule(roles, sample, chosen)
    if layout is not OWN:
        _guess(roles, sample, chosen)
    known = roles.first()
    if (
        "author" not in picks
        and "author_name" in picks
        and ("author_id" not in picks or layout or "author_name" in chosen)
    ):
        picks["author"], roles.display_names = picks.pop("author_name"), True
    if "author" not in picks and "author_id" in picks:
        picks["author"] = picks["author_id"]
    if layout is None and chosen.keys().isdisjoint(("author", "author_name")):
        _prefer_handles(roles, sample)
    if author := roles.first().get("author"):
        roles.spaced = any(" " in cell and is_a_name(cell) for cell in sample.filled(author))
        roles.display_names |= layout is None and guessing.are_display_names(sample, author)
    if layout is not OWN:
        guessed = {
            role for role in known if not layout or role in chosen or not _picks(sample, layout.roles.get(role, ""))
        }
        links = (role for link in LINK_FIELDS for role in (link, f"{link}_post") if role in guessed)
        roles.unsure = {role for role in links if not guessing.names_accounts(known[role])}
        if "id" in guessed and "id" not in chosen:
            ids = guessing.candidates(sample, "id")
            roles.other_ids = [name for name in ids if name == known["id"] or name not in known.values()]
            roles.threads = guessing.thread_columns(sample)
    return roles


def _prefer_handles(roles: Roles, sample: Sample) -> None:
    """With display names for authors, whoever is also mentioned would be two people."""
    names, text = map(roles.first().get, ("author", "text"))
    if not (names and text and guessing.are_display_names(sample, names)):
        return
    if (handles := guessing.handles_beside(sample, names, text)) and handles != names:
        roles.picks |= {"author": [Pick(handles)], "author_name": [Pick(names)]}
        roles.display_names = False


def _picks(sample: Sample, names: str) -> list[Pick]:
    picks = []
    for name, judge, pattern in re.findall(r"([^\s?]+)(?:\?([^\s=]+)=(\S+))?", names):
        column, judging = sample.find(name), sample.find(judge) if judge else None
        if column and (judging or not judge or re.search(pattern, "")):
            picks.append(Pick(column, judging, pattern))
    # A column of records is better read by the field that the layout names too.
    return [pick for pick in picks if pick == picks[0] or not sample.holds_records(pick.column)]


def _overrule(roles: Roles, sample: Sample, chosen: dict[str, str]) -> None:
    picks, known = roles.picks, roles.first()
    for role, column in chosen.items():
        if column == known.get(role):
            continue
        picks[role] = [Pick(column)]
        for other in f"{role}_id", f"{role}_post", "mention_ids" if role == "mentions" else "":
            picks.pop(other, None)
        if role == "author":
            roles.display_names = False
    if "author_id" in chosen:
        picks["author_id"] = [Pick(chosen["author_id"])]


def _guess(roles: Roles, sample: Sample, chosen: dict[str, str]) -> None:
    """Fill the roles that are open. A link that a layout or an option gives in one way is sought in no other."""
    picks = roles.picks
    given = tuple(link for link in LINK_FIELDS if any(role.startswith(link) for role in picks))
    given += ("mention",) if any("mention" in role for role in picks) else ()
    if roles.layout and roles.layout.recall == Recall.AUTHOR:  # these platforms list neither
        given += ("mention", "hashtags")
    elif roles.layout and "hashtags" in roles.layout.roles:  # its `tags` are an analyst's labels
        given += ("hashtags",)
    for role in _GUESSED:
        if role not in picks and not role.startswith(given) and (name := guessing.guess(sample, role, roles.first())):
            picks[role] = list(map(Pick, guessing.texts_beside(sample, name) if role == "text" else [name]))
    for role, numbered_role in ("hashtags", "hashtags"), ("mentions", "also_mentioned"):  # the text may have more
        columns = [] if role.startswith(given) or role in chosen else guessing.numbered_columns(sample, role)
        if columns and roles.first().get(role, columns[0]) in columns:
            picks.pop(role, None)
            picks[numbered_role] = [Pick(columns[0], further=tuple(columns[1:]))]
    for role, column, kind, word in guessing.typed_links(sample) if roles.layout is None else ():
        if not role.startswith(given):
            picks.setdefault(role, [Pick(column, kind, word)])
    if (listed := roles.first().get("mentions")) and "0" in sample.cells(listed) and _are_named(roles, sample):
        picks["mentions"] = [Pick(listed, listed, "[^0]")]
    authored = not picks.keys().isdisjoint(("author", "author_id"))
    if "text" not in picks and roles.layout is None:
        prose = [name for name in guessing.prose_columns(sample) if name not in roles.first().values()]
        prose = [name for name in prose if not re.search("bio|descri|location|name", plain(name))]
        if len(prose) == 1 and (authored or guessing.mentioned_column(sample, prose[0])) and " @" not in prose[0]:
            picks["text"] = [Pick(prose[0])]
    if not authored and "text" in picks and (name := guessing.mentioned_column(sample, picks["text"][0].column)):
        picks["author"] = [Pick(name)]
        if roles.first().get("author_name") == name:
            del picks["author_name"]
    if roles.layout is None and not any(role.startswith("reply_to") for role in picks):
        for role, name in guessing.answering_column(sample, roles.first()):
            picks[role] = [Pick(name)]
            break


def _are_named(roles: Roles, sample: Sample) -> bool:
    """Whether the authors have names, among which `0` is nobody."""
    author = roles.first().get("author")
    return author is not None and not all(map(is_number, sample.filled(author)))


def _question(sample: Sample, lacking: str, roles: Roles) -> InputError:
    """Stop, with the first rows and the likeliest answer."""
    known = roles.first()
    text = known.get("text") or next(iter(guessing.prose_columns(sample, 1.5)), None)
    author = known.get("author") or next(iter(guessing.account_columns(sample, text)), None)
    likeliest = to_type(author=author or "COLUMN", text=text or "COLUMN")
    return InputError(
        f"{sample.name} has no {lacking} column; give {spelled(lacking)} one of {sample.listed()}. "
        f"It starts {first_rows(sample.as_table())}. If these are links, name their ends with {spelled('source')} and "
        f"{spelled('target')}; if they are posts, {likeliest}"
    )

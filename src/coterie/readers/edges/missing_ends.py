"""Rows whose end is `NA` or `-1`, as R, pandas and databases write "nobody". As a person, that would be a hub."""

from dataclasses import replace

import numpy as np
import polars as pl

from coterie.core.edge_list import EdgeList
from coterie.core.link_kinds import renumbered_kinds
from coterie.core.shown_text import quoted
from coterie.progress import counted

_SAID = ("No mention", "No mentions", "No reply", "No retweet")  # by scripts that make links from posts
_NEVER_NAMES = ["[deleted]", "[removed]", "[unknown]"]
_NEVER_NAMES += [spelling for words in _SAID for spelling in (words, words.lower(), words.title())]
_NOBODY = ["NA", "NaN", "nan", "null", "NULL", "None", "N/A", "n/a", "<NA>", "\\N", "-1", *_NEVER_NAMES]
_CODE = r"^[A-Z]{2,3}$"  # among such ids, `NA` is Namibia or someone's initials
_LEAST_ROWS, _LEAST_SHARE = 5, 0.05
_LONG_ID = 5  # digits


def words_for_nobody(edges: EdgeList) -> dict[str, np.ndarray]:
    """The ids that may mean nobody, and how often each is a source and a target."""
    ids, ends = edges.people.ids, (edges.sources, edges.targets)
    words = ids.is_in([*_NOBODY, *_zero_among(ids)]).arg_true()
    return {ids[person]: np.array([np.count_nonzero(end == person) for end in ends]) for person in words}


def _zero_among(ids: pl.Series) -> list[str]:
    """`0` is nobody beside a platform's long ids, and the first person where people are numbered."""
    return ["0"] if (ids.str.len_bytes() < _LONG_ID).sum() == 1 else []


def nobodies(ids: pl.Series, words: dict[str, np.ndarray], rows: int) -> np.ndarray:
    """Which of the ids mean nobody, given the `words_for_nobody` in so many rows.

    `NA` may also be a name. It is nobody among ids that are otherwise numbers, or if it fills a column's gaps: it is
    only ever a target, as for a post that answers no one, or it stands in many rows and always at the same end.
    In one row alone it joins no two people, and stays.
    """
    if not words:
        return np.zeros(len(ids), np.bool_)
    others = ids.filter(~ids.is_in(_NOBODY))
    among_numbers = len(others) > 2 and others.str.contains(r"^[0-9]+(\.0)?$").all()

    def is_nobody(word: str, as_source: int, as_target: int) -> bool:
        if word == "0":
            return among_numbers and not as_source and bool(_zero_among(ids))
        if word in _NEVER_NAMES or (among_numbers and word != "-1"):
            return True
        if as_source and as_target:
            return False
        is_code = word == "NA" and others.str.contains(_CODE).all()
        is_common = as_source + as_target >= max(_LEAST_ROWS, _LEAST_SHARE * rows)
        return is_common or (as_target > 1 and len(others) > 1 and not is_code)

    return ids.is_in([word for word, ends in words.items() if is_nobody(word, *ends)]).to_numpy()


def nobody_note(rows: int, words: list[str]) -> str:
    return f"{counted(rows, 'row')} with {' or '.join(map(quoted, words))} for nobody made no link."


def without_missing_ends(edges: EdgeList) -> EdgeList:
    """The links without such rows; whoever is at their other end stays."""
    nobody = nobodies(edges.people.ids, words_for_nobody(edges), len(edges.sources))
    if not nobody.any():
        return edges
    rows = nobody[edges.sources] | nobody[edges.targets]
    note = nobody_note(int(rows.sum()), edges.people.ids.filter(nobody).to_list())
    number, kept = np.where(nobody, -1, np.cumsum(~nobody) - 1).astype(np.int32), edges.take(~rows)
    return replace(
        kept,
        people=edges.people.take(np.flatnonzero(~nobody)),
        sources=number[kept.sources],
        targets=number[kept.targets],
        by_kind=renumbered_kinds(edges.by_kind, number),
        notes=(*edges.notes, note),
    )

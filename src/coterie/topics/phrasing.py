"""Which terms name a subject best, and how they make a label in which each says something new."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

TERMS_OF_LABEL = 3
STRAY = 0.5  # the prominence of a word that is no name
_SHARED_STEM = 6
_CALENDAR = r"(?i)^#(\w*(mon|tues|wednes|thurs|fri|satur|sun)day\w*|ff|tbt|icymi|otd|breaking)$"
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")


def prominence(term: pl.Expr) -> pl.Expr:
    """How well each kind of term tells a subject: hashtags and names best, then phrases and sites, then stray words.

    Members who mention each other say who they are, not what about, and a tag of the weekly round says when.
    """
    return (
        pl.when(term.str.contains(_CALENDAR))
        .then(0.1)
        .when(term.str.starts_with("@"))
        .then(1 / 3)
        .when(term.str.contains("^[A-Z]{2}$"))
        .then(STRAY)
        .when(term.str.contains(r"^#|=|\p{Lu}|\p{Katakana}|\p{Han}{3}"))
        .then(1.0)
        .when(term.str.contains(r"[ .]"))
        .then(0.75)
        .when(term.str.len_chars() == 1)
        .then(0.25)
        .otherwise(STRAY)
    )


def terms_of_label(terms: list[str], people: list[int], voice: str | None = None) -> dict[int, str]:
    """Three of the terms, which come strongest first, by their places. A second account is the last resort."""
    phrases = [(term, count) for term, count in zip(terms, people, strict=True) if _is_phrase(term)]
    accounts = [place for place, term in enumerate(terms) if term.startswith("@")][1:]
    chosen: dict[int, str] = {}
    for place in [place for place in range(len(terms)) if place not in accounts] + accounts:
        term = terms[place]
        if phrases:
            term = _as_phrase(term, [phrase for phrase, users in phrases if 4 * users > 3 * people[place]])
        own_name = voice is not None and any(_letters(word) in _letters(voice) for word in term.split())
        if not own_name and not any(_repeats(term, other) for other in chosen.values()):
            chosen[place] = term
            if len(chosen) == TERMS_OF_LABEL:
                break
    return chosen


def label_of(terms: Iterable[str], voice: str | None = None, *, subject_first: bool = False) -> str:
    label = ", ".join(terms)
    if voice is None:
        return label
    return f"{label}, around {voice}" if subject_first else f"around {voice}: {label}".removesuffix(": ")


def _as_phrase(term: str, common: list[str]) -> str:
    """A word gives way to a phrase that is about as `common`, and two phrases that overlap become one."""
    words = next((phrase for phrase in common if _is_part(term, phrase)), term).split(" ")
    if len(words) == 2:
        pairs = [phrase.split(" ") for phrase in common if " " in phrase]
        before = [first for first, second in pairs if second.lower() == words[0].lower()]
        after = [second for first, second in pairs if first.lower() == words[1].lower()]
        words = [*before[:1], *words] if before else [*words, *after[:1]]
    return " ".join(words)


def _is_phrase(term: str) -> bool:
    return (term.count(" ") == 1 or bool(_UNSPACED.match(term))) and "=" not in term


def _is_part(term: str, phrase: str) -> bool:
    return term != phrase and (term in phrase if _UNSPACED.match(term) else term.lower() in phrase.lower().split(" "))


@lru_cache(maxsize=1024)
def _letters(term: str) -> str:
    """Without signs, case or accents."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFD", term.lower())) or term


def _repeats(first: str, second: str) -> bool:
    """As `#NHL` and `#NHLplayoffs`, or `florida` and `floridians`; not `#tag1` and `#tag12`, or a column's values."""
    short, long = sorted((_letters(first), _letters(second)), key=len)
    if _UNSPACED.match(short):
        return short in long
    if len(short) == 2 and short.isalpha() and "=" not in first:  # as PA and Pennsylvania
        return short[0] == long[0] and short[1] in long[1:]
    if short[-1].isdigit() or len(short) < 3 or "=" in first:
        return short == long
    if " " in first or " " in second:
        return short in long or not set(first.lower().split()).isdisjoint(second.lower().split())
    stem = first.isalpha() and second.isalpha() and short[:_SHARED_STEM] == long[:_SHARED_STEM]
    return stem or long.startswith(short) or long.endswith(short)

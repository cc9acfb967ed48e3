"""From terms, strongest first, to a label in which each says something new."""

import re
from functools import lru_cache

TERMS_OF_LABEL = 3
_SHARED_STEM = 6


def label_of(terms: list[str], people: list[int], voice: str | None = None) -> str:
    """Three terms, with more than one account only where nothing else is left; `around VOICE: ...` with a voice."""
    whole = _as_phrases(terms, people)
    accounts = [term for term in whole if term.startswith("@")][1:]
    chosen: list[str] = []
    for term in [term for term in whole if term not in accounts] + accounts:
        own_name = voice is not None and any(_letters(word) in _letters(voice) for word in term.split())
        if not own_name and not any(_repeats(term, other) for other in chosen):
            chosen.append(term)
            if len(chosen) == TERMS_OF_LABEL:
                break
    label = ", ".join(chosen)
    return label if voice is None else f"around {voice}: {label}".removesuffix(": ")


def _as_phrases(terms: list[str], people: list[int]) -> list[str]:
    """A word gives way to a phrase that most of its users write, and two phrases that overlap become one."""
    phrases = [(term.split(" "), count) for term, count in zip(terms, people, strict=True) if _is_phrase(term)]
    if not phrases:
        return terms
    whole = []
    for term, count in zip(terms, people, strict=True):
        common = [words for words, users in phrases if 2 * users > count]
        words = next((words for words in common if term in words), term.split(" "))
        if len(words) == 2:
            before = [other[0] for other in common if other[1] == words[0]]
            after = [other[1] for other in common if other[0] == words[1]]
            words = [*before[:1], *words] if before else [*words, *after[:1]]
        whole.append(" ".join(words))
    return whole


def _is_phrase(term: str) -> bool:
    return term.count(" ") == 1 and "=" not in term and term == term.lower()


@lru_cache(maxsize=1024)
def _letters(term: str) -> str:
    return re.sub(r"[\W_]", "", term.lower()) or term


def _repeats(first: str, second: str) -> bool:
    """As `#NHL` and `#NHLplayoffs`, or `florida` and `floridians`; not `#tag1` and `#tag12`, or a column's values."""
    short, long = sorted((_letters(first), _letters(second)), key=len)
    if short[-1].isdigit() or len(short) < 3 or "=" in first:
        return short == long
    if _is_phrase(first) or _is_phrase(second):
        return short in long or not set(first.split()).isdisjoint(second.split())
    stem = first.isalpha() and second.isalpha() and short[:_SHARED_STEM] == long[:_SHARED_STEM]
    return stem or long.startswith(short) or long.endswith(short)

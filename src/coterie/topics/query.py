"""A query of words, phrases or hashtags, and the posts that have one of them as whole words."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from coterie.core.posts import ENTITIES
from coterie.errors import OptionError, require
from coterie.topics.tokens import LETTER, UNSPACED, word_breaks

MOST_CHARACTERS = 10_000
_BREAK = "\x1f"  # set between the words of scripts that have no spaces
# What case folding adds to lower case, the two Turkish i's, and what keyboards and emoji change unasked.
_ALIKE = {"ß": "ss", "ς": "σ", "i\u0307": "i", "ı": "i", "’": "'", "\ufe0f": ""}
_ALIKE |= {"\u0e4d\u0e32": "\u0e33", "\u0ecd\u0eb2": "\u0eb3"}  # a Thai and Lao vowel, whole again for the dictionary
_UNNORMAL = r"[\p{M}--\x{fe0f}]|[ﬀ-ﬆ\x{1100}-\x{11ff}\x{ff00}-\x{ffef}\x{1d400}-\x{1d7ff}]"
_KOREAN_PARTICLES = "(?:[은는이가을를의에도로와과만들]|에서|에게|으로|까지|부터){0,2}"  # written as part of their noun


@dataclass(frozen=True)
class Query:
    terms: tuple[str, ...]  # as typed; a post needs any one

    def __str__(self) -> str:
        return "|".join(self.terms)

    def matches(self, texts: pl.Series, hashtags: pl.Series) -> pl.Series:
        """A flag per post. `hashtags` are the lists that some platforms keep beside the text, without `#`."""
        terms = [" ".join(term.split()) for term in _folded(pl.Series(self.terms))]
        flags = pl.repeat(False, len(texts), eager=True)
        # Folding and splitting are slow, so they see only the texts that may hold the longest piece of some term.
        pieces = [max(re.findall(r"\w+", term), key=len, default="") for term in terms]
        foreign = texts.set((texts.str.len_bytes() == texts.str.len_chars()).fill_null(True), "")
        near = (texts.str.contains(f"(?i:{'|'.join(pieces)})") | foreign.str.contains(f"[ßẞİı]|{_UNNORMAL}")).arg_true()
        texts = _folded(texts.gather(near))
        held = texts.str.contains_any([max(term.split(" "), key=len) for term in terms])
        near, texts = near.filter(held), texts.filter(held)
        unspaced = pl.Series(terms).str.contains(f"^[{UNSPACED}]|^[^#].*[{UNSPACED}]$")
        if plain := pl.Series(terms).filter(~unspaced).to_list():
            flags.scatter(near.filter(texts.str.contains(_pattern(plain, ""))), True)
        if unspaced.any():
            broken = word_breaks(texts, _BREAK)
            flags.scatter(near.filter(broken.str.contains(_pattern(pl.Series(terms).filter(unspaced), _BREAK))), True)
        listed = hashtags.to_frame("tag").with_row_index("post").explode("tag").drop_nulls()
        wanted = _folded(listed["tag"]).is_in([term.removeprefix("#") for term in terms])
        return flags.scatter(listed["post"].filter(wanted), True)


def as_query(given: str | Sequence[str]) -> Query:
    """From text with `|` between its terms, or a list of terms. Quotes around a phrase are not part of it."""
    parts = re.split("[|｜]", given) if isinstance(given, str) else given
    texts = isinstance(parts, list | tuple) and all(isinstance(part, str) for part in parts)
    require(texts, "the query", "text, or a list of texts", given)
    if sum(map(len, parts)) > MOST_CHARACTERS:
        raise OptionError(f"the query is longer than the limit of {MOST_CHARACTERS:,} characters; ask for fewer terms")
    typed = (" ".join(part.encode(errors="replace").decode().split()) for part in parts)
    terms = [re.sub(r'^["“]\s*(.*?)\s*["”]$', r"\1", term) for term in typed]
    terms = [term for term in dict.fromkeys(terms) if _folded(pl.Series([term]))[0].strip()]
    require(bool(terms), "the query", 'words, phrases or hashtags, such as "vaccine|#covid19"', given)
    return Query(tuple(terms))


def _folded(texts: pl.Series) -> pl.Series:
    """Text as it is compared. Normalising is slow, so only the texts that need it get it."""
    odd = texts.str.contains(_UNNORMAL).arg_true()
    texts = texts.clone().scatter(odd, texts.gather(odd).str.replace_all("™", " ").str.normalize("NFKC"))
    return texts.str.to_lowercase().str.replace_many(_ALIKE | ENTITIES)


def _pattern(terms: Iterable[str], mark: str) -> str:
    """Any of the terms, in a text that may have `mark` between any two characters.

    Terms that need the same edges share them, since a class of all letters takes room to compile.
    """
    between = f"{mark}?" if mark else ""
    by_edges: dict[tuple[str, str], list[str]] = {}
    for term in terms:
        letters = (rf"[\s{mark}]+" if letter == " " else rf"\x{{{ord(letter):x}}}" for letter in term)
        by_edges.setdefault(_edges(term, mark), []).append(between.join(letters))
    return "|".join(f"{start}(?:{'|'.join(bodies)}){end}" for (start, end), bodies in by_edges.items())


def _edges(term: str, mark: str) -> tuple[str, str]:
    """What must stand before and after a term. A sign or an emoji at its end needs nothing."""
    ends = pl.Series([term[0], term[-1]])
    spaced, unspaced, hangul = (ends.str.contains(kind) for kind in (LETTER, f"[{UNSPACED}]", r"\p{Hangul}"))
    other = f"[^{LETTER}]"
    start = f"(?:^|{mark})" if unspaced[0] else f"(?:^|{other})" if spaced[0] or term[0] in "#@$" else ""
    if term[0] == "#" and not mark:
        return start, r"(?:$|\W)"
    end = f"(?:$|{mark})" if unspaced[1] else f"(?:$|{other})" if spaced[1] else ""
    return start, _KOREAN_PARTICLES * hangul[1] + end

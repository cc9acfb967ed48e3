"""GML, with the liberties that Gephi takes.

igraph's reader takes only whole numbers as ids, rounds those past 15 digits, forgets which way an edge of a mixed graph
points, and holds some 500 bytes for each edge. NetworkX's refuses repeated edges and labels.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from coterie.core.shown_text import quoted
from coterie.errors import InputError
from coterie.readers import limits
from coterie.readers.graph_files.labels import decoded, labelled
from coterie.readers.graph_files.listing import Listing, Malformed, given_weight, is_directed, whole_text
from coterie.readers.graph_input import GraphInput, weight_among
from coterie.readers.options import ReadOptions

_GAP = r"\s*+(?:#[^\n]*+\s*+)*+"
_WORD = r'[^\s\[\]"]++'
_DECIMAL = re.compile(r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?")
_NUMBER = rf"(?:{_DECIMAL.pattern}|[+-]?(?i:inf|nan))"
# A key and its value, a closing bracket, anything else, or the end. Keys such as `In-Degree` are Gephi's.
_ENTRY = re.compile(
    rf"{_GAP}(?:(?:(id|source|target|directed|label|name)\s++({_WORD}))|((?=[^\W\d]){_WORD}){_GAP}"
    rf'(\[|"[^"]*+"|{_NUMBER}(?![^\s\]#]))|(\]|.[^\n]{{0,40}})|\Z)'
)
_NAMING = ("label", "name")
_BY_GEPHI = re.compile(r'Creator\s+"?Gephi')
# Gephi writes a key to a line, with no quotes round an id and no care for those inside a label.
_GEPHI_LINE = re.compile(r'(?m)^([ \t]*+)(?:(id|source|target) (?!.* (?:target|label) )([^"\n]++)|(label) "(.*)")$')
_AS_THE_GRAPH = 2  # the arrow of an edge with no `directed` of its own; the graph's may come last

Record = dict[str, str]  # the values of a list as they are written, without the lists inside it


def read(path: Path, options: ReadOptions) -> GraphInput:
    text = whole_text(path, options, cost=5)
    if by_gephi := bool(_BY_GEPHI.search(text, 0, 200)):
        text = _GEPHI_LINE.sub(_with_quotes, text)
    reader = _Gml(Listing(path), options)
    reader.read(text)
    del text
    # Gephi writes the user's own ids, and counts from 0 only where there were none.
    return reader.finish(firsts=(0,) if by_gephi else (0, 1))


def _with_quotes(line: re.Match[str]) -> str:
    value = (line[3] or line[5]).replace('"', "&quot;")
    return line[0] if line[2] and value.count("]") > value.count("[") else f'{line[1]}{line[2] or line[4]} "{value}"'


class _Gml:
    def __init__(self, listing: Listing, options: ReadOptions) -> None:
        self._listing, self._options = listing, options
        self._directed: bool | None = None  # until the graph is read
        self._edge_keys: dict[str, None] = {}
        self._weight: str | None = None
        self._nodes = self._position = 0

    def read(self, text: str) -> None:
        try:
            for path, record in self._lists(text):
                if path == ["graph", "edge"]:
                    self._add_edge(record)
                elif path == ["graph", "node"]:
                    self._add_node(record)
                elif path == ["graph"]:
                    self._directed = is_directed(_text(record.get("directed", "")))
            if self._directed is None:
                raise Malformed("a GML file holds `graph [ ... ]`; check its format and its extension")
        except Malformed as fault:
            raise self._listing.fault(text.count("\n", 0, self._position) + 1, fault) from None

    def finish(self, firsts: tuple[int, ...]) -> GraphInput:
        listing = self._listing
        listing.links.arrows = listing.links.arrows.replace(bytes([_AS_THE_GRAPH]), bytes([bool(self._directed)]))
        weight = self._weight or weight_among(self._edge_keys, self._options, listing.origin)  # which may refuse
        return listing.finish(weight, partial(labelled, firsts=firsts))

    def _lists(self, text: str) -> Iterator[tuple[list[str], Record]]:
        """Each list as it closes, with the keys that lead to it."""
        path, outer, record = list[str](), list[Record](), Record()
        for entry in _ENTRY.finditer(text):
            known, word, key, value, other = entry.groups()
            if known:
                record[known] = word
            elif value == "[":
                self._position = entry.end()
                self._check_opening(path, key)
                path.append(key)
                outer.append(record)
                record = {}
            elif key:
                record[key] = value
            elif other == "]" and path:
                yield path, record
                path.pop()
                record = outer.pop()
            elif other:
                self._position = entry.end()
                raise Malformed(f"{quoted(other)} is not a key with a number, a text in quotes or a list; mend it")
        if path:
            self._position = len(text.rstrip())
            raise Malformed(f"the file ends inside {quoted(path[-1])}; copy or export it again")

    def _check_opening(self, path: list[str], key: str) -> None:
        if len(path) >= limits.DEEPEST_NESTING:
            raise Malformed(f"lists are nested past the limit of {limits.DEEPEST_NESTING}; flatten the file")
        if key == "graph" and (path or self._directed is not None):
            raise Malformed("a second graph starts here; save each graph to a file of its own")

    def _add_node(self, record: Record) -> None:
        self._nodes += 1
        if not (name := _text(record.pop("id", "")).strip()):
            raise Malformed(f"node {self._nodes:,} of the graph has no id; give it one")
        node = self._listing.declare(name)
        for key, value in record.items():
            self._listing.values[key][node] = _text(value) or None if key in _NAMING else _typed(value)

    def _add_edge(self, record: Record) -> None:
        source, target = record.pop("source", None), record.pop("target", None)
        if source is None or target is None:
            raise Malformed("an edge needs a source and a target; add them")
        if not record.keys() <= self._edge_keys.keys():
            self._learn_keys(record)
        own, weight = record.get("directed"), record.get(self._weight or "")
        arrow = is_directed(_text(own)) if own and _text(own) else _AS_THE_GRAPH
        self._listing.link(_text(source), _text(target), arrow, given_weight(weight and _text(weight), self._options))

    def _learn_keys(self, record: Record) -> None:
        """A new key may have a better claim to be the weight. No earlier edge had it."""
        self._edge_keys |= dict.fromkeys(record)
        with suppress(InputError):  # the key that was asked for may still come
            names = [self._weight, *record] if self._weight else record
            weight = weight_among(names, self._options, self._listing.origin, also="value")
            if weight != self._weight:
                self._weight = weight
                self._listing.links.forget_weights()


def _text(value: str) -> str:
    return decoded(value.strip('"'))


def _typed(value: str) -> str | float | None:
    """`2.0` and `2` are one value. A long whole number stays as written, since a float would round it."""
    if not _DECIMAL.fullmatch(value) or (value.isdecimal() and len(value) > 15):
        return _text(value) or None
    number = float(value)
    return int(number) if number.is_integer() else number

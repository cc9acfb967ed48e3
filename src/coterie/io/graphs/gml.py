"""GML, through igraph.

Alone, igraph takes only whole numbers as ids, rounds those past 15 digits, and forgets which way an edge of a mixed
graph points. So it is given the text with those values made safe, and they are put back afterwards.
"""

import html
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from coterie.errors import InputError
from coterie.io import sources
from coterie.io.graph_input import GraphInput, assembled, ends_of_igraph, weight_among
from coterie.io.graphs.igraph_parsing import parsed
from coterie.io.graphs.labels import labelled
from coterie.io.options import ReadOptions
from coterie.people import People

_REFERENCES = ("id", "source", "target")
_ARROW = "coterieDirected"
_ENTITY = re.compile(r"&#?\w{1,8};")
_UNSAFE = re.compile(
    r'"[^"]*+"|#[^\n]*+'  # a string or a comment, inside which nothing is a key
    r'|\b(id|source|target|directed|label|name)\s++("[^"]*+"|[^\s\[\]"]++)'
    r"|(?<=\s)[+-]?(?i:nan)\b"
)


def read(path: Path, options: ReadOptions) -> GraphInput:
    origin, numbers = sources.name_of(path), dict[str, int]()
    graph = parsed(_made_safe(sources.read_text(path, options.encoding, cost=20), numbers), "Read_GML", origin)
    texts = list(numbers)
    columns = {name: _restored(name, graph.vs[name], texts) for name in graph.vs.attributes()}
    ids = columns.pop("id", [None] * graph.vcount())
    if not all(ids):
        raise InputError(f"node {[bool(text) for text in ids].index(False) + 1} of {origin} has no id; give it one")
    people, notes = labelled(People(pl.Series(ids, dtype=pl.String)), columns)
    weight = weight_among(graph.es.attributes(), options, origin, also="value")
    return assembled(
        people,
        *ends_of_igraph(graph),
        weights=None if weight is None else _restored(weight, graph.es[weight], texts),
        weight=weight,
        arrows=_arrows(graph),
        columns=columns,
        origin=origin,
        notes=notes,
    )


def _made_safe(text: str, numbers: dict[str, int]) -> str:
    """The text with each id as its entry in `numbers`, names in quotes, no comments, and every edge directed."""

    def safe(found: re.Match[str]) -> str:
        key, value = found.groups()
        if key is None:
            return {'"': found[0], "#": ""}.get(found[0][0], '"nan"')  # igraph takes a bare NaN for a gap
        value = value.strip('"')
        if key in _REFERENCES:
            return f"{key} {numbers.setdefault(_decoded(value).strip(), len(numbers))}"
        return f'{_ARROW if key == "directed" else key} "{value}"'

    # igraph decodes some entities and leaves others; this way it leaves them all.
    safe_text = _UNSAFE.sub(safe, text.replace("\r\n", "\n").replace("\r", "\n")).replace("&", "&amp;")
    body, bracket, rest = safe_text.rpartition("]")
    return f"{body} directed 1 {bracket}{rest}" if bracket else safe_text


def _restored(name: str, values: list[Any], texts: list[str]) -> list[Any]:
    """An attribute as the file has it, with None for igraph's gaps."""

    def restored(value: Any) -> Any:
        if isinstance(value, str):
            return _decoded(value) or None
        if math.isnan(value):
            return None
        return texts[int(value)] if name in _REFERENCES else int(value) if value.is_integer() else value

    return list(map(restored, values))


def _decoded(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text) if "&" in text else text


def _arrows(graph: Any) -> np.ndarray | bool:
    """Whether each edge has a direction: its own `directed`, which Gephi writes, or else the graph's."""
    default = graph[_ARROW] if _ARROW in graph.attributes() else "0"
    if _ARROW not in graph.es.attributes():
        return default in ("1", "true")
    return np.array([(own or default) in ("1", "true") for own in graph.es[_ARROW]], bool)

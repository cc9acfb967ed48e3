"""Gathering the nodes and links of a graph file as a reader meets them."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import repeat
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from coterie.core.edge_list import bad_weight, is_weight
from coterie.core.people import People
from coterie.errors import InputError
from coterie.progress import counted
from coterie.readers import limits, sources
from coterie.readers.attributes.node_values import Columns
from coterie.readers.graph_files.id_stream import IdStream
from coterie.readers.graph_input import GraphInput, assembled
from coterie.readers.options import ReadOptions
from coterie.readers.tables.numbering import renumbered

Naming = Callable[[People, dict[str, list[Any]]], tuple[People, list[str]]]  # as `labels.labelled` does it
_CHECK_EVERY = 1 << 20
_EMPTY_ID = "a node's id is empty; give every node one"
_DIRECTED = dict.fromkeys(("directed", "true", "1"), True)
_DIRECTED |= dict.fromkeys(("undirected", "mutual", "false", "0", ""), False)


class Malformed(Exception):
    """A fault at the place that the reader has reached; the reader adds the file and the line."""


class Links:
    """A row per link, between nodes' numbers. A weight that is not given is NaN."""

    def __init__(self, origin: str) -> None:
        self._origin = origin
        self.ends, self.arrows, self.weights = array("i"), bytearray(), array("d")  # each source, then its target

    def add(self, source: int, target: int, directed: bool, weight: float = math.nan) -> None:
        self.ends.append(source)
        self.ends.append(target)
        self.add_without_ends(directed, weight)

    def add_without_ends(self, directed: int, weight: float) -> None:
        self.arrows.append(directed)
        self.weights.append(weight)
        if not (count := len(self.weights)) % _CHECK_EVERY:
            limits.check_size(self._origin, edges=count, weighted=True, held=17 * count)

    def forget_weights(self) -> None:
        self.weights = array("d", [math.nan]) * len(self.weights)

    def among(self, people: People, columns: Columns, weight: str | None, notes: Iterable[str]) -> GraphInput:
        """The graph of these links. `weight` names the attribute that the weights came from."""
        return assembled(
            people,
            *np.frombuffer(self.ends, np.int32).reshape(-1, 2).T,
            weights=np.frombuffer(self.weights),
            weight=weight,
            arrows=np.frombuffer(self.arrows, bool),
            columns=columns,
            origin=self._origin,
            notes=notes,
        )


class Listing:
    """Nodes by id, with their attributes and their links. Those that only links name come last."""

    def __init__(self, path: Path) -> None:
        self.origin = sources.name_of(path)
        self.links = Links(self.origin)
        self.values: defaultdict[str, dict[int, Any]] = defaultdict(dict)  # by attribute, then by node
        self.defaults: dict[str, Any] = {}  # by attribute
        self._number: dict[str, int] = {}
        self._declared = 0
        self._ends = IdStream()

    def declare(self, text: str) -> int:
        """The number of a node that the file lists."""
        self._declared += 1
        return self._node(text)

    def link(self, source: str, target: str, directed: int, weight: float = math.nan) -> None:
        if not (source.strip() and target.strip()):
            raise Malformed(_EMPTY_ID)
        self._ends.extend((source, target))
        self.links.add_without_ends(directed, weight)

    def finish(self, weight: str | None, naming: Naming | None = None) -> GraphInput:
        """The graph. `naming` may find better ids among the attributes."""
        declared, (codes, texts) = len(self._number), self._ends.finish()
        numbers = np.fromiter(map(self._node, texts), np.int32, len(texts))
        self.links.ends.frombytes(renumbered(codes, numbers).data.cast("B"))
        nodes = len(self._number)
        counts = {
            "named only by links kept": nodes - declared if declared else 0,
            "listed again merged": self._declared - declared,
        }
        notes = [f"{counted(count, 'node')} {fate}." for fate, count in counts.items() if count]
        columns = columns_of(self.values, nodes, self.origin, self.defaults)
        people = People(pl.Series(list(self._number), dtype=pl.String))
        if naming:
            people, chosen = naming(people, columns)
            notes += chosen
        return self.links.among(people, columns, weight, notes)

    def fault(self, line: int, problem: object) -> InputError:
        return InputError(f"{self.origin}, line {line}: {problem}")

    def _node(self, text: str) -> int:
        number = self._number.get(text)
        if number is None:
            if not (text := text.strip()):
                raise Malformed(_EMPTY_ID)
            number = self._number.setdefault(text, len(self._number))
            if not (number + 1) % _CHECK_EVERY:
                limits.check_size(self.origin, nodes=number + 1, held=100 * number)
        return number


def columns_of(
    values: Mapping[str, Mapping[int, Any]], nodes: int, origin: str, defaults: Mapping[str, Any] = {}
) -> dict[str, list[Any]]:
    """A full column for each attribute, from the values of the nodes that have one."""
    names = {**values, **defaults}
    limits.check_memory(f"the table of node attributes in {origin}", 32 * len(names) * nodes)
    return {name: list(map(values.get(name, {}).get, range(nodes), repeat(defaults.get(name)))) for name in names}


def as_weight(text: str) -> float:
    """A weight as a file writes it; NaN where it is left empty."""
    try:
        weight = float(text)
    except ValueError:
        if not text.strip():
            return math.nan
        weight = math.nan
    if not is_weight(weight):
        raise Malformed(bad_weight(text.strip()))
    return weight


def is_directed(word: str) -> bool:
    """Whether a link has a direction, in the words of any format."""
    directed = _DIRECTED.get(word.strip().lower())
    if directed is None:
        raise Malformed(f"cannot tell whether {word[:40]!r} means directed or undirected; mend it")
    return directed


def given_weight(text: str | None, options: ReadOptions) -> float:
    return math.nan if text is None or options.unweighted else as_weight(text)


def whole_text(path: Path, options: ReadOptions, *, cost: int) -> str:
    """The text with plain line ends, for a parser that needs about `cost` bytes of memory for each of its bytes."""
    text = sources.read_text(path, options.encoding, cost=cost)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

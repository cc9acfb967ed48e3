"""Gathering the nodes and links of a graph file as a reader meets them."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from coterie.errors import InputError
from coterie.io import limits, sources
from coterie.io.graph_input import GraphInput, assembled
from coterie.io.options import ReadOptions
from coterie.people import People
from coterie.progress import counted

_CHECK_EVERY = 1 << 20


class Malformed(Exception):
    """A fault at the place that the reader has reached; the reader adds the file and the line."""


class Listing:
    """Nodes by id, in the order of first mention, their attributes, and a row per link."""

    def __init__(self, path: Path) -> None:
        self.origin = sources.name_of(path)
        self.number: dict[str, int] = {}
        self.values: defaultdict[str, dict[int, Any]] = defaultdict(dict)  # by attribute, then by node
        self.defaults: dict[str, Any] = {}  # by attribute
        self.sources, self.targets, self.weights, self.arrows = array("i"), array("i"), array("d"), array("b")
        self._declared: list[int] = []

    def node(self, text: str) -> int:
        """The number of the node with this id, which is added if it is new."""
        number = self.number.get(text)
        if number is None:
            if not (text := text.strip()):
                raise Malformed("a node's id is empty; give every node one")
            number = self.number.setdefault(text, len(self.number))
            if not (number + 1) % _CHECK_EVERY:
                self._check_size()
        return number

    def declare(self, text: str) -> int:
        self._declared.append(self.node(text))
        return self._declared[-1]

    def link(self, source: str, target: str, directed: bool, weight: float = math.nan) -> None:
        """Add a link. A weight that is not given is NaN."""
        self.sources.append(self.node(source))
        self.targets.append(self.node(target))
        self.weights.append(weight)
        self.arrows.append(directed)
        if not len(self.arrows) % _CHECK_EVERY:
            self._check_size()

    def finish(self, weight: str | None = None, notes: Iterable[str] = ()) -> GraphInput:
        """The graph. `weight` names the attribute that the weights came from."""
        nodes, declared = len(self.number), len(set(self._declared))
        counts = {
            "named only by links kept": nodes - declared if declared else 0,
            "listed again merged": len(self._declared) - declared,
        }
        columns = {
            name: [self.values[name].get(node, self.defaults.get(name)) for node in range(nodes)]
            for name in self._attribute_names()
        }
        return assembled(
            People(pl.Series(list(self.number), dtype=pl.String)),
            np.frombuffer(self.sources, np.int32),
            np.frombuffer(self.targets, np.int32),
            weights=np.frombuffer(self.weights),
            weight=weight,
            arrows=np.frombuffer(self.arrows, bool),
            columns=columns,
            origin=self.origin,
            notes=[*notes, *(f"{counted(count, 'node')} {fate}." for fate, count in counts.items() if count)],
        )

    def fault(self, line: int, problem: object) -> InputError:
        return InputError(f"{self.origin}, line {line}: {problem}")

    def _attribute_names(self) -> list[str]:
        names = list({**self.values, **self.defaults})
        limits.check_memory(f"the node attributes of {self.origin}", 32 * len(names) * len(self.number))
        return names

    def _check_size(self) -> None:
        links = len(self.arrows)
        limits.check_size(self.origin, nodes=len(self.number), edges=links, weighted=True, held=17 * links)


def as_weight(text: str) -> float:
    """A weight as a file writes it; NaN where it is left empty."""
    try:
        weight = float(text)
    except ValueError:
        if not text.strip():
            return math.nan
        weight = math.nan
    if not 0 <= weight < math.inf:
        raise Malformed(f"the weight {text.strip()[:40]!r} is not a number from 0 up; mend it, or use --unweighted")
    return weight


def given_weight(text: str | None, options: ReadOptions) -> float:
    return math.nan if text is None or options.unweighted else as_weight(text)

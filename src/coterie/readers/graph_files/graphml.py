"""GraphML, as Gephi, yEd, Cytoscape, igraph and NetworkX write it. Nested graphs are flattened."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from coterie.readers.graph_files.labels import labelled
from coterie.readers.graph_files.listing import Malformed, as_weight, is_directed
from coterie.readers.graph_files.xml_reading import Closing, Tag, XmlReader
from coterie.readers.graph_input import GraphInput, weight_among
from coterie.readers.options import ReadOptions


def read(path: Path, options: ReadOptions) -> GraphInput:
    return _GraphML(path, options).read()


class _GraphML(XmlReader):
    root = "graphml"

    def __init__(self, path: Path, options: ReadOptions) -> None:
        super().__init__(path, options)
        self.naming = partial(labelled, keys=("name",), prefix="n")  # igraph writes n0, n1..., and users' ids as `name`
        self._names: dict[str, dict[str, str]] = {"node": {}, "edge": {}}  # of the keys, by their ids
        self._defaults: dict[str, str] = {}
        self._declared: set[str] = set()
        self._key = ""
        self._default_weight = math.nan
        self._inside: list[tuple[str, int]] = [("graphml", 0)]  # the open graphs, nodes and edges
        self._directed: list[bool] = []  # the default of each open graph
        self._has_graph = False

    def on_key(self, tag: Tag) -> None:
        self._key = tag["id"]
        self._declared.add(self._key)
        for kind, names in self._names.items():
            if tag.get("for", "all") in (kind, "all") and "yfiles.type" not in tag:
                names[self._key] = tag.get("attr.name", self._key)

    def on_default(self, tag: Tag) -> Closing:
        return self.text(partial(self._defaults.__setitem__, self._key))

    def on_graph(self, tag: Tag) -> Closing:
        if not self._directed:
            self._start_outer_graph()
        self._directed.append(is_directed(tag.get("edgedefault", "")))
        self._inside.append(("graph", 0))
        return lambda: (self._directed.pop(), self._inside.pop())

    def _start_outer_graph(self) -> None:
        if self._has_graph:
            raise Malformed("a second graph starts here; save each graph to a file of its own")
        self._has_graph = True
        self.weight = weight_among(self._names["edge"].values(), self.options, self.listing.origin)
        for key, text in self._defaults.items():
            if key in self._names["node"]:
                self.listing.defaults[self._names["node"][key]] = text
            if self._is_weight(key):
                self._default_weight = as_weight(text)

    def on_node(self, tag: Tag) -> Closing:
        self._inside.append(("node", self.listing.declare(tag["id"])))
        return self._inside.pop

    def on_edge(self, tag: Tag) -> Closing:
        if not self._directed:
            raise Malformed("an <edge> stands outside the <graph>; move it inside")
        directed = is_directed(tag["directed"]) if "directed" in tag else self._directed[-1]
        self._inside.append(("edge", len(self.listing.links.weights)))
        self.listing.link(tag["source"], tag["target"], directed, self._default_weight)
        return self._inside.pop

    def on_hyperedge(self, tag: Tag) -> None:
        raise Malformed("a <hyperedge> joins more than two nodes; list its pairs as edges")

    def on_data(self, tag: Tag) -> Closing:
        (kind, number), key = self._inside[-1], tag["key"]
        if kind == "edge" and self._is_weight(key):
            return self.text(lambda text: self.listing.links.weights.__setitem__(number, as_weight(text)))
        if kind == "node" and key in self._names["node"]:
            return self.text(partial(self.listing.values[self._names["node"][key]].__setitem__, number))
        if kind in self._names and key not in self._declared:
            raise Malformed(f"no <key> declares {key[:40]!r}; add one above the <graph>")
        return None

    def _is_weight(self, key: str) -> bool:
        return self.weight is not None and self._names["edge"].get(key) == self.weight

    def foreign(self, name: str) -> Callable[[Tag], Closing] | None:
        return self._on_yed_label if name.endswith(":NodeLabel") else None

    def _on_yed_label(self, tag: Tag) -> Closing:
        kind, number = self._inside[-1]
        return self.text(partial(self.listing.values["label"].setdefault, number)) if kind == "node" else None

"""Pajek networks and projects, through igraph.

igraph gives a whole file the direction of its last section and stops at an empty line. So empty lines become comments,
and arcs and edges are parsed apart, each with the other's lines blanked so that faults keep their line numbers.
"""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from coterie.errors import InputError
from coterie.io import limits, sources
from coterie.io.graph_input import GraphInput, assembled, ends_of_igraph, weight_among
from coterie.io.graphs.igraph_parsing import parsed
from coterie.io.graphs.labels import labelled
from coterie.io.options import ReadOptions
from coterie.people import People
from coterie.progress import counted

_HEADING = re.compile(r"\n[ \t]*+\*(\w*+)([^\n]*+)")
_SKIPPED_LINE = re.compile(r"\n[ \t]*+(?:%[^\n]*+)?+(?=\n)")
_TIME_SPAN = re.compile(r"[ \t]\[[\d,*\- ]++\](?=[ \t]*+(?:\n|$))")
_DIRECTED = {"arcs": True, "arcslist": True, "matrix": True, "edges": False, "edgeslist": False}


class _Section(NamedTuple):
    kind: str
    arguments: str
    body: str  # starts with the heading's line break


def read(path: Path, options: ReadOptions) -> GraphInput:
    origin = sources.name_of(path)
    head, sections, notes = _first_network(sources.read_text(path, options.encoding, cost=16), origin)
    directions = sorted({_DIRECTED[section.kind] for section in sections}) or [False]
    graphs = [parsed(head + _only(sections, directed) + "\n", "Read_Pajek", origin) for directed in directions]
    nodes = graphs[0].vs
    columns = {name: [None if cell != cell else cell for cell in nodes[name]] for name in nodes.attributes()}
    people, naming = labelled(People(pl.int_range(1, len(nodes) + 1, eager=True).cast(pl.String)), columns)
    weight = weight_among([name for graph in graphs for name in graph.es.attributes()], options, origin)
    return assembled(
        people,
        *np.concatenate([ends_of_igraph(graph) for graph in graphs], axis=1),
        weights=None if weight is None else [value for graph in graphs for value in _values(graph, weight)],
        weight=weight,
        arrows=np.repeat(directions, [graph.ecount() for graph in graphs]),
        columns=columns,
        origin=origin,
        notes=naming + notes,
    )


def _first_network(text: str, origin: str) -> tuple[str, list[_Section], list[str]]:
    """The text up to the last vertex, the sections of links after it, and a note on what else a project holds."""
    text = "\n" + text.replace("\r\n", "\n").replace("\r", "\n") + "\n"
    before, *parts = _HEADING.split(_TIME_SPAN.sub("", _SKIPPED_LINE.sub("\n%", text))[:-1])
    sections = [_Section(parts[at].lower(), *parts[at + 1 : at + 3]) for at in range(0, len(parts), 3)]
    kinds = ["", *(section.kind for section in sections)]
    owned = (at for at in range(len(sections)) if kinds[at + 1] == "vertices" and kinds[at] in ("", "network"))
    start = next(owned, None)
    if start is None or not (count := re.match(r"\s*([0-9]{1,30})\b", sections[start].arguments)):
        raise InputError(f"{origin} has no line `*Vertices N` to start a Pajek network; check its format")
    limits.check_size(origin, nodes=int(count[1]))
    stop = next((at for at in range(start + 1, len(sections)) if sections[at].kind not in _DIRECTED), len(sections))
    skipped = before.count("\n") + sum(1 + section.body.count("\n") for section in sections[:start])
    head = "%\n" * skipped + f"*Vertices {sections[start].arguments}{sections[start].body}"
    others = sum(section.kind not in ("vertices", *_DIRECTED) for section in sections[stop:])
    notes = [f"{counted(others or 1, 'section')} after the first network not read."] if sections[stop:] else []
    return head, sections[start + 1 : stop], notes


def _only(sections: list[_Section], directed: bool) -> str:
    """The sections of one direction. The number and name of a relation are left off, so all relations count."""
    return "".join(
        f"\n*{section.kind}{section.body}"
        if _DIRECTED[section.kind] == directed
        else "\n%" * (1 + section.body.count("\n"))
        for section in sections
    )


def _values(graph: Any, name: str) -> list[Any]:
    values = graph.es[name] if name in graph.es.attributes() else [None] * graph.ecount()
    return [value if value == value else None for value in values]

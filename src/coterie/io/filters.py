"""Cutting a network down. Each filter runs once, in the order of `apply_filters`, and is counted in the summary."""

import csv
import math
from collections.abc import Iterable
from dataclasses import replace
from numbers import Integral, Real
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from coterie.errors import InputError, require
from coterie.io.options import ReadOptions
from coterie.io.writing import unescaped
from coterie.kernels.graph import components, keep_links
from coterie.network import Network
from coterie.progress import counted


def apply_filters(network: Network, options: ReadOptions) -> Network:
    """Drop those with no mutual link, the excluded, light links, people with few links, and small components."""
    if options.links == "mutual":
        network = _keep_people(network, _degrees(network) > 0, "with no mutual link", "people_without_mutual_link")
    if options.exclude is not None:
        network = _exclude(network, _listed_ids(options.exclude, options.encoding))
    if options.min_weight is not None:
        network = _drop_light_links(network, options.min_weight)
    if (least := options.min_degree) is not None:
        require(isinstance(least, Integral) and least >= 0, "--min-degree", "a whole number from 0 up", least)
        kept = _degrees(network) >= least
        network = _keep_people(network, kept, f"with fewer than {counted(least, 'link')}", "people_below_min_degree")
    if options.largest_component and network.node_count:
        parts = components(network.graph)
        kept = parts == np.bincount(parts).argmax()
        network = _keep_people(network, kept, "outside the largest component", "people_outside_largest_component")
    return network


def _degrees(network: Network) -> np.ndarray:
    """How many others each person is linked with, in either direction."""
    return np.diff(network.undirected_graph.indptr)


def _keep_people(network: Network, kept: np.ndarray, reason: str, count_name: str) -> Network:
    people = np.flatnonzero(kept)
    dropped = network.node_count - len(people)
    if not dropped:
        return network.noting(**{count_name: 0})
    smaller = network.take(people)
    links = network.edge_count - smaller.edge_count
    sentence = f"{counted(dropped, 'person', 'people')} {reason} dropped"
    sentence += f", and their {counted(links, 'link')}." if links else "."
    return smaller.noting(sentence, **{count_name: dropped})


def _drop_light_links(network: Network, least: float) -> Network:
    require(isinstance(least, Real) and 0 <= least < math.inf, "--min-weight", "a number from 0 up", least)
    if not network.weighted:
        if least > 1 and network.edge_count:
            raise InputError(
                f"every link weighs 1, so --min-weight {least:g} would leave none; "
                "name the weights with --weight, or use --count-repeats"
            )
        return network.noting(links_below_min_weight=0)
    kept = network.graph.weights >= least
    two_way = None if network.two_way is None else network.two_way[kept]
    lighter = replace(network, graph=keep_links(network.graph, kept), two_way=two_way)
    dropped = network.edge_count - lighter.edge_count
    return lighter.noting(f"{counted(dropped, 'link')} lighter than {least:g} dropped.", links_below_min_weight=dropped)


def _exclude(network: Network, ids: pl.Series) -> Network:
    found = network.people.locate(ids.unique())
    kept = np.ones(network.node_count, bool)
    kept[found[found >= 0]] = False
    network = _keep_people(network, kept, "listed in --exclude", "people_excluded")
    unmatched = int(np.count_nonzero(found < 0))
    sentences = [f"{counted(unmatched, 'id')} in --exclude matched nobody."] if unmatched else []
    return network.noting(*sentences, unmatched_excluded_ids=unmatched)


def _listed_ids(given: Any, encoding: str) -> pl.Series:
    """The ids in a file, one to a line, or in a Python collection."""
    if not isinstance(given, str | PathLike):
        require(isinstance(given, Iterable), "exclude", "a file or a collection of ids", given)
        return pl.Series([str(key).strip() for key in given], dtype=pl.String)
    lines = Path(given).read_text(encoding).splitlines()
    ids = pl.DataFrame({"id": [row[0] for row in csv.reader(lines) if row]}, {"id": pl.String})
    return ids.select(unescaped(pl.col("id").str.strip_chars()))["id"]

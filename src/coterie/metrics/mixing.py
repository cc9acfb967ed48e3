"""How links run between groups, and who is tied to several of them. Links come as the groups of their ends."""

import numpy as np
import polars as pl

from coterie.core.equal_keys import changes

FIGURES = ("crossing_share", "ei_index", "assortativity")


def mixing_figures(sources: np.ndarray, targets: np.ndarray) -> dict[str, float | None]:
    """The share of links that cross, Krackhardt and Stern's E-I index, and Newman's assortativity."""
    if not len(sources):
        return dict.fromkeys(FIGURES)
    groups = int(max(sources.max(), targets.max())) + 1
    crossing = float(np.mean(sources != targets))
    by_chance = (
        1 - float(np.bincount(sources, minlength=groups) @ np.bincount(targets, minlength=groups)) / len(sources) ** 2
    )
    assortativity = 1 - crossing / by_chance if by_chance else None
    return {"crossing_share": crossing, "ei_index": 2 * crossing - 1, "assortativity": assortativity}


def mixing_matrix(sources: np.ndarray, targets: np.ndarray) -> pl.DataFrame:
    """A row for each two groups with links: their number, their share of the source's, and how many chance gives."""
    cells = pl.DataFrame({"source": sources, "target": targets}).group_by("source", "target").len("links")
    links = pl.col("links").cast(pl.Int64)
    leaving, entering = links.sum().over("source"), links.sum().over("target")
    cells = cells.with_columns(links, share=links / leaving, expected=leaving * entering / len(sources))
    return cells.sort("source", "target")


def brokerage(people: np.ndarray, contacts: np.ndarray, count: int) -> np.ndarray:
    """For each person, their ties outside the group that they have most ties to. `contacts` has each tie's group.

    Whoever is tied to one group only has 0, be it their own or not; ten ties to each of two groups give 10.
    """
    ties = np.sort(people.astype(np.int64) << 32 | contacts)
    starts = np.flatnonzero(changes(ties))
    most = np.zeros(count, np.int64)
    np.maximum.at(most, ties[starts] >> 32, np.diff(starts, append=len(ties)))
    return np.bincount(people, minlength=count) - most

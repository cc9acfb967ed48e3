"""The social-attribute network, after Gong et al. (2012): a node per attribute value, linked to those who hold it."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from coterie.core.attributes import Attributes
from coterie.core.csr import Graph
from coterie.core.sparse_rows import SparseRows, links_among_holders
from coterie.metrics.triangles import triangles

BINS = 5


@dataclass(frozen=True, eq=False)
class AttributeNodes:
    """A node per attribute, and per quantile bin of a numeric one. Someone whose value is unknown holds no bin."""

    names: pl.Series
    held: SparseRows  # who holds which node, as flags
    origins: np.ndarray  # the attribute that each node stands for

    @property
    def degrees(self) -> np.ndarray:
        return np.bincount(self.held.indices, minlength=self.held.columns)


class PowerLaw(NamedTuple):
    """A straight line through a degree distribution on log-log axes."""

    exponent: float
    residual: float  # root mean square, in natural logarithms
    r_squared: float


def held_attributes(attributes: Attributes) -> SparseRows:
    matrix = attributes.by_person
    indptr, indices = np.require(matrix.indptr, np.int64, "W"), np.require(matrix.indices, np.int32, "W")
    return SparseRows(indptr, indices, np.require(matrix.data, np.float64, "W"), len(attributes))


def measurements(attributes: Attributes) -> pl.DataFrame:
    """The known values of numeric attributes: `entry` (of the matrix), `attribute`, `value` and `rank`.

    The rank runs from 0 to 1 within an attribute, and equal values have equal ranks.
    """
    held = held_attributes(attributes)
    entries = np.flatnonzero(attributes.numeric[held.indices])
    known = pl.DataFrame({"entry": entries, "attribute": held.indices[entries], "value": held.values[entries]})
    return known.with_columns(rank=((pl.col("value").rank() - 0.5) / pl.len()).over("attribute"))


def attribute_nodes(attributes: Attributes) -> AttributeNodes:
    held = held_attributes(attributes).flags()
    value = pl.col("value")
    bin_of = pl.when(value.n_unique() <= BINS).then(value.rank("dense") - 1).otherwise(pl.col("rank") * BINS)
    known = measurements(attributes).with_columns(bin=bin_of.cast(pl.Int64).over("attribute"))
    slots = held.indices.astype(np.int64) * BINS
    slots[known["entry"].to_numpy()] += known["bin"].to_numpy()
    used = np.bincount(slots) > 0
    node_of = (np.cumsum(used) - 1).astype(np.int32)
    origins = np.flatnonzero(used) // BINS

    names = attributes.names.gather(origins).to_list()
    ranges = known.group_by("attribute", "bin").agg(low=value.min(), high=value.max())
    for attribute, number, low, high in ranges.iter_rows():
        names[node_of[attribute * BINS + number]] += f"={low:.10g}" + (f"..{high:.10g}" if high > low else "")
    return AttributeNodes(
        pl.Series(names, dtype=pl.String), held._replace(indices=node_of[slots], columns=len(names)), origins
    )


def link_density(links: np.ndarray | int, people: np.ndarray | int) -> np.ndarray:
    """The share of the pairs among so many people that are linked; 0 where there is no pair."""
    return 2.0 * links / np.maximum(people * (people - 1.0), 1)


def attribute_clustering(graph: Graph, nodes: AttributeNodes) -> np.ndarray:
    """The density of links among each attribute's holders."""
    return link_density(links_among_holders(graph, nodes.held), nodes.degrees)


def local_clustering(graph: Graph) -> np.ndarray:
    """The density of links among each person's neighbours."""
    return link_density(triangles(graph), np.diff(graph.indptr))


def power_law(degrees: np.ndarray) -> PowerLaw | None:
    """The least-squares line through log count against log degree. Under three distinct degrees tell nothing."""
    distinct, counts = np.unique(degrees[degrees > 0], return_counts=True)
    if len(distinct) < 3:
        return None
    x, y = (np.log(values) - np.log(values).mean() for values in (distinct, counts))
    slope = (x * y).sum() / (x * x).sum()
    error = np.mean((y - slope * x) ** 2)
    explained = 1 - error / y.var() if np.ptp(counts) else 0.0
    return PowerLaw(float(-slope), float(np.sqrt(error)), float(explained))


def degree_figures(degrees: np.ndarray) -> dict[str, Any]:
    """A distribution of degrees as JSON values."""
    distinct, counts = np.unique(degrees, return_counts=True)
    fit = power_law(degrees)
    return {
        "mean": float(degrees.mean()) if len(degrees) else None,
        "median": float(np.median(degrees)) if len(degrees) else None,
        "largest": int(degrees.max(initial=0)),
        "power_law": fit._asdict() if fit else None,
        "distribution": np.column_stack([distinct, counts]).tolist(),
    }


def reciprocity(two_way_pairs: int, pairs: int) -> float | None:
    """The share of the directed links that are returned."""
    return 2 * two_way_pairs / (pairs + two_way_pairs) if pairs else None

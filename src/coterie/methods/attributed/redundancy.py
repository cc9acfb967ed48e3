"""Keeping the best twofold clusters, and none that repeats a better one."""

import numpy as np
import polars as pl

from coterie.core.csr import contains, offsets, rows_of
from coterie.core.sparse_rows import SparseRows
from coterie.methods.attributed.twofold_search import Clusters
from coterie.runtime.jit import kernel, step
from coterie.runtime.threads import run_interruptibly


def not_redundant(clusters: Clusters, qualities: np.ndarray, of_people: float, of_attributes: float) -> np.ndarray:
    """The numbers of the clusters to keep, best first; of equals, the larger goes first, then the first by members."""
    indptr, members, _, people = clusters.people
    rounded = np.log(qualities.clip(1e-300)).round(9)  # equal qualities must not differ by rounding
    keys = pl.DataFrame(
        {"quality": -rounded, "size": -np.diff(indptr), "members": row_lists(indptr, pl.Series(members))}
    )
    order = keys.select(pl.arg_sort_by(keys.columns)).to_series().to_numpy().astype(np.int64)
    order = order[qualities[order] > 0]
    starts, kept = offsets(np.bincount(members, minlength=people)), np.zeros(len(qualities), np.bool_)
    kept_with = starts, starts.copy(), np.empty(len(members), np.int32)
    shares, common = (float(of_people), float(of_attributes)), np.zeros(len(qualities), np.int64)
    run_interruptibly(lambda: _keep_in_turn(order, clusters, shares, kept_with, common, kept), len(members))
    return order[kept[order]]


def row_lists(indptr: np.ndarray, entries: pl.Series) -> pl.Series:
    """A list for each row, none of which is empty."""
    rows = pl.DataFrame({"row": rows_of(indptr), "entries": entries})
    return rows.group_by("row", maintain_order=True).agg("entries")["entries"]


@kernel
def _keep_in_turn(
    order: np.ndarray,
    clusters: Clusters,
    shares: tuple[float, float],
    kept_with: tuple[np.ndarray, np.ndarray, np.ndarray],
    common: np.ndarray,
    kept: np.ndarray,
) -> None:
    """A person's kept clusters are `listing[starts[person]:ends[person]]`. Between two turns, `common` is all zeros."""
    (starts, ends, listing), (of_people, of_attributes) = kept_with, shares
    for number in order:
        members = clusters.people.indices[clusters.people.indptr[number] : clusters.people.indptr[number + 1]]
        for person in members:
            for place in range(starts[person], ends[person]):
                common[listing[place]] += 1
        kept[number] = True
        for person in members:
            for place in range(starts[person], ends[person]):
                other = np.int64(listing[place])
                if kept[number] and common[other] / len(members) >= of_people:
                    kept[number] = _share_in(clusters.attributes, number, other) < of_attributes
                common[other] = 0
        if kept[number]:
            for person in members:
                listing[ends[person]] = number
                ends[person] += 1


@step
def _share_in(rows: SparseRows, row: int, other: int) -> float:
    """The share of a row's columns that the other row has too."""
    common = 0
    for entry in range(rows.indptr[row], rows.indptr[row + 1]):
        common += contains(rows.indices, rows.indptr[other], rows.indptr[other + 1], rows.indices[entry])
    return common / (rows.indptr[row + 1] - rows.indptr[row])

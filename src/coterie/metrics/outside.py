"""How far each member's links leave their community."""

import numpy as np

from coterie.communities import Communities
from coterie.kernels.graph import Graph, offsets, row_entries, row_sums
from coterie.kernels.threads import over_rows


def outside_shares(graph: Graph, communities: Communities) -> np.ndarray:
    """For each entry of `members`, the share of that person's neighbours outside that community; NaN with none."""
    degrees = np.diff(graph.indptr)[communities.members]
    memberships = communities.owners.astype(np.int64) << 32 | communities.members  # rising

    def inside(start: int, stop: int) -> np.ndarray:
        indptr, links = row_entries(graph.indptr, communities.members[start:stop])
        asked = np.repeat(memberships[start:stop] >> 32 << 32, degrees[start:stop]) | graph.indices[links]
        return row_sums(indptr, memberships.take(np.searchsorted(memberships, asked), mode="clip") == asked)

    with np.errstate(invalid="ignore"):
        return (degrees - np.concatenate(over_rows(inside, offsets(degrees)))) / degrees

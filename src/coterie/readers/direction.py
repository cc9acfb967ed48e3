"""Which way the links of a network run, also where it was read without direction."""

from typing import Any

import numpy as np
import polars as pl

from coterie.core.csr import rows_of
from coterie.core.network import Network
from coterie.readers.loading import load_network
from coterie.readers.options import ReadOptions

_OF_COLUMNS = ("source", "target", "weight", "header", "encoding", "since", "until")


def links_with_direction(network: Network, data: Any) -> pl.DataFrame | None:
    """`source`, `target` and any `kind` of each link of a network read from `data`, or None if they have no direction.

    A plain list shows that its order means something only by having some pairs both ways and others not.
    """
    if (by_kind := network.links_by_kind()) is not None:
        return by_kind
    if network.directed:
        sources, targets, _ = network.edges()
        return pl.DataFrame({"source": sources, "target": targets})
    if network.two_way is None or network.two_way.all() or isinstance(data, Network):
        return None
    if not network.two_way.any() and not hasattr(data, "is_directed"):
        return None
    columns = {name: value for name, value in network.reading.items() if name in _OF_COLUMNS}
    listed = load_network(data, ReadOptions.given({**columns, "links": "directed"}))
    number = network.people.locate(listed.people.ids)
    sources, targets = (number[ends] for ends in listed.edges()[:2])
    # Filters may have dropped links. Both lists rise, but for the ends that were dropped, which makes the search quick.
    keys = sources.astype(np.int64) << 32 | targets
    kept = rows_of(network.graph.indptr).astype(np.int64) << 32 | network.graph.indices
    return pl.DataFrame({"source": sources, "target": targets}).filter(kept[np.searchsorted(kept[:-1], keys)] == keys)

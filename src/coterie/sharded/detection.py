"""`detect` on a cluster: refuse what cannot be honoured, look at the files and the workers, read, and search."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import fields, replace
from numbers import Integral
from typing import Any

import numpy as np
import polars as pl

from coterie.cluster.client import connected
from coterie.cluster.stages import ClusterStages
from coterie.core.communities import Communities
from coterie.core.forks import check_polars_can_run
from coterie.core.people import People
from coterie.errors import OptionError, require, spelled
from coterie.methods.provenance import provenance_of
from coterie.methods.registry import method_named
from coterie.methods.running import settle
from coterie.progress import counted, log
from coterie.readers.dispatch import TABLE_OPTIONS
from coterie.readers.options import READ_OPTIONS, ReadOptions
from coterie.sharded.files import check_visible, link_files
from coterie.sharded.loading import SpreadNetwork, load, survey
from coterie.sharded.room import Room
from coterie.sharded.search import ShardedSearch

LINKS_PER_SHARD = 1_000_000
LEAST_SHARDS, MOST_SHARDS = 8, 100_000
_READING = (*TABLE_OPTIONS, "links", "encoding", "unweighted")


def detect_on_cluster(data: Any, method: str, options: Mapping[str, Any], scheduler: Any, shards: Any) -> Communities:
    name: Any = method_named(method).name
    own, reading = _method_options(name, options), _reading_options(options)
    fits = shards is None or (isinstance(shards, Integral) and 1 <= int(shards) <= MOST_SHARDS)
    require(fits, "shards", f"a whole number from 1 to {MOST_SHARDS}", shards)
    check_polars_can_run()
    files = link_files(data, ReadOptions(**reading))
    with connected(scheduler) as client, closing(ClusterStages(client)) as stages:
        check_visible(stages, files)
        room = Room(stages.smallest_worker())
        pieces = survey(stages, files, room)
        rows = sum(piece.rows for piece in pieces) // (1 + (files.options.links == "mutual"))
        room.check_shard(0, rows // (shards or default_shards(rows)))

        network = load(stages, files, pieces, room)
        log.info("\n  ".join((f"Read {network.headline()}.", *network.notes)))
        shards = int(shards or default_shards(network.edge_count))
        found = _communities(stages, network, room, name, own, shards)
        spread = f"{counted(shards, 'shard')} and {counted(found.choices['rounds'], 'round')}"
        provenance = provenance_of(network, found.headline(), [f"The search ran on a Dask cluster, in {spread}."])
        found = replace(found, reading=reading, provenance=provenance)
        # The ids come last, since they take more memory than all else.
        people = People(network.ids(stages), caseless=(files.manifest or {}).get("caseless", False))
        return replace(found, people=people, fingerprint=network.fingerprint(stages, people.ids))


def _communities(
    stages: ClusterStages, network: SpreadNetwork, room: Room, name: Any, own: dict[str, Any], shards: int
) -> Communities:
    """Among people who have no ids yet."""
    labels, attached, rounds = np.empty(0, np.int32), np.empty(0, np.int32), 0
    if people := len(network.degrees):
        engine = {option: own[option] for option in ("size", "resolution", "seed")}
        totals = network.degrees, network.strength
        search = ShardedSearch(stages, network.blocks, *totals, shards=shards, name=name, **engine)
        largest = (int(search.largest_share() * count) for count in (people, network.edge_count))
        room.check_shard(*largest, weighted=network.weighted, everyone=people)
        labels, rounds = search.labels(), search.rounds
        attached = search.audiences(labels)

    outside = network.degrees[np.maximum(labels, attached) < 0]
    linked = int(np.count_nonzero(outside))
    left_out = {"no links": len(outside) - linked, "no community in their component": linked}
    choices = {
        "core": 1,
        "core_reason": "a cluster seeks no core",
        "left_out": {why: count for why, count in left_out.items() if count},
        "shards": shards,
        "rounds": rounds,
    }
    options, nameless = own | {"size": str(own["size"]), "core": 1}, People(pl.Series(dtype=pl.Null).clear(people))
    return Communities.from_labels(nameless, labels, method=name, options=options, choices=choices, attached=attached)


def default_shards(links: int) -> int:
    """It follows from the network alone, since the result depends on it."""
    return max(-(-links // LINKS_PER_SHARD), LEAST_SHARDS)


def _method_options(name: str, options: Mapping[str, Any]) -> dict[str, Any]:
    if name not in ("flow", "modularity"):
        raise OptionError(
            f"{name} cannot run on a cluster; use flow or modularity, or leave out {spelled('scheduler')}"
        )
    own = settle(method_named(name), {option: value for option, value in options.items() if option not in READ_OPTIONS})
    require(own["core"] in ("auto", 1), "core", "1 on a cluster, where anyone may be a member", own["core"])
    require(own["size"].most is not None, "size", "capped on a cluster, as 4-150 is", str(own["size"]))
    require(1e-6 <= own["resolution"] <= 1e6, "resolution", "above 0: from 0.000001 to 1000000", own["resolution"])
    return own


def _reading_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Those that differ from their defaults, as plain values."""
    reading = {}
    for option in fields(ReadOptions):
        if (value := options.get(option.name, option.default)) is option.default:
            continue
        if option.name not in _READING:
            raise OptionError(
                f"{spelled(option.name)} cannot be used with {spelled('scheduler')}, which reads links alone and "
                "filters none; leave it out"
            )
        if value != option.default:
            reading[option.name] = value.item() if isinstance(value, np.generic) else value
    require(reading.get("links", "mutual") == "mutual", "links", "any or mutual on a cluster", reading.get("links"))
    return reading

"""What `export` adds to each membership."""

import numpy as np
import polars as pl

from coterie.core.communities import Communities
from coterie.core.network import Network
from coterie.core.sizes import HUMAN_SIZE, as_size
from coterie.evidence.verdicts import judge
from coterie.methods.bounded.audiences import LEFT_OUT, why_left_out
from coterie.methods.bounded.camps import find_camps
from coterie.metrics.outside import outside_shares
from coterie.topics.tags import has_tags
from coterie.topics.themes import find_themes


def membership_details(network: Network, found: Communities, *, labels: bool, seed: int) -> pl.DataFrame:
    """The further columns, for the rows of `found.rows()`. Someone in an audience gets those of its community."""
    person, community = found.rows()
    homes = found.main_community(audiences=True)
    community = community.fill_null(pl.Series(homes).replace(-1, None).gather(person))
    graph = network.undirected_graph
    shares = pl.Series(outside_shares(graph, found)).fill_nan(None)
    columns = {
        "name": network.people.shown().gather(person),
        "camp": pl.Series(find_camps(network, found, seed), dtype=pl.Int64).gather(community),
        "degree": pl.Series(np.diff(graph.indptr)).gather(person),
        "outside_share": shares.extend_constant(None, len(person) - len(shares)),
    }
    names = [str(name) for name in found.per_community.get("name", ())]
    if names and names != [str(number) for number in range(len(found))]:
        columns["community_name"] = pl.Series(names).gather(community)
    if labels and len(found) and has_tags(network):
        topics = find_themes(network, found, seed=seed, listed=0).per_community["label"]
        columns["community_label"] = topics.cast(pl.String).gather(community)
    elif found.names:
        columns["community_label"] = found.own_names.gather(community)
    columns["verdict"] = judge(network, found).words.gather(community)
    if found.attached is not None:
        columns["audience_size"] = pl.Series(found.audience_sizes).gather(community)
    if found.attached is not None or found.choices.get("left_out"):
        reasons = why_left_out(network, homes < 0, as_size(found.options.get("size", str(HUMAN_SIZE))))
        columns["left_out"] = pl.Series([*LEFT_OUT, None]).gather(reasons[person.to_numpy()])
    return pl.DataFrame(columns)

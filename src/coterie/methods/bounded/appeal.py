"""Which of the communities around a node is worth pricing.

The map equation takes logarithms, too slow for every neighbouring community. So they are ranked by their *appeal*: the
node's weight into one, less what chance would give, less the price of overflowing. That is modularity's gain, in links.
Only the favourite is then priced by the objective itself, so no move is made that the objective does not want.
"""

import threading
from typing import NamedTuple

import numpy as np

from coterie.methods.bounded.objective import Level, Objective, Sums
from coterie.methods.bounded.tuning import FLOW_CHANCE
from coterie.runtime.intrinsics import choose
from coterie.runtime.jit import step


class Scratch(NamedTuple):
    """One thread's weights from a node to the communities around it. `weights` is all zeros between nodes."""

    weights: np.ndarray  # float32, per community
    found: np.ndarray  # uint32


class Workspace(threading.local):
    """Each thread's own scratch, large enough for any level."""

    def __init__(self, people: int) -> None:
        self.scratch = Scratch(np.zeros(2 * people + 1, np.float32), np.empty(people + 1, np.uint32))


@step
def link_weight(level: Level, link: int) -> np.float32:
    return level.weights[link] if len(level.weights) else np.float32(1)


@step
def weights_into(
    level: Level, labels: np.ndarray, node: np.uint32, first: np.uint32, second: np.uint32
) -> tuple[np.float32, np.float32]:
    """A node's weight into each of two communities."""
    into_first = into_second = np.float32(0)
    for link in range(level.indptr[node], level.indptr[node + np.uint32(1)]):
        label, weight = labels[level.indices[link]], link_weight(level, link)
        into_first += weight * np.float32(label == first)
        into_second += weight * np.float32(label == second)
    return into_first, into_second


@step
def add_weight(scratch: Scratch, found: np.uint64, community: np.uint32, weight: np.float32) -> np.uint64:
    """Note a link into a community, with no branch to mispredict, and return how many are found so far."""
    before = scratch.weights[community]
    scratch.found[found] = community
    scratch.weights[community] = before + weight
    return found + np.uint64(before == 0)


@step
def chance_rates(objective: Objective, mover: Sums) -> tuple[float, float]:
    """The weight that modularity expects between the node and a community, per unit of the latter's flow and skew."""
    if objective.map_equation:  # a walker's skew is no degree
        return FLOW_CHANCE * objective.null_scale * mover.flow, 0.0
    return objective.null_scale * (mover.flow + mover.skew / 2), objective.null_scale * mover.flow / 2


@step
def favourite(
    objective: Objective, sums: np.ndarray, scratch: Scratch, found: np.uint64, mover: Sums, own: np.uint32
) -> tuple[np.uint32, np.float32, float]:
    """The number, weight and appeal of the most appealing other community with room, or else `own`.

    Clears the scratch.
    """
    per_flow, per_skew = chance_rates(objective, mover)
    per_excess = 2 * mover.people * (objective.overflow_penalty / objective.link_price)
    snug, full = objective.cap - mover.people / 2, objective.limit - mover.people
    best, best_weight, most = own, np.float32(0), -np.inf
    scratch.weights[own] = -np.inf
    for entry in range(found):
        number = scratch.found[entry]
        weight, community = scratch.weights[number], sums[number]
        scratch.weights[number] = 0
        crowding = choose(community.people <= full, per_excess * max(community.people - snug, 0.0), np.inf)
        appeal = weight - (per_flow * community.flow + per_skew * community.skew + crowding)
        best, best_weight = choose(appeal > most, number, best), choose(appeal > most, weight, best_weight)
        most = max(most, appeal)
    scratch.weights[own] = 0
    return best, best_weight, most

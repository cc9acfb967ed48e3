"""What the engine minimises: the two-level map equation, or modularity with its sign turned.

A node or a community has a `flow`, the weight at its members, and an `exit`, the weight that leaves it. With direction,
what enters it is `exit + skew`. With `p(x) = x ln x` and `E` the exits of all communities together, the objective is

    map equation   p(E) + sum over communities of  p(exit + flow) - p(exit) - p(exit + skew)
    modularity       E  + sum over communities of  null_scale * flow * (flow + skew)

plus each community's `size_cost`. Both are a function of `E` and a `term` per community, so a move changes two terms
and `E`, and one formula prices it under either. Flow, skew and people add up over members. Exit does too, less
`exit_per_link` for each unit of weight between two members; that is why a group can stand in for its members as a node.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from coterie.methods.bounded.tuning import CRUMB
from coterie.runtime.intrinsics import bits_float, float_bits
from coterie.runtime.jit import step

# The sums of a node or of a community. Four doubles, so that a look at one costs one cache line.
SUMS = np.dtype([("exit", "f8"), ("flow", "f8"), ("skew", "f8"), ("people", "f8")])
Sums: TypeAlias = Any  # one such record

_CENTRES = 1 + (np.arange(128) + 0.5) / 128
_LOG_TABLE = np.column_stack([1 / _CENTRES, np.log(_CENTRES) - 1023 * np.log(2)]).ravel()
_LOG_2 = float(np.log(2))


class Objective(NamedTuple):
    map_equation: bool
    directed: bool
    exit_per_link: float  # how much exit a link of weight 1 saves once it lies inside a community
    link_price: float  # about how much of the objective such a link saves
    null_scale: float  # modularity's resolution over the total weight
    least: float
    cap: float
    limit: float  # no move makes a community larger than this; above `cap` while the cap is soft
    overflow_penalty: float = 0.0  # the price of the squared excess over `cap`
    undersize_penalty: float = 0.0  # the price of a community below both `least` and `CRUMB`
    outside_exit: float = 0.0  # of the communities in the rest of the network, where this is only a part


class Level(NamedTuple):
    """People, or groups of them, as nodes. Unsigned indices spare Numba's test for negative ones."""

    indptr: np.ndarray  # uint64
    indices: np.ndarray  # uint32
    weights: np.ndarray  # float32, or empty; with direction, the mean of both ways
    nodes: np.ndarray  # SUMS


class Partition(NamedTuple):
    labels: np.ndarray  # uint32, per node
    sums: np.ndarray  # SUMS, per community
    total_exit: np.ndarray  # one float64
    used: np.ndarray  # one int64: the rows of `sums` from this one on are spare, for nodes that would rather be alone

    def communities(self) -> np.ndarray:
        return self.sums[: self.used[0]]


@step
def fast_log(value: float) -> float:
    """The natural logarithm within 1e-10, by a table and a cubic: libm's would take most of the engine's time."""
    bits = float_bits(value)
    entry = (bits >> np.uint64(44)) & np.uint64(254)
    mantissa = bits_float(bits & np.uint64(2**52 - 1) | np.uint64(1023 << 52))
    rest = mantissa * _LOG_TABLE[entry] - 1.0
    coarse = np.int64(bits >> np.uint64(52)) * _LOG_2 + _LOG_TABLE[entry + np.uint64(1)]
    return coarse + rest + rest * rest * (rest * (1 / 3) - 0.5)


@step
def plogp(value: float) -> float:
    return value * fast_log(abs(value))  # rounding can leave an exit just below 0


@step
def term(objective: Objective, exits: float, flow: float, skew: float) -> float:
    if not objective.map_equation:
        return objective.null_scale * flow * (flow + skew)
    if objective.directed:
        return plogp(exits + flow) - plogp(exits) - plogp(exits + skew)
    return plogp(exits + flow) - 2 * plogp(exits)


@step
def size_cost(objective: Objective, count: float) -> float:
    excess = max(count - objective.cap, 0.0)
    crumb = objective.undersize_penalty if 0 < count < min(objective.least, CRUMB) else 0.0
    return objective.overflow_penalty * excess * excess + crumb


@step
def size_change(objective: Objective, count: float, change: float) -> float:
    return size_cost(objective, count + change) - size_cost(objective, count)


@step
def exit_slope(objective: Objective, total: float) -> float:
    return fast_log(abs(total)) + 1 if objective.map_equation else 1.0


@step
def exit_cost(objective: Objective, total: float, slope: float, change: float) -> float:
    """The cost of a change in the total exit: to second order, where the change is small beside the total."""
    if not objective.map_equation:
        return change
    if abs(change) * 32 < total:
        return change * (slope + change * (0.5 / total))
    return plogp(total + change) - plogp(total)


@step
def leave_cost(objective: Objective, own: Sums, mover: Sums, own_weight: float) -> float:
    """The first half of a move's cost, for a node with so much weight into its community."""
    return _community_change(objective, own, mover, own_weight, -1.0)


@step
def join_cost(
    objective: Objective, target: Sums, mover: Sums, own_weight: float, weight: float, total: float, slope: float
) -> float:
    """The second half, with the change in the total exit."""
    change = objective.exit_per_link * (own_weight - weight)
    return _community_change(objective, target, mover, weight, 1.0) + exit_cost(objective, total, slope, change)


@step
def alone_cost(objective: Objective, mover: Sums, own_weight: float, total: float, slope: float) -> float:
    """`join_cost` for an empty community."""
    cost = term(objective, mover.exit, mover.flow, mover.skew) + size_cost(objective, mover.people)
    return cost + exit_cost(objective, total, slope, objective.exit_per_link * own_weight)


@step
def _community_change(objective: Objective, community: Sums, mover: Sums, weight: float, sign: float) -> float:
    exits = community.exit + sign * (mover.exit - objective.exit_per_link * weight)
    after = term(objective, exits, community.flow + sign * mover.flow, community.skew + sign * mover.skew)
    before = term(objective, community.exit, community.flow, community.skew)
    return after - before + size_change(objective, community.people, sign * mover.people)


@step
def spare_community(partition: Partition) -> np.uint32:
    """The first spare row, emptied. Whoever puts a node into it raises `used`."""
    spare = partition.sums[partition.used[0]]
    spare.exit = spare.flow = spare.skew = spare.people = 0
    return np.uint32(partition.used[0])


@step
def shift(objective: Objective, community: Sums, mover: Sums, weight: float, sign: float) -> None:
    """Let a node with so much weight into a community join it (`sign` 1) or leave it (-1)."""
    community.exit += sign * (mover.exit - objective.exit_per_link * weight)
    community.flow += sign * mover.flow
    community.skew += sign * mover.skew
    community.people += sign * mover.people

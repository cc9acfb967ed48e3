"""Who may be a member: the k-core, in which everyone has k links to others in it, and the choice of k."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from coterie.core.csr import Graph, components, induced
from coterie.core.sizes import HUMAN_SIZE, Size
from coterie.runtime.jit import kernel
from coterie.runtime.threads import run_interruptibly

# With one link a person is a leaf, and with two a piece of a chain. It takes three to side with some against others.
GROUP_LINKS = 3
DEEPEST = 6  # of the cores that are chosen unasked
LEAST_EVIDENCE = 1 / 3  # the share of all links that a core must keep to be deepened to
HUB_RATIO = 10  # a hub has an order of magnitude more links than its follower


class CoreChoice(NamedTuple):
    """A k, and why."""

    core: int
    reason: str


class Cores:
    """The cores of an undirected graph, for communities within `size`. Nothing is computed before it is asked for."""

    def __init__(self, graph: Graph, size: Size) -> None:
        self.graph, self.size, self.degrees = graph, size, np.diff(graph.indptr)
        self._peeled = {0: self.degrees}  # by k, the degrees that are left in that core
        self._housed: dict[int, np.ndarray] = {}

    @cached_property
    def component(self) -> np.ndarray:
        return components(self.graph)

    def choose(self, *, of_posts: bool, weighted: bool) -> CoreChoice:
        """Everyone in a network of friends, and a core where those who only follow a hub would fill the communities.

        A follower has one or two links, one of them to a hub. They fill communities where they are the majority. A
        quarter will do beside a second sign that links are interactions: that they come from posts; that they have
        weights, and some hub has more contacts than anyone has friends; or that most people are outside the 2-core.
        """
        linked = max(int(np.count_nonzero(self.degrees)), 1)
        share = _count_following(self.graph, np.flatnonzero(self.degrees < GROUP_LINKS)) / linked
        sign = f"{share:.0%} of the linked people only follow a hub"
        if share < 1 / 4:
            return self._close_core(2, "the links come from posts") if of_posts else CoreChoice(1, f"just {sign}")
        crowded = self.degrees.max() > HUMAN_SIZE.cap(linked)
        if share <= 1 / 2 and not (of_posts or (weighted and crowded)):
            inside = self.k_core(2).mean()
            if inside < 1 / 2:  # pairs and trios are outside any core, and say nothing of the rest
                inside = self.k_core(2)[np.bincount(self.component)[self.component] > GROUP_LINKS].mean()
            if inside >= 1 / 2:
                return CoreChoice(1, f"{inside:.0%} of the people are in the 2-core, as in a network of friends")
            sign += f", and {1 - inside:.0%} are outside the 2-core"
        return self._close_core(GROUP_LINKS, sign)

    def _deepened(self, core: int) -> int:
        """The longer posts were collected, the more hubs a passer-by has mentioned.

        So the core deepens while most of those whom that removes follow a hub, and enough links are left.
        """
        while core < DEEPEST:
            outer, inner = self.k_core(core), self.k_core(core + 1)
            shell = np.flatnonzero(outer & ~inner)
            links = self._peeled[min(core + 1, len(inner))] @ inner
            if links < LEAST_EVIDENCE * len(self.graph.indices) or 2 * _count_following(self.graph, shell) <= len(
                shell
            ):
                break
            core += 1
        return core

    def _close_core(self, start: int, reason: str) -> CoreChoice:
        """The deepest core that has most people of its components within two links: audiences must be near."""
        for core in range(self._deepened(start), 1, -1):
            near = self._widened(self._widened(self._housing_core(core)))
            count = np.count_nonzero(near)
            if 2 * count >= len(near) or 2 * count >= np.count_nonzero(self._shares_component(near)):
                return CoreChoice(core, reason)
        return CoreChoice(1, f"{reason}, but most are more than two links from any core")

    def _widened(self, people: np.ndarray) -> np.ndarray:
        wider = people.copy()
        _add_neighbours(self.graph, people, wider)
        return wider

    def candidates(self, core: int) -> np.ndarray:
        """The people who may be members, rising.

        They are the core; groups outside it in which all have three links to each other, which a deeper core would
        dissolve; and in a component with neither, its 2-core, or else everyone.
        """
        chosen = self._housing_core(core).copy()
        if core > GROUP_LINKS:
            rest = np.flatnonzero(self.k_core(GROUP_LINKS) & ~chosen)
            among_rest = Cores(induced(self.graph, rest)[0], self.size)
            chosen[rest] = among_rest._housing_core(GROUP_LINKS)
        coreless = ~self._shares_component(chosen)
        if coreless.any():
            chosen |= self._housing(self.k_core(2) & coreless, 2)
            coreless = ~self._shares_component(chosen)
            chosen |= coreless
            chosen[self._surplus_leaves(coreless)] = False
        return np.flatnonzero(chosen)

    def k_core(self, core: int) -> np.ndarray:
        """Whether each person is left once all with fewer than `core` links are taken away, again and again."""
        core = min(core, len(self.degrees))
        if core not in self._peeled:
            shallower = max(known for known in self._peeled if known < core)
            degrees, queue = self._peeled[shallower].copy(), np.empty(len(self.degrees), np.int32)
            run_interruptibly(lambda: _peel(self.graph, shallower, core, degrees, queue), len(self.graph.indices))
            self._peeled[core] = degrees
        return self._peeled[core] >= core

    def _housing_core(self, core: int) -> np.ndarray:
        if core not in self._housed:
            self._housed[core] = self._housing(self.k_core(core), core)
        return self._housed[core]

    def _housing(self, inside: np.ndarray, core: int) -> np.ndarray:
        """A k-core, less those of its pieces that are too small for a community. Each has k + 1 people at least."""
        if self.size.least > core + 1:
            people = np.flatnonzero(inside)
            # Peeling leaves cuts no path, so a component's 2-core is one piece.
            piece = self.component[people] if core == 2 else components(induced(self.graph, people)[0])
            inside[people] = np.bincount(piece)[piece] >= self.size.least
        return inside

    def _shares_component(self, people: np.ndarray) -> np.ndarray:
        held = np.zeros(len(people), np.bool_)
        held[self.component[people]] = True
        return held.take(self.component)

    def _surplus_leaves(self, among: np.ndarray) -> np.ndarray:
        """The leaves with the weakest links, for whom their hub's community has no room. The search can skip them."""
        (indptr, indices, weights), room = self.graph, self.size.cap(len(among)) - 1
        leaves = np.flatnonzero(among & (self.degrees == 1))
        leaves = leaves[self.degrees[indices[indptr[leaves]]] > max(room, 1)]
        hubs = indices[indptr[leaves]]
        order = np.lexsort((-weights[indptr[leaves]], hubs) if len(weights) else (hubs,))
        rank = np.arange(len(order)) - np.searchsorted(hubs[order], hubs[order])
        return leaves[order[rank >= room]]


@kernel
def _peel(graph: Graph, peeled: int, core: int, degrees: np.ndarray, queue: np.ndarray) -> None:
    """From the degrees in the `peeled`-core to those in a deeper one. Whoever is outside has a lower figure."""
    start = end = 0
    for person, degree in enumerate(degrees):
        queue[end] = person
        end += peeled <= degree < core
    while start < end:
        person = queue[start]
        start += 1
        for link in range(graph.indptr[person], graph.indptr[person + 1]):
            other = graph.indices[link]
            degrees[other] -= 1
            if degrees[other] == core - 1:
                queue[end] = other
                end += 1


@kernel
def _add_neighbours(graph: Graph, people: np.ndarray, wider: np.ndarray) -> None:
    for person in range(len(people)):
        link = graph.indptr[person]
        while not wider[person] and link < graph.indptr[person + 1]:
            wider[person] = people[graph.indices[link]]
            link += 1


@kernel
def _count_following(graph: Graph, people: np.ndarray) -> int:
    """How many of these people have a link to someone who is a hub beside them."""
    count = 0
    for person in people:
        first, last, most = graph.indptr[person], graph.indptr[person + 1], 0
        for link in range(first, last):
            most = max(most, graph.indptr[graph.indices[link] + 1] - graph.indptr[graph.indices[link]])
        count += most >= HUB_RATIO * (last - first) > 0
    return count

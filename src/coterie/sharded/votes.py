"""What the caller makes of the pulls as they pass by. It takes people in order, so the cuts of blocks never matter."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from coterie.core.csr import UNWEIGHTED, offsets, rows_of, weight_at
from coterie.runtime.jit import kernel
from coterie.runtime.threads import run_interruptibly
from coterie.sharded.blocks import Pulls

MOVING = 0.8  # the share of people who may move in a step of propagation; if all did, neighbours would trade places
CUT_VOTE = 4.0  # how much more a vote counts if the engine has not seen its two groups together
MEMBERS_PER_SLOT, MOST_SLOTS = 4, 64


class Votes(NamedTuple):
    """With which others each group would share a shard. It has a few slots, for those that got the most votes."""

    indptr: np.ndarray  # of each group's slots
    wanted: np.ndarray  # int32, or -1
    weights: np.ndarray
    inside: np.ndarray  # per group: twice the weight of its links
    # Per group: the pulls on those who could leave or join it at no loss, if the engine has not seen both together.
    torn: np.ndarray

    def pairs(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return rows_of(self.indptr), self.wanted, self.weights


def sums_by(groups: np.ndarray, counts: np.ndarray = UNWEIGHTED) -> np.ndarray:
    """`np.bincount`, which would first copy both arrays into 64 bits. With no counts, the groups' sizes."""
    sums = np.zeros(groups.max() + 1, np.float64 if len(counts) else np.int32)
    run_interruptibly(lambda: _add(groups, counts, sums), len(groups))
    return sums


@kernel
def _add(groups: np.ndarray, counts: np.ndarray, sums: np.ndarray) -> None:
    for person, group in enumerate(groups):
        sums[group] += weight_at(counts, person)


def moved(
    groups: np.ndarray, sizes: np.ndarray, blocks: Iterable[tuple[slice, Pulls]], cap: int, random: np.random.Generator
) -> np.ndarray:
    """The groups, from 0 up with no gap, after a step of propagation. `sizes` changes with them."""
    groups, joined = groups.copy(), np.zeros(len(sizes), np.bool_)
    for people, pulls in blocks:
        willing = (pulls.best >= 0) & (pulls.weight >= pulls.own) & (random.random(len(pulls.own)) < MOVING)
        _move(np.flatnonzero(willing), pulls, groups[people], sizes, joined, cap)
    return (np.cumsum(sizes > 0, dtype=np.int32) - 1)[groups]


@kernel
def _move(
    movers: np.ndarray, pulls: Pulls, groups: np.ndarray, sizes: np.ndarray, joined: np.ndarray, cap: int
) -> None:
    for person in movers:
        own, best = groups[person], pulls.best[person]
        if 0 < sizes[best] < cap and not (joined[own] and pulls.own[person] == 0):  # a loner awaits those who come
            sizes[own] -= 1
            sizes[best] += 1
            groups[person], joined[best] = best, True


def counted_votes(
    groups: np.ndarray, sizes: np.ndarray, runs: np.ndarray, blocks: Iterable[tuple[slice, Pulls]]
) -> Votes:
    """Each person votes for their best other group. Groups with equal `runs` came from one run of the engine."""
    indptr = offsets(np.minimum(sizes // MEMBERS_PER_SLOT + 1, MOST_SLOTS))
    slots = np.full(indptr[-1], -1, np.int32), np.zeros(indptr[-1])
    votes = Votes(indptr, *slots, np.zeros(len(sizes)), np.zeros(len(sizes)))
    for people, pulls in blocks:
        _vote(groups[people], pulls, runs, votes)
    return votes


@kernel
def _vote(groups: np.ndarray, pulls: Pulls, runs: np.ndarray, votes: Votes) -> None:
    """A vote is the stronger, the nearer its voter is to moving. If it finds no slot, it takes a weaker one."""
    for person, group in enumerate(groups):
        own, best, weight = pulls.own[person], pulls.best[person], pulls.weight[person]
        votes.inside[group] += own
        if best < 0:
            continue
        vote = weight * (weight / (own + weight))
        if runs[best] != runs[group]:
            vote *= CUT_VOTE
            if weight >= own:
                votes.torn[group] += weight
                votes.torn[best] += weight
        weakest = votes.indptr[group]
        for slot in range(votes.indptr[group], votes.indptr[group + 1]):
            if votes.wanted[slot] == best:
                weakest, vote = slot, vote + votes.weights[slot]
                break
            if votes.weights[slot] < votes.weights[weakest]:
                weakest = slot
        if vote > votes.weights[weakest]:
            votes.wanted[weakest], votes.weights[weakest] = best, vote

"""The size-bounded engine: move nodes, refine, merge groups into nodes and repeat; then repair sizes."""

import threading

import numpy as np

from coterie.kernels import moving
from coterie.kernels.coarsening import merge_links, refine
from coterie.kernels.graph import group_by, offsets
from coterie.kernels.moving import Partition, Sweep
from coterie.kernels.objective import COUNT, EXIT, FLOW, Level, Rules, Scratch, Tally, fill_terms
from coterie.kernels.repair import Rescue, connected_parts, merge_small, rescue_small
from coterie.kernels.threads import each, spans, thread_count, together

P = dict(rounds=2, settle=0.002, sweeps=30, refine_first=True, batches=256)
WORK = []


def optimise(rules: Rules, people: Level, least: int, seed: int) -> np.ndarray:
    """A community for each person, connected and of `least` to `rules.cap` members; -1 for those who fit in none."""
    engine = _Engine(rules, len(people.nodes.rows), seed)
    fill_terms(rules, people.nodes)
    rows, skew = people.nodes
    partition = Partition(_numbers(len(rows)), Tally(rows.copy(), skew.copy()), rows[:, EXIT].sum(keepdims=True), 0)
    for round in range(P["rounds"]):
        top, node_of, coarse = engine.climb(people, partition, round > 0 or P["refine_first"])
        partition = _restarted(coarse, coarse.labels[node_of])
    return engine.repair(people, top, node_of, coarse, least)


class _Engine:
    def __init__(self, rules: Rules, people: int, seed: int) -> None:
        self.rules, self.people = rules, people
        self.random = np.random.default_rng(seed)
        self.local = threading.local()

    @property
    def scratch(self) -> Scratch:
        if not hasattr(self.local, "scratch"):
            room = 2 * self.people + 1
            self.local.scratch = Scratch(np.zeros(room, np.float32), np.empty(room, np.uint32))
        return self.local.scratch

    def climb(self, level: Level, partition: Partition, refining: bool) -> tuple[Level, np.ndarray, Partition]:
        """Return the top level, each person's node in it, and its partition."""
        node_of = None
        while True:
            order = self.visiting_order(level)
            self.move(level, partition, order)
            if refining:
                groups, tally = self.refine(level, partition, order)
            else:
                groups, tally = _compacted(partition.labels, partition.tally)
            if len(tally.rows) == len(groups):
                return level, _numbers(len(groups)) if node_of is None else node_of, partition
            labels = np.empty(len(tally.rows), np.uint32)
            labels[groups] = partition.labels
            level, partition = self.merge(level, groups, tally), _restarted(partition, labels)
            node_of = groups if node_of is None else groups[node_of]

    def visiting_order(self, level: Level) -> np.ndarray:
        nodes = len(level.nodes.rows)
        block = min(max(nodes >> 10, 1), 64)
        shuffled = (self.random.permutation(-(-nodes // block))[:, None] * block + np.arange(block)).ravel()
        shuffled = shuffled[shuffled < nodes].astype(np.uint32)
        degrees = np.minimum(np.diff(level.indptr), 1023).astype(np.int32)
        return shuffled[group_by(degrees[shuffled], 1024)[1]]

    def move(self, level: Level, partition: Partition, order: np.ndarray) -> None:
        nodes = len(order)
        batch_cost = min((len(level.indices) + moving.VISIT_COST * nodes) // P["batches"] + 1, 1 << 17)
        batch_chunks = min(batch_cost // 384 + 1, 64)
        threads = min(thread_count(), max(batch_chunks // 2, 1))
        sweep = Sweep(
            queue=np.empty(nodes, np.uint32),
            cuts=np.zeros(nodes + 1, np.int64),
            targets=np.empty(nodes, np.uint32),
            weights=np.empty((nodes, 2), np.float32),
            visited=np.zeros(nodes, np.int32),
            woken=np.zeros((threads, nodes), np.int32),
            changed=np.zeros(len(partition.tally.rows), np.int32),
            batch=np.zeros(1, np.int64),
        )
        for _ in range(P["sweeps"]):
            chunks = moving.fill_queue(level, order, sweep, batch_cost // batch_chunks)
            board = np.zeros(moving.BOARD_SIZE, np.int64)
            moved = together(
                lambda thread: moving.run_batches(
                    thread, self.rules, level, partition, sweep, self.scratch, board, chunks, batch_chunks
                ),
                threads,
            )
            q = sweep.queue[: sweep.cuts[chunks]]
            WORK.append(("move", nodes, len(q), int(np.diff(level.indptr)[q].sum()), moved))
            if moved <= P["settle"] * nodes:
                break

    def refine(self, level: Level, partition: Partition, order: np.ndarray) -> tuple[np.ndarray, Tally]:
        starts, places = group_by(partition.labels[order], len(partition.tally.rows))
        members = order[places]
        groups = np.empty(len(order), np.uint32)
        groups[members] = _numbers(len(order))
        tally = Tally(np.empty_like(level.nodes.rows), np.empty_like(level.nodes.skew))
        total_exit = float(level.nodes.rows[:, EXIT].sum()) if P.get("fine", 1) else partition.total_exit[0]
        each(
            lambda span: refine(*span, self.rules, level, starts, members, groups, tally, total_exit, self.scratch),
            spans(offsets(np.diff(level.indptr)[members])[starts]),
        )
        WORK.append(("refine", len(order), len(order), len(level.indices), 0))
        return _compacted(groups, tally)

    def merge(self, level: Level, groups: np.ndarray, tally: Tally) -> Level:
        starts, members = group_by(groups, len(tally.rows))
        work = offsets(np.diff(level.indptr)[members])[starts]
        degrees = np.empty(len(tally.rows), np.int64)
        starts, members = starts.view(np.uint64), members.view(np.uint32)

        def merge_span(span: tuple[int, int]) -> tuple[np.ndarray, np.ndarray]:
            room = work[span[1]] - work[span[0]]
            indices, weights = np.empty(room, np.uint32), np.empty(room, np.float32)
            links = merge_links(*span, level, starts, members, groups, self.scratch, degrees, indices, weights)
            return indices[:links], weights[:links]

        indices, weights = map(np.concatenate, zip(*each(merge_span, spans(work)), strict=True))
        WORK.append(("merge", len(groups), len(groups), len(level.indices), 0))
        return Level(offsets(degrees).view(np.uint64), indices, weights, tally)

    def repair(self, people: Level, top: Level, node_of: np.ndarray, partition: Partition, least: int) -> np.ndarray:
        parts = np.arange(len(partition.labels))
        connected_parts(top, partition.labels, parts)
        firsts, groups = np.unique(parts, return_inverse=True)
        groups = groups.astype(np.uint32)
        tally = Tally(np.zeros((len(firsts), 4)), np.zeros(len(firsts) * self.rules.directed))
        whole = self.merge(top, groups, tally)
        for column in (EXIT, FLOW, COUNT):
            tally.rows[:, column] = np.bincount(groups, top.nodes.rows[:, column])
        from coterie.kernels.graph import row_sums
        tally.rows[:, EXIT] -= self.rules.reach / 2 * (
            np.bincount(groups, row_sums(top.indptr.view(np.int64), top.weights) if len(top.weights) else np.diff(top.indptr)) - row_sums(whole.indptr.view(np.int64), whole.weights))
        if self.rules.directed:
            tally.skew[:] = np.bincount(groups, top.nodes.skew)
        fill_terms(self.rules, tally)
        sizes = tally.rows[:, COUNT]
        small = np.flatnonzero(sizes < least)
        parent = np.arange(len(firsts))
        merge_small(self.rules, whole, small[np.argsort(sizes[small], kind="stable")], least, partition.total_exit[0], parent, parent.copy(), self.scratch)
        labels = parent.astype(np.uint32)[groups][node_of]
        sizes = np.bincount(labels)
        n = len(labels)
        state = Rescue(labels, sizes, np.full(n, -1, np.float32), np.zeros(n, np.int64), *np.empty((3, n), np.uint32), np.zeros(1, np.int64))
        rescue_small(people, state, np.flatnonzero(sizes[labels] < least).astype(np.uint32), least, int(self.rules.cap))
        WORK.append(("rescue", n, 0, 0, int(state.searches[0])))
        return np.where(sizes[labels] >= least, labels.view(np.int32), np.int32(-1))


def _numbers(count: int) -> np.ndarray:
    return np.arange(count, dtype=np.uint32)


def _compacted(labels: np.ndarray, tally: Tally, spare: int = 0) -> tuple[np.ndarray, Tally]:
    """The same labels and sums without the empty communities, then `spare` empty ones."""
    filled = np.flatnonzero(tally.rows[:, COUNT] > 0)
    number = np.empty(len(tally.rows), np.uint32)
    number[filled] = _numbers(len(filled))
    kept = Tally(np.zeros((len(filled) + spare, 4)), np.zeros(len(filled) + spare if len(tally.skew) else 0))
    kept.rows[: len(filled)] = tally.rows.take(filled, axis=0)
    if len(tally.skew):
        kept.skew[: len(filled)] = tally.skew[filled]
    return number[labels], kept


def _restarted(partition: Partition, labels: np.ndarray) -> Partition:
    """The same communities over the nodes of another level."""
    labels, tally = _compacted(labels, partition.tally, spare=len(labels))
    return Partition(labels, tally, partition.total_exit, len(tally.rows) - len(labels))

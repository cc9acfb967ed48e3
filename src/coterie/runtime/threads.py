"""Running kernels on several cores, with a result that never depends on how many there are.

Kernels release the GIL, so plain threads run them side by side. The calling thread only waits, and so sees Ctrl-C.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from numbers import Integral
from typing import Any, TypeVar

import numpy as np

from coterie.errors import require

Item = TypeVar("Item")
Result = TypeVar("Result")

_limit: ContextVar[int | None] = ContextVar("threads", default=None)
_LEAST_WORK = 1 << 16  # below this many array entries, waking a thread costs more than it saves
_MOST_WORK = 1 << 22


def thread_count() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(_limit.get() or cores, 4 * cores)


@contextmanager
def using(threads: int | None) -> Iterator[None]:
    """Use this many threads inside the block. `None` changes nothing; the default is one per core."""
    require(threads is None or (isinstance(threads, Integral) and threads >= 1), "threads", "1 or more", threads)
    token = _limit.set(threads or _limit.get())
    try:
        yield
    finally:
        _limit.reset(token)


def parallel_map(work: Callable[[Item], Result], items: Iterable[Item], *, brief: bool = True) -> list[Result]:
    """`[work(item) for item in items]` on all threads. `work` must not use the pool itself.

    A lone item runs on the calling thread, unless it may not be `brief`.
    """
    items = list(items)
    if brief and len(items) == 1:
        return [work(items[0])]
    futures = [_pool(thread_count()).submit(work, item) for item in items]
    try:
        # Short waits: Polars' signal handler makes the system resume an endless one after Ctrl-C.
        while wait(futures, 0.1).not_done:
            pass
        return [future.result() for future in futures]
    finally:
        for future in futures:
            future.cancel()


def run_with_helpers(work: Callable[[int], Result], threads: int) -> Result:
    """Return `work(0)`, run here, while `work(1)`, `work(2)`... help on other threads if they get there in time."""
    for thread in range(1, threads):
        _pool(thread_count()).submit(work, thread)
    return work(0)


def share_out(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`parallel_map` for items that each take a moment. The calling thread takes its share, and waits for no start."""
    results: list[Any] = [None] * len(items)
    waiting = list(enumerate(items))
    turns = iter(waiting)  # a list's iterator gives each entry to one thread only

    def take_turns() -> None:
        for place, item in turns:
            results[place] = work(item)

    helpers = [_pool(thread_count()).submit(take_turns) for _ in range(min(thread_count(), len(items)) - 1)]
    try:
        take_turns()
    finally:
        waiting.clear()  # after Ctrl-C, the helpers begin nothing more
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def run_interruptibly(work: Callable[[], Result], entries: int) -> Result:
    """Run one call over so many array entries, which cannot be cut into chunks, and stay open to Ctrl-C."""
    return work() if entries < _MOST_WORK else parallel_map(lambda _: work(), [None], brief=False)[0]


def spans(indptr: np.ndarray, pieces: int = 16) -> list[tuple[int, int]]:
    """Cut the rows of a CSR structure into runs `(start, stop)` of about equal work, by their sizes alone."""
    rows, entries = len(indptr) - 1, int(indptr[-1])
    work = min(max(entries // pieces + 1, _LEAST_WORK), _MOST_WORK)
    if entries <= work:
        return [(0, rows)]
    cuts = np.searchsorted(indptr, np.arange(work, entries, work))
    return list(pairwise(sorted({0, *cuts.tolist(), rows})))


def over_rows(work: Callable[..., Result], indptr: np.ndarray, *arguments: object) -> list[Result]:
    """Call `work(start, stop, *arguments)` for each run of rows, on all threads."""
    return parallel_map(lambda span: work(*span, *arguments), spans(indptr))


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, thread_name_prefix="coterie")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # threads do not survive a fork

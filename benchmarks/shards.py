"""One network on a cluster of worker processes on loopback: quality, memory, CPU time and traffic."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import psutil
from distributed import Client
from sklearn.metrics import adjusted_rand_score

import coterie
from benchmarks.core import NETWORKS
from benchmarks.harness import arguments, table, targets
from coterie import progress
from coterie.sharded.search import MOST_ROUNDS

WORKERS = 4
LINKS_PER_PERSON, MIXING, SIZES = 10, 0.2, (20, 140)
PART_PEOPLE = 100_000
FIRST_ID, ID_STEP, IDS = 10**15, 198_765_432_107, 9 * 10**15  # 16 digits; the step is prime to their number
RUNS = {"small": (6, 0.625), "60": (60, 1.0), "400": (400, 4.0)}  # millions of links, and GiB for each worker
PROJECTED = 2e9


@contextmanager
def cluster(gibibytes: float, scratch: Path) -> Iterator[Client]:
    """As the manual starts one: the scheduler and each worker are processes of their own."""
    contact = scratch / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    workers = ["--nworkers", WORKERS, "--nthreads", 1, "--memory-limit", int(gibibytes * 2**30)]
    quiet = os.environ | {"DASK_LOGGING__DISTRIBUTED": "critical"}
    with ExitStack() as stack:
        for call in (["scheduler", "--port", 0], ["worker", *workers, "--local-directory", scratch]):
            call = [sys.executable, "-m", "dask", *map(str, call), *loopback, "--scheduler-file", str(contact)]
            stack.callback(stack.enter_context(subprocess.Popen(call, env=quiet)).terminate)
        client = stack.enter_context(Client(scheduler_file=contact, set_as_default=False))
        client.wait_for_workers(WORKERS, timeout=120)
        yield client


def ids_of(people: np.ndarray) -> np.ndarray:
    return FIRST_ID + people * ID_STEP % IDS


def group_starts(links: int) -> np.ndarray:
    """The first person of each planted group, and then the number of people."""
    people = links // LINKS_PER_PERSON
    starts = np.cumsum([0, *np.random.default_rng(0).integers(*SIZES, people // SIZES[0], endpoint=True)])
    return np.append(starts[starts <= people - SIZES[0]], people)


def planted_parts(store: Path, links: int) -> Path:
    """The pattern of Parquet parts, each with links from all over the network. Those in the store are used again."""
    if not (folder := store / f"{links}-links").exists():
        starts, random = group_starts(links), np.random.default_rng(1)
        people, group = starts[-1], np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
        (unfinished := store / "unfinished" / folder.name).mkdir(parents=True, exist_ok=True)
        for part in range(parts := -(-people // PART_PEOPLE)):
            sources = random.integers(people, size=links // parts)
            first, last = starts[group[sources]], starts[group[sources] + 1]
            mate = first + (sources - first + random.integers(1, last - first)) % (last - first)
            targets = np.where(random.random(len(mate)) < MIXING, random.integers(people, size=len(mate)), mate)
            rows = pl.DataFrame({"source": ids_of(sources), "target": ids_of(targets)})
            rows.write_parquet(unfinished / f"part-{part:04}.parquet")
        unfinished.rename(folder)
    return folder / "*.parquet"


def planted_ari(found: coterie.Communities, starts: np.ndarray) -> float:
    ids, labels = ids_of(np.arange(starts[-1])), found.main_community()
    order = ids.argsort()  # of equally long numbers, and so of their text
    person = order[np.searchsorted(ids[order], found.people.ids.cast(pl.Int64).to_numpy())]
    labels = np.where(labels < 0, len(found) + np.arange(len(labels)), labels)
    return adjusted_rand_score(np.searchsorted(starts, person, "right"), labels)


def worker_figures(dask_worker) -> tuple[int, float]:
    """Bytes sent, and peak MiB."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    if (status := Path("/proc/self/status")).exists():  # the other figure starts from the parent's
        peak = int(status.read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return dask_worker.transfer_outgoing_bytes_total, peak


@contextmanager
def watching_memory(client: Client) -> Iterator[list[list[float]]]:
    """Yield a list that gains the MiB of this process and of the scheduler every few milliseconds."""
    processes = psutil.Process(), psutil.Process(client.run_on_scheduler(os.getpid))
    seen, stop = [], threading.Event()

    def watch() -> None:
        while not seen or not stop.wait(0.02):
            seen.append([process.memory_info().rss / 2**20 for process in processes])

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield seen
    finally:
        stop.set()


def cpu_seconds(client: Client) -> np.ndarray:
    """So far: of the workers, and of this process with the scheduler."""
    own = time.process_time() + client.run_on_scheduler(time.process_time)
    return np.array([sum(client.run(time.process_time).values()), own])


@contextmanager
def watching_stages(client: Client) -> Iterator[dict[str, float]]:
    """Yield a dictionary that gains the CPU seconds at which each stage begins, by its title."""
    begun = {}

    def note(title: str) -> nullcontext:
        begun[title] = cpu_seconds(client).sum()
        return nullcontext(lambda done, total: None)

    token = progress.display.set(note)
    try:
        yield begun
    finally:
        progress.display.reset(token)


def on_one_machine(*arguments: Any, **options: Any) -> tuple[coterie.Communities, float]:
    """The result on one thread, and its CPU seconds, reading included."""
    start = time.process_time()
    return coterie.detect(*arguments, threads=1, **options), time.process_time() - start


def quality(data: Path, scratch: Path, shards: int) -> list[tuple]:
    rows = []
    with cluster(2, scratch) as client:
        for name in NETWORKS:
            folder, _, links = name.partition(":")
            path, links = next((data / folder).glob("edges.*")), links or "any"
            network = coterie.read(path, links=links)
            if not rows:  # imports and kernels
                coterie.detect(path, links=links, scheduler=client), coterie.detect(network)
            for method in ("flow", "modularity"):
                cpu = cpu_seconds(client)
                found = coterie.detect(path, method, links=links, scheduler=client, shards=shards)
                cpu = cpu_seconds(client) - cpu
                alone, alone_cpu = on_one_machine(path, method, links=links)
                scores = [coterie.score(network, each) for each in (found, alone)]
                shares = [scores[0][score] / scores[1][score] for score in ("desirable_modularity", "coverage")]
                per_link = 1e6 * sum(cpu) / network.edge_count
                rows.append((name, method, found.choices["rounds"], *shares, sum(cpu) / alone_cpu, per_link))
    columns = ("network", "method", "rounds", "desirable modularity", "coverage", "CPU time", "CPU µs per link")
    table(f"At {shards} shards; all but the last column over one machine's", columns, rows)
    return [(f"least share of one machine's {columns[at]}", min(row[at] for row in rows), ">=", 0.98) for at in (3, 4)]


def scale(store: Path, scratch: Path, millions: int, gibibytes: float) -> list[tuple]:
    links, compared = millions * 10**6, min(millions, 60) * 10**6
    parts, warm = planted_parts(store, links), planted_parts(store, 10**5)
    with cluster(gibibytes, scratch) as client:
        coterie.detect(warm, scheduler=client)  # imports and kernels
        before, cpu, wall = client.run(worker_figures), cpu_seconds(client), time.perf_counter()
        with watching_memory(client) as memory, watching_stages(client) as begun:
            found = coterie.detect(parts, scheduler=client)
        after, cpu, wall = client.run(worker_figures), cpu_seconds(client) - cpu, time.perf_counter() - wall
    one_round = begun["Planning round 2"] - begun["Planning round 1"]
    traffic = sum(figures[0] - before.get(worker, [0])[0] for worker, figures in after.items())
    shards, people, idle, peak = found.choices["shards"], len(found.people), memory[0], np.max(memory, axis=0)
    ari, most = planted_ari(found, group_starts(links)), max(figures[1] for figures in after.values())
    rows = [
        ("shards, rounds", f"{shards}, {found.choices['rounds']}"),
        ("seconds", wall),
        ("ARI", ari),
        ("peak MiB of a worker", round(most)),
        ("CPU µs per link, of workers", 1e6 * cpu[0] / links),
        ("CPU µs per link, of caller and scheduler", 1e6 * cpu[1] / links),
        ("CPU µs per link, of the first round alone", 1e6 * one_round / links),
        ("CPU seconds per shard", sum(cpu) / shards),
        ("MiB sent by workers per shard", traffic / shards / 2**20),
        ("peak MiB of the caller, and when idle", f"{peak[0]:,.0f}, {idle[0]:,.0f}"),
        ("peak MiB of the scheduler, and when idle", f"{peak[1]:,.0f}, {idle[1]:,.0f}"),
        ("bytes per person that the caller gained", (peak[0] - idle[0]) * 2**20 / people),
    ]
    table(f"{links:,} links on {WORKERS} workers of {gibibytes:g} GiB", ("what", "measured"), rows)
    times, more = PROJECTED / links, MOST_ROUNDS - found.choices["rounds"]
    rows = [
        ("shards", round(shards * times)),
        ("CPU hours", sum(cpu) * times / 3600),
        (f"CPU hours, were it to take {MOST_ROUNDS} such rounds", (sum(cpu) + more * one_round) * times / 3600),
        ("GiB sent by workers", traffic * times / 2**30),
        ("GiB of the caller", (idle[0] + (peak[0] - idle[0]) * times) / 2**10),
    ]
    title = f"PROJECTION, not measured: two billion such links among {round(people * times):,} people, if all is linear"
    table(title, ("what", "projected"), rows)
    del found

    on_one_machine(warm)
    whole = scratch / "whole.parquet"  # which one machine reads sooner than parts
    pl.scan_parquet(planted_parts(store, compared)).sink_parquet(whole)
    alone = on_one_machine(whole)[1] / compared
    return [
        (f"ARI at {millions} million links", ari, ">=", 0.99),
        (f"CPU time per link, over one machine's at {compared:,} links", float(cpu.sum() / links / alone), "<=", 5),
        ("peak MiB of a worker", most, "<=", 1024 * gibibytes),
        ("workers lost", len(before.keys() - after.keys()), "<=", 0),
    ]


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--run", choices=["quality", *RUNS], nargs="+", default=["quality", "small"])
    parser.add_argument("--shards", type=int, default=8, help="of the core networks")
    parser.add_argument("--parts", type=Path, help="a folder that keeps the generated links for the next run")
    given, goals = parser.parse_args(), []
    for run in given.run:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            if run in RUNS:
                goals += scale(given.parts or scratch, scratch, *RUNS[run])
            else:
                goals += quality(given.data, scratch, given.shards)
    targets(goals)


if __name__ == "__main__":
    main()

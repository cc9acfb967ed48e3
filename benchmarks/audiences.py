"""Members and audiences: what the default finds in networks of posts, and what it costs beside the plain search."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import polars as pl

import coterie
from benchmarks.harness import arguments, table, targets
from coterie import Communities, Network
from coterie.core.csr import components, rows_of
from coterie.evidence.linked_pairs import LinkedPairs

Target = tuple[str, float, str, float]
LEAST_GAIN = {"twitter-congress": 0.20, "twitter-polarization-2010": 0.08}
FRIENDS = ("ego-twitter:mutual", "soc-slashdot0902:mutual", "com-dblp", "deezer-hu", "ego-facebook", "cora", "football")
HIDDEN_RUNS = 5


def mention_network(people: int, *, groups: int, extra: float, seed: int = 0) -> tuple[Network, Communities]:
    """Everyone mentions one account and about `extra` more, by their fame and mostly in their own group.

    8% of all mentions go to one celebrity.
    """
    random = np.random.default_rng(seed)
    group = np.sort(random.integers(groups, size=people))
    fame = random.pareto(0.9, people) + 0.02
    fame_before = np.cumsum(np.minimum(fame, np.sort(fame)[-20]))
    bounds = np.append(0, fame_before[np.cumsum(np.bincount(group)) - 1])
    sources = np.repeat(np.arange(people), 1 + random.poisson(extra * np.minimum(random.pareto(1.5, people), 60) / 2))
    within = np.where(random.random(len(sources)) < 0.2, random.integers(groups, size=len(sources)), group[sources])
    mentioned = np.searchsorted(fame_before, random.uniform(bounds[within], bounds[within + 1]))
    mentioned[random.random(len(sources)) < 0.08] = 0
    network = coterie.read(pl.DataFrame({"source": sources, "target": mentioned, "weight": 1.0}))
    return network, coterie.read_communities(dict(enumerate(group.tolist())), network)


def star_share(network: Network, found: Communities) -> float:
    """Of the members in the largest component, those whose community has half of its inner links at one person."""
    graph, labels = network.graph, found.main_community()
    sources, component = rows_of(graph.indptr), components(graph)
    inner = np.bincount(sources[labels[sources] == labels[graph.indices]], minlength=len(labels))[found.members]
    star = np.maximum.reduceat(inner, found.indptr[:-1]) >= np.add.reduceat(inner, found.indptr[:-1]) / 4
    return float(star[found.owners][component[found.members] == np.bincount(component).argmax()].mean())


def hidden_links(network: Network, core: int | str) -> tuple[float, float]:
    """The share of a hidden tenth of the pairs that falls inside a community with its audience, and by chance."""
    pairs, shares = LinkedPairs(network), []
    for seed in range(HIDDEN_RUNS):
        hidden = np.random.default_rng(seed).random(len(pairs)) < 0.1
        seen = pairs.only(~hidden)
        homes = coterie.detect(seen, core=core, seed=seed).main_community(audiences=True)  # type: ignore[arg-type]
        ends = np.stack([pairs.lower[hidden], pairs.higher[hidden]])
        ends = homes[ends[:, (np.diff(seen.graph.indptr)[ends] > 0).all(axis=0)]]
        chance = ((np.bincount(ends[ends >= 0]) / ends.size) ** 2).sum()
        shares.append((((ends[0] == ends[1]) & (ends[0] >= 0)).mean(), chance))
    inside, chance = np.mean(shares, axis=0)
    return float(inside), float(chance)


def party_figures(found: Communities, parties: Communities) -> tuple[int, float]:
    """How many authors are members beside three others, and the share of those in their community's majority."""
    labels, party = found.main_community(), parties.main_community()
    both, counts = (labels >= 0) & (party >= 0), np.zeros((len(found), len(parties)), int)
    np.add.at(counts, (labels[both], party[both]), 1)
    counts = counts[counts.sum(axis=1) >= 4]
    return int(counts.sum()), float(counts.max(axis=1).sum() / counts.sum())


def quality_targets(data: Path, networks: dict[str, Network]) -> Iterator[Target]:
    rows = []
    for name, network in networks.items():
        for core in (1, "auto"):
            found, (inside, chance) = coterie.detect(network, core=core), hidden_links(network, core)  # type: ignore[arg-type]
            stars, placed = star_share(network, found), (len(found.members), int(found.audience_sizes.sum()))
            rows.append((name, f"{core}: {found.choices['core']}", len(found), *placed, stars, inside, chance))
        component = components(network.graph)
        left = (found.main_community(audiences=True) < 0) & (np.bincount(component)[component] >= 4)
        yield f"{name}, people left out in components of four or more", int(left.sum()), "<=", 0
        yield f"{name}, members in stars", stars, "<=", 0.25
        if name in LEAST_GAIN:
            yield f"{name}, hidden links inside, less chance", inside - chance, ">=", LEAST_GAIN[name]
            yield f"{name}, hidden links inside, over chance", inside / chance, ">=", 2.5
        if name == "twitter-congress":
            authors, purity = party_figures(found, coterie.read_communities(data / name / "truth.csv.gz", network))
            yield "authors who share a community with three others", authors, ">=", 900
            yield "of those, in its majority party", purity, ">=", 0.96
    columns = ("network", "core", "communities", "members", "in audiences", "in stars", "hidden inside", "by chance")
    table("Networks of posts", columns, rows)


_TIMED = """
import sys, time, coterie
network, seconds = coterie.read(sys.argv[1], links=sys.argv[2]), []
for _ in range(9):
    start = time.perf_counter()
    coterie.detect(network)
    seconds.append(time.perf_counter() - start)
print(min(seconds))
"""


def friends_targets(data: Path) -> Iterator[Target]:
    for name in FRIENDS:
        folder, _, links = name.partition(":")
        network = coterie.read(data / folder / "edges.csv.gz", links=links or "any")  # type: ignore[arg-type]
        moved = coterie.detect(network).main_community() != coterie.detect(network, core=1).main_community()
        yield f"{name}, people placed otherwise than with a core of 1", int(moved.sum()), "<=", 0


def time_targets(data: Path, before: Path) -> Iterator[Target]:
    """Beside 0.1.0, which had no audiences."""
    rows = []
    for name in (*LEAST_GAIN, *FRIENDS):
        folder, _, links = name.partition(":")
        calls = ([str(python), "-c", _TIMED, str(data / folder), links or "any"] for python in (before, sys.executable))
        earlier, now = (float(subprocess.run(call, capture_output=True, check=True).stdout) for call in calls)
        rows.append((name, earlier, now, now / earlier))
    table("Seconds", ("network", "0.1.0", "now", "ratio"), rows)
    yield "the default's time over that of 0.1.0, at most", max(row[-1] for row in rows), "<=", 1.5


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--before", type=Path, help="a Python with 0.1.0, to time against")
    given = parser.parse_args()
    data = given.data
    posts = {name: coterie.read(data / name) for name in LEAST_GAIN}
    posts["116,000 made-up accounts"] = mention_network(116_000, groups=300, extra=0.4)[0]
    times = time_targets(data, given.before) if given.before else ()
    targets([*quality_targets(data, posts), *friends_targets(data), *times])


if __name__ == "__main__":
    main()

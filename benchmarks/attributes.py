"""Links and attributes together: `fused`, the four schemes, their consensus, `nas` and `selection`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import zip_longest
from pathlib import Path
from statistics import mean

import numpy as np

import coterie
from benchmarks.harness import COTERIE, arguments, best_of, measure_process, table, targets
from coterie.methods.attributed.broad_classes import ATTRIBUTES, BOTH, LINKS, broad_classes
from coterie.methods.attributed.profiles import profiles_of
from coterie.methods.consensus import SCHEMES
from coterie.metrics.agreement import agreement
from coterie.metrics.structure import modularity
from coterie.topics.holdout import split_tags
from coterie.topics.themes import find_themes

Target = tuple[str, float, str, float]

NMI_TARGETS = {
    "cora": 0.56,
    "citeseer": 0.445,
    "wiki": 0.52,
    "blogcatalog": 0.8,
    "twitter-olympics": 0.95,
    "webkb": 0.38,
}
CORA_ON_A_GPU = 0.594
FURTHER_CLASSES = ("facebook-pages", "polblogs", "twitter-polarization-2010", "flickr")
WITH_TRUTH = (*NMI_TARGETS, "facebook-pages", "ego-facebook", "ego-twitter")
ATTRIBUTED = (*WITH_TRUTH, "deezer-hu", "polblogs", "twitter-polarization-2010")
METHODS = (*SCHEMES.split(","), "gamer-modularity", "consensus", "nas", "selection", "fused")
SEEDS = range(5)
KINDS = (BOTH, LINKS, ATTRIBUTES)


@cache
def load(folder: Path, links: str = "any") -> coterie.Network:
    return coterie.read(folder, links=links)


@cache
def truth(folder: Path, links: str = "any") -> coterie.Communities:
    return coterie.read_communities(folder / "truth.csv.gz", load(folder, links))


def measures(found: coterie.Communities, known: coterie.Communities) -> tuple[float, ...]:
    """F1 against overlapping circles; else NMI and AMI, with a person of several communities in the largest."""
    if known.overlapping:
        return (agreement(found, known)["f1"],)
    figures = agreement(coterie.Communities.from_labels(found.people, found.main_community()), known)
    return figures["nmi"], figures["ami"]


def match(found: coterie.Communities, known: coterie.Communities) -> float:
    return measures(found, known)[0]


def forced(network: coterie.Network, groups: int, evidence: str, seed: int) -> coterie.Communities:
    labels, _ = broad_classes(network.graph, profiles_of(network.attributes), groups, seed, evidence)
    return coterie.Communities.from_labels(network.people, labels)


def classes(data: Path) -> Iterator[Target]:
    rows = []
    for name in (*NMI_TARGETS, *FURTHER_CLASSES):
        network, known = load(data / name), truth(data / name)
        given, free = (
            [coterie.detect(network, "fused", groups=groups, seed=seed) for seed in SEEDS]
            for groups in (len(known), "auto")
        )
        nmi, free_nmi = (mean(match(found, known) for found in runs) for runs in (given, free))
        evidence = "; ".join(sorted({found.choices["evidence"] for found in given}))
        each = [mean(match(forced(network, len(known), kind, seed), known) for seed in SEEDS) for kind in KINDS]
        yield f"fused --groups K, {name}: NMI below its best kind of evidence", max(each) - nmi, "<=", 0.03
        rows.append((name, len(known), nmi, evidence, *each, ", ".join(str(len(found)) for found in free), free_nmi))
        if name in NMI_TARGETS:
            yield f"fused --groups K, {name}: NMI", nmi, ">=", NMI_TARGETS[name]
        if name == "cora":
            yield "fused --groups K, cora: NMI against the GPU figure", nmi, ">=", CORA_ON_A_GPU
    table("Broad classes, mean of 5 seeds", ("set", "K", "NMI", "evidence", *KINDS, "K left free", "NMI, K free"), rows)


def themes(data: Path) -> Iterator[Target]:
    network = load(data / "ego-twitter", "mutual")
    by_links = {method: coterie.detect(network, method) for method in ("infomap", "flow")}
    rows = []
    for seed in SEEDS:
        shown, unseen = split_tags(network, seed)
        results = (*by_links.values(), coterie.detect(shown, "fused"))
        rows.append((seed, *(find_themes(unseen, found, labels=False)["themed_coverage"] for found in results)))
    table("Themed coverage on the unseen half of the hashtags", ("split", *by_links, "fused"), rows)
    yield "fused over Infomap: themed coverage", sum(row[3] for row in rows) / sum(row[1] for row in rows), ">=", 2


def shuffled(data: Path) -> Iterator[Target]:
    rows = []
    for name in WITH_TRUTH:
        links = "mutual" if name == "ego-twitter" else "any"
        network, known = load(data / name, links), truth(data / name, links)
        flow, kept = coterie.detect(network), []
        modular, true = coterie.score(network, flow)["desirable_modularity"], match(flow, known)
        for seed in SEEDS:
            order = np.random.default_rng(seed).permutation(network.node_count)
            found = coterie.detect(replace(network, attributes=network.attributes.take(order)), "fused")
            kept.append((coterie.score(network, found)["desirable_modularity"] / modular, match(found, known) / true))
        rows.append((name, *np.min(kept, axis=0).tolist()))
    table("Shuffled attributes: fused over flow, worst of 5", ("set", "desirable modularity", "agreement"), rows)
    yield "shuffled attributes: least share of flow's desirable modularity", min(row[1] for row in rows), ">=", 0.98
    yield "shuffled attributes: least share of flow's agreement", min(row[2] for row in rows), ">=", 0.98


def consensus(data: Path) -> Iterator[Target]:
    rows = []
    for name in ATTRIBUTED:
        network = load(data / name)
        schemes = [coterie.detect(network, method) for method in SCHEMES.split(",")]
        best = max(modularity(network, found) for found in schemes if not found.overlapping)
        agreed, alone = coterie.consensus(network, schemes), coterie.detect(network, "modularity", size="any", core=1)
        rows.append((name, best, modularity(network, agreed), modularity(network, alone)))
    table("Modularity", ("set", "best disjoint scheme", "consensus", "the engine with no inputs"), rows)
    yield "consensus less its best disjoint input: least modularity", min(row[2] - row[1] for row in rows), ">=", -0.01


def truths(data: Path) -> list[Target]:
    def column(network: coterie.Network, known: coterie.Communities) -> list[str]:
        found = [coterie.detect(network, method) for method in ("flow", *METHODS)]
        counts = ["auto"] if known.overlapping else ["auto", len(known)]
        found += [coterie.detect(network, "fused", groups=groups) for groups in counts]
        return [" / ".join(f"{figure:.2f}" for figure in measures(result, known)) for result in found]

    names = ("flow", *METHODS, "fused --groups auto", "fused --groups K")
    columns = [column(load(data / name), truth(data / name)) for name in WITH_TRUTH]
    table("NMI / AMI, and F1 on the ego networks", ("method", *WITH_TRUTH), zip_longest(names, *columns))
    return []


def speed(data: Path) -> Iterator[Target]:
    rows = []
    for name in NMI_TARGETS:
        network, groups = load(data / name), len(truth(data / name))
        call, _ = best_of(lambda network=network, groups=groups: coterie.detect(network, "fused", groups=groups))
        whole = min(
            measure_process(*COTERIE, "detect", data / name, "-m", "fused", "--groups", groups)[0] for _ in range(3)
        )
        rows.append((name, call, whole))
    table("fused --groups K, seconds", ("set", "detection", "the whole command"), rows)
    yield "fused --groups K: slowest detection, seconds", max(row[1] for row in rows), "<=", 2
    yield "fused --groups K: slowest whole command, seconds", max(row[2] for row in rows), "<=", 2

    shown, _ = split_tags(load(data / "ego-twitter", "mutual"))
    flow, fused = (best_of(lambda method=method: coterie.detect(shown, method))[0] for method in ("flow", "fused"))
    yield "fused over flow on ego-twitter, mutual: time", fused / flow, "<=", 3

    for method in METHODS:  # so that no measured command compiles
        coterie.detect(load(data / "cora"), method)
    calls = (*METHODS, "fused --groups auto")
    costs = [(call, *measure_process(*COTERIE, "detect", data / "ego-twitter", "-m", *call.split())) for call in calls]
    table("The whole command on ego-twitter", ("method", "seconds", "MiB"), costs)
    yield "slowest method on ego-twitter, seconds", max(row[1] for row in costs), "<=", 30
    yield "largest method on ego-twitter, MiB", max(row[2] for row in costs), "<=", 2048


PARTS = {part.__name__: part for part in (classes, themes, shuffled, consensus, truths, speed)}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS), help="the parts to run")
    given = parser.parse_args()
    targets([target for part in given.only for target in PARTS[part](given.data)])

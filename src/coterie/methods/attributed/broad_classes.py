"""A few broad classes from links and attributes, trusting each as far as the data bear it out."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from coterie.core.csr import UNWEIGHTED, Graph, group_by
from coterie.core.sparse_rows import SparseRows, times
from coterie.errors import InputError
from coterie.methods.attributed.embedding import (
    DIMENSIONS,
    Smoother,
    centre,
    mean_profile,
    principal_axes,
    product,
    reduced,
    spectral,
    unit_rows,
)
from coterie.methods.attributed.group_count import Groups, best_count, check_groups
from coterie.methods.attributed.kmeans import kmeans
from coterie.methods.attributed.prediction import HiddenTenth
from coterie.metrics.structure import partition_modularity

BOTH, LINKS, ATTRIBUTES = "links and attributes", "links", "attributes"
_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 19, 24, 30, 38, 48, 64)  # tried where the number of classes is free
_PROBE = 6  # classes with which the evidence for that number is chosen
_TRIAL_RESTARTS = 3
_TRIAL_PEOPLE, _MOST_TRIALS = 2000, 4  # a tenth of a small network is noisy, so several are hidden in turn
_LEAST_TO_HIDE = 200  # links and attribute entries
_STANDARD_ERRORS = 2
_SPARE_AXES = 2  # a small, dense pocket can claim an eigenvector for itself
_REFINEMENTS = 2


def broad_classes(
    graph: Graph, profiles: SparseRows, groups: Groups, seed: int, evidence: str | None = None
) -> tuple[np.ndarray, dict[str, Any]]:
    """A label per person, -1 for those of whom the evidence says nothing, and what was chosen on the way."""
    people = len(graph.indptr) - 1
    check_groups(groups, people)
    if not len(graph.indices) and not profiles.columns:
        raise InputError("no two people share a link or a telling attribute; give more links or attributes")
    if len(graph.weights):  # or a few very heavy links would each claim a class
        graph = graph._replace(weights=np.log1p(graph.weights / np.median(graph.weights)))
    with threadpool_limits(1, "blas"):  # sums over several threads would depend on their number
        classes = _Classes(graph, profiles, seed)
        if not isinstance(groups, int):
            probe = min(_PROBE, max(people // 4, 2))
            groups = classes.choose_count(evidence or _choose_evidence(classes, probe)["evidence"])
        chosen = {"evidence": evidence} if evidence else _choose_evidence(classes, groups)
        labels = classes.best_split(chosen["evidence"], groups)
    return labels, {"groups": len(np.unique(labels[labels >= 0])), **chosen}


def _choose_evidence(classes: "_Classes", count: int) -> dict[str, Any]:
    """Both sources together, unless the classes of one alone predict the hidden links and attributes plainly better."""
    if _all_alike(classes.profiles):
        return {"evidence": LINKS, "reason": "no attribute tells people apart"}
    if not len(classes.graph.indices):
        return {"evidence": ATTRIBUTES, "reason": "there are no links"}
    if len(classes.graph.indices) // 2 + len(classes.profiles.indices) < _LEAST_TO_HIDE:
        return {"evidence": BOTH, "reason": "there is too little data to hide some and choose"}
    people, random = len(classes.graph.indptr) - 1, np.random.default_rng(classes.seed)
    trials = min(max(_TRIAL_PEOPLE // people, 1), _MOST_TRIALS)
    gains = {kind: np.zeros((2, people)) for kind in (BOTH, LINKS, ATTRIBUTES)}
    for _ in range(trials):
        hidden = HiddenTenth(classes.graph, classes.profiles, random)
        trial = _Classes(hidden.graph, hidden.profiles, int(random.integers(2**32)))
        for kind, gain in gains.items():
            gain += hidden.gain(trial.best_split(kind, count, _TRIAL_RESTARTS)) / trials
    nats = {kind: float(gain.sum()) / people for kind, gain in gains.items()}
    figures = {f"nats_from_{kind.replace(' ', '_')}": value for kind, value in nats.items()}
    alone = max((LINKS, ATTRIBUTES), key=nats.__getitem__)
    # Classes that predict both sources get the benefit of the doubt.
    doubt = all(map(_plainly_positive, gains[BOTH])) and not _plainly_positive((gains[alone] - gains[BOTH]).sum(axis=0))
    if doubt or nats[BOTH] >= nats[alone]:
        return {"evidence": BOTH, "reason": "neither alone predicts hidden data plainly better", **figures}
    return {"evidence": alone, "reason": f"the {alone} alone predict hidden data best", **figures}


def _all_alike(profiles: SparseRows) -> bool:
    """Profiles have length 1, and so has their mean only if they are all the same."""
    return not len(profiles.indices) or bool(np.sum(mean_profile(profiles) ** 2) > 1 - 1e-9)


def _plainly_positive(values: np.ndarray) -> bool:
    return bool(values.mean() > _STANDARD_ERRORS * values.std() / np.sqrt(len(values)))


class _Classes:
    """The three ways to split one network."""

    def __init__(self, graph: Graph, profiles: SparseRows, seed: int) -> None:
        self.graph, self.profiles, self.seed = graph, profiles, seed

    @cached_property
    def by_attribute(self) -> SparseRows:
        return self.profiles.by_column()

    @cached_property
    def points(self) -> np.ndarray:
        return unit_rows(reduced(self.profiles, self.by_attribute, self.seed))

    @cached_property
    def smooth(self) -> Callable[[np.ndarray], np.ndarray]:
        return Smoother(self.graph)

    @cached_property
    def smoothed(self) -> np.ndarray:
        points = self.smooth(self.points)
        return unit_rows(centre(points, np.asarray(points.any(axis=1))))

    def split(self, evidence: str, count: int, restarts: int) -> np.ndarray:
        if evidence == LINKS:
            points = spectral(self.graph, min(count + _SPARE_AXES, DIMENSIONS), self.seed)
        else:
            # With no links to average the noise away, only the strongest axes can be trusted.
            points = self.smoothed if evidence == BOTH else self.points[:, : 2 * count]
        return _directions(points, count, self.seed, restarts)

    def best_split(self, evidence: str, count: int, restarts: int = 10) -> np.ndarray:
        labels = self.split(evidence, count, restarts)
        return self._refined(labels) if evidence == BOTH and 1 < count <= DIMENSIONS and labels.max() > 0 else labels

    def choose_count(self, evidence: str) -> int:
        """The fewest classes with nearly the best modularity; from attributes alone, where their spectrum drops."""
        counts = [count for count in _COUNTS if count <= max((len(self.graph.indptr) - 1) // 2, 2)]
        if evidence == ATTRIBUTES:
            variances = np.append(principal_axes(self.points)[1] ** 2, 0)[: counts[-1]]
            drops = -np.diff(variances) * np.sqrt(np.arange(1, len(variances)))
            return int(drops.argmax()) + 2 if len(drops) else 1  # K centres span K - 1 axes
        judge = partial(partition_modularity, self.graph)
        scores = best_count(counts, lambda count: self.split(evidence, count, 2), judge, patience=3)[2]
        best = max(scores.values())
        return next(count for count, score in scores.items() if score >= best - 0.02 * abs(best))

    def _refined(self, labels: np.ndarray) -> np.ndarray:
        """Learn which attributes mark each class, rare ones too, and move people by that, unless it spoils the fit."""
        moved = labels
        for _ in range(_REFINEMENTS):
            scores = self.smooth(unit_rows(_class_scores(self.profiles, self.by_attribute, moved)))
            parts = unit_rows(scores), self.smoothed  # side by side, these are the points
            for _ in range(5):
                centres = unit_rows(np.hstack([_class_sums(part, moved) for part in parts]))
                own, common = np.vsplit(centres.T, [scores.shape[1]])
                nearest = (product(parts[0], own) + product(parts[1], common)).argmax(axis=1)
                moved = np.where(labels >= 0, nearest, -1).astype(np.int32)
        whole = len(np.unique(moved)) == len(np.unique(labels))
        return moved if whole and self._joint_fit(moved) >= 0.95 * self._joint_fit(labels) else labels

    def _joint_fit(self, labels: np.ndarray) -> float:
        """Modularity times the standard deviation of the attributes between classes: both must be there."""
        sizes = np.bincount(labels + 1)[1:]
        sums = _class_sums(self.points, labels) - np.outer(sizes, self.points.mean(axis=0))
        explained = np.sum(sums**2 / np.maximum(sizes, 1)[:, None])
        return partition_modularity(self.graph, labels) * float(np.sqrt(explained))


def _directions(points: np.ndarray, count: int, seed: int, restarts: int) -> np.ndarray:
    """K-means on the directions of the points. Those at the origin have none, and get -1."""
    known, labels = points.any(axis=1), np.full(len(points), -1, np.int32)
    if known.any():
        labels[known] = kmeans(unit_rows(points[known]), count, seed, restarts)
    return labels


def _class_sums(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    return times(SparseRows(*group_by(labels, labels.max() + 1), UNWEIGHTED, len(labels)), points)


def _class_scores(profiles: SparseRows, by_attribute: SparseRows, labels: np.ndarray) -> np.ndarray:
    """Each profile's place in the space that the classes' mean profiles span.

    A person's own share of their class's mean is taken out, or nobody with rare attributes would ever move.
    """
    described = np.diff(profiles.indptr) > 0
    members = ((labels[:, None] == np.arange(labels.max() + 1)) & described[:, None]).astype(np.float32)
    shares = members / np.maximum(members.sum(axis=0), 1)
    means = times(by_attribute, centre(shares.copy(), described))
    axes, extents = principal_axes(means)
    return centre(times(profiles, means) - shares, described) @ (axes / extents)

"""Rows of links in shapes that differ from the real networks."""

import numpy as np


def star_heavy(links: int, random: np.random.Generator) -> np.ndarray:
    """Nearly everyone follows one or two of a few celebrities."""
    return np.column_stack([random.integers(links * 2 // 3, size=links), random.zipf(1.5, links) % (links // 2)])


def dense(links: int, random: np.random.Generator) -> np.ndarray:
    """One pair in five is linked, three in ten within one of five blocks."""
    people = int((10 * links) ** 0.5)
    a, b = np.triu_indices(people, 1)
    return np.column_stack([a, b])[random.random(len(a)) < np.where(a % 5 == b % 5, 0.3, 0.175)]


def weighted(links: int, random: np.random.Generator) -> np.ndarray:
    """Mostly local links, with weights over several orders of magnitude."""
    sources = random.integers(links // 6, size=links)
    return np.column_stack([sources, (sources + random.zipf(1.3, links)) % (links // 6), random.lognormal(0, 2, links)])


def small_components(links: int, random: np.random.Generator) -> np.ndarray:
    return random.integers(6, size=(links, 2)) + 6 * random.integers(links // 6, size=(links, 1))


SHAPES = {"star-heavy": star_heavy, "dense": dense, "weighted": weighted, "small-components": small_components}

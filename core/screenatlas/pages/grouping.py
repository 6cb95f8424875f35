"""Grouping one app's screenshots into pages, by average linkage."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from screenatlas.base.elements import Floats
from screenatlas.pages.search import nearest

NEIGHBOURS = 12


@dataclass
class _Cluster:
    rows: list[int]
    total: Floats
    """The sum of its unit vectors. The mean cosine between two clusters is the dot product of their means."""
    avoids: set[int]
    seeded: bool


def group(
    vectors: Floats,
    threshold: float,
    seeds: Sequence[Sequence[int]] = (),
    apart: Iterable[tuple[Sequence[int], Sequence[int]]] = (),
) -> list[list[int]]:
    """Merges clusters while their mean cosine is at least `threshold`, and returns the rows of each.

    Each seed starts as one cluster and never merges with another seed. In each pair in `apart`, no row of
    one side ends up with a row of the other. Memory grows with the rows, not with their square.
    """
    avoids: list[set[int]] = [set() for _ in vectors]
    for first, second in apart:
        for these, those in ((first, second), (second, first)):
            for row in these:
                avoids[row].update(those)
    seeded = {row for seed in seeds for row in seed}
    starts = [list(seed) for seed in seeds if len(seed)] + [[row] for row in range(len(vectors)) if row not in seeded]
    clusters = [
        _Cluster(rows, vectors[rows].sum(axis=0), set().union(*(avoids[row] for row in rows)), rows[0] in seeded)
        for rows in starts
    ]
    while pairs := _closest_pairs(clusters, threshold):
        for one, other in pairs:
            a, b = clusters[one], clusters[other]
            clusters[one] = _Cluster(a.rows + b.rows, a.total + b.total, a.avoids | b.avoids, a.seeded or b.seeded)
        absorbed = {other for _, other in pairs}
        clusters = [cluster for index, cluster in enumerate(clusters) if index not in absorbed]
    return sorted(sorted(cluster.rows) for cluster in clusters)


def _closest_pairs(clusters: list[_Cluster], threshold: float) -> list[tuple[int, int]]:
    """Pairs that are each other's closest. Average linkage may merge all of those at once with the same result."""
    if len(clusters) < 2:
        return []
    means = np.array([cluster.total / len(cluster.rows) for cluster in clusters], np.float32)
    # A cluster that has been rejected from many others must look past them.
    rows, scores = nearest(means, means, NEIGHBOURS + min(max(len(cluster.avoids) for cluster in clusters), 200))
    best: dict[int, tuple[float, int]] = {}
    for index, cluster in enumerate(clusters):
        for other, score in zip(rows[index].tolist(), scores[index].tolist(), strict=True):
            if score < threshold:
                break
            rival = clusters[other]
            if other != index and not (cluster.seeded and rival.seeded) and cluster.avoids.isdisjoint(rival.rows):
                best[index] = score, other
                break
    mutual = [
        (index, other) for index, (_, other) in best.items() if index < other and best.get(other, (0, -1))[1] == index
    ]
    if mutual or not best:
        return mutual
    index = max(best, key=best.__getitem__)  # Ties can leave no pair that is mutual.
    return [(index, best[index][1])]


def adjusted_rand_index(truth: Sequence[str], groups: Sequence[Sequence[int]]) -> float:
    """1 if the groups are the true classes, and about 0 for a random grouping."""

    def pairs(sizes: Iterable[int]) -> int:
        return sum(size * (size - 1) // 2 for size in sizes)

    both = sum(pairs(Counter(truth[row] for row in rows).values()) for rows in groups)
    true, found = pairs(Counter(truth).values()), pairs(map(len, groups))
    chance = true * found / max(pairs([len(truth)]), 1)
    return (both - chance) / room if (room := (true + found) / 2 - chance) else 1.0


def grouping_quality(apps: Sequence[tuple[Sequence[str], Floats]], threshold: float) -> float:
    """The mean adjusted Rand index over apps, each given as its screenshots' classes and vectors."""
    return float(np.mean([adjusted_rand_index(truth, group(vectors, threshold)) for truth, vectors in apps]))


def best_threshold(apps: Sequence[tuple[Sequence[str], Floats]]) -> float:
    """The middle of the best range, as easy labels suit many thresholds equally."""
    options = np.arange(0.3, 0.97, 0.02)
    quality = np.array([grouping_quality(apps, option) for option in options])
    return round(float(np.median(options[quality >= quality.max() - 0.01])), 2)

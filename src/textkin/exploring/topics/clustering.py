"""Group unit vectors: each is drawn toward its neighbors, and spherical k-means parts what results."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, unit_rows
from textkin.core.blocks import map_blocks, serial_blas, slices

ROUNDS = 4  # of averaging over neighbors
KEPT = 0.7  # of the points, in a draw
_FEWEST_NEIGHBORS, _MOST_NEIGHBORS = 2, 30
_STARTS, _STEPS, _CANDIDATES = 6, 30, 5
_SETTLED = 0.005  # of the points, that may still change their group
_POINTS_A_CENTER = 30
_LADDER = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 32, 40, 50, 64, 80)
_GROUPS_BY_CHANCE = 12
_ROWS_A_BLOCK = 512


@dataclass(frozen=True)
class Neighborhoods:
    points: Array  # unit rows
    nearest: Array  # for each, the nearest others in order: more than are needed, so that a part of them has its own
    threads: int | None

    @classmethod
    def of(cls, points: Array, threads: int | None) -> Neighborhoods:
        most = min(3 * _neighbors(len(points)), len(points) - 1)

        def of_block(rows: slice) -> Array:
            distances = -points[rows] @ points.T
            distances[np.arange(len(distances)), np.arange(rows.start, rows.stop)] = np.inf
            near = np.argpartition(distances, most - 1, axis=1)[:, :most]
            return np.take_along_axis(near, np.lexsort((near, np.take_along_axis(distances, near, 1))), 1)

        with serial_blas():
            nearest = map_blocks(of_block, slices(len(points), _ROWS_A_BLOCK), "Finding neighbors", threads)
        return cls(points, np.vstack(nearest), threads)

    def links(self, count: int, is_kept: Array) -> sparse.csr_array:
        """Among the kept points, from each to those that it is averaged with. A small group must fill the list."""
        size = int(is_kept.sum())
        nearest = self.nearest[is_kept]
        is_linked = is_kept[nearest]
        is_linked &= is_linked.cumsum(axis=1) <= min(_neighbors(size), max(size // (3 * count), 1))
        ends = np.nonzero(is_linked)[0], (is_kept.cumsum() - 1)[nearest[is_linked]]
        return sparse.csr_array((np.ones(len(ends[0]), np.float32), ends), (size, size))

    def smoothed(self, count: int, is_kept: Array) -> Array:
        points, links = self.points[is_kept], self.links(count, is_kept)
        for _ in range(ROUNDS):
            points = unit_rows(points + links @ points)
        return points

    def partition(self, count: int, seed: int) -> Array:
        """Each point's group, by the best of several starts."""
        points = self.smoothed(count, np.ones(len(self.points), bool))
        with serial_blas():
            runs = map_blocks(lambda start: _k_means(points, count, [seed, start]), range(_STARTS), "", self.threads)
        return max(runs, key=lambda run: run[0])[1]

    def best_count(self, seed: int) -> int:
        """The number of groups that keeps most links inside them, and most beyond chance (Newman's modularity)."""
        everyone = np.ones(len(self.points), bool)
        ends = self.links(1, everyone).nonzero()

        def merit(count: int) -> float:
            groups = _k_means(self.smoothed(count, everyone), count, [seed, count])[1]
            sources, targets = groups[ends[0]], groups[ends[1]]
            chance = np.bincount(sources, minlength=count) @ np.bincount(targets, minlength=count) / len(sources) ** 2
            inside = (sources == targets).mean()
            return float((inside - chance) * inside)  # modularity alone splits a large group that has no parts

        counts = [count for count in _LADDER if count <= max(len(self.points) // 3, 2)]
        with serial_blas():
            return counts[np.argmax(map_blocks(merit, counts, "Trying numbers of topics", self.threads))]

    def stability(self, groups: Array, count: int, draws: int, seed: int) -> Array:
        """For each group, how well it is found again in random parts of the points (Hennig 2007), from 0 to 1."""
        size, found = len(groups), groups.max() + 1

        def overlaps(draw: int) -> Array:
            is_kept = np.random.default_rng([seed, draw]).permutation(size) < max(round(KEPT * size), count)
            again = _k_means(self.smoothed(count, is_kept), count, [seed, draw])[1]
            both = np.bincount(groups[is_kept] * count + again, minlength=found * count).reshape(found, count)
            either = both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both
            return np.where(both.sum(axis=1) > 1, (both / np.maximum(either, 1)).max(axis=1), np.nan)

        with serial_blas():
            scores = np.array(map_blocks(overlaps, range(draws), "Resampling texts", self.threads))
        judged = (~np.isnan(scores)).sum(axis=0)
        return np.nansum(scores, axis=0) / np.where(judged, judged, np.nan)

    def stability_by_chance(self, count: int, draws: int, seed: int) -> float:
        """What one in ten groups reaches among as many points of one cloud, as wide as theirs in each direction."""
        random, scores = np.random.default_rng(seed), []
        for _ in range(-(-_GROUPS_BY_CHANCE // count)):
            cloud = random.normal(size=self.points.shape) * self.points.std(axis=0)
            others = Neighborhoods.of(unit_rows(cloud - cloud.mean(axis=0)).astype(np.float32), self.threads)
            scores += others.stability(others.partition(count, seed), count, draws, seed).tolist()
        return float(np.quantile(np.nan_to_num(scores), 0.9))


def centroids(points: Array, groups: Array, count: int) -> Array:
    members = sparse.csr_array(
        (np.ones(len(groups), points.dtype), (groups, np.arange(len(groups)))), (count, len(groups))
    )
    return members @ points / np.maximum(np.bincount(groups, minlength=count), 1).astype(points.dtype)[:, None]


def _neighbors(points: int) -> int:
    return int(np.clip(round(np.sqrt(points) / 2), _FEWEST_NEIGHBORS, _MOST_NEIGHBORS))


def _k_means(points: Array, count: int, seed: list[int]) -> tuple[float, Array]:
    """The sum of the points' cosines with their centers, and each point's group."""
    centers = _first_centers(points, count, np.random.default_rng(seed))
    groups: Array = np.full(len(points), -1)
    for _ in range(_STEPS):
        cosines = points @ centers.T
        before, groups = groups, cosines.argmax(axis=1)
        if (before != groups).mean() < _SETTLED:
            break
        centers = unit_rows(centroids(points, groups, count))
    return float(cosines.max(axis=1).sum()), groups


def _first_centers(points: Array, count: int, random: np.random.Generator) -> Array:
    """Greedy k-means++, on a sample that is large enough for each group to be in it."""
    points = points[random.permutation(len(points))[: max(_POINTS_A_CENTER * count, 1000)]]
    chosen = [random.integers(len(points))]
    gaps = (1 - points @ points[chosen[0]]).clip(0)
    while len(chosen) < count:
        drawn = gaps.cumsum().searchsorted(random.random(_CANDIDATES) * gaps.sum()).clip(0, len(points) - 1)
        left = np.minimum(gaps, (1 - points[drawn] @ points.T).clip(0))
        best = left.sum(axis=1).argmin()
        chosen.append(drawn[best])
        gaps = left[best]
    return points[chosen]

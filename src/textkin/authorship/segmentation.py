"""Find where a run of cells changes, from their inner products: seeded binary segmentation (Kovács and others 2023)."""

from itertools import pairwise

import numpy as np

from textkin.authorship.sampling import averager
from textkin.core.arrays import Array

SHUFFLES, LEVEL = 199, 0.05
_STRETCHES = (32, 200)  # the fewest and the most that a part of the text is shuffled in
EPISODE = 4  # scenes
_SHORTEST_SIDE = 2  # stretches


class Sums:
    """Sums over rectangles of products, without those of cells that are less than `lag` apart."""

    def __init__(self, products: Array, lag: int = 1) -> None:
        places = np.arange(len(products))
        is_far = np.abs(places[:, None] - places) >= lag
        self._tables = [np.pad(each.cumsum(0).cumsum(1), (1, 0)) for each in (products * is_far, is_far)]

    def _mean(self, top: Array, bottom: Array, left: Array, right: Array) -> Array:
        total, count = (
            sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left] for sums in self._tables
        )
        return total / np.maximum(count, 1)

    def distance(self, start: Array, cut: Array, end: Array) -> Array:
        """The squared distance between the means of the two sides, without the part that chance would give."""
        return (
            self._mean(start, cut, start, cut) + self._mean(cut, end, cut, end) - 2 * self._mean(start, cut, cut, end)
        )

    def gain(self, start: Array, cut: Array, end: Array) -> Array:
        """How much of the scatter a cut explains."""
        return self.distance(start, cut, end) * (cut - start) * (end - cut) / (end - start)


def significant_cuts(products: Array, scene: int, shortest: int, seed: int) -> dict[int, float]:
    """Each cut, with its p-value. A `scene` is so many cells, and no side has fewer than `shortest`."""
    random, cuts, parts = np.random.default_rng(seed), {}, [(0, len(products))]
    while parts:
        start, end = parts.pop()
        count = min(int(np.clip((end - start) // scene, *_STRETCHES)), (end - start) * _SHORTEST_SIDE // shortest)
        if count < 4 * _SHORTEST_SIDE:
            continue
        edges = np.linspace(start, end, count + 1).round().astype(int)
        average = averager([np.arange(*span) for span in pairwise(edges)], len(products))
        (first, middle, last), p_value = _strongest(average @ (average @ products).T, random)
        if p_value <= LEVEL:
            cut = best_cut(products, edges[first], edges[last], edges[middle - 1], edges[middle + 1])
            cuts[cut] = p_value
            parts += [(start, cut), (cut, end)]
    return dict(sorted(cuts.items()))


def _strongest(products: Array, random: np.random.Generator) -> tuple[Array, float]:
    """The best cut of any interval, and how often one as good turns up when the stretches are shuffled."""
    trials = _seeded(len(products))
    gains, as_good = Sums(products).gain(*trials), 0
    for done in range(1, SHUFFLES + 1):
        order = random.permutation(len(products))
        as_good += Sums(products[np.ix_(order, order)]).gain(*trials).max() >= gains.max() * (1 - 1e-9) - 1e-12
        if as_good > LEVEL * SHUFFLES:
            return trials[:, gains.argmax()], as_good / done
    return trials[:, gains.argmax()], (as_good + 1) / (SHUFFLES + 1)


def _seeded(count: int) -> Array:
    """Starts, cuts and ends: the whole, and overlapping halves, quarters and so on, each with every cut."""
    trials, length = [], count
    while length >= 2 * _SHORTEST_SIDE:
        for start in np.linspace(0, count - length, 2 * -(-count // length) - 1).round().astype(int).tolist():
            trials += [
                (start, start + side, start + length) for side in range(_SHORTEST_SIDE, length - _SHORTEST_SIDE + 1)
            ]
        length //= 2
    return np.array(trials).T


def best_cut(products: Array, start: int, end: int, low: int, high: int) -> int:
    """Between `low` and `high`."""
    cuts = np.arange(low, high + 1).clip(start + 2, max(end - 2, start + 1)) - start
    gains = Sums(products[start:end, start:end]).gain(np.zeros_like(cuts), cuts, np.full_like(cuts, end - start))
    return int(start + cuts[gains.argmax()])


def sizes(products: Array, cuts: list[int], scene: int) -> Array:
    """The distance between the parts beside each cut. Cells of one scene are not set against each other."""
    found = []
    for start, cut, end in zip([0, *cuts], cuts, [*cuts[1:], len(products)], strict=False):
        sums = Sums(products[start:end, start:end], max(min(scene, (cut - start) // 2, (end - cut) // 2), 1))
        found.append(sums.distance(*np.array([0, cut - start, end - start])))
    return np.array(found)


def lasting_sizes(products: Array, cuts: list[int], scene: int) -> Array:
    """The same, discounted for short parts."""
    lengths = np.diff([0, *cuts, len(products)])
    return sizes(products, cuts, scene) / discount(lengths[:-1], lengths[1:], scene)


def discount(before: Array, after: Array, scene: int) -> Array:
    """One author's episodes differ far more than their long stretches do."""
    return 1 + EPISODE * scene * (1 / before + 1 / after)


def pruned(products: Array, cuts: dict[int, float], scene: int, least: float) -> dict[int, float]:
    """Without cuts between parts that hardly differ. The others are moved by up to a scene, to suit their neighbors."""
    cuts = _without_small(products, cuts, scene, least)
    edges = [0, *cuts, len(products)]
    for place in range(1, len(edges) - 1):
        start, cut, end = edges[place - 1 : place + 2]
        edges[place] = best_cut(
            products, start, end, max(cut - scene, (start + cut) // 2), min(cut + scene, (cut + end) // 2)
        )
    return _without_small(products, dict(zip(edges[1:-1], cuts.values(), strict=True)), scene, least)


def _without_small(products: Array, cuts: dict[int, float], scene: int, least: float) -> dict[int, float]:
    cuts = dict(cuts)
    while cuts and (found := lasting_sizes(products, list(cuts), scene)).min() < least:
        del cuts[list(cuts)[found.argmin()]]
    return cuts

"""How a distance stands among those of all the corpus's pairs."""

import numpy as np

from textkin.core.arrays import Array
from textkin.measuring.measure import Measure
from textkin.measuring.pairs import all_pairs

ALL_PAIRS_UP_TO = 600  # documents
SAMPLED_PAIRS = 30_000


def sampled_pairs(measure: Measure, by_id: Array) -> tuple[Array, Array, Array]:
    """Every pair of known texts, or a random sample of pairs: their rows and distances, nearest first."""
    if _key(measure) not in measure.cache:
        rows, texts = measure.rows, len(by_id)
        if texts <= (ALL_PAIRS_UP_TO // 3 if measure.function else ALL_PAIRS_UP_TO):
            left, right = np.triu_indices(texts, 1)
            found = all_pairs(measure, rows, rows)[left, right]
        else:
            random = np.random.default_rng(measure.running.seed)
            first = np.sort(random.integers(texts, size=SAMPLED_PAIRS))
            left, right = by_id[first], by_id[(first + random.integers(1, texts, size=SAMPLED_PAIRS)) % texts]
            found = measure.many_pairs(rows, rows, left, right)
        order = np.argsort(found)
        remember_pairs(measure, (left[order], right[order], found[order]))
    return measure.cache[_key(measure)]


def remember_pairs(measure: Measure, pairs: tuple[Array, Array, Array]) -> None:
    measure.cache[_key(measure)] = pairs


def _key(measure: Measure) -> tuple[object, ...]:
    return "pairs", measure.running.seed, measure.takes_root


def percentiles(measure: Measure, distances: Array, by_id: Array) -> Array:
    """The percent of pairs that are as close as each distance, or closer."""
    pairs = sampled_pairs(measure, by_id)[2]
    if not len(pairs):
        return np.full(distances.shape, 100.0)
    return 100 * np.searchsorted(pairs, distances + np.abs(distances) * 1e-11, "right") / len(pairs)

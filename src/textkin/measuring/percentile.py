"""How a distance stands among those of all the corpus's pairs."""

import numpy as np

from textkin.core.arrays import Array
from textkin.measuring.distances import all_pairs
from textkin.measuring.measure import Measure

ALL_PAIRS_UP_TO = 600  # documents
SAMPLED_PAIRS = 30_000


def pair_distances(measure: Measure, by_id: Array, seed: int) -> Array:
    """The sorted distances of every pair of known texts, or of a random sample of pairs."""
    key = ("pairs", seed, measure.takes_root)
    if key not in measure.cache:
        rows, texts = measure.rows, len(by_id)
        if texts <= (ALL_PAIRS_UP_TO // 3 if measure.function else ALL_PAIRS_UP_TO):
            found = all_pairs(measure, rows, rows)[np.triu_indices(texts, 1)]
        else:
            random = np.random.default_rng(seed)
            left = np.sort(random.integers(texts, size=SAMPLED_PAIRS))
            right = (left + random.integers(1, texts, size=SAMPLED_PAIRS)) % texts
            found = measure.many_pairs(rows, rows, by_id[left], by_id[right])
        measure.cache[key] = np.sort(found)
    return measure.cache[key]


def percentiles(measure: Measure, distances: Array, by_id: Array, seed: int) -> Array:
    """The percent of pairs that are as close as each distance, or closer."""
    pairs = pair_distances(measure, by_id, seed)
    if not len(pairs):
        return np.full(distances.shape, 100.0)
    return 100 * np.searchsorted(pairs, distances + np.abs(distances) * 1e-11, "right") / len(pairs)

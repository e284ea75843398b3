"""Shrink the broad trends on which even close neighbors disagree.

Some words rise and fall together: I, my and me with a first-person narrator, said and you with dialogue.
Z-scores count such a trend once for each of its words, and it drowns the author. A trend that parts
authors is shared by near neighbors, and is left alone. No labels are used.
"""

from dataclasses import dataclass

import numpy as np

from textkin.core.arrays import Array, evenly, unit_rows
from textkin.core.blocks import serial_blas

TRENDS = 50
NEIGHBORS = 2
FEWEST_TEXTS = 10  # with fewer, a text's neighbors are everyone
MOST_TEXTS = 1000  # an evenly spaced sample shows the trends of a larger corpus


@dataclass(frozen=True)
class Damping:
    directions: Array  # a unit vector over the terms for each trend
    removed: Array  # the share of each trend that is taken away

    def apply(self, scores: Array) -> Array:
        with serial_blas():
            return scores - (scores @ self.directions.T * self.removed) @ self.directions


def fit_damping(scores: Array, by_id: Array) -> Damping | None:
    if len(scores) < FEWEST_TEXTS:
        return None
    sample = unit_rows(scores[evenly(by_id, MOST_TEXTS)])
    with serial_blas():
        similarities = sample @ sample.T
        variances, vectors = np.linalg.eigh(similarities)
        broad = np.flatnonzero(variances > 1e-9 * len(sample))[-min(TRENDS, len(sample) - 1) :]
        if not len(broad):
            return None
        sizes = np.sqrt(variances[broad])
        directions = (vectors[:, broad] / sizes).T @ sample
    positions = vectors[:, broad] * sizes
    similarities[similarities > 1 - 1e-9] = -2  # a text and its copies say nothing of variation
    np.fill_diagonal(similarities, -2)
    nearest = np.argsort(-similarities, axis=1, kind="stable")[:, :NEIGHBORS]
    spreads = np.sqrt(np.square(positions[:, None] - positions[nearest]).mean(axis=(0, 1)))
    wide = spreads > np.median(spreads)
    return Damping(directions[wide], 1 - np.median(spreads) / spreads[wide])

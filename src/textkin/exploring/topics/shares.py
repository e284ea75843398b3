"""A text as a mixture of topics: the shares, summing to 1, whose blend of the centroids lies nearest to it."""

import numpy as np

from textkin.core.arrays import Array
from textkin.core.blocks import map_blocks, serial_blas, slices
from textkin.core.jit import kernel

_MOST_STEPS, _SETTLED = 10_000, 1e-10
_EVENNESS = 1e-4
_ROWS_A_BLOCK = 4096


def mixtures(points: Array, centroids: Array, threads: int | None) -> Array:
    centroids = centroids.astype(np.float64)
    products = centroids @ centroids.T
    # Or rounding would decide between two topics that nearly coincide.
    products += _EVENNESS * products.diagonal().mean() * np.eye(len(products))
    with serial_blas():
        blocks = slices(len(points), _ROWS_A_BLOCK)
        return np.vstack(map_blocks(lambda rows: _blend(points[rows] @ centroids.T, products), blocks, "", threads))


@kernel
def _blend(with_points: Array, products: Array) -> Array:
    """From the nearest centroid, move the best amount from the least useful topic to the most, until nothing gains."""
    shares = np.zeros(with_points.shape)
    for row in range(len(shares)):
        own = shares[row]
        nearest = np.argmin(np.diag(products) - 2 * with_points[row])
        own[nearest] = 1
        slopes = products[nearest] - with_points[row]
        for _ in range(_MOST_STEPS):
            to, away = np.argmin(slopes), -1
            for topic in range(len(own)):
                if own[topic] > 0 and (away < 0 or slopes[topic] > slopes[away]):
                    away = topic
            gain, span = slopes[away] - slopes[to], products[to, to] + products[away, away] - 2 * products[to, away]
            if gain < _SETTLED or span <= 0:
                break
            amount = min(gain / span, own[away])
            own[to] += amount
            own[away] -= amount
            for topic in range(len(own)):
                slopes[topic] += amount * (products[to, topic] - products[away, topic])
    return shares

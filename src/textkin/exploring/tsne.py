"""t-SNE (van der Maaten and Hinton 2008), with every pair's repulsion summed exactly.

In float32 SIMD that is several times faster than a Barnes-Hut tree for any corpus that fits on a page.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import slices, tracked, usable_cores
from textkin.core.jit import summing_kernel

STEPS, EARLY_STEPS, EXAGGERATION = 600, 200, 12
_ROWS_A_BLOCK = 512


def affinities(found: Array, distances: Array, perplexity: float) -> Matrix:
    """Each text's neighbors weighted by a Gaussian whose width gives this perplexity, made symmetric."""
    squares = np.square(distances / (distances.max() or 1))
    squares -= squares[:, :1]
    low, high = np.full((len(found), 1), -30.0), np.full((len(found), 1), 40.0)  # the log of the precision
    for _ in range(25):
        middle = (low + high) / 2
        weights = np.exp(-np.minimum(squares * np.exp(middle), 600))
        weights /= weights.sum(axis=1, keepdims=True)
        too_wide = -(weights * np.log(weights)).sum(axis=1, keepdims=True) > np.log(perplexity)
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    size, k = found.shape
    graph = sparse.csr_array((weights.ravel(), found.ravel(), np.arange(size + 1) * k), (size, size))
    return (graph + graph.T) / (2 * size)


def embed(graph: Matrix, start: Array, threads: int | None) -> Array:
    points = np.ascontiguousarray(start.T * (1e-4 / start[:, 0].std()), np.float32)
    edges = graph.indptr.astype(np.int64), graph.indices.astype(np.uint32), graph.data.astype(np.float32)
    forces = np.empty((5, len(start)), np.float32)
    # A text that many others pull on takes shorter steps, or it would be flung off the map.
    rates = (1 / graph.sum(axis=1)).astype(np.float32)
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    blocks = slices(len(start), _ROWS_A_BLOCK)
    exaggeration = np.clip(len(start) / 100, 1, EXAGGERATION).item()  # a small corpus would be pulled into one point
    x, y = points

    def measure(rows: slice) -> None:
        _forces(x, y, edges, rows.start, rows.stop, forces)

    with ThreadPoolExecutor(threads or usable_cores()) as pool:
        for step in tracked(range(STEPS), "Running t-SNE"):
            list(pool.map(measure, blocks))
            is_early = step < EARLY_STEPS
            gradient = forces[:2] - forces[2:4] / (forces[4].sum() * (exaggeration if is_early else 1))
            gains = np.where(velocity * gradient < 0, gains + 0.2, gains * 0.8).clip(0.01)
            velocity = (0.5 if is_early else 0.8) * velocity - rates * gains * gradient
            points += velocity - points.mean(axis=1, keepdims=True)
    return np.array(points.T, np.float64)


@summing_kernel
def _forces(x: Array, y: Array, edges: tuple[Array, Array, Array], first: int, last: int, out: Array) -> None:
    """For each row: its neighbors' pull, everyone's push, and its part of the sum that scales the push."""
    starts, others, weights = edges
    one = np.float32(1)
    for i in range(first, last):
        pull_x = pull_y = push_x = push_y = total = np.float32(0)
        own_x, own_y = x[i], y[i]
        for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            dx, dy = own_x - x[others[edge]], own_y - y[others[edge]]
            strength = weights[edge] / (one + dx * dx + dy * dy)
            pull_x, pull_y = pull_x + strength * dx, pull_y + strength * dy
        for j in range(len(x)):
            dx, dy = own_x - x[j], own_y - y[j]
            nearness = one / (one + dx * dx + dy * dy)
            total += nearness
            push_x, push_y = push_x + nearness * nearness * dx, push_y + nearness * nearness * dy
        out[0, i], out[1, i], out[2, i], out[3, i], out[4, i] = pull_x, pull_y, push_x, push_y, total - one

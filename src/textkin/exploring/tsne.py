"""t-SNE (van der Maaten and Hinton 2008), with every pair's repulsion summed exactly.

In float32 SIMD that is several times faster than a Barnes-Hut tree for any corpus that fits on a page.
"""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import tracked, usable_cores
from textkin.core.jit import summing_kernel

STEPS, EARLY_STEPS, EXAGGERATION = 600, 200, 12
_ROWS_A_SHARE, _MOST_SHARES = 512, 16  # of the work. They do not depend on the threads, so neither does the map
_TILE = 1024  # points, which stay in the fastest cache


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
    shares = np.empty((min(-(-len(start) // _ROWS_A_SHARE), _MOST_SHARES), 4, len(start)), np.float32)
    # A text that many others pull on takes shorter steps, or it would be flung off the map.
    rates = (1 / graph.sum(axis=1)).astype(np.float32)
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    exaggeration = np.clip(len(start) / 100, 1, EXAGGERATION).item()  # a small corpus would be pulled into one point
    x, y = points

    def measure(share: int) -> float:
        return _forces(x, y, edges, share, len(shares), shares[share])

    with ThreadPoolExecutor(threads or usable_cores()) as pool:
        for step in tracked(range(STEPS), "Running t-SNE"):
            total = sum(pool.map(measure, range(len(shares))))
            forces = shares.sum(axis=0)
            is_early = step < EARLY_STEPS
            gradient = forces[:2] - forces[2:] / (total * (exaggeration if is_early else 1))
            gains = np.where(velocity * gradient < 0, gains + 0.2, gains * 0.8).clip(0.01)
            velocity = (0.5 if is_early else 0.8) * velocity - rates * gains * gradient
            points += velocity - points.mean(axis=1, keepdims=True)
    return np.array(points.T, np.float64)


@summing_kernel
def _forces(x: Array, y: Array, edges: tuple[Array, Array, Array], first: int, step: int, out: Array) -> float:
    """For every so many rows: their neighbors' pull, and the push between them and each later row, on both.

    Returns their part of the sum that scales the push.
    """
    starts, others, weights = edges
    out[:] = 0
    pushes_x, pushes_y, one, total = out[2], out[3], np.float32(1), 0.0
    for i in range(first, len(x), step):
        pull_x = pull_y = np.float32(0)
        for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
            dx, dy = x[i] - x[others[edge]], y[i] - y[others[edge]]
            strength = weights[edge] / (one + dx * dx + dy * dy)
            pull_x, pull_y = pull_x + strength * dx, pull_y + strength * dy
        out[0, i], out[1, i] = pull_x, pull_y
    for tile in range(0, len(x), _TILE):
        end = min(tile + _TILE, len(x))
        for i in range(first, end, step):
            push_x = push_y = near = np.float32(0)
            own_x, own_y = x[i], y[i]
            for j in range(np.uint64(max(i + 1, tile)), np.uint64(end)):
                dx, dy = own_x - x[j], own_y - y[j]
                nearness = one / (one + dx * dx + dy * dy)
                near += nearness
                strength = nearness * nearness
                push_x, push_y = push_x + strength * dx, push_y + strength * dy
                pushes_x[j] -= strength * dx
                pushes_y[j] -= strength * dy
            pushes_x[i] += push_x
            pushes_y[i] += push_y
            total += 2 * float(near)
    return total

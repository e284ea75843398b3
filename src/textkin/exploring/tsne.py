"""t-SNE (van der Maaten and Hinton 2008).

As in Barnes-Hut, a distant group of points pushes as one. Here the groups are cells of one size in place of a tree, so
that all the points of a cell share one list of what pushes them, which is summed in float32 SIMD.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import tracked, usable_cores
from textkin.core.jit import summing_kernel

type Edges = tuple[Array, Array, Array]
STEPS, EARLY_STEPS, EXAGGERATION = 600, 200, 12
_ROWS_A_SHARE, _MOST_SHARES = 512, 16  # of the work. They do not depend on the threads, so neither does the map
_CELL = 32  # points
_ANGLE = 0.35  # a cell whose radius is less, as seen from another, pushes that one from its center
_STEPS_A_SORTING = 8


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
    shares, forces = min(-(-len(start) // _ROWS_A_SHARE), _MOST_SHARES), np.empty((4, len(start)), np.float32)
    # A text that many others pull on takes shorter steps, or it would be flung off the map.
    rates = (1 / graph.sum(axis=1)).astype(np.float32)
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    exaggeration = np.clip(len(start) / 100, 1, EXAGGERATION).item()  # a small corpus would be pulled into one point

    with ThreadPoolExecutor(threads or usable_cores()) as pool:
        for step in tracked(range(STEPS), "Running t-SNE"):
            if step % _STEPS_A_SORTING == 0:
                order = in_cells(points)
            measure = partial(_forces, points, edges, order, *_cells(points, order), forces, shares)
            total = sum(pool.map(measure, range(shares))) - len(start)  # less each point's nearness to itself
            is_early = step < EARLY_STEPS
            gradient = forces[:2] - forces[2:] / (total * (exaggeration if is_early else 1))
            gains = np.where(velocity * gradient < 0, gains + 0.2, gains * 0.8).clip(0.01)
            velocity = (0.5 if is_early else 0.8) * velocity - rates * gains * gradient
            points += velocity - points.mean(axis=1, keepdims=True)
    return np.array(points.T, np.float64)


def in_cells(points: Array) -> Array:
    """An order in which each run of `_CELL` points lies close together: by strips from left to right, and up each."""
    strip = _CELL * math.ceil(math.sqrt(points.shape[1] / _CELL))
    order = np.argsort(points[0], kind="stable")
    return np.concatenate(
        [own[np.argsort(points[1, own], kind="stable")] for own in np.split(order, range(strip, len(order), strip))]
    )


@summing_kernel
def _cells(points: Array, order: Array) -> tuple[Array, Array]:
    """The points in this order; and of each cell its center, its radius and its number of points."""
    placed, cells = np.empty_like(points), np.zeros((4, -(-len(order) // _CELL)), np.float32)
    for cell in range(cells.shape[1]):
        first, end = cell * _CELL, min((cell + 1) * _CELL, len(order))
        x = y = widest = 0.0
        for i in range(first, end):
            placed[0, i], placed[1, i] = points[0, order[i]], points[1, order[i]]
            x, y = x + placed[0, i] / (end - first), y + placed[1, i] / (end - first)
        for i in range(first, end):
            widest = max(widest, (placed[0, i] - x) ** 2 + (placed[1, i] - y) ** 2)
        cells[0, cell], cells[1, cell], cells[2, cell], cells[3, cell] = x, y, np.sqrt(widest), end - first
    return placed, cells


@summing_kernel
def _forces(
    points: Array, edges: Edges, order: Array, placed: Array, cells: Array, out: Array, shares: int, share: int
) -> float:
    """For the points of every so many cells: their neighbors' pull, and the push of all.

    Returns their part of the sum that scales the push.
    """
    pushing, one, total = np.empty((3, len(order)), np.float32), np.float32(1), 0.0
    (starts, others, weights), x, y = edges, points[0], points[1]
    for cell in range(share, cells.shape[1], shares):
        count = _list_pushing(placed, cells, cell, pushing)
        for i in order[cell * _CELL : (cell + 1) * _CELL]:
            pull_x = pull_y = push_x = push_y = near = np.float32(0)
            own_x, own_y = x[i], y[i]
            for edge in range(np.uint64(starts[i]), np.uint64(starts[i + 1])):
                dx, dy = own_x - x[others[edge]], own_y - y[others[edge]]
                strength = weights[edge] / (one + dx * dx + dy * dy)
                pull_x, pull_y = pull_x + strength * dx, pull_y + strength * dy
            for j in range(count):
                dx, dy = own_x - pushing[0, j], own_y - pushing[1, j]
                nearness = one / (one + dx * dx + dy * dy)
                near += pushing[2, j] * nearness
                strength = pushing[2, j] * nearness * nearness
                push_x, push_y = push_x + strength * dx, push_y + strength * dy
            out[0, i], out[1, i], out[2, i], out[3, i] = pull_x, pull_y, push_x, push_y
            total += float(near)
    return total


@summing_kernel
def _list_pushing(placed: Array, cells: Array, cell: int, pushing: Array) -> int:
    """Fill in the places and weights of what pushes a cell: near points, and far cells. Returns how many there are."""
    count = 0
    for other in range(cells.shape[1]):
        dx, dy = cells[0, cell] - cells[0, other], cells[1, cell] - cells[1, other]
        gap = max(np.sqrt(dx * dx + dy * dy) - cells[2, cell], 0)
        # Within a distance of 1 the push changes slowly, so a cell that is much smaller is one point from anywhere.
        if other != cell and cells[2, other] ** 2 < _ANGLE**2 * (gap * gap + 1):
            pushing[0, count], pushing[1, count], pushing[2, count] = cells[0, other], cells[1, other], cells[3, other]
            count += 1
            continue
        for at in range(np.uint64(other * _CELL), np.uint64(other * _CELL + cells[3, other])):
            pushing[0, count], pushing[1, count], pushing[2, count] = placed[0, at], placed[1, at], 1
            count += 1
    return count

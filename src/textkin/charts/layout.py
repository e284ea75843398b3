"""Where things go on the page: labels beside points, and the nodes of a network."""

from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from textkin.charts.theme import LABEL_SIZE, text_width
from textkin.core.arrays import Array
from textkin.core.jit import summing_kernel

_MOST_TRIED, _MOST_IN_A_CROWD, _CROWD = 400, 25, 200
_SIDES = [(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (1, 1), (-1, -1), (-1, 1)]


def place_labels(texts: list[str], pixels: Array, size: tuple[int, int], radius: float, first: int) -> pd.DataFrame:
    """`dx`, `dy` and `align` for the labels that fit, by point.

    The `first` points come before the others and may cover them if they must; then come the loneliest.
    """
    shown = np.flatnonzero(~np.isnan(pixels).any(axis=1))
    room = KDTree(pixels[shown]).query(pixels[shown], [min(3, len(shown))])[0][:, 0]
    order = shown[np.argsort(-np.where(shown < first, np.inf, room), kind="stable")][
        : _MOST_TRIED if len(shown) <= _CROWD else first + 3 * _MOST_IN_A_CROWD
    ]
    taken = np.hstack([pixels[shown] - radius, pixels[shown] + radius])
    placed: dict[int, tuple[float, float, str]] = {}
    for point in order.tolist():
        half = np.array([text_width(texts[point]), LABEL_SIZE + 1]) / 2
        gap = radius + 2 + 4 * (point < first)
        for may_cover, (across, down) in product([False, True][: 1 + (point < first)], _SIDES):
            dx, dy = across * gap * (0.7 if down else 1), down * (gap * (0.7 if across else 1) + half[1])
            center = pixels[point] + (dx + across * half[0], dy)
            low, high = center - half, center + half
            others = taken[len(shown) :] if may_cover else taken
            if (
                (low >= 0).all()
                and (high <= size).all()
                and not ((others[:, :2] < high) & (others[:, 2:] > low)).all(axis=1).any()
            ):
                placed[point] = dx, dy, ("center", "left", "right")[across]
                taken = np.vstack([taken, [*low, *high]])
                break
        if len(shown) > _CROWD and len(placed) >= first + _MOST_IN_A_CROWD:
            break
    return pd.DataFrame(placed.values(), list(placed), ["dx", "dy", "align"])


def force_layout(nodes: int, left: Array, right: Array, weights: Array, seed: int) -> Array:
    x, y = np.random.default_rng(seed).normal(0, np.sqrt(nodes), (2, nodes)).astype(np.float32)
    _relax(x, y, left, right, weights, 1500 if nodes < 500 else 300)
    return np.column_stack([x, y]).astype(np.float64)


@summing_kernel
def _relax(x: Array, y: Array, left: Array, right: Array, weights: Array, steps: int) -> None:
    """Nodes repel, edges pull, and a weak pull to the middle keeps islands in view."""
    push_x, push_y, soft = np.empty_like(x), np.empty_like(y), np.float32(0.01)
    for step in range(steps):
        for i in range(len(x)):
            along = up = np.float32(0)
            for j in range(len(x)):
                dx, dy = x[i] - x[j], y[i] - y[j]
                force = np.float32(1) / (dx * dx + dy * dy + soft)
                along, up = along + dx * force, up + dy * force
            push_x[i], push_y[i] = along - 0.3 * x[i], up - 0.3 * y[i]
        for edge in range(len(left)):
            i, j = left[edge], right[edge]
            dx, dy = x[i] - x[j], y[i] - y[j]
            pull = 0.6 * weights[edge] * np.sqrt(dx * dx + dy * dy)
            push_x[i], push_y[i] = push_x[i] - dx * pull, push_y[i] - dy * pull
            push_x[j], push_y[j] = push_x[j] + dx * pull, push_y[j] + dy * pull
        reach = np.sqrt(len(x)) * (1 - step / steps) ** 3 + 0.01
        for i in range(len(x)):
            shrink = min(1, reach / (np.sqrt(push_x[i] ** 2 + push_y[i] ** 2) + 1e-9))
            x[i], y[i] = x[i] + push_x[i] * shrink, y[i] + push_y[i] * shrink

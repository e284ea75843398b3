"""Split the score of two rows among their columns."""

import numpy as np

from textkin.core.arrays import Array
from textkin.core.metrics import Kernel
from textkin.measuring.kernels import loops
from textkin.measuring.measure import Measure


def joins_and_parts(
    measure: Measure, x: Array, y: Array, distance: float, columns: Array | slice = slice(None)
) -> tuple[Array, Array]:
    """What each column adds to the likeness and to the distance of two prepared rows.

    The rows may be cut down to some `columns`, if both are 0 in the rest. For a cosine, `x` and `y` may hold a
    row for each of many pairs.
    """
    if not measure.is_cosine:
        return overlap(x, y), shares(measure, x, y, distance) * distance
    off_x, off_y = (without_axis(measure, row, columns) for row in (x, y))
    return (x * off_y + y * off_x) / 2, (x - y) * (off_x - off_y) / 2


def without_axis(measure: Measure, row: Array, columns: Array | slice = slice(None)) -> Array:
    if measure.axis is None:
        return row
    axis = measure.axis[columns]
    return row - np.vecdot(row, axis)[..., None] * axis


def overlap(x: Array, y: Array) -> Array:
    return np.minimum(np.abs(x), np.abs(y)) * (np.sign(x) == np.sign(y))


def shares(measure: Measure, x: Array, y: Array, distance: float) -> Array:
    """Each term's share of the distance."""
    kernel, added = measure.metric.kernel, np.zeros(len(x))
    if measure.function:
        # Nothing is known of the function, so a term's part is what is saved by making it agree.
        for term in np.flatnonzero(x != y):
            agreeing = y.copy()
            agreeing[term] = x[term]
            added[term] = distance - measure.function(x.copy(), agreeing)
        if not added.sum():
            added = np.abs(x - y)
    elif kernel == Kernel.LARGEST:
        added[np.argmax(np.abs(x - y))] = 1
    elif kernel == Kernel.POWER:
        differences = np.abs(x - y)
        added = (differences / (differences.max() or 1)) ** measure.p
    else:
        loops(kernel).terms(x, y, measure.p, added)
    return added / (added.sum() or 1)

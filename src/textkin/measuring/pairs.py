"""All the distances between two sets of rows."""

import numpy as np

from textkin.core.arrays import Array, require_memory
from textkin.core.jit import kernel
from textkin.core.wording import option
from textkin.measuring.measure import Measure
from textkin.measuring.remote import is_remote, over_blocks
from textkin.measuring.steps import Rows
from textkin.measuring.tiles import FEW_ROWS, is_symmetric, sweep

_REMOTE_ROWS = 4096  # a task hands back a square of this side


def all_pairs(measure: Measure, a: Rows, b: Rows) -> Array:
    shape = len(a.sizes), len(b.sizes)
    require_memory(shape, f"Take fewer texts with {option('where')}.")
    if shape[1] < FEW_ROWS <= shape[0] and not measure.function:  # a few rows against many is the fast way round
        return all_pairs(measure, b, a).T
    out = np.empty(shape)
    mirrored = is_symmetric(measure, a, b)

    def store(rows: slice, columns: slice, tile: Array) -> None:
        if not mirrored:
            out[rows, columns] = tile
        elif rows.stop <= columns.start:
            out[rows, columns], out[columns, rows] = tile, tile.T
        else:
            _mirror(tile, rows.start, columns.start, out)

    if is_remote(measure, a, b):
        for rows, columns, tile in over_blocks(_of_blocks, measure, a, b, lambda *_: None, _REMOTE_ROWS, "Measuring"):
            store(rows, columns, tile)
    else:
        sweep(measure, a, b, store, "Measuring")
    if mirrored:
        np.fill_diagonal(out, 0)
    return out


def _of_blocks(measure: Measure, block: tuple[Rows, None], other: tuple[Rows, None] | None = None) -> Array:
    return all_pairs(measure, block[0], (other or block)[0])


@kernel
def _mirror(tile: Array, top: int, left: int, out: Array) -> None:
    """Store what the tile has above the diagonal on both sides of it."""
    for i in range(len(tile)):
        for j in range(max(top + i + 1 - left, 0), tile.shape[1]):
            out[top + i, left + j] = out[left + j, top + i] = tile[i, j]

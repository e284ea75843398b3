"""A running top-k for each row, fed with tiles from several threads."""

import threading
from contextlib import ExitStack
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from textkin.core.arrays import Array
from textkin.core.jit import inlined_loop, inlined_scalar, kernel
from textkin.measuring.tiles import HEIGHT

_TIE_BITS = 12  # values that differ only in these last bits are equal: about one part in 10¹²


class Heaps:
    """For each row, the k smallest values offered so far. Equal values go by `ranks`.

    `texts` numbers the rows and the columns; a column is never offered to a row with its own number.
    """

    def __init__(self, rows: int, k: int, ranks: Array, texts: tuple[Array, Array], dtype: Any) -> None:
        self.values = np.full((rows, k), np.inf)
        self.ranks = np.full((rows, k), np.iinfo(np.int64).max)
        self._bars = np.full(rows, np.inf, dtype)  # nothing above a row's bar can enter its heap
        self._column_ranks, self._texts = ranks, texts
        self._locks = [threading.Lock() for _ in range(0, rows, HEIGHT)]

    def offer(self, rows: slice, columns: slice, tile: Array, both_ways: bool) -> None:
        """With `both_ways`, only the upper triangle is read, and each value is offered to its column too."""
        spans = (rows, columns) if both_ways else (rows,)
        blocks = {block for span in spans for block in range(span.start // HEIGHT, (span.stop - 1) // HEIGHT + 1)}
        with ExitStack() as held:
            for block in sorted(blocks):
                held.enter_context(self._locks[block])
            column_bars = self._bars[columns] if both_ways else np.full(tile.shape[1], -np.inf, tile.dtype)
            heaps = self.values, self.ranks, self._bars
            _offer(
                tile,
                rows.start,
                columns.start,
                both_ways,
                column_bars,
                self._column_ranks,
                self._texts,
                heaps,
            )

    def merge(self, rows: slice, values: Array, ranks: Array) -> None:
        """Keep the best of these rows' heaps and of others for the same rows. Nothing may be offered afterwards."""
        values, ranks = np.hstack([self.values[rows], values]), np.hstack([self.ranks[rows], ranks])
        best = np.lexsort((ranks, values), axis=1)[:, : self.values.shape[1]]
        self.values[rows], self.ranks[rows] = np.take_along_axis(values, best, 1), np.take_along_axis(ranks, best, 1)


def tied(values: Array) -> Array:
    """The values rounded so that those which differ by rounding error alone are equal."""
    return _tied(values.view(np.int64)).view(np.float64)


def _tied(bits: Any) -> Any:
    return bits + (1 << _TIE_BITS - 1) >> _TIE_BITS << _TIE_BITS


_tied_scalar = inlined_scalar(_tied)


@inlined_scalar
def _is_after(value: float, rank: int, other_value: float, other_rank: int) -> bool:
    return (value > other_value) | (value == other_value) & (rank > other_rank)


@inlined_loop
def _push(values: Array, ranks: Array, heap: Any, value: float, rank: int) -> None:
    """Put the pair in place of the heap's worst, which is at its root, if it is better."""
    if _is_after(values[heap, 0], ranks[heap, 0], value, rank):
        place, child, last = np.uint64(0), 1, values.shape[1] - 1
        while child <= last:
            one, two = np.uint64(child), np.uint64(min(child + 1, last))
            worse = two if _is_after(values[heap, two], ranks[heap, two], values[heap, one], ranks[heap, one]) else one
            if _is_after(value, rank, values[heap, worse], ranks[heap, worse]):
                break
            values[heap, place], ranks[heap, place] = values[heap, worse], ranks[heap, worse]
            place, child = worse, 2 * np.int64(worse) + 1  # type: ignore[assignment]
        values[heap, place], ranks[heap, place] = value, rank


@kernel
def _offer(
    tile: Array,
    top: int,
    left: int,
    both_ways: bool,
    column_bars: Array,
    ranks: Array,
    texts: Any,
    heaps: Any,
) -> None:
    values, heap_ranks, bars = heaps
    width = tile.shape[1]
    passes = np.empty((width + 15) // 8 * 8, np.uint8)
    words = passes.view(np.uint64)
    for i in range(len(tile)):
        row = top + i
        start = max(row + 1 - left, 0) if both_ways else 0
        step = width if bars[row] < np.inf else 32  # a new heap's bar falls fast, and is read again often
        while start < width:
            # Nearly nothing passes, so the tests are made in one vectorized loop and read eight at a time.
            length, bar = min(step, width - start), bars[row]
            for j in range(length):
                at = np.uint64(start + j)
                passes[j] = (tile[i, at] <= bar) | (tile[i, at] <= column_bars[at])
            for j in range(8):
                passes[np.uint64(length + j)] = 0
            for word in range((length + 7) // 8):
                hits = words[word]
                while hits:
                    place = start + 8 * word + np.int64(trailing_zeros(hits)) // 8
                    hits &= hits - np.uint64(1)
                    column, exact = left + place, tile[i, np.uint64(place)]
                    value: Any = np.int64(_tied_scalar(np.float64(exact).view(np.int64))).view(np.float64)
                    for side in range(2 if both_ways else 1):
                        heap = np.uint64(column if side else row)
                        if exact <= bars[heap] and texts[0][row] != texts[1][column]:
                            _push(values, heap_ranks, heap, value, ranks[np.uint64(row if side else column)])
                            bars[heap] = values[heap, 0] + abs(values[heap, 0]) * 2.0 ** (_TIE_BITS - 52)
            start, step = start + length, 2 * step

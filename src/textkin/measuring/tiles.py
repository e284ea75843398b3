"""Many distances at once, a tile at a time.

Columns that many rows hold go through a dense loop or BLAS; the rest go through postings, where only
shared terms cost anything. Sums that this may have spoiled are measured again by `Measure.pairs`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from textkin.core import arrays, panels
from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import map_blocks, serial_blas, slices
from textkin.core.jit import kernel as compiled
from textkin.core.metrics import Kernel
from textkin.measuring.kernels import loops, settle
from textkin.measuring.measure import Measure, parts
from textkin.measuring.steps import Rows

HEIGHT = 256
_WIDEST = 1024
_DENSE_SHARE = 1 / 36  # of the pairs that share a column, from which the dense loop is faster
_PANEL_SHARE = 1 / 18  # of the rows that hold a column, from which panels are faster
_SMALL_JOB = 2**24  # values visited: less than it costs to start threads
FEW_ROWS = 8  # too few to repay building postings

Visit = Callable[[slice, slice, Array], None]


def sweep(measure: Measure, a: Rows, b: Rows, visit: Visit, label: str, rough: bool = False) -> None:
    """Call `visit(rows of a, rows of b, tile)` from several threads, until every pair was in a tile.

    If `is_symmetric`, only tiles that reach the upper triangle are made. A rough tile holds minus the
    cosines, in float32. Tiles do not depend on the number of threads. Each is overwritten by the next.
    """
    height, width = len(a.sizes), len(b.sizes)
    if height < FEW_ROWS <= width and measure.metric.kernel == Kernel.SQUARE and not (rough or measure.function):
        strip, step = _scan(measure, a, b), 2**15
    elif measure.function or (min(height, width) < FEW_ROWS and not rough):
        strip, step = _direct(measure, a, b), 64 if measure.function else 2**14
    else:
        strip, step = (
            _Tiles(measure, a, b, rough).strip,
            min(width // 768 * 64 or 16 + width // 384 * 16, _WIDEST),
        )
        if measure.metric.kernel == Kernel.SQUARE and not sparse.issparse(b.matrix):
            step = max(step, HEIGHT)  # BLAS packs its factors anew for each tile

    if not measure.function and height * (arrays.stored(b.matrix).size + 20 * width) < _SMALL_JOB:
        step = max(step, min(width, _WIDEST))

    def run(columns: slice) -> None:
        tile = strip(columns)
        for rows in reversed(slices(columns.stop if is_symmetric(measure, a, b) else height, HEIGHT)):
            visit(rows, columns, tile(rows))

    with serial_blas():
        map_blocks(run, slices(width, step)[::-1], label, measure.running.threads)


def is_symmetric(measure: Measure, a: Rows, b: Rows) -> bool:
    return a is b and not measure.function


def _direct(measure: Measure, a: Rows, b: Rows) -> Callable[[slice], Callable[[slice], Array]]:
    def tile(rows: slice, columns: slice) -> Array:
        left, right = np.mgrid[rows, columns]
        return measure.pairs(a, b, left.ravel(), right.ravel()).reshape(left.shape)

    return lambda columns: lambda rows: tile(rows, columns)


def _scan(measure: Measure, a: Rows, b: Rows) -> Callable[[slice], Callable[[slice], Array]]:
    """A few queries against many rows, in one pass over them."""
    kept = measure.cache if b is measure.rows else {}
    if "squares" not in kept:
        kept["squares"] = arrays.row_squares(b.matrix)
    queries, squares = -arrays.dense(a.matrix), arrays.row_squares(a.matrix)

    def tile(rows: slice, columns: slice) -> Array:
        known = arrays.row_view(b.matrix, columns)
        sums = np.array([known @ query for query in queries[rows]])
        return _finished(measure, a, b, Kernel.PRODUCT, sums, (rows, squares), (columns, kept["squares"]))

    return lambda columns: lambda rows: tile(rows, columns)


def _finished(measure: Measure, a: Rows, b: Rows, kernel: Kernel, sums: Array, *sides: tuple[slice, Array]) -> Array:
    """Each side is its span, and what each of its rows adds alone."""
    (rows, a_alone), (columns, b_alone) = sides
    doubtful = np.empty(sums.shape, bool)
    in_doubt = settle(int(kernel), sums, a_alone[rows], b_alone[columns], doubtful)
    distances = measure.finish(sums, a.sizes[rows, None], b.sizes[columns])
    if in_doubt:
        i, j = np.divmod(np.flatnonzero(doubtful), sums.shape[1])
        distances[i, j] = measure.pairs(a, b, i + rows.start, j + columns.start)
    return distances


@dataclass
class _Side:
    common: Matrix
    rare: Matrix | None
    alone: Array  # what a row adds to its sums where the other row has zeros


class _Tiles:
    def __init__(self, measure: Measure, a: Rows, b: Rows, rough: bool) -> None:
        self._measure, self._a, self._b, self._rough = measure, a, b, rough
        self._kernel = Kernel.PRODUCT if measure.metric.kernel == Kernel.SQUARE else measure.metric.kernel
        self._loops = loops(self._kernel)
        is_common, self._in_panels = None, False
        if sparse.issparse(a.matrix):
            a_share = arrays.document_frequencies(a.matrix) / len(a.sizes)
            b_share = a_share if a is b else arrays.document_frequencies(b.matrix) / len(b.sizes)
            # The second test bounds the memory that one side's zeros can take.
            is_common = (a_share * b_share > _DENSE_SHARE) & (np.minimum(a_share, b_share) > 1 / 12)
            in_panels = b_share > _PANEL_SHARE
            if rough and in_panels.sum() <= panels.MOST_TERMS and a_share[in_panels].sum() < 0.3 * in_panels.sum():
                is_common, self._in_panels = in_panels, True
        # What the rows carry for the finish, which a rough tile does without.
        carried = [np.nan_to_num(side.sizes).astype(np.float32) for side in (a, b)] if rough else []
        self._carried = carried if all(each.any() for each in carried) else []
        self._left = self._side(a.matrix, is_common)
        self._right = self._left if a is b else self._side(b.matrix, is_common)

    def _side(self, matrix: Matrix, is_common: Array | None) -> _Side:
        kernel, alone = self._kernel, np.zeros(matrix.shape[0])
        if self._rough:
            matrix = arrays.mapped(matrix, lambda values: values.astype(np.float32))
        elif kernel == Kernel.PRODUCT:
            alone = arrays.row_squares(matrix)
        if is_common is None:
            return _Side(matrix, None, alone)
        threads = self._measure.running.threads if matrix.nnz > _SMALL_JOB // 32 else 1
        common, rare = map_blocks(lambda kept: matrix[:, np.flatnonzero(kept)], [is_common, ~is_common], "", threads)
        if kernel != Kernel.PRODUCT and rare.nnz:
            added = np.empty(rare.nnz)
            self._loops.terms(rare.data, np.zeros(rare.nnz), self._measure.p, added)
            added = arrays.with_values(rare, added)
            alone = added.max(axis=1).toarray().ravel() if kernel == Kernel.LARGEST else added.sum(axis=1)
        return _Side(common if self._in_panels else common.toarray(), rare, alone)

    def strip(self, columns: slice) -> Callable[[slice], Array]:
        left, right, p = self._left, self._right, self._measure.p
        common = right.common[columns]
        if self._kernel == Kernel.PRODUCT:
            common = panels.negated_panels(common) if self._in_panels else -common.T
        postings: Any = None if right.rare is None else parts(right.rare[columns].tocsc())

        width = len(common) * panels.LANES if self._in_panels else columns.stop - columns.start
        room = np.empty(
            (HEIGHT, width), np.float32 if self._rough else np.float64
        )  # fresh pages for each tile are slow

        def tile(rows: slice) -> Array:
            sums = room[: rows.stop - rows.start]
            if self._in_panels:
                panels.times_panels(parts(left.common, rows), common, sums)
            elif self._kernel == Kernel.PRODUCT:
                np.matmul(left.common[rows], common, out=sums)
            else:
                self._loops.dense_tile(left.common[rows], common, p, sums)
            if left.rare is not None:
                own = parts(left.rare, rows)
                self._loops.shared_terms(own, postings, left.alone[rows], right.alone[columns], p, sums)
            if self._rough:
                sums = np.ascontiguousarray(sums[:, : columns.stop - columns.start])
                if self._carried:
                    _add_products(sums, self._carried[0][rows], self._carried[1][columns])
                return sums
            return _finished(
                self._measure, self._a, self._b, self._kernel, sums, (rows, left.alone), (columns, right.alone)
            )

        return tile


@compiled
def _add_products(sums: Array, a: Array, b: Array) -> None:
    for i in range(len(a)):
        for j in range(len(b)):
            sums[i, j] += a[i] * b[j]

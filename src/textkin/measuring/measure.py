"""A metric bound to a matrix: the definition of each distance, one pair at a time."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import map_blocks, slices
from textkin.core.errors import TextkinError
from textkin.core.metrics import METRICS, Kernel, Metric
from textkin.core.notices import notice
from textkin.core.settings import Measuring, Running
from textkin.core.wording import option
from textkin.measuring.kernels import loops
from textkin.measuring.steps import FINISH, PREPARE, SIMILARITY, Rows, off_axis

_SAME_AS_MINKOWSKI = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}
_LARGEST_ROOT = 1e290  # leaves room to add up many distances


@dataclass(frozen=True)
class Lookup:
    """A metric for rows that hold only their own number in a table of distances."""

    table: Array

    def __call__(self, a: Array, b: Array) -> Array:
        return self.table[a[..., 0].astype(int), b[..., 0].astype(int)]


@dataclass(frozen=True)
class Measure:
    metric: Metric
    known: Matrix
    rows: Rows  # the known texts, prepared
    p: float = 1
    takes_root: bool = False  # of a Minkowski sum
    function: Callable[..., float] | Lookup | None = None  # in place of the metric
    axis: Array | None = None  # what a cosine leaves out
    running: Running = field(default_factory=Running)
    cache: dict[object, Any] = field(default_factory=dict)

    @property
    def is_cosine(self) -> bool:
        return self.metric.finish in ("cosine", "angle")

    def place(self, matrix: Matrix) -> Rows:
        """Prepare new rows."""
        if self.metric.needs_amounts and arrays.stored(matrix).min(initial=0) < 0:
            raise TextkinError(
                f"{self.metric.title} compares amounts, and some values are negative. Try {option('metric', 'cosine')}."
            )
        return PREPARE[self.metric.prepare](matrix, self.known) if self.axis is None else off_axis(matrix, self.axis)

    def ready_for(self, new: Matrix | None = None) -> Measure:
        """Fit for measuring the known rows, and these, which may have further columns."""
        measure = self
        if new is not None and new.shape[1] > self.known.shape[1]:
            measure = replace(self, rows=Rows(arrays.widened(self.rows.matrix, new.shape[1]), self.rows.sizes))
        if self.takes_root and _root_could_overflow([measure.rows.matrix, *([] if new is None else [new])], self.p):
            notice(f"With p = {self.p:g} the root would overflow, so distances are Σ|Δ|^p. The order is the same.")
            return replace(measure, takes_root=False)
        return measure

    def finish(self, sums: Array, a_sizes: Array, b_sizes: Array) -> Array:
        return sums ** (1 / self.p) if self.takes_root else FINISH[self.metric.finish](sums, a_sizes, b_sizes)

    def similarity(self, distances: Array) -> Array | None:
        return SIMILARITY[self.metric.finish](distances) if self.metric.finish in SIMILARITY else None

    def pairs(self, a: Rows, b: Rows, left: Array, right: Array) -> Array:
        """The distance from each row `left` of a to the row `right` of b. Fastest with `left` in runs."""
        if self.function:
            return _call(self.function, a.matrix, b.matrix, left, right)
        out = np.empty((2, len(left)))
        pair = np.ascontiguousarray(left, np.int64), np.ascontiguousarray(right, np.int64)
        kernels = loops(self.metric.kernel)
        if sparse.issparse(a.matrix):
            longest = 1 + sum(
                int((each.indptr[rows + 1] - each.indptr[rows]).max(initial=0))
                for each, rows in zip((a.matrix, b.matrix), pair, strict=True)
            )
            scratch = np.zeros(a.matrix.shape[1], np.int32), np.empty(longest), np.empty(longest)
            kernels.sparse_pairs(parts(a.matrix), parts(b.matrix), *pair, self.p, out, scratch)
        else:
            kernels.dense_pairs(a.matrix, b.matrix, *pair, self.p, out)
        return self.finish(out[0], a.sizes[left], b.sizes[right]) * out[1]

    def many_pairs(self, a: Rows, b: Rows, left: Array, right: Array) -> Array:
        """As `pairs`, on all threads."""
        per_row = arrays.stored(b.matrix).size // max(len(b.sizes), 1) + 16
        blocks = slices(len(left), max(2**21 // per_row, 16))
        found = map_blocks(
            lambda part: self.pairs(a, b, left[part], right[part]), blocks, "Measuring", self.running.threads
        )
        return np.concatenate([np.empty(0), *found])


def parts(matrix: Matrix, rows: slice | None = None) -> tuple[Array, Array, Array]:
    """A sparse matrix, or some rows of it, as a kernel takes it."""
    return (
        matrix.indptr if rows is None else matrix.indptr[rows.start : rows.stop + 1],
        matrix.indices,
        matrix.data,
    )


def bind(matrix: Matrix, measuring: Measuring, running: Running, axis: Array | None = None) -> Measure:
    """The metric, with these rows prepared for it."""
    name, p = measuring.metric, measuring.p or 1.0
    if callable(name):
        rows = PREPARE["nothing"](matrix, None)
        return Measure(METRICS["manhattan"], matrix, rows, function=name, running=replace(running, threads=1))
    metric = METRICS[_SAME_AS_MINKOWSKI.get(p, name) if name == "minkowski" else str(name)]
    unprepared = Rows(matrix, np.empty(0))
    measure = Measure(metric, matrix, unprepared, p, metric.kernel == Kernel.POWER, axis=axis, running=running)
    rows = measure.place(matrix)
    if (
        sparse.issparse(matrix)
        and rows.matrix is not matrix
        and np.may_share_memory(rows.matrix.indices, matrix.indices)
    ):
        rows.matrix.indices = matrix.indices.copy()  # SciPy sorts them in place for as little as `matrix > 0`
    return replace(measure, rows=rows)


def _root_could_overflow(matrices: list[Matrix], p: float) -> bool:
    if p >= 1:
        return False
    highest: Array = np.max([arrays.dense(each.max(axis=0)).ravel() for each in matrices], axis=0)
    lowest = np.min([arrays.dense(each.min(axis=0)).ravel() for each in matrices], axis=0)
    bound = ((highest - lowest) ** p).sum()
    if sparse.issparse(matrices[0]) and math.log(max(bound, 1)) / p > math.log(_LARGEST_ROOT):
        rows = (arrays.mapped(each, lambda values: np.abs(values) ** p).sum(axis=1) for each in matrices)
        bound = min(bound, 2 * max(totals.max() for totals in rows))
    return math.log(max(bound, 1)) / p > math.log(_LARGEST_ROOT)


def _call(function: Callable[..., float] | Lookup, a: Matrix, b: Matrix, left: Array, right: Array) -> Array:
    if isinstance(function, Lookup):
        return function(a[left], b[right])
    found = np.array(
        [function(arrays.dense_row(a, i), arrays.dense_row(b, j)) for i, j in zip(left, right, strict=True)],
        np.float64,
    )
    if found.shape != left.shape or np.isnan(found).any():
        raise TextkinError("The metric function must return one number for each pair of rows, and never NaN.")
    return found

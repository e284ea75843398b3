"""A metric bound to a space: the definition of each distance, one pair at a time."""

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
from textkin.core.wording import option
from textkin.measuring.kernels import loops
from textkin.measuring.steps import FINISH, PREPARE, SIMILARITY, Rows
from textkin.weighting.space import Space

_SAME_AS_MINKOWSKI = {1: "manhattan", 2: "euclidean", math.inf: "chebyshev"}


@dataclass(frozen=True)
class Measure:
    metric: Metric
    known: Matrix
    rows: Rows  # the known texts, prepared
    p: float = 1
    takes_root: bool = False  # of a Minkowski sum
    function: Callable[..., float] | None = None  # the user's own, in place of the metric
    threads: int | None = None
    scheduler: Any = None
    cache: dict[Any, Any] = field(default_factory=dict)

    @property
    def is_cosine(self) -> bool:
        return self.metric.finish in ("cosine", "angle")

    def place(self, space: Space) -> Rows:
        """Prepare the rows of new texts."""
        _check_values(space, self.metric)
        return PREPARE[self.metric.prepare](space.matrix, self.known)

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
        per_row = arrays.stored(b.matrix).size // len(b.sizes) + 16
        blocks = slices(len(left), max(2**21 // per_row, 16))
        found = map_blocks(lambda part: self.pairs(a, b, left[part], right[part]), blocks, "Measuring", self.threads)
        return np.concatenate([np.empty(0), *found])


def parts(matrix: Matrix, rows: slice | None = None) -> tuple[Array, Array, Array]:
    """A sparse matrix, or some rows of it, as a kernel takes it."""
    return (
        matrix.indptr if rows is None else matrix.indptr[rows.start : rows.stop + 1],
        matrix.indices,
        matrix.data,
    )


def measure_of(space: Space, new: Space | None = None) -> Measure:
    """The space's metric. It is prepared once, for this call and later ones."""
    key = (space.recipe.metric, space.recipe.p)
    if space.cache.get("measure", (None,))[0] != key:
        space.cache["measure"] = key, _bind(space)
    measure: Measure = replace(
        space.cache["measure"][1], threads=space.recipe.threads, scheduler=space.recipe.scheduler
    )
    if measure.takes_root and _root_could_overflow([space.matrix, *([new.matrix] if new else [])], measure.p):
        notice(f"With p = {measure.p:g} the root would overflow, so distances are Σ|Δ|^p. The order is the same.")
        measure = replace(measure, takes_root=False)
    return replace(measure, threads=1) if measure.function else measure


def _bind(space: Space) -> Measure:
    name, p = space.recipe.metric, space.recipe.p or 1.0
    if callable(name):
        return Measure(METRICS["manhattan"], space.matrix, PREPARE["nothing"](space.matrix, None), function=name)
    metric = METRICS[_SAME_AS_MINKOWSKI.get(p, name) if name == "minkowski" else str(name)]
    _check_values(space, metric)
    rows = PREPARE[metric.prepare](space.matrix, space.matrix)
    return Measure(metric, space.matrix, rows, p, takes_root=metric.kernel == Kernel.POWER)


def _check_values(space: Space, metric: Metric) -> None:
    name = space.recipe.metric
    if (metric.needs_amounts or metric.prepare == "presence") and space.scaling.weight.standardize:
        raise TextkinError(
            f"{name} compares amounts, and z-scores are not amounts. Add {option('weight', 'relative')}."
        )
    if metric.needs_amounts and arrays.stored(space.matrix).min(initial=0) < 0:
        raise TextkinError(f"{name} compares amounts, and some values are negative. Try {option('metric', 'cosine')}.")


def _root_could_overflow(matrices: list[Matrix], p: float) -> bool:
    if p >= 1:
        return False
    highest = np.max([arrays.dense(each.max(axis=0)).ravel() for each in matrices], axis=0)
    lowest = np.min([arrays.dense(each.min(axis=0)).ravel() for each in matrices], axis=0)
    bound = ((highest - lowest) ** p).sum()
    if sparse.issparse(matrices[0]) and math.log(max(bound, 1)) / p > 700:
        rows = (arrays.mapped(each, lambda values: np.abs(values) ** p).sum(axis=1) for each in matrices)
        bound = min(bound, 2 * max(totals.max() for totals in rows))
    return math.log(max(bound, 1)) / p > math.log(np.finfo(np.float64).max)


def _call(function: Callable[..., float], a: Matrix, b: Matrix, left: Array, right: Array) -> Array:
    found = np.array(
        [function(arrays.dense_row(a, i), arrays.dense_row(b, j)) for i, j in zip(left, right, strict=True)],
        np.float64,
    )
    if found.shape != left.shape or np.isnan(found).any():
        raise TextkinError("The metric function must return one number for each pair of rows, and never NaN.")
    return found

"""The steps that the table of metrics names: preparing rows before a kernel, and finishing its sums."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.jit import kernel

TOO_FEW_FOR_AN_AXIS = 3  # rows or columns: up to this many, nothing is left out
_MOST_LEFT_OUT = 0.99
_LEAST_KEPT = 1e-6


class Rows(NamedTuple):
    matrix: Matrix
    sizes: Array  # one number a row for the finishing step; NaN where the metric is undefined for it

    def take(self, rows: Array | slice) -> Rows:
        return Rows(self.matrix[rows], self.sizes[rows])


def _plain(matrix: Matrix) -> Rows:
    return Rows(matrix, np.zeros(matrix.shape[0]))


def _with_totals(matrix: Matrix) -> Rows:
    return Rows(matrix, matrix.sum(axis=1))


def _divided(matrix: Matrix, divisors: Array) -> Rows:
    return Rows(arrays.divided_rows(matrix, divisors), np.where(divisors > 0, 0, np.nan))


def _unit(matrix: Matrix) -> Rows:
    lengths = np.sqrt(arrays.row_squares(matrix))
    if (np.abs(lengths[lengths > 0] - 1) < 1e-15).all():  # so a large space is not held twice
        return Rows(matrix, np.where(lengths > 0, 0, np.nan))
    return _divided(matrix, lengths)


def common_axis(matrix: Matrix) -> Array | None:
    """The direction that all rows share, as long as the root of the share of it that a cosine leaves out.

    A long text lies near this axis, and so near everything. Of a few texts or terms it is mostly their own subject, so
    less of it is left out; a little always stays, for a row that lies on it.
    """
    room = min(matrix.shape)
    if room <= TOO_FEW_FOR_AN_AXIS:
        return None
    terms = np.diff(matrix.indptr) if sparse.issparse(matrix) else np.ones(len(matrix))
    lengths = np.sqrt(arrays.row_squares(matrix))
    mean = (np.sqrt(terms) / np.where(lengths > 0, lengths, 1)) @ matrix
    share = min(_MOST_LEFT_OUT, 1 - (TOO_FEW_FOR_AN_AXIS / room) ** 2)
    return mean * np.sqrt(share) / np.linalg.norm(mean) if mean.any() else None


def model_axis(vectors: Array) -> Array | None:
    """The same for a model's vectors, of which it may be nearly all. So much stays that the mean pair comes to 0."""
    if len(vectors) <= TOO_FEW_FOR_AN_AXIS:
        return None
    mean = arrays.unit_rows(vectors).mean(axis=0)
    shared = float(mean @ mean)
    kept = max((1 - shared) / (len(vectors) - 1), _LEAST_KEPT)
    return mean * np.sqrt(shared - kept) / shared if shared > kept else None


def off_axis(matrix: Matrix, axis: Array) -> Rows:
    """Rows of unit length once the axis is left out. That would fill in the zeros, so the finish does it."""
    along = (matrix if matrix.shape[1] == len(axis) else matrix[:, : len(axis)]) @ axis  # a query may have more terms
    lengths = np.sqrt(arrays.row_squares(matrix) - along**2)
    rows = _divided(matrix, lengths)
    return Rows(rows.matrix, rows.sizes + along / np.where(lengths > 0, lengths, 1))


def _centered(matrix: Matrix, columns: int) -> Rows:
    """The mean is that of the first columns. Any others are a query's own terms."""
    squares = arrays.row_squares(matrix)
    if not sparse.issparse(matrix):
        centered = matrix - matrix.mean(axis=1, keepdims=True)
        spread = arrays.row_squares(centered)
        return _divided(centered, np.sqrt(spread * (spread > 1e-30 * squares)))
    shared = matrix if columns == matrix.shape[1] else matrix[:, :columns]
    means = shared.sum(axis=1) / columns
    # A row that is mostly zeros carries its mean, and the finish takes it out. A fuller one would lose digits so.
    is_full = 2 * np.diff(shared.indptr) > columns
    if is_full.any():
        taken_out = sparse.csr_array((means * is_full)[:, None]) @ sparse.csr_array(np.ones((1, columns)))
        matrix = matrix - arrays.widened(taken_out, matrix.shape[1])
    along = np.sqrt(columns) * means * ~is_full
    spread = arrays.row_squares(matrix) - along**2
    lengths = np.sqrt(spread * (spread > 1e-30 * squares))
    rows = _divided(matrix, lengths)
    return Rows(rows.matrix, rows.sizes + along / np.where(lengths > 0, lengths, 1))


def _root_shares(matrix: Matrix) -> Rows:
    shares = _divided(matrix, matrix.sum(axis=1))
    return Rows(arrays.mapped(shares.matrix, np.sqrt), shares.sizes)


def _by_rank(matrix: Matrix) -> Rows:
    terms = matrix.shape[1]
    return _plain(arrays.scaled_columns(matrix, (terms + 1 - np.arange(terms)) / terms))


def _by_entropy(matrix: Matrix, known: Matrix) -> Rows:
    shares = arrays.dense(known) + 1
    shares /= shares.sum(axis=0)
    entropies = -(shares * np.log(shares)).sum(axis=0)
    logs = arrays.mapped(matrix, lambda values: np.log1p(values / 2))  # ln(x + 2), less a constant
    return _plain(arrays.scaled_columns(logs, 1 / np.where(entropies > 0, entropies, 1)))


# Each takes the rows to prepare, and the rows of the known texts.
PREPARE: dict[str, Callable[[Matrix, Matrix], Rows]] = {
    "nothing": lambda matrix, _: _plain(matrix),
    "unit": lambda matrix, _: _unit(matrix),
    "centered": lambda matrix, known: _centered(matrix, known.shape[1]),
    "amounts": lambda matrix, _: _with_totals(matrix),
    "presence": lambda matrix, _: _with_totals(arrays.mapped(matrix, lambda v: (v != 0).astype(np.float64))),
    "shares": lambda matrix, _: _divided(matrix, matrix.sum(axis=1)),
    "root-shares": lambda matrix, _: _root_shares(matrix),
    "roots": lambda matrix, _: _plain(arrays.mapped(matrix, np.sqrt)),
    "per-term": lambda matrix, _: _plain(arrays.mapped(matrix, lambda values: values / matrix.shape[1])),
    "by-rank": lambda matrix, _: _by_rank(matrix),
    "by-entropy": _by_entropy,
}


def _cosine(sums: Array, a: Array, b: Array) -> Array:
    """For unit vectors 1 − cos = ½ |a − b|², which stays accurate where they nearly coincide."""
    if a.any() or b.any():
        gaps = a - b
        sums -= np.square(gaps, out=gaps)
        if np.isnan(a).any() or np.isnan(b).any():
            sums[np.isnan(sums)] = 2
    sums = np.ascontiguousarray(sums)
    _halve(sums.reshape(-1))
    return sums


@kernel
def _halve(sums: Array) -> None:
    """Rounding must not part a text from its copy, nor rank texts that share nothing."""
    for place in range(len(sums)):
        half = min(sums[place] / 2, 2.0)
        sums[place] = 0.0 if half < 1e-24 else 1.0 if abs(half - 1) < 1e-14 else half


def _angle(sums: Array, a: Array, b: Array) -> Array:
    distances = _cosine(sums, a, b)
    return np.where(distances == 1, 0.5, np.arcsin(np.sqrt(distances / 2)) * (2 / np.pi))


def _overlap(sums: Array, a: Array, b: Array) -> Array:
    """1 − Σ min / Σ max, from Σ |a − b| and the two totals."""
    return np.minimum(2 * sums / np.maximum(a + b + sums, 1e-300), 1)


def _bounded_root(sums: Array, a: Array, b: Array, most: float) -> Array:
    return np.sqrt(np.fmin(np.maximum(sums, 0) + a + b, most))  # an undefined row is as far as can be


# Each takes sums that it may overwrite, and the sizes of the rows on either side.
FINISH: dict[str, Callable[[Array, Array, Array], Array]] = {
    "sum": lambda sums, a, b: sums,
    "root": lambda sums, a, b: np.sqrt(sums, out=sums),
    "cosine": _cosine,
    "angle": _angle,
    "overlap": _overlap,
    "jensen-shannon": lambda sums, a, b: _bounded_root(sums, a, b, np.log(2)),
    "hellinger": lambda sums, a, b: _bounded_root(sums / 2, a, b, 1),
}

SIMILARITY: dict[str, Callable[[Array], Array]] = {
    "cosine": lambda distances: 1 - distances,
    "angle": lambda distances: np.sin(np.pi * (0.5 - distances)),
    "overlap": lambda distances: 1 - distances,
}

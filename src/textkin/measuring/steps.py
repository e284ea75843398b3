"""The steps that the table of metrics names: preparing rows before a kernel, and finishing its sums."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix


class Rows(NamedTuple):
    matrix: Matrix
    sizes: Array  # one number a row for the finishing step; NaN where the metric is undefined for it

    def take(self, rows: Array | slice) -> "Rows":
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


def _centered(matrix: Matrix) -> Rows:
    columns, squares = matrix.shape[1], arrays.row_squares(matrix)
    if not sparse.issparse(matrix):
        centered = matrix - matrix.mean(axis=1, keepdims=True)
        spread = arrays.row_squares(centered)
        return _divided(centered, np.sqrt(spread * (spread > 1e-30 * squares)))
    # Centering would fill in the zeros, so each row carries its mean and the finish takes it out.
    means = matrix.sum(axis=1) / columns
    deviations = arrays.with_values(matrix, matrix.data - arrays.by_row(matrix, means))
    spread = arrays.row_squares(deviations) + (columns - np.diff(matrix.indptr)) * means**2
    lengths = np.sqrt(spread * (spread > 1e-30 * squares))
    rows = _divided(matrix, lengths)
    return Rows(rows.matrix, rows.sizes + np.sqrt(columns) * means / np.where(lengths > 0, lengths, 1))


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
    "centered": lambda matrix, _: _centered(matrix),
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
        sums = np.nan_to_num(sums - np.square(a - b), nan=2)
    sums *= 0.5
    # Rounding must not part a text from its copy, nor rank texts that share nothing.
    sums[sums < 1e-24] = 0
    sums[np.abs(sums - 1) < 1e-14] = 1
    return np.minimum(sums, 2, out=sums)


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

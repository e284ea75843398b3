"""The leading eigenvectors of a symmetric operator, and from them a truncated SVD."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix, mapped
from textkin.core.blocks import map_blocks, serial_blas, slices
from textkin.core.panels import NARROW, WIDE, times_block

EXACT_UP_TO = 1500  # rows or columns, whichever are fewer


def leading(
    apply: Callable[[Array], Array], size: int, count: int, seed: int, tolerance: float, dtype: Any = np.float64
) -> tuple[Array, Array]:
    """The largest eigenvalues and their vectors, by block Lanczos. `apply` multiplies a block of columns.

    Stops when a fifth more work moves no eigenvalue by more than `tolerance` of itself.
    """
    width, random = NARROW if count <= 32 else WIDE, np.random.default_rng(seed)
    most = min(10 * count + 400, size) // width * width
    basis, projected = np.empty((most, size), dtype), np.zeros((most, most))
    block = _orthonormal(random.normal(size=(width, size)).astype(dtype), basis[:0], random)
    used, checked = 0, 2 * count
    before: Array = np.zeros(count)
    while True:
        new, recent = slice(used, used + width), slice(max(used - width, 0), used + width)
        basis[new], used = block, new.stop
        image = np.ascontiguousarray(apply(block.T).T, dtype)
        projected[new, recent] = overlap = image @ basis[recent].T
        if used >= min(1.2 * checked, most):
            values, vectors = (each[..., ::-1][..., :count] for each in np.linalg.eigh(projected[:used, :used]))
            noise = 100 * np.finfo(dtype).eps * values[0]
            if used == most or (np.abs(values - before) <= tolerance * np.abs(values) + noise).all():
                return values, np.asarray(basis[:used].T @ vectors.astype(dtype), np.float64)
            before, checked = values, used
        block = _orthonormal(image - overlap @ basis[recent], basis[:used], random)


def _orthonormal(rows: Array, basis: Array, random: np.random.Generator) -> Array:
    """Rows of unit length, square to each other and to the basis. Noise stands in for any that vanish."""
    is_projected = False
    while True:
        wide = rows.astype(np.float64)
        values, vectors = np.linalg.eigh(wide @ wide.T)
        lost = values <= 1e-12 * values[-1]
        rows = (vectors / np.sqrt(np.where(lost, 1, values))).T.astype(rows.dtype) @ rows
        if is_projected and values[0] > 0.25:  # little was taken away, so little rounding error is left
            return rows
        rows[lost] = random.normal(size=rows[lost].shape) / np.sqrt(rows.shape[1])
        rows -= (rows @ basis.T) @ basis
        is_projected = True


def singular_vectors(
    matrix: Matrix, count: int | None, seed: int, threads: int | None, center: bool = False
) -> tuple[Array, Callable[[int], Array]]:
    """The largest singular values (all of them, for None), and a function that gives the first right vectors.

    A sparse matrix stays sparse, also when its columns are centered. Signs are fixed: a vector's largest
    entry is positive.
    """
    means = np.asarray(matrix.mean(axis=0)).ravel() if center else np.zeros(matrix.shape[1])
    if not sparse.issparse(matrix):
        matrix, means = matrix - means, np.zeros_like(means)
    rows, columns = matrix.shape
    is_exact = count is None or min(rows, columns) <= max(EXACT_UP_TO, 6 * count)
    by_rows = rows <= columns or not is_exact
    if count is None or is_exact:
        squares, vectors = (each[..., ::-1][..., :count] for each in np.linalg.eigh(_gram(matrix, means, by_rows)))
    else:
        apply = _gram_operator(matrix, center, threads)
        with serial_blas():
            squares, vectors = leading(apply, rows, count, seed, tolerance=2e-2, dtype=np.float32)
    values = np.sqrt(squares[squares > (1e-12 if is_exact else 1e-6) * max(squares[0], 1e-300)])

    def right(first: int) -> Array:
        found = np.ascontiguousarray(vectors[:, :first])
        if by_rows:
            found = (matrix.T @ found - np.outer(means, found.sum(axis=0))) / values[:first]
        return found * np.where(found.max(axis=0) >= -found.min(axis=0), 1, -1)

    return values, right


def _gram(matrix: Matrix, means: Array, by_rows: bool) -> Array:
    side = matrix if by_rows else matrix.T
    gram = _times_own_transpose(side) if sparse.issparse(side) else side @ side.T
    if by_rows:
        along = matrix @ means
        return gram - along[:, None] - along + means @ means
    return gram - matrix.shape[0] * np.outer(means, means)


def _times_own_transpose(matrix: Matrix) -> Array:
    """The well-filled columns go through BLAS, a slab at a time."""
    matrix = sparse.csc_array(matrix)
    is_full = np.diff(matrix.indptr) > matrix.shape[0] / 16
    rest, full = matrix[:, np.flatnonzero(~is_full)], np.flatnonzero(is_full)
    gram = (rest @ rest.T).toarray()
    for part in slices(len(full), 1024):
        slab = matrix[:, full[part]].toarray()
        gram += slab @ slab.T
    return gram


def _gram_operator(matrix: Matrix, center: bool, threads: int | None) -> Callable[[Array], Array]:
    single = mapped(matrix, lambda values: values.astype(np.float32))  # ample for finding the subspace
    sides = (single.T.tocsr(), single.tocsr()) if sparse.issparse(single) else (single.T, single)
    # Each thread takes a run of rows, of about equal work.
    halves = [[side[part] for part in _even_parts(side)] for side in sides]

    def apply(block: Array) -> Array:
        image = np.ascontiguousarray(block - block.mean(axis=0) if center else block, np.float32)
        for parts in halves:
            image = np.vstack(map_blocks(partial(_times, image), parts, "", threads))
        return image - image.mean(axis=0) if center else image

    return apply


def _times(block: Array, part: Matrix) -> Array:
    if not sparse.issparse(part):
        return part @ block
    product = np.empty((part.shape[0], block.shape[1]), np.float32)
    times_block((part.indptr, part.indices, part.data), block, product)
    return product


def _even_parts(matrix: Matrix) -> list[slice]:
    if not sparse.issparse(matrix):
        return slices(len(matrix), 2048)
    edges = np.searchsorted(matrix.indptr, np.linspace(0, matrix.nnz, 3 + matrix.nnz // 2**21)[:-1])
    return [slice(start, stop) for start, stop in pairwise([*edges, matrix.shape[0]])]

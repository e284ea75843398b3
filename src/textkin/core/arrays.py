"""Array types, and the few operations that dense and sparse matrices both need."""

from collections.abc import Callable
from copy import copy
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.jit import kernel, summing_kernel
from textkin.core.wording import option

_VALUES_A_RUN = 2**17

type Array = NDArray[Any]
type Matrix = Any  # a 2-D NumPy array or a SciPy csr_array


def stored(matrix: Matrix) -> Array:
    """The values that the matrix holds in memory."""
    return matrix.data if sparse.issparse(matrix) else matrix


def narrowed(counts: Array) -> Array:
    """A copy in the smallest type that holds them."""
    return counts.astype(np.min_scalar_type(counts.max(initial=0)))


def evenly(items: Array, most: int) -> Array:
    """All of an array, or an evenly spaced sample of it."""
    return items[np.linspace(0, len(items) - 1, min(len(items), most)).astype(int)]


def largest(values: Array, most: int) -> Array:
    """The places of the largest values, in order. Of equal ones, the earlier comes first."""
    least = np.partition(values, -most)[-most] if len(values) > most else -np.inf
    places = np.flatnonzero(values >= least)
    return places[np.argsort(-values[places], kind="stable")[:most]]


def with_values(matrix: Matrix, values: Array) -> Matrix:
    """A matrix laid out as this one, holding other values."""
    if not sparse.issparse(matrix):
        return values
    same = copy(matrix)  # the constructor's checks take longer than weighing a query
    same.data = values
    return same


def mapped(matrix: Matrix, function: Callable[[Array], Array]) -> Matrix:
    """Apply a function that keeps 0 at 0."""
    return with_values(matrix, function(stored(matrix)))


def by_row(matrix: Matrix, per_row: Array) -> Array:
    """One number a row, lined up with `stored(matrix)`."""
    return np.repeat(per_row, np.diff(matrix.indptr)) if sparse.issparse(matrix) else per_row[:, None]


def by_column(matrix: Matrix, per_column: Array) -> Array:
    """One number a column, lined up with `stored(matrix)`."""
    return per_column[matrix.indices] if sparse.issparse(matrix) else per_column


def divided_rows(matrix: Matrix, divisors: Array) -> Matrix:
    """Divide each row by its divisor; a divisor of 0 leaves its row as it is."""
    return with_values(matrix, stored(matrix) / by_row(matrix, np.where(divisors == 0, 1, divisors)))


def scaled_columns(matrix: Matrix, factors: Array) -> Matrix:
    return with_values(matrix, stored(matrix) * by_column(matrix, factors))


def row_squares(matrix: Matrix) -> Array:
    if sparse.issparse(matrix):
        return _row_squares(matrix.indptr, matrix.data.astype(np.float64, copy=False))
    return np.einsum("ij,ij->i", matrix, matrix)


@summing_kernel
def _row_squares(edges: Array, values: Array) -> Array:
    squares = np.empty(len(edges) - 1)
    for row in range(len(squares)):
        total = 0.0
        for at in range(np.uint64(edges[row]), np.uint64(edges[row + 1])):
            total += values[at] * values[at]
        squares[row] = total
    return squares


def unit_rows(matrix: Matrix) -> Matrix:
    return divided_rows(matrix, np.sqrt(row_squares(matrix)))


def row_view(matrix: Matrix, rows: slice) -> Matrix:
    """A run of rows, without a copy."""
    if not sparse.issparse(matrix):
        return matrix[rows]
    edges = matrix.indptr[rows.start : rows.stop + 1]
    view = sparse.csr_array((len(edges) - 1, matrix.shape[1]))  # the usual constructor would copy a small view
    view.data, view.indices, view.indptr = (
        matrix.data[edges[0] : edges[-1]],
        matrix.indices[edges[0] : edges[-1]],
        edges - edges[0],
    )
    return view


def widened(matrix: Matrix, width: int) -> Matrix:
    """A sparse matrix with further columns of zeros, without a copy."""
    if width == matrix.shape[1]:
        return matrix
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), (matrix.shape[0], width))


def row_runs(matrix: Matrix) -> list[slice]:
    """Runs of a sparse matrix's rows that are small enough for their temporaries to stay in cache."""
    size = max(_VALUES_A_RUN, 2 * matrix.shape[1])
    edges = np.unique([0, *np.searchsorted(matrix.indptr, np.arange(size, matrix.nnz, size)), matrix.shape[0]]).tolist()
    return [slice(start, stop) for start, stop in pairwise(edges)] or [slice(0, 0)]


def map_rows(function: Callable[[Matrix], Any], matrix: Matrix, threads: int | None = 1) -> list[Any]:
    return map_blocks(lambda rows: function(row_view(matrix, rows)), row_runs(matrix), "", threads)


def gathered(matrix: Matrix, columns: Array) -> Matrix:
    """These columns in this order. In a sparse matrix, −1 gives a column of zeros."""
    if len(columns) == matrix.shape[1] and (columns == np.arange(len(columns))).all():
        return matrix
    if not sparse.issparse(matrix):
        return matrix.take(columns, axis=1)
    present = np.flatnonzero(columns >= 0).astype(matrix.indices.dtype)
    part = matrix[:, columns[present]]
    indices = part.indices if len(present) == len(columns) else present[part.indices]
    return sparse.csr_array((part.data, indices, part.indptr), shape=(matrix.shape[0], len(columns)))


def document_frequencies(matrix: Matrix) -> Array:
    """For each column, the number of rows in which it is not 0."""
    if not sparse.issparse(matrix):
        return np.count_nonzero(matrix, axis=0)
    found = np.zeros(matrix.shape[1], np.int64)
    _count_columns(matrix.indices, matrix.data, found)
    return found


@kernel
def _count_columns(columns: Array, values: Array, found: Array) -> None:
    for place in range(len(columns)):
        found[np.uint32(columns[place])] += values[place] != 0


def dense(matrix: Matrix) -> Array:
    if not sparse.issparse(matrix):
        return matrix
    require_memory(
        (matrix.shape[0], matrix.shape[-1] if matrix.ndim == 2 else 1),
        f"Keep fewer terms, for example with {option('mfw', 1000)}.",
    )
    return matrix.toarray()


def dense_row(matrix: Matrix, row: int) -> Array:
    """A copy of one row."""
    if not sparse.issparse(matrix):
        return matrix[row].copy()
    values, held = np.zeros(matrix.shape[1], matrix.dtype), slice(matrix.indptr[row], matrix.indptr[row + 1])
    values[matrix.indices[held]] = matrix.data[held]
    return values


def held_in(matrix: Matrix, row: int) -> tuple[Array, Array]:
    """The columns in which a row is not 0, and its values there."""
    if sparse.issparse(matrix):
        held = slice(matrix.indptr[row], matrix.indptr[row + 1])
        columns, values = matrix.indices[held].astype(np.int64), matrix.data[held]
    else:
        columns, values = np.arange(matrix.shape[1]), matrix[row]
    return columns[values != 0], values[values != 0]


def require_memory(shape: tuple[int, int], advice: str, cell_bytes: int = 8) -> None:
    """Refuse a table that would not fit, before the system starts to swap or kills the process."""
    needed = shape[0] * shape[1] * cell_bytes
    if needed < 2**26:
        return
    import psutil

    free = psutil.virtual_memory().available
    if needed > 0.8 * free:
        raise TextkinError(
            f"A full matrix of {shape[0]:,} × {shape[1]:,} needs {needed / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free. {advice}"
        )


def magnitude(values: Array) -> float:
    """What to divide by before squaring: 1, or for the vast distances of a tiny p a power of 4, to lose no digit."""
    largest = float(np.nanmax(values, initial=0))
    return 4.0 ** np.floor(np.log2(largest) / 2) if largest > 1e100 else 1.0


def components(links: Array, count: int) -> Array:
    """A number for each of so many things, the same for those that rows of `links` connect."""
    from scipy.sparse.csgraph import connected_components  # which is slow to load

    graph = sparse.coo_array((np.ones(len(links), bool), (links[:, 0], links[:, 1])), shape=(count, count))
    return connected_components(graph, directed=False)[1]

"""NumPy and SciPy input."""

from typing import Any

import numpy as np
from scipy import sparse

from textkin.core.arrays import Matrix, stored
from textkin.core.errors import TextkinError

LARGEST_VALUE = 1e150  # its square still fits a float


def checked_matrix(source: Any) -> Matrix:
    """The source in float64, so that small integer types cannot wrap around. It is never changed."""
    try:
        if np.iscomplexobj(source):
            raise TypeError
        if sparse.issparse(source):
            matrix = sparse.csr_array(source.astype(np.float64))
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
        else:
            matrix = np.ascontiguousarray(np.ma.filled(np.ma.asarray(source, np.float64), np.nan))
    except TypeError, ValueError:
        raise TextkinError("The array must hold real numbers, as many in each row.") from None
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise TextkinError(
            f"The array has shape {matrix.shape}. It needs a row for each text and a column for each feature."
        )
    values = stored(matrix)
    if values.size and not -LARGEST_VALUE <= values.min() <= values.max() <= LARGEST_VALUE:
        cells = sparse.coo_array(matrix)
        first = np.flatnonzero(~(np.abs(cells.data) <= LARGEST_VALUE))[0]
        value = "NaN" if np.isnan(cells.data[first]) else f"{cells.data[first]:g}"
        raise TextkinError(
            f"The array has {value} in row {cells.row[first]}, column {cells.col[first]}. "
            f"Values must be numbers within ±{LARGEST_VALUE:g}: fill it in, or remove the row."
        )
    return matrix

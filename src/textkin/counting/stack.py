"""Put Counts that were made apart one below the other."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix, dense
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.wording import listing
from textkin.counting.counts import Counts
from textkin.tokenizing.strings import StringTable


def stack(parts: Sequence[Counts]) -> Counts:
    """What counting all their texts at once would give. The first part's recipe is kept."""
    first = parts[0]
    metadata = pd.concat([part.metadata for part in parts]).rename_axis("document")
    inputs = reduce(Inputs.beside, (part.inputs for part in parts))
    if first.is_table:
        matrix = np.vstack([dense(part.matrix)[:, same_columns(first.terms, part.terms)] for part in parts])
        return replace(first, matrix=matrix, metadata=metadata, inputs=inputs, origin=None)
    table = StringTable()
    numbers = [table.number_strings(part.terms) for part in parts]
    used = np.zeros(table.size, bool)
    for part, own in zip(parts, numbers, strict=True):
        is_held = np.zeros(len(own), bool)
        is_held[part.matrix.indices] = True
        used[own[is_held]] = True
    order = table.in_order(np.flatnonzero(used))
    column_of = np.zeros(table.size, np.int32)
    column_of[order] = np.arange(len(order))

    def below_each_other(matrices: list[Matrix]) -> Matrix:
        # Every part has its terms in order, so renumbering keeps each row sorted.
        pairs = zip(matrices, numbers, strict=True)
        return sparse.vstack([_renumbered(each, column_of[own], len(order)) for each, own in pairs], "csr")

    capitals = None if first.capitals is None else below_each_other([part.capitals for part in parts])
    matrix = below_each_other([part.matrix for part in parts])
    return Counts(matrix, table.strings(order), metadata, first.recipe, capitals, inputs)


def _renumbered(matrix: Matrix, columns: Array, width: int) -> Matrix:
    return sparse.csr_array((matrix.data, columns[matrix.indices], matrix.indptr), (matrix.shape[0], width))


def same_columns(wanted: Sequence[object], found: Sequence[object]) -> Array:
    """Where another table has the wanted columns."""
    if list(wanted) == list(found) or (isinstance(found[0], int) and len(found) == len(wanted)):
        return np.arange(len(wanted))
    if isinstance(found[0], int):
        raise TextkinError(f"The new array has {len(found)} columns, not {len(wanted)}. Give it the same ones.")
    position = {name: column for column, name in enumerate(found)}
    if missing := [name for name in wanted if name not in position]:
        raise TextkinError(f"The new table lacks the columns {listing(missing)}. Give it the same ones.")
    return np.array([position[name] for name in wanted])

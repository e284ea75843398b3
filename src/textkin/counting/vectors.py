"""Vectors that go with Counts: a model's, or the user's own."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.wording import listing, option, plural
from textkin.embedding.embedder import Embedder

_BRACKETS_AND_SEPARATORS = re.compile(r"^\s*(array|tensor)\(|[][(){},;]")
_DECIMAL_COMMAS = re.compile(r"\d[;\s]+-?\d+,\d|\d,\d+[;\s]+-?\d")  # something else parts the numbers


@dataclass(frozen=True, eq=False)
class Vectors:
    matrix: Array  # a row for each text, of NaN if it is still to be embedded; or one for each of the `words`
    embedder: Embedder | None = None  # None for the user's own
    words: list[str] | None = None
    column: str | None = None  # that held the user's own

    @property
    def unit(self) -> str:
        return "passages" if self.words is None else "words"

    def take(self, rows: Array) -> Vectors:
        """Of these texts, where −1 is a new one."""
        if self.words is not None:
            return self
        matrix = self.matrix[rows]
        matrix[np.asarray(rows) < 0] = np.nan
        return replace(self, matrix=matrix)


def given_vectors(cells: pd.Series) -> Vectors:
    """A cell holds a list of numbers, or its printed form."""
    rows = [_numbers(cell, id, str(cells.name)) for id, cell in cells.items()]
    sizes = pd.Series(list(map(len, rows)), cells.index)
    advice = f"Give every text one, or leave those out with {option('where')}."
    if len(lacking := sizes.index[sizes == 0]):
        raise TextkinError(
            f"There is no vector in {cells.name} for {plural(len(lacking), 'text')}: {listing(lacking)}. {advice}"
        )
    if len(odd := sizes[sizes != (usual := sizes.mode()[0])]):
        raise TextkinError(
            f"The vectors in {cells.name} have {usual:,} numbers, but that of {odd.index[0]!r} has {odd.iloc[0]:,}. "
            "Make them all with one model."
        )
    if usual == 1:
        raise TextkinError(f"The column {cells.name} has one number for each text. Name a column of whole vectors.")
    matrix = np.array(rows)
    if len(zeros := cells.index[~matrix.any(axis=1)]):
        notice(f"The vector is all zeros, and so like no other, for {plural(len(zeros), 'text')}: {listing(zeros)}.")
    return Vectors(matrix, column=str(cells.name))


def _numbers(cell: object, id: object, column: str) -> Array:
    if cell is None or (pd.api.types.is_scalar(cell) and pd.isna(cell)):
        return np.empty(0)
    if isinstance(cell, str) and "." not in cell and _DECIMAL_COMMAS.search(cell):
        cell = cell.replace(",", ".")
    with suppress(TypeError, ValueError):
        listed = _BRACKETS_AND_SEPARATORS.sub(" ", cell).split() if isinstance(cell, str) else cell
        if (numbers := np.array(listed, np.float64).squeeze()).ndim <= 1 and np.isfinite(numbers).all():
            return numbers.ravel()
    if isinstance(cell, str) and "..." in cell:
        raise TextkinError(
            f"The vector of {id!r} in {column} was saved with a gap (...). Save it as a list, or in Parquet."
        )
    raise TextkinError(f"In the column {column}, {id!r} has {str(cell)[:40]!r}. Give it a vector, as in [0.1, -0.2].")

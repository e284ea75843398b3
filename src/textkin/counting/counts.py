"""Counts: a sparse matrix with its row and column labels."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import plural
from textkin.reading.corpus import Corpus, describe
from textkin.reading.where import matching


@dataclass(frozen=True, eq=False, repr=False)
class Counts:
    """How often each term occurs in each document.

    Terms are in code point order; a table's columns keep their own order.
    """

    matrix: Matrix
    terms: list[Any]
    metadata: pd.DataFrame
    recipe: Recipe
    capitals: Matrix | None = None  # how many of each count began with a capital
    inputs: Sequence[str] = ()
    whole: "Counts | None" = None  # if terms were selected, the counts of all: frequencies are shares of those
    origin: Callable[[], Corpus] | None = None  # gives the texts again
    references: Sequence[str] = ()  # its sources as they were named, and its other files
    cache: dict[str, Any] = field(default_factory=dict, init=False)

    @property
    def ids(self) -> list[Any]:
        return self.metadata.index.tolist()

    @property
    def is_table(self) -> bool:
        return self.recipe.features == "columns"

    @property
    def corpus(self) -> Corpus | None:
        """The texts, if there are any and they are still as they were counted."""
        try:
            return self.origin() if self.origin else None
        except TextkinError as error:
            notice(f"Going on with the counts alone. {error}")
            return None

    @cached_property
    def lengths(self) -> Array:
        """Each document's number of counted tokens."""
        return self.matrix.sum(axis=1) if self.whole is None else self.whole.lengths

    @cached_property
    def parents(self) -> Array:
        """A number for each row that the chunks of one text share."""
        return pd.factorize(self.metadata["parent"], sort=True)[0] if self.recipe.chunk else np.argsort(self.by_id)

    @cached_property
    def by_id(self) -> Array:
        """The rows in the order of their ids, which is the order that breaks ties."""
        ids = self.ids
        if isinstance(ids[0], int) or (ids[0].isdecimal() and all(str(id).isdecimal() for id in ids)):
            ids = list(map(int, ids))
        return np.array(sorted(range(len(ids)), key=ids.__getitem__))

    def where(self, *conditions: str) -> "Counts":
        """The documents that meet every condition, as in `counts.where("year<1950")`."""
        return self.updated({"where": conditions})

    def updated(self, settings: Mapping[str, Any]) -> "Counts":
        recipe = self.recipe.updated(settings, Stage.COUNTING)
        conditions = recipe.where[len(self.recipe.where) :]
        counts = replace(self, recipe=recipe)
        return counts.take(matching(self.metadata, conditions)) if conditions else counts

    def take(self, rows: Array) -> "Counts":
        capitals = None if self.capitals is None else self.capitals[rows]
        whole = None if self.whole is None else self.whole.take(rows)
        return replace(
            self, matrix=self.matrix[rows], capitals=capitals, metadata=self.metadata.iloc[rows], whole=whole
        )

    def take_columns(self, columns: Array) -> "Counts":
        capitals = None if self.capitals is None else self.capitals[:, columns]
        terms = [self.terms[column] for column in columns.tolist()]
        return replace(self, matrix=self.matrix[:, columns], capitals=capitals, terms=terms, whole=self.whole or self)

    def to_frame(self) -> pd.DataFrame:
        """One row for each term of each document: `document`, `term`, `count`."""
        return long_table(self.matrix, self.metadata.index, self.terms, "count", self.recipe)

    def __len__(self) -> int:
        return len(self.metadata)

    def __repr__(self) -> str:
        return f"<Counts of {plural(len(self.terms), 'term')} in {describe(self.metadata)}>"


def long_table(matrix: Matrix, ids: pd.Index, terms: list[Any], value: str, recipe: Recipe) -> pd.DataFrame:
    cells = sparse.coo_array(matrix)
    columns = {"document": ids[cells.row], "term": np.array(terms, object)[cells.col], value: cells.data}
    return labelled(pd.DataFrame(columns), recipe)

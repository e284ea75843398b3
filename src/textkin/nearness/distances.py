"""`distances`: all pairs, or one set against another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core.arrays import require_memory
from textkin.core.blocks import slices, tracked
from textkin.core.door import door
from textkin.core.keywords import Ids, Keywords, Unparsed
from textkin.core.method import Method
from textkin.core.notices import noticed
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts, counted_alike
from textkin.measuring.measure import Measure
from textkin.measuring.pairs import all_pairs
from textkin.measuring.steps import Rows
from textkin.nearness.queries import place
from textkin.reading.files import recorded
from textkin.weighting.given import checksum
from textkin.weighting.weigh import space_of

_CELLS_A_BLOCK = 2**24


@dataclass(frozen=True, eq=False, repr=False)
class DistanceBlocks:
    """The table of `distances` as DataFrames of a few rows each, made as they are asked for."""

    ran: Method
    notices: tuple[str, ...]
    index: pd.Index
    columns: pd.Index
    _measure: Measure
    _rows: Rows
    _others: Rows

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.index), len(self.columns)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        for rows in tracked(slices(len(self.index), max(_CELLS_A_BLOCK // len(self.columns), 8)), "Measuring"):
            block = all_pairs(self._measure, self._rows.take(rows), self._others)
            if self._rows is self._others and not self._measure.function:
                np.fill_diagonal(block[:, rows], 0)
            yield pd.DataFrame(block, self.index[rows], self.columns, copy=False)

    def to_frame(self) -> pd.DataFrame:
        require_memory(self.shape, f"Use neighbors, which never holds all pairs, or name a few with {option('only')}.")
        values = all_pairs(self._measure, self._rows, self._others)
        return labelled(
            pd.DataFrame(values, self.index, self.columns, copy=False),
            self.ran,
            self.notices,
            checksum=checksum(values),
        )

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.to_frame()}


@door(Stage.MEASURING)
def distances(
    source: Texts, against: Texts | None = None, *, only: Ids | None = None, **settings: Unpack[Keywords]
) -> pd.DataFrame:
    """The distance between every two documents, labelled with their ids.

    Args:
        source: A Space, or anything that `weigh` takes.
        against: Other texts, which are placed in the source's space and become the columns.
        only: The ids of a few documents to measure, in the whole corpus's space.

    Example:
        >>> tk.distances({"a": "cat cat dog", "b": "dog"}, weight="count", metric="manhattan").loc["a"].tolist()
        [0.0, 2.0]
    """
    return _blocks(source, against, only, settings).to_frame()


@door(Stage.MEASURING)
def distance_blocks(source: Texts, against: Texts | None = None, **settings: Unpack[Keywords]) -> DistanceBlocks:
    """As `distances`, for a table too large to hold: loop over its blocks of rows, or give it to `write`.

    Args:
        source: A Space, or anything that `weigh` takes.
        against: Other texts, which are placed in the source's space and become the columns.

    Example:
        >>> [block.shape for block in tk.distance_blocks("examples/letters")]
        [(9, 9)]
    """
    return _blocks(source, against, None, settings)


def _blocks(source: Texts, against: Texts | None, only: Ids | None, settings: Unparsed) -> DistanceBlocks:
    space = space_of(source, settings, takes_distances=True)
    new = None if against is None else place(space, counted_alike(against, space.counts.recipe))
    measure = new.measure if new else space.measure
    rows, ids = measure.rows, space.metadata.index
    if only is not None:
        chosen = space.rows(only)
        rows, ids = rows.take(chosen), ids[chosen]
    named = None if only is None else [str(id) for id in ids]
    ran = (new.ran if new else space.ran).finished("distances", against=recorded(against), only=named)
    others, columns = (new.rows, new.ids) if new else (rows, ids)
    return DistanceBlocks(ran, noticed(), ids, columns.rename(None), measure, rows, others)

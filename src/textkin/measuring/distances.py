"""`distances`: all pairs, or one set against another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, require_memory
from textkin.core.blocks import slices, tracked
from textkin.core.recipe import takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.measuring.measure import Measure, measure_of
from textkin.measuring.remote import is_remote, over_blocks
from textkin.measuring.steps import Rows
from textkin.measuring.tiles import FEW_ROWS, is_symmetric, sweep
from textkin.weighting.space import Space, weigh

_CELLS_A_BLOCK = 2**24
_REMOTE_ROWS = 4096  # a task hands back a square of this side


@takes_settings(Stage.MEASURING)
def distances(source: Any, against: Any = None, *, only: Any = None, **settings: Any) -> pd.DataFrame:
    """The distance between every two documents, labelled with their ids.

    The source is a Space, or anything that `weigh` takes. `only` names a few documents to measure in the
    whole corpus's space. `against` is another set of texts, which are placed in it and become the columns.
    """
    space = weigh(source, **settings)
    new = None if against is None else space.apply(against)
    measure = measure_of(space, new)
    rows, index = measure.rows, space.metadata.index
    if only is not None:
        chosen = space.rows(only)
        rows, index = rows.take(chosen), index[chosen]
    others, columns = (rows, index) if new is None else (measure.place(new), new.metadata.index)
    frame = pd.DataFrame(all_pairs(measure, rows, others), index, columns.rename(None), copy=False)
    return labelled(frame, space.recipe, kind="distances", takes_root=measure.takes_root)


@dataclass(frozen=True)
class DistanceBlocks:
    """The table of `distances` as DataFrames of a few rows each, made as they are asked for."""

    space: Space
    new: Space | None

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.space), len(self.new or self.space)

    def __iter__(self) -> Iterator[pd.DataFrame]:
        measure = measure_of(self.space, self.new)
        others = measure.rows if self.new is None else measure.place(self.new)
        columns = (self.new or self.space).metadata.index.rename(None)
        for rows in tracked(slices(len(self.space), max(_CELLS_A_BLOCK // len(columns), 8)), "Measuring"):
            block = all_pairs(measure, measure.rows.take(rows), others)
            if self.new is None and not measure.function:
                np.fill_diagonal(block[:, rows], 0)
            yield pd.DataFrame(block, self.space.metadata.index[rows], columns, copy=False)


@takes_settings(Stage.MEASURING)
def distance_blocks(source: Any, against: Any = None, **settings: Any) -> DistanceBlocks:
    """As `distances`, for a table too large to hold: loop over its blocks of rows, or give it to `write`."""
    space = weigh(source, **settings)
    return DistanceBlocks(space, None if against is None else space.apply(against))


def all_pairs(measure: Measure, a: Rows, b: Rows) -> Array:
    shape = len(a.sizes), len(b.sizes)
    require_memory(shape, f"Use neighbors, which never holds all pairs, or name a few texts with {option('only')}.")
    if shape[1] < FEW_ROWS <= shape[0] and not measure.function:  # a few rows against many is the fast way round
        return all_pairs(measure, b, a).T
    out = np.empty(shape)
    mirrored = is_symmetric(measure, a, b)

    def store(rows: slice, columns: slice, tile: Array) -> None:
        if not mirrored:
            out[rows, columns] = tile
        elif rows.stop <= columns.start:
            out[rows, columns], out[columns, rows] = tile, tile.T
        else:
            upper = np.arange(rows.start, rows.stop)[:, None] < np.arange(columns.start, columns.stop)
            np.copyto(out[rows, columns], tile, where=upper)
            np.copyto(out[columns, rows], tile.T, where=upper.T)

    if is_remote(measure, a, b):
        for rows, columns, tile in over_blocks(_of_blocks, measure, a, b, lambda *_: None, _REMOTE_ROWS, "Measuring"):
            store(rows, columns, tile)
    else:
        sweep(measure, a, b, store, "Measuring")
    if mirrored:
        np.fill_diagonal(out, 0)
    return out


def _of_blocks(measure: Measure, block: tuple[Rows, None], other: tuple[Rows, None] | None = None) -> Array:
    return all_pairs(measure, block[0], (other or block)[0])

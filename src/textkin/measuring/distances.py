"""`distances`: all pairs, or one set against another."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, require_memory
from textkin.core.recipe import Stage, takes_settings
from textkin.core.results import labelled
from textkin.measuring.measure import Measure, measure_of
from textkin.measuring.steps import Rows
from textkin.measuring.tiles import is_symmetric, sweep
from textkin.weighting.space import weigh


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


def all_pairs(measure: Measure, a: Rows, b: Rows) -> Array:
    shape = len(a.sizes), len(b.sizes)
    require_memory(shape, "Use neighbors, which never holds all pairs, or name a few texts with --only.")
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

    sweep(measure, a, b, store, "Measuring")
    if mirrored:
        np.fill_diagonal(out, 0)
    return out

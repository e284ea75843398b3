"""New texts, placed in a space to be measured against its own."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix, gathered
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.wording import listing, plural
from textkin.counting.counts import Counts
from textkin.counting.selection import unknown_columns, unknown_terms
from textkin.measuring.measure import Measure
from textkin.measuring.steps import Rows
from textkin.weighting.space import Space


@dataclass(frozen=True)
class Queries:
    ids: pd.Index
    rows: Rows
    presence: Matrix | None
    is_compared: Array  # whether a query has any of the space's terms
    measure: Measure  # the space's, with room for the queries' own terms
    ran: Method


def place(space: Space, counts: Counts) -> Queries:
    """A term that no known text has makes its query less alike, wherever the space would have kept such a term."""
    if space.recipe.embed:  # which the known texts may have settled by their size
        counts = replace(counts, recipe=replace(counts.recipe, embed=space.recipe.embed))
    counts, empty = counts.without_empty()
    if empty:
        notice(f"Nothing to count in {plural(len(empty), 'new text')}, left out: {listing(empty)}.")
    encoder, ran = space.encoder, space.ran.beside(counts.inputs)
    known = encoder.locate(counts)
    columns, is_compared = known, np.ones(len(counts), bool)
    shared = counts.matrix if counts.is_table else gathered(counts.matrix, known)
    if (lengths := counts.token_counts) is not None and space.recipe.preset != "meaning":
        is_compared = np.diff(shared.indptr) > 0
        unknown = unknown_terms(counts, space.counts, encoder.term_index)
        if len(foreign := counts.metadata.index[counts.matrix @ unknown > lengths / 2]):
            notice(f"The corpus lacks most of the terms of {plural(len(foreign), 'new text')}: {listing(foreign)}.")
        if space.recipe.features == "tags" and _has_room(space):
            columns = np.append(known, np.flatnonzero(unknown))
        elif space.recipe.defaults.counts_unknown_words and _has_room(space):
            columns = np.concatenate([known, unknown_columns(counts, unknown, space.recipe.selecting)], dtype=np.int32)
    if len(columns) > len(known):
        ran = ran.then("Terms that only a new text has counted against its likeness.")
    matrix = encoder.place(counts, encoder.weigh(counts, columns))
    measure = space.measure.ready_for(matrix)
    presence = shared if encoder.needs_shared_term else None
    return Queries(counts.metadata.index, measure.place(matrix), presence, is_compared, measure, ran)


def _has_room(space: Space) -> bool:
    """Z-scores, dimensions, the Deltas and the user's own function are all of a fixed set of terms."""
    return sparse.issparse(space.matrix) and isinstance(space.recipe.metric, str) and not space.recipe.delta

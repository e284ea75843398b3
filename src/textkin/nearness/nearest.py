"""The nearest texts of a space. Two texts that share no term are not neighbors, however their distance comes out."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import slices
from textkin.core.errors import TextkinError
from textkin.core.jit import kernel
from textkin.core.notices import notice
from textkin.core.wording import listing, plural
from textkin.measuring.heaps import Heaps, tied
from textkin.measuring.measure import Measure, parts
from textkin.measuring.pairs import all_pairs
from textkin.measuring.search import NOBODY, Found, nearest, ranks_of
from textkin.measuring.steps import Rows
from textkin.nearness.catalog import catalog_for
from textkin.weighting.space import Space

_CELLS_A_BLOCK = 2**22


class Side(NamedTuple):
    """The queries, or the texts that are searched."""

    rows: Rows
    texts: Array  # rows with one number are not each other's neighbors
    presence: Matrix | None

    def take(self, rows: Array) -> Side:
        return Side(self.rows.take(rows), self.texts[rows], None if self.presence is None else self.presence[rows])


def others_for(space: Space, other_texts: bool) -> tuple[Array, int]:
    """A number for each row, shared by those that may not be neighbors, and how many neighbors every row can have."""
    texts = space.counts.parents if other_texts else np.arange(len(space))
    available = len(space) - int(np.bincount(texts).max())
    if not available:
        raise TextkinError(f"{space.ids[0]!r} is the only text, so it has no neighbors. Give a folder with more.")
    return texts, available


def nearest_rows(space: Space, k: int, rows: Array | None = None, other_texts: bool = False) -> Found:
    """Up to k neighbors for each of these rows, or of all. `other_texts` bars the passages of a row's own text."""
    ids = space.metadata.index if rows is None else space.metadata.index[rows]
    if rows is not None and not (other_texts and space.recipe.chunk) and sparse.issparse(space.matrix):
        edges = space.matrix.indptr
        if catalog := catalog_for(space, len(rows), (edges[rows + 1] - edges[rows]).sum()):
            found = catalog.nearest(space, catalog.rows_at(space, rows), min(k + 1, len(space) - 1), rows)
            return first_of(found, k, ids)
    measure, (texts, available) = space.measure, others_for(space, other_texts)
    known = Side(measure.rows, texts, space.presence)
    queries = known if rows is None else known.take(rows)
    return first_of(search(measure, queries, known, space.by_id, min(k + 1, available)), k, ids)


def first_of(found: Found, k: int, ids: pd.Index) -> Found:
    """The first k, from a search for one more, which shows a tie. Ties and missing neighbors are said."""
    if found.rows.shape[1] > k:
        last, following = tied(np.ascontiguousarray(found.distances[:, k - 1 : k + 1])).T
        if len(torn := ids[(last == following) & (found.rows[:, k] != NOBODY)]):
            notice(
                f"For {plural(len(torn), 'text')}, another is just as near as neighbor {k}, "
                f"and the first by id was taken: {listing(torn)}."
            )
    found = Found(found.rows[:, :k], found.distances[:, :k])
    is_alone = found.rows[:, 0] == NOBODY
    if len(alone := ids[is_alone]):
        notice(f"No neighbor for {plural(len(alone), 'text')}, with no term in common with another: {listing(alone)}.")
    if len(short := ids[(found.rows[:, -1] == NOBODY) & ~is_alone]):
        notice(f"Fewer neighbors for {plural(len(short), 'text')}, as no other has a term in common: {listing(short)}.")
    return found


def search(measure: Measure, queries: Side, known: Side, by_id: Array, k: int) -> Found:
    found = Found(*nearest(measure, queries.rows, by_id, k, (queries.texts, known.texts)))
    if queries.presence is None or known.presence is None:
        return found
    # A cosine above 0 of weights that are never negative proves a shared term.
    is_stranger = np.ones(found.rows.shape, bool)
    if measure.metric.prepare == "unit" and sparse.issparse(known.rows.matrix):
        is_stranger = found.distances >= (1 if measure.metric.finish == "cosine" else 0.5) - 1e-9
    if is_stranger.any():
        marks = np.zeros(max(queries.presence.shape[1], known.presence.shape[1]), bool)
        _clear_sharing(parts(queries.presence)[:2], parts(known.presence)[:2], found.rows, marks, is_stranger)
    if len(again := np.flatnonzero(is_stranger.any(axis=1))):
        found.rows[again], found.distances[again] = _among_sharing(measure, queries.take(again), known, by_id, k)
    return found


def _among_sharing(measure: Measure, queries: Side, known: Side, by_id: Array, k: int) -> Found:
    own, others = (arrays.mapped(side.presence, lambda values: np.ones(len(values), bool)) for side in (queries, known))
    heaps = Heaps(len(queries.texts), k, ranks_of(by_id), (queries.texts, known.texts), np.float64)
    for rows in slices(len(queries.texts), max(_CELLS_A_BLOCK // len(by_id), 1)):
        shares_a_term = (others @ own[rows, : others.shape[1]].T).T.toarray()
        distances = all_pairs(measure, queries.rows.take(rows), known.rows)
        heaps.offer(rows, slice(0, len(by_id)), np.where(shares_a_term, distances, np.inf).copy("C"), both_ways=False)
    order = np.lexsort((heaps.ranks, heaps.values), axis=1)
    is_found = np.isfinite(np.take_along_axis(heaps.values, order, 1))
    found = Found(np.full(is_found.shape, NOBODY), np.full(is_found.shape, np.inf))
    found.rows[is_found] = by_id[np.take_along_axis(heaps.ranks, order, 1)[is_found]]
    found.distances[is_found] = measure.many_pairs(
        queries.rows, known.rows, np.nonzero(is_found)[0], found.rows[is_found]
    )
    return found


@kernel
def _clear_sharing(
    queries: tuple[Array, Array], known: tuple[Array, Array], found: Array, marks: Array, is_stranger: Array
) -> None:
    """Unmark the pairs that have a term in common."""
    (own_edges, own_terms), (edges, terms) = queries, known
    for query in range(len(found)):
        for at in range(own_edges[query], own_edges[query + 1]):
            marks[own_terms[at]] = True
        for place in range(found.shape[1]):
            at, end = edges[found[query, place]], edges[found[query, place] + 1]
            while is_stranger[query, place] and at < end:
                is_stranger[query, place] = not marks[terms[at]]
                at += 1
        for at in range(own_edges[query], own_edges[query + 1]):
            marks[own_terms[at]] = False

"""The neighbors of a few texts, or of short ones, through an inverted index. They equal those of a full search."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array
from textkin.measuring.postings import Postings, candidates, postings_of
from textkin.measuring.search import Found, best_of, ranks_of
from textkin.measuring.steps import Rows
from textkin.weighting.space import Space

FEWEST_TEXTS = 4096  # fewer are searched as fast without postings
_FEW_TERMS, _SHORT_QUERY = 2**13, 16  # in all queries, or on average: beyond both, tiles are faster


@dataclass(frozen=True, eq=False)
class Catalog:
    postings: Postings
    ranks: Array  # of the rows, in the order that breaks ties
    is_weighed: bool = True  # or the space holds only counts

    def rows_at(self, space: Space, rows: Array) -> Rows:
        if self.is_weighed:
            return space.measure.rows.take(rows)
        counts = space.counts.matrix[rows]
        return space.measure.place(space.encoder.scaling.apply(counts, space.columns, lambda: counts.sum(axis=1)))

    def nearest(self, space: Space, queries: Rows, k: int, own_rows: Array | None = None) -> Found:
        measure = space.measure
        left, right = candidates(self.postings, queries, k + (own_rows is not None), measure.running.threads)
        if own_rows is not None:
            left, right = (each[right != own_rows[left]] for each in (left, right))
        known, places = measure.rows, right
        if not self.is_weighed:
            distinct, places = np.unique(right, return_inverse=True)
            known = self.rows_at(space, distinct)
        distances = measure.many_pairs(queries, known, left, places)
        return best_of(left, right, distances, self.ranks, (len(queries.sizes), k))


def can_look_up(space: Space) -> bool:
    is_by_cosine = space.recipe.metric in ("cosine", "angular") and space.recipe.features != "tags"
    return is_by_cosine and sparse.issparse(space.matrix) and space.presence is space.matrix


def catalog_for(space: Space, queries: int, terms: int) -> Catalog | None:
    """If it is the faster way for so many queries with so many terms in all."""
    kept = space.measure.cache
    if "catalog" in kept and not kept["catalog"].is_weighed:
        return kept["catalog"]
    is_light = terms <= max(_FEW_TERMS, _SHORT_QUERY * queries)
    if not is_light or len(space) < FEWEST_TEXTS or space.recipe.scheduler is not None or not can_look_up(space):
        return None
    kept["asked"] = kept.get("asked", 0) + queries
    if "catalog" not in kept and kept["asked"] > 1:  # one query alone does not repay building it
        kept["catalog"] = Catalog(postings_of(space.measure.rows), ranks_of(space.by_id))
    return kept.get("catalog")

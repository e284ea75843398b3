"""How far a list of neighbors depends on which terms happened to be counted."""

import numpy as np

from textkin.core import arrays
from textkin.core.arrays import Array
from textkin.core.blocks import tracked
from textkin.core.notices import silenced
from textkin.measuring.search import NOBODY
from textkin.nearness.nearest import Side, others_for, search
from textkin.weighting.space import Space


def reach(space: Space, k: int) -> int:
    """How near a neighbor must stay. It could not fail to stay among all the others, so at most half count."""
    return min(k, -(-others_for(space, other_texts=True)[1] // 2))


def survival(space: Space, rows: Array | None, found: Array, draws: int) -> Array:
    """For each neighbor found, the share of draws of half the terms in which it stays within `reach`."""
    random, terms = np.random.default_rng(space.recipe.seed), space.weights.shape[1]
    texts, k, kept = space.counts.parents, reach(space, found.shape[1]), np.zeros(found.shape)
    for _ in tracked(range(draws), "Resampling words"):
        half = np.sort(random.choice(terms, max(terms // 2, 1), replace=False))
        weights = arrays.gathered(space.weights, half)
        with silenced():
            measure = space.bind(space.encoder.project(weights, half)).ready_for()
        presence = space.presence
        if presence is not None:
            presence = weights if presence is space.weights else arrays.gathered(presence, half)
        known = Side(measure.rows, texts, presence)
        again = search(measure, known if rows is None else known.take(rows), known, space.by_id, k).rows
        kept += (found[:, :, None] == again[:, None, :]).any(axis=2)
    return np.where(found == NOBODY, np.nan, kept / draws)

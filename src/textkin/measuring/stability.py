"""How far a list of neighbors depends on which terms happened to be counted."""

from dataclasses import replace

import numpy as np

from textkin.core import arrays
from textkin.core.arrays import Array
from textkin.core.blocks import tracked
from textkin.core.notices import silenced
from textkin.measuring.measure import measure_of
from textkin.measuring.search import nearest_rows
from textkin.weighting.space import Space


def survival(space: Space, rows: Array | None, found: Array, draws: int) -> Array:
    """For each neighbor found, the share of draws of half the terms in which it is still among the k nearest."""
    random, words = np.random.default_rng(space.recipe.seed), space.of_terms
    terms, kept = words.matrix.shape[1], np.zeros(found.shape)
    for _ in tracked(range(draws), "Resampling words"):
        half = np.sort(random.choice(terms, max(terms // 2, 1), replace=False))
        matrix = arrays.gathered(words.matrix, half)
        if space.reduction:
            matrix = replace(space.reduction, loadings=space.reduction.loadings[half]).apply(matrix)
        resampled = replace(space, matrix=matrix)
        with silenced():
            again, _ = nearest_rows(resampled, measure_of(resampled), found.shape[1], rows, other_texts=True)
        kept += (found[:, :, None] == again[:, None, :]).any(axis=2)
    return kept / draws

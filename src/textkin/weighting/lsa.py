"""Latent semantic analysis: a truncated SVD of the weights."""

from dataclasses import dataclass

import numpy as np

from textkin.core.arrays import Array, Matrix
from textkin.core.eigen import singular_vectors
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.settings import Running, Weighting
from textkin.core.wording import option, plural

AUTO_UP_TO, AUTO_ABOVE = 2000, 200  # up to this many documents `auto` looks at the spectrum; above, it takes this


@dataclass(frozen=True)
class Reduction:
    singular_values: Array
    loadings: Array  # terms × dimensions, orthonormal
    is_scaled: bool

    @property
    def factors(self) -> Array:
        return np.ones(len(self.singular_values)) if self.is_scaled else 1 / self.singular_values


def fit_reduction(weights: Matrix, settings: Weighting, running: Running) -> Reduction:
    by_spectrum = settings.lsa == "auto" and weights.shape[0] <= AUTO_UP_TO
    wanted = None if by_spectrum else AUTO_ABOVE if settings.lsa == "auto" else int(settings.lsa or 0)
    values, right_vectors = singular_vectors(weights, wanted, running.seed, running.threads)
    if not len(values):
        raise TextkinError(
            f"Every weight is 0, so there is nothing for {option('lsa')} to reduce. Add texts, "
            f"or change {option('weight')}."
        )
    kept = int(np.searchsorted(values.cumsum(), values.sum() / 2, "right")) + 1 if by_spectrum else len(values)
    if by_spectrum:  # on one dimension every cosine is ±1
        kept = min(max(kept, 2), len(values))
    elif settings.lsa != "auto" and kept < int(wanted or 0):
        notice(f"{option('lsa', wanted)} asks for more than there is. Using all {plural(kept, 'dimension')}.")
    return Reduction(values[:kept], right_vectors(kept), not settings.lsa_unscaled)

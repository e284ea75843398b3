"""textkin's counting and weighting as a scikit-learn transformer."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from textkin.core.arrays import Matrix
from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.core.settings import CHUNKING, SETTINGS, Stage
from textkin.counting.counts import Counts
from textkin.reading.read import of_strings
from textkin.weighting.space import Space, weigh

_NAMES = [
    name
    for name, setting in SETTINGS.items()
    if Stage.COUNTING <= setting.stage <= Stage.WEIGHTING or name == "threads"
    if name not in CHUNKING  # one text must stay one row
]


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns strings into weighted rows. Takes the settings of `count` and `weigh`, but for `chunk`.

    Terms and weights are learned in `fit` alone, so cross-validation does not leak.
    """

    def __init__(self, **settings: Any) -> None:
        if unknown := sorted(settings.keys() - _NAMES):
            raise TextkinError(f"Vectorizer has no setting {unknown[0]!r}. It takes: {', '.join(_NAMES)}.")
        for name in _NAMES:
            setattr(self, name, settings.get(name))

    @classmethod
    def _get_param_names(cls) -> list[str]:
        return sorted(_NAMES)

    def fit(self, X: Any, y: Any = None) -> "Vectorizer":
        self.space_ = _without_texts(weigh(_corpus(X), **self.get_params()))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Matrix:
        corpus = _corpus(X)
        space = weigh(corpus, **self.get_params())
        self.space_ = _without_texts(space)
        return _as_matrix(space.apply(corpus, keep_empty=True) if space.empty else space)

    def transform(self, X: Any) -> Matrix:
        check_is_fitted(self)
        return _as_matrix(self.space_.apply(_corpus(X), keep_empty=True))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(self.space_.terms, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _without_texts(space: Space) -> Space:
    """Only what was fitted, since a pickled model is often passed on."""
    counts = Counts(sparse.csr_array((0, 0)), [], pd.DataFrame(), space.counts.recipe)
    unreduced = None if space.unreduced is None else _without_texts(space.unreduced)
    return replace(space, matrix=space.matrix[:0].copy(), counts=counts, unreduced=unreduced, empty=())


def _corpus(texts: Any) -> Any:
    if isinstance(texts, str | pd.DataFrame):
        raise TextkinError("Vectorizer takes a list or a column of strings, one for each text.")
    return of_strings(list(enumerate(texts)), Recipe())


def _as_matrix(space: Any) -> Matrix:
    return space.matrix.sorted_indices() if sparse.issparse(space.matrix) else space.matrix.copy()

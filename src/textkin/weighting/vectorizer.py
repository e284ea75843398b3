"""textkin's counting and weighting as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Self, Unpack

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from textkin.core.arrays import Array, Matrix
from textkin.core.errors import TextkinError
from textkin.core.keywords import VectorizerKeywords
from textkin.core.recipe import Recipe
from textkin.core.settings import CHUNKING, SETTINGS, Stage
from textkin.counting.count import counted_alike
from textkin.counting.wordlists import with_lists_inside
from textkin.reading.corpus import Corpus
from textkin.reading.read import of_strings
from textkin.weighting.space import Space
from textkin.weighting.weigh import weigh

_NAMES = [
    name
    for name, setting in SETTINGS.items()
    if Stage.COUNTING <= setting.stage <= Stage.WEIGHTING or name == "threads"
    if name not in (*CHUNKING, "vector_column")  # one text must stay one row, and it has no table
]


class Vectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns strings into weighted rows. Takes the settings of `count` and `weigh`, but for `chunk`.

    Terms and weights are learned in `fit` alone, so cross-validation does not leak. No text is kept.

    Example:
        >>> tk.Vectorizer(weight="count").fit(["a cat", "a dog"]).get_feature_names_out().tolist()
        ['a', 'cat', 'dog']
    """

    def __init__(self, **settings: Unpack[VectorizerKeywords]) -> None:
        if unknown := sorted(settings.keys() - _NAMES):
            raise TextkinError(f"Vectorizer has no setting {unknown[0]!r}. It takes: {', '.join(_NAMES)}.")
        for name in _NAMES:
            setattr(self, name, settings.get(name))

    @classmethod
    def _get_param_names(cls) -> list[str]:
        return sorted(_NAMES)

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self._fit(_corpus(X))
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Matrix:
        corpus = _corpus(X)
        space = self._fit(corpus)
        return _own_copy((space.apply(corpus, keep_empty=True) if space.empty else space).matrix)

    def transform(self, X: Iterable[str]) -> Matrix:
        check_is_fitted(self)
        counts, encoder = counted_alike(_corpus(X), self.recipe_), self.encoder_
        return _own_copy(encoder.place(counts, encoder.weigh(counts, encoder.locate(counts))))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        check_is_fitted(self)
        return np.array(self.encoder_.names, object)

    def _fit(self, corpus: Corpus) -> Space:
        space = weigh(corpus, **self.get_params())
        self.encoder_, self.recipe_ = space.encoder, with_lists_inside(space.counts.recipe)
        return space

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _corpus(texts: Iterable[str]) -> Corpus:
    if isinstance(texts, str | pd.DataFrame):
        raise TextkinError("Vectorizer takes a list or a column of strings, one for each text.")
    listed = list(texts)
    return of_strings(range(len(listed)), listed, Recipe())


def _own_copy(matrix: Matrix) -> Matrix:
    return matrix.sorted_indices() if sparse.issparse(matrix) else matrix.copy()

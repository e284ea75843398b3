"""Texts cut into passages of one size, so that a long text and a short one are measured alike."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from scipy import sparse

from textkin.authorship.style import Style, View
from textkin.core.arrays import Array, Matrix, by_row, evenly, with_values

LENGTHS = 250 * 2 ** np.arange(8)  # in words; a questioned text is set beside known texts of the nearest one
LONGEST_PASSAGE = 2000
WORDS_A_TEXT = 64_000  # of a longer one, stretches from all through it are taken
_STRETCHES = 8


@dataclass(frozen=True)
class Passages:
    views: list[View]  # the square roots of counts, as if every passage had the same number of words
    rows: Array  # the text or chunk that each passage is of
    is_weighted: bool = False  # then the one view has the weights that the user's settings give


class Material(Protocol):
    """Rows of text that can be cut."""

    @property
    def words(self) -> Array:
        """How many each row has."""

    def passage_size(self, length: int) -> int:
        """For texts of this length."""

    def passages(self, size: int) -> Passages: ...


class WeightedMaterial:
    """Rows of weights, where there are no texts to cut or their subject is what counts."""

    def __init__(self, matrix: Matrix) -> None:
        self._passages = Passages([View(sparse.csr_array(matrix))], np.arange(matrix.shape[0]), is_weighted=True)
        self.words = np.full(matrix.shape[0], LONGEST_PASSAGE)

    def passage_size(self, length: int) -> int:
        return LONGEST_PASSAGE

    def passages(self, size: int) -> Passages:
        return self._passages


class StyleMaterial:
    def __init__(self, style: Style) -> None:
        self.style = style
        self._cut: dict[int, Passages] = {}

    @property
    def words(self) -> Array:
        return self.style.tokens.words

    def passage_size(self, length: int) -> int:
        """Every text has two passages at least, whose difference shows how much of a distance is chance."""
        return min(length // 2, LONGEST_PASSAGE)

    def passages(self, size: int) -> Passages:
        if size not in self._cut:
            each = [_cut(run, words, size) for run, words in zip(self.style.tokens.runs, self.words, strict=True)]
            passages = [passage for own in each for passage in own]
            stretch = size / np.maximum([len(passage) for passage in passages], 1).astype(np.float32)
            views = [view._replace(counts=_rooted(view, stretch)) for view in self.style.views(passages)]
            self._cut[size] = Passages(views, np.repeat(np.arange(len(each)), [len(own) for own in each]))
        return self._cut[size]


def nearest_length(words: Array) -> Array:
    return LENGTHS[np.abs(np.log(np.maximum(words, 1)[:, None] / LENGTHS)).argmin(axis=1)]


def _cut(tokens: Array, words: int, size: int) -> list[Array]:
    count, most = max(round(words / size), 2), WORDS_A_TEXT // size
    edges, chosen = np.linspace(0, len(tokens), count + 1).astype(int), np.arange(count)
    if count > most:
        stretch = most // _STRETCHES
        chosen = (evenly(chosen[: count - stretch + 1], _STRETCHES)[:, None] + np.arange(stretch)).ravel()
    return [tokens[edges[place] : edges[place + 1]] for place in chosen]


def _rooted(view: View, stretch: Array) -> Matrix:
    return with_values(view.counts, np.sqrt(view.counts.data * by_row(view.counts, stretch)))

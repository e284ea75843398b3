"""The course of one text's style: short cells of it, and how alike each two are."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import chdtri

from textkin.authorship.sampling import averager
from textkin.authorship.style import Style, View
from textkin.core import arrays
from textkin.core.arrays import Array

BLOCK = 100  # words
_MOST_CELLS, _TERMS_A_VIEW, _FEWEST_BLOCKS = 1500, 3000, 5
_SWINGS = 2  # directions in which a text's style goes to and fro, as between dialogue and narration
_SWING_WORDS = (300, 2500)  # the shortest and the longest stretches that do so
# Quotation marks, a single one before a word, and a dash that opens a line.
_SPEECH = re.compile(r"""["“”„«»「」『』]|(?<!\w)['‘](?=[^\W\d])|^[ \t]*(?:[—–]|--?[ \w])""", re.MULTILINE)
_LEAST_SHARE = 0.1  # of the cells, for speech and narration to be compared


@dataclass(frozen=True)
class Course:
    edges: Array  # each cell's first word, from 0, and the number of all
    products: Array  # cells × cells
    steady_products: Array  # the same, without the swings

    @classmethod
    def of(cls, style: Style, row: int) -> Course:
        tokens = style.tokens.runs[row]
        word_places = np.flatnonzero(style.tokens.is_word[tokens])
        firsts = np.linspace(0, len(word_places), len(word_places) // BLOCK + 1).astype(int)
        blocks = np.split(tokens, word_places[firsts[1:-1]])
        cell_edges = np.linspace(0, len(blocks), len(blocks) // -(-len(blocks) // _MOST_CELLS) + 1).astype(int)
        cells = [np.arange(*span) for span in pairwise(cell_edges)]
        views = [view for view in style.views(blocks) if not view.may_be_subject]
        products = np.average([_products(view, cells) for view in views], 0, [view.weight for view in views])
        return cls(firsts[cell_edges], products, _without_swings(products, len(word_places) / len(cells)))

    def cells_in(self, words: int) -> int:
        return max(round(words * len(self.products) / self.edges[-1]), 1)

    def speech_against_narration(self, texts: list[str]) -> float:
        """The distance between the cells with most marks of speech and those with none; NaN if either kind is rare."""
        marks = np.array([len(_SPEECH.findall(text)) for text in texts])
        is_speech, is_narration = marks >= max(np.quantile(marks, 0.7), 2), marks <= np.quantile(marks, 0.2)
        if min(is_speech.mean(), (is_narration & ~is_speech).mean()) < _LEAST_SHARE:
            return np.nan
        apart = self.products - np.diag(self.products.diagonal())
        within = sum(apart[np.ix_(own, own)].sum() / (own.sum() * (own.sum() - 1)) for own in (is_speech, is_narration))
        distance = within - 2 * apart[np.ix_(is_speech, is_narration)].mean()
        return float(distance) if distance > 0 else np.nan


def _products(view: View, cells: list[Array]) -> Array:
    """Of the cells' mean blocks, each taken from the middle of the text."""
    held = arrays.document_frequencies(view.counts)
    columns = np.flatnonzero(held >= max(_FEWEST_BLOCKS, np.sort(held)[-_TERMS_A_VIEW:][0]))
    roots = arrays.mapped(view.counts[:, columns], np.sqrt).astype(float)
    means = roots.mean(axis=0)
    deviations = np.sqrt((arrays.mapped(roots, np.square).mean(axis=0) - means**2).clip(0))
    roots, center = arrays.scaled_columns(roots, 1 / (deviations + 0.1)), means / (deviations + 0.1)
    # Each block is made unit length, or a list or a song would outweigh a chapter.
    lengths = np.sqrt((arrays.row_squares(roots) - 2 * roots @ center + center @ center).clip(1e-6))
    average = arrays.scaled_columns(averager(cells, len(lengths)), 1 / lengths)
    profiles = (average @ roots).toarray() - np.outer(average.sum(axis=1), center)
    return profiles @ profiles.T


def _without_swings(products: Array, words_a_cell: float) -> Array:
    """Discount the first principal components of what varies from scene to scene."""
    short, long = (max(round(words / words_a_cell), least) for words, least in zip(_SWING_WORDS, (1, 5), strict=True))
    every = np.eye(len(products))
    band = (uniform_filter1d(every, short, axis=0) - uniform_filter1d(every, long, axis=0))[::short]
    variances, directions = np.linalg.eigh(band @ products @ band.T)
    usual, variances, directions = np.median(variances), variances[-_SWINGS:].clip(1e-9), directions[:, -_SWINGS:]
    # One great change is a component too. But it shows in few scenes, so the variance is judged by the quieter ones.
    steady_variances = variances * len(band) * np.quantile(directions**2, 0.4, axis=0) / chdtri(1, 0.6)
    discounts = 1 - ((usual + 1e-4) / steady_variances.clip(1e-9)).clip(max=1)
    along = products @ band.T @ directions * np.sqrt(discounts / variances)
    return products - along @ along.T

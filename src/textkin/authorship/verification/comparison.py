"""Measure texts against each author: are they nearer than to others, and as near as the author's own works?"""

from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
from scipy import linalg

from textkin.authorship.sampling import members
from textkin.authorship.verification.profiles import Samples
from textkin.core.arrays import Array

DAMPING = 0.5  # the less, the more is discounted of what differs between one author's works
_NOISE_KEPT = 0.15  # of a distance's chance part, so that what remains has a logarithm
_LEAST_SPREAD = 0.03  # of cosines
_WORTH_OF_OTHERS = 2  # works: how much the other authors' consistency says of the candidate's


@dataclass(frozen=True)
class Measures:
    """Each is samples × authors, or one for each pair. Distances are logarithms, with their chance part taken out."""

    likeness: Array  # the cosine with the author's centroid
    rival: Array  # the greatest with an imposter's
    among_authors: Array  # the likeness as a z-score among the text's to the imposters
    among_texts: Array  # and among the imposters' texts' to the author
    imposters_likeness: Array  # the mean of those
    own_likeness: Array  # of one of the author's works to the rest; NaN if no author has two
    own_likeness_deviation: Array
    distance: Array  # to the author's works
    own_distance: Array  # between those works; NaN if no author has two
    own_distance_deviation: Array
    to_imposters: Array
    to_nearest: Array  # author or imposter
    imposters_distance: Array  # from the imposters' texts to the author's works
    nearest_imposters_distance: Array
    between_imposters: Array  # how far an imposter usually is from the nearest other; NaN if there is only one
    imposters: Array  # how many authors
    works: Array  # how many the author has
    known_words: Array  # in those works
    words: Array  # of the text

    def at(self, *index: Array) -> Measures:
        return Measures(*(getattr(self, each.name)[index] for each in fields(self)))

    @classmethod
    def joined(cls, parts: list[Measures]) -> Measures:
        return cls(*(np.concatenate([getattr(part, each.name) for part in parts]) for each in fields(cls)))


@dataclass(frozen=True)
class Known:
    """The works, and pieces of them that are as long as the questioned text."""

    works: Samples
    authors: Array  # of each work, from 0
    is_background: Array  # the others are only ever a candidate's, and nothing is learned from them
    words: Array
    pieces: Samples
    work_of_piece: Array
    words_of_piece: Array


class Comparison:
    def __init__(self, known: Known, is_present: Array | None = None) -> None:
        """Works that are not present are held out of everything."""
        is_present = np.ones(len(known.authors), bool) if is_present is None else is_present
        self._known, authors = known, known.authors
        self._is_background = is_background = known.is_background & is_present
        belongs = (authors[:, None] == np.arange(authors.max() + 1)) & is_present[:, None]
        self.works = belongs.sum(axis=0)
        self._known_words = known.words @ belongs
        self._to_authors = belongs / np.maximum(self.works, 1)
        self._is_imposter = belongs[is_background].any(axis=0)
        self._imposters = self._is_imposter.sum() - self._is_imposter
        self._center = self._to_authors[:, self._is_imposter].mean(axis=1)  # each author weighs the same
        self._fit_cosines()
        is_used = is_present[known.work_of_piece]
        pieces, self._work_of_piece = known.pieces.take(is_used), known.work_of_piece[is_used]
        self._fit_yardsticks(pieces, belongs[self._work_of_piece])

    def _centered(self, samples: Samples) -> tuple[Array, Array]:
        of_works, of_samples = self._known.works.products @ self._center, samples.products @ self._center
        own = self._center @ of_works
        return samples.products - of_works - of_samples[:, None] + own, samples.squares - 2 * of_samples + own

    def _fit_cosines(self) -> None:
        """Within-class covariance normalization (Hatch and others 2006), in its dual form."""
        products = self._centered(self._known.works)[0]
        contrasts, owners = _contrasts(self._known.authors, self._is_background)
        scatter = contrasts @ products @ contrasts.T
        variances = np.bincount(owners, scatter.diagonal(), len(self.works)) / np.maximum(self.works - 1, 1)
        self._dampings = DAMPING * variances + 1e-6 * products.diagonal().mean() + 1e-12
        factor = np.linalg.cholesky(scatter + np.diag(self._dampings[owners]))
        self._variation = linalg.solve_triangular(factor, contrasts, lower=True) if len(contrasts) else contrasts
        self._varying = products @ self._variation.T
        self._products = products - self._varying @ self._varying.T
        self._norms = np.sqrt(self._products.diagonal().clip(1e-12))
        cosines = self._products / np.outer(self._norms, self._norms)
        self._centroid_norms = np.sqrt(((cosines @ self._to_authors) * self._to_authors).sum(axis=0).clip(1e-12))

    def _normalized(self, samples: Samples) -> tuple[Array, Array]:
        """Their products and squares, with the usual variation of an author discounted."""
        products, squares = self._centered(samples)
        varying = products @ self._variation.T
        return products - varying @ self._varying.T, (squares - np.square(varying).sum(axis=1)).clip(1e-12)

    def _likeness(self, products: Array, squares: Array) -> Array:
        return products / np.outer(np.sqrt(squares), self._norms) @ self._to_authors / self._centroid_norms

    def _own_likeness(self, products: Array, squares: Array) -> Array:
        """Each piece's likeness to its author's other works, had its own been left out (Sherman and Morrison)."""
        works, pieces = self._work_of_piece, np.arange(len(squares))
        authors = self._known.authors[works]
        count = np.maximum(self.works[authors], 2)
        others = self._to_authors[:, authors].T * count[:, None]
        others[pieces, works] = 0
        others /= (count - 1)[:, None]
        of_others = others @ self._products
        with_others, with_itself = (products * others).sum(axis=1), products[pieces, works]
        others_square, between = (of_others * others).sum(axis=1), of_others[pieces, works]
        # The contrast of the work with the others is what the normalization should not have learned.
        of_piece, of_centroid = with_itself - with_others, between - others_square
        contrast = self._products[works, works] - between - of_centroid
        gain = self._is_background[works] / (self._dampings[authors] * count / (count - 1) - contrast).clip(1e-12)
        norms = np.sqrt((squares + gain * of_piece**2) * (others_square + gain * of_centroid**2)).clip(1e-12)
        return (with_others + gain * of_piece * of_centroid) / norms

    def _distances(self, samples: Samples) -> Array:
        works = self._known.works
        squared = samples.squares[:, None] + works.squares - 2 * samples.products
        noise = samples.noise[:, None] + works.noise
        return np.log(np.maximum(squared - noise, 0) + _NOISE_KEPT * noise + 1e-4 * works.squares.mean() + 1e-12)

    def _fit_yardsticks(self, pieces: Samples, is_own: Array) -> None:
        """How near the imposters' texts come to each author's works, and how near those are to each other."""
        is_other = ~is_own & self._is_background[self._work_of_piece, None]
        normalized, distances = self._normalized(pieces), self._distances(pieces)
        by_author = distances @ self._to_authors
        self._imposters_likeness = _Spread.of(self._likeness(*normalized), is_other)
        self._imposters_distance = _Spread.of(by_author, is_other).mean
        between = is_own.T @ by_author / np.maximum(is_own.sum(axis=0), 1)[:, None]
        between[~self._is_imposter[:, None] | np.eye(len(between), dtype=bool)] = np.inf
        self._nearest_imposters_distance = between.min(axis=0)
        self._between_imposters = self._usual_distance_between_imposters(between)
        to_itself = distances[np.arange(len(distances)), self._work_of_piece]
        to_the_rest = (by_author * self.works - to_itself[:, None]) / np.maximum(self.works - 1, 1)
        self._own_distance = self._with_the_others(_Spread.of(to_the_rest, is_own))
        self._own_cosine = self._with_the_others(_Spread.of(self._own_likeness(*normalized)[:, None], is_own))

    def _with_the_others(self, own: _Spread) -> _Spread:
        """Few works say little of how consistent an author is, so the other authors' consistency counts too."""
        pairs = np.maximum(self.works - 1, 0)
        has_two = (pairs > 0) & self._is_imposter
        worth = _WORTH_OF_OTHERS * has_two.any()
        total = np.where(pairs + worth, pairs + worth, np.nan)
        return _Spread(*((pairs * part + worth * part[has_two].sum() / max(has_two.sum(), 1)) / total for part in own))

    def _usual_distance_between_imposters(self, between: Array) -> Array:
        """For each author, the mean over the others of the distance to their own nearest imposter."""
        nearest, second = np.partition(between, 1, axis=0)[:2]
        is_nearest = between.argmin(axis=0) == np.arange(len(between))[:, None]
        distances = np.where(is_nearest, second, nearest)
        is_counted = self._is_imposter & ~np.eye(len(between), dtype=bool) & np.isfinite(distances)
        means = _Spread.of(np.where(is_counted, distances, 0).T, is_counted.T).mean
        return np.where(is_counted.any(axis=1), means, np.nan)

    def measures(self, samples: Samples, words: Array) -> Measures:
        likeness, distance = self._likeness(*self._normalized(samples)), self._distances(samples) @ self._to_authors
        usual = self._mean_of_imposters(likeness)
        spread = np.sqrt((self._mean_of_imposters(likeness**2) - usual**2).clip(0))
        parts = (
            likeness,
            self._greatest_of_imposters(likeness),
            (likeness - usual) / (spread + _LEAST_SPREAD),
            (likeness - self._imposters_likeness.mean) / (self._imposters_likeness.deviation + _LEAST_SPREAD),
            self._imposters_likeness.mean,
            *self._own_cosine,
            distance,
            *self._own_distance,
            self._mean_of_imposters(distance),
            np.minimum(distance, -self._greatest_of_imposters(-distance)),
            self._imposters_distance,
            self._nearest_imposters_distance,
            self._between_imposters,
            self._imposters,
            self.works,
            self._known_words,
            words[:, None],
        )
        return Measures(*np.broadcast_arrays(*parts))

    def _mean_of_imposters(self, values: Array) -> Array:
        """For each author, over all the others."""
        counted = values * self._is_imposter
        return (counted.sum(axis=1, keepdims=True) - counted) / np.maximum(self._imposters, 1)

    def _greatest_of_imposters(self, values: Array) -> Array:
        counted = np.where(self._is_imposter, values, values.min())
        second, first = np.partition(counted, -2, axis=1)[:, -2:].T
        return np.where(np.arange(values.shape[1]) == counted.argmax(axis=1)[:, None], second[:, None], first[:, None])


def _contrasts(authors: Array, is_used: Array) -> tuple[Array, Array]:
    """Helmert's: each work against the mean of its author's earlier ones. And the author of each."""
    used = np.flatnonzero(is_used)
    groups = [used[own] for own in members(authors[used]) if len(own) > 1]
    owners = np.array([authors[own[0]] for own in groups for _ in own[1:]], int)
    contrasts = np.zeros((len(owners), len(authors)))
    for own in groups:
        contrasts[np.ix_(owners == authors[own[0]], own)] = linalg.helmert(len(own))
    return contrasts, owners


class _Spread(NamedTuple):
    mean: Array
    deviation: Array

    @classmethod
    def of(cls, values: Array, is_counted: Array) -> _Spread:
        """For each column."""
        count = np.maximum(is_counted.sum(axis=0), 1)
        mean = (values * is_counted).sum(axis=0) / count
        return cls(mean, np.sqrt(((values**2 * is_counted).sum(axis=0) / count - mean**2).clip(0)))

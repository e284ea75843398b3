"""The classic methods, in the space that the user's settings describe."""

import warnings
from collections.abc import Callable
from functools import cached_property, partial
from typing import Protocol

import numpy as np

from textkin.authorship.case import Case
from textkin.authorship.sampling import folds
from textkin.authorship.scorers.scorer import Contributions, HeldOut, Scorer
from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.notices import silenced
from textkin.exploring.centroids import centroid_rows, means
from textkin.exploring.labels import Labels
from textkin.measuring.pairs import all_pairs
from textkin.weighting.space import Space
from textkin.weighting.weigh import fit

INNER_FOLDS = 5
_SHRINKAGES = (0, 0.25, 0.5, 1, 1.5, 2, 3)


class Classifier(Protocol):
    def scores(self, new: Space) -> Array:
        """A column for each label that it was given; higher is likelier."""

    def support(self, new: Space, row: int, candidate: int, rival: int) -> Array:
        """For each term, how much it speaks for the candidate against the rival."""


class _ByDistance:
    def __init__(self, space: Space, labels: Labels, works: Array, to_centroid: bool) -> None:
        self._space, self._labels, self._to_centroid = space, labels, to_centroid
        self._measure = space.measure
        self._rows = centroid_rows(space, self._measure, labels) if to_centroid else self._measure.rows
        self._codes = np.arange(len(labels.names)) if to_centroid else labels.codes

    def _distances(self, new: Space) -> Array:
        return all_pairs(self._measure, self._measure.place(new.matrix), self._rows)

    def scores(self, new: Space) -> Array:
        order = np.argsort(self._codes, kind="stable")
        starts = np.unique(self._codes[order], return_index=True)[1]
        return -np.minimum.reduceat(self._distances(new)[:, order], starts, axis=1)

    def support(self, new: Space, row: int, candidate: int, rival: int) -> Array:
        distances, known = self._distances(new.take(np.array([row])))[0], self._space.weights
        known = means(known, self._labels) if self._to_centroid else known
        parts = []
        for code in (rival, candidate):
            nearest = int(np.where(self._codes == code, distances, np.inf).argmin())
            weights = np.stack([arrays.dense_row(new.weights, row), arrays.dense_row(known, nearest)])
            parts.append(self._space.encoder.explain(self._measure, weights, distances[nearest])[1])
        return parts[0] - parts[1]


class _Linear:
    weights: Array  # labels × columns
    offsets: Array

    def _rows(self, space: Space) -> Matrix:
        return space.matrix

    def scores(self, new: Space) -> Array:
        return self._rows(new) @ self.weights.T + self.offsets

    def support(self, new: Space, row: int, candidate: int, rival: int) -> Array:
        direction = new.encoder.to_terms(self.weights[candidate] - self.weights[rival])
        return arrays.dense_row(new.weights, row) * direction


class _Svm(_Linear):
    def __init__(self, space: Space, labels: Labels, works: Array) -> None:
        from sklearn.svm import LinearSVC

        with warnings.catch_warnings(action="ignore"):  # of many labels with few texts, and of slow convergence
            svm = LinearSVC(class_weight="balanced", random_state=space.recipe.seed).fit(
                self._rows(space), labels.codes
            )
        sides = np.array([-1, 1]) if len(labels.names) == 2 else np.ones(len(labels.names))
        self.weights, self.offsets = svm.coef_ * sides[:, None], svm.intercept_ * sides

    def _rows(self, space: Space) -> Matrix:
        return space.matrix if space.counts.is_table else arrays.unit_rows(space.matrix)


class _Shrunken(_Linear):
    """Nearest shrunken centroids (Tibshirani and others 2002), with equal priors."""

    def __init__(self, space: Space, labels: Labels, works: Array, shrinkage: float | None = None) -> None:
        if shrinkage is None:
            trials = [cross_validated(partial(_Shrunken, shrinkage=by), space, labels, works) for by in _SHRINKAGES]
            shrinkage = _SHRINKAGES[int(np.argmax([(each.argmax(axis=1) == labels.codes).sum() for each in trials]))]
        centroids, sizes = arrays.dense(means(space.matrix, labels)), labels.sizes[:, None]
        overall = (sizes * centroids).sum(axis=0) / len(space)
        within = np.maximum(arrays.mapped(space.matrix, np.square).sum(axis=0) - (sizes * centroids**2).sum(axis=0), 0)
        spread = np.sqrt(within / max(len(space) - len(sizes), 1))
        spread += np.median(spread) or spread.mean() or 1
        gaps = centroids - overall
        gaps = np.sign(gaps) * np.maximum(np.abs(gaps) - shrinkage * np.sqrt(1 / sizes - 1 / len(space)) * spread, 0)
        self.weights = gaps / spread**2
        self.offsets = -(self.weights * (overall + gaps / 2)).sum(axis=1)


Learner = Callable[[Space, Labels, Array], Classifier]
LEARNERS: dict[str, Learner] = {
    "nearest": lambda space, labels, works: _ByDistance(space, labels, works, to_centroid=False),
    "centroid": lambda space, labels, works: _ByDistance(space, labels, works, to_centroid=True),
    "svm": _Svm,
    "shrunken": _Shrunken,
}


class Classic:
    def __init__(self, case: Case, train: Array, rows: Array) -> None:
        with silenced():
            self._space = fit(case.counts.take(train))
        self._questioned = self._space.encode(case.counts.take(rows))
        self._place_of = {row: place for place, row in enumerate(rows.tolist())}
        self._labels, self._codes = case.labels.take(train), np.unique(case.labels.codes[train])
        self._width, self._works, self._learn = len(case.labels.names), case.works[train], LEARNERS[case.method]

    @cached_property
    def _classifier(self) -> Classifier:
        return self._learn(self._space, self._labels, self._works)

    def _widened(self, scores: Array) -> Array:
        """With a column for each of the case's labels."""
        widened = np.full((len(scores), self._width), -np.inf)
        widened[:, self._codes] = scores
        return widened

    def scores(self, rows: Array) -> Array:
        if len(self._codes) == 1:
            return self._widened(np.zeros((len(rows), 1)))
        places = np.array([self._place_of[row] for row in rows.tolist()])
        return self._widened(self._classifier.scores(self._questioned.take(places)))

    def held_out(self) -> HeldOut:
        scores = self._widened(cross_validated(self._learn, self._space, self._labels, self._works))
        authors = self._codes[self._labels.codes]
        usable = np.isfinite(scores[np.arange(len(authors)), authors])
        return HeldOut(scores[usable], authors[usable], self._works[usable])

    @cached_property
    def _usual(self) -> Array:
        return np.asarray(self._space.weights.mean(axis=0)).ravel()

    def contributions(self, row: int, candidate: int, rival: int) -> Contributions:
        place = self._place_of[row]
        support = self._classifier.support(self._questioned, place, *self._codes.searchsorted([candidate, rival]))
        is_frequent = arrays.dense_row(self._questioned.weights, place) > self._usual
        return Contributions(self._space.encoder.terms, support, is_frequent)


def scorers(case: Case, train: Array, rows: Array) -> tuple[list[Scorer], Array]:
    """One serves every row."""
    return [Classic(case, train, rows)], np.zeros(len(rows), int)


def cross_validated(learn: Learner, space: Space, labels: Labels, works: Array) -> Array:
    """Each known row's scores from a classifier that has not seen its work."""
    scores, fold_of = (
        np.full((len(space), len(labels.names)), -np.inf),
        folds(labels.codes, works, INNER_FOLDS, space.recipe.seed),
    )
    for fold in np.unique(fold_of):
        inside, outside = np.flatnonzero(fold_of != fold), np.flatnonzero(fold_of == fold)
        if len(codes := np.unique(labels.codes[inside])) > 1:
            classifier = learn(space.take(inside), labels.take(inside), works[inside])
            scores[np.ix_(outside, codes)] = classifier.scores(space.take(outside))
    return scores

"""The classic methods, in the space that the user's settings describe."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Protocol

import numpy as np

from textkin.authorship.calibration import calibrate
from textkin.authorship.case import Case
from textkin.authorship.judgment import Evidence, Judgment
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
            trials = [held_out(partial(_Shrunken, shrinkage=by), space, labels, works) for by in _SHRINKAGES]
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


def judge(case: Case, train: Array, query: Array, calibrated: bool) -> Judgment:
    with silenced():
        space = fit(case.counts.take(train))
    new, learn = space.encode(case.counts.take(query)), LEARNERS[case.method]
    labels, codes = case.labels.take(train), np.unique(case.labels.codes[train])
    scores = np.full((len(query), len(case.labels.names)), -np.inf)
    if len(codes) == 1:
        scores[:, codes] = 0
        return Judgment(scores)
    classifier = learn(space, labels, case.works[train])
    scores[:, codes] = classifier.scores(new)
    if not calibrated:
        return Judgment(scores)
    inner, rows = held_out(learn, space, labels, case.works[train]), np.arange(len(train))
    usable, without_author = np.isfinite(inner[rows, labels.codes]), inner.copy()
    without_author[rows, labels.codes] = -np.inf
    fits = inner[usable].max(axis=1), without_author.max(axis=1)
    calibration = calibrate(
        inner[usable], labels.codes[usable], case.works[train][usable], fits[0], fits[1][np.isfinite(fits[1])]
    )
    usual = np.asarray(space.weights.mean(axis=0)).ravel()

    def evidence(row: int, candidate: int, rival: int) -> Evidence:
        support = classifier.support(new, row, *codes.searchsorted([candidate, rival]))
        return Evidence(space.encoder.terms, support, arrays.dense_row(new.weights, row) > usual)

    return Judgment(scores, calibration.probabilities(scores), scores.max(axis=1) < calibration.floor, evidence)


def held_out(learn: Learner, space: Space, labels: Labels, works: Array) -> Array:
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


def folds(labels: Array, works: Array, count: int, seed: int) -> Array:
    """Each row's fold. A work stays whole, and each label's works are dealt round the folds."""
    _, firsts, which = np.unique(works, return_index=True, return_inverse=True)
    in_order = np.argsort(firsts)  # that of the rows, which go by id
    shuffled = np.random.default_rng(seed).permutation(in_order)
    dealt = shuffled[np.argsort(labels[firsts[shuffled]], kind="stable")]
    return (np.argsort(dealt) % count)[which]

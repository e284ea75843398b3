"""The default method: ridge regression on passages about as long as the questioned text (docs/authorship.md)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack

from textkin.authorship.calibration import Calibration, calibrate
from textkin.authorship.case import Case
from textkin.authorship.judgment import Evidence, Judgment
from textkin.authorship.passages import Passages, View, length_for, passages_of
from textkin.core.arrays import Array, Matrix, evenly
from textkin.core.blocks import map_blocks, slices
from textkin.core.errors import TextkinError
from textkin.core.notices import notice

PENALTY = 0.2
MOST_PASSAGES = 3000  # evenly spaced in each work; the cost grows with the cube of this
MOST_ROWS = 8000
_LEARNING_RATE = 0.6  # an author's score grows about as this power of their number of works
_LONG_TEXT = 3  # passages, from which a text is calibrated against whole works


def judge(case: Case, train: Array, query: Array, calibrated: bool) -> Judgment:
    scores = np.empty((len(query), len(case.labels.names)))
    probabilities, fits_nobody = np.empty_like(scores), np.zeros(len(query), bool)
    lengths, models = length_for(case, train, query), {}
    for length in np.unique(lengths).tolist():
        model = models[length] = Model(case, passages_of(case, length), train)
        places = np.flatnonzero(lengths == length)
        scores[places], sizes = model.scores(query[places])
        for is_long in np.unique(sizes >= _LONG_TEXT) if calibrated else ():
            own, calibration = places[(sizes >= _LONG_TEXT) == is_long], model.calibration(is_long)
            probabilities[own] = calibration.probabilities(scores[own])
            fits_nobody[own] = scores[own].max(axis=1) < calibration.floor

    def evidence(place: int, candidate: int, rival: int) -> Evidence:
        return models[lengths[place]].evidence(query[place], candidate, rival)

    return Judgment(scores, probabilities, fits_nobody, evidence) if calibrated else Judgment(scores)


@dataclass
class _Scaled:
    """One view, centered, divided by the root of each term's deviation, and made unit length."""

    values: Matrix  # every passage, in the chosen terms
    columns: Array
    means: Array
    factors: Array

    @classmethod
    def fit(cls, view: View, passages: Array, is_table: bool) -> tuple["_Scaled", Array]:
        columns = view.chosen(passages)
        values = view.by_term[:, columns].tocsr()
        rows = values[passages].toarray()
        means = rows.mean(axis=0)
        rows -= means
        deviations = np.sqrt(np.einsum("ij,ij->j", rows, rows) / len(rows))
        varies = deviations > 1e-6 * np.abs(means)
        # A table's columns may be in any units, so there the whole deviation is taken out.
        factors = varies / np.where(varies, deviations, 1) ** (1 if is_table else 0.5)
        scaled = cls(values, columns, means, factors.astype(rows.dtype))
        return scaled, scaled._unit(rows)

    def rows(self, passages: Array) -> Array:
        return self._unit(self.values[passages].toarray() - self.means)

    def _unit(self, centered: Array) -> Array:
        centered *= self.factors
        centered /= np.maximum(np.sqrt(np.einsum("ij,ij->i", centered, centered)), 1e-30)[:, None]
        return centered.astype(np.float32, copy=False)


class Model:
    """Everything here is learned from the rows `train` alone."""

    def __init__(self, case: Case, passages: Passages, train: Array) -> None:
        self._passages, self._labels = passages, len(case.labels.names)
        chosen = _spaced(passages.rows, train, case.works, case.labels.codes)
        self._truth, self._works = case.labels.codes[passages.rows[chosen]], case.works[passages.rows[chosen]]
        fitted = map_blocks(
            lambda view: _Scaled.fit(view, chosen, passages.is_table), passages.views, "", case.recipe.threads
        )
        self.views, matrices = zip(*fitted, strict=True)
        if not any(matrix.any() for matrix in matrices):
            raise TextkinError("The known texts have too few terms in common to learn from. Give longer texts.")
        # Each candidate weighs the same, however much of theirs there is. The 1 is the intercept.
        sizes = np.bincount(self._truth, minlength=self._labels)
        self._is_candidate = sizes > 0
        kernel = np.ones((len(chosen), len(chosen)), np.float32, order="F")
        for matrix in (matrix for matrix in matrices if matrix.size):
            kernel = blas.ssyrk(1 / len(matrices), matrix.T, 1, kernel, trans=1, lower=1, overwrite_c=1)
        kernel[np.diag_indices(len(chosen))] += PENALTY * sizes[self._truth] / sizes[sizes > 0].mean()
        self._factor = lapack.dpotrf(kernel.astype(np.float64), lower=1, overwrite_a=1)[0]
        self._targets = np.eye(self._labels)[self._truth]
        self._dual = lapack.dpotrs(self._factor, self._targets, lower=1)[0]
        self.weights = [matrix.T @ self._dual.astype(np.float32) / len(matrices) for matrix in matrices]

    def scores(self, rows: Array) -> tuple[Array, Array]:
        """Each row's mean score over its passages, and how many it has."""
        passages = np.flatnonzero(np.isin(self._passages.rows, rows))
        found = np.tile(self._dual.sum(axis=0), (len(passages), 1))
        for part in slices(len(passages), 1024):
            for view, weights in zip(self.views, self.weights, strict=True):
                found[part] += view.rows(passages[part]) @ weights
        owners, means, sizes = _means(found, self._passages.rows[passages])
        order = owners.searchsorted(rows)
        return self._levelled(means[order]), sizes[order]

    def _levelled(self, scores: Array) -> Array:
        baselines, gains = self._levels
        return np.where(self._is_candidate, (scores - baselines) / gains, -np.inf)

    @cached_property
    def _levels(self) -> tuple[Array, Array]:
        """Ridge scores a candidate with more passages higher, on everyone's texts and even more on their own.

        Held-out works show by how much. The second effect is taken as a trend over size, to keep out noise.
        """
        sizes, gains = self._targets.sum(axis=0), np.ones(self._labels)
        own = (self._unseen * self._targets).sum(axis=0)
        baselines = (self._unseen.sum(axis=0) - own) / np.maximum(len(self._truth) - sizes, 1)
        tried, logs = self._works_each > 1, np.log(np.maximum(sizes, 1))
        if tried.sum() > 1:
            margins, offsets = own[tried] / sizes[tried] - baselines[tried], logs[tried] - logs[tried].mean()
            slope = max(offsets @ margins, 0) / (offsets @ offsets + 1)
            gains = (1 + slope * (logs - logs[tried].mean()) / max(margins.mean(), 0.05)).clip(0.5, 2)
        return baselines, gains

    @cached_property
    def _works_each(self) -> Array:
        return np.bincount(self._truth[np.unique(self._works, return_index=True)[1]], minlength=self._labels)

    @cached_property
    def _unseen(self) -> Array:
        return self._held_out(self._works)

    def evidence(self, row: int, candidate: int, rival: int) -> Evidence:
        """From the first view, which has single words and marks."""
        values, terms = self.views[0].rows(np.flatnonzero(self._passages.rows == row)).mean(axis=0), self._terms
        return Evidence(terms, values * (self.weights[0][:, candidate] - self.weights[0][:, rival]), values > 0)

    @cached_property
    def _terms(self) -> list[str]:
        return [self._passages.views[0].terms[column] for column in self.views[0].columns]

    def calibration(self, by_work: bool) -> Calibration:
        works, truth = self._works, self._truth
        has_other, unseen = self._works_each[truth] > 1, self._unseen
        if not has_other.any():  # then the halves of each work must stand in for works
            first, sizes = np.unique(works, return_index=True, return_counts=True)[1:]
            place = np.unique(works, return_inverse=True)[1]
            works, has_other = 2 * works + (np.arange(len(works)) - first[place] >= sizes[place] / 2), sizes[place] > 1
            unseen = self._held_out(works)
        units = works if by_work else np.arange(len(works))
        own, strange = (self._levelled(_means(each, units)[1]) for each in (unseen, self._held_out(truth)))
        firsts = np.unique(units, return_index=True)[1]
        truth, works, usable = truth[firsts], works[firsts], has_other[firsts]
        strange[np.arange(len(truth)), truth] = -np.inf
        # A held-out work met one work fewer of its author than a questioned text will, and scored the lower for it.
        handicaps = (1 + 1 / np.maximum(self._works_each[truth] - 1, 1)) ** _LEARNING_RATE
        fits = (own.max(axis=1) * handicaps)[usable]
        return calibrate(own[usable], truth[usable], works[usable], fits, strange.max(axis=1))

    @cached_property
    def _inverse(self) -> Array:
        return lapack.dpotri(self._factor, lower=1)[0]

    def _held_out(self, groups: Array) -> Array:
        """Each passage's scores had its whole group been left out. Ridge gives these without refitting."""
        scores = self._targets.copy()
        order = np.argsort(groups, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
            scores[rows] -= lapack.dposv(self._inverse[np.ix_(rows, rows)], self._dual[rows], lower=1)[1]
        return scores


def _means(values: Array, groups: Array) -> tuple[Array, Array, Array]:
    names, which, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return names, sparse.csr_array((1 / sizes[which], (which, np.arange(len(which))))) @ values, sizes


def _spaced(rows_of_passages: Array, train: Array, works: Array, labels: Array) -> Array:
    """The passages to learn from, in the order of `train`: all, or as many of each work as there is room for."""
    place = np.full(len(works), -1)
    place[train] = np.arange(len(train))
    passages = np.flatnonzero(place[rows_of_passages] >= 0)
    passages = passages[np.argsort(place[rows_of_passages[passages]], kind="stable")]
    groups, room = works[rows_of_passages[passages]], MOST_PASSAGES
    if (count := len(np.unique(groups))) > MOST_ROWS:
        notice(f"Learning from {MOST_ROWS:,} passages of the {count:,} known texts, evenly from each candidate.")
        groups, room = labels[rows_of_passages[passages]], MOST_ROWS
    order = np.argsort(groups, kind="stable")
    members = np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)
    sizes = np.array([len(each) for each in members])
    quota = max([1, *(q for q in range(1, min(sizes.max(), room) + 1) if np.minimum(sizes, q).sum() <= room)])
    kept = [evenly(each, quota) for each in members]
    return passages[np.sort(np.concatenate(kept))]

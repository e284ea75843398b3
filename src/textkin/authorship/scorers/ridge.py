"""The default method: ridge regression on passages about as long as the questioned text (docs/formulas.md)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack

from textkin.authorship.case import Case
from textkin.authorship.sampling import averager, members
from textkin.authorship.scorers.scorer import Contributions, HeldOut, Scorer
from textkin.authorship.scorers.views import Passages, View, length_for, passages_of
from textkin.core import arrays
from textkin.core.arrays import Array, Matrix, evenly
from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError

PENALTY = 0.2
MOST_ROWS = 2500  # the cost grows with the cube of this, so further passages are pooled
_SINGLES = 500  # rows that are not pooled, to calibrate by
_LEARNING_RATE = 0.6  # an author's score grows about as this power of their number of works
_LONG_TEXT = 3  # passages, from which a text is calibrated against whole works


def scorers(case: Case, train: Array, rows: Array) -> tuple[list[Scorer], Array]:
    """One for each length of passage, and for long and short texts; and the number of each row's."""
    lengths, scorer_of_row = length_for(case, train, rows), np.zeros(len(rows), int)
    found: list[Scorer] = []
    for length in np.unique(lengths).tolist():
        passages = passages_of(case, length)
        model, is_long = Model(case, passages, train), np.bincount(passages.rows)[rows] >= _LONG_TEXT
        for by_work in np.unique(is_long[lengths == length]).tolist():
            scorer_of_row[(lengths == length) & (is_long == by_work)] = len(found)
            found.append(Ridge(model, by_work))
    return found, scorer_of_row


@dataclass(frozen=True)
class Ridge:
    model: Model
    by_work: bool

    def scores(self, rows: Array) -> Array:
        return self.model.scores(rows)

    def held_out(self) -> HeldOut:
        return self.model.held_out(self.by_work)

    def contributions(self, row: int, candidate: int, rival: int) -> Contributions:
        return self.model.contributions(row, candidate, rival)


class Standardized:
    """One view: each passage centered, weighted term by term, and made unit length. It is stored without centering."""

    def __init__(self, view: View, works: list[Array], is_table: bool) -> None:
        """`works` lists the passages of each known work."""
        known = np.concatenate(works)
        self.columns = view.chosen(known)
        values = view.by_term[:, self.columns].tocsr()
        overall = averager([known], values.shape[0])
        means = (overall @ values).toarray()[0]
        variances = ((overall @ arrays.mapped(values, np.square)).toarray()[0] - means**2).clip(0)
        varies = variances > (1e-12 if is_table else 1e-5) * means**2
        variances = np.where(varies, variances, 1)
        if is_table:  # its columns may be in any units, so the whole deviation is taken out
            factors = varies / np.sqrt(variances)
        else:
            factors = varies * variances**-0.375 * (_between_works(values, works) / variances + 0.01) ** -0.6
        self._values = arrays.scaled_columns(values, factors.astype(values.dtype))
        self._center = (means * factors).astype(values.dtype)
        squares = arrays.row_squares(self._values) - 2 * (self._values @ self._center) + self._center @ self._center
        self._shrinks = 1 / np.sqrt(squares.clip(1e-20))

    def means(self, groups: list[Array]) -> Array:
        average = arrays.scaled_columns(averager(groups, len(self._shrinks)), self._shrinks)
        means = (average @ self._values).toarray()
        for row, share in zip(means, average.sum(axis=1), strict=True):  # row by row, to need no second matrix
            row -= share * self._center
        return means.astype(np.float32, copy=False)

    def times(self, passages: Array, weights: Array) -> Array:
        return (self._values[passages] @ weights - self._center @ weights) * self._shrinks[passages, None]


def _between_works(values: Matrix, works: list[Array]) -> Array:
    """Each term's variance from work to work. That of a name is nearly all of its variance."""
    means = averager(works, values.shape[0]) @ values
    return (arrays.mapped(means, np.square).mean(axis=0) - means.mean(axis=0) ** 2).clip(0)


class Model:
    """Everything here is learned from the rows `train` alone."""

    def __init__(self, case: Case, passages: Passages, train: Array) -> None:
        self._passages, self._labels = passages, len(case.labels.names)
        self._of_row = members(passages.rows)
        known = np.concatenate([self._of_row[row] for row in train])
        works, authors = case.works[passages.rows[known]], case.labels.codes[passages.rows[known]]
        pools, self._works = _pooled(works, authors)
        self.pools, self._authors = [known[own] for own in pools], authors[[own[0] for own in pools]]
        self._sizes, by_work = np.array([len(own) for own in pools]), [known[own] for own in members(works)]
        self.views = map_blocks(
            lambda view: Standardized(view, by_work, passages.is_table), passages.views, "", case.recipe.threads
        )
        matrices = map_blocks(lambda view: view.means(self.pools), self.views, "", case.recipe.threads)
        spreads = [np.average(arrays.row_squares(matrix), weights=self._sizes) for matrix in matrices]
        if not any(spreads):
            raise TextkinError("The known texts have too few terms in common to learn from. Give longer texts.")
        shares = [1 / (len(spreads) * spread) if spread else 0 for spread in spreads]
        kernel = np.ones((len(pools), len(pools)), np.float32, order="F")  # the 1 is the intercept
        for matrix, share in zip(matrices, shares, strict=True):
            if share:
                kernel = blas.ssyrk(share, matrix.T, 1, kernel, trans=1, lower=1, overwrite_c=1)
        # Each candidate weighs the same, however much of theirs there is.
        self._amounts = np.bincount(self._authors, self._sizes, self._labels)
        weights = self._sizes / self._amounts[self._authors]
        kernel[np.diag_indices(len(pools))] += PENALTY * weights.mean() / weights
        self._factor = lapack.dpotrf(kernel.astype(np.float64), lower=1, overwrite_a=1)[0]
        self._targets = np.eye(self._labels)[self._authors]
        self._dual = lapack.dpotrs(self._factor, self._targets, lower=1)[0]
        dual = self._dual.astype(np.float32)
        self.weights = [matrix.T @ dual * np.float32(share) for matrix, share in zip(matrices, shares, strict=True)]

    def scores(self, rows: Array) -> Array:
        """Each row's mean over its passages."""
        each = [self._of_row[row] for row in rows]
        passages = np.concatenate(each)
        found = sum(view.times(passages, weights) for view, weights in zip(self.views, self.weights, strict=True))
        owners = np.repeat(np.arange(len(rows)), [len(own) for own in each])
        return self._levelled(averager(members(owners), len(passages)) @ found + self._dual.sum(axis=0))

    def _levelled(self, scores: Array) -> Array:
        return np.where(self._amounts > 0, (scores - self._levels.baselines) / self._levels.gains, -np.inf)

    @cached_property
    def _levels(self) -> _Levels:
        """Ridge gives a candidate with more passages higher and wider scores. Others' held-out works show how much."""
        weights = (1 - self._targets) * self._sizes[:, None]
        weights /= np.maximum(weights.sum(axis=0), 1)
        baselines = (self.unseen * weights).sum(axis=0)
        variances = (np.square(self.unseen - baselines) * weights).sum(axis=0)
        usual = variances[self._amounts > 0].mean() or 1
        return _Levels(baselines, (variances / usual).clip(0.1, 10) ** 0.25)

    @cached_property
    def _works_each(self) -> Array:
        return np.bincount(self._authors[np.unique(self._works, return_index=True)[1]], minlength=self._labels)

    def contributions(self, row: int, candidate: int, rival: int) -> Contributions:
        """From the first view, which has single words and marks."""
        (values,) = self.views[0].means([self._of_row[row]])
        return Contributions(
            self._terms, values * (self.weights[0][:, candidate] - self.weights[0][:, rival]), values > 0
        )

    @cached_property
    def _terms(self) -> list[str]:
        return [self._passages.views[0].terms[column] for column in self.views[0].columns]

    def held_out(self, by_work: bool) -> HeldOut:
        """Whole works, or single passages."""
        works, scores, usable = self._works, self.unseen, self._works_each[self._authors] > 1
        if not usable.any():  # then the halves of each work must stand in for works
            works = 2 * works
            for own in members(self._works):
                works[own[(len(own) + 1) // 2 :]] += 1
                usable[own] = len(own) > 1
            scores = self._left_out(works)
        rows = np.flatnonzero(usable if by_work else usable & (self._sizes == 1))
        units = [rows[own] for own in members(works[rows] if by_work else rows)]
        means = [np.average(scores[own], axis=0, weights=self._sizes[own]) for own in units]
        firsts = np.array([own[0] for own in units], int)
        scores, authors = self._levelled(np.reshape(means, (-1, self._labels))), self._authors[firsts]
        # A held-out work met one work fewer of its author than a questioned text will, and scored the lower for it.
        others = self._works_each[authors] - 1
        scores[np.arange(len(authors)), authors] *= (1 + (others > 0) / np.maximum(others, 1)) ** _LEARNING_RATE
        return HeldOut(scores, authors, works[firsts])

    @cached_property
    def unseen(self) -> Array:
        """Each pool's scores, had its work been left out."""
        return self._left_out(self._works)

    def _left_out(self, groups: Array) -> Array:
        """Ridge gives these without refitting."""
        inverse, scores = lapack.dpotri(self._factor, lower=1)[0], self._targets.copy()
        for rows in members(groups):
            scores[rows] -= lapack.dposv(inverse[np.ix_(rows, rows)], self._dual[rows], lower=1)[1]
        return scores


class _Levels(NamedTuple):
    baselines: Array
    gains: Array


def _pooled(works: Array, authors: Array) -> tuple[list[Array], Array]:
    """The passages of each row to learn from, and its work. Too many short works are joined, an author's at a time."""
    if len(works) <= MOST_ROWS:
        return list(np.arange(len(works))[:, None]), works
    size = -(-(len(works) - _SINGLES) // (MOST_ROWS - _SINGLES))
    is_single = np.zeros(len(works), bool)
    is_single[evenly(np.arange(len(works)), _SINGLES)] = True
    passages, group_of_work = np.bincount(works), np.arange(works.max() + 1)
    is_short = passages < size
    is_short[works[is_single]] = False
    for own in members(authors):
        short = np.unique(works[own][is_short[works[own]]])
        runs = (passages[short].cumsum() - passages[short]) // size
        group_of_work[short] = short[runs.searchsorted(runs)]
    groups = group_of_work[works]
    pools = list(np.flatnonzero(is_single)[:, None])
    for own in members(groups):
        rest = own[~is_single[own]]
        pools += np.array_split(rest, -(-len(rest) // size)) if len(rest) else []
    return pools, groups[[own[0] for own in pools]]

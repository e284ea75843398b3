"""A text's profile: the mean of its passages, in terms and scales that the background works decide."""

from typing import NamedTuple

import numpy as np

from textkin.authorship.sampling import averager, members
from textkin.authorship.style import View
from textkin.authorship.verification.passages import Passages
from textkin.core import arrays
from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import slices
from textkin.core.errors import TextkinError

TERMS_A_VIEW = 4000
COMMON = 0.75  # the share of works that must have a word, for it to be no mark of a subject
BURSTY = 2.0  # a word whose variance within an author is over this many times its mean comes with a subject
_FULL_VIEW = 300  # terms; a view with fewer counts for less
_SPREAD_OF_RARE_TERMS = 0.6  # added to each term's deviation, or those met once or twice would outweigh the rest


class Samples(NamedTuple):
    """Some texts, by what they have in common with each work."""

    products: Array  # samples × works: inner products of profiles
    squares: Array  # each sample's with itself
    noise: Array  # the part of that square that is chance, as its passages show

    def take(self, rows: Array) -> Samples:
        return Samples(*(part[rows] for part in self))


class Profiles:
    def __init__(self, passages: Passages, works: list[Array], authors: Array, background: Array) -> None:
        """`works` lists each work's passages. Only the works whose numbers are in `background` are learned from."""
        own = [works[work] for work in background]
        self._views = passages.views
        self._scales = [_scales(view, own, authors[background], passages.is_weighted) for view in passages.views]
        if not any(factors.any() for _, factors in self._scales):
            raise TextkinError("The known texts have too few terms in common to learn from. Give longer texts.")
        means, noise = self._means(works)
        self._origin = means[background].mean(axis=0)  # near the middle, so that float32 keeps the differences
        self._works = means - self._origin
        self.works = self._samples(self._works, noise)

    def samples(self, groups: list[Array]) -> Samples:
        """One for each group of passages."""
        parts = []
        for part in slices(len(groups), 1024):
            means, noise = self._means(groups[part])
            parts.append(self._samples(means - self._origin, noise))
        return Samples(*map(np.concatenate, zip(*parts, strict=True)))

    def _samples(self, profiles: Array, noise: Array) -> Samples:
        return Samples((profiles @ self._works.T).astype(float), arrays.row_squares(profiles).astype(float), noise)

    def _means(self, groups: list[Array]) -> tuple[Array, Array]:
        """Each group's profile, and the variance of that mean."""
        passages, sizes = np.concatenate(groups), np.array([len(own) for own in groups])
        average = averager(members(np.repeat(np.arange(len(groups)), sizes)), len(passages))
        means, scatter = [], np.zeros(len(groups))
        for view, (columns, factors) in zip(self._views, self._scales, strict=True):
            values = arrays.scaled_columns(view.counts[passages][:, columns], factors)
            means.append((average @ values).toarray())
            scatter += average @ arrays.row_squares(values) - arrays.row_squares(means[-1])
        return np.hstack(means), np.where(sizes > 1, scatter.clip(0) / np.maximum(sizes - 1, 1), 0)


def _scales(view: View, works: list[Array], authors: Array, is_weighted: bool) -> tuple[Array, Array]:
    """The view's chosen terms, and what divides each by its deviation. The view's weight sets its spread."""
    known = view.counts[np.concatenate(works)]
    held = arrays.document_frequencies(known)
    if is_weighted:
        columns = np.argsort(-held, kind="stable")[: 4 * TERMS_A_VIEW]
        return columns, (held[columns] > 0).astype(np.float32)
    if view.may_be_subject:
        columns = np.flatnonzero(held > 2)
        held[columns] *= _is_common(known[:, columns], works, authors)
    least = max(np.sort(held[held > 0])[-TERMS_A_VIEW:].min(initial=len(known.indptr)), 3)
    columns = np.flatnonzero(held >= least)
    known = known[:, columns].astype(float)
    deviations = np.sqrt(np.maximum(arrays.mapped(known, np.square).mean(axis=0) - known.mean(axis=0) ** 2, 0))
    factors = 1 / (deviations + _SPREAD_OF_RARE_TERMS)
    factors *= np.sqrt(view.weight * min(len(columns) / _FULL_VIEW, 1)) / (np.linalg.norm(factors * deviations) or 1)
    return columns, factors.astype(np.float32)


def _is_common(roots: Matrix, works: list[Array], authors: Array) -> Array:
    """Whether nearly every author has the word in nearly every work, and at a steady rate."""
    counts, sizes = arrays.mapped(roots, np.square), [len(own) for own in works]
    of_work = np.repeat(np.arange(len(works)), sizes)
    has_it = (averager(members(of_work), len(of_work)) @ counts > 0).astype(np.float32)
    shares = (averager(members(authors), len(works)) @ has_it).mean(axis=0)
    by_author = members(authors[of_work])
    means, passages = averager(by_author, len(of_work)) @ counts, np.array([len(own) for own in by_author])
    scatter = arrays.mapped(counts, np.square).sum(axis=0) - passages @ arrays.mapped(means, np.square)
    return (shares >= COMMON) & (scatter <= BURSTY * (passages - 1) @ means)

"""Try the known works as if they were questioned, to see what the measures are worth in this case."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textkin.authorship.sampling import folds
from textkin.authorship.verification.comparison import Comparison, Known, Measures
from textkin.authorship.verification.ratios import Trials
from textkin.core.arrays import Array

FOLDS = 5


type Fold = tuple[Measures, Array, Array]  # its pieces' measures, their works, and the authors left as candidates


class HeldOut(NamedTuple):
    works: list[Fold]
    authors: list[Fold]  # with all of an author's works at once, which makes them a stranger's


def held_out(known: Known, has_strangers: bool) -> HeldOut:
    by_work = folds(known.authors, np.arange(len(known.authors)), FOLDS, seed=0)
    return HeldOut(list(_folds(known, by_work)), list(_folds(known, known.authors % FOLDS)) if has_strangers else [])


def _folds(known: Known, fold_of_work: Array) -> Iterator[Fold]:
    for fold in np.unique(fold_of_work):
        is_present = fold_of_work != fold
        if len(np.unique(known.authors[is_present])) > 1:
            comparison, pieces = Comparison(known, is_present), np.flatnonzero(~is_present[known.work_of_piece])
            measures = comparison.measures(known.pieces.take(pieces), known.words_of_piece[pieces])
            yield measures, known.work_of_piece[pieces], comparison.works > 0


def trials_of(known: Known, tried: HeldOut) -> Trials | None:
    """A work is tried against its own author; and, with that author held out whole, against each of the others."""
    found: list[tuple[Measures, Array, bool]] = []
    for measures, works, is_candidate in tried.works:
        rows = np.flatnonzero(is_candidate[known.authors[works]])
        found.append((measures.at(rows, known.authors[works[rows]]), works[rows], True))
    for measures, works, is_candidate in tried.authors:
        rows, candidates = np.nonzero(np.tile(is_candidate, (len(works), 1)))
        found.append((measures.at(rows, candidates), works[rows], False))
    if not found:
        return None
    return Trials(
        Measures.joined([measures for measures, _, _ in found]),
        np.concatenate([np.full(len(works), is_genuine) for _, works, is_genuine in found]),
        np.concatenate([works for _, works, _ in found]),
    )

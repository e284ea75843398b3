"""Try the known works as if they were questioned, to see what the measures are worth in this case."""

from collections.abc import Iterator

import numpy as np

from textkin.authorship.sampling import folds
from textkin.authorship.verification.comparison import Comparison, Known, Measures
from textkin.authorship.verification.ratios import Trials
from textkin.core.arrays import Array

FOLDS = 5


def held_out_works(known: Known) -> Iterator[tuple[Measures, Array, Array]]:
    """For each fold: its pieces' measures, their works, and which authors were left to be candidates."""
    yield from _held_out(known, folds(known.authors, np.arange(len(known.authors)), FOLDS, seed=0))


def _held_out(known: Known, fold_of_work: Array) -> Iterator[tuple[Measures, Array, Array]]:
    for fold in np.unique(fold_of_work):
        is_present = fold_of_work != fold
        if len(np.unique(known.authors[is_present])) > 1:
            comparison, pieces = Comparison(known, is_present), np.flatnonzero(~is_present[known.work_of_piece])
            measures = comparison.measures(known.pieces.take(pieces), known.words_of_piece[pieces])
            yield measures, known.work_of_piece[pieces], comparison.works > 0


def trials_of(known: Known) -> Trials | None:
    """A work is tried against its own author; and, with that author held out whole, against each of the others."""
    found: list[tuple[Measures, Array, bool]] = []
    for measures, works, is_candidate in held_out_works(known):
        rows = np.flatnonzero(is_candidate[known.authors[works]])
        found.append((measures.at(rows, known.authors[works[rows]]), works[rows], True))
    for measures, works, is_candidate in _held_out(known, known.authors % FOLDS):
        rows, candidates = np.nonzero(np.tile(is_candidate, (len(works), 1)))
        found.append((measures.at(rows, candidates), works[rows], False))
    if not found:
        return None
    return Trials(
        Measures.joined([measures for measures, _, _ in found]),
        np.concatenate([np.full(len(works), is_genuine) for _, works, is_genuine in found]),
        np.concatenate([works for _, works, _ in found]),
    )

"""Score some rows by a case's method, and turn the scores into probabilities."""

from dataclasses import dataclass

import numpy as np

from textkin.authorship.calibration import probabilities
from textkin.authorship.case import Case
from textkin.authorship.scorers import classic, ridge
from textkin.authorship.scorers.scorer import Contributions, Scorer
from textkin.core.arrays import Array


@dataclass(frozen=True)
class Judgment:
    """Its tables have a row for each of `rows`, and a column for each label."""

    rows: Array
    scorers: list[Scorer]
    scorer_of_row: Array
    scores: Array

    def probabilities(self) -> Array:
        """They assume that a candidate wrote the text."""
        found = np.empty_like(self.scores)
        for number, scorer in enumerate(self.scorers):
            own = self.scorer_of_row == number
            found[own] = probabilities(self.scores[own], scorer.held_out())
        return found

    def contributions(self, place: int, candidate: int, rival: int) -> Contributions:
        return self.scorers[self.scorer_of_row[place]].contributions(self.rows[place], candidate, rival)


def judge(case: Case, train: Array, rows: Array) -> Judgment:
    scorers, scorer_of_row = (ridge if case.method == "auto" else classic).scorers(case, train, rows)
    scores = np.empty((len(rows), len(case.labels.names)))
    for number, scorer in enumerate(scorers):
        scores[scorer_of_row == number] = scorer.scores(rows[scorer_of_row == number])
    return Judgment(rows, scorers, scorer_of_row, scores)

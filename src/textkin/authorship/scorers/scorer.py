"""What every method of attribution offers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from textkin.core.arrays import Array

WORDS_SHOWN = 6


class HeldOut(NamedTuple):
    """Known texts, each scored by a model that has not seen its work."""

    scores: Array  # texts × labels
    authors: Array
    works: Array


class Contributions(NamedTuple):
    terms: Sequence[object]
    support: Array  # how much each term speaks for one candidate against a rival
    is_frequent: Array  # in the questioned text, compared with the known ones

    def strongest(self, sign: int) -> list[str]:
        """With + for a term that the text uses much, and − for one that it avoids."""
        scores = sign * self.support
        top = np.argpartition(-scores, min(WORDS_SHOWN, len(scores) - 1))[:WORDS_SHOWN] if len(scores) else scores
        return [
            f"{self.terms[column]} ({'+' if self.is_frequent[column] else '−'})"
            for column in sorted(top, key=lambda column: -scores[column])
            if scores[column] > 0
        ]


class Scorer(Protocol):
    """It has learned from some known rows of a case, and from nothing else."""

    def scores(self, rows: Array) -> Array:
        """Rows × labels. Higher is likelier, and a label that is no candidate scores −inf."""

    def held_out(self) -> HeldOut:
        """Texts like those that it is to score, to calibrate it by."""

    def contributions(self, row: int, candidate: int, rival: int) -> Contributions: ...

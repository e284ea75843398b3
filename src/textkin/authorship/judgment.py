"""What every method hands back about some questioned rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from textkin.core.arrays import Array

WORDS_SHOWN = 6


class Evidence(NamedTuple):
    terms: list[Any]
    support: Array  # how much each term speaks for one candidate against a rival
    is_frequent: Array  # in the questioned text, compared with the known ones

    def strongest(self, sign: int) -> list[str]:
        """With + for a term that the text uses much, and − for one that it avoids."""
        scores = sign * self.support
        top = np.argpartition(-scores, min(WORDS_SHOWN, len(scores) - 1))[:WORDS_SHOWN]
        top = top[np.argsort(-scores[top], kind="stable")]
        return [
            f"{self.terms[column]} ({'+' if self.is_frequent[column] else '−'})" for column in top if scores[column] > 0
        ]


@dataclass
class Judgment:
    """One row for each questioned row, and one column for each label. One that was no candidate scores −inf."""

    scores: Array
    probabilities: Array | None = None
    fits_nobody: Array | None = None
    evidence: Callable[[int, int, int], Evidence] | None = None  # of a row, for a candidate, against a rival

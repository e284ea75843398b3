"""The evidence that a candidate wrote a text, as `verify`, `attribute` and `evaluate` all use it."""

from dataclasses import dataclass, replace

import numpy as np

from textkin.authorship.verification.comparison import Measures
from textkin.authorship.verification.doubts import Doubt, any_of, beyond_own_works, doubts_of
from textkin.authorship.verification.ratios import Calibration
from textkin.core.arrays import Array

DECISIVE = 4  # the least ratio for yes; its inverse is the greatest for no
YES, NO, UNDECIDED = "yes", "no", "undecided"
# The verbal scale of the European Network of Forensic Science Institutes (2015), by each step's least ratio.
_STRENGTHS = {2: "limited", 10: "moderate", 100: "moderately strong", 1000: "strong"}


@dataclass(frozen=True)
class Evidence:
    """Each part is texts × candidates, or one for each pair. Ratios are logarithms to base 10."""

    measures: Measures
    unbounded: Array
    lowest: Array  # that the trials can support
    highest: Array
    doubts: list[Doubt]

    @classmethod
    def of(cls, measures: Measures, calibration: Calibration) -> Evidence:
        ratios = calibration.log10_ratios(measures)
        doubts = [*doubts_of(measures), beyond_own_works(measures, ratios)]
        return cls(measures, ratios, *calibration.bounds(measures.imposters), doubts)

    @classmethod
    def joined(cls, parts: list[Evidence], places: list[Array]) -> Evidence:
        """Each part's texts go to their places."""
        numbers = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("unbounded", "lowest", "highest")
        )
        doubts = [
            same[0]._replace(applies=np.concatenate([doubt.applies for doubt in same]))
            for same in zip(*(part.doubts for part in parts), strict=True)
        ]
        unbounded, lowest, highest = numbers
        whole = cls(Measures.joined([part.measures for part in parts]), unbounded, lowest, highest, doubts)
        return whole.at(np.argsort(np.concatenate(places)))

    def at(self, *index: Array) -> Evidence:
        doubts = [doubt._replace(applies=doubt.applies[index]) for doubt in self.doubts]
        return Evidence(
            self.measures.at(*index), self.unbounded[index], self.lowest[index], self.highest[index], doubts
        )

    def doubting(self, doubts: list[Doubt], last: bool = False) -> Evidence:
        """Of several doubts about one text, the first is told."""
        shaped = [doubt._replace(applies=np.broadcast_to(doubt.applies, self.unbounded.shape)) for doubt in doubts]
        return replace(self, doubts=[*self.doubts, *shaped] if last else [*shaped, *self.doubts])

    @property
    def is_doubted(self) -> Array:
        return any_of(self.doubts)

    @property
    def log10_ratios(self) -> Array:
        return np.where(self.is_doubted, 0, self.unbounded.clip(self.lowest, self.highest))

    @property
    def verdicts(self) -> Array:
        ratios, least = self.log10_ratios, np.log10(DECISIVE)
        return np.select([ratios >= least, ratios <= -least], [YES, NO], UNDECIDED).astype(object)


def strength(log10_ratio: float) -> str:
    reached = [words for least, words in _STRENGTHS.items() if abs(log10_ratio) >= np.log10(least) - 1e-9]
    if not reached:
        return "no support either way"
    return f"{reached[-1]} support for {'the candidate' if log10_ratio > 0 else 'another author'}"

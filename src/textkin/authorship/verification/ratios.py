"""From measures to likelihood ratios: a standard calibration, which a case's own trials then adjust."""

from dataclasses import dataclass

import numpy as np

from textkin.authorship.calibration import calibrate_ratios
from textkin.authorship.verification.comparison import Measures
from textkin.core.arrays import Array

# Fitted to trials on public corpora, by benchmarks/calibration.py. They give a natural logarithm.
STANDARD = {
    "constant": -0.46,
    "likeness": 10.05,
    "z-score": 0.66,
    "lead": 2.03,
    "position": 0.77,
    "among own works": 0.99,
    "has a yardstick": -0.78,
    "as near as own works": 1.29,
    "nearer than imposters": -0.12,
    "few imposters": -0.17,
    "one work": 0.05,
    "length": -0.61,
    "known length": -0.15,
    "likeness × few": -10.97,
    "likeness × length": -0.94,
    "likeness × known length": 1.30,
    "nearer × few": 1.64,
    "as near × one work": -0.60,
    "length × few": 0.52,
}
# How far a case's own trials may be expected to move the scale, and the weight of these features.
_SCALE_SPREAD = 0.3
_SPREADS = {"constant": 0.7, "z-score": 0.4, "position": 0.8, "as near as own works": 0.8, "nearer than imposters": 0.5}
STANDARD_WORTH = 10  # what the standard calibration counts for, as trials of each kind
_WORTH_OF_AN_IMPOSTER = 10  # one author shows little of how others write, however many texts they have


def features(measures: Measures) -> dict[str, Array]:
    """With few imposters a z-score means little, and short texts have small cosines; the products allow for that."""
    few, likeness = 1 / np.sqrt(np.maximum(measures.imposters, 1)), measures.likeness
    length = np.log10(measures.words.clip(100, 64_000) / 2000)
    known_length = np.log10(measures.known_words.clip(100, 200_000) / 10_000)
    z_score = (measures.among_authors.clip(-3, 6) + measures.among_texts.clip(-3, 6)) / 2
    as_near = np.nan_to_num(measures.own_distance - measures.distance).clip(-1.5, 0.5)
    nearer = ((measures.to_imposters + measures.imposters_distance) / 2 - measures.distance).clip(-1, 1.5)
    # Where the text lies between the imposters' texts, at 0, and the candidate's own, at nearly 1.
    span = (measures.own_likeness - measures.imposters_likeness).clip(0) + 0.1
    position = np.nan_to_num((likeness - measures.imposters_likeness) / span).clip(-0.5, 1.25)
    among_own = np.nan_to_num((likeness - measures.own_likeness) / (measures.own_likeness_deviation + 0.05))
    works = np.maximum(measures.works, 1)
    return {
        "constant": np.ones(likeness.shape),
        "likeness": likeness,
        "z-score": z_score * (1 - few),
        "lead": likeness - measures.rival,
        "position": position,
        "among own works": among_own.clip(-4, 0.5) * (1 - 1 / np.sqrt(works)),
        "has a yardstick": np.isfinite(measures.own_likeness).astype(float),
        "as near as own works": as_near,
        "nearer than imposters": nearer,
        "few imposters": few,
        "one work": 1 / works,
        "length": length,
        "known length": known_length,
        "likeness × few": likeness * few,
        "likeness × length": likeness * length,
        "likeness × known length": likeness * known_length,
        "nearer × few": nearer * few,
        "as near × one work": as_near / works,
        "length × few": length * few,
    }


@dataclass(frozen=True)
class Trials:
    """Known texts that were held out and tried against a candidate."""

    measures: Measures  # one for each trial
    is_genuine: Array  # whether the candidate wrote it
    texts: Array  # the trials of one text share a number, and together count as one

    def take(self, rows: Array) -> Trials:
        return Trials(self.measures.at(rows), self.is_genuine[rows], self.texts[rows])

    def count(self, is_genuine: bool) -> int:
        return len(np.unique(self.texts[self.is_genuine == is_genuine]))


class Calibration:
    def __init__(self, trials: Trials | None) -> None:
        self.genuine, self.strangers = (trials.count(kind) if trials else 0 for kind in (True, False))
        self._genuine_trials = trials.measures.at(np.flatnonzero(trials.is_genuine)) if trials else None
        self._adjustments = np.zeros(1 + len(_SPREADS))
        if trials and self.genuine and self.strangers:
            _, which, sizes = np.unique(2 * trials.texts + trials.is_genuine, return_inverse=True, return_counts=True)
            design, spreads = _design(trials.measures), np.array([_SCALE_SPREAD, *_SPREADS.values()])
            self._adjustments = calibrate_ratios(design, design[:, 0], trials.is_genuine, 1 / sizes[which], spreads)

    def log10_ratios(self, measures: Measures) -> Array:
        """Before any bound."""
        design = _design(measures)
        return (design[..., 0] + design @ self._adjustments) / np.log(10)

    def low_genuine_ratio(self, share: float) -> float:
        """What this share of the genuine trials fall below; with too few to tell, 1/2."""
        if self._genuine_trials is None or self.genuine < STANDARD_WORTH:
            return float(np.log10(0.5))
        return float(np.quantile(self.log10_ratios(self._genuine_trials), share))

    def bounds(self, imposters: Array) -> tuple[Array, Array]:
        """n trials without an error cannot show that errors are rarer than 1 in n (Vergeer and others 2016)."""
        highest = np.minimum(self.strangers + STANDARD_WORTH, _WORTH_OF_AN_IMPOSTER * np.maximum(imposters, 1))
        return np.full(highest.shape, -np.log10(self.genuine + STANDARD_WORTH)), np.log10(highest)


def _design(measures: Measures) -> Array:
    """The standard calibration's log ratio, then the features whose weights may be adjusted."""
    found = features(measures)
    standard = sum(weight * found[name] for name, weight in STANDARD.items())
    return np.stack([standard, *(found[name] for name in _SPREADS)], axis=-1)

"""From scores to probabilities and to "none of these", learned from known works that were held out."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax, softmax

from textkin.core.arrays import Array, magnitude

MOST_REJECTED = 0.08  # the share of texts by a candidate that may be taken for a stranger's
_FEWEST_WORKS = 4


@dataclass(frozen=True)
class Calibration:
    sharpness: float
    floor: float  # a text whose best fit is below this fits nobody

    def probabilities(self, scores: Array) -> Array:
        return softmax(self.sharpness * scores, axis=1)


def calibrate(scores: Array, truth: Array, works: Array, own_fits: Array, strangers_fits: Array) -> Calibration:
    """`scores` are of held-out texts whose author, `truth`, was a candidate. A fit is that of a best candidate:
    `own_fits` with the author among them, and `strangers_fits` without.
    """
    unit = magnitude(np.abs(strangers_fits[np.isfinite(strangers_fits)]))
    return Calibration(
        _sharpness(scores / unit, truth, works) / unit, _floor(own_fits / unit, strangers_fits / unit) * unit
    )


def _sharpness(scores: Array, truth: Array, works: Array) -> float:
    """The softmax's likeliest scale. As in Platt's method, n works never justify more than (n + 1)/(n + 2)."""
    present = np.isfinite(scores)
    spread = scores[present].std() if len(scores) else 0
    if not spread:
        return 1.0
    count = len(np.unique(works))
    filled = np.where(present, scores, -1e30)
    rivals = filled.copy()
    rivals[np.arange(len(truth)), truth] = -np.inf
    rival = np.where(present.sum(axis=1) > 1, rivals.argmax(axis=1), truth)

    def loss(log_scale: float) -> float:
        logs, rows = log_softmax(filled * np.exp(log_scale) / spread, axis=1), np.arange(len(truth))
        return -float((logs[rows, truth] * (count + 1) + logs[rows, rival]).mean())

    return float(np.exp(minimize_scalar(loss, bounds=(-4, 6), method="bounded").x) / spread)


def _floor(own: Array, strangers: Array) -> float:
    """Midway between the two kinds of text where they are apart, and never so high as to turn many true ones away."""
    if len(own) < _FEWEST_WORKS or not len(strangers):
        return -np.inf
    cap = np.quantile(own, MOST_REJECTED)
    if (strangers < cap).mean() < 0.7:  # the fit tells little, so only a gross misfit counts
        return float(min(np.quantile(own, 0.02), own.mean() - 2.5 * own.std()))
    return float(min(cap, (cap + np.quantile(strangers, 1 - MOST_REJECTED)) / 2))


def calibration_error(confidences: Array, is_right: Array, bins: int = 10) -> float:
    """The expected calibration error: the gap between confidence and accuracy, over bins of confidence."""
    which = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidences - is_right)).sum() / len(confidences))

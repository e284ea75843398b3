"""The one calibrator: from scores to probabilities or likelihood ratios, learned from trials whose answer is known."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from textkin.authorship.scorers.scorer import HeldOut
from textkin.core.arrays import Array, magnitude


def calibrate(features: Array, offsets: Array, targets: Array, weights: Array, spreads: Array) -> Array:
    """Conditional logistic regression: the coefficients under which each trial's right answer is likeliest.

    `features` is trials × answers × coefficients. An answer's log odds are its offset plus its weighted features, and
    `targets` has the share of belief that it is due. Each coefficient has a normal prior about 0, with its spread.
    """
    features = features * spreads

    def loss(coefficients: Array) -> tuple[float, Array]:
        logs = log_softmax(offsets + features @ coefficients, axis=1)
        errors = (np.exp(logs) - targets) * weights[:, None]
        surprise = -(weights[:, None] * targets * np.where(targets > 0, logs, 0)).sum()
        return surprise + coefficients @ coefficients / 2, np.tensordot(errors, features, 2) + coefficients

    return minimize(loss, np.zeros(len(spreads)), jac=True, method="L-BFGS-B", options={"ftol": 1e-13}).x * spreads


def calibrate_ratios(features: Array, offsets: Array, is_genuine: Array, weights: Array, spreads: Array) -> Array:
    """The same for two answers, yes and no. `offsets + features @ coefficients` is then a log likelihood ratio."""
    prior_odds = np.log(weights[is_genuine].sum() / weights[~is_genuine].sum())
    return calibrate(
        np.stack([features, np.zeros_like(features)], axis=1),
        np.column_stack([offsets + prior_odds, np.zeros(len(offsets))]),
        np.column_stack([is_genuine, ~is_genuine]).astype(float),
        weights,
        spreads,
    )


def probabilities(scores: Array, trials: HeldOut) -> Array:
    """The softmax at its likeliest scale. As in Platt's method, n works never justify more than (n + 1)/(n + 2)."""
    is_present = np.isfinite(trials.scores)
    unit = magnitude(np.abs(trials.scores[is_present]))
    spread = (trials.scores[is_present] / unit).std() * unit if is_present.any() else 0
    if not spread:  # nothing shows that a higher score means anything
        return softmax(np.where(np.isfinite(scores), 0, -np.inf), axis=1)
    rows, rivals = np.arange(len(is_present)), trials.scores.copy()
    rivals[rows, trials.authors] = -np.inf
    doubt, targets = 1 / (len(np.unique(trials.works)) + 2), np.zeros(rivals.shape)
    targets[rows, np.where(is_present.sum(axis=1) > 1, rivals.argmax(axis=1), trials.authors)] = doubt
    targets[rows, trials.authors] += 1 - doubt
    features = np.where(is_present, trials.scores / spread, 0)[:, :, None]
    (scale,) = calibrate(features, np.where(is_present, 0, -np.inf), targets, np.ones(len(rows)), np.array([100.0]))
    return softmax(max(scale, 0.01) * (scores / spread), axis=1)

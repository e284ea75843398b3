"""How often predictions are right."""

import numpy as np

from textkin.core.arrays import Array


def class_scores(truth: Array, predicted: Array, classes: int) -> tuple[Array, Array, Array]:
    """Precision, recall and F1 of each class, for each row of predictions. A class with no hit scores 0."""
    predicted = np.atleast_2d(predicted)
    cells = np.arange(len(predicted))[:, None] * classes + predicted
    given, hits = (
        np.bincount(chosen, minlength=len(predicted) * classes).reshape(-1, classes)
        for chosen in (cells.ravel(), cells[predicted == truth])
    )
    due = np.bincount(truth, minlength=classes)
    return hits / np.maximum(given, 1), hits / np.maximum(due, 1), 2 * hits / np.maximum(given + due, 1)


def accuracy_interval(is_right: Array, works: Array) -> tuple[float, float]:
    """Wilson's 95% interval. Chunks of one work are right or wrong together, so they count for fewer."""
    share, size = is_right.mean(), float(len(is_right))
    which = np.unique(works, return_inverse=True)[1]
    variance = np.square(np.bincount(which, is_right - share)).sum() / size**2
    size = min(size, share * (1 - share) / variance) if variance else float(which.max() + 1)
    z = 1.959964
    middle, half = share + z**2 / (2 * size), z * np.sqrt(share * (1 - share) / size + z**2 / (4 * size**2))
    return float((middle - half) / (1 + z**2 / size)), min(float((middle + half) / (1 + z**2 / size)), 1)


def f1_interval(truth: Array, predicted: Array, works: Array, classes: int, seed: int) -> tuple[float, float]:
    """The middle 95% of macro F1 when whole works are drawn with replacement.

    No draw would show an error for a label that had none, so its share of misses is drawn from Jeffreys's posterior.
    """
    random, which = np.random.default_rng(seed), np.unique(works, return_inverse=True)[1]
    is_flawless = np.bincount(truth, truth != predicted, classes) == 0
    works_of_label = np.bincount(np.unique(np.column_stack([truth, which]), axis=0)[:, 0], minlength=classes)
    found = []
    for _ in range(500):
        weights = np.bincount(random.integers(which.max() + 1, size=which.max() + 1), minlength=which.max() + 1)[which]
        due, given = (np.bincount(each, weights, classes) for each in (truth, predicted))
        hits = np.bincount(truth, weights * (truth == predicted), classes)
        missed = hits * is_flawless * random.beta(0.5, works_of_label + 0.5)
        hits, given = hits - missed, given - missed
        found.append((2 * hits[due + given > 0] / (due + given)[due + given > 0]).mean())
    low, high = np.quantile(found, [0.025, 0.975])
    return float(low), float(high)


def calibration_error(confidences: Array, is_right: Array, bins: int = 10) -> float:
    """The expected calibration error: the gap between confidence and accuracy, over bins of confidence."""
    which = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(which, confidences - is_right)).sum() / len(confidences))


def auc(ratios: Array, is_genuine: Array) -> float:
    """The chance that a genuine trial scores above a stranger's. A tie counts half."""
    strangers = np.sort(ratios[~is_genuine])
    below = sum(strangers.searchsorted(ratios[is_genuine], side) for side in ("left", "right")) / 2
    return float(np.mean(below) / len(strangers))


def cllr(log10_ratios: Array, is_genuine: Array) -> float:
    """The cost of likelihood ratios, in bits (Brümmer and du Preez 2006). Saying nothing costs 1."""
    costs = np.log2(1 + 10.0 ** np.where(is_genuine, -log10_ratios, log10_ratios))
    return float(costs[is_genuine].mean() + costs[~is_genuine].mean()) / 2


def c_at_1(right: float, undecided: float) -> float:
    """Accuracy that gives partial credit for not answering (Peñas and Rodrigo 2011). Both are shares of all trials."""
    return right * (1 + undecided)

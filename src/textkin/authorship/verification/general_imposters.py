"""General imposters (Koppel and Winter 2014): how often the nearest text is the candidate's, in random draws."""

from typing import NamedTuple

import numpy as np

from textkin.authorship.case import Case
from textkin.core.arrays import Array, evenly, gathered
from textkin.core.blocks import tracked
from textkin.measuring.pairs import all_pairs
from textkin.weighting.weigh import fit

NARROWEST_BAND = (0.3, 0.6)
_AMPLE_AUTHORS = 6  # from which an imposter's text is tried without its author
_MOST_TRIALS = 200  # known texts that set the band


class Draws(NamedTuple):
    scores: Array  # of the questioned rows
    low: float  # a score above this and not above `high` is undecided
    high: float


def general_imposters(case: Case, candidate: int, iterations: int) -> Draws:
    """Each draw takes half the terms and half the imposters' texts."""
    codes, works = case.labels.codes[case.known], case.works[case.known]
    space = fit(case.counts.take(case.known))
    new = space.encode(case.counts.take(case.questioned))
    own, others = np.flatnonzero(codes == candidate), np.flatnonzero(codes != candidate)
    trials = np.concatenate([evenly(side, _MOST_TRIALS // 2) for side in (own, others)])
    # A known text is tried without its own work. An imposter's is tried without its author, if others can stand in.
    barred = works[trials, None] == works
    if len(case.candidates) >= _AMPLE_AUTHORS:
        barred |= (codes[trials, None] == codes) & (codes != candidate)
    random, terms = np.random.default_rng(space.recipe.seed), space.matrix.shape[1]
    hits, trial_hits, trial_counts = np.zeros(len(new)), np.zeros(len(trials)), np.zeros(len(trials))
    for _ in tracked(range(iterations), "Drawing imposters"):
        half = np.sort(random.choice(terms, max(terms // 2, 1), replace=False))
        imposters = random.choice(others, max(len(others) // 2, 1), replace=False)
        measure = space.bind(gathered(space.matrix, half)).ready_for()
        queries = measure.place(gathered(new.matrix, half))
        hits += _nearest_is_own(all_pairs(measure, queries, measure.rows), own, imposters)[0]
        distances = np.where(barred, np.inf, all_pairs(measure, measure.rows.take(trials), measure.rows))
        is_own, is_fair = _nearest_is_own(distances, own, imposters)
        trial_hits, trial_counts = trial_hits + (is_own & is_fair), trial_counts + is_fair
    tried, is_genuine = trial_counts > 0, codes[trials] == candidate
    genuine, mistaken = ((trial_hits / np.maximum(trial_counts, 1))[tried & side] for side in (is_genuine, ~is_genuine))
    return Draws(hits / iterations, *undecided_band(genuine, mistaken))


def undecided_band(genuine: Array, mistaken: Array) -> tuple[float, float]:
    """It widens until at most 5% of the candidate's known texts fall below it, and 5% of the imposters' above."""
    low = min(NARROWEST_BAND[0], np.quantile(genuine, 0.05) if len(genuine) else 1)
    high = max(NARROWEST_BAND[1], np.quantile(mistaken, 0.95) if len(mistaken) else 0)
    return float(low), min(float(high), 0.99)


def _nearest_is_own(distances: Array, own: Array, imposters: Array) -> tuple[Array, Array]:
    """And whether both sides had a text to offer."""
    to_own, to_other = distances[:, own].min(axis=1), distances[:, imposters].min(axis=1)
    return to_own < to_other, np.isfinite(to_own + to_other)

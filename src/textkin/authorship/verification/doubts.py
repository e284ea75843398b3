"""When a ratio would say more than it knows: the text or the imposters are unlike the case, or there is too little."""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from textkin.authorship.verification.comparison import Measures
from textkin.core.arrays import Array

FEWEST_WORDS = 50
# Differences of logarithms. Where all texts are of one kind, about 1 genuine trial in 100 exceeds each.
_TEXT_UNLIKE, _IMPOSTERS_UNLIKE_OWN, _IMPOSTERS_APART = 0.5, 1.5, 0.9
_FARTHEST_OWN, _LEAST_DEVIATION = 0.9, 0.15


class Doubt(NamedTuple):
    """Where it applies, the ratio is set to 1."""

    applies: Array  # to each pair of a text and a candidate
    caution: str
    remedy: str
    is_against: bool = False  # whether it speaks against the candidate, and not against the comparison


def doubts_of(measures: Measures) -> list[Doubt]:
    nearest = measures.nearest_imposters_distance
    are_far = nearest - measures.own_distance > _IMPOSTERS_UNLIKE_OWN
    are_apart = nearest - measures.between_imposters > _IMPOSTERS_APART
    # Unlike imposters are easy to beat. They cannot make a text that lies beyond them look like the candidate's.
    is_beyond = measures.distance > measures.imposters_distance
    return [
        Doubt(measures.words < FEWEST_WORDS, f"under {FEWEST_WORDS} words", "a longer text"),
        Doubt(
            measures.to_nearest - measures.imposters_distance > _TEXT_UNLIKE,
            "the text is unlike all the known ones, perhaps in genre or period",
            "texts of its own kind, by the candidate and by others",
        ),
        Doubt(
            (are_far | are_apart) & ~is_beyond,
            "the imposters are too unlike the candidate, perhaps in genre or period",
            "imposters of the candidate's own genre and period",
        ),
    ]


def beyond_own_works(measures: Measures, log10_ratios: Array) -> Doubt:
    """A yes needs both: to be nearer to the candidate than to others, and as near as their own works are.

    The limit is Student's: one in 40 of the candidate's further works would lie beyond it.
    """
    works = np.maximum(measures.works, 2)
    reach = (
        stdtrit(works - 1, 0.975)
        * np.sqrt(1 + 1 / works)
        * np.maximum(measures.own_distance_deviation, _LEAST_DEVIATION)
    )
    return Doubt(
        (log10_ratios > 0) & (measures.distance > measures.own_distance + np.minimum(reach, _FARTHEST_OWN)),
        "the text resembles the candidate's works, but less than they do each other, as an imitation or another "
        "genre might",
        "imposters who resemble the candidate more",
        is_against=True,
    )


def nearer_imposter(measures: Measures, log10_ratios: Array) -> Doubt:
    """Only where the imposters are known to be other people. Those of PAN problems may include the candidate."""
    is_behind = (log10_ratios > 0) & (measures.likeness < measures.rival)
    return Doubt(is_behind, "the text resembles the candidate, but another author more", "a test of that author", True)


def language_doubts(text: Array, imposters: Array) -> list[Doubt]:
    """By whether the text, and any imposter, is in the candidate's language."""
    return [
        Doubt(~text, "the text is not in the candidate's language", "the candidate's texts in its language"),
        Doubt(text & ~imposters, "the imposters are in another language", "imposters in the text's language"),
    ]


def any_of(doubts: list[Doubt]) -> Array:
    return np.logical_or.reduce([doubt.applies for doubt in doubts])

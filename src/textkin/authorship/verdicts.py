"""Name a candidate, or none, or neither, by the evidence that `verify` weighs."""

from typing import NamedTuple

import numpy as np

from textkin.authorship.case import Case
from textkin.authorship.repeats import repeats
from textkin.authorship.verification.doubts import any_of
from textkin.authorship.verification.evidence import DECISIVE, NO, UNDECIDED
from textkin.authorship.verification.weighing import Weighing
from textkin.core.arrays import Array

NOBODY = "none of these"
# The log odds that a candidate wrote a text, if a stranger was as likely beforehand.
# Fitted by benchmarks/calibration.py.
OPEN_SET = {
    "constant": -0.46,
    "ratio": 1.11,
    "odds among candidates": 1.15,
    "candidates": -1.10,
}
_PLAIN_LEAD = 0.9  # a probability among the candidates
_LONG_TEXT = 8000  # words
# "None of these" needs a lower ratio than all but this share of genuine trials; with few works, up to thrice it.
_RARE = 0.1


class Decision(NamedTuple):
    """For each questioned row."""

    verdicts: Array
    log10_ratios: Array  # with a column for each label
    doubts: list[list[str]]
    method: list[str]  # sentences


def features(log10_ratios: Array, probabilities: Array, candidates: int) -> dict[str, Array]:
    """Of each text's first candidate. A stranger tends to lie between the candidates, so a clear lead counts too."""
    probabilities = probabilities.clip(0.001, 0.99)
    return {
        "constant": np.ones(len(probabilities)),
        "ratio": log10_ratios.clip(-2, 3),
        "odds among candidates": np.log10(probabilities / (1 - probabilities)),
        "candidates": np.full(len(probabilities), np.log10(candidates)),
    }


def decide(case: Case, scores: Array, probabilities: Array) -> Decision:
    weighing = Weighing(case, case.known)
    evidence, rows = weighing.evidence(case.questioned), np.arange(len(scores))
    firsts = scores[:, weighing.candidates].argmax(axis=1)
    of_firsts, labels = evidence.at(rows, firsts), weighing.candidates[firsts]
    found = features(of_firsts.unbounded, probabilities[rows, labels], len(weighing.candidates))
    log_odds = sum(weight * found[name] for name, weight in OPEN_SET.items())
    is_named = (log_odds > 0) & (probabilities[rows, labels] > 0.5) & (of_firsts.verdicts != NO)
    # Among few candidates a stranger is often nearer to one. Without a ratio for a yes, the lead must be plain.
    is_named &= (of_firsts.log10_ratios >= np.log10(DECISIVE)) | (probabilities[rows, labels] >= _PLAIN_LEAD)
    # A held-out work met one work fewer of its author, and so fell lower than a questioned one would.
    share = _RARE + 2 * _RARE / max(np.median(of_firsts.measures.works) - 1, 1)
    fits_badly = evidence.unbounded.max(axis=1) < weighing.low_genuine_ratios(case.questioned, share)
    # A short passage may be a song or a letter within its work, so there `verify` must say no to every candidate.
    fits_badly &= (of_firsts.measures.words >= _LONG_TEXT) | (evidence.unbounded.max(axis=1) <= -np.log10(DECISIVE))
    is_comparable = ~any_of([doubt for doubt in of_firsts.doubts if not doubt.is_against])
    is_nobody = (log_odds < -np.log(2)) & fits_badly & is_comparable
    names = np.array(case.labels.names, object)[labels]
    verdicts = np.select([is_named & ~of_firsts.is_doubted, is_nobody], [names, NOBODY], UNDECIDED)
    ratios = np.full(scores.shape, np.nan)
    ratios[:, weighing.candidates] = evidence.log10_ratios
    repeated = np.array(list(repeats(case)), int)
    verdicts[repeated], ratios[np.ix_(repeated, weighing.candidates)] = UNDECIDED, 0
    doubts = [[doubt.caution for doubt in of_firsts.doubts if doubt.applies[row]][:1] for row in rows]
    for row in np.flatnonzero((verdicts == names) & (of_firsts.log10_ratios < np.log10(2))):
        doubts[row].append("named for its lead over the other candidates; style alone does not rule out a stranger")
    rule = "The first candidate was named only where that ratio and their lead made them likelier than a stranger."
    return Decision(verdicts, ratios, doubts, [*weighing.described(), rule])

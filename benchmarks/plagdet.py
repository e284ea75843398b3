"""Plagdet (Potthast and others, 2010), over the pairs that a corpus lists."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd

SPANS = ["start", "end", "other_start", "other_end"]
Box = tuple[int, int, int, int]


class Score(NamedTuple):
    plagdet: float
    recall: float
    precision: float
    granularity: float


def plagdet(detections: pd.DataFrame, truth: pd.DataFrame) -> Score:
    """A row of the truth that has no span lists a pair that shares nothing."""
    cases, found = _by_pair(truth.dropna(subset="start")), _by_pair(detections)
    pairs = set(zip(truth["document"], truth["other"], strict=True))
    of_cases = np.array([_covered(case, found[pair]) for pair in pairs for case in cases[pair]])
    recall, granularity = of_cases[:, 0].mean(), of_cases[of_cases[:, 1] > 0, 1].mean()
    precision = np.mean([_covered(box, cases[pair])[0] for pair in pairs for box in found[pair]])
    f1 = 2 * recall * precision / (recall + precision)
    return Score(*map(float, (f1 / np.log2(1 + granularity), recall, precision, granularity)))


def _by_pair(table: pd.DataFrame) -> dict[tuple[str, str], list[Box]]:
    boxes = defaultdict(list)
    for document, other, *box in table[["document", "other", *SPANS]].values.tolist():
        boxes[document, other].append(tuple(map(int, box)))
    return boxes


def _covered(box: Box, others: list[Box]) -> tuple[float, int]:
    """The share of its characters in those that overlap it in both texts, and how many those are."""
    others = [each for each in others if all(min(box[n + 1], each[n + 1]) > max(box[n], each[n]) for n in (0, 2))]
    held = 0
    for side in (0, 2):
        reached = box[side]
        for each in sorted(others, key=lambda each: each[side]):
            end = min(each[side + 1], box[side + 1])
            held, reached = held + max(end - max(reached, each[side]), 0), max(reached, end)
    return held / (box[1] - box[0] + box[3] - box[2]), len(others)

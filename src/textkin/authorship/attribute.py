"""`attribute`: rank the candidates for each questioned text."""

from collections.abc import Callable
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship.building import build_case
from textkin.authorship.case import Case, require_questioned
from textkin.authorship.cautions import cautions
from textkin.authorship.description import method_of_case
from textkin.authorship.judgment import Judgment, judge
from textkin.authorship.scorers.views import has_four_views
from textkin.authorship.verdicts import decide
from textkin.authorship.verification.weighing import style_of
from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.door import door
from textkin.core.keywords import (
    Keywords,
    Unparsed,
)
from textkin.core.method import Method
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.counting.count import Texts

EXPLAINED_RANKS = 3


@door(Stage.MEASURING)
def attribute(
    source: Texts,
    label: str,
    unknown: Texts | None = None,
    *,
    method: str | None = None,
    top: int = 0,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """Rank the candidates for each questioned text.

    A text's probabilities sum to 1: they assume that its author is a candidate. `verdict` does not assume it: it is a
    name, "none of these" or "undecided", by the evidence that `verify` weighs.

    Args:
        source: Anything that `count` takes.
        label: The metadata column whose values are the candidates.
        unknown: The questioned texts: a value of the label, ids, or other texts. If not given, stylo's secondary_set
            or the unlabelled texts.
        method: "auto", "nearest", "centroid", "svm" or "shrunken". Naming a metric or a weight means "nearest".
        top: How many candidates for each text. 0 lists all.

    Example:
        >>> letters = tk.read("examples/letters", metadata="examples/letters.csv")
        >>> tk.attribute(letters, "subject", "storm", preset="topic")["candidate"][0]
        'sea'
    """
    top = parse_as("top", parsers.whole(0), top)
    case = questioned_case(source, label, unknown, method, settings)
    ran = method_of_case(case).finished("attribute", label=label, unknown=case.unknown, method=method, top=top)
    return attribute_case(case, ran, top)


def questioned_case(source: Texts, label: str, unknown: Texts | None, method: str | None, settings: Unparsed) -> Case:
    return require_questioned(build_case(source, label, unknown, method, settings, or_unlabelled=True))


def attribute_case(case: Case, ran: Method, top: int = 0) -> pd.DataFrame:
    found, names = judge(case, case.known, case.questioned), case.labels.names
    probabilities = found.probabilities()
    decided, words_of = decide(case, found.scores, probabilities), _explainer(case, found)
    ranking = np.argsort(-found.scores, axis=1, kind="stable")[:, : len(case.candidates)]
    rows = []
    for place, (id, order, warned) in enumerate(
        zip(case.ids[case.questioned], ranking.tolist(), cautions(case, ranking[:, 0]), strict=True)
    ):
        caution = "; ".join([*decided.doubts[place], *warned])
        for rank, candidate in enumerate(order[: top or None]):
            # The first is set against the second, and the others against the first.
            words = words_of(place, candidate, order[0 if rank else 1]) if rank < EXPLAINED_RANKS else ([], [])
            numbers = probabilities[place, candidate], decided.verdicts[place], found.scores[place, candidate]
            rows.append(
                (id, rank + 1, names[candidate], *numbers, *words, caution, decided.log10_ratios[place, candidate])
            )
    columns = [
        "document",
        "rank",
        "candidate",
        "probability",
        "verdict",
        "score",
        "for",
        "against",
        "caution",
        "log10_lr",
    ]
    return labelled(pd.DataFrame(rows, columns=columns), ran.then(*decided.method), method=case.method)


def _explainer(case: Case, found: Judgment) -> Callable[[int, int, int], tuple[list[str], list[str]]]:
    """Unless the user chose the terms, only function words and marks are cited: a name is no evidence of style."""
    style = style_of(case) if has_four_views(case) else None
    citable = style and set(np.array(style.tokens.terms, object)[style.is_function_word | ~style.tokens.is_word])
    masks: dict[int, Array] = {}

    def words(place: int, candidate: int, rival: int) -> tuple[list[str], list[str]]:
        parts, scorer = found.contributions(place, candidate, rival), found.scorer_of_row[place]
        if citable:
            if scorer not in masks:
                masks[scorer] = np.array([term in citable for term in parts.terms], bool)
            parts = parts._replace(support=parts.support * masks[scorer])
        return parts.strongest(1), parts.strongest(-1)

    return words

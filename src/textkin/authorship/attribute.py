"""`attribute`: rank the candidates for each questioned text."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.authorship import classic, ridge
from textkin.authorship.case import STYLO_QUESTIONED, Case, build_case
from textkin.authorship.cautions import cautions
from textkin.authorship.judgment import Judgment
from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe, parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option

NOBODY = "none of these"
EXPLAINED_RANKS = 3


@takes_settings(Stage.MEASURING)
def attribute(
    source: Any, label: str, unknown: Any = None, *, method: str | None = None, top: int = 0, **settings: Any
) -> pd.DataFrame:
    """Rank the candidates, the values of `label`, for each questioned text. `top=0` lists them all.

    `unknown` is a value of the label, an id, or other texts; if not given, stylo's secondary_set or the
    unlabelled texts. The method is "auto", "nearest", "centroid", "svm" or "shrunken"; naming a metric
    or a weight means "nearest". A text's probabilities sum to 1: they assume that its author is a
    candidate, and `verdict` says "none of these" where that looks false.
    """
    return attribute_case(
        questioned_case(source, label, unknown, method, settings), parse_as("top", parsers.whole(0), top)
    )


def questioned_case(source: Any, label: str, unknown: Any, method: str | None, settings: dict[str, Any]) -> Case:
    case = build_case(source, label, unknown, method, settings, or_unlabelled=True)
    if not len(case.questioned):
        raise TextkinError(
            f"No text is questioned. Give {option('unknown')} a label or a folder, or put them in {STYLO_QUESTIONED}/."
        )
    return case


def judge(case: Case, train: Array, query: Array, calibrated: bool) -> Judgment:
    return (ridge if case.method == "auto" else classic).judge(case, train, query, calibrated)


def recipe_of(case: Case) -> Recipe:
    return case.recipe if case.method == "auto" else case.recipe.resolved()


def attribute_case(case: Case, top: int = 0) -> pd.DataFrame:
    found, names = judge(case, case.known, case.questioned, calibrated=True), case.labels.names
    assert found.probabilities is not None and found.fits_nobody is not None and found.evidence is not None
    ranking = np.argsort(-found.scores, axis=1, kind="stable")[:, : len(case.candidates)]
    rows = []
    for place, (id, order, caution) in enumerate(
        zip(case.ids[case.questioned], ranking.tolist(), cautions(case, ranking[:, 0]), strict=True)
    ):
        verdict = NOBODY if found.fits_nobody[place] else names[order[0]]
        for rank, candidate in enumerate(order[: top or None]):
            words: tuple[list[str], list[str]] = ([], [])
            if rank < EXPLAINED_RANKS:  # the first is set against the second, and the others against the first
                evidence = found.evidence(place, candidate, order[0 if rank else 1])
                words = evidence.strongest(1), evidence.strongest(-1)
            numbers = found.probabilities[place, candidate], verdict, found.scores[place, candidate]
            rows.append((id, rank + 1, names[candidate], *numbers, *words, caution))
    columns = ["document", "rank", "candidate", "probability", "verdict", "score", "for", "against", "caution"]
    return labelled(pd.DataFrame(rows, columns=columns), recipe_of(case), kind="attribute", method=case.method)

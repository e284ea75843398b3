"""`attribute`: rank the candidates for each questioned text."""

from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship import classic, ridge
from textkin.authorship.case import STYLO_QUESTIONED, Case, build_case
from textkin.authorship.cautions import cautions
from textkin.authorship.description import method_of_case
from textkin.authorship.judgment import Judgment
from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
    Unparsed,
)
from textkin.core.method import Method
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts

NOBODY = "none of these"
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

    A text's probabilities sum to 1: they assume that its author is a candidate, and `verdict` says "none of these"
    where that looks false.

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
    case = build_case(source, label, unknown, method, settings, or_unlabelled=True)
    if not len(case.questioned):
        raise TextkinError(
            f"No text is questioned. Give {option('unknown')} a label or a folder, or put them in {STYLO_QUESTIONED}/."
        )
    return case


def judge(case: Case, train: Array, query: Array, calibrated: bool) -> Judgment:
    return (ridge if case.method == "auto" else classic).judge(case, train, query, calibrated)


def attribute_case(case: Case, ran: Method, top: int = 0) -> pd.DataFrame:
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
    return labelled(pd.DataFrame(rows, columns=columns), ran, method=case.method)

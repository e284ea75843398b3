"""`evaluate`: how often a method is right where the answer is known."""

from dataclasses import dataclass
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship import sampling
from textkin.authorship.building import build_case
from textkin.authorship.case import Case
from textkin.authorship.description import method_of_case
from textkin.authorship.judgment import judge
from textkin.authorship.performance import accuracy_interval, calibration_error, class_scores, f1_interval
from textkin.authorship.verification.evaluate import VerificationEvaluation, evaluate_labelled, evaluate_problems
from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.blocks import tracked
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
)
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts
from textkin.exploring.labels import confusion_table

TASKS = parsers.one_of(["attribution", "verification"], {"attribute": "attribution", "verify": "verification"})
LEAVE_ONE_OUT_UP_TO, FOLDS_ABOVE = 150, 10  # works


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Study):
    table: pd.DataFrame  # label, texts, precision, recall, f1
    method: str
    design: str
    texts: int
    accuracy: float
    accuracy_interval: tuple[float, float]
    macro_f1: float
    macro_f1_interval: tuple[float, float]
    calibration_error: float | None
    confusion: pd.DataFrame
    misattributed: pd.DataFrame
    predictions: pd.DataFrame


@door(Stage.MEASURING)
def evaluate(
    source: Texts,
    label: str | None = None,
    *,
    task: str | None = None,
    test: Texts | None = None,
    method: str | None = None,
    folds: int | str | None = None,
    **settings: Unpack[Keywords],
) -> Evaluation | VerificationEvaluation:
    """How often a method finds the right label, or how well `verify` does.

    Terms, scaling and tuning are fitted inside each fold, and the chunks of a work stay together.

    Args:
        source: Anything that `count` takes.
        label: The metadata column to learn.
        task: "attribution", or "verification" for AUC, c@1, Cllr, false yes and false no. That takes PAN problems too.
        test: Labelled texts to score, in place of cross-validation.
        method: As for `attribute`.
        folds: A number, or "loo" to leave out one work at a time, which is the default up to 150 works.

    Example:
        >>> tk.evaluate("examples/letters", "subject", metadata="examples/letters.csv", preset="topic").accuracy
        1.0
    """
    if test is not None and folds is not None:
        unused("folds", why=f"the texts of {option('test')} are scored in place of folds")
        folds = None
    folds = folds if folds is None or str(folds).lower() == "loo" else parse_as("folds", parsers.whole(2), folds)
    if task is not None and parse_as("task", TASKS, task) == "verification":
        if method is not None:
            unused("method", why="verification is tested by its default method")
        if label is None:
            return evaluate_problems(source, test, folds, settings)
        return evaluate_labelled(source, label, test, folds, settings)
    if label is None:
        raise TextkinError(f"evaluate needs to know what to learn. Add {option('label', 'COLUMN')}.")
    case = build_case(source, label, test, method, settings)
    ran = method_of_case(case).finished("evaluate", label=label, test=case.unknown, method=method, folds=folds)
    return evaluate_case(case, ran, folds)


def evaluate_case(case: Case, ran: Method, folds: int | str | None = None) -> Evaluation:
    codes, names = case.labels.codes, case.labels.names
    design, splits = _splits(case, folds)
    is_calibrated = case.method == "auto"  # which costs it little, and the others a round of folds inside each fold
    answers = [_answers(case, train, held, is_calibrated) for train, held in tracked(splits, "Evaluating")]
    order = np.argsort(rows := np.concatenate([held for _, held in splits]))
    rows = rows[order]
    predicted, confidences = (np.concatenate(each)[order] for each in zip(*answers, strict=True))
    truth, works, spelled = codes[rows], case.works[rows], np.array(names, object)
    predictions = pd.DataFrame({"document": case.ids[rows], "label": spelled[truth], "predicted": spelled[predicted]})
    error = None
    if is_calibrated:
        predictions["probability"], error = confidences, calibration_error(confidences, predicted == truth)
    precision, recall, f1 = (each[0] for each in class_scores(truth, predicted, len(names)))
    used = np.union1d(truth, predicted)
    macro_f1, (low, high) = float(f1[used].mean()), f1_interval(truth, predicted, works, len(names), case.recipe.seed)
    table = {
        "label": spelled,
        "texts": np.bincount(truth, minlength=len(names)),
        "precision": precision,
        "recall": recall,
        "f1": f1,
    }
    return Evaluation(
        ran.then(
            f"The method was tested by {design}" + (", and fitted anew each time." if len(splits) > 1 else ".")
        ).seeded(),
        pd.DataFrame(table).iloc[used].reset_index(drop=True),
        case.method,
        design,
        len(rows),
        float((predicted == truth).mean()),
        accuracy_interval(predicted == truth, works),
        macro_f1,
        (min(low, macro_f1), max(high, macro_f1)),
        error,
        confusion_table(names, truth, predicted, "label").iloc[used, used],
        predictions[predicted != truth].reset_index(drop=True),
        predictions,
    )


def _answers(case: Case, train: Array, held: Array, is_calibrated: bool) -> tuple[Array, Array]:
    """The label that each held-out row is given, and its probability. The fold's model is let go."""
    found = judge(case, train, held)
    return found.scores.argmax(axis=1), found.probabilities().max(axis=1) if is_calibrated else np.zeros(len(held))


def _splits(case: Case, folds: int | str | None) -> tuple[str, list[tuple[Array, Array]]]:
    codes, known, title = case.labels.codes, case.known, case.labels.title
    if len(case.questioned) and folds is None:
        held = case.questioned[codes[case.questioned] >= 0]
        if not len(held):
            raise TextkinError(f"No test text has a {title}. Label them, or use attribute to find one.")
        if len(held) < len(case.questioned):
            notice(f"Left out {plural(len(case.questioned) - len(held), 'test text')} with no {title}.")
        if strangers := [case.labels.names[code] for code in np.setdiff1d(codes[held], case.candidates)]:
            notice(f"No known text has these labels, so their test texts count as errors: {listing(strangers)}.")
        return "a test set", [(known, held)]
    if len(case.questioned):
        ids = case.ids[case.questioned]
        notice(f"The folds leave out {plural(len(ids), 'questioned text')}: {listing(ids)}.")
    firsts = known[np.unique(case.works[known], return_index=True)[1]]
    works = np.bincount(codes[firsts])
    if works.max() < 2:
        raise TextkinError(f"No {title} has two works, so none can be found when its one is held out. Add more texts.")
    if lone := [case.labels.names[code] for code in np.flatnonzero(works == 1)]:
        notice(f"These have one work, which counts as an error when it is held out: {listing(lone)}.")
    if folds is None:
        folds = "loo" if len(firsts) <= LEAVE_ONE_OUT_UP_TO else FOLDS_ABOVE
    count = len(firsts) if str(folds).lower() == "loo" else min(parse_as("folds", parsers.whole(2), folds), len(firsts))
    fold_of = sampling.folds(codes[known], case.works[known], count, case.recipe.seed)
    splits = [(known[fold_of != fold], known[fold_of == fold]) for fold in range(count)]
    return "leaving one work out" if count == len(firsts) else f"{count} folds", splits

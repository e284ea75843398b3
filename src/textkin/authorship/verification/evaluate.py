"""How often verification is right where the answer is known."""

from dataclasses import dataclass
from typing import cast

import numpy as np
import pandas as pd

from textkin.authorship import sampling
from textkin.authorship.building import build_case
from textkin.authorship.case import Case
from textkin.authorship.performance import auc, c_at_1, cllr
from textkin.authorship.verification.evidence import NO, UNDECIDED, YES
from textkin.authorship.verification.problem_files import has_problems
from textkin.authorship.verification.verify import method_of_evidence
from textkin.authorship.verification.verify_problems import docket_of
from textkin.authorship.verification.weighing import Weighing
from textkin.core.arrays import Array
from textkin.core.blocks import tracked
from textkin.core.door import unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.method import Method
from textkin.core.notices import notice, noticed
from textkin.core.results import Study
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, corpus_of
from textkin.reading.files import recorded
from textkin.reading.read import Readable, read_alike

TASK, FOLDS = "verification", 5


@dataclass(frozen=True, eq=False, repr=False)
class VerificationEvaluation(Study):
    table: pd.DataFrame  # measure, value
    design: str
    trials: pd.DataFrame  # document, candidate, genuine, log10_lr, verdict
    candidates: pd.DataFrame | None  # the verdicts for each, which may differ much
    auc: float
    c_at_1: float
    cllr: float
    false_yes: float  # the share of strangers' trials
    false_no: float  # the share of genuine ones
    undecided: float


def evaluate_labelled(
    source: Texts, label: str, test: Texts | None, folds: int | str | None, settings: Unparsed
) -> VerificationEvaluation:
    case = build_case(source, label, test, "auto", settings)
    ran = method_of_evidence(case).finished("evaluate", label=label, test=case.unknown, folds=folds, task=TASK)
    design, splits = _splits(case, folds)
    names, codes, parts = np.array(case.labels.names, object), case.labels.codes, []
    for train, held, kinds in tracked(splits, "Evaluating"):
        weighing = Weighing(case, train)
        evidence, is_genuine = weighing.evidence(held), codes[held, None] == weighing.candidates
        rows, columns = np.nonzero(np.isin(is_genuine, kinds))
        trials = {"document": case.ids[held[rows]], "candidate": names[weighing.candidates[columns]]}
        found = {"genuine": is_genuine, "log10_lr": evidence.log10_ratios, "verdict": evidence.verdicts}
        parts.append(pd.DataFrame(trials | {name: values[rows, columns] for name, values in found.items()}))
    ran = ran.then(*weighing.described()[:1], f"Verification was tested by {design}, and fitted anew each time.")
    return _scored(pd.concat(parts, ignore_index=True), design, ran.seeded())


def _splits(case: Case, folds: int | str | None) -> tuple[str, list[tuple[Array, Array, list[bool]]]]:
    """Rows to learn from, rows to try, and whether their genuine trials count, or their others, or both."""
    codes, known = case.labels.codes, case.known
    if len(case.questioned) and folds is None:
        if len(unlabelled := case.ids[case.questioned[codes[case.questioned] < 0]]):
            raise TextkinError(f"These test texts have no {case.labels.title}: {listing(unlabelled)}. Label them.")
        return "a test set", [(known, case.questioned, [True, False])]
    if len(case.candidates) < 3:
        raise TextkinError("To try a stranger against a candidate and an imposter takes three authors. Add another.")
    authors, count = codes[known], len(known) if str(folds).lower() == "loo" else int(folds or FOLDS)
    by_work = sampling.folds(authors, case.works[known], count, case.recipe.seed)
    by_author = sampling.folds(np.zeros_like(authors), authors, max(count, 3), case.recipe.seed)
    splits = [
        (known[fold_of != fold], known[fold_of == fold], [is_genuine])
        for fold_of, is_genuine in ((by_work, True), (by_author, False))
        for fold in np.unique(fold_of)
        if len(np.unique(authors[fold_of != fold])) > 1
    ]
    return f"{len(np.unique(by_work))} folds of works and {len(np.unique(by_author))} of whole authors", splits


def evaluate_problems(
    source: Texts, test: Texts | None, folds: int | str | None, settings: Unparsed
) -> VerificationEvaluation:
    reference = corpus_of(source, settings, "evaluate")
    if not has_problems(reference):
        raise TextkinError(f"evaluate needs {option('label')}, or a folder of PAN problems with a truth.txt.")
    if folds is not None:
        unused("folds", why="each PAN problem is held out by itself")
    docket, ran = docket_of(
        reference if test is None else read_alike(cast(Readable, test), reference.recipe), [reference], reference
    )
    ran = ran.finished("evaluate", test=None if test is None else recorded(test), task=TASK)
    if len(unanswered := [problem.name for problem in docket.problems if problem.answer is None]) == len(
        docket.problems
    ):
        raise TextkinError("The problems have no answers. Add a truth.txt, with a line such as EN001 Y for each.")
    if unanswered:
        notice(f"Left out {plural(len(unanswered), 'problem')} with no answer: {listing(unanswered)}.")
    evidence, method = docket.weighed()
    trials = pd.DataFrame([(each.name, each.answer) for each in docket.problems], columns=["document", "genuine"])
    trials = trials.assign(log10_lr=evidence.log10_ratios, verdict=evidence.verdicts).dropna(ignore_index=True)
    design = "holding each problem out" if test is None else "a test set"
    return _scored(trials.astype({"genuine": bool}), design, ran.then(*method, f"Verification was tested by {design}."))


def _scored(trials: pd.DataFrame, design: str, ran: Method) -> VerificationEvaluation:
    """The two kinds of trial weigh the same, as in PAN's collections."""
    ratios, is_genuine = trials["log10_lr"].to_numpy(), trials["genuine"].to_numpy()
    if is_genuine.all() or not is_genuine.any():
        raise TextkinError(
            "Verification is tested on texts by their candidate and on texts by others, and only one kind is here. "
            "Add more texts of each author."
        )
    rates = _rates(trials)
    right = 1 - rates["undecided"] - (rates["false_yes"] + rates["false_no"]) / 2
    measures = {
        "auc": auc(ratios, is_genuine),
        "c_at_1": c_at_1(right, rates["undecided"]),
        "cllr": cllr(ratios, is_genuine),
    } | rates
    each = trials.groupby("candidate") if "candidate" in trials else ()
    candidates = pd.DataFrame([{"candidate": name} | _counts(own) for name, own in each]) if each else None
    table = pd.DataFrame({"measure": list(measures), "value": list(measures.values())})
    return VerificationEvaluation(
        ran.then(summary="verification"), table, design, trials, candidates, notices=noticed(), **measures
    )


def _rates(trials: pd.DataFrame) -> dict[str, float]:
    genuine, strangers = trials["verdict"][trials["genuine"]], trials["verdict"][~trials["genuine"]]
    return {
        "false_yes": float((strangers == YES).mean()),
        "false_no": float((genuine == NO).mean()),
        "undecided": float((genuine == UNDECIDED).mean() + (strangers == UNDECIDED).mean()) / 2,
    }


def _counts(trials: pd.DataFrame) -> dict[str, int]:
    genuine, strangers = trials["verdict"][trials["genuine"]].tolist(), trials["verdict"][~trials["genuine"]].tolist()
    own = {"own_texts": len(genuine), "true_yes": genuine.count(YES), "false_no": genuine.count(NO)}
    return own | {"other_texts": len(strangers), "true_no": strangers.count(NO), "false_yes": strangers.count(YES)}

"""An authorship method in words."""

from dataclasses import replace

from textkin.authorship.case import Case
from textkin.authorship.scorers.views import LENGTHS, has_four_views
from textkin.core.method import Method
from textkin.core.notices import silenced
from textkin.core.settings import Stage
from textkin.core.wording import plural
from textkin.weighting.weigh import fit

_FOUR_VIEWS = (
    "Each was seen in four ways: as words and punctuation with their case, as pairs of them, as character 4-grams, "
    "and as runs of one to four words with long words masked."
)
_CLASSIFIERS = {
    "auto": "ridge regression",
    "nearest": "their nearest known text",
    "centroid": "the nearest centroid",
    "svm": "a linear support vector machine",
    "shrunken": "nearest shrunken centroids",
}


def features_of(case: Case) -> Method:
    """The method up to what the classifier sees."""
    if case.method == "auto":
        method = case.counted.using(case.recipe, Stage.SELECTING)
        if case.corpus is not None and not case.recipe.chunk:
            lengths = ", ".join(f"{length:,}" for length in LENGTHS[:-1]) + f" or {LENGTHS[-1]:,}"
            method = method.then(f"They were cut into passages of {lengths} words, as suited the text to be judged.")
        return replace(method, is_tokenized=False).then(_FOUR_VIEWS) if has_four_views(case) else method
    with silenced():
        space = fit(case.counts.take(case.known))
    own = space.ran if case.method in ("nearest", "centroid") else space.weighed
    idle = dict.fromkeys(("metric", "p"), f"the {case.method} method measures no distances") | dict(own.idle)
    used = {**case.counted.used, **own.used}
    return replace(case.counted, used=used, idle=idle, steps=own.steps, summary=own.summary, metric=own.metric)


def method_of_case(case: Case) -> Method:
    method, candidates = features_of(case), plural(len(case.candidates), "candidate")
    return method.then(
        f"They were assigned to {candidates} ({case.labels.title}) by {_CLASSIFIERS[case.method]} (method "
        f"{case.method}). Terms and weights were learned from the known texts alone.",
        summary=", ".join(filter(None, [f"method {case.method}", method.summary])),
    )

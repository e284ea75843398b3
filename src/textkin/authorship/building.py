"""A case that is ready to be judged."""

from textkin.authorship.case import Case, gather_case, require_candidates
from textkin.authorship.repeats import without_repeats
from textkin.core.keywords import Unparsed
from textkin.counting.count import Texts


def build_case(
    source: Texts,
    label: str,
    unknown: Texts | None,
    method: str | None,
    settings: Unparsed,
    or_unlabelled: bool = False,
) -> Case:
    case = without_repeats(gather_case(source, label, unknown, method, settings, or_unlabelled))
    require_candidates(case)
    return case

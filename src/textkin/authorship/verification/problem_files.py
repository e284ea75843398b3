"""PAN's layout: a folder for each problem, with known*.txt and unknown.txt, and the answers in truth.txt."""

import re
from dataclasses import dataclass

from textkin.core.errors import TextkinError
from textkin.core.inputs import file_name
from textkin.core.wording import listing
from textkin.reading.corpus import Corpus

_ROLE = re.compile(r"(?:(.*)/)?(known|unknown|truth)[^/]*", re.IGNORECASE)
_ANSWERS = dict.fromkeys(["y", "yes", "true", "1"], True) | dict.fromkeys(["n", "no", "false", "0"], False)


@dataclass(frozen=True)
class Problem:
    name: str
    known: tuple[int, ...]  # rows
    unknown: int
    answer: bool | None = None

    @property
    def texts(self) -> set[int]:
        return {*self.known, self.unknown}


def roles_in(corpus: Corpus) -> dict[str, dict[str, list[int]]]:
    """For each folder, the rows of its known and unknown texts and of its answers. Other texts have the role ""."""
    roles: dict[str, dict[str, list[int]]] = {}
    for row, id in enumerate(corpus.ids):
        found = _ROLE.fullmatch(str(id))
        folder, role = (found[1] or "", found[2].lower()) if found else (str(id).rpartition("/")[0], "")
        roles.setdefault(folder, {}).setdefault(role, []).append(row)
    return roles


def has_problems(corpus: Corpus) -> bool:
    return any({"known", "unknown"} <= own.keys() for own in roles_in(corpus).values())


def problems_in(corpus: Corpus) -> list[Problem]:
    roles, whole = roles_in(corpus), file_name(next(iter(corpus.inputs.sources), "the problems"))
    answers = {
        f"{folder}/{name}".lstrip("/").casefold(): answer
        for folder, own in roles.items()
        for row in own.get("truth", [])[:1]
        for name, answer in _answers(corpus.text(corpus.ids[row]), f"{folder or whole}/truth.txt")
    }
    problems = []
    for folder, own in roles.items():
        if own.keys() & {"known", "unknown"}:
            if len(own.get("unknown", [])) != 1 or "known" not in own:
                raise TextkinError(
                    f"{folder or whole} must have one unknown.txt, and a known*.txt or more. Mend it, or move it away."
                )
            problems.append(
                Problem(folder or whole, tuple(own["known"]), own["unknown"][0], answers.get(folder.casefold()))
            )
    if answers and all(problem.answer is None for problem in problems):
        raise TextkinError(f"The truth.txt of {whole} names none of its problems, but {listing(answers, 3)}. Mend it.")
    return problems


def _answers(text: str, origin: str) -> list[tuple[str, bool]]:
    answers = []
    lines = [line.strip() for line in text.replace('"', "").splitlines() if line.strip(" \t,;")]
    for number, line in enumerate(lines):
        found = re.fullmatch(r"(.+?)[\s,;]+(\w+)[\s,;]*", line)
        if found and found[2].lower() in _ANSWERS:
            answers.append((found[1], _ANSWERS[found[2].lower()]))
        elif number:  # the first may be a heading
            raise TextkinError(f"{origin} has the line {line[:40]!r}. Write a problem's name and then Y or N.")
    return answers

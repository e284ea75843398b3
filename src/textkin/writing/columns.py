"""An alignment in two columns of plain text."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich.cells import cell_len, chop_cells, set_cell_size

from textkin.borrowing.passages import DIFFERENT, MOVED, NEAR, Run, without_trail
from textkin.core.wording import printable

LEGEND = "[Words] differ; {words} differ only a little, as in spelling or ending; <words> are in both, but moved."
_BRACKETS = {DIFFERENT: ("[", "]"), NEAR: ("{", "}"), MOVED: ("<", ">")}
_RULE = " │ "


def side_by_side(headings: Sequence[str], runs: list[Run], width: int) -> Iterator[str]:
    """A line ends in both columns when either is full, so that they stay level."""
    half = max((width - len(_RULE)) // 2, 20)
    lines = [*zip_longest(*(chop_cells(printable(each), half) for each in headings), fillvalue=""), ("─" * half,) * 2]
    left = right = ""
    for run in runs:
        for word, other in zip_longest(
            *(_words(run.kind, text, half) for text in (run.text, run.other_text)), fillvalue=""
        ):
            if max(cell_len((left + word).rstrip()), cell_len((right + other).rstrip())) > half:
                lines.append((left, right))
                left = right = ""
            left, right = left + word, right + other
    for one, another in [*lines, (left, right)]:
        yield f"{set_cell_size(one.strip(), half)}{_RULE}{another.strip()}".rstrip()


def _words(kind: str, text: str, width: int) -> list[str]:
    """Each with the space after it. What is too long for a line, as Chinese is, comes in parts."""
    if kind in _BRACKETS and text:
        (opening, closing), (words, after) = _BRACKETS[kind], without_trail(text)
        text = f"{opening}{words}{closing}{after}"
    spaced = re.findall(r"\S+ ?", printable(re.sub(r"\s+", " ", text)))
    return [part for word in spaced for part in (chop_cells(word, 8) if cell_len(word) > width else [word])]

"""The lines that a printer repeats on every page."""

import re
from collections import Counter

from textkin.reading.remarks import Note

RUNNING_LINES_LEFT_OUT = Note("left out", "running heads and page numbers are left out")
_EDGE = 2  # lines
_FEWEST_PAGES, _LEAST_SHARE = 3, 0.3  # left and right pages may have heads of their own


def without_running_lines(pages: list[str]) -> tuple[list[str], list[Note]]:
    """Running heads, feet and page numbers: lines at a page's edge that recur on many pages, but for their numbers."""
    split = [page.strip().split("\n") if page.strip() else [] for page in pages]
    counts = Counter(key for lines in split for key in {_key(line) for line in lines[:_EDGE] + lines[-_EDGE:]})
    least = max(_FEWEST_PAGES, _LEAST_SHARE * sum(map(bool, split)))
    running = {key for key, count in counts.items() if count >= least}
    for lines in split if running else ():
        for end in (0, -1):
            for _ in range(_EDGE):
                if lines and _key(lines[end]) in running:
                    lines.pop(end)
    if not running or not any(split):  # then they are all that it has
        return pages, []
    return list(map("\n".join, split)), [RUNNING_LINES_LEFT_OUT]


def _key(line: str) -> str:
    return re.sub(r"\d+", "0", line.strip())

"""Which texts have the words of a search. The page says what to look for, as it does offline."""

import re
import unicodedata

import numpy as np
import regex

from textkin.core.blocks import slices, tracked
from textkin.core.errors import TextkinError
from textkin.counting.counts import Counts
from textkin.counting.row_texts import row_reader

_LIGATURES = {"œ": "oe", "æ": "ae", "ß": "ss", "ø": "o", "ł": "l", "đ": "d", "’": "'"}
_ACCENT_OR_LIGATURE = re.compile(f"[\u0300-\u036f{''.join(_LIGATURES)}]")
_TEXTS_A_STEP = 2000


def folded_texts(counts: Counts) -> list[str]:
    """As `folded` of the page's dom.js."""
    texts = row_reader(counts, "To search the texts, textkin")(np.arange(len(counts)))
    plain = (unicodedata.normalize("NFKD", text.lower()) for text in texts)
    return [_ACCENT_OR_LIGATURE.sub(lambda found: _LIGATURES.get(found[0], ""), text) for text in plain]


def holders(texts: list[str], patterns: list[str]) -> list[int]:
    """The texts that match every pattern."""
    try:
        searches = [regex.compile(pattern).search for pattern in patterns]
    except regex.error:
        raise TextkinError("This is no search. Reload the page.") from None
    found = []
    for part in tracked(slices(len(texts), _TEXTS_A_STEP), "Searching") if searches else ():
        rows = list(range(len(texts))[part])
        for search in searches:
            rows = [row for row in rows if search(texts[row])]
        found += rows
    return found

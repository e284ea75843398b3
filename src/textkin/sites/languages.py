"""Which language each post is in."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from textkin.core.languages import LANGUAGES
from textkin.counting.counts import Counts
from textkin.counting.function_words import function_words

_FEWEST_WORDS, _LEAST_SHARE, _LEAD = 4, 0.15, 2  # of function words, for a text to show its language


def languages_of(counts: Counts, declared: Sequence[str]) -> list[str]:
    """A site that names several is believed. Else the words tell, and where they cannot, the commonest holds."""
    tags = [tag.strip().lower().replace("_", "-") for tag in declared]
    in_folders = [_language_folder(str(id)) for id in counts.metadata.index]
    if len(set(tags) - {""}) < 2 <= len(set(in_folders) - {""}):
        tags = [folder or tag for folder, tag in zip(in_folders, tags, strict=True)]
    named = set(tags) - {""}
    # A plain en is the site's en-us, unless it has en-gb too.
    regions = Counter(tag.partition("-")[0] for tag in named if "-" in tag)
    tags = [tag if regions[tag.partition("-")[0]] > 1 else tag.partition("-")[0] for tag in tags]
    is_believed = len(set(tags)) > 1
    shown = _shown_by_words(counts)
    open_rows = [row for row, tag in enumerate(tags) if not (tag and is_believed)]
    usual = Counter(shown[row] for row in open_rows if shown[row]).most_common(1)
    for row in open_rows:
        tags[row] = shown[row] or (usual[0][0] if usual else tags[row])
    return tags


def _language_folder(id: str) -> str:
    """As in fr/posts/rye."""
    return next((part for part in id.lower().split("/")[:-1] if re.sub(r"-\w\w$", "", part) in LANGUAGES), "")


def _shown_by_words(counts: Counts) -> list[str]:
    """Blank for a text with too few function words, or with those of two languages."""
    column = {term: place for place, term in enumerate(counts.terms)}
    is_listed = np.zeros((len(column), len(function_words())), np.float32)
    for language, words in enumerate(function_words().values()):
        is_listed[[column[word] for word in words if word in column], language] = 1
    listed = np.flatnonzero(is_listed.any(axis=1))
    matrix, is_listed = counts.matrix[:, listed], is_listed[listed]
    found, distinct = matrix @ is_listed, matrix.astype(bool) @ is_listed
    best = found.argmax(axis=1)
    most = found.max(axis=1)
    is_shown = (distinct.max(axis=1) >= _FEWEST_WORDS) & (most >= _LEAST_SHARE * counts.lengths)
    usual = np.bincount(best[is_shown], minlength=1).argmax()
    is_shown &= (best == usual) | (most >= _LEAD * found[:, usual])
    codes = list(function_words())
    return [codes[own] if shown else "" for own, shown in zip(best.tolist(), is_shown.tolist(), strict=True)]

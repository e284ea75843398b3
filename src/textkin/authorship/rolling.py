"""`rolling`: attribute a window that slides along one text."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.authorship.attribute import NOBODY, judge, questioned_case, recipe_of
from textkin.authorship.case import build_case
from textkin.core import parsers
from textkin.core.errors import TextkinError
from textkin.core.notices import silenced
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Reading, Stage
from textkin.core.wording import listing, option
from textkin.counting.count import as_counts
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.documents import Document
from textkin.tokenizing.tokens import words_of
from textkin.weighting.space import unweighed

MOST_WINDOWS = 5000


@takes_settings(Stage.MEASURING)
def rolling(
    source: Any,
    label: str,
    unknown: Any = None,
    *,
    window: int = 2000,
    step: int | None = None,
    method: str | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Each candidate's probability in each window of one questioned text, which `attribute`'s `unknown` names.

    `start` and `end` count words from 1. The step is a quarter of the window if not given.
    """
    window = parse_as("window", parsers.whole(1), window)
    step = max(window // 4, 1) if step is None else parse_as("step", parsers.whole(1), step)
    counts = as_counts(unweighed(source), settings)
    if counts.recipe.chunk:
        raise TextkinError(f"rolling cuts the text itself. Leave out {option('chunk')}, and give {option('window')}.")
    whole = questioned_case(counts, label, unknown, method, {})
    if whole.corpus is None:
        raise TextkinError("rolling needs the texts themselves, and this source has none. Give their folder.")
    if len(whole.questioned) > 1:
        raise TextkinError(
            f"rolling follows one text, and these are several: {listing(whole.ids[whole.questioned])}. Name one."
        )
    name = whole.ids[whole.questioned[0]]
    tokens = words_of(counts.recipe.counting, whole.corpus.documents[whole.questioned[0]].utf8())
    words = len(tokens.word_starts)
    starts = np.unique([*range(0, max(words - window, 0), step), max(words - window, 0)])
    if len(starts) > MOST_WINDOWS:
        raise TextkinError(
            f"That makes {len(starts):,} windows, and the limit is {MOST_WINDOWS:,}. Give a larger {option('step')}."
        )
    ends = np.minimum(starts + window, words)
    cuts = np.append(tokens.word_starts, len(tokens.text))
    documents = [
        Document(f"{start:012}", tokens.text[cuts[start] : cuts[end]].decode(), Reading())
        for start, end in zip(starts, ends, strict=True)
    ]
    windows = Corpus(pd.DataFrame(index=id_index([each.id for each in documents])), counts.recipe, documents)
    known = counts.take(np.flatnonzero(counts.metadata.index.isin(whole.ids[whole.known])))
    with silenced():
        case = build_case(known, label, windows, method, {})
        found = judge(case, case.known, case.questioned, calibrated=True)
    assert found.probabilities is not None and found.fits_nobody is not None
    kept, names = starts.searchsorted(case.ids[case.questioned].astype(int)), np.array(case.labels.names, object)
    best = names[found.scores.argmax(axis=1)]
    table = pd.DataFrame(
        {
            "start": starts[kept] + 1,
            "end": ends[kept],
            "candidate": best,
            "probability": found.probabilities.max(axis=1),
        }
    )
    table["verdict"] = np.where(found.fits_nobody, NOBODY, best)
    each = pd.DataFrame(
        found.probabilities[:, case.candidates], columns=[f"p_{name}" for name in names[case.candidates]]
    )
    return labelled(pd.concat([table, each], axis=1), recipe_of(case), kind="rolling", document=str(name))

"""`rolling`: attribute a window that slides along one text."""

from typing import Unpack

import numpy as np
import pandas as pd

from textkin.authorship.attribute import questioned_case
from textkin.authorship.building import build_case
from textkin.authorship.description import method_of_case
from textkin.authorship.judgment import judge
from textkin.authorship.repeats import repeats
from textkin.authorship.verdicts import decide
from textkin.core import parsers
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Keywords,
)
from textkin.core.notices import notice, silenced
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Reading, Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, as_counts
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.documents import Document
from textkin.reading.sections import section_at, sections_of
from textkin.tokenizing.tokens import words_of

MOST_WINDOWS = 5000


@door(Stage.MEASURING)
def rolling(
    source: Texts,
    label: str,
    unknown: Texts | None = None,
    *,
    window: int = 2000,
    step: int | None = None,
    method: str | None = None,
    sections: str | None = None,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """Each candidate's probability in each window of one questioned text. `start` and `end` count words from 1.

    Args:
        source: Anything that `read` takes, or what was made from it.
        label: The metadata column whose values are the candidates.
        unknown: The one questioned text, as for `attribute`.
        window: How many words a window has.
        step: How many words lie between two windows' starts. A quarter of a window, if not given.
        method: As for `attribute`.
        sections: As for `changepoints`.

    Example:
        >>> letters = tk.read("examples/letters", metadata="examples/letters.csv")
        >>> tk.rolling(letters, "subject", "storm", window=60, step=30, preset="topic")["start"][:2].tolist()
        [1, 31]
    """
    window = parse_as("window", parsers.whole(1), window)
    step = max(window // 4, 1) if step is None else parse_as("step", parsers.whole(1), step)
    counts = as_counts(source, settings)
    if counts.recipe.chunk:
        raise TextkinError(f"rolling cuts the text itself. Leave out {option('chunk')}, and give {option('window')}.")
    whole = questioned_case(counts, label, unknown, method, {})
    if whole.corpus is None:
        raise TextkinError("rolling needs the texts themselves, and this source has none. Give their folder.")
    if len(whole.questioned) > 1:
        raise TextkinError(
            f"rolling follows one text, and these are several: {listing(whole.ids[whole.questioned])}. Name one."
        )
    ran = method_of_case(whole).finished(
        "rolling", label=label, unknown=whole.unknown, window=window, step=step, method=method, sections=sections
    )
    name = whole.ids[whole.questioned[0]]
    document = whole.corpus.documents[whole.works[whole.questioned[0]]]
    tokens = words_of(counts.recipe.counting, document.utf8())
    parts = sections_of(document, tokens.text, tokens.word_starts, sections)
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
        found = judge(case, case.known, case.questioned)
        probabilities = found.probabilities()
    decided = decide(case, found.scores, probabilities)
    if repeated := repeats(case):
        originals = sorted({str(original) for _, original in repeated.values()})
        notice(f"Left undecided: {plural(len(repeated), 'window')} with much that is also in {listing(originals)}.")
    kept, names = starts.searchsorted(case.ids[case.questioned].astype(int)), np.array(case.labels.names, object)
    best = names[found.scores.argmax(axis=1)]
    table = pd.DataFrame(
        {
            "start": starts[kept] + 1,
            "end": ends[kept],
            "candidate": best,
            "probability": probabilities.max(axis=1),
        }
    )
    table["verdict"] = decided.verdicts
    each = pd.DataFrame(probabilities[:, case.candidates], columns=[f"p_{name}" for name in names[case.candidates]])
    if parts:
        each["section"] = [section_at(parts, middle) for middle in (table["start"] + table["end"]) // 2]
    ran = ran.then(
        f"{name} was judged in windows of {plural(min(window, words), 'word')}, {step:,} apart.", *decided.method
    )
    return labelled(pd.concat([table, each], axis=1), ran, document=str(name), sections=parts)

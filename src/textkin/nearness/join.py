"""Neighbors as a match of two tables: every new text has a row, and both texts are shown."""

import numpy as np
import pandas as pd

from textkin.core.notices import notice
from textkin.core.wording import plural, with_ids
from textkin.counting.counts import Counts
from textkin.counting.row_texts import row_reader

MOST_CHARACTERS = 2000  # of a text in a cell


def as_join(matches: pd.DataFrame, new: Counts, known: Counts) -> pd.DataFrame:
    texts = {"document_text": _texts(new, new.metadata.index), "neighbor_text": _texts(known, matches["neighbor"])}
    matches = matches.rename(columns={name: f"neighbor_{name}" for name in texts})
    # A whole number must not become a float for having a gap beside it.
    gapped = {name: "Int64" for name, kind in matches.dtypes.items() if kind.kind in "iu" and name != "document"}
    matches = matches.astype(gapped | {"document": new.metadata.index.dtype})
    joined = pd.DataFrame({"document": new.metadata.index}).merge(matches, "left", "document")
    if len(unmatched := joined["document"][joined["neighbor"].isna()]):
        notice(f"No match for {len(unmatched):,} of {plural(len(new), 'text')}, {with_ids(unmatched)}.")
    after = list(joined.columns).index("percentile") + 1
    for place, (name, own) in enumerate(texts.items(), after):
        joined.insert(place, name, joined[name.removesuffix("_text")].map(own).astype("str"))
    return joined


def _texts(counts: Counts, ids: pd.Index | pd.Series) -> dict[object, str]:
    if counts.corpus is None:
        return {}
    rows = np.unique(counts.metadata.index.get_indexer(ids))
    texts = (text.strip() for text in row_reader(counts, "A match")(rows))
    cut = (text if len(text) <= MOST_CHARACTERS else text[:MOST_CHARACTERS] + "…" for text in texts)
    return dict(zip(counts.metadata.index[rows], cut, strict=True))

"""How much of each text is in each other."""

import numpy as np
import pandas as pd

from textkin.borrowing.search import Found, texts_of
from textkin.borrowing.shelf import Shelf
from textkin.core.arrays import Array


def pairs_table(found: Found, edges: Array, shelf: Shelf) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each pair, and the same as the edges of a network. The gaps within a passage do not count."""
    texts = texts_of(found.boxes, edges)
    keys, pair_of_passage, passages = np.unique(texts @ [len(edges), 1], return_inverse=True, return_counts=True)
    texts, pairs = np.column_stack(np.divmod(keys, len(edges))), pair_of_passage[found.passage_of_stretch]
    words = np.column_stack([_covered(found.stretches[:, side : side + 2], pairs, len(keys)) for side in (0, 2)])
    order = np.lexsort((keys, -words.min(axis=1)))
    lengths = np.diff(found.boxes)[:, 0::2].sum(axis=1)
    same = (
        2
        * np.bincount(pair_of_passage, found.agreements[:, 0] + found.agreements[:, 2])
        / np.bincount(pair_of_passage, lengths)
    )
    texts, words, passages, same = texts[order], words[order], passages[order], same[order]
    shares = words / np.diff(edges)[texts]
    table = pd.DataFrame(
        {
            "document": shelf.ids[texts[:, 0]],
            "other": shelf.ids[texts[:, 1]],
            "share": shares[:, 0],
            "other_share": shares[:, 1],
            "same": same,
            "words": words[:, 0],
            "other_words": words[:, 1],
            "passages": passages,
        }
    )
    ends = {"Source": shelf.labels[texts.ravel()], "Target": shelf.labels[texts[:, ::-1].ravel()]}
    return table.infer_objects(), pd.DataFrame({**ends, "Weight": shares.ravel(), "Type": "directed"}).infer_objects()


def _covered(spans: Array, pairs: Array, count: int) -> Array:
    """For each pair, how many positions its spans hold, each counted once."""
    apart = spans + (pairs << 32)[:, None]
    order = np.argsort(apart[:, 0])
    starts, ends = apart[order].T
    reached = np.maximum.accumulate(ends)
    added = reached - np.maximum(starts, np.append(0, reached[:-1]))
    return np.bincount(pairs[order], added, count).astype(int)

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
    texts, (owners, starts, ends) = np.column_stack(np.divmod(keys, len(edges))), found.spans.T
    is_others = (found.boxes[owners, 2] <= starts) & (starts < found.boxes[owners, 3])
    words = _covered(found.spans[:, 1:], 2 * pair_of_passage[owners] + is_others, 2 * len(keys)).reshape(-1, 2)
    order = np.lexsort((keys, -words.min(axis=1)))
    agreeing = 2 * np.column_stack([np.bincount(pair_of_passage, counts) for counts in found.agreements.T])
    lengths = np.bincount(pair_of_passage[owners], ends - starts, len(keys))
    same = agreeing / np.maximum(lengths, agreeing.sum(axis=1))[:, None]  # a word in a gap may agree by chance
    texts, words, passages, same = texts[order], words[order], passages[order], same[order]
    shares = words / np.diff(edges)[texts]
    table = pd.DataFrame(
        {
            "document": shelf.ids[texts[:, 0]],
            "other": shelf.ids[texts[:, 1]],
            "share": shares[:, 0],
            "other_share": shares[:, 1],
            "words": words[:, 0],
            "other_words": words[:, 1],
            "passages": passages,
            **dict(zip(("same", "near", "moved"), same.T, strict=True)),
        }
    )
    nodes = {"Source": shelf.labels[texts.ravel()], "Target": shelf.labels[texts[:, ::-1].ravel()]}
    return table.infer_objects(), pd.DataFrame({**nodes, "Weight": shares.ravel(), "Type": "directed"}).infer_objects()


def _covered(spans: Array, pairs: Array, count: int) -> Array:
    """For each side of each pair, how many positions its spans hold, each counted once."""
    apart = spans + (pairs << 32)[:, None]
    order = np.argsort(apart[:, 0])
    starts, ends = apart[order].T
    reached = np.maximum.accumulate(ends)
    added = reached - np.maximum(starts, np.append(0, reached[:-1]))
    return np.bincount(pairs[order], added, count).astype(int)

"""The similarity of two texts' meanings, split among the pairs of their passages."""

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, require_memory
from textkin.core.errors import TextkinError
from textkin.core.wording import option
from textkin.counting.row_texts import row_reader
from textkin.measuring.measure import Measure
from textkin.weighting.meaning import VectorEncoder
from textkin.weighting.space import Space


def require_passages(encoder: VectorEncoder, space: Space) -> None:
    if encoder.embedder is None:
        raise TextkinError(
            f"Your own vectors stand for whole texts, and cannot say why two are alike. For the words that they share, "
            f"leave out {option('vector_column')}, or with an index give {option('preset', 'topic')}."
        )
    if space.measure.metric.prepare != "unit" or not space.measure.is_cosine:
        raise TextkinError(f"Only a cosine can be split among passages. Leave out {option('metric')}.")


def by_passages(encoder: VectorEncoder, space: Space, rows: Array, similarity: float) -> pd.DataFrame:
    """A text's vector is a weighted sum of its passages', so the product of two is a sum over pairs of passages."""
    assert encoder.embedder is not None
    texts, measure = row_reader(space.counts, "To explain meaning, textkin")(rows), space.measure
    embedded = encoder.embedder.embed(texts, space.recipe.running)
    passages = pd.DataFrame(
        [(number, texts[number][start:end], start, end) for number, start, end, _ in embedded.passages],
        columns=["text", "passage", "start", "end"],
    )
    a, b = (np.flatnonzero(passages["text"] == number) for number in (0, 1))
    require_memory((len(a), len(b)), f"Compare parts of the texts with {option('chunk')}.", cell_bytes=160)
    shares = embedded.shares.sum(axis=0)
    products = _products(measure, embedded.vectors[a], embedded.vectors[b])
    weights = np.outer(shares[a], shares[b])
    wholes = embedded.shares @ embedded.vectors
    contributions = products * weights / np.sqrt(_products(measure, wholes, wholes).diagonal().prod())
    # The texts' vectors are stored rounded, and may come from another processor.
    contributions += weights * (similarity - contributions.sum())
    sizes = np.sqrt(np.einsum("ij,ij->i", embedded.vectors, embedded.vectors) - _along(measure, embedded.vectors) ** 2)
    order = np.argsort(-contributions.ravel(), kind="stable")
    own, other = a[order // len(b)], b[order % len(b)]
    columns = {
        "contribution": contributions.ravel()[order],
        "similarity": (products.ravel()[order] / (sizes[own] * sizes[other])).clip(-1, 1),
    }
    for name in ("passage", "start", "end"):
        values = passages[name].to_numpy(object if name == "passage" else int)
        # As objects, a passage is held once, however many pairs it is in.
        columns |= {
            f"{name}_{side}": pd.Series(values[at], dtype=values.dtype) for side, at in (("a", own), ("b", other))
        }
    return pd.DataFrame(columns)


def _products(measure: Measure, a: Array, b: Array) -> Array:
    return a @ b.T - np.outer(_along(measure, a), _along(measure, b))


def _along(measure: Measure, vectors: Array) -> Array:
    return np.zeros(len(vectors)) if measure.axis is None else vectors @ measure.axis

"""The table of weights. Each is a choice of steps, which `weighting.scaling` carries out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weight:
    within: str  # from a term's count in one text
    idf: str | None = None  # from the number of texts that hold the term
    standardize: bool = False
    clip: float | None = None
    damp: bool = False
    unit_length: bool = False


WEIGHTS = {
    "count": Weight("count"),
    "binary": Weight("presence"),
    "relative": Weight("percent"),
    "sqrt": Weight("root-frequency"),
    "zscore": Weight("frequency", standardize=True),
    "zscore-damped": Weight("root-frequency", standardize=True, clip=3, damp=True),
    "tfidf": Weight("share", "plain"),
    "tfidf-log": Weight("log", "plain"),
    "tfidf-smooth": Weight("share", "smooth"),
    "tfidf-shared": Weight("log", "shared", unit_length=True),
    "bm25": Weight("saturated", "bm25"),
}

"""The table of weights. Each is a choice of steps, which `weighting.scaling` carries out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Weight:
    description: str
    within: str  # from a term's count in one text
    idf: str | None = None  # from the number of texts that hold the term
    standardize: bool = False
    clip: float | None = None
    damp: bool = False
    unit_length: bool = False
    favors_bursts: bool = False  # lifts the terms that gather in fewer texts than chance would put them in
    centers: bool = False  # a cosine of it leaves out what all texts have in common


WEIGHTS = {
    "count": Weight("raw values", "count"),
    "binary": Weight("present or absent", "presence"),
    "relative": Weight("percentages of the text", "percent"),
    "sqrt": Weight("square roots of relative frequencies", "root-frequency"),
    "zscore": Weight("z-scores of relative frequencies", "frequency", standardize=True),
    "zscore-damped": Weight(
        "z-scores of root frequencies, clipped at ±3",
        "root-frequency",
        standardize=True,
        clip=3,
        damp=True,
    ),
    "tfidf": Weight("tf-idf (count / length × ln(N / df))", "share", "plain"),
    "tfidf-log": Weight("log-scaled tf-idf ((1 + ln count) × ln(N / df))", "log", "plain"),
    "tfidf-smooth": Weight("smoothed tf-idf (count / length × (1 + ln((N + 1) / (df + 1))))", "share", "smooth"),
    "tfidf-shared": Weight(
        "log-scaled, smoothed tf-idf, halved for terms of one text alone, in vectors of unit length",
        "log",
        "shared",
        unit_length=True,
    ),
    "tfidf-balanced": Weight(
        "tf-idf of rates (ln(1 + 4000 count / (length + 1000)) × (1 + ln((N + 1) / (df + 1)))), raised for terms "
        "that come in bursts and halved for terms of one text alone, in vectors of unit length",
        "log-rate",
        "balanced",
        unit_length=True,
        favors_bursts=True,
        centers=True,
    ),
    "bm25": Weight("BM25 (k1 = 1.2, b = 0.75)", "saturated", "bm25"),
}

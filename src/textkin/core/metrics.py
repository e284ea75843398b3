"""The table of metrics.

A metric prepares each row, sums a kernel over the terms of two rows, and finishes the sum. The steps are
named here and carried out in `measuring`, so that help and settings can use the table without loading Numba.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal


class Kernel(IntEnum):
    """What one term adds, given its values a and b in two rows."""

    ABSOLUTE = 0  # |a − b|
    SQUARE = 1  # (a − b)²
    POWER = 2  # |a − b|^p
    LARGEST = 3  # |a − b|, keeping the largest in place of the sum
    CANBERRA = 4  # |a − b| / (|a| + |b|)
    DIVERGENCE = 5  # ½ a ln(a / m) + ½ b ln(b / m), where m = (a + b) / 2
    PRODUCT = 6  # a b: the fast way to SQUARE


@dataclass(frozen=True)
class Metric:
    title: str
    kernel: Kernel
    prepare: str = "nothing"
    finish: str = "sum"
    # A Delta brings its own weighting in place of a preset's.
    delta: Literal["zscores", "frequencies"] | None = None
    needs_amounts: bool = False  # negative values have no meaning for it


METRICS = {
    "cosine": Metric("cosine distance", Kernel.SQUARE, "unit", "cosine"),
    "angular": Metric("angular distance", Kernel.SQUARE, "unit", "angle"),
    "correlation": Metric("correlation distance", Kernel.SQUARE, "centered", "cosine"),
    "manhattan": Metric("Manhattan distance", Kernel.ABSOLUTE),
    "euclidean": Metric("Euclidean distance", Kernel.SQUARE, finish="root"),
    "sqeuclidean": Metric("squared Euclidean distance", Kernel.SQUARE),
    "chebyshev": Metric("Chebyshev distance", Kernel.LARGEST),
    "minkowski": Metric("Minkowski distance", Kernel.POWER),
    "canberra": Metric("Canberra distance", Kernel.CANBERRA),
    "jaccard": Metric("Jaccard distance", Kernel.SQUARE, "presence", "overlap"),
    "minmax": Metric("min-max distance", Kernel.ABSOLUTE, "amounts", "overlap", needs_amounts=True),
    "jensen-shannon": Metric(
        "Jensen-Shannon distance", Kernel.DIVERGENCE, "shares", "jensen-shannon", needs_amounts=True
    ),
    "hellinger": Metric("Hellinger distance", Kernel.SQUARE, "root-shares", "hellinger", needs_amounts=True),
    "burrows": Metric("Burrows's Delta", Kernel.ABSOLUTE, "per-term", delta="zscores"),
    "argamon": Metric("Argamon's Delta", Kernel.SQUARE, "per-term", "root", delta="zscores"),
    "eder": Metric("Eder's Delta", Kernel.ABSOLUTE, "by-rank", delta="zscores"),
    "cosine-delta": Metric("Cosine Delta", Kernel.SQUARE, "unit", "cosine", delta="zscores"),
    "eder-simple": Metric("Eder's Simple distance", Kernel.ABSOLUTE, "roots", delta="frequencies", needs_amounts=True),
    "entropy": Metric("entropy distance", Kernel.ABSOLUTE, "by-entropy", delta="frequencies", needs_amounts=True),
}

# What SciPy and stylo call them.
METRIC_ALIASES = {
    "cityblock": "manhattan",
    "squared-euclidean": "sqeuclidean",
    "delta": "burrows",
    "wurzburg": "cosine-delta",
    "simple": "eder-simple",
}

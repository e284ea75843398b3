"""Presets: names for settings that were chosen by measurement (docs/presets.md)."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "topic": {"weight": "tfidf-balanced", "metric": "cosine"},
    "style": {"weight": "zscore-damped", "metric": "cosine", "mfw": 1000},
    "meaning": {"weight": "tfidf-balanced", "metric": "cosine"},  # the weight is that of words, where they are embedded
    "tags": {"weight": "binary", "metric": "cosine"},
}
DELTA_WORDS = 500


@dataclass(frozen=True)
class Defaults:
    """What a run does where the user names nothing. An index or a recipe keeps those that it was made with."""

    edition: int
    presets: Mapping[str, Mapping[str, Any]]
    counts_unknown_words: bool  # whether the words of a query that no text has make it less alike
    shortens_ids: bool  # whether sources that lie far apart go by their own folders
    preset: str = "topic"


TODAY = Defaults(2, PRESETS, counts_unknown_words=True, shortens_ids=True)
EDITIONS = {
    1: Defaults(
        1,
        PRESETS | {"topic": {"weight": "tfidf-shared", "metric": "cosine"}},
        counts_unknown_words=False,
        shortens_ids=False,
    ),
    2: TODAY,
}

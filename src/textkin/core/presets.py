"""Presets: names for settings that were chosen by measurement (docs/presets.md)."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "topic": {"weight": "tfidf-shared", "metric": "cosine"},
    "style": {"weight": "zscore-damped", "metric": "cosine", "mfw": 1000},
    "tags": {"weight": "binary", "metric": "cosine"},
}
DEFAULT_PRESET = "topic"
DELTA_WORDS = 500

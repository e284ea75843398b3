"""Which of your texts are alike, why, and how sure you can be."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

# Names load on first use, so that `textkin --help` does not wait for Numba and pandas.
_HOMES = {
    "Corpus": "reading.corpus",
    "Counts": "counting.counts",
    "Recipe": "core.recipe",
    "Space": "weighting.space",
    "TextkinError": "core.errors",
    "Vectorizer": "weighting.vectorizer",
    "check": "exploring.check",
    "count": "counting.count",
    "distances": "measuring.distances",
    "explain": "measuring.explain",
    "neighbors": "measuring.neighbors",
    "read": "reading.read",
    "related": "exploring.related",
    "terms": "weighting.terms",
    "weigh": "weighting.space",
    "write": "writing.write",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from textkin.core.errors import TextkinError as TextkinError
    from textkin.core.recipe import Recipe as Recipe
    from textkin.counting.count import count as count
    from textkin.counting.counts import Counts as Counts
    from textkin.exploring.check import check as check
    from textkin.exploring.related import related as related
    from textkin.measuring.distances import distances as distances
    from textkin.measuring.explain import explain as explain
    from textkin.measuring.neighbors import neighbors as neighbors
    from textkin.reading.corpus import Corpus as Corpus
    from textkin.reading.read import read as read
    from textkin.weighting.space import Space as Space
    from textkin.weighting.space import weigh as weigh
    from textkin.weighting.terms import terms as terms
    from textkin.weighting.vectorizer import Vectorizer as Vectorizer
    from textkin.writing.write import write as write


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'textkin' has no attribute {name!r}")
    return getattr(import_module(f"textkin.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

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
    "attribute": "authorship.attribute",
    "chart": "charts.draw",
    "check": "exploring.check",
    "compare": "exploring.compare",
    "count": "counting.count",
    "dimensions": "exploring.dimensions",
    "distance_blocks": "measuring.distances",
    "distances": "measuring.distances",
    "evaluate": "authorship.evaluate",
    "explain": "measuring.explain",
    "groups": "exploring.groups",
    "heatmap": "exploring.heatmap",
    "index": "counting.index",
    "keywords": "exploring.keywords",
    "kwic": "exploring.kwic",
    "load": "counting.stored",
    "map": "exploring.maps",
    "neighbors": "measuring.neighbors",
    "network": "exploring.network",
    "outliers": "exploring.outliers",
    "read": "reading.read",
    "related": "exploring.related",
    "report": "reporting.report",
    "rolling": "authorship.rolling",
    "save": "counting.stored",
    "sweep": "authorship.sweep",
    "terms": "weighting.terms",
    "tree": "exploring.trees",
    "verify": "authorship.verify",
    "weigh": "weighting.space",
    "write": "writing.write",
}
__all__ = [name for name in _HOMES if name != "map"]  # `import *` must not hide the built-in

if TYPE_CHECKING:
    from textkin.authorship.attribute import attribute as attribute
    from textkin.authorship.evaluate import evaluate as evaluate
    from textkin.authorship.rolling import rolling as rolling
    from textkin.authorship.sweep import sweep as sweep
    from textkin.authorship.verify import verify as verify
    from textkin.charts.draw import chart as chart
    from textkin.core.errors import TextkinError as TextkinError
    from textkin.core.recipe import Recipe as Recipe
    from textkin.counting.count import count as count
    from textkin.counting.counts import Counts as Counts
    from textkin.counting.index import index as index
    from textkin.counting.stored import load as load
    from textkin.counting.stored import save as save
    from textkin.exploring.check import check as check
    from textkin.exploring.compare import compare as compare
    from textkin.exploring.dimensions import dimensions as dimensions
    from textkin.exploring.groups import groups as groups
    from textkin.exploring.heatmap import heatmap as heatmap
    from textkin.exploring.keywords import keywords as keywords
    from textkin.exploring.kwic import kwic as kwic
    from textkin.exploring.maps import map as map
    from textkin.exploring.network import network as network
    from textkin.exploring.outliers import outliers as outliers
    from textkin.exploring.related import related as related
    from textkin.exploring.trees import tree as tree
    from textkin.measuring.distances import distance_blocks as distance_blocks
    from textkin.measuring.distances import distances as distances
    from textkin.measuring.explain import explain as explain
    from textkin.measuring.neighbors import neighbors as neighbors
    from textkin.reading.corpus import Corpus as Corpus
    from textkin.reading.read import read as read
    from textkin.reporting.report import report as report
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
    return list(_HOMES)

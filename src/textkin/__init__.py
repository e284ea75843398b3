"""Which of your texts are alike, why, and how sure you can be."""

from importlib import import_module
from typing import TYPE_CHECKING

from textkin.core.version import __version__ as __version__

# Names load on first use, so that `textkin --help` does not wait for Numba and pandas.
_HOMES = {
    "Corpus": "reading.corpus",
    "Counts": "counting.counts",
    "Recipe": "core.recipe",
    "Space": "weighting.space",
    "TextkinError": "core.errors",
    "Vectorizer": "weighting.vectorizer",
    "attribute": "authorship.attribute",
    "changepoints": "authorship.changepoints",
    "chart": "charts.draw",
    "check": "exploring.check",
    "compare": "exploring.compare",
    "count": "counting.count",
    "dimensions": "exploring.dimensions",
    "distance_blocks": "nearness.distances",
    "distances": "nearness.distances",
    "duplicates": "borrowing.duplicates",
    "evaluate": "authorship.evaluate",
    "explain": "nearness.explain",
    "explore": "serving.explore",
    "groups": "exploring.groups",
    "heatmap": "exploring.heatmap",
    "index": "nearness.index",
    "keywords": "exploring.keywords",
    "kwic": "exploring.kwic",
    "load": "nearness.index",
    "map": "exploring.maps",
    "methods": "core.results",
    "neighbors": "nearness.neighbors",
    "network": "exploring.network",
    "outliers": "exploring.outliers",
    "read": "reading.read",
    "related": "exploring.related",
    "report": "reporting.report",
    "reuse": "borrowing.reuse",
    "rolling": "authorship.rolling",
    "save": "nearness.index",
    "save_recipe": "counting.protect",
    "show": "exploring.show",
    "sweep": "authorship.sweep",
    "terms": "nearness.terms",
    "topics": "exploring.topics.topics",
    "tree": "exploring.trees",
    "verify": "authorship.verification.verify",
    "weigh": "weighting.weigh",
    "write": "writing.write",
}
__all__ = [name for name in _HOMES if name != "map"]  # `import *` must not hide the built-in

if TYPE_CHECKING:
    from textkin.authorship.attribute import attribute as attribute
    from textkin.authorship.changepoints import changepoints as changepoints
    from textkin.authorship.evaluate import evaluate as evaluate
    from textkin.authorship.rolling import rolling as rolling
    from textkin.authorship.sweep import sweep as sweep
    from textkin.authorship.verification.verify import verify as verify
    from textkin.borrowing.duplicates import duplicates as duplicates
    from textkin.borrowing.reuse import reuse as reuse
    from textkin.charts.draw import chart as chart
    from textkin.core.errors import TextkinError as TextkinError
    from textkin.core.recipe import Recipe as Recipe
    from textkin.core.results import methods as methods
    from textkin.counting.count import count as count
    from textkin.counting.counts import Counts as Counts
    from textkin.counting.protect import save_recipe as save_recipe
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
    from textkin.exploring.show import show as show
    from textkin.exploring.topics.topics import topics as topics
    from textkin.exploring.trees import tree as tree
    from textkin.nearness.distances import distance_blocks as distance_blocks
    from textkin.nearness.distances import distances as distances
    from textkin.nearness.explain import explain as explain
    from textkin.nearness.index import index as index
    from textkin.nearness.index import load as load
    from textkin.nearness.index import save as save
    from textkin.nearness.neighbors import neighbors as neighbors
    from textkin.nearness.terms import terms as terms
    from textkin.reading.corpus import Corpus as Corpus
    from textkin.reading.read import read as read
    from textkin.reporting.report import report as report
    from textkin.serving.explore import explore as explore
    from textkin.weighting.space import Space as Space
    from textkin.weighting.vectorizer import Vectorizer as Vectorizer
    from textkin.weighting.weigh import weigh as weigh
    from textkin.writing.write import write as write
else:  # out of a type checker's sight, so that it rejects a misspelled name

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'textkin' has no attribute {name!r}")
        return getattr(import_module(f"textkin.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return list(_HOMES)

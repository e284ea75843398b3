"""`dimensions`: the words of each LSA dimension."""

from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.weighting.space import weigh


@takes_settings(Stage.WEIGHTING)
def dimensions(source: Any, *, top: int = 10, **settings: Any) -> pd.DataFrame:
    """The terms with the largest loadings, of either sign, on each dimension. `lsa` is "auto" if not given."""
    top = parse_as("top", parsers.whole(0), top)
    space = weigh(source, **settings)
    space = space if space.reduction else weigh(space, lsa="auto")
    assert space.reduction
    tables = []
    for number, (value, loadings) in enumerate(
        zip(space.reduction.singular_values, space.reduction.loadings.T, strict=True), 1
    ):
        strongest = np.argsort(-np.abs(loadings), kind="stable")[: top or None]
        terms = space.of_terms.term_index[strongest]
        tables.append(
            pd.DataFrame({"dimension": number, "singular_value": value, "term": terms, "loading": loadings[strongest]})
        )
    return labelled(pd.concat(tables, ignore_index=True), space.recipe, kind="dimensions")

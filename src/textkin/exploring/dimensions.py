"""`dimensions`: the words of each LSA dimension."""

from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.door import door
from textkin.core.keywords import (
    Keywords,
)
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.counting.count import Texts
from textkin.weighting.encoders import LsaEncoder
from textkin.weighting.weigh import space_of, space_of_terms


@door(Stage.WEIGHTING)
def dimensions(source: Texts, *, top: int = 10, **settings: Unpack[Keywords]) -> pd.DataFrame:
    """The terms with the largest loadings, of either sign, on each LSA dimension. `lsa` is "auto" if not given.

    Args:
        source: A Space, or anything that `weigh` takes.
        top: How many terms for each dimension. 0 lists all.

    Example:
        >>> tk.dimensions("examples/letters", lsa=2, top=3)["dimension"].tolist()
        [1, 1, 1, 2, 2, 2]
    """
    top = parse_as("top", parsers.whole(0), top)
    space = space_of_terms(source, settings, "dimensions")
    ran = space.weighed
    if not space.encoder.projects:
        space = space_of(space, {"lsa": "auto"})
        ran = replace(space.weighed, named=ran.named)
    assert isinstance(space.encoder, LsaEncoder)
    ran = ran.without({"lsa_unscaled": "it changes no loading"}).finished("dimensions", top=top)
    reduction, tables = space.encoder.reduction, []
    for number, (value, loadings) in enumerate(zip(reduction.singular_values, reduction.loadings.T, strict=True), 1):
        strongest = np.argsort(-np.abs(loadings), kind="stable")[: top or None]
        columns = {"term": space.encoder.term_index[strongest], "loading": loadings[strongest]}
        tables.append(pd.DataFrame({"dimension": number, "singular_value": value, **columns}))
    return labelled(pd.concat(tables, ignore_index=True), ran)

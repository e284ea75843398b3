"""Count tags: each is one feature, present or not."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.inputs import Inputs
from textkin.core.keywords import Unparsed
from textkin.core.recipe import Recipe
from textkin.counting.counts import Counts
from textkin.reading.tags import tag_sets


def count_tags(tags: list[list[str]], metadata: pd.DataFrame, recipe: Recipe, inputs: Inputs | None = None) -> Counts:
    terms = sorted({tag for own in tags for tag in own})
    column = {term: position for position, term in enumerate(terms)}
    columns = np.array([column[tag] for own in tags for tag in own], np.int32)
    edges = np.cumsum([0, *map(len, tags)], dtype=np.int32)
    matrix = sparse.csr_array((np.ones(len(columns), np.int64), columns, edges), shape=(len(tags), len(terms)))
    return Counts(matrix, terms, metadata, recipe, inputs=inputs or Inputs())


def wants_tags(settings: Unparsed) -> bool:
    return "tags" in (settings.get("features"), settings.get("preset"))


def as_tags(counts: Counts) -> Counts:
    """Tags are in the metadata, so counts of words serve for them too."""
    return count_tags(
        tag_sets(counts.metadata), counts.metadata, replace(counts.recipe, features="tags"), counts.inputs
    )

"""Every result carries the recipe that made it."""

from typing import Any

import pandas as pd

from textkin.core.recipe import Recipe


def labelled(frame: pd.DataFrame, recipe: Recipe, **facts: Any) -> pd.DataFrame:
    """Plain values only: pandas copies `attrs` at each step, and stores them in Parquet as JSON."""
    frame.attrs = {"recipe": recipe.named(), **facts}
    return frame

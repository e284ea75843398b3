"""Every result carries the recipe that made it."""

from dataclasses import dataclass, fields
from importlib import import_module
from typing import Any

import pandas as pd

from textkin.core.recipe import Recipe


def labelled(frame: pd.DataFrame, recipe: Recipe, **facts: Any) -> pd.DataFrame:
    """Plain values only: pandas copies `attrs` at each step, and stores them in Parquet as JSON."""
    frame.attrs = {"recipe": recipe.named(), **facts}
    return frame


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """A result of several parts. `table` is its main table."""

    recipe: Recipe
    table: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        return labelled(self.table.copy(deep=False), self.recipe)

    def parts(self) -> dict[str, Any]:
        values = {each.name: getattr(self, each.name) for each in fields(self) if not each.name.startswith("_")}
        return {name: value for name, value in values.items() if value is not None} | {"recipe": self.recipe.named()}

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: part for name, part in self.parts().items() if isinstance(part, pd.DataFrame)}

    def __repr__(self) -> str:
        facts = [f"{name}={part:.4g}" for name, part in self.parts().items() if isinstance(part, float)]
        return f"<{type(self).__name__} {' '.join(facts)}; tables: {', '.join(self.tables())}>\n{self.table}"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """A notebook shows the chart. The package's front door is asked for it, since no study draws."""
        return {"text/plain": repr(self), **import_module("textkin").chart(self)._repr_mimebundle_()}

"""`chart`: the picture of a result."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from textkin.charts import bars, dendrogram, matrices, points, spreads, verdicts
from textkin.charts.chart import Chart
from textkin.charts.theme import Spec
from textkin.core.errors import TextkinError

# By the name of a study's class, or by the kind that a table carries in its attrs.
_CHARTS: dict[str, Callable[[Any], Spec]] = {
    "neighbors": bars.neighbors_chart,
    "explain": bars.explain_chart,
    "terms": bars.terms_chart,
    "keywords": bars.keywords_chart,
    "dimensions": bars.dimensions_chart,
    "distances": spreads.distances_chart,
    "sweep": verdicts.sweep_chart,
    "attribute": verdicts.attribution_chart,
    "verify": verdicts.verification_chart,
    "rolling": verdicts.rolling_chart,
    "Evaluation": verdicts.evaluation_chart,
    "Groups": spreads.groups_chart,
    "Outliers": spreads.outliers_chart,
    "Comparison": spreads.comparison_chart,
    "Map": points.map_chart,
    "Network": points.network_chart,
    "Tree": dendrogram.tree_chart,
    "Heatmap": matrices.heatmap_chart,
}


def chart(result: Any) -> Chart:
    """Draw a result. The chart shows itself in a notebook, and `.save` writes it as PNG, SVG, PDF or HTML."""
    kind = result.attrs.get("kind") if isinstance(result, pd.DataFrame) else type(result).__name__
    if kind not in _CHARTS:
        raise TextkinError("This result has no chart. Write it as a table: csv, json, xlsx or parquet.")
    return Chart.themed(_CHARTS[kind](result))

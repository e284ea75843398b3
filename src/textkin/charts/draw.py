"""`chart`: the picture of a result."""

from collections.abc import Callable
from typing import Any

import pandas as pd

from textkin.charts import bars, changes, dendrogram, dots, matrices, points, ratios, spreads, topics, verdicts
from textkin.charts.chart import Chart
from textkin.charts.theme import CONFIG, Spec, captioned
from textkin.core.errors import TextkinError
from textkin.core.results import Result, Study, as_result
from textkin.core.wording import listing

# By the study that a result says it is of. Those that are plain tables also list the columns that their chart needs.
_OF_TABLES: dict[str, tuple[Callable[[pd.DataFrame], Spec], str]] = {
    "neighbors": (bars.neighbors_chart, "document neighbor distance"),
    "explain": (bars.explain_chart, "term joins parts"),
    "terms": (bars.terms_chart, "term weight"),
    "keywords": (bars.keywords_chart, "term score"),
    "dimensions": (bars.dimensions_chart, "dimension term loading"),
    "distances": (spreads.distances_chart, ""),
    "sweep": (verdicts.sweep_chart, "mfw metric p f1 f1_se"),
    "attribute": (verdicts.attribution_chart, "document rank candidate probability verdict"),
    "verify": (ratios.verification_chart, "document candidate score low high log10_lr lead relative_distance"),
    "changepoints": (changes.changes_chart, "document position size p_value reading"),
    "rolling": (verdicts.rolling_chart, "start end candidate verdict"),
}
_OF_STUDIES: dict[str, Callable[[Any], Spec]] = {
    "evaluate": verdicts.evaluation_chart,
    "groups": spreads.groups_chart,
    "outliers": spreads.outliers_chart,
    "compare": spreads.comparison_chart,
    "map": points.map_chart,
    "network": points.network_chart,
    "reuse": dots.dot_plot,
    "topics": topics.topics_chart,
    "tree": dendrogram.tree_chart,
    "heatmap": matrices.heatmap_chart,
}


def chart(result: Result | pd.DataFrame) -> Chart:
    """Draw a result. The chart shows itself in a notebook, and `.save` writes it as PNG, SVG, PDF or HTML.

    Args:
        result: What a study returned, or some of the rows of a table such as that of `neighbors`.

    Example:
        >>> tk.chart(tk.tree("examples/letters")).save("tree.svg")
    """
    found = as_result(result)
    study = found.ran.study if found else ""
    if isinstance(result, Study):
        spec = _OF_STUDIES[study](result)
    elif found and study in _OF_TABLES:
        spec = _of_table(study, found.tables()["table"])
    elif study in _OF_STUDIES:
        raise TextkinError(f"This is one table of {study}, whose chart needs them all. Give the whole result.")
    else:
        raise TextkinError("This result has no chart. Write it as a table: csv, json, xlsx or parquet.")
    assert found is not None
    return Chart({"config": CONFIG, **captioned(spec, found.ran.caption)}, found.ran)


def _of_table(study: str, table: pd.DataFrame) -> Spec:
    draw, columns = _OF_TABLES[study]
    if study == "explain" and "passage_a" in table:
        draw, columns = bars.passage_pairs_chart, "contribution passage_a passage_b"
    needed = columns.split()
    if study == "rolling" and "candidate" in table:
        needed += [f"p_{name}" for name in table["candidate"].unique()]
    if missing := [name for name in needed if name not in table]:
        raise TextkinError(f"The chart of {study} needs the columns {listing(missing)}. Give the whole table.")
    is_empty = table.empty and study != "changepoints"  # where finding nothing is a result too
    if is_empty or (study == "distances" and not all(dtype.kind == "f" for dtype in table.dtypes)):
        raise TextkinError(f"This table has nothing for the chart of {study} to draw. Write it as csv.")
    return draw(table)

"""`neighbors`: which texts are nearest to a text, a file or a typed query."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import gathered
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import parse_as, takes_settings
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.tags import count_tags
from textkin.measuring.measure import measure_of
from textkin.measuring.percentile import percentiles
from textkin.measuring.search import nearest, nearest_rows
from textkin.reading.grid import folded
from textkin.reading.tags import tags_in
from textkin.weighting.space import Space, weigh

DEFAULT_K = 10


@takes_settings(Stage.MEASURING)
def neighbors(
    source: Any,
    to: Any = None,
    *,
    text: Any = None,
    file: Any = None,
    tags: Any = None,
    k: int | None = None,
    other_texts: bool = False,
    **settings: Any,
) -> pd.DataFrame:
    """The k nearest documents (10 if not given), by exact search. With no query, those of every document.

    The source is a Space, or anything that `weigh` takes. The query is `to` (one id or several), `text`
    (a string), `file` (anything that `read` takes, such as a path or an array of new rows), or `tags`.
    With `chunk`, `other_texts` keeps a passage from finding those of its own text.
    """
    if sum(query is not None for query in (to, text, file, tags)) > 1:
        raise TextkinError(f"Give one query: {option('to')}, {option('text')}, {option('file')} or {option('tags')}.")
    wanted = DEFAULT_K if k is None else parse_as("k", parsers.whole(1), k)
    space = weigh(source, **settings | ({} if tags is None else {"features": "tags"}))
    if space.recipe.features == "tags" and text is not None:
        tags, text = text, None
    new = None if text is None and file is None else _placed(space, text, file)
    if tags is not None:
        space, new = _with_tags(space, tags)
    measure = measure_of(space, new)
    if new is not None:
        names = new.metadata.index
        found, distances = nearest(measure, measure.place(new), space.by_id, min(wanted, len(space)))
    else:
        rows = None if to is None else space.rows(to)
        names = space.metadata.index if rows is None else space.metadata.index[rows]
        found, distances = nearest_rows(space, measure, wanted, rows, other_texts)
    if k is not None and wanted > found.shape[1]:
        notice(f"{option('k', wanted)} asks for more than there is. Showing all {plural(found.shape[1], 'neighbor')}.")

    columns = {
        "document": names.repeat(found.shape[1]),
        "rank": np.tile(np.arange(1, found.shape[1] + 1), len(found)),
        "neighbor": space.metadata.index[found.ravel()],
        "distance": distances.ravel(),
        "similarity": measure.similarity(distances.ravel()),
        "percentile": percentiles(measure, distances.ravel(), space.by_id, space.recipe.seed),
    }
    facts = space.metadata.iloc[found.ravel()].reset_index(drop=True)
    facts = facts.rename(columns={name: f"neighbor_{name}" for name in columns})
    table = pd.DataFrame({name: values for name, values in columns.items() if values is not None})
    return labelled(pd.concat([table, facts], axis=1), space.recipe, kind="neighbors")


def _placed(space: Space, text: Any, file: Any) -> Space:
    if text is not None and space.counts.is_table:
        raise TextkinError(f"A table of numbers cannot be searched by text. Name a row with {option('to')}.")
    # A query is one text, however the corpus was cut, and a typed one has no title to skip.
    rules = replace(space.counts.recipe, chunk=None, skip_lines=space.recipe.skip_lines if text is None else 0)
    new = space.apply(file if text is None else {"query": text} if isinstance(text, str) else text, rules)
    if not new.counts.is_table:
        strangers = new.metadata.index[gathered(new.counts.matrix, new.columns).sum(axis=1) == 0]
        if len(strangers) == len(new):
            raise TextkinError(
                f"No word of {listing(strangers)} is among the {plural(len(space.of_terms.terms), 'term')} compared. "
                "Try other words, or keep more terms."
            )
    return new


def _with_tags(space: Space, tags: Any) -> tuple[Space, Space]:
    """The space and the query in it. A tag that no text has still counts, so the query's tags are added."""
    wanted = sorted({folded(tag) for tag in tags_in(tags)})
    query = count_tags([wanted], pd.DataFrame(index=pd.Index(["query"], name="document")), space.counts.recipe)
    unknown = sorted(set(wanted) - set(space.counts.terms))
    if unknown:
        notice(f"No text has {plural(len(unknown), 'tag')} of the query: {listing(unknown)}.")
        space = space.widened(unknown)
    return space, space.apply(query)

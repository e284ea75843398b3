"""`neighbors`: which texts are nearest to a text, a file or a typed query."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from itertools import compress
from typing import Unpack, cast

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array, stored
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import Ids, Keywords
from textkin.core.notices import notice, silenced
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import CHUNKING, Stage
from textkin.core.wording import listing, option, plural, with_ids
from textkin.counting.count import Texts, counted_alike
from textkin.counting.counts import Counts
from textkin.counting.selection import unknown_terms
from textkin.counting.tags import count_tags
from textkin.measuring.measure import Measure
from textkin.measuring.percentile import percentiles
from textkin.measuring.search import NOBODY, Found
from textkin.nearness.approximate import SAMPLE, Approximation, approximate_rows, require_approximable
from textkin.nearness.catalog import catalog_for
from textkin.nearness.join import as_join
from textkin.nearness.nearest import Side, first_of, nearest_rows, search
from textkin.nearness.prepared import space_to_search
from textkin.nearness.queries import Queries, place
from textkin.reading.files import recorded
from textkin.reading.grid import folded
from textkin.reading.read import Readable, read_by
from textkin.reading.tags import tags_in
from textkin.weighting.space import Space
from textkin.weighting.weigh import space_of

DEFAULT_K = 10
_ROUNDING = 1e-9


@door(Stage.MEASURING, one_of=("to", "text", "file", "tags"))
def neighbors(
    source: Texts,
    to: Ids | None = None,
    *,
    text: str | Iterable[str] | Mapping[str, str] | None = None,
    file: Texts | None = None,
    file_column: str | None = None,
    tags: str | Iterable[str] | None = None,
    k: int | None = None,
    min_similarity: float | None = None,
    other_texts: bool = False,
    approximate: bool = False,
    **settings: Unpack[Keywords],
) -> pd.DataFrame:
    """The nearest documents, by exact search. With no query, those of every document.

    Texts that share no term are not neighbors, so a list may be short or missing.

    Args:
        source: A Space, a table of distances, or anything that `weigh` takes.
        to: The id of a text to start from, or several.
        text: Words to start from.
        file: New texts to start from: anything that `read` takes, such as a path or an array of new rows.
        file_column: The column of `file` that holds its texts, if it is a table and that is not plain.
        tags: Tags to start from. Texts are then compared by their tags.
        k: How many neighbors. 10 if not given.
        min_similarity: List only neighbors this alike, from 0 to 1. With `file`, the result is a match of two tables:
            it shows both texts, and a text that nothing fits has a row with no neighbor.
        other_texts: With `chunk`, keep a passage from finding those of its own text.
        approximate: Find every text's neighbors among many vectors sooner, and miss about one in twenty. The share
            that was found is measured on a sample, and is the `recall` of `.attrs`.

    Example:
        >>> tk.neighbors("examples/letters", to="storm", k=2)["neighbor"].tolist()
        ['wreck', 'harbor']
    """
    if sum(query is not None for query in (to, text, file, tags)) > 1:
        raise TextkinError(f"Give one query: {option('to')}, {option('text')}, {option('file')} or {option('tags')}.")
    wanted = DEFAULT_K if k is None else parse_as("k", parsers.whole(1), k)
    least = None if min_similarity is None else parse_as("min_similarity", parsers.share, min_similarity)
    if tags is not None:
        if settings.setdefault("features", "tags") != "tags":
            unused("features", why=f"{option('tags')} compares by tags")
        settings["features"], tags = "tags", tags_in(tags)
    has_query = any(query is not None for query in (to, text, file, tags))
    if approximate and has_query:
        unused("approximate", why="it is for the neighbors of every text, and a query is searched exactly")
        approximate = False
    is_looked_up = has_query and not other_texts
    space = space_to_search(source, settings) if is_looked_up else space_of(source, settings, takes_distances=True)
    if approximate:
        require_approximable(space)
    if least is not None and space.measure.similarity(np.zeros(1)) is None:
        raise TextkinError(f"{space.ran.metric} gives no similarity for {option('min_similarity')}. Use a cosine.")
    if file_column is not None and file is None:
        unused("file_column", why=f"there is no {option('file')}")
    new = _new_texts(space, text, tags) if file is None else _of_a_file(space, file, file_column)
    if other_texts and (new is not None or not space.recipe.chunk):
        unused("other_texts", why=f"it is for the corpus's own passages, cut by {option('chunk')}")
    queries = None if new is None else place(space, new)
    rows = None if to is None else space.rows(to)
    ids = queries.ids if queries else space.metadata.index[slice(None) if rows is None else rows]
    ran = (queries.ran if queries else space.ran).finished(
        "neighbors",
        to=None if to is None else [str(id) for id in ids],
        text=text if isinstance(text, str) else recorded(text),
        file=recorded(file),
        file_column=file_column,
        tags=tags,
        k=k and wanted,
        min_similarity=least,
        other_texts=other_texts,
        approximate=approximate,
    )
    rough = _approximated(space, wanted + (least is not None), other_texts) if approximate else None
    # Below the least similarity, a short list or a tie is no news.
    with nullcontext() if least is None else silenced():
        if rough:
            found = rough.found
        elif queries:
            found = _nearest_to(space, queries, wanted + (least is not None), needs_terms=least is None)
        else:
            found = nearest_rows(space, wanted + (least is not None), rows, other_texts)
    if least is not None:
        found = _alike_enough(found, space.measure, least, wanted, ids)
    if k is not None and wanted > found.rows.shape[1]:
        listed = plural(int((found.rows != NOBODY).sum(axis=1).max()), "neighbor")
        notice(f"{option('k', wanted)} asks for more than there is. Showing all {listed}.")
    table = _table(space, queries.measure if queries else space.measure, ids, found)
    among = " among the passages of other texts" if other_texts else ""
    among += "" if least is None else f", at a similarity of {least:g} or more,"
    if least is not None and file is not None and new is not None:
        table = as_join(table, new, space.counts)
    elif least is not None and len(alone := ids[found.rows[:, 0] == NOBODY]):
        notice(f"No neighbor is that alike for {plural(len(alone), 'text')}, {with_ids(alone)}.")
    how = f"Up to {plural(found.rows.shape[1], 'neighbor')} of each were found{among} by"
    if not rough:
        return labelled(table, ran.then(f"{how} exact search."))
    ran = ran.then(f"{how} approximate search with Faiss (IVF-PQ).", _recall_sentence(rough)).seeded()
    return labelled(table, ran, recall=rough.recall)


def _approximated(space: Space, k: int, other_texts: bool) -> Approximation | None:
    rough = approximate_rows(space, k, other_texts)
    notice(_recall_sentence(rough) if rough else "The search is exact, since for these texts that is as fast.")
    return rough


def _recall_sentence(rough: Approximation) -> str:
    return f"In a random sample of {SAMPLE:,} texts, the search found {rough.recall:.1%} of the true neighbors."


def _alike_enough(found: Found, measure: Measure, least: float, k: int, ids: pd.Index) -> Found:
    """The first k, from a search for one more, which shows whether further ones would do too."""
    similarities = measure.similarity(np.where(found.rows == NOBODY, 1, found.distances))
    assert similarities is not None
    rows = np.where(similarities >= least - _ROUNDING, found.rows, NOBODY)
    if rows.shape[1] > k and len(more := ids[rows[:, k] != NOBODY]):
        texts = f"{plural(len(more), 'text')}, {with_ids(more)}"
        notice(f"Further neighbors are that alike for {texts}. A larger {option('k')} lists them.")
    return Found(rows[:, :k], found.distances[:, :k])


def _of_a_file(space: Space, file: Texts, column: str | None) -> Counts:
    rules = space.counts.recipe.without(CHUNKING)  # a query is one text, however the corpus was cut
    try:
        if column is None:
            return counted_alike(file, rules)
        # Read apart, so that a name that it lacks is refused, and not passed over.
        own = rules.without(["metadata", "where", "name_pattern", "id_column"]).updated({"text_column": column})
        corpus = read_by(cast(Readable, file), own)
    except TextkinError as error:
        raise TextkinError(str(error).replace(option("text_column"), option("file_column"))) from None
    if corpus.cells is None:
        unused("file_column", why=f"{option('file')} is no table of texts")
    return replace(counted_alike(corpus, rules), inputs=replace(corpus.inputs, idle=space.counts.inputs.idle))


def _new_texts(space: Space, text: str | Iterable[str] | None, tags: Iterable[str] | None) -> Counts | None:
    rules = space.counts.recipe.without(CHUNKING)
    if space.recipe.features == "tags" and text is not None:
        tags = tags_in(text)
    if tags is not None:
        own = sorted({folded(tag) for tag in tags})
        new = count_tags([own], pd.DataFrame(index=pd.Index(["query"], name="document")), rules)
    elif text is None:
        return None
    elif space.counts.is_table:
        raise TextkinError(f"A table of numbers cannot be searched by text. Name a row with {option('to')}.")
    else:  # a typed query has no title to skip
        new = counted_alike({"query": text} if isinstance(text, str) else text, rules.without(["skip_lines"]))
    unknown = list(compress(new.terms, unknown_terms(new, space.counts, space.encoder.term_index)))
    if unknown and space.recipe.preset != "meaning":
        noun = "term" if tags is None else "tag"
        notice(f"In none of the texts: {plural(len(unknown), noun)} that you asked for ({listing(unknown)}).")
    return replace(new, inputs=Inputs(idle=space.counts.inputs.idle))  # nothing was read


def _nearest_to(space: Space, queries: Queries, k: int, needs_terms: bool) -> Found:
    is_by_tags = space.recipe.features == "tags"
    if needs_terms and not queries.is_compared.any() and not is_by_tags:
        raise TextkinError(
            f"No word of {'your query' if list(queries.ids) == ['query'] else listing(queries.ids)} is among the "
            f"{plural(len(space.encoder.terms), 'term')} compared. Try other words, or {option('preset', 'meaning')}."
        )
    if catalog := catalog_for(space, len(queries.ids), stored(queries.rows.matrix).size):
        return first_of(catalog.nearest(space, queries.rows, min(k + 1, len(space))), k, queries.ids)
    # A search by tags ranks every post, also by how many other tags it has.
    new = Side(queries.rows, np.full(len(queries.ids), -1), None if is_by_tags else queries.presence)
    known = Side(queries.measure.rows, np.arange(len(space)), space.presence)
    found = search(queries.measure, new, known, space.by_id, min(k + 1, len(space)))
    if is_by_tags:
        _say_strangers(space, queries, found.rows[:, :k])
    else:
        found.rows[~queries.is_compared], found.distances[~queries.is_compared] = NOBODY, np.inf
    return first_of(found, k, queries.ids)


def _say_strangers(space: Space, queries: Queries, rows: Array) -> None:
    if queries.presence is None:
        return
    shared = (queries.presence @ space.term_counts.T).toarray()
    if len(strangers := space.metadata.index[rows[np.take_along_axis(shared, rows, 1) == 0]].unique()):
        notice(f"Listed, but with none of the tags: {listing(strangers)}.")


def _table(space: Space, measure: Measure, ids: pd.Index, found: Found) -> pd.DataFrame:
    queries, places = np.nonzero(found.rows != NOBODY)
    rows, distances = found.rows[queries, places], found.distances[queries, places]
    columns = {
        "document": ids.take(queries),
        "rank": places + 1,
        "neighbor": space.metadata.index.take(rows),
        "distance": distances,
        "similarity": measure.similarity(distances),
        "percentile": percentiles(replace(space.measure, takes_root=measure.takes_root), distances, space.by_id),
    }
    table = pd.DataFrame({name: values for name, values in columns.items() if values is not None}, copy=False)
    if space.metadata.columns.empty:
        return table
    facts = space.metadata.take(rows).set_axis(table.index)
    facts.columns = [f"neighbor_{name}" if name in columns else name for name in facts.columns]
    return pd.concat([table, facts], axis=1)

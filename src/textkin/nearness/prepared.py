"""What a large index holds for searching: its fitted weights, its postings and its sample of pairs.

With those, a query weighs only the few texts that may be its neighbors.
"""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, Matrix, require_memory
from textkin.core.errors import TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.notices import carry, collecting, notice, noticed
from textkin.core.recipe import Recipe, plain
from textkin.core.settings import Stage
from textkin.core.version import __version__
from textkin.core.weights import WEIGHTS
from textkin.core.wording import command
from textkin.counting.count import Texts, as_counts
from textkin.counting.counts import Counts, Prepared
from textkin.counting.stored import index_path
from textkin.counting.wordlists import with_lists_inside
from textkin.measuring.percentile import remember_pairs, sampled_pairs
from textkin.measuring.postings import Postings, postings_of
from textkin.measuring.search import ranks_of
from textkin.nearness.catalog import Catalog, can_look_up
from textkin.weighting.encoders import Encoder
from textkin.weighting.scaling import Scaling
from textkin.weighting.space import Space
from textkin.weighting.weigh import kept_space, space_of, without_replaced_preset

FEWEST_COUNTS = 2**20  # fewer are weighed in a moment
_BYTES_A_COUNT = 36  # while they are weighed


def prepared_for_search(counts: Counts) -> Prepared | None:
    if counts.recipe.features not in ("words", "chars") or counts.matrix.nnz < FEWEST_COUNTS:
        return None
    with suppress(TextkinError):  # the run that uses the index says what is wrong
        recipe = with_lists_inside(counts.recipe).resolved()
        if recipe.preset != "meaning" and not recipe.lsa and not WEIGHTS[str(recipe.weight)].standardize:
            require_memory((counts.matrix.nnz, 1), "", _BYTES_A_COUNT)
            with collecting():
                space = space_of(replace(counts, notices=()), {})
            return _prepared(counts, space, _deciding(recipe)) if can_look_up(space) and len(space) > 1 else None
    return None


def _prepared(counts: Counts, space: Space, deciding: dict[str, Any]) -> Prepared:
    measure, scaling = space.measure, space.encoder.scaling
    arrays = {
        **{f"postings/{name}": own for name, own in postings_of(measure.rows)._asdict().items()},
        **dict(zip(("left", "right", "distances"), sampled_pairs(measure, space.by_id), strict=True)),
        "columns": space.columns,
        "by_id": space.by_id,
        "ranks": ranks_of(space.by_id),
        "idf": scaling.idf,
        "axis": measure.axis,
    }
    facts = {"for": deciding, "mean_length": scaling.mean_length, "unseen_idf": scaling.unseen_idf}
    held = {name: own for name, own in arrays.items() if own is not None}
    return Prepared(counts.matrix, facts | {"notices": space.notices}, held)


def _deciding(recipe: Recipe) -> dict[str, Any]:
    """All that the prepared numbers depend on, besides the counts."""
    settings = recipe.values(Stage.SELECTING, Stage.WEIGHTING, Stage.MEASURING)
    own = {"textkin": __version__, "defaults": recipe.defaults.edition, "seed": recipe.seed}
    return {name: plain(value) for name, value in settings.items()} | own


def space_to_search(source: Texts, settings: Unparsed) -> Space:
    """As `space_of`. But that of a prepared index has rows of zeros, and serves nothing but its `Catalog`."""
    if isinstance(source, Counts) and not settings:
        counts = source
    elif index_path(source) or isinstance(source, Counts):
        counts = as_counts(source, settings)
    else:
        return space_of(source, settings, takes_distances=True)
    if not (prepared := counts.prepared) or not _is_true_of(prepared, counts):
        return space_of(counts, {}, takes_distances=True)

    def opened() -> Space:
        with collecting():
            carry(counts.notices)
            for sentence in prepared.facts["notices"]:
                notice(sentence)
            return _unweighed(counts, prepared)

    return kept_space(counts, "unweighed", opened)


def _is_true_of(prepared: Prepared, counts: Counts) -> bool:
    return prepared.matrix is counts.matrix and prepared.facts["for"] == _deciding(counts.recipe.resolved())


def _unweighed(counts: Counts, prepared: Prepared) -> Space:
    held, recipe = prepared.arrays, counts.recipe.resolved()
    empty = tuple(counts.metadata.index[is_empty := np.diff(counts.matrix.indptr) == 0])
    if empty:
        counts = replace(counts, matrix=_without_empty_rows(counts.matrix), metadata=counts.metadata[~is_empty])
    counts = replace(counts, recipe=without_replaced_preset(counts.recipe), capitals=None, prepared=None)
    vars(counts)["by_id"] = held["by_id"]
    learned = {name: prepared.facts[name] for name in ("mean_length", "unseen_idf")}
    scaling = Scaling(WEIGHTS[str(recipe.weight)], False, recipe.threads, idf=held.get("idf"), **learned)
    encoder = Encoder(list(map(counts.terms.__getitem__, held["columns"].tolist())), scaling)
    zeros = sparse.csr_array((len(counts), len(encoder.terms)))
    space = Space(zeros, zeros, counts, held["columns"], encoder, recipe, empty, noticed())
    measure = space.bind(zeros[:0], held.get("axis"))
    space.cache["measure"] = (recipe.metric, recipe.p), measure
    remember_pairs(measure, (held["left"], held["right"], held["distances"]))
    postings = Postings(*(held[f"postings/{name}"] for name in Postings._fields))
    if not postings.are_sound():
        raise TextkinError(f"{counts.inputs.sources[0]} is damaged. Delete it and run {command('index')} again.")
    measure.cache["catalog"] = Catalog(postings, held["ranks"], is_weighed=False)
    return space


def _without_empty_rows(matrix: Matrix) -> Matrix:
    """Without a copy."""
    edges: Array = np.unique(matrix.indptr)
    return sparse.csr_array((matrix.data, matrix.indices, edges), (len(edges) - 1, matrix.shape[1]))

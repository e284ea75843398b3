"""`weigh`: Counts become a Space."""

from collections.abc import Callable
from dataclasses import replace
from typing import Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import Keywords, Unparsed
from textkin.core.method import Method
from textkin.core.notices import carry, collecting, notice, noticed, silenced
from textkin.core.presets import TODAY
from textkin.core.recipe import Recipe
from textkin.core.settings import OF_MEANING, Stage
from textkin.core.weights import WEIGHTS, Weight
from textkin.core.wording import command, listing, option, plural
from textkin.counting.count import Texts, as_counts, say_empty
from textkin.counting.counts import Counts
from textkin.counting.embed import with_vectors
from textkin.counting.selection import select
from textkin.counting.stored import index_path
from textkin.measuring.steps import TOO_FEW_FOR_AN_AXIS
from textkin.reading.corpus import Corpus
from textkin.weighting.encoders import ColumnEncoder, Encoder, GivenDistances, LsaEncoder
from textkin.weighting.given import NEEDS_FEATURES, given_space, space_of_result
from textkin.weighting.lsa import fit_reduction
from textkin.weighting.meaning import VectorEncoder, WordVectorEncoder, pinned
from textkin.weighting.scaling import Scaling
from textkin.weighting.space import Space


@door(Stage.MEASURING)
def weigh(source: Texts, **settings: Unpack[Keywords]) -> Space:
    """Select terms and weight them. A `metric` is remembered for later steps.

    Args:
        source: Counts, or anything that `count` takes. A Space comes back as it is, unless the settings call for
            weighing its counts again.

    Example:
        >>> tk.weigh("examples/letters", preset="style", mfw=3).terms
        ['the', 'and', 'i']
    """
    space = space_of(source, settings)
    space.weighed.require_used("weigh", Stage.READING, Stage.WEIGHTING)
    return space


def space_of(source: Texts, settings: Unparsed, takes_distances: bool = False) -> Space:
    """The Space of any source. Only a study that needs nothing but distances takes a table of them."""
    if isinstance(source, Space):
        carry(source.notices)
        space = _reweighed(source, settings) if settings else source
    elif isinstance(source, Counts) and not settings:
        space = kept_space(source, "space", lambda: _new_space(source, {}))
    else:
        space = _new_space(source, settings)
    if isinstance(space.encoder, GivenDistances) and not takes_distances:
        raise TextkinError(NEEDS_FEATURES)
    return space


def kept_space(counts: Counts, name: str, make: Callable[[], Space]) -> Space:
    """Made once, so that the second query of a loaded index is fast; and again if the user has added metadata."""
    columns = counts.metadata.columns.tolist()
    if name not in counts.cache or counts.cache[name][0] != columns:
        counts.cache[name] = columns, make()
    space: Space = counts.cache[name][1]
    carry(space.notices)
    return space


def _new_space(source: Texts, settings: Unparsed) -> Space:
    with collecting():
        space = space_of_result(source, settings) if isinstance(source, pd.DataFrame) else None
        if space is None:
            counts = as_counts(source, settings)
            space = given_space(counts) or _announced(fit(_without_replaced_preset(counts)))
        return replace(space, notices=noticed())


def _reweighed(space: Space, settings: Unparsed) -> Space:
    with collecting():
        counts = _without_replaced_preset(as_counts(space.counts, settings))
        recipe = counts.recipe.resolved()
        if recipe.named(Stage.WEIGHTING) != space.recipe.named(Stage.WEIGHTING) or (
            _weight(recipe) != space.encoder.scaling.weight
        ):
            refitted = _announced(fit(counts))
            return replace(refitted, empty=space.empty + refitted.empty, notices=noticed())
    same = replace(space, counts=counts, recipe=recipe)
    object.__setattr__(same, "cache", space.cache)
    return same


def fit(counts: Counts, columns: Array | None = None) -> Space:
    """The space of these texts alone, by their own recipe. Its terms are selected unless `columns` gives them."""
    recipe = counts.recipe.resolved()
    counts, empty = counts.without_empty()
    if recipe.preset == "meaning":
        return replace(_by_meaning(with_vectors(counts)), empty=empty)
    return replace(_by_terms(counts, columns), empty=empty)


def _by_terms(counts: Counts, columns: Array | None = None) -> Space:
    recipe = counts.recipe.resolved()
    columns = select(counts, recipe.selecting) if columns is None else columns
    scaling = Scaling(_weight(recipe), counts.is_table, recipe.threads)
    weights = scaling.fit(counts.matrix, columns, lambda: counts.lengths, lambda: counts.by_id)
    terms = list(map(counts.terms.__getitem__, columns.tolist()))
    encoder = Encoder(terms, scaling)
    if counts.is_table:
        encoder = ColumnEncoder(terms, scaling, counts.terms, columns, sparse.issparse(weights))
    if recipe.lsa:
        reduction = fit_reduction(weights, recipe.weighting, recipe.running)
        encoder = LsaEncoder(terms, scaling, encoder, reduction.loadings, reduction.factors, reduction)
    return Space(encoder.project(weights), weights, counts, columns, encoder, recipe)


def _by_meaning(counts: Counts) -> Space:
    vectors = counts.vectors
    assert vectors is not None
    recipe = replace(counts.recipe.resolved(), **pinned(vectors))
    if counts.recipe.revision:  # which may be a branch or a tag, and those move
        counts = replace(counts, recipe=replace(counts.recipe, revision=recipe.revision))
    if vectors.words is None or vectors.embedder is None:
        whole = VectorEncoder.of(vectors)
        matrix = vectors.matrix.astype(np.float64)
        return Space(matrix, matrix, counts, whole.locate(counts), whole, recipe)
    words = _by_words(counts)
    encoder = WordVectorEncoder.of(words.encoder, counts, words.columns, vectors.matrix, vectors.embedder)
    return replace(words, matrix=encoder.project(words.weights), counts=counts, encoder=encoder, recipe=recipe)


def _by_words(counts: Counts) -> Space:
    recipe = replace(counts.recipe.up_to(Stage.SELECTING), weight=TODAY.presets["meaning"]["weight"])
    return _by_terms(replace(counts, recipe=recipe, vectors=None))


def word_space(space: Space) -> Space:
    """The same texts by their words under the topic preset, to put in words what was found in another space.

    Vectors that came without texts have only their dimensions.
    """
    if (space.recipe.preset == "topic" and not space.encoder.projects) or not space.counts.terms:
        return space
    if "words" not in space.cache:
        with silenced():
            space.cache["words"] = _by_words(space.counts)
    return space.cache["words"]


def with_words(space: Space, ran: Method) -> Method:
    """The method of a study that also draws on the `word_space`, for which the settings of words do count."""
    if not isinstance(space.encoder, VectorEncoder):
        return ran
    return ran.using(space.counts.recipe, Stage.COUNTING, Stage.SELECTING).untokenized()


def without_meaning(counts: Counts, why: str) -> Counts:
    """For a study of terms. It refuses the meaning preset, unless that came with an index or a recipe."""
    if counts.recipe.preset_in_force != "meaning":
        return counts
    named = [name for name in ("preset", *OF_MEANING) if getattr(counts.recipe, name)]
    unused(*named, why=why)
    return replace(counts, recipe=counts.recipe.without(named), vectors=None)


def space_of_terms(source: Texts, settings: Unparsed, study: str) -> Space:
    """As `space_of`, for a study of the terms themselves."""
    before = source.counts if isinstance(source, Space) else source
    recipe = before.recipe if isinstance(before, Counts | Corpus) else Recipe()
    if recipe.updated(settings).preset_in_force != "meaning" and not index_path(source):
        return space_of(source, settings)
    return space_of(without_meaning(as_counts(source, settings), f"{study} is about the words themselves"), {})


def _weight(recipe: Recipe) -> Weight:
    weight = WEIGHTS[str(recipe.weight)]
    if recipe.delta != "zscores" or weight.standardize:
        return weight
    return replace(weight, standardize=True, description=f"z-scores of {weight.description}")


def _without_replaced_preset(counts: Counts) -> Counts:
    return replace(counts, recipe=without_replaced_preset(counts.recipe)) if counts.recipe.preset else counts


def without_replaced_preset(recipe: Recipe) -> Recipe:
    """A weight or a Delta takes the place of a preset that is named beside it."""
    if not recipe.preset or recipe.preset_in_force:
        return recipe
    meant, resolved = recipe.defaults.presets[recipe.preset], recipe.resolved()
    differs = any(getattr(resolved, name) != meant[name] for name in meant.keys() - {"metric"})
    if recipe.preset == "meaning" or (recipe.preset != "tags" and differs):
        cause = option("weight", recipe.weight) if recipe.weight else option("metric", recipe.metric)
        notice(f"{cause} takes the place of {option('preset', recipe.preset)}, which is not used.")
    return recipe.without(["preset"])


def _announced(space: Space) -> Space:
    named = space.counts.recipe
    if space.empty:
        say_empty(space.empty)
    if named.delta and not named.mfw and space.recipe.mfw:
        notice(
            f"{named.metric} takes the {space.recipe.mfw} most frequent words unless {option('mfw')} says otherwise."
        )
    if space.is_standardized and len(space) < 3:
        notice("Z-scores say how a text differs from the others, and mean little for fewer than three texts.")
    if space.recipe.model and len(space) <= TOO_FEW_FOR_AN_AXIS:
        notice(
            "With so few texts, what a model sees in any two stays in: unrelated ones may score 0.5 to 0.9. Add others."
        )
    if space.recipe.preset == "topic" and named.defaults.edition < TODAY.edition and not named.followed:
        notice(
            "This index is from textkin 0.1, and keeps that release's topic preset, which favors long texts. "
            f"Run {command('index')} again for the new one."
        )
    if (presence := space.presence) is not None and len(bare := space.metadata.index[np.diff(presence.indptr) == 0]):
        notice(f"None of the chosen terms is in {plural(len(bare), 'text')}: {listing(bare)}.")
    return space

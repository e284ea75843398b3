"""Give Counts the vectors that the meaning preset compares. What they have already is not embedded again."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.blocks import tracked
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import Running
from textkin.core.wording import command, listing, on_command_line, option, plural, suggestion
from textkin.counting.counts import Counts
from textkin.counting.row_texts import row_reader
from textkin.counting.selection import select
from textkin.counting.vectors import Vectors, given_vectors
from textkin.embedding.embedder import Embedder
from textkin.embedding.hub import DEFAULT_MODEL, is_folder
from textkin.reading.grid import find_name

_WORDS_A_STEP = 40_000  # a few seconds' work, which is all that a kill can lose
_STEPS_ON_A_CLUSTER = 16  # as one
_COST_OF_A_TEXT = 2  # words
_MOST_UNKNOWN = 0.1  # of a text's tokens


def with_vectors(counts: Counts) -> Counts:
    recipe, held = counts.recipe, counts.vectors if counts.vectors and counts.vectors.embedder else None
    if recipe.vector_column:
        return with_given_vectors(counts, recipe.vector_column)
    if recipe.features != "words":
        raise TextkinError(
            f"{option('preset', 'meaning')} reads texts, and not {recipe.features}. Choose another preset"
            f"{'' if counts.is_table else ', or leave out ' + option('features')}."
        )
    embedder = _embedder_for(recipe, held.embedder if held else None)
    unit = counts.embedded_unit
    if unit == "words" and not recipe.embed and not held:
        _say_why_words(counts)
    held = held if held and held.unit == unit else None
    if unit == "passages":
        return replace(counts, vectors=Vectors(text_vectors(counts, embedder, held), embedder))
    words = [counts.terms[column] for column in select(counts.without_empty()[0], recipe.selecting).tolist()]
    return replace(counts, vectors=Vectors(word_vectors(words, embedder, recipe.running, held), embedder, words))


def with_given_vectors(counts: Counts, name: str) -> Counts:
    """They leave the metadata, which results show."""
    if counts.recipe.chunk:
        raise TextkinError(
            f"A vector of {option('vector_column')} stands for a whole text. Leave out {option('chunk')}."
        )
    if (column := find_name(name, counts.metadata.columns)) is not None:
        vectors = given_vectors(counts.metadata[column])
        return replace(counts, metadata=counts.metadata.drop(columns=column), vectors=vectors)
    if counts.vectors and find_name(name, [counts.vectors.column or ""]):
        return counts
    raise TextkinError(
        f"The texts have no column {name!r} for {option('vector_column')}. {suggestion(name, counts.metadata.columns)}"
    )


def _say_why_words(counts: Counts) -> None:
    notice(
        f"For {counts.lengths.sum() / 1e6:.1f} million words, the model reads each distinct word once, and not in its "
        f"sentence. {option('embed', 'passages')} is surer across languages, and takes a few minutes for each million."
    )


def _embedder_for(recipe: Recipe, before: Embedder | None) -> Embedder:
    """The vectors of two models cannot be compared. A folder may move, since it is known by its content."""
    if before is None:
        return Embedder.named(recipe.model or DEFAULT_MODEL, recipe.revision)
    name = recipe.model or before.name
    if name == before.name and recipe.revision in (None, before.revision):
        return before
    may_be_same = name == before.name or (is_folder(name) and is_folder(before.name))
    if may_be_same and (named := Embedder.named(name, recipe.revision)).revision == before.revision:
        return named
    raise TextkinError(
        f"These texts were embedded with {before.name} (revision {before.revision[:7]}). Leave out {option('model')} "
        f"and {option('revision')}, or run {command('index')} on the texts with the other model."
    )


def text_vectors(counts: Counts, embedder: Embedder, held: Vectors | None = None) -> Array:
    rows = np.arange(len(counts)) if held is None else np.flatnonzero(np.isnan(held.matrix[:, 0]))
    if held and not len(rows):
        return held.matrix
    read = row_reader(counts, option("preset", "meaning"))
    fresh, unknown = _in_steps(read, rows, counts.lengths[rows], embedder, counts.recipe.running)
    if len(foreign := counts.metadata.index[rows[unknown > _MOST_UNKNOWN]]):
        notice(
            f"The model does not know the characters of much of {plural(len(foreign), 'text')}, so their likeness "
            f"means little: {listing(foreign)}. Choose a {option('model')} that has their language."
        )
    if held is None:
        return fresh
    matrix = held.matrix.copy()
    matrix[rows] = fresh
    return matrix


def word_vectors(words: list[str], embedder: Embedder, running: Running, held: Vectors | None = None) -> Array:
    if held and held.words == words:
        return held.matrix
    before = pd.Index(held.words if held else [], object).get_indexer(pd.Index(words, object))
    missing = np.flatnonzero(before < 0)
    if held and not len(missing):
        return held.matrix[before]
    sizes = np.ones(len(missing), int)
    fresh, unknown = _in_steps(lambda rows: [words[row] for row in rows], missing, sizes, embedder, running)
    if unknown.mean() > _MOST_UNKNOWN:
        notice(f"The model does not know the characters of many words. Choose a {option('model')} for their language.")
    matrix = held.matrix[before] if held else np.empty(fresh.shape, np.float16)
    matrix[missing] = fresh
    return matrix


def _in_steps(
    read: Callable[[Array], list[str]], rows: Array, words: Array, embedder: Embedder, running: Running
) -> tuple[Array, Array]:
    """The rows' vectors, and the share of each that the model does not know."""
    size = _WORDS_A_STEP * (1 if running.scheduler is None else _STEPS_ON_A_CLUSTER)
    steps = np.split(rows, np.flatnonzero(np.diff((words + _COST_OF_A_TEXT).cumsum() // size)) + 1)
    embedder.model  # noqa: B018  (a missing extra is said first, and a download is no part of the progress)
    vectors, unknown = [], []
    for step in _shown(steps):
        embedded = embedder.embed(read(step), running)
        vectors.append(embedded.of_texts)
        unknown.append(embedded.unknown)
    return np.vstack(vectors), np.concatenate(unknown)


def _shown(steps: list[Array]) -> Iterator[Array]:
    """This alone of the library's work may take an hour, so a notebook shows its progress too."""
    if on_command_line.get():
        return tracked(steps, "Embedding")
    from tqdm import tqdm

    return iter(tqdm(steps, "Embedding", leave=False, delay=10, unit="step"))

"""`count`: a Corpus becomes Counts."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Protocol, Unpack, cast, runtime_checkable

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import SelectingKeywords, Unparsed
from textkin.core.notices import carry, notice, noticed
from textkin.core.recipe import Recipe
from textkin.core.settings import SETTINGS, Stage, names_of
from textkin.core.wording import listing, option, plural
from textkin.counting.counter import Counter, Tally
from textkin.counting.counts import Counts
from textkin.counting.merge import merge
from textkin.counting.remote import count_on_cluster
from textkin.counting.selection import is_selective, select
from textkin.counting.stored import index_path, open_index
from textkin.counting.tags import as_tags, count_tags, wants_tags
from textkin.counting.wordlists import stop_words, with_lists_inside, with_spelling
from textkin.reading.batches import map_texts
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, remarks_on
from textkin.reading.ids import passage_id
from textkin.reading.read import Readable, as_corpus, read_alike
from textkin.reading.remarks import announce
from textkin.reading.tags import tag_sets


@runtime_checkable
class Weighed(Protocol):
    """A Space, which a later layer defines."""

    @property
    def counts(self) -> Counts: ...


type Texts = Readable | Counts | Weighed  # or the path of an index


@door(Stage.SELECTING)
def count(source: Texts, **settings: Unpack[SelectingKeywords]) -> Counts:
    """Count the terms in every document. No preset applies: all are kept, unless a setting such as `mfw` selects some.

    Args:
        source: A Corpus, an index, or anything that `read` takes.

    Example:
        >>> tk.count({"a": "The cat saw the dog.", "b": "A dog"}, mfw=2).terms
        ['dog', 'the']
    """
    counts = as_counts(source, settings)
    counts.ran.require_used("count", Stage.READING)
    if is_selective(counts.recipe):
        counts = counts.take_columns(np.sort(select(counts, counts.recipe.selecting)))
    matrix = counts.matrix if sparse.issparse(counts.matrix) else sparse.csr_array(counts.matrix)
    return replace(counts, matrix=matrix, notices=noticed())


def as_counts(source: Texts, settings: Unparsed) -> Counts:
    """As `count`, but no terms are selected, and a dense table stays dense."""
    if (counts := counted(source, settings)) is None:
        corpus = as_corpus(cast(Readable, source), settings)
        corpus.ran.using(corpus.recipe, Stage.COUNTING).require_used("count", Stage.COUNTING)
        counts = announced(count_corpus(corpus))
    return replace(counts, notices=noticed())


def counted(source: Texts, settings: Unparsed) -> Counts | None:
    """The source's counts under further settings, or None if it has not been counted."""
    if path := index_path(source):
        return open_index(path, settings)
    if isinstance(source, Weighed) and not isinstance(source, pd.DataFrame | pd.Series):
        source = source.counts
    if not isinstance(source, Counts):
        return None
    carry(source.notices)
    if wants_tags(settings) and source.recipe.features != "tags":
        return announced(as_tags(source).updated(settings))
    if source.whole is not None:  # the next step selects anew
        source = replace(source.whole, metadata=source.metadata, recipe=source.recipe, inputs=source.inputs)
    return source.updated(settings)


def counted_alike(source: Texts, recipe: Recipe, with_metadata: bool = False) -> Counts:
    """Further texts, such as a query, counted by a corpus's own rules."""
    counts = counted(source, {})
    if counts is None:
        corpus = read_alike(cast(Readable, source), recipe, with_metadata)
        return count_corpus(replace(corpus, recipe=recipe))
    with_lists_inside(recipe).require_same_rules(with_lists_inside(counts.recipe))
    return replace(counts, inputs=replace(counts.inputs, idle=dict.fromkeys(SETTINGS, "")))


def announced(counts: Counts) -> Counts:
    empty = counts.metadata.index[counts.is_empty]
    if len(empty) == len(counts) and counts.recipe.features == "tags":
        raise TextkinError("No text has tags. They come from feeds, front matter, or a metadata column named tags.")
    if len(empty) == len(counts):
        raise TextkinError(
            f"There is nothing to count in {listing(empty)}. Check that the texts hold words, "
            "and that the settings leave some."
        )
    if len(empty):
        say_empty(empty)
    if counts.recipe.chunk and counts.recipe.drop_remainder and (short := _shorter_than_a_passage(counts)):
        notice(
            f"Kept whole, though shorter than one passage of {plural(counts.recipe.chunk, 'word')}: "
            f"{plural(len(short), 'text')} ({listing(short)})."
        )
    return counts


def say_empty(ids: Collection[object]) -> None:
    notice(f"Nothing to count in {plural(len(ids), 'text')}, left out of comparisons: {listing(ids)}.")


def _shorter_than_a_passage(counts: Counts) -> list[str]:
    corpus, parents = counts.corpus, counts.metadata["parent"]
    if corpus is None or counts.recipe.features in ("tags", "columns"):
        return []
    uncut = parents[~parents.duplicated(keep=False) & (counts.lengths > 0)]
    if uncut.empty:
        return []
    words = corpus.take(corpus.listed.index.get_indexer(uncut)).under(counts.recipe).word_counts()
    return uncut[words < counts.recipe.chunk].tolist()


def corpus_of(source: Texts, settings: Unparsed, purpose: str) -> Corpus:
    """The texts of a source, also if it is already counted, weighed or saved."""
    counts = counted(source, settings)
    if counts is None and (corpus := as_corpus(cast(Readable, source), settings)).values is None:
        return corpus
    if counts is None or counts.origin is None:
        raise TextkinError(f"{purpose} needs the texts themselves, and this source has none. Give their folder.")
    corpus, facts = counts.origin(), counts.metadata
    if counts.recipe.chunk:
        facts = facts.drop_duplicates("parent").set_index("parent").drop(columns="chunk").rename_axis("document")
    corpus = corpus.take(corpus.listed.index.get_indexer(facts.index))
    return replace(corpus, recipe=counts.recipe, inputs=counts.inputs).with_metadata(facts)


def count_corpus(corpus: Corpus) -> Counts:
    _check_features(corpus)
    corpus = replace(
        corpus, recipe=corpus.recipe.without(corpus.recipe.counting.idle().keys() & names_of(Stage.COUNTING))
    )
    recipe = corpus.recipe
    if corpus.values is not None:
        return Counts(corpus.values, list(corpus.columns), corpus.metadata, recipe, inputs=corpus.inputs)
    if recipe.features == "tags":
        return count_tags(tag_sets(corpus.metadata), corpus.metadata, recipe, corpus.inputs)
    if recipe.scheduler is not None and len(corpus) > 1:
        counts = count_on_cluster(corpus, count_corpus)
        starts = np.flatnonzero(counts.metadata["chunk"] == 1) if recipe.chunk else np.arange(len(counts))
        return counts_of(corpus, counts.terms, counts.matrix, counts.capitals, np.diff(starts, append=len(counts)))
    rules, stops = with_spelling(recipe.counting), stop_words(recipe.counting)
    per_thread = threading.local()

    def count_batch(_: Sequence[Document], texts: list[bytes]) -> Tally:
        if not hasattr(per_thread, "counter"):
            per_thread.counter = Counter(rules, stops)
        return per_thread.counter.count(texts)

    tallies = map_texts(count_batch, corpus.documents, "Counting", recipe.threads)
    rows_per_text = np.concatenate([tally.rows_per_text for tally in tallies])
    return counts_of(corpus, *merge(tallies, recipe.threads), rows_per_text)


def counts_of(corpus: Corpus, terms: list[str], matrix: Matrix, capitals: Matrix, rows_per_text: Array) -> Counts:
    announce(remarks_on(corpus.documents))
    metadata = _chunk_metadata(corpus.metadata, rows_per_text) if corpus.recipe.chunk else corpus.metadata
    return Counts(matrix, terms, metadata, corpus.recipe, capitals, corpus.inputs, origin=corpus.itself)


def _check_features(corpus: Corpus) -> None:
    recipe = corpus.recipe
    if (corpus.values is not None) != (recipe.features == "columns"):
        held = "texts" if corpus.values is None else "numbers"
        raise TextkinError(f"The source was read as {held}, so {option('features', recipe.features)} does not fit it.")


def _chunk_metadata(metadata: pd.DataFrame, per_text: Array) -> pd.DataFrame:
    """Each chunk has its text's metadata, with that text's id as `parent` and its own number as `chunk`."""
    chunks = metadata.iloc[np.repeat(np.arange(len(metadata)), per_text)]
    sizes = per_text.tolist()
    ids = [
        passage_id(parent, number, size)
        for parent, size in zip(metadata.index.tolist(), sizes, strict=True)
        for number in range(1, size + 1)
    ]
    numbers = [number for size in sizes for number in range(1, size + 1)]
    chunks = chunks.rename(columns={"parent": "parent's parent", "chunk": "parent's chunk"})
    return chunks.assign(parent=chunks.index, chunk=numbers).set_axis(pd.Index(ids, object, name="document"))

"""`count`: a Corpus becomes Counts."""

import threading
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix
from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import takes_settings
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.counter import Counter, Tally
from textkin.counting.counts import Counts
from textkin.counting.merge import merge
from textkin.counting.remote import count_on_cluster
from textkin.counting.selection import is_selective, select
from textkin.counting.stored import is_index, load
from textkin.counting.tags import as_tags, count_tags, wants_tags
from textkin.counting.wordlists import stop_words
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, batches
from textkin.reading.ids import passage_id
from textkin.reading.read import read
from textkin.reading.tags import tag_sets

_BATCH_BYTES = 2**20
_MANY_FILES = 100  # in a batch
_WORD_RULES = ("stop_words", "stem", "punctuation", "drop_numbers", "mask")


@takes_settings(Stage.SELECTING)
def count(source: Any, **settings: Any) -> Counts:
    """Count the terms in every document. The source is a Corpus, or anything that `read` takes.

    No preset applies: every term is kept, unless a setting such as `mfw` selects some.
    """
    counts = as_counts(source, settings)
    if is_selective(counts.recipe):
        counts = counts.take_columns(np.sort(select(counts, counts.recipe)))
    return counts if sparse.issparse(counts.matrix) else replace(counts, matrix=sparse.csr_array(counts.matrix))


def as_counts(source: Any, settings: dict[str, Any]) -> Counts:
    """As `count`, but no terms are selected, and a dense table stays dense."""
    if is_index(source):
        return load(source[0] if isinstance(source, list) else source, **settings)
    if not isinstance(source, Counts):
        corpus = read(source, **settings)
        return announced(replace(count_corpus(corpus), references=corpus.references))
    if wants_tags(settings) and source.recipe.features != "tags":
        return announced(as_tags(source).updated(settings))
    return (source.whole or source).updated(settings)


def announced(counts: Counts) -> Counts:
    empty = counts.metadata.index[:0] if counts.is_table else counts.metadata.index[counts.lengths == 0]
    if len(empty) == len(counts) and counts.recipe.features == "tags":
        raise TextkinError("No text has tags. They come from feeds, front matter, or a metadata column named tags.")
    if len(empty) == len(counts):
        raise TextkinError(
            f"There is nothing to count in {listing(empty)}. Check that the texts hold words, "
            "and that the settings leave some."
        )
    if len(empty):
        notice(f"Nothing to count in {plural(len(empty), 'text')}, left out of comparisons: {listing(empty)}.")
    return counts


def corpus_of(source: Any, settings: dict[str, Any], purpose: str) -> Corpus:
    """The texts of a source, also if it is already counted, weighed or saved."""
    counts = source if isinstance(source, pd.DataFrame | pd.Series) else getattr(source, "counts", source)
    if isinstance(counts, Counts) or is_index(counts):
        counts = as_counts(counts, settings)
        if counts.origin:
            corpus, facts = counts.origin(), counts.metadata
            if counts.recipe.chunk:
                facts = (
                    facts.drop_duplicates("parent").set_index("parent").drop(columns="chunk").rename_axis("document")
                )
            return replace(
                corpus.take(corpus.listed.index.get_indexer(facts.index)), recipe=counts.recipe
            ).with_metadata(facts)
    elif (corpus := read(source, **settings)).values is None:
        return corpus
    raise TextkinError(f"{purpose} needs the texts themselves, and this source has none. Give their folder.")


def count_corpus(corpus: Corpus) -> Counts:
    recipe = corpus.recipe
    _check_features(corpus)
    if corpus.values is not None:
        return Counts(corpus.values, list(corpus.columns), corpus.metadata, recipe, inputs=corpus.inputs)
    if recipe.features == "tags":
        return count_tags(tag_sets(corpus.metadata), corpus.metadata, recipe, corpus.inputs)
    if recipe.scheduler is not None and len(corpus) > 1:
        counts = count_on_cluster(corpus, count_corpus)
        starts = np.flatnonzero(counts.metadata["chunk"] == 1) if recipe.chunk else np.arange(len(counts))
        return counts_of(corpus, counts.terms, counts.matrix, counts.capitals, np.diff(starts, append=len(counts)))
    stops = stop_words(recipe.counting)
    per_thread, one_reader = threading.local(), threading.Lock()

    def count_batch(documents: Sequence[Document]) -> Tally:
        if not hasattr(per_thread, "counter"):
            per_thread.counter = Counter(recipe.counting, stops)
        # Threads that each make many short system calls spend their time handing the GIL to and fro.
        with one_reader if len(documents) > _MANY_FILES else nullcontext():
            texts = [document.utf8() for document in documents]
        return per_thread.counter.count(texts)

    tallies = map_blocks(count_batch, batches(corpus.documents, _BATCH_BYTES), "Counting", recipe.threads)
    rows_per_text = np.concatenate([tally.rows_per_text for tally in tallies])
    return counts_of(corpus, *merge(tallies, recipe.threads), rows_per_text)


def counts_of(corpus: Corpus, terms: list[str], matrix: Matrix, capitals: Matrix, rows_per_text: Array) -> Counts:
    metadata = _chunk_metadata(corpus.metadata, rows_per_text) if corpus.recipe.chunk else corpus.metadata
    inputs = list(dict.fromkeys([*corpus.inputs, *corpus.recipe.files().values()]))
    return Counts(matrix, terms, metadata, corpus.recipe, capitals, inputs, None, corpus.itself, corpus.references)


def _check_features(corpus: Corpus) -> None:
    recipe = corpus.recipe
    if (corpus.values is not None) != (recipe.features == "columns"):
        held = "texts" if corpus.values is None else "numbers"
        raise TextkinError(f"The source was read as {held}, so {option('features', recipe.features)} does not fit it.")
    text_rules = (*_WORD_RULES, "ngram", "chunk", "token_pattern")
    unfit = {"words": (), "chars": _WORD_RULES, "tags": text_rules, "columns": text_rules}
    named = recipe.named(Stage.COUNTING)
    for name in unfit[recipe.features]:
        if name in named and (name, recipe.features) != ("punctuation", "chars"):
            raise TextkinError(f"{option(name)} does not apply to {option('features', recipe.features)}. Leave it out.")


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

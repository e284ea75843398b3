"""The counts for an index. Where one is there already, only what has changed is counted."""

import os
from dataclasses import replace
from typing import cast

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import NewerFormat, TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.recipe_file import versions
from textkin.core.settings import OF_MEANING, Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, announced, count_corpus, counted, counts_of
from textkin.counting.counts import Counts
from textkin.counting.embed import with_vectors
from textkin.counting.index_file import IndexFile
from textkin.counting.protect import protect
from textkin.counting.stack import stack
from textkin.counting.stored import counts_in, index_path, restore
from textkin.counting.wordlists import with_lists_inside
from textkin.embedding.embedder import Embedder
from textkin.embedding.hub import DEFAULT_MODEL, is_folder
from textkin.reading.corpus import Corpus
from textkin.reading.documents import fingerprints
from textkin.reading.files import one_file
from textkin.reading.formats.catalog import HEAD_BYTES
from textkin.reading.own_output import starts_an_index
from textkin.reading.read import Readable, as_corpus

_LISTING_ONLY = ("metadata", "where", "name_pattern", "skip_bad")  # these change no text's counts
_SHAPING = ("textkin", "icu4py", "PyStemmer", "regex", "simplemma", "stopwordsiso")


def renewed(source: Texts, path: str, settings: Unparsed) -> tuple[Counts, Array | None]:
    """With the texts' fingerprints, if they were taken."""
    prints = None
    if (counts := counted(source, settings)) is not None:
        _require_replaceable(path, counts.ran)
    else:
        corpus = as_corpus(cast(Readable, source), {**_of_meaning(path, source, settings), **settings})
        _require_replaceable(path, corpus.ran)
        corpus.ran.using(corpus.recipe, Stage.COUNTING).require_used("index", Stage.READING, Stage.COUNTING)
        old = None
        if corpus.recipe.features in ("words", "chars"):
            # Before counting, so that an edit meanwhile shows next time.
            prints = fingerprints(corpus.documents, corpus.recipe.threads)
            old = _reusable(path, corpus)
        counts = announced(count_corpus(corpus) if old is None or prints is None else _updated(old, corpus, prints))
    if counts.recipe.preset_in_force == "meaning":
        counts = with_vectors(counts)
    return counts, prints


def _of_meaning(path: str, source: Texts, settings: Unparsed) -> dict[str, object]:
    """The settings of an earlier index's vectors, if no others are named. They may have taken hours to make."""
    named = (source.recipe if isinstance(source, Corpus) else Recipe()).updated(settings)
    if not index_path(path) or named.values(Stage.WEIGHTING) or named.delta or named.features != "words":
        return {}
    try:
        file = IndexFile(path)
    except TextkinError:  # which `_reusable` deals with
        return {}
    if "vectors.npy" not in file:
        return {}
    notice(f"{path} goes on comparing vectors, as before. To compare words, give {option('preset', 'topic')}.")
    return {name: value for name, value in file.manifest["settings"].items() if name in ("preset", *OF_MEANING)}


def _require_replaceable(path: str, ran: Method) -> None:
    """Only an index may be replaced by one. Its first bytes tell, since any file may have the ending."""
    protect(path, ran)
    head = one_file(path).read(HEAD_BYTES) if os.path.isfile(path) else b""
    if head and not starts_an_index(head):
        raise TextkinError(f"{path} is there already, and is no index. Give the index another name.")


def _reusable(path: str, corpus: Corpus) -> IndexFile | None:
    if not index_path(path):
        return None
    try:
        file = IndexFile(path)
    except TextkinError as error:
        if isinstance(error, NewerFormat):
            raise
        notice(f"{path} is damaged, so everything is counted anew.")
        return None
    rules = [with_lists_inside(corpus.recipe).named(Stage.COUNTING), counts_in(file).recipe.named(Stage.COUNTING)]
    if dropped := [option(name) for name in rules[1] if name not in rules[0]]:
        notice(f"{path} was made with {listing(dropped)}, which the new index lacks. To keep them, give them again.")
    same_rules = all(rules[0].get(name) == rules[1].get(name) for name in {*rules[0], *rules[1]} - set(_LISTING_ONLY))
    if same_rules and all(
        file.manifest["versions"].get(name) == versions(corpus.recipe.defaults)[name] for name in _SHAPING
    ):
        return file if "texts.json" in file else None
    notice(f"{path} was made with other settings or versions, so everything is counted anew.")
    return None


def _updated(file: IndexFile, corpus: Corpus, prints: Array) -> Counts:
    old, texts = counts_in(file), file.json("texts.json")
    before = pd.Index(texts["ids"], object).get_indexer(corpus.listed.index)
    parents = pd.Index(old.metadata["parent"]) if old.recipe.chunk else old.metadata.index
    is_kept = (
        (before >= 0)
        & (file.array("fingerprints.npy")[before] == prints).all(axis=1)
        & corpus.listed.index.isin(parents)
    )
    for row in np.flatnonzero(is_kept).tolist():
        restore(corpus.documents[row], texts, texts["encodings"][before[row]])
    owners = corpus.listed.index.get_indexer(parents)  # each row's document
    rows = np.flatnonzero((owners >= 0) & is_kept[owners])
    parts, owners = [old.take(rows)], owners[rows]
    if len(changed := np.flatnonzero(~is_kept)):
        parts.append(count_corpus(corpus.take(changed)))
        fresh = parts[1].metadata["parent"] if old.recipe.chunk else parts[1].metadata.index
        owners = np.append(owners, corpus.listed.index.get_indexer(fresh))
    notice(
        f"Counted {plural(len(changed), 'new or changed text')}, kept {is_kept.sum():,}, "
        f"dropped {len(texts['ids']) - (before >= 0).sum():,}."
    )
    order = np.argsort(owners, kind="stable")
    both = stack([replace(part, metadata=part.metadata[[]]) for part in parts]).take(order)
    counts = counts_of(corpus, both.terms, both.matrix, both.capitals, np.bincount(owners))
    if old.vectors is None or old.vectors.embedder is None:
        return counts
    if not _has_the_model(counts.recipe, old):
        notice(f"The vectors of {old.vectors.embedder.name} are dropped, since the settings no longer call for them.")
        return counts
    earlier = np.append(rows, np.full(len(order) - len(rows), -1))[order]
    return replace(counts, vectors=old.vectors.take(earlier))


def _has_the_model(recipe: Recipe, old: Counts) -> bool:
    """Whether the recipe asks for the model that made these vectors."""
    if not (before := old.vectors and old.vectors.embedder) or recipe.preset_in_force != "meaning":
        return False
    name = recipe.model or (DEFAULT_MODEL if old.recipe.model else before.name)
    revision = recipe.revision or (None if is_folder(name) or name != before.name else before.revision)
    return recipe.embed == old.recipe.embed and Embedder.named(name, revision) == before

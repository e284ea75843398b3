"""`index`: count once, and afterwards only what has changed."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.errors import NewerFormat, TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import takes_settings
from textkin.core.recipe_file import versions
from textkin.core.settings import Stage
from textkin.core.wording import plural
from textkin.counting.count import announced, as_counts, count_corpus, counts_of
from textkin.counting.counts import Counts
from textkin.counting.index_file import IndexFile
from textkin.counting.stack import stack
from textkin.counting.stored import counts_in, is_index, require_replaceable, write_index
from textkin.counting.wordlists import with_lists_inside
from textkin.reading.corpus import Corpus
from textkin.reading.documents import fingerprints
from textkin.reading.read import read

_LISTING_ONLY = ("metadata", "where", "name_pattern", "skip_bad")  # these change no text's counts
_SHAPING = ("textkin", "icu4py", "PyStemmer", "regex", "stopwordsiso")


@takes_settings(Stage.COUNTING)
def index(source: Any, path: str | os.PathLike[str], **settings: Any) -> Counts:
    """Count the source and save it at `path`. If an index is there, only new and changed texts are counted."""
    path = os.path.expanduser(path)
    require_replaceable(path)
    if isinstance(source, Counts) or is_index(source):
        write_index(counts := as_counts(source, settings), path)
        return counts
    corpus = read(source, **settings)
    if corpus.recipe.features in ("columns", "tags"):
        write_index(counts := as_counts(corpus, {}), path)
        return counts
    prints = fingerprints(corpus.documents, corpus.recipe.threads)  # first, so that an edit meanwhile shows next time
    old = _reusable(path, corpus)
    counts = announced(count_corpus(corpus) if old is None else _updated(old, corpus, prints))
    write_index(counts, path, prints)
    return counts


def _reusable(path: str, corpus: Corpus) -> IndexFile | None:
    if not is_index(path):
        return None
    try:
        file = IndexFile(path, is_mapped=os.name != "nt")  # Windows cannot replace a mapped file
    except TextkinError as error:
        if isinstance(error, NewerFormat):
            raise
        notice(f"{path} is damaged, so everything is counted anew.")
        return None
    rules = [with_lists_inside(corpus.recipe).named(Stage.COUNTING), counts_in(file).recipe.named(Stage.COUNTING)]
    same_rules = all(rules[0].get(name) == rules[1].get(name) for name in {*rules[0], *rules[1]} - set(_LISTING_ONLY))
    if same_rules and all(file.manifest["versions"].get(name) == versions()[name] for name in _SHAPING):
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
        document = corpus.documents[row]
        document.fields, document.encoding = texts["headers"].get(document.id, {}), texts["encodings"][before[row]]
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
    both = stack([replace(part, metadata=part.metadata[[]]) for part in parts]).take(np.argsort(owners, kind="stable"))
    return counts_of(corpus, both.terms, both.matrix, both.capitals, np.bincount(owners))

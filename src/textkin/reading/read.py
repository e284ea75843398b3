"""`read`: any source becomes a Corpus."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe, Stage, takes_settings
from textkin.reading.arrays import checked_matrix
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.delimited import read_delimited
from textkin.reading.documents import Document
from textkin.reading.files import one_file
from textkin.reading.gather import Gatherer
from textkin.reading.grid import Table, cell_text, table_of_frame
from textkin.reading.metadata import join, overlay
from textkin.reading.names import metadata_of_names
from textkin.reading.where import matching


@takes_settings(Stage.READING)
def read(source: Any, **settings: Any) -> Corpus:
    """Gather texts and their metadata.

    The source is a folder, a file, a glob or a list of those; a list or dict of strings; a DataFrame; or
    an array. Settings of later steps are remembered for them.
    """
    if isinstance(source, Corpus):
        return source.updated(settings)
    return read_by(source, Recipe().updated(settings))


def read_alike(source: Any, recipe: Recipe) -> Corpus:
    """New texts, read as a corpus was. Its metadata and conditions describe that corpus alone."""
    return read_by(source, replace(recipe, metadata=None, where=(), name_pattern=None))


def read_by(source: Any, recipe: Recipe) -> Corpus:
    side_table = _metadata_table(recipe)
    gatherer = Gatherer(recipe, side_table)
    corpus = _gather(source, gatherer)
    metadata = corpus.metadata
    if not pd.api.types.is_integer_dtype(metadata.index):
        metadata = overlay(metadata_of_names(metadata.index, recipe.name_pattern), metadata)
    if side_table:
        metadata = overlay(metadata, join(side_table, metadata.index, gatherer.side_id_column()))
    corpus = replace(corpus, metadata=metadata, inputs=[*corpus.inputs, *recipe.files().values()])
    return corpus.take(matching(metadata, recipe.where)) if recipe.where else corpus


def _metadata_table(recipe: Recipe) -> Table | None:
    if isinstance(recipe.metadata, str):
        return read_delimited(one_file(recipe.metadata))
    return None if recipe.metadata is None else table_of_frame(recipe.metadata)


def _gather(source: Any, gatherer: Gatherer) -> Corpus:
    if isinstance(source, str | os.PathLike):
        return gatherer.files([os.fspath(source)])
    if isinstance(source, pd.DataFrame):
        return gatherer.table(table_of_frame(source))
    if sparse.issparse(source) or (isinstance(source, np.ndarray) and source.dtype.kind not in "OUT"):
        return _of_array(source, gatherer.recipe)
    if isinstance(source, Mapping | pd.Series):
        return _of_strings(list(source.items()), gatherer.recipe)
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TextkinError(f"{type(source).__name__} is no source. Give a folder, a list of strings or a DataFrame.")
    items = list(source)
    if items and _are_paths(items):
        return gatherer.files([os.fspath(item) for item in items])
    if items and all(isinstance(item, list | tuple | np.ndarray) for item in items):
        return _of_array(items, gatherer.recipe)
    return _of_strings(list(enumerate(items)), gatherer.recipe)


def _are_paths(items: list[Any]) -> bool:
    """What `glob.glob` returns is a list of strings too, and its names must not be compared as texts."""
    if all(isinstance(item, os.PathLike) for item in items):
        return True
    if not all(isinstance(item, str | os.PathLike) and len(str(item)) < 1000 for item in items):
        return False
    names = list(map(str, items))
    return all(os.path.exists(name) or len(name.split()) == 1 for name in names) and any(
        os.path.exists(name) and not name.isalnum() and name.strip("./") for name in names
    )


def _of_strings(texts: list[tuple[Any, Any]], recipe: Recipe) -> Corpus:
    if not texts:
        raise TextkinError("The source holds no texts. Give at least one.")
    if recipe.features == "columns":
        raise TextkinError("--features columns needs a table of numbers, and these are texts.")
    for key, text in texts:
        if not isinstance(text, str) and cell_text(text):
            raise TextkinError(f"Text {key!r} is {type(text).__name__}, not a string. Give each text as a string.")
    documents = [Document.of_text(str(key), cell_text(text), recipe) for key, text in texts]
    return Corpus(pd.DataFrame(index=id_index([each.id for each in documents])), recipe, documents)


def _of_array(source: Any, recipe: Recipe) -> Corpus:
    values = checked_matrix(source)
    rows, columns = values.shape
    metadata = pd.DataFrame(index=pd.RangeIndex(rows, name="document"))
    return Corpus(metadata, replace(recipe, features="columns"), values=values, columns=range(columns))

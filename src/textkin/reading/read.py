"""`read`: any source becomes a Corpus."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.door import door
from textkin.core.errors import NoSuchColumn, TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import FilePath, Keywords, Unparsed
from textkin.core.notices import carry, noticed, silenced
from textkin.core.recipe import Recipe
from textkin.core.settings import SETTINGS, Reading, Stage
from textkin.core.wording import option
from textkin.reading.arrays import checked_matrix
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.documents import Strings
from textkin.reading.files import is_url, one_file
from textkin.reading.formats.catalog import CSV, HEAD_BYTES, format_of
from textkin.reading.gather import Gatherer
from textkin.reading.grid import Table, as_frame, cell_text, table_of_frame
from textkin.reading.idle import idle_settings
from textkin.reading.metadata import join, overlay
from textkin.reading.names import metadata_of_names
from textkin.reading.remarks import Remark

# A folder, file, glob or address, or several; strings, by themselves or by id; a table; an array.
type Readable = FilePath | Iterable[Any] | Mapping[Any, str] | pd.DataFrame | sparse.sparray | Corpus


@door(Stage.MEASURING)
def read(source: Readable, **settings: Unpack[Keywords]) -> Corpus:
    """Gather texts and their metadata. Settings of later steps are remembered for them.

    Args:
        source: A folder, a file, a glob or a list of those; a list or dict of strings; a DataFrame; or an array.

    Example:
        >>> corpus = tk.read("examples/letters", metadata="examples/letters.csv", where="subject=sea")
        >>> corpus.ids
        ['harbor', 'storm', 'wreck']
    """
    corpus = as_corpus(source, settings)
    corpus.ran.require_used("read", Stage.READING)
    return replace(corpus, notices=noticed())


def as_corpus(source: Readable, settings: Unparsed) -> Corpus:
    if not isinstance(source, Corpus):
        return read_by(source, Recipe().updated(settings))
    carry(source.notices)
    return source.updated(settings)


def read_alike(source: Readable, recipe: Recipe, with_metadata: bool = False) -> Corpus:
    """New texts, read as a corpus was, but not filtered. Its metadata need not cover them."""
    if isinstance(source, Corpus):
        carry(source.notices)
        return replace(source.under(recipe), inputs=replace(source.inputs, idle=dict.fromkeys(SETTINGS, "")))
    if with_metadata and (recipe.metadata is not None or recipe.name_pattern):
        with silenced(), suppress(TextkinError):
            return read_by(source, replace(recipe, where=()))
    left_out = ["metadata", "where", "name_pattern", *(["id_column"] if recipe.metadata is not None else [])]
    corpus = _with_own_columns(source, recipe.without(left_out))
    return replace(corpus, inputs=replace(corpus.inputs, idle={**corpus.inputs.idle, **dict.fromkeys(left_out, "")}))


def _with_own_columns(source: Readable, recipe: Recipe) -> Corpus:
    """A second table need not name its columns as the first does. Where it lacks one, that is guessed as usual."""
    lacking: dict[str, str] = {}
    while True:
        try:
            corpus = read_by(source, recipe.without(lacking))
            return replace(corpus, inputs=replace(corpus.inputs, idle={**corpus.inputs.idle, **lacking}))
        except NoSuchColumn as error:
            is_named = error.name in ("id_column", "text_column") and getattr(recipe, error.name)
            if not is_named or error.name in lacking:
                raise
            lacking[error.name] = f"no table has a column {getattr(recipe, error.name)!r}"


def read_by(source: Readable, recipe: Recipe, kind: Callable[[Recipe, Table | None], Gatherer] = Gatherer) -> Corpus:
    side_table = metadata_table(recipe)
    gatherer = kind(recipe, side_table)
    corpus = _gather(source, gatherer)
    listed, given = corpus.listed, None
    if not pd.api.types.is_integer_dtype(listed.index):
        gatherer.taken.add("name_pattern")
        listed = overlay(metadata_of_names(listed.index, recipe.name_pattern, corpus.cells is not None), listed)
    if side_table:
        gatherer.note(side_table, side_table.notes)
        given, without_row, without_text = join(side_table, listed.index, gatherer.side_id_column())
        gatherer.remarks += [Remark("no metadata", id, f"{side_table.origin} has no row for it") for id in without_row]
        gatherer.remarks += [Remark("no text", key, f"only {side_table.origin} has it") for key in without_text]
    gatherer.taken.update(["encoding"] if isinstance(recipe.metadata, str) else [])
    gatherer.taken.update(["skip_lines"] if corpus.documents else [])
    idle = idle_settings(recipe.reading, gatherer.taken, corpus.documents)
    inputs = Inputs(corpus.inputs.sources, [*corpus.inputs.files, *recipe.files().values()], idle=idle)
    corpus = replace(corpus, listed=listed, given=given, inputs=inputs, remarks=gatherer.remarks)
    return corpus.meeting(recipe.where)


def metadata_table(recipe: Recipe) -> Table | None:
    if not isinstance(recipe.metadata, str):
        return None if (frame := as_frame(recipe.metadata)) is None else table_of_frame(frame)
    file = one_file(recipe.metadata)
    file.charset = recipe.encoding  # which is the texts', and the table may be UTF-8 all the same
    form = format_of(file, file.read(HEAD_BYTES))
    return (form if form and form.kind == "table" else CSV).read(file, Reading())


def _gather(source: Readable, gatherer: Gatherer) -> Corpus:
    if isinstance(source, str | os.PathLike):
        return gatherer.files([os.fspath(source)])
    if isinstance(source, pd.Series) and pd.api.types.is_integer_dtype(source.index):
        source = source.to_frame("text")
    if (frame := as_frame(source)) is not None:
        return _of_frame(frame, gatherer)
    if sparse.issparse(source) or (isinstance(source, np.ndarray) and source.dtype.kind not in "OUT"):
        return _of_array(source, gatherer.recipe)
    if isinstance(source, Mapping | pd.Series):
        return of_strings(list(source.keys()), [text for _, text in source.items()], gatherer.recipe)
    if isinstance(source, bytes) or not isinstance(source, Iterable):
        raise TextkinError(f"{type(source).__name__} is no source. Give a folder, a list of strings or a DataFrame.")
    items = list(source)
    if items and _are_paths(items):
        return gatherer.files([os.fspath(item) for item in items])
    if items and all(isinstance(item, list | tuple | np.ndarray) for item in items):
        return _of_array(items, gatherer.recipe)
    return of_strings(range(len(items)), items, gatherer.recipe)


def _of_frame(frame: pd.DataFrame, gatherer: Gatherer) -> Corpus:
    if _is_square(frame):  # any of its columns might be called text or id
        square, ids = _of_array(frame.to_numpy(), gatherer.recipe), [str(each) for each in frame.columns]
        return replace(square, listed=pd.DataFrame(index=id_index(ids)), columns=ids)
    is_numbered = pd.api.types.is_integer_dtype(frame.index)
    if is_numbered and frame.index.name is not None and not gatherer.recipe.id_column:  # the user made it the key
        return gatherer.table(replace(table_of_frame(frame, keeps_numbers=True), has_ids=False), numbers=frame.index)
    return gatherer.table(table_of_frame(frame), numbers=frame.index if is_numbered else None)


def _is_square(frame: pd.DataFrame) -> bool:
    """Whether it holds a number for each pair of named things."""
    is_named_alike = frame.shape[0] == frame.shape[1] > 0 and frame.index.tolist() == frame.columns.tolist()
    return is_named_alike and isinstance(frame.index[0], str) and all(dtype.kind in "iuf" for dtype in frame.dtypes)


def _are_paths(items: list[Any]) -> bool:
    """What `glob.glob` returns is a list of strings too, and its names must not be compared as texts."""
    if all(isinstance(item, os.PathLike) for item in items):
        return True
    if not all(issubclass(kind, str | os.PathLike) for kind in set(map(type, items))):
        return False
    names = list(map(str, items))
    if max(map(len, names)) >= 1000:
        return False
    if all(is_url(name) and len(name.split()) == 1 for name in names):
        return True
    if not any(os.path.exists(name) and not name.isalnum() and name.strip("./") for name in names[:100]):
        return False
    return all(len(name.split()) == 1 or os.path.exists(name) for name in names)


def of_strings(keys: Collection[object], texts: list[Any], recipe: Recipe) -> Corpus:
    if not texts:
        raise TextkinError("The source holds no texts. Give at least one.")
    if recipe.features == "columns":
        raise TextkinError(f"{option('features', 'columns')} needs a table of numbers, and these are texts.")
    if set(map(type, texts)) != {str}:
        for key, text in zip(keys, texts, strict=True):
            if not isinstance(text, str) and cell_text(text):
                raise TextkinError(f"Text {key!r} is {type(text).__name__}, not a string. Give each text as a string.")
        texts = list(map(cell_text, texts))
    ids = list(map(str, keys))
    return Corpus(pd.DataFrame(index=id_index(ids)), recipe, Strings(ids, texts, recipe.reading))


def _of_array(source: Any, recipe: Recipe) -> Corpus:
    values = checked_matrix(source)
    rows, columns = values.shape
    metadata = pd.DataFrame(index=pd.RangeIndex(rows, name="document"))
    return Corpus(metadata, replace(recipe, features="columns"), values=values, columns=range(columns))

"""Counts in an index file."""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textkin.core.arrays import Array, Matrix, narrowed
from textkin.core.errors import AlreadyDone, NewerFormat, TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import Unparsed
from textkin.core.notices import notice, silenced
from textkin.core.recipe import InMemory, Recipe
from textkin.core.recipe_file import defaults_of, relative_path, resolved_path, versions
from textkin.core.settings import LOCAL
from textkin.core.wording import command, listing, option
from textkin.counting.counts import Counts, Prepared
from textkin.counting.index_file import IndexFile, write_parts
from textkin.counting.snapshot import say_if_outdated, snapshot_of
from textkin.counting.tags import as_tags, wants_tags
from textkin.counting.vectors import Vectors
from textkin.counting.wordlists import with_lists_inside
from textkin.embedding.embedder import Embedder
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, fingerprints, of_files, remarks_on
from textkin.reading.files import Source, one_file
from textkin.reading.formats.catalog import HEAD_BYTES
from textkin.reading.metadata import join, overlay
from textkin.reading.own_output import starts_an_index
from textkin.reading.read import metadata_table, read_by
from textkin.reading.remarks import OF_LISTING, Note, Remark, notices_of

SUFFIX = ".textkin"
_COUNTING_LISTS = ("stop_words", "spelling")
_JOINING = ("metadata", "id_column")


def index_path(source: object) -> str | None:
    """The path, if the source is an index by its name or its first bytes, or is a list that holds just one."""
    path = source[0] if isinstance(source, list) and len(source) == 1 and isinstance(source[0], os.PathLike) else source
    if not isinstance(path, str | os.PathLike) or not os.path.isfile(name := os.path.expanduser(os.fspath(path))):
        return None
    return name if name.lower().endswith(SUFFIX) or starts_an_index(one_file(name).read(HEAD_BYTES)) else None


def write_index(counts: Counts, path: str, prints: Array | None, prepared: Prepared | None) -> None:
    recipe = with_lists_inside(counts.recipe).without(["metadata", *LOCAL, *counts.inputs.idle])
    settings = {name: value for name, value in recipe.named().items() if not isinstance(value, InMemory)}
    parts = {"terms.json": counts.terms, "metadata.json": _as_json(counts.metadata), **_arrays("counts", counts.matrix)}
    if counts.capitals is not None:
        parts["capitals.npy"] = narrowed(counts.capitals.data)
    if vectors := counts.vectors:
        made = {
            "model": vectors.embedder and asdict(vectors.embedder),
            "words": vectors.words,
            "column": vectors.column,
        }
        parts |= {"vectors.npy": np.ascontiguousarray(vectors.matrix), "vectors.json": made}
    if prepared:
        parts |= {"search.json": prepared.facts} | {f"search/{name}.npy": own for name, own in prepared.arrays.items()}
    folder, sources, notices = os.path.dirname(os.path.realpath(path)), [], []
    with silenced():
        corpus = counts.corpus
    if corpus is not None:
        sources = [relative_path(source, folder) for source in corpus.inputs.sources]
        documents = corpus.documents
        parts["snapshot.json"] = snapshot_of(corpus.inputs, folder)
        headers = {each.id: each.fields for each in of_files(documents) if each.fields}
        encodings = [each.encoding for each in of_files(documents)] or [None] * len(documents)
        texts = {"ids": corpus.ids, "encodings": encodings, "headers": headers}
        notes = {each.id: each.notes for each in of_files(documents) if each.notes}
        parts |= {"texts.json": texts | {"remarks": corpus.remarks, "notes": notes}}
        notices = notices_of(
            [*(each for each in corpus.remarks if each.kind not in OF_LISTING), *remarks_on(documents)]
        )
        parts["fingerprints.npy"] = fingerprints(documents, counts.recipe.threads) if prints is None else prints
    files = [relative_path(each, folder) for each in dict.fromkeys(counts.ran.references)]
    manifest = {"settings": settings, "sources": sources, "files": files, "versions": versions(recipe.defaults)}
    write_parts(path, manifest | {"notices": notices}, parts)


def open_index(path: str, settings: Unparsed) -> Counts:
    file = IndexFile(one_file(path).path)
    counts = counts_in(file)
    for sentence in file.manifest.get("notices", ()):
        notice(sentence)
    if "snapshot.json" in file:
        folder = os.path.dirname(os.path.realpath(file.path))
        say_if_outdated(file.json("snapshot.json"), folder, _paths(file, "sources"), counts.recipe)
    if wants_tags(settings):
        counts = as_tags(counts)
    if settings.get("metadata") is not None:
        counts = _with_metadata(counts, Recipe().updated({name: settings.get(name) for name in _JOINING}))
    typed = Recipe().updated({name: settings.get(name) for name in _COUNTING_LISTS})
    lists = {name: getattr(with_lists_inside(typed), name) for name in _COUNTING_LISTS}
    taken = ["metadata", "skip_bad", *(_JOINING if "metadata" in settings else [])]
    try:
        counts = counts.updated({**settings, **dict.fromkeys(taken), **lists})
    except AlreadyDone as error:
        raise TextkinError(
            f"{option(error.name)} would need recounting, and {file.path} was counted without this setting. "
            f"Run {command('index')} with it."
        ) from None
    if counts.recipe.preset_in_force == "meaning" and counts.vectors is None and not counts.recipe.vector_column:
        notice(
            f"The index holds no vectors, so every text is read and embedded now. To keep them in it, run "
            f"{command('index')} with {option('preset', 'meaning')}."
        )
    return replace(counts, inputs=counts.inputs.beside(Inputs(others=list(typed.files().values()))))


def counts_in(file: IndexFile) -> Counts:
    try:
        defaults = defaults_of(file.manifest["versions"])
    except TextkinError as error:
        raise NewerFormat(f"{file.path} cannot be opened: {error}") from None
    try:
        recipe, terms = Recipe(defaults=defaults).updated(file.manifest["settings"]), file.json("terms.json")
        metadata = _from_json(file.json("metadata.json"))
        parts = tuple(file.array(f"counts/{name}.npy") for name in ("data", "indices", "indptr"))
        matrix = sparse.csr_array(parts, (len(metadata), len(terms)))
        # Kernels trust these, and a checksum shows only that the file is as it was written.
        if matrix.nnz and (
            matrix.indices.view(f"u{matrix.indices.itemsize}").max() >= len(terms) or (np.diff(matrix.indptr) < 0).any()
        ):
            raise ValueError("its arrays do not agree")
        capitals = (
            sparse.csr_array((file.array("capitals.npy"), *parts[1:]), matrix.shape) if "capitals.npy" in file else None
        )
        origin, vectors = None, _vectors_in(file, len(metadata)) if "vectors.npy" in file else None
        prepared = _prepared_in(file, matrix) if "search.json" in file else None
        if sources := _paths(file, "sources"):
            origin = _Origin(file.path, sources, recipe, file.content("texts.json"), file.array("fingerprints.npy"))
    except (ValueError, KeyError, TypeError) as error:
        raise file.damaged(error) from None
    inputs = Inputs([file.path], [file.path], references_of(file))
    return Counts(matrix, terms, metadata, recipe, capitals, inputs, origin=origin, vectors=vectors, prepared=prepared)


def _prepared_in(file: IndexFile, matrix: Matrix) -> Prepared:
    names = [name[len("search/") : -len(".npy")] for name in file if name.startswith("search/")]
    return Prepared(matrix, file.json("search.json"), {name: file.array(f"search/{name}.npy") for name in names})


def _vectors_in(file: IndexFile, texts: int) -> Vectors:
    matrix, made = file.array("vectors.npy"), file.json("vectors.json")
    if matrix.ndim != 2 or len(matrix) != (texts if made["words"] is None else len(made["words"])):
        raise ValueError("its vectors do not agree with its texts")
    return Vectors(matrix, made["model"] and Embedder(**made["model"]), made["words"], made["column"])


def references_of(file: IndexFile) -> list[str]:
    """The sources, metadata and word lists that an index was made from."""
    return [*_paths(file, "sources"), *_paths(file, "files")]


def _paths(file: IndexFile, key: str) -> list[str]:
    folder = os.path.dirname(os.path.realpath(file.path))
    return [resolved_path(path, folder) for path in file.manifest.get(key, ())]


@dataclass
class _Origin:
    """Reads an index's texts again when they are first needed, if they are still what was counted."""

    index: str
    sources: Sequence[str]
    recipe: Recipe
    texts: Array  # the bytes of texts.json, which is parsed only then
    fingerprints: Array
    _corpus: Corpus | None = None

    def __call__(self) -> Corpus:
        if self._corpus is None:
            self._corpus = self._read()
        return self._corpus

    def _read(self) -> Corpus:
        texts, advice = json.loads(self.texts.tobytes()), f"Run {command('index')} again, with the same flags."
        try:
            with silenced():
                corpus = read_by([Source(source) for source in self.sources], replace(self.recipe, where=()))
        except TextkinError as error:
            raise TextkinError(f"The texts of {self.index} have moved or changed. {error} Or: {advice}") from None
        rows = corpus.listed.index.get_indexer(texts["ids"])
        if gone := [id for id, row in zip(texts["ids"], rows, strict=True) if row < 0]:
            raise TextkinError(f"Some texts of {self.index} have moved or are gone: {listing(gone)}. {advice}")
        corpus = corpus.take(rows)
        differs = (fingerprints(corpus.documents, None) != self.fingerprints).any(axis=1)
        if differs.any():
            raise TextkinError(
                f"Some texts have changed since {self.index} was made: {listing(corpus.listed.index[differs])}. "
                f"{advice}"
            )
        for document, encoding in zip(corpus.documents, texts["encodings"], strict=True):
            restore(document, texts, encoding)
        return replace(corpus, remarks=[Remark(*remark) for remark in texts["remarks"]])


def restore(document: Document, texts: dict[str, Any], encoding: str | None) -> None:
    """Give a document what was noted when it was read for the index."""
    document.fields, document.encoding = texts["headers"].get(document.id, {}), encoding
    document.notes = tuple(Note(*note) for note in texts.get("notes", {}).get(document.id, ()))


def _with_metadata(counts: Counts, recipe: Recipe) -> Counts:
    table = metadata_table(recipe)
    assert table is not None
    texts = pd.Index(counts.metadata["parent"]) if counts.recipe.chunk else counts.metadata.index
    given = join(table, texts.unique(), recipe.id_column)[0].loc[texts].set_axis(counts.metadata.index)
    own = replace(counts.recipe, metadata=recipe.metadata)
    inputs = counts.inputs.beside(Inputs(files=list(recipe.files().values())))
    return replace(counts, metadata=overlay(counts.metadata, given), recipe=own, inputs=inputs)


def _arrays(name: str, matrix: Matrix) -> dict[str, Array]:
    matrix = sparse.csr_array(matrix)
    return {f"{name}/{part}.npy": getattr(matrix, part) for part in ("data", "indices", "indptr")}


def _as_json(metadata: pd.DataFrame) -> dict[str, Any]:
    columns = [
        {
            "name": str(name),
            "type": str(cells.dtype),
            "values": cells.astype(object).where(cells.notna(), None).tolist(),
        }
        for name, cells in metadata.items()
    ]
    return {"ids": metadata.index.tolist(), "columns": columns}


def _from_json(stored: dict[str, Any]) -> pd.DataFrame:
    index = pd.Index(stored["ids"], int if isinstance(stored["ids"][0], int) else object, name="document")
    columns = {}
    for column in stored["columns"]:
        columns[column["name"]] = cells = pd.Series(column["values"], index, object)
        with suppress(TypeError, ValueError):  # a type that this pandas lacks
            columns[column["name"]] = cells.astype(column["type"])
    return pd.DataFrame(columns, index)

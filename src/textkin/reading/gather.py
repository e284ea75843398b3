"""Decide which files are documents, and put them together."""

import os
from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from textkin.core.errors import TextkinError, listing, notice, plural
from textkin.core.recipe import Recipe
from textkin.reading.arrays import checked_matrix
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.delimited import read_delimited
from textkin.reading.documents import Document
from textkin.reading.files import File, find_files
from textkin.reading.grid import Table, find_name
from textkin.reading.own_output import HEAD_BYTES, is_own_output
from textkin.reading.rows import numbers_of, numeric_columns, text_position, texts_of

_TEXT_SUFFIXES = ("", ".txt", ".text")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab")


class Gatherer:
    def __init__(self, recipe: Recipe, side_table: Table | None) -> None:
        self.recipe = recipe
        # --id-column may be meant for the metadata table, for a source table, or for both.
        self._side_has_id = side_table is not None and self._has_id_column(side_table)
        self._source_has_id = False

    def side_id_column(self) -> str | None:
        return self.recipe.id_column if self._side_has_id or not self._source_has_id else None

    def files(self, sources: Sequence[str]) -> Corpus:
        files = self._without_own_files(find_files(sources))
        if len(files) == 1 and (files[0].suffix in _TABLE_SUFFIXES or self.recipe.features == "columns"):
            corpus = self.table(read_delimited(files[0], self.recipe.encoding))
            return replace(corpus, inputs=[files[0].path])
        if self.recipe.features == "columns":
            raise TextkinError("--features columns reads one table. Give its file as the source.")
        texts = [file for file in files if _is_text(file)]
        skipped = [file.name for file in files if not _is_text(file)]
        if not texts:
            others = f" It has only {listing(skipped)}; a pattern such as 'folder/*.dat' reads any file as text."
            raise TextkinError(f"{listing(sources)} holds no texts.{others if skipped else ' Put .txt files in it.'}")
        if skipped:
            notice(f"Skipped {plural(len(skipped), 'file')}, not taken for texts: {listing(skipped)}.")
        index = id_index([file.id for file in texts], [file.path for file in texts])
        documents = [Document(file.id, file, self.recipe) for file in texts]
        return Corpus(pd.DataFrame(index=index), self.recipe, documents, inputs=[file.path for file in texts])

    def table(self, table: Table) -> Corpus:
        recipe = self.recipe
        if not len(table.cells):
            raise TextkinError(f"{table.origin} has no rows under its header. Add a row for each text.")
        self._source_has_id = self._has_id_column(table)
        id_column = recipe.id_column if self._source_has_id or not self._side_has_id else None
        if recipe.features == "columns" or (text_position(table, recipe) is None and _is_mostly_numbers(table)):
            ids, values, columns, metadata = numbers_of(table, id_column)
            index = pd.RangeIndex(len(values), name="document") if ids is None else id_index(ids)
            recipe = replace(recipe, features="columns")
            return Corpus(metadata.set_axis(index), recipe, values=checked_matrix(values), columns=columns)
        ids, texts, metadata = texts_of(table, recipe, id_column)
        ids = ids or [str(row) for row in range(len(texts))]
        documents = [Document.of_text(id, text, recipe) for id, text in zip(ids, texts, strict=True)]
        return Corpus(metadata.set_axis(id_index(ids)), recipe, documents)

    def _has_id_column(self, table: Table) -> bool:
        return self.recipe.id_column is not None and find_name(self.recipe.id_column, table.names) is not None

    def _without_own_files(self, files: list[File]) -> list[File]:
        """Leave out the metadata, the word lists, and results saved earlier."""
        by_size = {os.path.getsize(path): path for path in self.recipe.files().values()}
        alone = len(files) == 1 and files[0].asked_for
        return [
            file
            for file in files
            if alone
            or (
                not (file.size in by_size and any(os.path.samefile(file.path, p) for p in self.recipe.files().values()))
                and not is_own_output(file.read(HEAD_BYTES))
            )
        ]


def _is_text(file: File) -> bool:
    if file.asked_for:
        return file.suffix not in _TABLE_SUFFIXES
    return file.suffix in _TEXT_SUFFIXES and file.id.rpartition("/")[2] != "README"


def _is_mostly_numbers(table: Table) -> bool:
    return sum(numeric_columns(table)) >= max(len(table.names) - 1, 1)

"""The Corpus: ids, metadata, and text on demand."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from textkin.core.arrays import Array, Matrix
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs
from textkin.core.keywords import Id, Unparsed
from textkin.core.method import Method
from textkin.core.recipe import Recipe
from textkin.core.settings import Stage
from textkin.core.wording import listing, plural
from textkin.reading.batches import map_texts
from textkin.reading.documents import Document, of_files, remarks_on
from textkin.reading.ids import find_passage, require_passage
from textkin.reading.metadata import overlay
from textkin.reading.remarks import Remark, announce
from textkin.reading.values import typed
from textkin.reading.where import matching
from textkin.tokenizing.tokens import words_of


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Texts with their ids and metadata. Files are read when their text is needed, and not kept."""

    listed: pd.DataFrame  # metadata from names and source tables: one row a document, indexed by id
    recipe: Recipe
    documents: Sequence[Document] = ()
    # A table of numbers has these in place of documents.
    values: Matrix | None = None
    columns: Sequence[Any] = ()
    given: pd.DataFrame | None = None  # metadata from the user's own table
    inputs: Inputs = field(default_factory=Inputs)
    remarks: Sequence[Remark] = ()
    notices: tuple[str, ...] = ()
    cells: pd.DataFrame | None = None  # the source's own rows, numbered from 0, if it is one table of texts
    merged: pd.DataFrame | None = None  # `metadata`, once it was asked for: headers take time to read

    @property
    def ids(self) -> list[Any]:
        return self.listed.index.tolist()

    @property
    def ran(self) -> Method:
        return Method.of_reading(self.recipe, self.inputs, len(self))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.metadata}

    @property
    def metadata(self) -> pd.DataFrame:
        """One row a document. Columns that are added to it go with the corpus into every later step."""
        if self.merged is None:
            object.__setattr__(self, "merged", self._merge())
        return self.merged

    def with_metadata(self, metadata: pd.DataFrame) -> Corpus:
        """The same texts under these ids and facts alone."""
        return replace(self, listed=metadata, given=None, merged=metadata)

    def _merge(self) -> pd.DataFrame:
        """The user's table wins over a file's header, which wins over its name."""
        metadata = self.listed
        if any(document.format.has_header for document in of_files(self.documents)):
            unread = [each for each in self.documents if each.format.has_header and each.fields is None]
            map_texts(lambda *_: None, unread, "Reading headers", self.recipe.threads)
            headers = pd.DataFrame([each.fields or {} for each in self.documents], metadata.index, dtype=object)
            asked = [declaration.partition("=")[0].strip() for declaration in self.recipe.field]
            columns = {name: typed(cells) for name, cells in headers.items() if cells.notna().any() or name in asked}
            metadata = overlay(metadata, pd.DataFrame(columns, metadata.index))
        return metadata if self.given is None else overlay(metadata, self.given)

    def text(self, id: Id) -> str:
        """One document's text. If the corpus has a `chunk`, a passage's id works too, as in "emma#3"."""
        row, number = find_passage(self.listed.index, id, bool(self.recipe.chunk))
        text = self._texts()[row].utf8()
        announce(remarks_on([self.documents[row]]))
        if number is None:
            return text.decode()
        spans = words_of(self.recipe.counting, text).row_spans
        require_passage(self.listed.index[row], number, len(spans))
        return text[slice(*spans[number - 1])].decode()

    def texts(self) -> Iterator[str]:
        """Every text, one at a time, in the order of `ids`."""
        return (document.utf8().decode() for document in self._texts())

    def where(self, *conditions: str) -> Corpus:
        """The documents that meet every condition, as in `corpus.where("year<1950")`."""
        return self.updated({"where": conditions})

    def updated(self, settings: Unparsed) -> Corpus:
        recipe = self.recipe.updated(settings, Stage.READING)
        conditions = recipe.where[len(self.recipe.where) :]
        return self.under(recipe).meeting(conditions)

    def meeting(self, conditions: Sequence[str]) -> Corpus:
        features = None if self.values is None else (self.columns, self.values)
        return self.take(matching(self.metadata, conditions, self.word_counts, features)) if conditions else self

    def word_counts(self) -> Array:
        def of_batch(_: Sequence[Document], texts: list[bytes]) -> Array:
            return np.diff(words_of(self.recipe.counting, *texts).word_edges)

        return np.concatenate(map_texts(of_batch, self._texts(), "Counting", self.recipe.threads))

    def under(self, recipe: Recipe) -> Corpus:
        """The same texts, to be counted by this recipe."""
        if (mends := recipe.reading.mends_words) == self.recipe.reading.mends_words:
            return replace(self, recipe=recipe)
        reading = replace(self.recipe.reading, mends_words=mends)
        return replace(self, recipe=recipe, documents=[replace(each, reading=reading) for each in self.documents])

    def take(self, rows: Array) -> Corpus:
        return replace(
            self,
            listed=self.listed.iloc[rows],
            given=None if self.given is None else self.given.iloc[rows],
            cells=None if self.cells is None else self.cells.iloc[rows],
            merged=None if self.merged is None else self.merged.iloc[rows].copy(),
            documents=[self.documents[row] for row in rows] if self.documents else (),
            values=None if self.values is None else self.values[rows],
        )

    def itself(self) -> Corpus:
        """Bound, this is an origin for Counts that can be pickled."""
        return self

    def _texts(self) -> Sequence[Document]:
        if self.values is not None:
            raise TextkinError("This corpus is a table of numbers, and has no texts.")
        return self.documents

    def __len__(self) -> int:
        return len(self.listed)

    def __repr__(self) -> str:
        return f"<Corpus of {describe(self.metadata)}>"


def id_index(ids: list[str], origins: Sequence[str] = ()) -> pd.Index:
    index = pd.Index(ids, object, name="document")
    if index.has_duplicates:
        repeated = index[index.duplicated()][0]
        places = [origin for id, origin in zip(ids, origins, strict=False) if id == repeated]
        raise TextkinError(
            f"Two texts have the id {repeated!r}{': ' + listing(places) if places else ''}. Rename or remove one."
        )
    return index


def describe(metadata: pd.DataFrame) -> str:
    columns = f"; metadata: {listing(metadata.columns)}" if len(metadata.columns) else ""
    return f"{plural(len(metadata), 'document')} ({listing(metadata.index, 3)}){columns}"

"""The Corpus: ids, metadata, and text on demand."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from textkin.core.arrays import Array, Matrix
from textkin.core.errors import TextkinError, listing, plural, suggestion
from textkin.core.recipe import Recipe, Stage
from textkin.reading.documents import Document
from textkin.reading.files import split_suffix
from textkin.reading.grid import folded
from textkin.reading.where import matching


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Texts with their ids and metadata. Files are read when their text is needed, and not kept."""

    metadata: pd.DataFrame  # one row a document, indexed by id
    recipe: Recipe
    documents: Sequence[Document] = ()
    # A table of numbers has these in place of documents.
    values: Matrix | None = None
    columns: Sequence[Any] = ()
    inputs: Sequence[str] = field(default=())  # the paths of the files it was made from

    @property
    def ids(self) -> list[Any]:
        return self.metadata.index.tolist()

    def text(self, id: str) -> str:
        """One document's text."""
        return self._texts()[find_row(self.metadata.index, id)].utf8().decode()

    def texts(self) -> Iterator[str]:
        """Every text, one at a time, in the order of `ids`."""
        return (document.utf8().decode() for document in self._texts())

    def where(self, *conditions: str) -> "Corpus":
        """The documents that meet every condition, as in `corpus.where("year<1950")`."""
        return self.updated({"where": conditions})

    def updated(self, settings: Mapping[str, Any]) -> "Corpus":
        recipe = self.recipe.updated(settings, Stage.READING)
        conditions = recipe.where[len(self.recipe.where) :]
        corpus = replace(self, recipe=recipe)
        return corpus.take(matching(self.metadata, conditions)) if conditions else corpus

    def take(self, rows: Array) -> "Corpus":
        return replace(
            self,
            metadata=self.metadata.iloc[rows],
            documents=[self.documents[row] for row in rows] if self.documents else (),
            values=None if self.values is None else self.values[rows],
        )

    def _texts(self) -> Sequence[Document]:
        if self.values is not None:
            raise TextkinError("This corpus is a table of numbers, and has no texts.")
        return self.documents

    def __len__(self) -> int:
        return len(self.metadata)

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


def find_row(ids: pd.Index, typed: Any) -> int:
    """The row of an id, which may be typed with its extension, without its folder, or in another case."""
    if pd.api.types.is_integer_dtype(ids) and str(typed).strip().isdecimal():
        typed = int(typed)
    for exact in (typed, str(typed)):
        if exact in ids:
            return ids.get_loc(exact)
    full = folded(typed).replace("\\", "/")
    wanted = {full, split_suffix(full)[0]}
    names = [folded(each) for each in ids.tolist()]
    rows = [row for row, name in enumerate(names) if name in wanted] or [
        row
        for row, name in enumerate(names)
        if any(name.endswith("/" + each) or each.endswith("/" + name) or each == name.lstrip("0") for each in wanted)
    ]
    if len(rows) > 1:
        raise TextkinError(f"{typed!r} could be any of {listing(ids[rows])}. Give the whole id.")
    if not rows:
        raise TextkinError(f"There is no text {typed!r}. {suggestion(typed, ids)}")
    return rows[0]

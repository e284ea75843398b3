"""Decide which files are documents, and put them together."""

import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from textkin.core.blocks import map_blocks
from textkin.core.errors import TextkinError
from textkin.core.inputs import Inputs, file_name
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import Reading
from textkin.core.wording import listing, option, plural
from textkin.reading.arrays import checked_matrix
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.documents import Document, Strings
from textkin.reading.files import File, find_files, is_url
from textkin.reading.formats import archives, pages
from textkin.reading.formats.catalog import CSV, FEED, HEAD_BYTES, PAGES, TEXT, ZIP, Format, format_of
from textkin.reading.grid import Table, find_name
from textkin.reading.metadata import matches_by_column
from textkin.reading.numbers import numbers_of, numeric_columns, spread_vectors
from textkin.reading.own_output import is_own_output, is_own_table, starts_an_index
from textkin.reading.remarks import Note, Remark, announce
from textkin.reading.rows import text_positions, texts_of, with_joined_ids

# Files that describe a corpus, or that stylo leaves beside one.
_NOT_TEXTS = {"README", "LICENSE", "table_with_frequencies", "wordlist", "stylo_config"}
_EARLIER_RESULT = "taken for textkin's own output"


class Gatherer:
    def __init__(self, recipe: Recipe, side_table: Table | None) -> None:
        self.recipe = recipe
        self.remarks: list[Remark] = []
        # --id-column may be meant for the metadata table, for a source table, or for both.
        self._side_has_id = side_table is not None and self._has_id_column(side_table)
        self._source_has_id = False
        self._inputs: dict[str, None] = {}
        self.taken: set[str] = set() if side_table is None else {"id_column"}  # the settings that a reader had use for

    def side_id_column(self) -> str | None:
        return self.recipe.id_column if self._side_has_id or not self._source_has_id else None

    def files(self, sources: Sequence[str]) -> Corpus:
        found = self.find(sources)
        entries: list[tuple[File, Format]] = []
        for file in found:
            own = list(self.identify(file, len(found) == 1))
            entries += own
            if own and not file.opener:
                self._inputs[file.path] = None
        self.taken.update(*{form.takes for _, form in entries})
        if self.recipe.join_pages:
            top = os.path.abspath(found[0].path).removesuffix(found[0].name.replace("/", os.sep)) if found else ""
            entries = self._joined_pages(entries, file_name(top or "pages"))
        entries = sorted(self._without_twins(entries), key=lambda entry: entry[0].id)
        if self.recipe.features == "columns":
            tables = [entry for entry in entries if entry[1].kind == "table"]
            entries = tables or [(file, CSV) for file, _ in entries if file.asked_for]
            if len(entries) != 1:
                raise TextkinError(f"{option('features', 'columns')} reads one table. Give its file as the source.")

        documents = [self.document(file, form) for file, form in entries if form.kind == "document"]
        parts = [self._of_documents(self._readable(documents))] if documents else []
        ids = [document.id for document in documents]
        for file, form in entries:
            if form.kind != "document":
                try:
                    parts += self._of_table_file(file, form, ids, len(entries) == 1)
                except TextkinError as error:
                    self._skip(file, error)
        self._announce()
        if not any(map(len, parts)):
            if unreadable := [remark.detail for remark in self.remarks if remark.kind == "unreadable"]:
                raise TextkinError(unreadable[0])
            others = listing([remark.name for remark in self.remarks])
            advice = f"Left out: {others}. A pattern such as 'folder/*.dat' reads any file as text."
            raise TextkinError(f"{listing(sources)} holds no texts. {advice if others else 'Put .txt files in it.'}")
        return replace(_joined(parts), inputs=Inputs(list(sources), list(self._inputs)))

    def table(self, table: Table, prefix: str = "", is_feed: bool = False, numbers: pd.Index | None = None) -> Corpus:
        """`numbers` are a DataFrame's own for its rows, and serve as ids if it has no others."""
        recipe = self.recipe
        if not len(table.cells):
            raise TextkinError(f"{table.origin} has no rows under its header. Add a row for each text.")
        self.taken.add("id_column")
        saved, table = table, with_joined_ids(table, recipe.id_column)
        self._source_has_id |= (has_id := self._has_id_column(table))
        id_column = recipe.id_column if has_id or not self._side_has_id else None
        if recipe.features == "columns" or (not (prefix or is_feed) and _is_of_numbers(table, recipe.reading)):
            rows, values, columns = numbers_of(table, id_column)
            self.note(table, rows.notes)
            index = _numbered(len(values), numbers) if rows.ids is None else id_index(rows.ids)
            recipe = replace(recipe, features="columns")
            return Corpus(rows.metadata.set_axis(index), recipe, values=checked_matrix(values), columns=columns)
        self.taken.update([] if is_feed else ["text_column"])
        rows, texts = texts_of(
            table, replace(recipe.reading, text_column="text") if is_feed else recipe.reading, id_column
        )
        self.note(table, rows.notes)
        if rows.ids is None and numbers is not None:
            index = _numbered(len(texts), numbers)
        elif numbers is not None and rows.has_whole_numbers:
            index = pd.Index(list(map(int, rows.ids or ())), name="document")
        else:
            index = id_index([prefix + id for id in rows.ids or map(str, range(len(texts)))])
        documents = Strings(index.tolist(), texts, recipe.reading)
        cells = (saved if len(saved.cells) == len(texts) else saved.headless()).as_saved().reset_index(drop=True)
        return Corpus(rows.metadata.set_axis(index), recipe, documents, cells=cells)

    def document(self, file: File, form: Format) -> Document:
        return Document(file.id, file, self.recipe.reading, form)

    def note(self, table: Table, notes: Sequence[Note]) -> None:
        remarks = [Remark(note.kind, file_name(table.origin), note.detail) for note in notes]
        self.remarks += remarks
        announce(remarks)

    def _has_id_column(self, table: Table) -> bool:
        return self.recipe.id_column is not None and find_name(self.recipe.id_column, table.names) is not None

    def find(self, sources: Sequence[str]) -> list[File]:
        paths = [source for source in sources if not is_url(source)]
        files = find_files(paths, self.recipe.defaults.shortens_ids) if paths else []
        if len(paths) < len(sources):
            from textkin.reading.download import download

            files += [download(source) for source in dict.fromkeys(sources) if is_url(source)]
        side = list(self.recipe.files().values()) if len(files) > 1 else []
        sizes = set(map(os.path.getsize, side))
        return [
            file
            for file in files
            if file.size not in sizes or file.opener or not any(os.path.samefile(file.path, each) for each in side)
        ]

    def identify(
        self, file: File, alone: bool, allowance: archives.Allowance | None = None, depth: int = 0
    ) -> Iterator[tuple[File, Format]]:
        """The file with its format, or those inside it."""
        try:
            head = file.read(HEAD_BYTES)
            form = format_of(file, head)
            if is_url(file.path) and not depth and form is TEXT:
                form = FEED
            if starts_an_index(head) and file.asked_for and alone:
                raise TextkinError(f"{file.path} is an index, which has counts and no texts. Open it with tk.load.")
            if is_own_output(head) and not (alone and file.asked_for):
                self.remarks.append(Remark("skipped", file.name, _EARLIER_RESULT))
            elif form is None or _describes_a_corpus(file):
                self.remarks.append(Remark("skipped", file.name, "not taken for a text"))
            elif form.kind == "unreadable":
                self._pass_over(file, form, alone)
            elif form.kind == "bundle":
                parts = form.read(file, self.recipe.reading)
                self.taken.update(form.takes)
                for part in parts if alone else [replace(each, name=f"{file.id}/{each.name}") for each in parts]:
                    yield part, format_of(part, part.read(HEAD_BYTES)) or TEXT
            elif form.kind != "archive":
                yield file, form
            elif depth == archives.DEEPEST:
                raise TextkinError(
                    f"{file.path} lies in {depth} archives, one within another, which is the limit. Unpack it."
                )
            else:
                allowance = allowance or archives.Allowance.of(file)
                prefix = "" if alone else file.id.removesuffix(".tar") + "/"
                inside = archives.members(file, form is ZIP, allowance, prefix)
                for member in inside:
                    yield from self.identify(member, alone and len(inside) == 1, allowance, depth + 1)
        except TextkinError as error:
            self._skip(file, error)

    def _pass_over(self, file: File, form: Format, alone: bool) -> None:
        if file.asked_for and alone:
            raise TextkinError(f"{file.path} is {form.name}, which textkin cannot read. {form.reader}.")
        self.remarks.append(Remark("skipped", file.name, f"{form.name}, which textkin cannot read"))

    def _joined_pages(self, entries: list[tuple[File, Format]], top: str) -> list[tuple[File, Format]]:
        """Each folder's pages as one document. Those of the top folder take its name."""
        folders: dict[str, list[tuple[File, Format]]] = {}
        for file, form in entries:
            folders.setdefault(file.name.rpartition("/")[0] or top, []).append((file, form))
        joined = []
        for name, own in folders.items():
            found = {page.id: page for page in pages.pages_among(own)}
            if found:
                self.taken.add("join_pages")
                joined.append((pages.bound(list(found.values()), name), PAGES))
            joined += [(file, form) for file, form in own if file.id not in found]
            twins = [file.name for file, _ in own if found.get(file.id, file) is not file]
            self.remarks += [Remark("skipped", twin, "another copy of a page that is read") for twin in twins]
        return joined

    def _without_twins(self, entries: list[tuple[File, Format]]) -> list[tuple[File, Format]]:
        """R Markdown lies beside the page that was made from it."""
        names = Counter(file.id for file, form in entries if form.kind == "document")
        kept = []
        for file, form in entries:
            if names[file.id] > 1 and file.suffix in (".rmd", ".qmd"):
                self.remarks.append(Remark("skipped", file.name, "the source of a page that is read"))
                names[file.id] -= 1
            else:
                kept.append((file, form))
        return kept

    def _skip(self, file: File, error: TextkinError) -> None:
        if not self.recipe.skip_bad:
            raise error
        self.remarks.append(
            Remark("unreadable", file.name, str(error).replace(f", or give {option('skip_bad', True)}", ""))
        )

    def _readable(self, documents: list[Document]) -> list[Document]:
        if not self.recipe.skip_bad:
            return documents
        errors = map_blocks(lambda each: _error_of(each.utf8), documents, "Checking files", self.recipe.threads)
        for document, error in zip(documents, errors, strict=True):
            if error and isinstance(document.source, File):
                self._skip(document.source, error)
        return [document for document, error in zip(documents, errors, strict=True) if not error]

    def _of_documents(self, documents: list[Document]) -> Corpus:
        origins = [document.source.path for document in documents if isinstance(document.source, File)]
        return Corpus(pd.DataFrame(index=id_index([each.id for each in documents], origins)), self.recipe, documents)

    def _of_table_file(self, file: File, form: Format, ids: list[str], alone: bool) -> list[Corpus]:
        """A table that merely lies among other files is read only if it plainly holds texts."""
        is_doubtful = not alone and not file.asked_for and form is not FEED
        table = form.read(file, self.recipe.reading) if file.size or not is_doubtful else None
        if table and is_doubtful and is_own_table(table.names):
            self._inputs.pop(file.path, None)
            self.remarks.append(Remark("skipped", file.name, _EARLIER_RESULT))
        elif table and (
            not is_doubtful or (_has_texts(table, self.recipe.reading) and not _is_metadata(file, table, ids))
        ):
            return [self.table(table, "" if alone else file.id + "/", form is FEED)]
        else:
            self.remarks.append(
                Remark("skipped", file.name, f"not a table of texts (for metadata, give {option('metadata')})")
            )
        return []

    def _announce(self) -> None:
        for reason in dict.fromkeys(remark.detail for remark in self.remarks if remark.kind == "skipped"):
            names = [remark.name for remark in self.remarks if remark.detail == reason]
            notice(f"Skipped {plural(len(names), 'file')}, {reason}: {listing(names)}.")
        for remark in self.remarks:
            if remark.kind == "unreadable":
                notice(f"Left out: {remark.detail}")


def is_input(file: File) -> bool:
    """Whether a file among the sources is the user's own material, and not an earlier result or of an unknown kind."""
    head = file.read(HEAD_BYTES)
    form = format_of(file, head)
    if form is None or is_own_output(head) or _describes_a_corpus(file):
        return False
    with suppress(TextkinError):
        return form.kind != "table" or not is_own_table(form.read(file, Reading()).names)
    return True


def _numbered(size: int, numbers: pd.Index | None) -> pd.Index:
    if numbers is None:
        return pd.RangeIndex(size, name="document")
    if numbers.has_duplicates:
        raise TextkinError(
            f"The DataFrame's index repeats {numbers[numbers.duplicated()][0]}, so it cannot give the ids. "
            "Call reset_index(drop=True) first."
        )
    return numbers[:size].rename("document")  # a row of totals may have gone


def _describes_a_corpus(file: File) -> bool:
    return not file.asked_for and file.id.rpartition("/")[2] in _NOT_TEXTS


def _error_of(attempt: Callable[[], object]) -> TextkinError | None:
    try:
        attempt()
    except TextkinError as error:
        return error
    return None


def _is_metadata(file: File, table: Table, ids: list[str]) -> bool:
    matches = max(matches_by_column(table, ids), default=0) if ids else 0
    return "metadata" in file.id.lower() or matches > min(len(ids), len(table.cells)) / 2


def _has_texts(table: Table, reading: Reading) -> bool:
    try:
        return len(table.cells) > 0 and bool(text_positions(table, reading))
    except TextkinError:  # it lacks the column that was named
        return False


def _is_of_numbers(table: Table, reading: Reading) -> bool:
    if reading.vector_column or text_positions(table, reading):
        return False
    table = spread_vectors(table)
    return sum(numeric_columns(table)) >= max(len(table.names) - 1, 1)


def _joined(parts: list[Corpus]) -> Corpus:
    if len(parts) == 1:
        return parts[0]
    documents = [document for part in parts for document in part.documents]
    listed = pd.concat(_with_the_same_names([part.listed for part in parts])).set_axis(
        id_index([each.id for each in documents])
    )
    return Corpus(listed, parts[0].recipe, documents)


def _with_the_same_names(tables: list[pd.DataFrame]) -> list[pd.DataFrame]:
    """Author in one table is author in another."""
    known: list[str] = []
    renamed = []
    for table in tables:
        others = [name for name in known if name not in table.columns]
        renamed.append(table.rename(columns={name: find_name(name, others) or name for name in table.columns}))
        known += [name for name in renamed[-1].columns if name not in known]
    return renamed

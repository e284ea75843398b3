"""Which settings for reading a source has no use for."""

from collections.abc import Collection, Sequence

from textkin.core.notices import notice
from textkin.core.settings import Reading
from textkin.core.wording import listing, option, plural
from textkin.reading.documents import Document
from textkin.reading.files import File
from textkin.reading.formats.catalog import PAGES

_WHY = {
    "encoding": "no source is a text file",
    "select": "no text is XML or HTML",
    "field": "no text is XML or HTML",
    "word_form": "no text is TEI or CoNLL-U that marks this form of its words",
    "footnotes": "no text is in a format that sets its footnotes apart",
    "join_pages": "no folder holds OCR pages or numbered text files",
    "text_column": "no source is a table of texts",
    "id_column": "neither the source nor the metadata is a table",
    "name_pattern": "the rows have numbers, and no names",
    "skip_lines": "a table of numbers has no texts",
}


def idle_settings(reading: Reading, taken: Collection[str], documents: Sequence[Document]) -> dict[str, str]:
    """The named settings that no reader took, each with why. One that reaches only some texts gets a notice."""
    idle = {name: why for name, why in _WHY.items() if getattr(reading, name) and name not in taken}
    for name in ("select", "word_form"):
        if getattr(reading, name) and name not in idle:
            missed = [document.id for document in documents if not _reaches(name, document)]
            if len(missed) == len(documents):
                idle[name] = _WHY[name]
            elif missed:
                notice(
                    f"{option(name)} does not apply to {plural(len(missed), 'text')}, read as usual: {listing(missed)}."
                )
    return idle


def _reaches(name: str, document: Document) -> bool:
    if document.format is PAGES:  # its pages' own formats have taken it
        return True
    if name not in document.format.takes or not isinstance(document.source, File):
        return False
    from textkin.reading.formats.tei import has_word_form

    if document.format.name == "CoNLL-U":
        return True
    return name != "word_form" or has_word_form(document.source, document.reading)

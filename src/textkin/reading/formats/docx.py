"""Word documents: the main text, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.formats.paragraphs import BLOCK_EDGE, INLINE_EDGE, as_lines
from textkin.reading.formats.xml import first_string, parse_xml

_AS_TEXT = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read_docx(file: File, reading: Reading) -> Content:
    with opened_zip(file, "a Word document") as archive:
        names = archive.namelist()
        main = next((name for name in names if name.startswith("word/document")), "word/document.xml")
        root = parse_xml(archive.read(main), file.path)
        facts = parse_xml(archive.read("docProps/core.xml"), file.path) if "docProps/core.xml" in names else root[:0]
    for element in list(root.iter("{*}del", "{*}moveFrom", "{*}Fallback")):
        element.clear()
    # The creator is whoever typed the file, so it is not taken for the author.
    fields = {name: first_string(facts, f"{{*}}{name}") for name in ("title", "creator") if len(facts)}
    return Content(as_lines(INLINE_EDGE.join(_pieces(root)).encode()), fields)


def _pieces(root: Any) -> Iterator[str]:
    """The runs of text within paragraphs, and the edges of the paragraphs."""
    depth = 0  # a text box puts paragraphs inside a paragraph
    tags = [f"{{*}}{name}" for name in ("p", "t", *_AS_TEXT)]
    for event, element in etree.iterwalk(root, ("start", "end"), tag=tags):
        name = element.tag.rpartition("}")[2]
        if name == "p":
            depth += 1 if event == "start" else -1
            yield BLOCK_EDGE
        elif event == "start" and depth:
            yield _AS_TEXT.get(name) or element.text or ""

"""Word documents: the main text, with tracked changes accepted."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.formats.footnotes import footnotes_left_out, is_note_mark
from textkin.reading.formats.paragraphs import BLOCK_EDGE, INLINE_EDGE, as_lines
from textkin.reading.formats.xml import first_string, parse_xml

_AS_TEXT = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOTES = ("word/footnotes.xml", "word/endnotes.xml")


def read_docx(file: File, reading: Reading) -> Content:
    with opened_zip(file, "a Word document") as archive:
        names = archive.namelist()
        main = next((name for name in names if name.startswith("word/document")), "word/document.xml")
        root = parse_xml(archive.read(main), file.path)
        notes = b"".join(_text_of(parse_xml(archive.read(name), file.path)) for name in _NOTES if name in names)
        facts = parse_xml(archive.read("docProps/core.xml"), file.path) if "docProps/core.xml" in names else root[:0]
    # The creator is whoever typed the file, so it is not taken for the author.
    fields = {name: first_string(facts, f"{{*}}{name}") for name in ("title", "creator") if len(facts)}
    if reading.footnotes or not notes:
        return Content(_text_of(root) + notes, fields)
    return Content(_text_of(root), fields, notes=(footnotes_left_out(),))


def _text_of(root: Any) -> bytes:
    """What shows on the page: no deleted or hidden text, no ruby readings, and no marks of notes."""
    unseen = list(root.iter("{*}del", "{*}moveFrom", "{*}Fallback", "{*}rt"))
    for style in root.iter("{*}vanish", "{*}vertAlign"):
        value, run = next(iter(style.attrib.values()), "true"), next(style.iterancestors("{*}r", "{*}pPr"), None)
        if run is None or not run.tag.endswith("}r"):
            continue
        is_mark = value == "superscript" and is_note_mark("".join(run.itertext()))
        if is_mark or (style.tag.endswith("}vanish") and value not in ("0", "false", "off")):
            unseen.append(run)
    for element in unseen:
        element.clear()
    return as_lines(INLINE_EDGE.join(_pieces(root)).encode())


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

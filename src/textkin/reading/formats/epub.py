"""EPUB books: the chapters, in reading order."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.formats.html import parse_html, settle_footnotes, text_of
from textkin.reading.formats.xml import first_string, parse_xml, string_of

_OPF = "{http://www.idpf.org/2007/opf}"
_EMPTY_ELEMENT = re.compile(rb"<(title|script|style|iframe|textarea)\b[^<>]*/>")  # in HTML these would stay open


def read_epub(file: File, reading: Reading) -> Content:
    with opened_zip(file, "an EPUB book") as archive:
        container = parse_xml(archive.read("META-INF/container.xml"), file.path)
        path = "".join(container.xpath("(//@full-path)[1]"))
        package = parse_xml(archive.read(path), file.path)
        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = [items[id] for id in dict.fromkeys(each.get("idref") for each in package.iter("{*}itemref"))]
        names = [
            posixpath.normpath(posixpath.join(posixpath.dirname(path), unquote(item.get("href", ""))))
            for item in spine
            if "nav" not in item.get("properties", "").split()
        ]
        locks = archive.read("META-INF/encryption.xml") if "META-INF/encryption.xml" in archive.namelist() else b""
        if any(name.encode() in locks for name in names):
            raise TextkinError(
                f"{file.path} is locked against copying (DRM). Use an open copy, or give {option('skip_bad', True)}."
            )
        chapters = [decode(archive.read(name), file.path).utf8 for name in dict.fromkeys(names)]
    pages = [parse_html(_EMPTY_ELEMENT.sub(b"", chapter), file.path) for chapter in chapters]
    notes = dict.fromkeys(note for page in pages for note in settle_footnotes(page, reading))
    return Content(b"".join(map(text_of, pages)), _fields(package), notes=tuple(notes))


def _fields(package: Any) -> dict[str, str | None]:
    """An illustrator is no author, and the day that the file was changed is not the book's date."""
    refined = {
        each.get("refines", "")[1:]: each.text for each in package.iter("{*}meta") if each.get("property") == "role"
    }

    def first(tag: str, attribute: str, wanted: tuple[str | None, ...]) -> str | None:
        kinds = {
            each: each.get(_OPF + attribute) or refined.get(each.get("id")) for each in package.iter(f"{{*}}{tag}")
        }
        return next((string_of(each) for kind in wanted for each, own in kinds.items() if own == kind), None)

    return {
        "title": first_string(package, ".//{*}title"),
        "author": first("creator", "role", ("aut", None)),
        "date": first("date", "event", ("original-publication", "publication", None)),
    }

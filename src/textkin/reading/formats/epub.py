"""EPUB books: the chapters, in reading order."""

import posixpath
import re
from urllib.parse import unquote

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode
from textkin.reading.files import File
from textkin.reading.formats.archives import opened_zip
from textkin.reading.formats.html import parse_html, text_of
from textkin.reading.formats.xml import first_string, parse_xml

_FIELDS = {"title": "title", "author": "creator", "date": "date"}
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
    text = b"".join(text_of(parse_html(_EMPTY_ELEMENT.sub(b"", chapter), file.path)) for chapter in chapters)
    return Content(text, {name: first_string(package, f".//{{*}}{tag}") for name, tag in _FIELDS.items()})

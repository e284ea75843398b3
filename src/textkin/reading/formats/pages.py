"""A folder of pages as one document."""

import io
import re
import zipfile
from collections.abc import Sequence
from functools import partial

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.files import File, held
from textkin.reading.formats.catalog import HEAD_BYTES, TEXT, format_of
from textkin.reading.hyphens import mended


def bound(pages: Sequence[File], name: str) -> File:
    """One file that holds them all, in the order of their numbers: page 2 comes before page 10."""
    ordered = sorted(pages, key=lambda page: re.sub(r"\d+", lambda number: number[0].zfill(12), page.name))
    folder = ordered[0].path.replace("\\", "/").rpartition("/")[0]
    return File(folder, f"{name}.pages", sum(page.size for page in pages), opener=partial(_as_zip, ordered))


def _as_zip(pages: Sequence[File], most: int) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for page in pages:
            archive.writestr(zipfile.ZipInfo(page.name), page.read())  # undated, so that its fingerprint holds
    return held(content.getvalue(), most)


def read_pages(file: File, reading: Reading) -> Content:
    contents = []
    with zipfile.ZipFile(io.BytesIO(file.read())) as archive:
        for name in archive.namelist():
            raw = archive.read(name)
            page = File(f"{file.path}/{name.rpartition('/')[2]}", name, len(raw), opener=partial(held, raw))
            contents.append((format_of(page, raw[:HEAD_BYTES]) or TEXT).read(page, reading) if raw else Content(b""))
    notes = dict.fromkeys(note for each in contents for note in each.notes)
    text = mended(b"".join(each.utf8.rstrip() + b"\n" for each in contents))
    return Content(text, encoding=contents[0].encoding, notes=tuple(notes))

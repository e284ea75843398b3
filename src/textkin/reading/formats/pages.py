"""A folder of pages as one document."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from functools import partial

from textkin.core.settings import Reading
from textkin.reading.content import Content, page_marks
from textkin.reading.files import File, held, split_suffix
from textkin.reading.formats.catalog import HEAD_BYTES, TEXT, Format, format_of
from textkin.reading.hyphens import mended
from textkin.reading.running_lines import without_running_lines


def pages_among(entries: Sequence[tuple[File, Format]]) -> list[File]:
    """Of one folder's files, those in its commonest format of OCR; or if it has none, its numbered text files."""
    of_ocr = Counter(form for _, form in entries if form.name in ("ALTO", "PAGE", "hOCR"))
    if of_ocr:
        ((commonest, _),) = of_ocr.most_common(1)
        return [file for file, form in entries if form is commonest]
    return [file for file, form in entries if form is TEXT and re.search(r"\d[^/]*$", file.id)]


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
        for name in (names := archive.namelist()):
            raw = archive.read(name)
            page = File(f"{file.path}/{name.rpartition('/')[2]}", name, len(raw), opener=partial(held, raw))
            contents.append((format_of(page, raw[:HEAD_BYTES]) or TEXT).read(page, reading) if raw else Content(b""))
    texts, of_heads = without_running_lines([each.utf8.decode().replace("\r\n", "\n") for each in contents])
    notes = dict.fromkeys([*(note for each in contents for note in each.notes), *of_heads])
    text = mended("".join(f"{each.rstrip()}\n" for each in texts).encode())
    marks = page_marks(texts, [split_suffix(name.rpartition("/")[2])[0] for name in names])
    return Content(text, encoding=contents[0].encoding, notes=tuple(notes), pages=marks)

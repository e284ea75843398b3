"""The page formats of OCR and handwriting recognition: ALTO, PAGE and hOCR. A word that a line end broke is mended."""

import re
from collections.abc import Iterable
from typing import Any

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import Decoded, decode_file
from textkin.reading.files import File
from textkin.reading.formats.footnotes import footnotes_left_out
from textkin.reading.formats.html import parse_html
from textkin.reading.formats.xml import parse_xml
from textkin.reading.hyphens import mended
from textkin.reading.remarks import Note
from textkin.reading.running_lines import RUNNING_LINES_LEFT_OUT

_FURNITURE = {"header", "footer", "page-number", "signature-mark", "catch-word"}  # PAGE's names for it
_NOTES = {"footnote", "footnote-continued", "endnote"}
_MARGINS = ("{*}TopMargin", "{*}BottomMargin")
_INDEX = re.compile(r"index:(\d{1,9})")
_PRIVATE_USE = re.compile(rb"\xee[\x80-\xbf]|\xef[\x80-\xa3]")
_HOCR_LINES = {"ocr_line", "ocrx_line", "ocr_caption", "ocr_textfloat", "ocr_header"}


def read_alto(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    root = parse_xml(decoded.utf8, file.path, "utf-8")
    margins = [margin for margin in root.iter(*_MARGINS) if margin.find(".//{*}String") is not None]
    for margin in margins:
        margin.clear()
    return _content(map(_alto_line, root.iter("{*}TextLine")), decoded, has_furniture=bool(margins))


def _alto_line(line: Any) -> str:
    words, is_mended = [], False
    for word in line.iterchildren("{*}String", "{*}HYP"):
        if whole := word.get("SUBS_CONTENT"):
            half = word.get("SUBS_TYPE")
            words.append({"HypPart1": f" {whole}", "HypPart2": ""}.get(half, f" {word.get('CONTENT', '')}"))
        elif word.tag.endswith("HYP"):
            words.append("" if is_mended else "\N{SOFT HYPHEN}")
        else:
            words.append(f" {word.get('CONTENT', '')}")
        is_mended = bool(whole)
    return "".join(words).strip()


def read_page(file: File, reading: Reading) -> Content:
    """A region, its lines and their words may each hold the text, so only one of them is read."""
    decoded = decode_file(file, reading)
    root = parse_xml(decoded.utf8, file.path, "utf-8")
    order = {id: place for place, id in enumerate(_reading_order(root.find(".//{*}ReadingOrder")))}
    regions = sorted(root.iter("{*}TextRegion", "{*}TableCell"), key=lambda region: _place(region, order))
    kept = [region for region in regions if region.get("type") not in _FURNITURE]
    wanted = [region for region in kept if reading.footnotes or region.get("type") not in _NOTES]
    if len(wanted) < len(kept):
        decoded = decoded._replace(notes=(*decoded.notes, footnotes_left_out()))
    return _content(map(_region_text, wanted), decoded, has_furniture=len(kept) < len(regions))


def _reading_order(group: Any) -> list[str]:
    ids: list[str] = []
    pending = [] if group is None else [group]
    while pending:
        entry = pending.pop()
        ids += filter(None, [entry.get("regionRef")])
        pending += sorted(entry.iterchildren("{*}*"), key=_index)[::-1]
    return ids


def _index(element: Any) -> int:
    """Transkribus keeps it in `custom`."""
    found = _INDEX.search(f"index:{element.get('index')} {element.get('custom')}")
    return int(found[1]) if found else 0


def _place(region: Any, order: dict[str, int]) -> int:
    """A table's cells go where the table does, and a region that the order lacks goes last."""
    ids = (each.get("id") for each in (region, *region.iterancestors()))
    return next((order[id] for id in ids if id in order), len(order))


def _region_text(region: Any) -> str:
    """Its own text has the lines in their order, which the file's lines may not be in."""
    if region.find("{*}TextRegion") is None and (own := _own_text(region)):
        return own
    lines = sorted(region.iterchildren("{*}TextLine"), key=_index)
    return "\n".join(_own_text(line) or " ".join(map(_own_text, line.iterchildren("{*}Word"))) for line in lines)


def _own_text(element: Any) -> str:
    """Of several readings, the first by index is the best."""
    best = min(element.iterchildren("{*}TextEquiv"), key=_index, default=None)
    return "" if best is None else (best.findtext("{*}Unicode") or "").strip()


def read_hocr(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading, is_html=True)
    root = parse_html(decoded.utf8, file.path)
    lines = [each for each in root.iter("span", "div", "p") if each.get("class") in _HOCR_LINES]
    return _content(map(_hocr_line, lines or root.iter("body")), decoded, has_furniture=False)


def _hocr_line(line: Any) -> str:
    words = [each for each in line.iterdescendants("span") if each.get("class") in ("ocrx_word", "ocr_word")]
    return " ".join(" ".join("".join(each.itertext()) for each in words or [line]).split())


def _content(lines: Iterable[str], decoded: Decoded, has_furniture: bool) -> Content:
    text = mended("".join(f"{line}\n" for line in lines if line).encode())
    notes = [RUNNING_LINES_LEFT_OUT] * has_furniture
    if _PRIVATE_USE.search(text):
        notes.append(
            Note("odd characters", "has private-use characters, such as MUFI's ligatures, which cut words in two")
        )
    return Content(text, encoding=decoded.encoding, notes=(*decoded.notes, *notes))

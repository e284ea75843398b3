"""The table of formats, and which of them a file is in. Readers load when they are first needed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, Literal

from textkin.reading.files import File

HEAD_BYTES = 1024


@dataclass(frozen=True)
class Format:
    """A reader takes (file, reading), and returns the Content of a document or the Table of a table or feed."""

    name: str
    kind: Literal["document", "table", "feed", "archive"]
    reader: str = ""
    suffixes: str = ""
    signature: bytes | None = None  # how the file starts; this outranks a plain or unknown suffix
    has_header: bool = False
    takes: tuple[str, ...] = ("encoding",)  # the settings that its reader has a use for

    def read(self, *arguments: Any) -> Any:
        return _reader(self.reader)(*arguments)


@cache
def _reader(name: str) -> Callable[..., Any]:
    module, function = name.split(".")
    return getattr(import_module(f"textkin.reading.formats.{module}"), function)


_PROLOG = rb"(?:\s|<\?[^>]*>|<!--.*?-->)*+"
_BEFORE_ROOT = _PROLOG + rb"(?:<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)?" + _PROLOG
# A line of quoted names and then a word with numbers, or so many names that the line outruns the head.
_STYLO_TABLE = rb'(?:"[^"\n]+" )++"[^"\n]+"\r?\n"[^"\n]+" [\d.e-]+ \d'
_STYLO_TABLE += rb'|(?:"[^"\n _]+_[^"\n]+" ){10}|(?:"[^"\n ]+" ){20}'
TEXT = Format("text", "document", "plain.read_text", ".txt .text")
CSV = Format("CSV", "table", "delimited.read_delimited", ".csv .tsv .tab")
XML = Format(
    "XML",
    "document",
    "tei.read_xml",
    ".xml .tei",
    rb"\s*<\?xml\s|" + _BEFORE_ROOT + rb"<(?:TEI|teiCorpus)\b",
    True,
    ("encoding", "select", "field", "word_form"),
)
FEED = Format(
    "feed", "feed", "feeds.read_feed", ".rss .atom", _BEFORE_ROOT + rb"<(?:rss|(?:atom:)?feed|rdf:RDF[^>]*rss/1)\b"
)
HTML = Format(
    "HTML",
    "document",
    "html.read_html",
    ".html .htm .xhtml",
    _PROLOG + rb"(?i:<(?:!doctype\s+)?html\b)",
    True,
    ("encoding", "select", "field"),
)
ZIP = Format("zip", "archive", suffixes=".zip", signature=rb"PK\x03\x04")
FORMATS = (
    Format("PDF", "document", "pdf.read_pdf", ".pdf", rb"%PDF-\d", True, ()),
    Format("EPUB", "document", "epub.read_epub", ".epub", rb"PK\x03\x04.{26}mimetypeapplication/epub", True, ()),
    Format("DOCX", "document", "docx.read_docx", ".docx", rb"PK\x03\x04.*?(?:\0|\.rels)word/", True, ()),
    Format("workbook", "table", "workbook.read_workbook", ".xlsx .xlsm .xls .ods", takes=()),
    Format("Parquet", "table", "parquet.read_parquet", ".parquet", rb"PAR1\x15", takes=()),
    Format("JSON", "table", "json.read_json", ".json .jsonl .ndjson"),
    Format("Markdown", "document", "markdown.read_markdown", ".md .markdown .mdx .qmd .rmd", has_header=True),
    Format("stylo's table", "table", "stylo.read_frequencies", signature=_STYLO_TABLE),
    Format(
        "tar",
        "archive",
        suffixes=".tar .tgz .gz .bz2 .xz",
        signature=rb"\x1f\x8b\x08|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ][0 ]",
    ),
    ZIP,
    FEED,
    HTML,
    XML,
    CSV,
    TEXT,
)
_BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes.split()} | {"": TEXT}
_SIGNATURES = re.compile(
    b"|".join(b"(?P<f%d>%s)" % (number, each.signature) for number, each in enumerate(FORMATS) if each.signature),
    re.DOTALL,
)


def format_of(file: File, head: bytes) -> Format | None:
    """None for a file of unknown kind that merely lay in a folder."""
    named = _BY_SUFFIX.get(file.suffix)
    if named not in (TEXT, XML, None) or (named is None and not file.asked_for):
        return named
    if head[:1] in b"\xef\xfe\xff":  # a byte-order mark
        head = head.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"")
    found = _SIGNATURES.match(head)
    if not found or (FORMATS[int(str(found.lastgroup)[1:])] is ZIP and named is None):
        return named or TEXT
    return FORMATS[int(str(found.lastgroup)[1:])]

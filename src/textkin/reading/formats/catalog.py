"""The table of formats, and which of them a file is in. Readers load when they are first needed."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any, Literal

from textkin.core.settings import Reading
from textkin.core.wording import on_command_line
from textkin.reading.content import Content
from textkin.reading.files import File

HEAD_BYTES = 1024
_LONGEST_PROLOG = 2**16


@dataclass(frozen=True)
class Format:
    """A reader takes (file, reading), and returns a document's Content, a table's Table or a bundle's Files."""

    name: str
    kind: Literal["document", "table", "feed", "archive", "bundle", "unreadable"]
    reader: str = ""  # or, for what cannot be read, what to do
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
# Excel saves a table as .txt too: a short first line with tabs that names a column of texts, then a row.
_TABLE_AS_TEXT = rb"(?=[^\n]*\t)(?:[^\t\n]{0,60}\t)*(?i:text|content|body)(?:\t[^\t\n]{0,60})*\r?\n[^\n]*\t"
_MAIL_HEADERS = rb"(?:Return-Path|Received|Delivered-To|MIME-Version|Message-ID): [^\n]*\n(?:[ \t]|[\w-]+: )"
_SUBTITLES = rb"WEBVTT\b|\s*1\r?\n\d\d:\d\d:\d\d,\d+ --> |\[Script Info\]"
_CONLLU = rb"(?:#[^\n]*\n)*+1(?:-\d)?(?:\t[^\t\n]+){9}\r?\n"
_CONVERT = "Save it as DOCX or plain text"
# Known, but with no reader: name, what to do, endings, and how the file starts.
_UNREADABLE = (
    ("an old Word or Outlook file", _CONVERT, ".doc .msg", rb"\xd0\xcf\x11\xe0"),
    ("a Pages or WordPerfect document", _CONVERT, ".pages .wpd", rb"\xffWPC"),
    ("a presentation", "Export it as PDF", ".ppt .pptx .odp", None),
    ("a Kindle book", "Convert it to EPUB", ".mobi .azw .azw3", rb".{60}BOOKMOBI"),
    (
        "LaTeX or BibTeX",
        "Convert it with Pandoc, or export it as RIS",
        ".tex .bib",
        rb"(?:%[^\n]*\n|\s)*+\\documentclass",
    ),
    ("a notebook", "Export it as Markdown", ".ipynb", None),
    ("a scan or a picture", "Run it through OCR first", ".djvu .tif .tiff .jp2", rb"AT&TFORM"),
    ("a web archive", "Save its pages as HTML", ".warc .mht .mhtml", rb"WARC/1"),
    ("METS, which lists pages and holds no text", "Give the folder of pages", "", _BEFORE_ROOT + rb"<(?:\w+:)?mets\b"),
    ("a 7z or RAR archive", "Unpack it", ".7z .rar", rb"7z\xbc\xaf|Rar!\x1a"),
)
TEXT = Format("text", "document", "plain.read_text", ".txt .text")
CSV = Format("CSV", "table", "delimited.read_delimited", ".csv .tsv .tab")
XML = Format(
    "XML",
    "document",
    "tei.read_xml",
    ".xml .tei",
    rb"\s*<\?xml\s|" + _BEFORE_ROOT + rb"<TEI\b",
    True,
    ("encoding", "select", "field", "word_form", "footnotes"),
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
    ("encoding", "select", "field", "footnotes"),
)
HOCR = Format("hOCR", "document", "ocr.read_hocr", ".hocr", rb"\s*<.*?(?:name=.ocr-system|class=.ocr_page)")
MARKDOWN = Format(
    "Markdown",
    "document",
    "markdown.read_markdown",
    ".md .markdown .mdx .qmd .rmd",
    None,
    True,
    ("encoding", "footnotes"),
)
PAGES = Format("pages", "document", "pages.read_pages")
ZIP = Format("zip", "archive", suffixes=".zip", signature=rb"PK\x03\x04")
FORMATS = (
    Format("PDF", "document", "pdf.read_pdf", ".pdf", rb"%PDF-\d", True, ()),
    Format(
        "EPUB", "document", "epub.read_epub", ".epub", rb"PK\x03\x04.{26}mimetypeapplication/epub", True, ("footnotes",)
    ),
    Format(
        "ODT",
        "document",
        "odt.read_odt",
        ".odt",
        rb"PK\x03\x04.{26}mimetype[\w/.]*opendocument.text",
        True,
        ("footnotes",),
    ),
    Format("RTF", "document", "rtf.read_rtf", ".rtf", rb"\{\\rtf\d", takes=("footnotes",)),
    Format("DOCX", "document", "docx.read_docx", ".docx", rb"PK\x03\x04.*?(?:\0|\.rels)word/", True, ("footnotes",)),
    Format("workbook", "table", "workbook.read_workbook", ".xlsx .xlsm .xls .ods", takes=()),
    Format("Parquet", "table", "parquet.read_parquet", ".parquet", rb"PAR1\x15", takes=()),
    Format("JSON", "table", "json.read_json", ".json .jsonl .ndjson"),
    MARKDOWN,
    Format("mailbox", "bundle", "mail.split_mailbox", ".mbox .mbx", rb"From \S+ [^\n]*\d\d:\d\d[^\n]*\n[\w-]+: "),
    Format("e-mail", "document", "mail.read_message", ".eml", _MAIL_HEADERS, True),
    Format("subtitles", "document", "subtitles.read_subtitles", ".vtt .srt .ass .ssa", _SUBTITLES),
    Format("CoNLL-U", "document", "conllu.read_conllu", ".conllu", _CONLLU, takes=("encoding", "word_form")),
    Format("RIS", "table", "ris.read_ris", ".ris", rb"\s*TY  - [A-Z]+\s"),
    Format("ALTO", "document", "ocr.read_alto", ".alto", _BEFORE_ROOT + rb"<(?:\w+:)?alto\b"),
    Format(
        "PAGE",
        "document",
        "ocr.read_page",
        signature=_BEFORE_ROOT + rb"<(?:\w+:)?PcGts\b",
        takes=("encoding", "footnotes"),
    ),
    Format(
        "JATS",
        "document",
        "jats.read_jats",
        ".nxml",
        _BEFORE_ROOT + rb"<article\b[^>]*>\s*<(?:front|processing-meta)\b",
        True,
        ("encoding", "select", "field", "footnotes"),
    ),
    Format("TEI corpus", "bundle", "tei.split_corpus", signature=_BEFORE_ROOT + rb"<teiCorpus\b"),
    *(Format(name, "unreadable", advice, suffixes, signature) for name, advice, suffixes, signature in _UNREADABLE),
    Format("TSV", "table", "delimited.read_delimited", signature=_TABLE_AS_TEXT),
    Format("stylo's table", "table", "stylo.read_frequencies", signature=_STYLO_TABLE),
    Format(
        "tar",
        "archive",
        suffixes=".tar .tgz .gz .bz2 .xz",
        signature=rb"\x1f\x8b\x08|\xfd7zXZ|BZh\d1AY|.{257}ustar[\0 ][0 ]",
    ),
    ZIP,
    FEED,
    HOCR,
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
_ROOT = re.compile(_BEFORE_ROOT + rb"<\w[^>]*>\s*<?\w{5}", re.DOTALL)


def format_of(file: File, head: bytes) -> Format | None:
    """None for a file of unknown kind that merely lay in a folder."""
    named = _BY_SUFFIX.get(file.suffix)
    if named is HTML and re.match(HOCR.signature or b"", _unmarked(head), re.DOTALL):
        return HOCR
    if named not in (TEXT, XML, None) or (named is None and not file.asked_for):
        return named
    if len(head) == HEAD_BYTES and b"<" in head[:8] and not _ROOT.match(head.lstrip(b"\xef\xbb\xbf")):
        head = file.read(_LONGEST_PROLOG)  # comments stand before the root, which tells the format
    found = _SIGNATURES.match(_unmarked(head))
    if not found or (FORMATS[int(str(found.lastgroup)[1:])] is ZIP and named is None):
        return named or TEXT
    return FORMATS[int(str(found.lastgroup)[1:])]


def _unmarked(head: bytes) -> bytes:
    """Without a byte-order mark, and the zeros between the letters of UTF-16."""
    return head.lstrip(b"\xef\xbb\xbf\xfe\xff").replace(b"\0", b"") if head[:1] in b"\xef\xfe\xff" else head


def read_each(jobs: Sequence[tuple[Format, File | str, Reading]], is_command: bool) -> list[Content]:
    """The work of another process, which must word its messages as the caller does."""
    on_command_line.set(is_command)
    return [form.read(file, reading) for form, file, reading in jobs]

"""Markdown, with the front matter of Hugo, Jekyll or Eleventy."""

import re

import cmarkgfm

from textkin.core.settings import Reading
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.front_matter import fields_of, split_front_matter
from textkin.reading.formats.html import parse_fragment, settle_footnotes, text_of
from textkin.reading.remarks import Note

_HIDDEN_BLOCK = re.compile(r"\{%-?\s*(comment|capture)\b|\{\{(?:-? ?/\*)|\{/\*|\{#\s")
_HIDDEN_UNTIL = {
    "comment": r"\{%-?\s*endcomment\s*-?%\}",
    "capture": r"\{%-?\s*endcapture\s*-?%\}",
    None: r"\*/ ?-?\}\}?|\s#\}",
}
_TEMPLATE_CODE = re.compile(r"\{\{[^{}]{0,2000}\}\}|\{%[^{}]{0,2000}%\}|\{:?[ ]?[#.][\w-][^{}\n]{0,200}\}")
_MDX_CODE = re.compile(
    r"^(?:import|export)\s.*(?:\n.+)*|<[A-Z][\w.]*(?:\s[^<>]{0,2000})?/?>|</[A-Z][\w.]*>", re.MULTILINE
)
_HTML_ENDINGS = (".html", ".htm", ".njk", ".liquid")


def read_markdown(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    matter, body = split_front_matter(decoded.with_newlines, file.path)
    text, notes = rendered(body, file, reading)
    return Content(text, fields_of(matter), decoded.encoding, (*decoded.notes, *notes))


def rendered(body: str, file: File, reading: Reading) -> tuple[bytes, tuple[Note, ...]]:
    """The text that a reader of the post sees."""
    markup = _MDX_CODE.sub(" ", body) if file.suffix == ".mdx" else body
    markup = _TEMPLATE_CODE.sub(" ", _without_comments(markup)) if "{" in markup else markup
    if file.suffix not in _HTML_ENDINGS:
        # Inline HTML has text too, and is only ever parsed.
        options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
        markup = cmarkgfm.markdown_to_html_with_extensions(markup, options, ["table", "strikethrough"])
    root = parse_fragment(markup, file.path)
    notes = settle_footnotes(root, reading) if "footnote" in markup or "<sup" in markup else ()
    return text_of(root), notes


def _without_comments(body: str) -> str:
    """Without what Liquid, Hugo, Nunjucks and MDX hide from the reader."""
    kept, at = [], 0
    while start := _HIDDEN_BLOCK.search(body, at):
        if not (end := re.compile(_HIDDEN_UNTIL[start[1]]).search(body, start.end())):
            break
        kept.append(body[at : start.start()])
        at = end.end()
    return " ".join([*kept, body[at:]])

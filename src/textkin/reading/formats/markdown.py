"""Markdown, with the front matter of Hugo, Jekyll or Eleventy."""

import json
import re
import tomllib
from typing import Any

import cmarkgfm
import yaml

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.formats.html import parse_fragment, settle_footnotes, text_of
from textkin.reading.tags import TAG_COLUMNS, tags_in

LONGEST_FRONT_MATTER = 2**17
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)(\w*)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_NULLS = ("null", "Null", "NULL", "~", "")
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
_SCRIPT_FIELD = re.compile(r"""(\w+)["']?\s*:\s*(?:"([^"\n]*)"|'([^'\n]*)'|([\w.-]+))""")


def read_markdown(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    matter, body = _split(decoded.with_newlines, file.path)
    body = _without_comments(_MDX_CODE.sub(" ", body) if file.suffix == ".mdx" else body)
    # Inline HTML has text too, and is only ever parsed.
    options = cmarkgfm.Options.CMARK_OPT_UNSAFE | cmarkgfm.Options.CMARK_OPT_FOOTNOTES
    rendered = cmarkgfm.markdown_to_html_with_extensions(
        _TEMPLATE_CODE.sub(" ", body), options, ["table", "strikethrough"]
    )
    root = parse_fragment(rendered, file.path)
    notes = settle_footnotes(root, reading) if "footnote" in rendered or "<sup" in rendered else ()
    return Content(text_of(root), _fields(matter), decoded.encoding, (*decoded.notes, *notes))


def _without_comments(body: str) -> str:
    """Without what Liquid, Hugo, Nunjucks and MDX hide from the reader."""
    kept, at = [], 0
    while start := _HIDDEN_BLOCK.search(body, at):
        if not (end := re.compile(_HIDDEN_UNTIL[start[1]]).search(body, start.end())):
            break
        kept.append(body[at : start.start()])
        at = end.end()
    return " ".join([*kept, body[at:]])


def _split(text: str, origin: str) -> tuple[dict[str, Any], str]:
    found = _FRONT_MATTER.match(text)
    try:
        if re.match(r'\{\s*"', text):
            matter, end = json.JSONDecoder().raw_decode(text)
            return matter, text[end:]
        if not found:
            return {}, text
        if len(found[3]) > LONGEST_FRONT_MATTER or sum(map(found[3].count, ("[", "{", "- "))) > 5000:
            raise ValueError("it is too long")
        # The base loader runs nothing, and leaves 007 and 2020-01-31 as they were typed.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        if found[2] in ("js", "javascript"):  # it is never run, so only its plain values are known
            matter = {name: "".join(value) for name, *value in _SCRIPT_FIELD.findall(found[3])}
        else:
            matter = tomllib.loads(found[3]) if found[1] == "+++" or found[2] == "toml" else yaml.load(found[3], loader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark, within = getattr(error, "problem_mark", None), re.search(r"line (\d+)", str(error))
        line = (mark.line + 1 if mark else int(within[1]) if within else 1) + bool(found)
        problem = getattr(error, "problem", None) or error
        raise TextkinError(
            f"{origin}, line {line}: the front matter is not usable: {problem}. Mend it, "
            f"or give {option('skip_bad', True)}."
        ) from None
    if not isinstance(matter, dict | None):  # a rule across the page, and no front matter
        return {}, text
    return matter or {}, text[found.end() :]


def _fields(matter: dict[str, Any]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    tags: list[str] = []
    taxonomies = matter.get("taxonomies")
    for key, value in (matter | (taxonomies if isinstance(taxonomies, dict) else {})).items():
        if value is None or value in _NULLS:
            continue
        items = [
            str(item) for item in (value if isinstance(value, list) else [value]) if not isinstance(item, list | dict)
        ]
        if key.lower() in TAG_COLUMNS:
            # Jekyll parts the tags of one plain string by spaces.
            is_spaced = isinstance(value, str) and "," not in value and key.lower() in ("tags", "categories")
            tags += value.split() if is_spaced else tags_in(value if isinstance(value, str) else items)
        elif items:
            fields[key.lower()] = ", ".join(items)
    return fields | {"tags": list(dict.fromkeys(tags)) or None}

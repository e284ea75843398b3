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
from textkin.reading.decoding import decode
from textkin.reading.files import File
from textkin.reading.formats.html import text_of_fragment
from textkin.reading.tags import TAG_COLUMNS, tags_in

LONGEST_FRONT_MATTER = 2**17
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)(?:json)?[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_TEMPLATE_CODE = re.compile(r"\{\{[^{}]{0,2000}\}\}|\{%[^{}]{0,2000}%\}")


def read_markdown(file: File, reading: Reading) -> Content:
    decoded = decode(file.read(), file.path, reading.encoding)
    matter, body = _split(re.sub(r"\r\n?", "\n", decoded.text), file.path)
    rendered = cmarkgfm.markdown_to_html_with_extensions(
        _TEMPLATE_CODE.sub(" ", body),
        cmarkgfm.Options.CMARK_OPT_UNSAFE,  # inline HTML has text too, and is only ever parsed
        ["table", "strikethrough"],
    )
    return Content(text_of_fragment(rendered, file.path), _fields(matter), decoded.encoding)


def _split(text: str, origin: str) -> tuple[dict[str, Any], str]:
    found = _FRONT_MATTER.match(text)
    try:
        if re.match(r'\{\s*"', text):
            matter, end = json.JSONDecoder().raw_decode(text)
            return matter, text[end:]
        if not found:
            return {}, text
        if len(found[2]) > LONGEST_FRONT_MATTER or sum(map(found[2].count, ("[", "{", "- "))) > 5000:
            raise ValueError("it is too long")
        # The base loader runs nothing, and leaves 007 and 2020-01-31 as they were typed.
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        matter = tomllib.loads(found[2]) if found[1] == "+++" else yaml.load(found[2], loader)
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

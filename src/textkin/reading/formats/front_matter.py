"""The front matter of a post, in YAML, TOML, JSON or JavaScript."""

import json
import re
import tomllib
from typing import Any

import yaml

from textkin.core.errors import TextkinError
from textkin.core.wording import option
from textkin.reading.tags import TAG_COLUMNS, tags_in

type Matter = dict[str, Any]
LONGEST_FRONT_MATTER = 2**17
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)(\w*)[ \t]*\n(.*?)^(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_NEVER_CLOSED = re.compile(r"\s*(?:---|\+\+\+)\w*[ \t]*\n\s*\w+ ?[:=]")
_NULLS = ("null", "Null", "NULL", "~", "")
_SCRIPT_FIELD = re.compile(r"""\b(\w+)["']?\s*[:=]\s*(?:"([^"\n]*)"|'([^'\n]*)'|\[([^\][]{0,2000})\]|(!?[\w.-]+))""")
_ORG_FIELD = re.compile(r"#\+(\w+)(?:\[\])?: *(.*)\n")


def load_yaml(text: str) -> Any:
    """The base loader runs nothing, and leaves 007 and 2020-01-31 as they were typed."""
    if len(text) > LONGEST_FRONT_MATTER or sum(map(text.count, ("[", "{", "- "))) > 5000:
        raise ValueError("it is too long")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


def plain_values(script: str) -> Matter:
    """JavaScript is never run, so only what it writes out is known."""
    fields = _SCRIPT_FIELD.findall(script)
    return {
        name: re.findall(r"""["']([^"']*)["']""", items) or double or single or bare
        for name, double, single, items, bare in fields
    }


def split_front_matter(text: str, origin: str) -> tuple[Matter, str]:
    """The front matter, and the text that follows it."""
    found = _FRONT_MATTER.match(text)
    try:
        if re.match(r'\{\s*"', text):
            matter, end = json.JSONDecoder().raw_decode(text)
            return matter, text[end:]
        if _ORG_FIELD.match(text):
            return dict(_ORG_FIELD.findall(text)), _ORG_FIELD.sub("", text)
        if not found:
            return {}, text
        if len(found[3]) > LONGEST_FRONT_MATTER:
            raise ValueError("it is too long")
        if found[2] in ("js", "javascript", "node"):
            matter = plain_values(found[3])
        else:
            matter = tomllib.loads(found[3]) if found[1] == "+++" or found[2] == "toml" else load_yaml(found[3])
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


def was_missed(text: str) -> bool:
    """Whether a text in which no front matter was found starts like one: unclosed, or with no space after a colon."""
    return _NEVER_CLOSED.match(text) is not None


def fields_of(matter: Matter) -> dict[str, Any]:
    """Its plain values as metadata, with every kind of tag under `tags`."""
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

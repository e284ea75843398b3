"""Writes docs/reference.md from the commands and docstrings. Usage: python tests/reference_page.py"""

import ast
import inspect
import re
import textwrap
import typing
from pathlib import Path

import click

import textkin as tk
from textkin.cli.main import program
from textkin.core import keywords
from textkin.core.results import Study
from textkin.core.settings import SETTINGS

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"


def option_table(options, with_types=False):
    fields = (each for each in ast.walk(ast.parse(inspect.getsource(keywords))) if isinstance(each, ast.AnnAssign))
    types = {each.target.id: ast.unparse(each.annotation) for each in fields}
    rows = [["Option", "Meaning", "In Python"], ["---"] * 3]
    for each in options:
        usage = f"`{' '.join([', '.join(each.opts), each.metavar or '']).strip()}`"
        own = type_name(types[each.name]) if each.name in types else ""
        rows.append([usage.replace("|", "\\|"), each.help.replace("|", "\\|"), own])
    return "\n".join(f"| {' | '.join(row[: 2 + with_types])} |" for row in rows)


TYPES = """| Type | Is |
| --- | --- |
| `Readable` | A path of a folder or file, a pattern or an address; a list of paths or strings; a dict of ids and texts; a DataFrame, an array or a sparse matrix; or a `Corpus` |
| `Texts` | Any of those, the path of an index, `Counts` or a `Space` |
| `FilePath` | A string or a `Path` |
| `Id`, `Ids` | The id of a text, which is a string or a row number; one id or a list of them |
| `Series` | One number, a list of them, or `"FIRST:LAST:STEP"` |
| `WordList` | A list of words, or the path of a file with one a line |
| `Result` | What any study returns |"""
STAGES = {
    "Keywords": "of any stage",
    "CountingKeywords": "of reading, counting and running",
    "SelectingKeywords": "of reading, counting, selecting and running",
}


def type_name(kind):
    name = re.sub(r"(\w+\.)+", "", kind if isinstance(kind, str) else inspect.formatannotation(kind)).replace(
        "Weighed", "Space"
    )
    return f"`{name.removesuffix(' | None')}`".replace("|", "\\|")


def signature(function):
    own = inspect.signature(inspect.unwrap(function)).parameters.values()
    kept = [each.replace(annotation=each.empty) for each in own]
    return str(inspect.Signature(kept)).replace("(self, ", "(").replace("(self)", "()")


def parameter_table(function, meanings):
    own, rows = inspect.signature(inspect.unwrap(function)), []
    for name, parameter in own.parameters.items():
        if name == "settings":
            stages = STAGES.get(typing.get_args(parameter.annotation)[0].__name__, STAGES["Keywords"])
            rows.append(f"| `**settings` | | [Shared settings](#shared-flags) {stages}. |")
        else:
            meaning = meanings[name].replace("|", "\\|")
            rows.append(f"| `{name}` | {type_name(parameter.annotation)} | {meaning} |")
    returned = (
        "" if own.return_annotation is None else f"\n\nReturns: {type_name(own.return_annotation)}.".replace("\\", "")
    )
    return "\n".join(["| Parameter | Type | Meaning |", "| --- | --- | --- |", *rows]) + returned


def described(thing):
    """The docstring as Markdown."""
    text, _, example = (inspect.getdoc(thing) or "").split("\n\nSettings:")[0].partition("\n\nExample:\n")
    summary, _, arguments = text.partition("\n\nArgs:\n")
    meanings = dict(re.findall(r"^    (\w+): (.*)", arguments.replace("\n        ", " "), flags=re.MULTILINE))
    listed = "\n".join(f"- `{name}`: {meaning}" for name, meaning in meanings.items())
    if meanings and inspect.isfunction(thing):
        listed = parameter_table(thing, meanings)
    return "\n\n".join(filter(None, [summary, listed, example and f"```pycon\n{textwrap.dedent(example)}\n```"]))


def page():
    parts = ["# Reference", "This page is written by `tests/reference_page.py`.", "## Commands"]
    for name, command in program.commands.items():
        summary, examples = command.help.split("\b\nExample:\n")
        own = [each for each in command.params if type(each) is click.Option]
        parts += [f"### {name}", inspect.cleandoc(summary), "\n".join("  " + line for line in examples.split("\n"))]
        parts += [option_table(own)] * bool(own)
    parts += [
        "## Shared flags",
        "In Python each setting is a keyword argument with underscores, such as `stop_words=`. "
        "A command refuses one that it [would not use](results.md).",
    ]
    shared = [each for each in program.commands["neighbors"].params if hasattr(each, "group")]
    assert SETTINGS.keys() <= {each.name for each in shared}
    for group in dict.fromkeys(each.group for each in shared):
        parts += [f"### {group}", option_table([each for each in shared if each.group == group], with_types=True)]
    parts += ["## Python", "A parameter whose default is `None` may be left out. These types have names:", TYPES]
    for name in dir(tk):
        thing = getattr(tk, name)
        if not inspect.isclass(thing):
            parts += [f"### tk.{name}", f"`{name}{signature(thing)}`", described(thing)]
    for name, members in {
        "Corpus": ("text", "texts", "where"),
        "Counts": ("where", "to_frame"),
        "Space": ("apply", "to_frame", "save_recipe"),
        "Vectorizer": (),
    }.items():
        kind = getattr(tk, name)
        held = {"Corpus": "`.ids` and `.metadata`", "Vectorizer": "`fit`, `transform` and `get_feature_names_out`"}
        methods = [
            f"- `.{each}{signature(getattr(kind, each))}`: {described(getattr(kind, each)).splitlines()[0]}"
            for each in members
        ]
        parts += [
            f"### tk.{name}",
            described(kind),
            f"It has {held.get(name, '`.matrix`, `.ids`, `.terms` and `.metadata`')}.",
            "\n".join(methods),
        ]
    parts.append(
        "### Studies\n\nA study's `.table` is its main table, and `.parts()` gives `recipe`, `methods`, `notices` and these."
    )
    rows = []
    for name in dir(tk):
        kind = inspect.signature(getattr(tk, name)).return_annotation if inspect.isfunction(getattr(tk, name)) else None
        if inspect.isclass(kind) and issubclass(kind, Study):
            rows.append(
                f"| `{name}` | {', '.join(f'`{each}`' for each in kind.__dataclass_fields__ if each[0] != '_' and each not in ('ran', 'notices'))} |"
            )
    return "\n\n".join(filter(None, [*parts, "\n".join(["| Function | Parts |", "| --- | --- |", *rows])])) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")

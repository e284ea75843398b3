"""Writes docs/reference.md from the commands and docstrings. Usage: python tests/reference_page.py"""

import inspect
import re
import textwrap
from pathlib import Path

import click

import textkin as tk
from textkin.cli.main import program
from textkin.core.results import Study
from textkin.core.settings import SETTINGS

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"


def option_table(options):
    rows = [f"| `{' '.join([', '.join(each.opts), each.metavar or '']).strip()}` | {each.help} |" for each in options]
    return "\n".join(
        [
            "| Option | Meaning |",
            "| --- | --- |",
            *(row[:2] + row[2:-2].replace("|", "\\|").replace("` \\| ", "` | ", 1) + " |" for row in rows),
        ]
    )


def signature(function):
    own = inspect.signature(inspect.unwrap(function)).parameters.values()
    kept = [each.replace(annotation=each.empty) for each in own]
    return str(inspect.Signature(kept)).replace("(self, ", "(").replace("(self)", "()")


def described(thing):
    """The docstring as Markdown."""
    text, _, example = (inspect.getdoc(thing) or "").split("\n\nSettings:")[0].partition("\n\nExample:\n")
    summary, _, arguments = text.partition("\n\nArgs:\n")
    listed = re.sub(r"^    (\w+): ", r"- `\1`: ", arguments.replace("\n        ", " "), flags=re.MULTILINE)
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
        parts += [f"### {group}", option_table([each for each in shared if each.group == group])]
    parts.append("## Python")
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

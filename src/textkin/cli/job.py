"""What every command does around its own work: settings and recipes in, a result out."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import click
from click.core import ParameterSource

import textkin as tk
from textkin.cli.options import GroupedCommand, shared_options
from textkin.core.errors import TextkinError, printable
from textkin.core.recipe import SETTINGS, Stage
from textkin.writing.formats import BINARY_FORMATS, format_for

if TYPE_CHECKING:
    import pandas as pd

    from textkin.core.recipe_file import StoredRecipe


@dataclass
class Shown:
    """A result: its data, and how a person should see it."""

    data: Any  # whatever `tk.write` takes
    heading: str
    essential: int | None = None  # the columns after these may be shortened
    sections: Sequence["str | pd.DataFrame"] = ()  # in place of `data`
    footer: str = ""
    as_json: Any = None  # in place of `data`, for --format json


class _Source(str):
    """A path or an address, as typed. `read` would take a plain string in a list for a text."""

    def __fspath__(self) -> str:
        return str(self)


@dataclass
class Job:
    command: str
    sources: Sequence[str]
    settings: dict[str, Any]
    targets: list[str]
    stored: "StoredRecipe | None" = None
    inputs: list[str] = field(default_factory=list)

    @cached_property
    def corpus(self) -> "tk.Corpus":
        if not self.sources:
            raise TextkinError(f"Name the texts, as in: textkin {self.command} FOLDER")
        corpus = tk.read([_Source(source) for source in self.sources], **self.settings)
        self.protect(corpus.inputs)
        return corpus

    @cached_property
    def space(self) -> "tk.Space":
        return tk.weigh(self.corpus)

    def other(self, source: Path | None) -> "tk.Corpus | None":
        """More texts, read as the corpus was."""
        from textkin.reading.read import read_alike

        if source is None:
            return None
        corpus = read_alike(source, self.corpus.recipe)
        self.protect(corpus.inputs)
        return corpus

    def protect(self, inputs: Sequence[str]) -> None:
        from textkin.core.atomic import check_target

        self.inputs += inputs
        for target in self.targets:
            check_target(target, inputs)

    def method(self) -> str:
        """The space in a few words."""
        recipe = self.space.recipe
        metric = f"{recipe.metric}{f' (p = {recipe.p:g})' if recipe.p else ''}"
        return f"{metric} on {len(self.space.terms):,} terms weighted by {recipe.weight}, {len(self.space):,} texts"


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user typed, so that the library's defaults stand for the rest."""
    return {name: value for name, value in options.items() if value not in (None, ())}


def command(
    last: Stage,
    example: str,
    *own: click.Parameter,
    operands: Sequence[str] = (),
    one_of: Sequence[str] = (),
    default_format: str = "table",
) -> Callable[[Callable[..., Shown]], click.Command]:
    """Make a command of `function(job, **own options)`.

    `operands` follow the sources on the command line. Giving any option of `one_of` replaces all of them
    in a recipe.
    """

    def decorate(function: Callable[..., Shown]) -> click.Command:
        name = function.__name__

        def run(words: tuple[str, ...], quiet: bool, **values: Any) -> None:
            from textkin.cli.messages import messages

            values["format"] = format_for(
                values["format"] or (None if values["output"] else default_format), values["output"]
            )
            if values["format"] in BINARY_FORMATS and not values["output"] and sys.stdout.isatty():
                raise TextkinError(f"--format {values['format']} is not for a terminal. Add -o FILE.")
            with messages(quiet):
                _run(name, function, list(words), values, operands, one_of)

        sources = click.Argument(["words"], nargs=-1, metavar=" ".join(["SOURCE...", *map(str.upper, operands)]))
        examples = "".join(f"\n  textkin {name} {line}" for line in example.split("\n"))
        summary = str(function.__doc__)
        return GroupedCommand(
            name,
            callback=run,
            params=[sources, *own, *shared_options(last)],
            help=f"{summary}\n\n\b\nExample:{examples}",
            short_help=summary.split("\n")[0],
        )

    return decorate


def _run(
    name: str,
    function: Callable[..., Shown],
    sources: list[str],
    values: dict[str, Any],
    operands: Sequence[str],
    one_of: Sequence[str],
) -> None:
    from textkin.core.recipe_file import load_recipe, save_recipe

    settings = {setting: value for setting in SETTINGS if (value := values.pop(setting)) not in (None, ())}
    recipe, saved, format, output = (values.pop(key) for key in ("recipe", "save_recipe", "format", "output"))
    if operands and len(sources) >= len(operands) + (not recipe):
        values |= dict(zip(operands, sources[-len(operands) :], strict=True))
        sources = sources[: -len(operands)]
    stored = load_recipe(recipe) if recipe else None
    if stored:
        settings, sources = stored.with_overrides(settings), sources or stored.sources
        if stored.command == name:
            values = _with_stored(values, stored.arguments, operands, one_of)
    if not all(operand in values for operand in operands):
        raise TextkinError(f"Name the texts and the ids, as in: textkin {name} FOLDER {' '.join(operands).upper()}")
    if output and saved and os.path.realpath(output) == os.path.realpath(saved):
        raise TextkinError("-o and --save-recipe name the same file. Give each its own.")

    job = Job(name, sources, settings, [target for target in (output, saved) if target], stored)
    if stored and output:
        from textkin.core.atomic import check_target

        check_target(output, [stored.path])
    shown = function(job, **values)
    if stored:
        stored.compare_inputs(job.inputs)
    if saved:
        save_recipe(saved, job.corpus.recipe, job.inputs, (name, sources, values))
    _write(name, shown, format, output)


def _with_stored(
    values: dict[str, Any], stored: dict[str, Any], operands: Sequence[str], one_of: Sequence[str]
) -> dict[str, Any]:
    context = click.get_current_context()
    typed = {name for name in values if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
    typed |= set(one_of) if typed.intersection(one_of) else set()
    options = {option.name: option for option in context.command.params}
    kept = {name: value for name, value in stored.items() if name not in typed and name in (*values, *operands)}
    return values | {n: options[n].type_cast_value(context, v) if n in options else v for n, v in kept.items()}


def _write(name: str, shown: Shown, format: str, output: str | None) -> None:
    from textkin.core.atomic import replacing
    from textkin.writing.data import write_document
    from textkin.writing.write import write_to

    def write(stream: BinaryIO) -> None:
        if format == "table":
            width = shutil.get_terminal_size().columns if stream.isatty() else None
            stream.write("".join(line + "\n" for line in _lines(name, shown, width)).encode(errors="replace"))
        elif format == "json" and shown.as_json is not None:
            write_document(shown.as_json, stream)
        else:
            write_to(stream, shown.data, format)
        stream.flush()

    if output:
        with replacing(output) as stream:
            write(stream)
    else:
        write(sys.stdout.buffer)


def _lines(name: str, shown: Shown, width: int | None) -> Iterable[str]:
    from textkin.reading.own_output import TABLE_HEADING
    from textkin.writing.terminal import table_lines
    from textkin.writing.write import as_table

    yield TABLE_HEADING.format(command=name) + printable(shown.heading)
    after_text = False
    for section in [*(shown.sections or [as_table(shown.data)]), *filter(None, [shown.footer])]:
        if not after_text:
            yield ""
        after_text = isinstance(section, str)
        yield from ([printable(section)] if isinstance(section, str) else table_lines(section, shown.essential, width))

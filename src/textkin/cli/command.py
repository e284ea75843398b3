"""What every command does around its own work: settings and recipes in, a result out."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import click
from click.core import ParameterSource

from textkin.cli.job import Job, Shown
from textkin.cli.options import GroupedCommand, shared_options
from textkin.core.errors import TextkinError
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import flag
from textkin.reading.files import Source
from textkin.writing.formats import format_for


@dataclass(frozen=True)
class _Runner:
    function: Callable[..., Shown]
    own: frozenset[str | None]  # its options, which may stand in for settings of the same name
    operands: Sequence[str] = ()  # these follow the sources on the command line
    one_of: Sequence[str] = ()  # giving one of these options replaces all of them in a recipe
    required: Sequence[str] = ()
    default_format: str = "table"
    writes_itself: bool = False  # to -o, and then tells of it on standard output
    takes_recipes: bool = False  # several at once
    makes_folders: Sequence[str] = ()  # the names of those that are made for -o, if they are missing

    def __call__(self, typed: tuple[str, ...], quiet: bool, **values: Any) -> None:
        from textkin.cli.messages import messages

        with messages(quiet):
            self._run(list(typed), values)

    def _run(self, sources: list[str], values: dict[str, Any]) -> None:
        from textkin.cli.output import check_output, deliver
        from textkin.core.door import from_recipe
        from textkin.core.recipe_file import load_recipe

        name = self.function.__name__
        settings = {each: value for each in SETTINGS.keys() - self.own if (value := values.pop(each)) not in (None, ())}
        recipes, saved, format, table, output = map(values.pop, ("recipe", "save_recipe", "format", "table", "output"))
        format = self._format(format, table, output)
        new_folder = self._folder_to_make(output) if format == "json" else None
        check_output(format, None if new_folder else output, saved)
        if len(recipes) > 1 and not self.takes_recipes:
            raise TextkinError(f"{name} follows one --recipe. Give only one.")
        if self.operands and len(sources) >= len(self.operands) + (not recipes):
            values |= dict(zip(self.operands, sources[-len(self.operands) :], strict=True))
            sources = sources[: -len(self.operands)]
        stored, taken = load_recipe(recipes[0]) if recipes else None, {}
        if stored and stored.command == name:
            taken, table = self._from_stored(values, stored.arguments), table or stored.table
            recipes = stored.arguments.get("recipes", recipes) if len(recipes) == 1 else recipes
        if stored:
            sources = sources or stored.sources
            # Of several recipes, the first says how the files are read.
            settings["recipe"] = stored.recipe.up_to(Stage.READING) if len(recipes) > 1 and not taken else stored.recipe
        self._require(sources, values | taken)

        job = Job(list(map(Source, sources)), settings, output, format, recipes if len(recipes) > 1 else ())
        with from_recipe(taken):
            shown = self.function(job, **values | taken)
            ran = shown.ran
            if not ran.study:  # Counts are a step in Python. An index keeps the settings of later steps for them.
                ran = replace(ran, study=name) if self.writes_itself else ran.finished(name)
        if stored:
            stored.compare_inputs(ran.inputs.files)
        ran = replace(ran, arguments={**ran.arguments, **shown.arguments})
        if new_folder:
            with suppress(OSError):  # writing will say so
                os.mkdir(new_folder)
        deliver(shown, ran, format, table, None if self.writes_itself else output, saved)

    def _folder_to_make(self, output: str | None) -> str | None:
        folder = os.path.dirname(output or "")
        above, name = os.path.split(folder)
        return (
            folder
            if name in self.makes_folders and os.path.isdir(above or ".") and not os.path.exists(folder)
            else None
        )

    def _format(self, format: str | None, table: str | None, output: str | None) -> str:
        if not self.writes_itself:
            return format_for(format or (None if output else self.default_format), output)
        name = self.function.__name__
        if not output:
            raise TextkinError(f"{name} needs a file to write. Add -o NAME.textkin.")
        if format or table:
            raise TextkinError(
                f"{'--format' if format else '--table'} would not be used: {name} writes an index. Leave it out."
            )
        return "table"

    def _require(self, sources: list[str], values: dict[str, Any]) -> None:
        name = self.function.__name__
        if not all(operand in values for operand in self.operands):
            raise TextkinError(f"Something is missing. Write: textkin {name} FOLDER {' '.join(self.operands).upper()}")
        if missing := [flag(option) for option in self.required if values[option] is None]:
            raise TextkinError(f"{name} needs {' and '.join(missing)}. See the example in textkin {name} --help.")
        if not sources:
            raise TextkinError(f"Name the texts, as in: textkin {name} FOLDER")

    def _from_stored(self, values: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
        """The recipe's arguments that nothing typed overrides. The library checks them as it does typed ones."""
        context = click.get_current_context()
        typed = {name for name in values if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
        typed |= set(self.one_of) if typed.intersection(self.one_of) else set()
        return {
            name: value for name, value in stored.items() if name not in typed and name in (*values, *self.operands)
        }


def command(
    last: Stage, example: str, *own: click.Parameter, **rules: Any
) -> Callable[[Callable[..., Shown]], click.Command]:
    """Make a command of `function(job, **own options)`, with the settings of the stages up to `last`."""

    def decorate(function: Callable[..., Shown]) -> click.Command:
        name, summary = function.__name__, str(function.__doc__)
        runner = _Runner(function, frozenset(option.name for option in own), **rules)
        sources = click.Argument(["typed"], nargs=-1, metavar=" ".join(["SOURCE...", *map(str.upper, runner.operands)]))
        examples = "".join(f"\n  textkin {name} {line}" for line in example.split("\n"))
        return GroupedCommand(
            name,
            callback=runner,
            params=[sources, *own, *shared_options(last, runner.own)],
            help=f"{summary}\n\n\b\nExample:{examples}",
            short_help=summary.split("\n")[0],
        )

    return decorate

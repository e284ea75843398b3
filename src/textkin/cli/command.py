"""What every command does around its own work: settings and recipes in, a result out."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import click
from click.core import ParameterSource

from textkin.cli.job import Job, Shown
from textkin.cli.options import GroupedCommand, shared_options
from textkin.core.errors import TextkinError
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import flag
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

    def __call__(self, typed: tuple[str, ...], quiet: bool, **values: Any) -> None:
        from textkin.cli.messages import messages

        with messages(quiet):
            self._run(list(typed), values)

    def _run(self, sources: list[str], values: dict[str, Any]) -> None:
        from textkin.cli.output import check_output, show
        from textkin.core.recipe_file import load_recipe, save_recipe

        name, operands = self.function.__name__, self.operands
        settings = {each: value for each in SETTINGS.keys() - self.own if (value := values.pop(each)) not in (None, ())}
        recipes, saved, format, table, output = map(values.pop, ("recipe", "save_recipe", "format", "table", "output"))
        if self.writes_itself and not output:
            raise TextkinError(f"{name} needs a file to write. Add -o NAME.textkin.")
        format = (
            "table" if self.writes_itself else format_for(format or (None if output else self.default_format), output)
        )
        check_output(format, output, recipes)
        if len(recipes) > 1 and not self.takes_recipes:
            raise TextkinError(f"{name} follows one --recipe. Give only one.")
        recipe = recipes[0] if recipes else None
        if output and saved and os.path.realpath(output) == os.path.realpath(saved):
            raise TextkinError("-o and --save-recipe name the same file. Give each its own.")
        if operands and len(sources) >= len(operands) + (not recipe):
            values |= dict(zip(operands, sources[-len(operands) :], strict=True))
            sources = sources[: -len(operands)]
        stored = load_recipe(recipe) if recipe else None
        if stored:
            settings, sources = stored.with_overrides(settings), sources or stored.sources
            values = self._with_stored(values, stored.arguments) if stored.command == name else values
        if not all(operand in values for operand in operands):
            raise TextkinError(f"Something is missing. Write: textkin {name} FOLDER {' '.join(operands).upper()}")
        if missing := [flag(option) for option in self.required if values[option] is None]:
            raise TextkinError(f"{name} needs {' and '.join(missing)}. See the example in textkin {name} --help.")

        job = Job(
            name,
            sources,
            settings,
            [target for target in (output, saved) if target],
            recipes if len(recipes) > 1 else (),
        )
        job.followed = recipes
        job.file_format = format if output else None
        shown = self.function(job, **values)
        if stored:
            stored.compare_inputs(job.inputs)
        if saved:
            save_recipe(saved, job.corpus.recipe, job.inputs, (name, sources, values))
        show(name, shown, format, table, None if self.writes_itself else output)

    def _with_stored(self, values: dict[str, Any], stored: dict[str, Any]) -> dict[str, Any]:
        context = click.get_current_context()
        typed = {name for name in values if context.get_parameter_source(name) is not ParameterSource.DEFAULT}
        typed |= set(self.one_of) if typed.intersection(self.one_of) else set()
        options = {option.name: option for option in context.command.params}
        kept = {
            name: value for name, value in stored.items() if name not in typed and name in (*values, *self.operands)
        }
        return values | {n: options[n].type_cast_value(context, v) if n in options else v for n, v in kept.items()}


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

"""The flags that commands share, made from the recipe's settings."""

import os
from collections.abc import Collection
from typing import Any

import click

from textkin.core.errors import TextkinError
from textkin.core.settings import SETTINGS, Stage
from textkin.core.wording import flag
from textkin.writing.formats import FORMATS

_NAMING_TEXTS = ("--unknown", "--imposters", "--impostors", "--test", "--reference")
_QUERIES = ("--text", "--file", "--tags")
_COMMON = ("metadata", "where", "preset", "stop_words", "mfw", "chunk", "output")
_HEADINGS = {
    "Reading": "Reading the files",
    "Counting": "What is counted",
    "Selecting": "Which words are kept",
    "Weighting": "How much each word weighs",
    "Measuring": "How the distance is measured",
    "Running": "Running, repeating and writing",
}


class GroupedOption(click.Option):
    def __init__(self, group: str, *declarations: str, **options: Any) -> None:
        super().__init__(declarations, **options)
        self.group = group


class GroupedCommand(click.Command):
    """Lists its own options first, then those that are often needed, and then the rest by their stage."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _require_one_value(args)
        return super().parse_args(ctx, args)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [each for each in self.params if isinstance(each, click.Option) and not each.hidden]
        common = [each for name in _COMMON for each in options if each.name == name and isinstance(each, GroupedOption)]
        own = [each for each in options if not isinstance(each, GroupedOption)]
        groups: dict[str, list[click.Option]] = {"Options": own, "Often needed": [*common]}
        for option in options:
            if isinstance(option, GroupedOption) and option not in common:
                groups.setdefault(_HEADINGS[option.group], []).append(option)
        for heading, members in groups.items():
            if members:
                with formatter.section(heading):
                    formatter.write_dl([record for each in members if (record := each.get_help_record(ctx))])


def _require_one_value(words: list[str]) -> None:
    """Of several, all but one would be dropped; and the further files of a wildcard would pass for known texts."""
    for name in _QUERIES:
        if sum(word.partition("=")[0] == name for word in words) > 1:
            raise TextkinError(f"{name} takes one value. For several queries, give a table or a folder as --file.")
    for name in _NAMING_TEXTS:
        places = [place for place, word in enumerate(words) if word.partition("=")[0] == name]
        files = words[places[0] + 1 : places[0] + 3] if places else []
        are_siblings = (
            all(map(os.path.isfile, files))
            and len({(os.path.dirname(each), os.path.splitext(each)[1]) for each in files}) == 1
        )
        follows_the_source = len(files) == 2 and not words[0].startswith("-")
        if len(places) > 1 or (follows_the_source and are_siblings):
            raise TextkinError(
                f"{name} takes one value. For several files, give their folder, or a pattern in quotes: {name} "
                f"'folder/*.txt'"
            )


def shared_options(last: Stage, own: Collection[str | None]) -> list[click.Parameter]:
    options: list[click.Parameter] = []
    for name, setting in SETTINGS.items():
        if name in own:
            continue
        # Later steps' flags are taken unseen, so that the library can say why it refuses them.
        common = {"help": setting.help, "hidden": last < setting.stage < Stage.RUNNING}
        kind = {"is_flag": True, "default": None} if setting.metavar is None else {"metavar": setting.metavar}
        many = setting.default == ()
        options.append(GroupedOption(setting.stage.name.title(), flag(name), multiple=many, **common, **kind))
    return [
        *options,
        GroupedOption(
            "Running", "--recipe", metavar="FILE", multiple=True, help="Repeat a saved run. Other flags override it."
        ),
        GroupedOption("Running", "--save-recipe", metavar="FILE", help="Save the settings, versions and input hashes."),
        GroupedOption(
            "Running",
            "--format",
            metavar="NAME",
            help=f"{', '.join(FORMATS)}. By default, as the -o file ends.",
        ),
        GroupedOption("Running", "--table", metavar="NAME", help="Of a result with several tables, write this one."),
        GroupedOption("Running", "-o", "--output", metavar="FILE", help="Write the result to this file."),
        GroupedOption("Running", "-q", "--quiet", is_flag=True, help="Show no progress and no notices."),
    ]

"""The command and the recipe that repeat what a page shows."""

import os
import shlex
from collections.abc import Iterator, Mapping

from textkin.core.inputs import file_name
from textkin.core.method import Method, shareable
from textkin.core.recipe import InMemory, plain
from textkin.core.recipe_text import shareable_recipe_text
from textkin.core.wording import flag

_OPERANDS = ("a", "b")
_REPEATED = ("where", "field", "to", "of")


def how_to_repeat(ran: Method, shows_paths: bool) -> dict[str, str]:
    return {"caption": ran.caption, "command": command_line(ran, shows_paths), "recipe": shareable_recipe_text(ran)}


def command_line(ran: Method, shows_paths: bool) -> str:
    """Without paths, files go by their names."""
    settings = {name: plain(value) for name, value in ran.named.items()}
    if ran.used.get("preset") in ("style", "meaning"):
        settings = {"preset": ran.used["preset"]} | settings
    arguments = {name: value for name, value in ran.arguments.items() if name not in _OPERANDS and value != 0}
    arguments = {name: "FILE" if isinstance(value, InMemory) else value for name, value in arguments.items()}
    sources = [str(each) if shows_paths else file_name(each) for each in ran.inputs.sources] or ["TEXTS"]
    operands = [ran.arguments[name] for name in _OPERANDS if name in ran.arguments]
    if not shows_paths:
        settings = shareable(settings)
        arguments = {name: _without_folders(value) for name, value in arguments.items()}
    return shlex.join(["textkin", ran.study, *sources, *operands, *_flags(settings | arguments)])


def _without_folders(value: object) -> object:
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return file_name(value) if isinstance(value, os.PathLike) else value


def _flags(values: Mapping[str, object]) -> Iterator[str]:
    for name, value in values.items():
        if value is True:
            yield flag(name)
        elif isinstance(value, list) and name in _REPEATED:
            yield from (word for each in value for word in (flag(name), str(each)))
        elif isinstance(value, list):
            yield from (flag(name), ",".join(map(str, value)) + "," * (len(value) == 1 and name == "stop_words"))
        else:
            yield from (flag(name), str(value))

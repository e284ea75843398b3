"""Write the recipe of a method that ran."""

import os
import time
from collections.abc import Callable
from typing import Any

import tomli_w

from textkin.core.errors import TextkinError
from textkin.core.inputs import file_name
from textkin.core.keywords import FilePath
from textkin.core.method import Method, shareable
from textkin.core.notices import notice
from textkin.core.recipe import InMemory, plain
from textkin.core.recipe_file import FORMAT, file_hash, relative_path, versions
from textkin.core.settings import SETTINGS
from textkin.core.wording import listing, option

FIRST_LINE = "# textkin recipe"


def recipe_text(ran: Method, path: str, table: str | None = None) -> str:
    """The whole run, for a file at this path."""
    if ran.unrepeatable:
        raise TextkinError(f"No recipe can repeat this result: {ran.unrepeatable}. Run it on the texts themselves.")
    settings = {name: plain(value) for name, value in ran.named.items()}
    for name, value in {**settings, **ran.arguments}.items():
        if isinstance(value, InMemory):
            raise TextkinError(f"A recipe file cannot hold this {option(name)}, {value}. Give a name or a file for it.")
    if not ran.inputs.sources:
        notice("The texts did not come from files, so the recipe names no source. Give them beside it.")

    def whole(file: FilePath) -> str:
        return str(file) if "://" in str(file) else os.path.join(ran.folder, os.path.expanduser(file))

    def place(file: FilePath) -> str:
        return relative_path(whole(file), os.path.dirname(os.path.realpath(path)))

    typed = {name: value for name, value in settings.items() if SETTINGS[name].may_be_file and isinstance(value, str)}
    files = {name: file for name, file in typed.items() if os.path.isfile(whole(file))}
    read = [whole(file) for file in ran.inputs.files if os.path.isfile(whole(file))]
    if changed := [file for file in read if ran.inputs.read_at < os.path.getmtime(file) <= time.time()]:
        raise TextkinError(f"These have changed since they were read: {listing(changed, 3)}. Run it again first.")
    run = _run(ran, place) | {"sources": list(map(place, ran.inputs.sources))} | ({"table": table} if table else {})
    hashes = {place(file): file_hash(file) for file in [*read, *map(whole, files.values())]}
    settings |= {name: place(file) for name, file in files.items()}
    if os.path.isabs(model := str(ran.used.get("model"))):
        settings["model"] = os.path.join(".", place(model))
    return _text(ran, run, settings, {"sha256": hashes})


def shareable_recipe_text(ran: Method) -> str:
    """For a page that may be published: files go by their names, and the sources are left out."""
    settings = shareable({name: plain(value) for name, value in ran.named.items()})
    return _text(ran, _run(ran, file_name), settings, {})


def _run(ran: Method, place: Callable[[Any], str]) -> dict[str, Any]:
    arguments, paths = {}, {}
    for name, value in ran.arguments.items():
        if isinstance(value, os.PathLike):
            paths[name] = place(value)
        elif isinstance(value, list) and value and isinstance(value[0], os.PathLike):
            paths[name] = list(map(place, value))  # type: ignore[assignment]
        elif not isinstance(value, InMemory):
            arguments[name] = value
    return {"command": ran.study, "arguments": arguments, "paths": paths} if ran.study else {}


def _text(ran: Method, run: dict[str, Any], settings: dict[str, Any], more: dict[str, Any]) -> str:
    implied = {name: value for name, value in shareable(ran.settings).items() if name not in settings}
    sections = {"run": run} if run else {}
    sections |= {"settings": settings, "implied": implied, "versions": versions(ran.defaults), **more}
    return f"{FIRST_LINE}\n{tomli_w.dumps({'format': FORMAT, **sections})}"

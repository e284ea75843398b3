"""A recipe as a TOML file: the settings, the versions and the inputs' hashes (docs/stored-files.md)."""

import hashlib
import os
import platform
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from textkin.core.atomic import check_target, replacing
from textkin.core.errors import TextkinError
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import LOCAL, SETTINGS
from textkin.core.wording import listing, option, plural

FORMAT = 1
FIRST_LINE = "# textkin recipe"
_LIBRARIES = ("textkin", "icu4py", "numba", "numpy", "pandas", "PyStemmer", "regex", "scipy", "stopwordsiso")


@dataclass
class StoredRecipe:
    """In the file, paths start from the file's own folder, so that a project can move. Here they are usable."""

    path: str
    settings: dict[str, Any]
    implied: dict[str, Any] = field(default_factory=dict)
    command: str | None = None
    sources: list[str] = field(default_factory=list)
    arguments: dict[str, Any] = field(default_factory=dict)
    hashes: dict[str, str] = field(default_factory=dict)

    def with_overrides(self, overrides: Mapping[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in overrides.items() if value is not None}
        recipe = Recipe().updated(self.settings).updated(given)
        # If a later release retunes a preset, the recipe still means what it meant.
        if not given.keys() & {"preset", "weight", "metric", "p", "vocabulary", "features"}:
            now = recipe.resolved().named()
            recipe = recipe.updated({n: v for n, v in self.implied.items() if now.get(n) != v and n not in given})
        return {name: getattr(recipe, name) for name in recipe.named().keys() | given.keys()}

    def references(self) -> list[str]:
        """The sources and files that it names."""
        files = Recipe().updated(self.settings).files().values()
        paths = [value for value in self.arguments.values() if isinstance(value, str) and os.path.exists(value)]
        return [*self.sources, *self.hashes, *files, *paths]

    def compare_inputs(self, inputs: Sequence[str]) -> None:
        stored = {os.path.realpath(path): digest for path, digest in self.hashes.items()}
        now = {os.path.realpath(path): path for path in inputs}
        changes = {
            "changed": [path for real, path in now.items() if real in stored and stored[real] != _hash(path)],
            "new": [path for real, path in now.items() if real not in stored],
            "no longer read": [path for path in self.hashes if os.path.realpath(path) not in now],
        }
        found = [f"{plural(len(paths), 'file')} {how} ({listing(paths, 3)})" for how, paths in changes.items() if paths]
        if found and stored:
            notice(f"The inputs are not those of {self.path}: {'; '.join(found)}.")


def save_recipe(
    path: str,
    recipe: Recipe,
    inputs: Sequence[str],
    run: tuple[str, Sequence[str], Mapping[str, Any]] | None = None,
) -> None:
    """`run` is the command, its sources and its own arguments, where an `os.PathLike` marks a path."""
    import tomli_w

    check_target(path, inputs)
    folder = os.path.dirname(os.path.realpath(path))
    if callable(recipe.metric) or not isinstance(recipe.metadata, str | None):
        raise TextkinError(
            "A recipe file cannot hold a function or a DataFrame. Use a named metric and a metadata file."
        )
    named = recipe.named()
    settings = {name: value for name, value in named.items() if name not in LOCAL}
    document: dict[str, Any] = {"format": FORMAT}
    if run:
        command, sources, arguments = run
        paths = {
            name: relative_path(value, folder) for name, value in arguments.items() if isinstance(value, os.PathLike)
        }
        others = {n: v for n, v in arguments.items() if n not in paths and v not in (None, ())}
        sources = [relative_path(source, folder) for source in sources]
        document["run"] = {"command": command, "sources": sources, "arguments": others, "paths": paths}
    document |= {
        "settings": settings | {name: relative_path(file, folder) for name, file in recipe.files().items()},
        "implied": {name: value for name, value in recipe.resolved().named().items() if name not in named},
        "versions": versions(),
        "sha256": {relative_path(file, folder): _hash(file) for file in inputs if os.path.isfile(file)},
    }
    with replacing(path) as stream:
        stream.write(f"{FIRST_LINE}\n{tomli_w.dumps(document)}".encode(errors="backslashreplace"))


def load_recipe(path: str) -> StoredRecipe:
    try:
        with open(path, encoding="utf-8-sig") as stream:
            document = tomllib.loads(stream.read())
        if document.get("format", FORMAT) > FORMAT:
            raise TextkinError("it comes from a newer textkin. Upgrade textkin to use it.")
        return _stored(path, document)
    except OSError as error:
        raise TextkinError(f"The recipe {path} cannot be read: {error.strerror}. Check the path.") from None
    except TextkinError as error:
        raise TextkinError(f"The recipe {path} cannot be used: {error}") from None
    except (ValueError, TypeError, AttributeError) as error:
        raise TextkinError(f"{path} is not a recipe ({error}). Write one with {option('save_recipe')}.") from None


def _stored(path: str, document: dict[str, Any]) -> StoredRecipe:
    usable = partial(resolved_path, folder=os.path.dirname(os.path.realpath(path)))
    sections = {"format", "run", "settings", "implied", "versions", "sha256"}
    loose = {name: value for name, value in document.items() if name not in sections}  # a recipe written by hand
    settings = {name.replace("-", "_"): value for name, value in (loose | document.get("settings", {})).items()}
    Recipe().updated(settings)
    hashes = document.get("sha256", {})
    for name, value in settings.items():
        if SETTINGS[name].may_be_file and isinstance(value, str) and (value in hashes or os.path.isfile(usable(value))):
            settings[name] = usable(value)
    run = document.get("run", {})
    return StoredRecipe(
        path,
        settings,
        dict(document.get("implied", {})),
        run.get("command"),
        [usable(source) for source in run.get("sources", [])],
        run.get("arguments", {}) | {name: usable(value) for name, value in run.get("paths", {}).items()},
        {usable(file): digest for file, digest in hashes.items()},
    )


@cache
def versions() -> dict[str, str]:
    from importlib.metadata import version

    return {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}


def resolved_path(stored: str, folder: str) -> str:
    if "://" in stored:
        return stored
    whole = os.path.normpath(os.path.join(folder, stored))
    return relative_path(whole, os.getcwd()) if whole.startswith(os.getcwd() + os.sep) else whole


def relative_path(path: str | os.PathLike[str], folder: str) -> str:
    if "://" in (path := os.fspath(path)):
        return path
    parent, name = os.path.split(os.path.abspath(os.path.expanduser(path)))
    whole = os.path.join(os.path.realpath(parent), name)
    try:
        return os.path.relpath(whole, folder).replace(os.sep, "/")
    except ValueError:  # another drive
        return whole


def _hash(path: str) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

"""Read a recipe file, which holds a run's settings, versions and input hashes (docs/stored-files.md)."""

import hashlib
import os
import platform
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from textkin.core import parsers
from textkin.core.errors import TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.notices import notice
from textkin.core.presets import EDITIONS, TODAY, Defaults
from textkin.core.recipe import Recipe, parse_as
from textkin.core.settings import OF_MEANING, SETTINGS
from textkin.core.version import __version__
from textkin.core.wording import listing, option, plural, suggestion

FORMAT = 1
_LIBRARIES = ("icu4py", "numba", "numpy", "pandas", "PyStemmer", "regex", "scipy", "simplemma", "stopwordsiso")
_SECTIONS = ("format", "run", "settings", "implied", "versions", "sha256")


@dataclass(frozen=True)
class StoredRecipe:
    """In the file, paths start from the file's own folder, so that a project can move. Here they are usable."""

    path: str
    recipe: Recipe
    command: str | None
    sources: list[str]
    arguments: dict[str, Any]
    paths: list[str]  # those among the arguments
    table: str | None  # the one that was written, of several
    hashes: dict[str, str]

    def references(self) -> list[str]:
        """The sources and files that it names."""
        return [*self.sources, *self.hashes, *self.recipe.files().values(), *self.paths]

    def compare_inputs(self, inputs: Sequence[str]) -> None:
        stored = {os.path.realpath(path): digest for path, digest in self.hashes.items()}
        now = {os.path.realpath(path): path for path in inputs}
        changes = {
            "changed": [path for real, path in now.items() if real in stored and stored[real] != file_hash(path)],
            "new": [path for real, path in now.items() if real not in stored],
            "no longer read": [path for path in self.hashes if os.path.realpath(path) not in now],
        }
        found = [f"{plural(len(paths), 'file')} {how} ({listing(paths, 3)})" for how, paths in changes.items() if paths]
        if found and stored:
            notice(f"The inputs are not those of {self.path}: {'; '.join(found)}.")


def require_known(names: Iterable[str], others: Collection[str] = ()) -> None:
    for name in names:
        if name not in SETTINGS and name not in others:
            raise TextkinError(f"There is no setting {name!r}. {suggestion(name, [*SETTINGS, *others])}")


def with_saved_settings(settings: Unparsed) -> dict[str, Any]:
    """The settings with those of their `recipe` filled in: a file, a Recipe, or a result's `.attrs["recipe"]`."""
    given = {name: value for name, value in settings.items() if name != "recipe"}
    if (saved := settings.get("recipe")) is None:
        return given
    if isinstance(saved, Mapping):
        require_known(saved)
        saved = Recipe().updated(saved)
    elif not isinstance(saved, Recipe):
        saved = load_recipe(parse_as("recipe", parsers.text, saved)).recipe
    both = saved.updated(given)
    # A recipe written by hand has no defaults of its own, and leaves an index with the index's.
    brought = {"followed": both.followed} | ({} if both.defaults is TODAY else {"defaults": both.defaults})
    return {name: getattr(both, name) for name in [*both.values(), *given]} | brought


def load_recipe(path: str) -> StoredRecipe:
    try:
        with open(os.path.expanduser(path), encoding="utf-8-sig") as stream:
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
    usable = partial(resolved_path, folder=os.path.dirname(os.path.realpath(os.path.expanduser(path))))
    loose = {name: value for name, value in document.items() if name not in _SECTIONS}  # a recipe written by hand
    settings = {name.replace("-", "_"): value for name, value in (loose | document.get("settings", {})).items()}
    require_known(settings)
    hashes, run = document.get("sha256", {}), document.get("run", {})
    for name, value in settings.items():
        if SETTINGS[name].may_be_file and isinstance(value, str) and (value in hashes or os.path.isfile(usable(value))):
            settings[name] = usable(value)
    if isinstance(model := settings.get("model"), str) and (model.startswith(".") or os.path.isdir(usable(model))):
        settings["model"] = os.path.abspath(usable(model))
    pinned = {name: value for name, value in document.get("implied", {}).items() if name in OF_MEANING}
    recipe = Recipe(followed=(path,)).updated(pinned | settings)
    if "versions" in document:
        recipe = replace(recipe, defaults=_defaults(recipe, document["versions"], document.get("implied", {})))
    paths = {
        name: [Path(usable(each)) for each in value] if isinstance(value, list) else usable(value)
        for name, value in run.get("paths", {}).items()
    }
    return StoredRecipe(
        path,
        recipe,
        run.get("command"),
        [usable(source) for source in run.get("sources", [])],
        run.get("arguments", {}) | paths,
        [os.fspath(each) for value in paths.values() for each in (value if isinstance(value, list) else [value])],
        run.get("table"),
        {usable(file): digest for file, digest in hashes.items()},
    )


def _defaults(recipe: Recipe, made_by: Mapping[str, Any], implied: Mapping[str, Any]) -> Defaults:
    """Those of the release that saved it, and its preset as it was meant, even if that has been retuned since."""
    defaults = defaults_of(made_by)
    meant = Recipe().updated({name: implied.get(name) for name in ("preset", "weight", "metric", "mfw")}).values()
    if not (preset := meant.pop("preset", recipe.preset_in_force and recipe.preset)):
        return replace(defaults)
    presets = {**defaults.presets, preset: {**defaults.presets[preset], **meant}}
    return replace(defaults, presets=presets, preset=defaults.preset if recipe.preset or preset == "tags" else preset)


def defaults_of(made_by: Mapping[str, Any]) -> Defaults:
    """The defaults of the release that wrote these versions. The first did not number its own."""
    if (edition := made_by.get("defaults", 1)) not in EDITIONS:
        raise TextkinError("it comes from a newer textkin. Upgrade textkin to use it.")
    return EDITIONS[edition]


def versions(defaults: Defaults) -> dict[str, str | int]:
    return {"python": platform.python_version(), "textkin": __version__, "defaults": defaults.edition, **_libraries()}


@cache
def _libraries() -> dict[str, str]:
    from importlib.metadata import version

    return {name: version(name) for name in _LIBRARIES}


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


def file_hash(path: str) -> str:
    with open(path, "rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

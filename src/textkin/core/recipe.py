"""The Recipe: all the settings of a run, flat for the user, and parted into a small object for each stage."""

import dataclasses
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from textkin.core import parsers
from textkin.core.errors import AlreadyDone, TextkinError
from textkin.core.presets import DEFAULT_PRESET, DELTA_WORDS, PRESETS
from textkin.core.settings import (
    CHUNKING,
    SETTINGS,
    Counting,
    Measuring,
    Reading,
    Running,
    Selecting,
    Stage,
    Weighting,
    file_named_by,
)
from textkin.core.wording import option, suggestion

READING, COUNTING, SELECTING, WEIGHTING, MEASURING, RUNNING = Stage
Part = TypeVar("Part", Reading, Counting, Selecting, Weighting, Measuring, Running)


@dataclass(frozen=True, repr=False, eq=False)
class Recipe(Reading, Counting, Selecting, Weighting, Measuring, Running):
    """The settings that the user named. `resolved` adds those that a preset or a Delta implies."""

    @cached_property
    def reading(self) -> Reading:
        return self._part(Reading)

    @cached_property
    def counting(self) -> Counting:
        return self._part(Counting)

    @property
    def selecting(self) -> Selecting:
        return self._part(Selecting)

    @property
    def weighting(self) -> Weighting:
        return self._part(Weighting)

    @property
    def measuring(self) -> Measuring:
        return self._part(Measuring)

    @property
    def running(self) -> Running:
        return self._part(Running)

    def _part(self, kind: type[Part]) -> Part:
        return kind(**{each.name: getattr(self, each.name) for each in dataclasses.fields(kind)})

    def updated(self, settings: Mapping[str, Any], done: Stage | None = None) -> "Recipe":
        """This recipe with more settings. None leaves a setting as it is, and `recipe` brings in saved ones.

        The work of the stages up to `done` cannot be changed afterwards, except by a further `where`.
        """
        if (saved := settings.get("recipe")) is not None:
            settings = _saved_settings(saved, {name: value for name, value in settings.items() if name != "recipe"})
        changes = {name: _parse(name, value) for name, value in settings.items() if value is not None}
        if changes.get("preset") == "tags":
            changes.setdefault("features", "tags")
        if "where" in changes:
            changes["where"] = tuple(dict.fromkeys(self.where + changes["where"]))
        for name, value in changes.items():
            stage = SETTINGS[name].stage
            if done and stage <= done and name != "where" and _plain(value) != _plain(getattr(self, name)):
                raise AlreadyDone(
                    f"{option(name)} is a setting for {stage.name.lower()}, which is already done. "
                    "Start again from the texts to change it.",
                    name,
                )
        if "preset" in changes:
            changes = {"weight": None, "metric": None, "p": None} | changes
        elif "metric" in changes:
            changes = {"p": None} | changes
        return dataclasses.replace(self, **changes)

    def resolved(self) -> "Recipe":
        """The same run with nothing left implied: it has a weight and a metric."""
        metric = self.metric or ("minkowski" if self.p else None)
        if self.p and metric != "minkowski":
            raise TextkinError(
                f"{option('p')} belongs to the minkowski metric. Leave it out, or give {option('metric', 'minkowski')}."
            )
        if metric == "minkowski" and not self.p:
            raise TextkinError(
                f"The minkowski metric needs its power. Give {option('p')}, for example {option('p', 0.5)}."
            )
        is_table = self.features == "columns"
        implied: dict[str, Any] = {"metric": "cosine"}
        if self.delta:
            frequency = "count" if is_table else "relative"
            implied["weight"] = "zscore" if self.delta == "zscores" else frequency
            if not is_table and self.vocabulary is None:
                implied["mfw"] = DELTA_WORDS
        elif is_table and not self.preset:
            implied["weight"] = "count"
        elif not self.weight:
            implied = PRESETS[self.preset or ("tags" if self.features == "tags" else DEFAULT_PRESET)]
            if self.vocabulary is not None:
                implied = {name: value for name, value in implied.items() if SETTINGS[name].stage > SELECTING}
        named = dataclasses.replace(self, metric=metric)
        return dataclasses.replace(named, **{n: v for n, v in implied.items() if getattr(named, n) is None})

    def require_same_rules(self, other: "Recipe") -> None:
        """Counts can be compared only if the same settings decided what a term is."""
        for name, setting in SETTINGS.items():
            if setting.stage == COUNTING and name not in CHUNKING and getattr(self, name) != getattr(other, name):
                raise TextkinError(
                    f"The new texts were counted with another {option(name)}. Pass the texts themselves."
                )

    def up_to(self, last: Stage) -> "Recipe":
        """Without the settings of later stages, but for those of running."""
        return dataclasses.replace(self, **{n: s.default for n, s in SETTINGS.items() if last < s.stage < RUNNING})

    def files(self) -> dict[str, str]:
        """The settings that name a file which exists, with its path."""
        paths = {name: file_named_by(getattr(self, name)) for name, setting in SETTINGS.items() if setting.may_be_file}
        return {name: path for name, path in paths.items() if path}

    def named(self, last: Stage = RUNNING) -> dict[str, Any]:
        """The settings that differ from their defaults, as plain values that JSON and TOML can hold."""
        values = {name: getattr(self, name) for name, setting in SETTINGS.items() if setting.stage <= last}
        return {n: _plain(v) for n, v in values.items() if _plain(v) != _plain(SETTINGS[n].default)}

    def __repr__(self) -> str:
        return f"Recipe({', '.join(f'{name}={value!r}' for name, value in self.named().items())})"


def parse_as(name: str, parse: Callable[[Any], Any], value: Any) -> Any:
    try:
        return parse(value)
    except ValueError as error:
        raise TextkinError(f"{option(name)} {error}") from None
    except TypeError:
        raise TextkinError(f"{option(name)} cannot be {value!r}.") from None


def _parse(name: str, value: Any) -> Any:
    if name not in SETTINGS:
        raise TextkinError(f"There is no setting {name!r}. {suggestion(name, SETTINGS)}")
    return parse_as(name, SETTINGS[name].parse, value)


def _saved_settings(saved: Any, overrides: dict[str, Any]) -> dict[str, Any]:
    if isinstance(saved, Recipe):
        saved = {name: getattr(saved, name) for name in saved.named()}
    if isinstance(saved, Mapping):
        return {**saved, **{name: value for name, value in overrides.items() if value is not None}}
    from textkin.core.recipe_file import load_recipe

    return load_recipe(parse_as("recipe", parsers.text, saved)).with_overrides(overrides)


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple):
        return list(value)
    return f"<{getattr(value, '__name__', type(value).__name__)} at {id(value):#x}>"


Function = TypeVar("Function", bound=Callable[..., Any])


def takes_settings(last: Stage) -> Callable[[Function], Function]:
    """Spell out a function's `**settings` in its signature and docstring, for `help()` and completion."""

    def decorate(function: Function) -> Function:
        taken = {n: s for n, s in SETTINGS.items() if s.stage <= last or s.stage == RUNNING}
        signature = inspect.signature(function)
        *own, rest = signature.parameters.values()
        added = [
            inspect.Parameter(n, inspect.Parameter.KEYWORD_ONLY, default=None)
            for n in taken
            if n not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=[*own, *added, rest])  # type: ignore[attr-defined]
        lines = "".join(f"\n    {name}: {setting.help}" for name, setting in taken.items())
        function.__doc__ = f"{inspect.getdoc(function)}\n\nSettings:{lines}"
        return function

    return decorate

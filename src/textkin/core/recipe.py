"""The Recipe: all the settings of a run, flat for the user, and parted into a small object for each stage."""

import dataclasses
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from textkin.core.errors import AlreadyDone, TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.presets import DELTA_WORDS, TODAY, Defaults
from textkin.core.settings import (
    CHUNKING,
    OF_MEANING,
    SETTINGS,
    Counting,
    Measuring,
    Reading,
    Running,
    Selecting,
    Stage,
    Weighting,
    file_named_by,
    names_of,
)
from textkin.core.wording import option


@dataclass(frozen=True, repr=False, eq=False)
class Recipe(Reading, Counting, Selecting, Weighting, Measuring, Running):
    """The settings that the user named. `resolved` adds those that a preset or a Delta implies."""

    defaults: Defaults = TODAY
    followed: tuple[str, ...] = ()  # the recipe files that it came from

    @cached_property
    def reading(self) -> Reading:
        return dataclasses.replace(self._part(Reading), mends_words=self.counting.refines_words)

    @cached_property
    def counting(self) -> Counting:
        return dataclasses.replace(self._part(Counting), edition=self.defaults.edition)

    @cached_property
    def selecting(self) -> Selecting:
        return self._part(Selecting)

    @property
    def weighting(self) -> Weighting:
        return self._part(Weighting)

    @property
    def measuring(self) -> Measuring:
        return self._part(Measuring)

    @cached_property
    def running(self) -> Running:
        return self._part(Running)

    def _part[Part: (Reading, Counting, Selecting, Weighting, Measuring, Running)](self, kind: type[Part]) -> Part:
        return kind(**{each.name: getattr(self, each.name) for each in dataclasses.fields(kind)})

    def updated(self, settings: Unparsed, done: Stage | None = None) -> Recipe:
        """This recipe with more settings. None leaves a setting as it is.

        The work of the stages up to `done` cannot be changed afterwards, except by a further `where`.
        """
        changes = {name: _parse(name, value) for name, value in settings.items() if value is not None}
        if changes.get("preset") == "tags":
            changes.setdefault("features", "tags")
        if "where" in changes:
            changes["where"] = tuple(dict.fromkeys(self.where + changes["where"]))
        for name in changes.keys() & SETTINGS.keys() - {"where"}:
            stage = SETTINGS[name].stage
            if done and stage <= done and plain(changes[name]) != plain(getattr(self, name)):
                raise AlreadyDone(
                    f"{option(name)} is a setting for {stage.name.lower()}, which is already done. "
                    "Start again from the texts to change it.",
                    name,
                )
        return dataclasses.replace(self.without(self._replaced_by(changes)), **changes)

    def _replaced_by(self, changes: dict[str, Any]) -> list[str]:
        """The earlier settings that later ones take the place of."""
        replaced = ["weight", "metric", "p"] if "preset" in changes else ["p"] if "metric" in changes else []
        if changes.get("preset", "meaning") != "meaning" or "weight" in changes:
            replaced += OF_MEANING
        elif changes.get("model", self.model) != self.model:
            replaced.append("revision")
        if Measuring(metric=changes.get("metric")).delta and changes["metric"] != self.metric:
            # A Delta is the textbook's, which starts from relative frequencies. A table may need to be told so.
            replaced += [
                "preset",
                "lsa",
                "lsa_unscaled",
                *OF_MEANING,
                *([] if self.weight == "relative" else ["weight"]),
            ]
        return replaced

    def without(self, names: Iterable[str]) -> Recipe:
        defaults = {name: SETTINGS[name].default for name in names}
        changes = {name: value for name, value in defaults.items() if getattr(self, name) is not value}
        return dataclasses.replace(self, **changes) if changes else self

    def up_to(self, last: Stage) -> Recipe:
        """Without the settings of later stages, but for those of running."""
        return self.without(name for name, setting in SETTINGS.items() if last < setting.stage < Stage.RUNNING)

    def preferring(self, preset: str) -> Recipe:
        """With this preset wherever the user names no other."""
        return dataclasses.replace(self, defaults=dataclasses.replace(self.defaults, preset=preset))

    @property
    def preset_in_force(self) -> str | None:
        if self.weight or self.delta:
            return None
        if not self.preset and any(getattr(self, name) for name in OF_MEANING):
            return "meaning"
        return self.preset or {"columns": None, "tags": "tags"}.get(self.features, self.defaults.preset)

    def resolved(self) -> Recipe:
        """The same run with nothing left implied: it has a weight and a metric."""
        metric = self.metric or ("minkowski" if self.p else None)
        if self.p and metric != "minkowski":
            raise TextkinError(
                f"{option('p')} belongs to the minkowski metric. Leave it out, or give {option('metric', 'minkowski')}."
            )
        if metric == "minkowski" and not self.p:
            raise TextkinError(f"The minkowski metric needs its power. Give it, for example {option('p', 0.5)}.")
        named = dataclasses.replace(self, metric=metric, preset=self.preset_in_force)
        implied = {name: value for name, value in self._implied().items() if getattr(named, name) is None}
        if self.vocabulary is not None:  # the list is used whole
            implied.pop("mfw", None)
        return dataclasses.replace(named, **implied)

    def _implied(self) -> dict[str, Any]:
        if self.preset_in_force:
            return dict(self.defaults.presets[self.preset_in_force])
        if self.features == "columns":
            return {"weight": "zscore" if self.delta == "zscores" else "count", "metric": "cosine"}
        if self.delta:
            return {"weight": "zscore" if self.delta == "zscores" else "relative", "mfw": DELTA_WORDS}
        return {"metric": "cosine"}

    def require_same_rules(self, other: Recipe) -> None:
        """Counts can be compared only if the same settings decided what a term is."""
        for name in names_of(Stage.COUNTING):
            if name not in CHUNKING and getattr(self, name) != getattr(other, name):
                raise TextkinError(
                    f"The new texts were counted with another {option(name)}. Pass the texts themselves."
                )

    def files(self) -> dict[str, str]:
        """The settings that name a file which exists, with its path."""
        paths = {name: file_named_by(getattr(self, name)) for name, setting in SETTINGS.items() if setting.may_be_file}
        return {name: path for name, path in paths.items() if path}

    def values(self, *stages: Stage) -> dict[str, Any]:
        """The settings of these stages, or of all, that differ from their defaults."""
        own = {name: getattr(self, name) for name in (names_of(*stages) if stages else SETTINGS)}
        return {name: value for name, value in own.items() if plain(value) != plain(SETTINGS[name].default)}

    def named(self, last: Stage = Stage.RUNNING) -> dict[str, Any]:
        """The same up to a stage, as plain values that JSON and TOML can hold."""
        return {name: plain(value) for name, value in self.values().items() if SETTINGS[name].stage <= last}

    def __repr__(self) -> str:
        return f"Recipe({', '.join(f'{name}={value!r}' for name, value in self.named().items())})"


class InMemory(str):
    """Stands for a value that no file can hold, such as a DataFrame or a function."""


def plain(value: object) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, tuple | list):
        return list(value)
    return InMemory(f"<{getattr(value, '__name__', type(value).__name__)} at {id(value):#x}>")


def parse_as[Value](name: str, parse: Callable[[Any], Value], value: object) -> Value:
    try:
        return parse(value)
    except ValueError as error:
        raise TextkinError(f"{option(name)} {error}") from None
    except TypeError:
        raise TextkinError(f"{option(name)} cannot be {value!r}.") from None


def _parse(name: str, value: object) -> Any:
    """What a saved recipe brings beside its settings is parsed already."""
    return value if name in ("defaults", "followed") else parse_as(name, SETTINGS[name].parse, value)

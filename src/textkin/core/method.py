"""The method that ran. Each stage adds what it did; captions, the Methods paragraph and recipes come from it alone."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from textkin.core import prose
from textkin.core.door import unused, why_not
from textkin.core.inputs import Inputs, absolute, file_name
from textkin.core.presets import Defaults
from textkin.core.recipe import InMemory, Recipe, plain
from textkin.core.settings import LOCAL, OF_MEANING, SETTINGS, Stage, file_named_by, names_of
from textkin.core.version import __version__
from textkin.core.wording import plural

_IN_THE_SUMMARY = (
    "preset",
    "weight",
    "metric",
    "p",
    "lsa",
    "mfw",
    "metadata",
    "id_column",
    "name_pattern",
    "field",
    "vector_column",
    *OF_MEANING,
)


@dataclass(frozen=True, eq=False, repr=False)
class Method:
    named: Mapping[str, Any]  # the settings that the user named
    used: Mapping[str, Any]  # those that a stage used, whether named or implied
    defaults: Defaults
    inputs: Inputs
    followed: tuple[str, ...]  # recipe files
    size: int  # texts or passages
    idle: Mapping[str, str] = field(default_factory=dict)  # why a setting was not used, where that is known
    is_tokenized: bool = False
    counts_passages: bool = True  # in `size`, if the texts were cut
    steps: tuple[str, ...] = ()  # sentences on what was done with the counts
    summary: str = ""  # the same in a few words
    metric: str = ""  # the name of what was measured
    study: str = ""  # the function or command
    arguments: Mapping[str, Any] = field(default_factory=dict)  # the study's own
    references: tuple[str, ...] = ()  # the whole paths that no output may replace
    folder: str = field(default_factory=os.getcwd)  # where the other paths start
    unrepeatable: str = ""  # why no recipe can repeat it

    @classmethod
    def of_reading(cls, recipe: Recipe, inputs: Inputs, size: int) -> Method:
        named = {name: value for name, value in recipe.values().items() if name not in LOCAL}
        if named.get("preset") == "tags":  # it chooses the features, also where nothing is weighed
            del named["preset"]
        taken = [*names_of(Stage.READING), "features", "seed"]
        used = {name: value for name, value in named.items() if name in taken and name not in inputs.idle}
        paths = [*inputs.sources, *inputs.others, *recipe.files().values()]
        followed, references = (tuple(map(absolute, each)) for each in (recipe.followed, paths))
        return cls(named, used, recipe.defaults, inputs, followed, size, inputs.idle, references=references)

    def using(self, recipe: Recipe, *stages: Stage) -> Method:
        """After these stages ran by this recipe."""
        method = replace(self, used={**self.used, **recipe.values(*stages)})
        if Stage.COUNTING in stages:
            method = replace(method, is_tokenized=True).without(recipe.counting.idle())
        return method

    def without(self, reasons: Mapping[str, str]) -> Method:
        """Mark some settings as not used after all, each with why."""
        used = {name: value for name, value in self.used.items() if name not in reasons}
        return replace(self, used=used, idle={**self.idle, **reasons})

    def untokenized(self) -> Method:
        """For a run that compared no counted terms."""
        return replace(self, is_tokenized=False)

    def beside(self, other: Inputs) -> Method:
        """With further texts, which may have had a use for a setting that the first had not."""
        inputs = self.inputs.beside(other)
        needed = {name: self.named[name] for name in self.inputs.idle.keys() - inputs.idle.keys() if name in self.named}
        references = (*self.references, *map(absolute, [*other.sources, *other.others]))
        return replace(
            self, inputs=inputs, used={**self.used, **needed}, idle={**self.idle, **inputs.idle}, references=references
        )

    def then(self, *sentences: str, summary: str | None = None) -> Method:
        steps = (*self.steps, *filter(None, sentences))
        return replace(self, steps=steps, summary=self.summary if summary is None else summary)

    def seeded(self) -> Method:
        """For a study that draws at random."""
        return self.then(f"The random seed was {self.used.get('seed', 0)}.")

    def require_used(self, study: str, *stages: Stage) -> None:
        """Refuse the named settings of these stages that the run did not use."""
        by_reason: dict[str, list[str]] = {}
        for name in self._left_over():
            if SETTINGS[name].stage in stages:
                by_reason.setdefault(self.idle.get(name) or why_not(study, name), []).append(name)
        for why, names in by_reason.items():
            unused(*names, why=why)

    def finished(self, study: str, **arguments: object) -> Method:
        """The method of a result. What no stage took is refused here, so no study can ignore a setting."""
        self.require_used(study, *Stage)
        named = {name: value for name, value in self.named.items() if name not in self._left_over()}
        own = {name: plain(value) for name, value in arguments.items() if value is not None and value is not False}
        return replace(self, named=named, study=study, arguments=own)

    def _left_over(self) -> list[str]:
        return [name for name, value in self.named.items() if plain(self.used.get(name)) != plain(value)]

    @property
    def recipe(self) -> Recipe:
        """The settings that were used, with nothing left implied."""
        return Recipe(defaults=self.defaults, **self.used)

    @property
    def settings(self) -> dict[str, Any]:
        """The same as plain values."""
        return {name: plain(self.used[name]) for name in SETTINGS if name in self.used}

    @property
    def extent(self) -> str:
        return plural(self.size, "passage" if "chunk" in self.used and self.counts_passages else "text")

    @property
    def heading(self) -> str:
        return ", ".join(filter(None, [self.summary, self.extent]))

    @property
    def caption(self) -> str:
        """A line for a chart."""
        others = [
            name.replace("_", " ") + ("" if value is True else f" {prose.spelled(value)}")
            for name, value in shareable(self.settings).items()
            if name not in _IN_THE_SUMMARY or (name == "mfw" and "weight" not in self.used)
        ]
        return f"textkin {__version__}: {'; '.join([self.heading, *others])}."

    @property
    def paragraph(self) -> str:
        """The method in words for a paper."""
        settings = shareable(self.settings)
        tokenizing = prose.tokenizing(settings) if self.is_tokenized else []
        opening = f"We studied {self.extent} with textkin {__version__}."
        return " ".join([opening, *tokenizing, *prose.preparing(settings), *self.steps])

    def without_paths(self, message: str) -> str:
        """A notice as a page may show it."""
        typed = [value for value in self.named.values() if isinstance(value, str) and file_named_by(value)]
        paths = {*self.inputs.sources, *self.inputs.others, *self.references, *self.followed, *typed}
        paths |= {model} if os.path.isabs(model := self.used.get("model", "")) else set()
        paths |= {os.path.expanduser(path) for path in paths}
        names = {path.rstrip("/" + os.sep): file_name(path) for path in paths if "://" not in path}
        # A glob's files lie in its folder.
        names |= {os.path.join(path[: path.index("*")].rpartition(os.sep)[0], ""): "" for path in names if "*" in path}
        for path in sorted(names, key=len, reverse=True):
            message = message.replace(path, names[path]) if os.sep in path.lstrip(os.sep) else message
        return message

    def __getstate__(self) -> dict[str, Any]:
        """A result can be pickled even if its metric was a lambda."""
        settings = {side: getattr(self, side).items() for side in ("named", "used")}
        kept = {
            side: {name: plain(value) if callable(value) else value for name, value in items}
            for side, items in settings.items()
        }
        return vars(self) | kept

    def __repr__(self) -> str:
        return f"<Method: {self.caption}>"


def _is_path(name: str, value: Any) -> bool:
    return os.path.isabs(value) if name == "model" else SETTINGS[name].may_be_file and bool(file_named_by(value))


def shareable(settings: Mapping[str, Any]) -> dict[str, Any]:
    """With a file's name in place of its path, and without what only this process holds."""
    return {
        name: file_name(value) if _is_path(name, value) else value
        for name, value in settings.items()
        if not isinstance(value, InMemory)
    }

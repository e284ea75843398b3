"""What a command works on, and what it hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textkin as tk
from textkin.core.atomic import check_target
from textkin.core.errors import TextkinError

if TYPE_CHECKING:
    import pandas as pd


@dataclass
class Shown:
    """A result, and how a person should see it."""

    data: Any  # whatever `tk.write` takes
    heading: str
    essential: int | None = None  # the columns after these may be shortened
    sections: Sequence["str | pd.DataFrame"] = ()  # in place of `data`, for the terminal
    footer: str = ""
    as_json: Any = None  # in place of `data`, for --format json
    drawn: Any = None  # in place of `data`, for a chart


class Source(str):
    """A path or an address, as typed. `read` would take a plain string in a list for a text."""

    def __fspath__(self) -> str:
        return str(self)


@dataclass
class Job:
    command: str
    sources: Sequence[str]
    settings: dict[str, Any]
    targets: list[str]
    recipes: Sequence[str] = ()  # if several were given
    inputs: list[str] = field(default_factory=list)

    @cached_property
    def corpus(self) -> "tk.Corpus":
        if not self.sources:
            raise TextkinError(f"Name the texts, as in: textkin {self.command} FOLDER")
        corpus = tk.read([Source(source) for source in self.sources], **self.settings)
        self.protect(corpus.inputs)
        return corpus

    @cached_property
    def space(self) -> "tk.Space":
        return tk.weigh(self.corpus)

    def other(self, source: Path | Source | None, with_metadata: bool = False) -> "tk.Corpus | None":
        """More texts, read as the corpus was."""
        from textkin.reading.read import read_alike

        if source is None:
            return None
        corpus = read_alike(source, self.corpus.recipe, with_metadata)
        self.protect(corpus.inputs)
        return corpus

    def protect(self, inputs: Sequence[str]) -> None:
        self.inputs += inputs
        for target in self.targets:
            check_target(target, inputs)

    def method(self) -> str:
        """The space in a few words."""
        recipe = self.space.recipe
        metric = f"{recipe.metric}{f' (p = {recipe.p:g})' if recipe.p else ''}"
        reduced = f" in {len(self.space.terms)} dimensions" if recipe.lsa else ""
        terms = len(self.space.of_terms.terms)
        return f"{metric} on {terms:,} terms weighted by {recipe.weight}{reduced}, {len(self.space):,} texts"


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that the user typed, so that the library's defaults stand for the rest."""
    return {name: value for name, value in options.items() if value not in (None, ())}

"""What a command works on, and what it hands back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import textkin as tk
from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.reading.files import Source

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


@dataclass
class Job:
    command: str
    sources: Sequence[str]
    settings: dict[str, Any]
    targets: list[str]
    recipes: Sequence[str] = ()  # if several were given
    file_format: str | None = None  # if the result goes to a file
    followed: Sequence[str] = ()  # every recipe
    inputs: list[str] = field(default_factory=list)

    @cached_property
    def corpus(self) -> "tk.Corpus | tk.Counts":
        """The texts, or the counts of an index."""
        if not self.sources:
            raise TextkinError(f"Name the texts, as in: textkin {self.command} FOLDER")
        return self._protected(self.sources, lambda sources: tk.read(sources, **self.settings), self.settings)

    @cached_property
    def space(self) -> "tk.Space":
        return tk.weigh(self.corpus)

    def other(self, source: Path | Source | None, with_metadata: bool = False) -> "tk.Corpus | tk.Counts | None":
        """More texts, read as the corpus was."""
        from textkin.reading.read import read_alike

        return source and self._protected(
            [str(source)], lambda sources: read_alike(sources, self.corpus.recipe, with_metadata), {}
        )  # type: ignore[return-value]

    def _protected(
        self, names: Sequence[str], read: Callable[[list[Source]], "tk.Corpus"], settings: dict[str, Any]
    ) -> "tk.Corpus | tk.Counts":
        """Open the sources, and make sure that no output would overwrite one."""
        from textkin.counting.protect import protect
        from textkin.counting.stored import is_index

        sources = list(map(Source, names))
        opened = tk.load(sources[0], **settings) if is_index(sources) else read(sources)
        self.inputs += opened.inputs
        for target in self.targets:
            protect(target, [*opened.references, *opened.recipe.files().values(), *self.named_files], self.followed)
        return opened

    @property
    def named_files(self) -> list[str]:
        return list(Recipe().updated(self.settings).files().values())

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

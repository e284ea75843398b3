"""The open corpus, under whatever settings the page asks for."""

import re
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from typing import Any

import numpy as np

from textkin.core import parsers
from textkin.core.errors import TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.languages import LANGUAGES
from textkin.core.metrics import METRICS
from textkin.core.notices import collecting, noticed
from textkin.core.recipe import parse_as
from textkin.counting.count import Texts, as_counts, corpus_of, say_empty
from textkin.counting.counts import Counts
from textkin.counting.function_words import function_words
from textkin.counting.wordlists import entries
from textkin.reporting.contents import Contents, by_presets
from textkin.weighting.weigh import with_words

_KEPT = 4  # sets of settings


@dataclass(frozen=True)
class Opened:
    counts: Counts
    contents: Contents
    notes: list[str]
    of_authors: Counts  # filtered, but without the page's other settings, which would only weaken an attribution


def choices() -> dict[str, Any]:
    """What the page's menus offer."""
    return {
        "preset": ["topic", "style", *(["meaning"] if find_spec("onnxruntime") else [])],
        "metric": [name for name in METRICS if name != "minkowski"],
        "stop_words": {code: LANGUAGES[code].title() for code in sorted(function_words(), key=LANGUAGES.__getitem__)},
    }


class Session:
    def __init__(self, source: Texts, settings: Unparsed, title: str, by: str | None = None) -> None:
        self.title, self.by, self.serial = title, by, secrets.token_hex(8)
        with collecting():
            self._counts = replace(as_counts(source, settings), notices=noticed())
        self._opened: dict[str, Opened] = {}
        self._opening = threading.Lock()
        self.under({})

    def under(self, typed: Mapping[str, str]) -> Opened:
        key = repr(settings := _settings(typed))
        if (opened := self._opened.get(key)) is None:
            with self._opening:
                opened = self._opened[key] = self._opened.get(key) or self._open(settings)
                if len(self._opened) > _KEPT:
                    del self._opened[list(self._opened)[1]]  # the first is that of no settings
        return opened

    def _open(self, settings: dict[str, Any]) -> Opened:
        source: Texts = self._counts
        if "exclude" in settings and (before := self._counts.recipe.exclude):
            settings = settings | {"exclude": [*entries(before), *settings["exclude"]]}
        with collecting():
            if "stop_words" in settings:  # which need counting again
                source = corpus_of(source, {}, "To change the stop words, textkin")
            counts = as_counts(source, settings)
            if "preset" in settings and counts.recipe.delta:
                raise TextkinError(f"{counts.recipe.metric} has weights of its own. Set the preset or the metric back.")
            counts = _with_words_only(counts)
            has_texts = counts.origin is not None
            contents = Contents(
                counts, by_presets(counts), self.title, self.by, None, is_live=True, may_quote=has_texts
            )
            with_words(contents.first, contents.first.ran).finished("explore")
            of_authors = self._counts.updated({"where": settings.get("where")})
            return Opened(counts, contents, list(map(contents.shareable, noticed())), of_authors)


def _with_words_only(counts: Counts) -> Counts:
    """A text goes by one row in every space, and topic and style lack those that only have a vector."""
    if counts.recipe.preset_in_force != "meaning" or not counts.terms or counts.lengths.all():
        return counts
    say_empty(counts.metadata.index[counts.lengths == 0])
    return counts.take(np.flatnonzero(counts.lengths))


def _settings(typed: Mapping[str, str]) -> dict[str, Any]:
    """None of them can name a file, so the page reads nothing but what it was given."""
    if unknown := typed.keys() - {"preset", "metric", "stop_words", "mfw", "where", "exclude"}:
        raise TextkinError(f"The page cannot set {min(unknown)!r}. Give it when you start textkin.")
    given = {name: str(value).strip() for name, value in sorted(typed.items()) if str(value).strip()}
    settings: dict[str, Any] = dict(given)
    for name in given.keys() & choices().keys():
        settings[name] = parse_as(name, parsers.one_of(choices()[name]), given[name])
    if "where" in given:
        settings["where"] = [each for each in re.split(r"\s*;\s*", given["where"]) if each]
    if "exclude" in given:
        settings["exclude"] = [each for each in given["exclude"].split("\n") if each]
    return settings

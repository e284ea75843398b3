"""Every setting, declared once. Keyword arguments, flags, TOML keys and help lines all come from here."""

import dataclasses
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, TypeVar

from textkin.core import parsers
from textkin.core.errors import AlreadyDone, TextkinError
from textkin.core.metrics import METRIC_ALIASES, METRICS
from textkin.core.presets import DEFAULT_PRESET, DELTA_WORDS, PRESETS
from textkin.core.weights import WEIGHTS
from textkin.core.wording import option, suggestion


class Stage(IntEnum):
    READING = 1
    COUNTING = 2
    SELECTING = 3
    WEIGHTING = 4
    MEASURING = 5
    RUNNING = 6


@dataclass(frozen=True)
class Setting:
    stage: Stage
    parse: Callable[[Any], Any]
    metavar: str | None  # None for an on-off switch
    help: str
    default: Any = None

    @property
    def may_be_file(self) -> bool:
        return "FILE" in (self.metavar or "")


def _declare(*declaration: Any, default: Any = None) -> Any:
    return dataclasses.field(default=default, metadata={"setting": Setting(*declaration, default)})  # type: ignore[call-arg]


def _switch(stage: Stage, help: str) -> Any:
    return _declare(stage, parsers.switch, None, help, default=False)


def _metric(value: Any) -> Any:
    return value if callable(value) else parsers.one_of(METRICS, METRIC_ALIASES)(value)


READING, COUNTING, SELECTING, WEIGHTING, MEASURING, RUNNING = Stage


@dataclass(frozen=True, repr=False, eq=False)
class Recipe:
    """The settings that the user named. `resolved` adds those that a preset or a Delta implies."""

    # fmt: off
    metadata: Any = _declare(READING, parsers.file_or_frame, "FILE",
        "A table of facts about the texts, joined by id.")
    id_column: str | None = _declare(READING, parsers.text, "NAME",
        "The table column that holds the ids, where that is not plain.")
    text_column: str | None = _declare(READING, parsers.text, "NAME",
        "The table column that holds the texts, where that is not plain.")
    name_pattern: str | None = _declare(READING, parsers.text, "PATTERN",
        "Take metadata from file names, as in '{author}_{title}_{year}'.")
    where: tuple[str, ...] = _declare(READING, parsers.texts, "CONDITION",
        "Keep the texts that match, as in 'year<1950', 'genre=ode,elegy' or 'author!=joint'. Repeat for 'and'.",
        default=())
    skip_lines: int = _declare(READING, parsers.whole(0), "N",
        "Leave out the first N lines of each text.", default=0)
    encoding: str | None = _declare(READING, parsers.encoding, "NAME",
        "The texts' encoding, such as cp1250. Detected if not given.")
    select: str | None = _declare(READING, parsers.text, "XPATH",
        "The parts of XML or HTML to read, as in '//l|//p'.")
    field: tuple[str, ...] = _declare(READING, parsers.texts, "NAME=XPATH",
        "Take metadata from XML or HTML, as in genre=//genre. May be repeated.", default=())
    word_form: str | None = _declare(READING, parsers.one_of(["original", "regularized", "lemma"]), "FORM",
        "In TEI, read the original or regularized spelling, or each word's lemma.")
    skip_bad: bool = _switch(READING, "Go on past files that cannot be read, and list them.")

    features: str = _declare(COUNTING, parsers.one_of(["words", "chars", "tags", "columns"]), "KIND",
        "What to count: words (the default), chars, tags, or the columns of a table of numbers.", default="words")
    tokens: str = _declare(COUNTING, parsers.one_of(["words", "letters", "whitespace"]), "MODE",
        "What a word is: words (Unicode's rules, the default), letters (a run of them), "
        "or whitespace (whatever lies between spaces).", default="words")
    token_pattern: str | None = _declare(COUNTING, parsers.pattern, "REGEX",
        "A word is whatever matches this regular expression.")
    ngram: str = _declare(COUNTING, parsers.ngram_range, "N[-M]",
        "Count runs of N (to M) words or characters.", default="1")
    language: str | None = _declare(COUNTING, parsers.language, "LANG",
        "The texts' language, such as en or fr: for stems, and to split l'amour in two.")
    stop_words: str | tuple[str, ...] | None = _declare(COUNTING, parsers.word_list, "LANG_OR_FILE",
        "Leave out a language's function words, or the words in a file.")
    stem: bool = _switch(COUNTING, "Count Snowball stems: walks and walked become walk. Needs --language.")
    keep_case: bool = _switch(COUNTING, "Keep The and the apart.")
    punctuation: bool = _switch(COUNTING, "Count punctuation marks and symbols too.")
    drop_numbers: bool = _switch(COUNTING, "Leave out numbers, such as 3.14, 12th and 1920s.")
    mask: int | None = _declare(COUNTING, parsers.whole(1), "N",
        "Hide the topic: count each word of N letters or more as x (or X), and each digit as 0.")
    chunk: int | None = _declare(COUNTING, parsers.whole(1), "N",
        "Cut each text into passages of N words, and compare those.")
    drop_remainder: bool = _switch(COUNTING, "Leave out the words after a text's last full passage, as stylo does.")

    mfw: int | None = _declare(SELECTING, parsers.whole(1), "N",
        "Keep the N most frequent terms (of a table: its first N columns).")
    skip_mfw: int = _declare(SELECTING, parsers.whole(0), "N",
        "Leave out the N most frequent terms.", default=0)
    min_df: int | str | None = _declare(SELECTING, parsers.documents_or_share, "N|N%",
        "Keep terms found in at least this many texts (culling).")
    max_df: int | str | None = _declare(SELECTING, parsers.documents_or_share, "N|N%",
        "Keep terms found in at most this many texts.")
    min_count: int | None = _declare(SELECTING, parsers.whole(0), "N",
        "Keep terms that occur at least N times in all.")
    max_count: int | None = _declare(SELECTING, parsers.whole(0), "N",
        "Keep terms that occur at most N times in all.")
    vocabulary: str | tuple[str, ...] | None = _declare(SELECTING, parsers.word_list, "FILE",
        "Keep only the terms in this file, one a line.")
    exclude: str | tuple[str, ...] | None = _declare(SELECTING, parsers.word_list, "WORDS_OR_FILE",
        "Leave out these terms: a,b,c or a file.")
    drop_names: bool = _switch(SELECTING, "Leave out words that are nearly always capitalized.")

    preset: str | None = _declare(WEIGHTING, parsers.one_of(PRESETS), "NAME",
        "topic (the default) compares what texts are about; style, how they are written; tags, their tags.")
    weight: str | None = _declare(WEIGHTING, parsers.one_of(WEIGHTS), "NAME",
        f"In place of a preset: {', '.join(WEIGHTS)}.")
    lsa: int | str | None = _declare(WEIGHTING, parsers.dimensions, "N|auto",
        "Reduce the weights to N dimensions by latent semantic analysis.")
    lsa_unscaled: bool = _switch(WEIGHTING, "Give every LSA dimension the same weight.")

    metric: str | Callable[..., float] | None = _declare(MEASURING, _metric, "NAME",
        f"{', '.join(METRICS)}.")
    p: float | None = _declare(MEASURING, parsers.power, "P",
        "The power of the minkowski metric: any number above 0.")

    seed: int = _declare(RUNNING, parsers.whole(0), "N",
        "The seed for random samples.", default=0)
    threads: int | None = _declare(RUNNING, parsers.whole(1), "N",
        "How many cores to use. All, if not given.")
    scheduler: Any = _declare(RUNNING, parsers.address_or_client, "ADDRESS",
        "Share the work with the Dask cluster at this address.")
    # fmt: on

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

    @property
    def delta(self) -> str | None:
        """What the metric is a Delta of, if it is one."""
        return METRICS[self.metric].delta if isinstance(self.metric, str) else None

    @property
    def ngram_sizes(self) -> range:
        low, _, high = self.ngram.partition("-")
        return range(int(low), int(high or low) + 1)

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
        values = {name: getattr(self, name) for name, setting in SETTINGS.items() if setting.may_be_file}
        paths = {name: os.path.expanduser(value) for name, value in values.items() if isinstance(value, str)}
        return {name: path for name, path in paths.items() if os.path.isfile(path)}

    def named(self, last: Stage = RUNNING) -> dict[str, Any]:
        """The settings that differ from their defaults, as plain values that JSON and TOML can hold."""
        values = {name: getattr(self, name) for name, setting in SETTINGS.items() if setting.stage <= last}
        return {n: _plain(v) for n, v in values.items() if _plain(v) != _plain(SETTINGS[n].default)}

    def __repr__(self) -> str:
        return f"Recipe({', '.join(f'{name}={value!r}' for name, value in self.named().items())})"


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in dataclasses.fields(Recipe)}

LOCAL = ("threads", "scheduler")  # these change no result, and are never saved
CHUNKING = ("chunk", "drop_remainder")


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

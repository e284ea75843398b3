"""Every setting, declared once, in a small object for each stage. Flags, TOML keys and help lines come from here."""

import dataclasses
import os
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Any, NamedTuple

from textkin.core import parsers
from textkin.core.metrics import METRIC_ALIASES, METRICS
from textkin.core.presets import PRESETS, TODAY
from textkin.core.weights import WEIGHTS
from textkin.core.wording import option

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client


class Stage(IntEnum):
    READING = 1
    COUNTING = 2
    SELECTING = 3
    WEIGHTING = 4
    MEASURING = 5
    RUNNING = 6


class Setting(NamedTuple):
    stage: Stage
    default: Any
    parse: Callable[[Any], object]
    metavar: str | None  # None for an on-off switch
    help: str

    @property
    def may_be_file(self) -> bool:
        return "FILE" in (self.metavar or "")


def _declare(parse: Callable[[Any], object], metavar: str | None, help: str, default: object = None) -> Any:
    return dataclasses.field(default=default, metadata={"declaration": (parse, metavar, help)})


def _switch(help: str) -> Any:
    return _declare(parsers.switch, None, help, default=False)


def _metric(value: object) -> object:
    return value if callable(value) else parsers.one_of(METRICS, METRIC_ALIASES)(value)


def file_named_by(value: object) -> str | None:
    """The path, if a setting's value names a file that exists."""
    path = os.path.expanduser(value) if isinstance(value, str) else ""
    return path if os.path.isfile(path) else None


# fmt: off
@dataclass(frozen=True, eq=False)
class _Features:
    """Reading needs this too, to tell a table of numbers from a table of texts."""

    features: str = _declare(parsers.one_of(["words", "chars", "tags", "columns"]), "KIND",
        "What to count: words (the default), chars, tags, or the columns of a table of numbers.", default="words")


@dataclass(frozen=True, eq=False)
class _GivenVectors:
    """Reading needs this too, so as not to take that column for the texts."""

    vector_column: str | None = _declare(parsers.text, "NAME",
        "The column, of the table or the metadata, that holds a vector of your own for each text. They are compared.")


@dataclass(frozen=True, eq=False)
class Reading(_Features, _GivenVectors):
    mends_words: bool = True  # those that a line end broke in plain text; no setting: it follows the word rules
    metadata: str | pd.DataFrame | None = _declare(parsers.file_or_frame, "FILE",
        "A table of facts about the texts, joined by id.")
    id_column: str | None = _declare(parsers.text, "NAME",
        "The table column that holds the ids, where that is not plain; or several, as in book,chapter,verse.")
    text_column: str | None = _declare(parsers.names, "NAME,NAME",
        "The table column that holds the texts, where that is not plain; or several, as in title,abstract.")
    name_pattern: str | None = _declare(parsers.text, "PATTERN",
        "Take metadata from file names, as in '{author}_{title}_{year}'.")
    where: tuple[str, ...] = _declare(parsers.texts, "CONDITION",
        "Keep the texts that match, as in 'year<1950', 'genre=ode,elegy' or 'author!=joint'. Repeat for 'and'.",
        default=())
    skip_lines: int = _declare(parsers.whole(0), "N",
        "Leave out the first N lines of each text.", default=0)
    encoding: str | None = _declare(parsers.encoding, "NAME",
        "The texts' encoding, such as cp1250. Detected if not given.")
    select: str | None = _declare(parsers.text, "XPATH",
        "The parts of XML or HTML to read, as in '//l|//p'.")
    field: tuple[str, ...] = _declare(parsers.texts, "NAME=XPATH",
        "Take metadata from XML or HTML, as in genre=//genre. May be repeated.", default=())
    word_form: str | None = _declare(parsers.one_of(["original", "regularized", "lemma", "pos"]), "FORM",
        "In TEI or CoNLL-U, read each word as original, regularized, its lemma, or pos: its part of speech.")
    footnotes: bool = _switch("Read footnotes and endnotes too.")
    join_pages: bool = _switch("Take each folder of pages as one text.")
    skip_bad: bool = _switch("Go on past files that cannot be read, and list them.")


@dataclass(frozen=True, eq=False)
class Counting(_Features):
    edition: int = TODAY.edition  # of the word rules; no setting, but a stored file keeps its own
    tokens: str = _declare(parsers.one_of(["words", "unicode", "letters", "whitespace"]), "MODE",
        "What a word is: words (the default), unicode (Unicode's boundaries alone), letters (a run of them), "
        "or whitespace (whatever lies between spaces).", default="words")
    token_pattern: str | None = _declare(parsers.pattern, "REGEX",
        "A word is whatever matches this regular expression.")
    ngram: str = _declare(parsers.ngram_range, "N[-M]",
        "Count runs of N (to M) words or characters.", default="1")
    language: str | None = _declare(parsers.language, "LANG",
        "The texts' language, such as en or fr: for stems and lemmas.")
    stop_words: str | tuple[str, ...] | None = _declare(parsers.word_list, "LANG_OR_FILE",
        "Leave out a language's function words, or the words in a file.")
    stem: bool = _switch("Count Snowball stems: walks and walked become walk. Needs a language.")
    lemmas: bool = _switch("Count dictionary forms: went and gone become go. Needs a language.")
    spelling: str | tuple[str, ...] | None = _declare(parsers.spelling, "FILE",
        "Count old forms as new ones, by a file with a line such as selfe,self for each.")
    keep_case: bool = _switch("Keep The and the apart.")
    punctuation: bool = _switch("Count punctuation marks and symbols too.")
    drop_numbers: bool = _switch("Leave out numbers, such as 3.14, 12th and 1920s.")
    mask: int | None = _declare(parsers.whole(1), "N",
        "Hide the topic: count each word of N letters or more as x (or X), and each digit as 0.")
    chunk: int | None = _declare(parsers.whole(1), "N",
        "Cut each text into passages of N words, and compare those.")
    drop_remainder: bool = _switch("Leave out the words after a text's last full passage, as stylo does.")

    @property
    def ngram_sizes(self) -> range:
        low, _, high = self.ngram.partition("-")
        return range(int(low), int(high or low) + 1)

    @property
    def unit(self) -> str:
        """What a text's length counts."""
        is_altered = self.stop_words or self.punctuation or self.drop_numbers
        return "words" if self.features == "words" and self.ngram == "1" and not is_altered else "counted terms"

    @property
    def refines_words(self) -> bool:
        """Whether words are parted and folded as readers see them. The user's own segmentation is left as given."""
        return self.edition > 1 and not self.token_pattern and self.tokens in ("words", "letters")

    def idle(self) -> dict[str, str]:
        """The settings that these others leave with nothing to do, and why."""
        kind = option("features", self.features)
        if self.features in ("tags", "columns"):
            of_texts = [*names_of(Stage.COUNTING), "skip_lines", "select", "word_form", "footnotes"]
            return {name: f"{kind} does not look at the texts" for name in of_texts if name != "features"}
        idle = {}
        if self.features == "chars":
            of_words = ["stop_words", "stem", "lemmas", "spelling", "punctuation", "drop_numbers", "mask"]
            of_words += [] if self.chunk else ["tokens", "token_pattern"]  # passages are measured in words
            idle = dict.fromkeys(of_words, f"{kind} counts every character, and no words")
        if self.token_pattern:
            idle.setdefault("tokens", f"{option('token_pattern')} says what a word is")
        if not self.chunk:
            idle["drop_remainder"] = f"without {option('chunk')} there are no passages"
        return idle


@dataclass(frozen=True, eq=False)
class Selecting:
    mfw: int | None = _declare(parsers.whole(1), "N",
        "Keep the N most frequent terms (of a table: its first N columns).")
    skip_mfw: int = _declare(parsers.whole(0), "N",
        "Leave out the N most frequent terms.", default=0)
    min_df: int | str | None = _declare(parsers.documents_or_share, "N|N%",
        "Keep terms found in at least this many texts (culling).")
    max_df: int | str | None = _declare(parsers.documents_or_share, "N|N%",
        "Keep terms found in at most this many texts.")
    min_count: int | None = _declare(parsers.whole(0), "N",
        "Keep terms that occur at least N times in all.")
    max_count: int | None = _declare(parsers.whole(0), "N",
        "Keep terms that occur at most N times in all.")
    vocabulary: str | tuple[str, ...] | None = _declare(parsers.word_list, "FILE",
        "Keep only the terms in this file, one a line.")
    exclude: str | tuple[str, ...] | None = _declare(parsers.word_list, "WORDS_OR_FILE",
        "Leave out these terms: a,b,c or a file.")
    drop_names: bool = _switch("Leave out words that are nearly always capitalized.")


@dataclass(frozen=True, eq=False)
class Weighting(_GivenVectors):
    preset: str | None = _declare(parsers.one_of(PRESETS), "NAME",
        "topic (the default) compares what texts are about, by their words; meaning does so by a language model, "
        "in any wording or language; style, how they are written; tags, their tags.")
    model: str | None = _declare(parsers.model, "NAME_OR_FOLDER",
        "The model for meaning: its name at Hugging Face, or a folder.")
    revision: str | None = _declare(parsers.text, "COMMIT",
        "That model's revision. Recipes and indexes keep the one that was used.")
    embed: str | None = _declare(parsers.one_of(["passages", "words"]), "UNIT",
        "What the model reads: passages, or each distinct word once, which is the default for a shelf of books.")
    weight: str | None = _declare(parsers.one_of(WEIGHTS), "NAME",
        f"In place of a preset: {', '.join(WEIGHTS)}.")
    lsa: int | str | None = _declare(parsers.dimensions, "N|auto",
        "Reduce the weights to N dimensions by latent semantic analysis.")
    lsa_unscaled: bool = _switch("Give every LSA dimension the same weight.")


@dataclass(frozen=True, eq=False)
class Measuring:
    metric: str | Callable[..., float] | None = _declare(_metric, "NAME",
        f"{', '.join(METRICS)}.")
    p: float | None = _declare(parsers.power, "P",
        "The power of the minkowski metric: any number above 0.")

    @property
    def delta(self) -> str | None:
        """What the metric is a Delta of, if it is one."""
        return METRICS[self.metric].delta if isinstance(self.metric, str) else None


@dataclass(frozen=True, eq=False)
class Running:
    seed: int = _declare(parsers.whole(0, 2**32 - 1), "N",
        "The seed for random samples.", default=0)
    threads: int | None = _declare(parsers.whole(1), "N",
        "How many cores to use. All, if not given.")
    scheduler: str | Client | None = _declare(parsers.address_or_client, "ADDRESS",
        "Share the work with the Dask cluster at this address.")
# fmt: on


SETTINGS = {
    each.name: Setting(stage, each.default, *each.metadata["declaration"])
    for stage, settings in zip(Stage, (Reading, Counting, Selecting, Weighting, Measuring, Running), strict=True)
    for each in dataclasses.fields(settings)
    if each.metadata and (stage != Stage.READING or each.name not in ("features", "vector_column"))
}
LOCAL = ("threads", "scheduler")  # these change no result, and are never saved
OF_MEANING = ("model", "revision", "embed", "vector_column")
CHUNKING = ("chunk", "drop_remainder")


def names_of(*stages: Stage) -> list[str]:
    return [name for name, setting in SETTINGS.items() if setting.stage in stages]

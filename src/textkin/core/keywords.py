"""What a Python caller may pass for each setting, so that an editor completes it and a type checker checks it.

`settings` says what each means, and a test holds the two in step.
"""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    import pandas as pd
    from distributed import Client

    from textkin.core.recipe import Recipe

type FilePath = str | os.PathLike[str]
type WordList = FilePath | Iterable[str]
type Series = float | str | Iterable[float]  # one number, several, or "FIRST:LAST:STEP"
type Id = str | int
type Ids = Id | Iterable[Id]
# Settings on their way from a public function to `Recipe.updated`, which parses them.
type Unparsed = Mapping[str, Any]


class _Threads(TypedDict, total=False):
    threads: int | None


class _Reading(_Threads, total=False):
    metadata: FilePath | pd.DataFrame | None
    id_column: str | None
    text_column: str | Iterable[str] | None
    name_pattern: str | None
    where: str | Iterable[str] | None
    skip_lines: int | None
    encoding: str | None
    select: str | None
    field: str | Iterable[str] | None
    word_form: str | None
    footnotes: bool | None
    join_pages: bool | None
    skip_bad: bool | None
    recipe: FilePath | Recipe | Mapping[str, object] | None
    seed: int | None
    scheduler: str | Client | None


class _WordRules(TypedDict, total=False):
    features: str | None
    tokens: str | None
    token_pattern: str | re.Pattern[str] | None
    ngram: int | str | Sequence[int] | None
    language: str | None
    stop_words: WordList | None
    stem: bool | None
    lemmas: bool | None
    spelling: FilePath | Mapping[str, str] | None
    keep_case: bool | None
    punctuation: bool | None
    drop_numbers: bool | None
    mask: int | None


class _Limits(TypedDict, total=False):
    skip_mfw: int | None
    min_df: float | str | None
    max_df: float | str | None
    min_count: int | None
    max_count: int | None
    vocabulary: WordList | None
    exclude: WordList | None
    drop_names: bool | None


class _WordCount(TypedDict, total=False):
    mfw: int | None


class _Weighting(TypedDict, total=False):
    preset: str | None
    model: FilePath | None
    revision: str | None
    embed: str | None
    weight: str | None
    lsa: int | str | None
    lsa_unscaled: bool | None


class CountingKeywords(_Reading, _WordRules, total=False):
    chunk: int | None
    drop_remainder: bool | None


class SweepKeywords(CountingKeywords, _Limits):
    """`sweep` has a `mfw` of its own, which may be a range."""


class SelectingKeywords(SweepKeywords, _WordCount):
    pass


class RangeKeywords(SweepKeywords, _Weighting, total=False):
    """`tree` and `network` have a `mfw` of their own, which may be a range."""

    vector_column: str | None
    metric: str | Callable[..., float] | None
    p: float | None


class Keywords(RangeKeywords, _WordCount):
    """Every setting."""


class VectorizerKeywords(_Threads, _WordRules, _Limits, _WordCount, _Weighting):
    """One text must stay one row, so there is no `chunk`."""

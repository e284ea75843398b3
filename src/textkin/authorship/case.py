"""A case: the known and the questioned texts, counted together. Nothing is fitted here."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.door import unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    Unparsed,
)
from textkin.core.method import Method
from textkin.core.notices import notice, silenced
from textkin.core.recipe import Recipe, parse_as
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, as_counts, corpus_of, counted_alike
from textkin.counting.counts import Counts
from textkin.counting.stack import stack
from textkin.exploring.labels import Labels, labels_of
from textkin.exploring.spellings import same_names, similar_names
from textkin.reading.corpus import Corpus
from textkin.reading.files import is_source, recorded
from textkin.reading.grid import find_name
from textkin.reading.ids import find_row
from textkin.reading.metadata import shared_metadata
from textkin.weighting.given import NEEDS_FEATURES, given_space
from textkin.weighting.weigh import without_meaning, without_replaced_preset

METHODS = parsers.one_of(
    ["auto", "nearest", "centroid", "svm", "shrunken"],
    {"knn": "nearest", "nn": "nearest", "nsc": "shrunken", "ridge": "auto"},
)
_NO_AUTHOR = re.compile(r"(?i)\?+|anon(\.|ym\w*)?|disputed|doubtful|dubious|joint|questioned|uncertain|unknown|various")
SOLE_CANDIDATE, UNNAMED = "the candidate", "the unnamed author of "
STYLO_QUESTIONED = "secondary_set"


@dataclass(frozen=True)
class Case:
    counts: Counts  # a row for each text or chunk that is not empty
    labels: Labels  # of all rows; a questioned text may have one too, to be scored against
    known: Array  # rows
    questioned: Array
    works: Array  # for each row, its text's place in `corpus`: the chunks of one work share it
    corpus: Corpus | None
    method: str
    counted: Method  # up to the counts
    unknown: object  # as a recipe records it
    unnamed: int = 0  # imposters' texts that have no label, each of which is given one of its own
    cache: dict[Any, Any] = field(default_factory=dict)  # what the folds share

    @property
    def ids(self) -> pd.Index:
        return self.counts.metadata.index

    @property
    def recipe(self) -> Recipe:
        return self.counts.recipe

    @property
    def candidates(self) -> Array:
        return np.unique(self.labels.codes[self.known])


@shared_metadata()
def gather_case(
    source: Texts, label: str | None, unknown: Texts | None, method: str | None, settings: Unparsed, or_unlabelled: bool
) -> Case:
    """`unknown` is a label, ids, other texts, or None: then stylo's secondary_set is questioned, if there is one.

    With no label, every known text is one candidate's.
    """
    counts, method = _counts_and_method(source, method, settings)
    corpus = corpus_of(counts, {}, "") if counts.corpus else None
    if label is None:
        labels = Labels("author", [SOLE_CANDIDATE], np.zeros(len(counts), int))
    else:
        labels = labels_of(_with_stylo_authors(counts.metadata), label)
    none = np.zeros(0, int)
    case = Case(counts, labels, none, none, _works(counts), corpus, method, counts.ran, unknown)
    is_questioned = chosen_rows(counts, labels, unknown)
    if is_questioned is None:
        assert unknown is not None
        other = other_texts(unknown, counts, "questioned text")
        case = replace(with_texts(case, other, labels_in(other, label)), unknown=recorded(unknown))
        is_questioned = np.arange(len(case.counts)) >= len(counts)
    codes = case.labels.codes
    if or_unlabelled and unknown is None and not is_questioned.any():
        is_questioned = codes < 0
    if len(idle := case.ids[(codes < 0) & ~is_questioned]):
        notice(f"Left out {plural(len(idle), 'text')} with no {labels.title}: {listing(idle)}.")
    return with_known(
        replace(case, questioned=np.flatnonzero(is_questioned)), np.flatnonzero((codes >= 0) & ~is_questioned)
    )


def with_known(case: Case, rows: Array) -> Case:
    known = rows[case.counts.take(rows).by_id] if len(rows) else rows
    return replace(case, known=known, counted=replace(case.counted, size=len(known) + len(case.questioned)))


def with_texts(case: Case, other: Counts, labels: Array) -> Case:
    """With further rows, which are neither known nor questioned yet."""
    title, extra = case.labels.title, corpus_of(other, {}, "") if other.corpus else None
    return replace(
        case,
        counts=stack([case.counts, other]),
        labels=labels_of(pd.DataFrame({title: [*case.labels.values, *labels]}, dtype=object), title),
        works=np.append(case.works, (len(case.corpus) if case.corpus else case.works.max() + 1) + _works(other)),
        corpus=case.corpus and extra and _both(case.corpus, extra),
        counted=case.counted.beside(other.inputs),
    )


def require_candidates(case: Case) -> None:
    names, title = [case.labels.names[code] for code in case.candidates], case.labels.title
    _require_distinct([name for name in names if not name.startswith(UNNAMED)], title)
    if taken := list(filter(_NO_AUTHOR.fullmatch, names)):
        notice(
            f"Taken as an author: {listing(taken)}. If that is no one person, make its texts the questioned ones, "
            f"or leave them out with {option('where')}."
        )
    if len(names) < 2:
        raise TextkinError(
            f"At least two candidates are needed, and {title} has {listing(names) or 'none'}. Add texts by others."
        )


def require_questioned(case: Case) -> Case:
    if not len(case.questioned):
        raise TextkinError(
            f"No text is questioned. Give {option('unknown')} a label or a folder, or put them in {STYLO_QUESTIONED}/."
        )
    return case


def _counts_and_method(source: Texts, method: str | None, settings: Unparsed) -> tuple[Counts, str]:
    counts = as_counts(source, settings)
    with silenced():
        if given_space(counts):
            raise TextkinError(NEEDS_FEATURES)
    counts = without_meaning(counts, "what a text means does not show who wrote it")
    recipe = without_replaced_preset(counts.recipe)
    is_named = recipe.metric or recipe.p or recipe.weight or recipe.preset or recipe.lsa
    method = parse_as("method", METHODS, method or ("nearest" if is_named else "auto"))
    if method == "auto":
        named = recipe.values(Stage.WEIGHTING, Stage.MEASURING)
        unused(*named, why=f"{option('method', 'auto')} does its own weighting")
        recipe = recipe.without(named)
    elif counts.is_table and not (recipe.weight or recipe.preset or recipe.metric):
        recipe = replace(recipe, weight="zscore")
    return replace(counts, recipe=recipe.preferring("style")).without_empty()[0], method


def _require_distinct(names: list[str], title: str) -> None:
    """One author under two names would compete with their own texts."""
    if same := same_names(names):
        spellings = "; ".join(" = ".join(map(repr, own)) for own in same[:8])
        raise TextkinError(
            f"These values of {title} look like one name: {spellings}. Spell each one way, in a table for "
            f"{option('metadata')}."
        )
    if similar := similar_names(names):
        notice(
            f"These are taken as different candidates: {listing([' and '.join(map(repr, own)) for own in similar])}."
        )


def _with_stylo_authors(metadata: pd.DataFrame) -> pd.DataFrame:
    """A questioned file with no underscore in its name must not cost the known ones their authors."""
    if (
        "folder" not in metadata
        or find_name("author", metadata.columns)
        or STYLO_QUESTIONED not in set(metadata["folder"])
    ):
        return metadata
    names = [str(id).rpartition("/")[2] for id in metadata.index]
    return metadata.assign(author=[name.partition("_")[0] if "_" in name else None for name in names])


def _works(counts: Counts) -> Array:
    return pd.factorize(counts.metadata["parent"])[0] if counts.recipe.chunk else np.arange(len(counts))


def chosen_rows(counts: Counts, labels: Labels, unknown: Texts | None) -> Array | None:
    """The corpus's own rows that `unknown` names, or None if it is other texts."""
    metadata = counts.metadata
    if unknown is None:
        return (
            np.asarray(metadata["folder"] == STYLO_QUESTIONED) if "folder" in metadata else np.zeros(len(counts), bool)
        )
    if isinstance(unknown, str):
        names = [unknown] if find_name(unknown, labels.names) else [name.strip() for name in unknown.split(",")]
    elif isinstance(unknown, list | tuple) and unknown and all(isinstance(each, str) for each in unknown):
        names = list(unknown)
    else:
        return None
    if all(find_name(name, labels.names) for name in names):
        return np.isin(labels.codes, [labels.code(name) for name in names])
    if isinstance(unknown, str) and any(find_name(name, labels.names) for name in names) and not is_source(unknown):
        for name in names:
            labels.code(name)  # which names the one that is mistyped
    texts = pd.Index(metadata["parent"].unique()) if counts.recipe.chunk else metadata.index
    if is_source(unknown) if isinstance(unknown, str) else not texts.isin(names).any():  # then they are other texts
        return None
    try:
        return np.isin(_works(counts), [find_row(texts, name) for name in names])
    except TextkinError as error:
        raise TextkinError(
            f"{unknown!r} is no file, nor a value of {labels.title} ({listing(labels.names)}). {error}"
        ) from None


def other_texts(source: Texts, known: Counts, noun: str) -> Counts:
    counts, empty = counted_alike(source, known.recipe, with_metadata=True).without_empty()
    if empty:
        notice(f"Nothing to count in {plural(len(empty), noun)}: {listing(empty)}.")
    return counts


def labels_in(counts: Counts, label: str | None) -> Array:
    """None for a row that has none."""
    with suppress(TextkinError):
        if label is not None:
            return labels_of(counts.metadata, label).values
    return np.full(len(counts), None)


def _both(known: Corpus, questioned: Corpus) -> Corpus:
    documents = [*known.documents, *questioned.documents]
    return Corpus(pd.DataFrame(index=pd.RangeIndex(len(documents))), known.recipe, documents)

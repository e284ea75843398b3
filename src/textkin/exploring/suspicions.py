"""What `check` finds in the metadata and the counts: odd names, years, spellings and languages."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from textkin.core.arrays import Array
from textkin.core.languages import LANGUAGES
from textkin.core.wording import listing
from textkin.counting.counts import Counts
from textkin.counting.function_words import function_words
from textkin.exploring.spellings import same_names, similar_names
from textkin.reading.documents import Document
from textkin.reading.grid import find_name, folded
from textkin.reading.remarks import Remark
from textkin.reading.values import early_year

FEWEST_TOKENS = 40  # for a text's language or damage to be judged
_OF_PEOPLE = ("author", "creator", "translator", "publisher", "printer")
_YEARS_OUT = 50  # beyond the middle half, and three times its span
_LEAST_FUNCTION_WORDS, _SECOND_LANGUAGE = 0.15, 0.25
_MOST_DAMAGE, _MOST_LONG_S = 0.03, 0.004
# A digit within a word, a long run of consonants, or a letter three times over.
_DAMAGED = re.compile(r"[a-z][015-8]+[a-z]|^[01][a-z]{3}|[a-z]{3}[01]$|^[b-df-hj-np-tv-xz]{5,}$|([a-hj-vyz])\1\1")
_GARBLED = re.compile("â€[™œ˜“”]|Ã[¡-¿]|[ÐÑ][€‚ƒ„…†‡¡-¿][ÐÑ]")
_LONG_S = frozenset("fhall fhould fuch fome thefe thofe moft muft firft alfo faid fhe himfelf becaufe eft".split())  # noqa: SIM905


def of_metadata(metadata: pd.DataFrame) -> list[Remark]:
    remarks = []
    for column, values in metadata.items():
        is_of_people = find_name(str(column), _OF_PEOPLE) is not None
        # Labels repeat, and titles and links do not.
        if pd.api.types.infer_dtype(values) == "string" and (is_of_people or values.nunique() <= values.count() / 2):
            remarks += _spellings(values.dropna(), is_of_people)
    return remarks + _odd_years(metadata)


def _spellings(values: pd.Series, is_of_people: bool) -> list[Remark]:
    """Each is reported on the first text that has the rarest spelling. Case and spacing part no labels."""
    commonest_first = values.value_counts().index
    names = list({folded(name): name for name in reversed(commonest_first)}.values())
    first_text = dict(zip(values.tolist()[::-1], values.index[::-1], strict=True))
    return [
        Remark(
            "spellings",
            first_text[max(own, key=commonest_first.get_loc)],
            f"one {values.name} may be spelled {listing(list(map(repr, own)))}",
        )
        for own in [*same_names(names), *(similar_names(names) if is_of_people else [])]
    ]


def _odd_years(metadata: pd.DataFrame) -> list[Remark]:
    column = find_name("year", metadata.columns)
    if column is None or (years := _years(metadata[column]).dropna()).size < 5:
        return []
    low, high = years.quantile([0.25, 0.75])
    reach = max(3 * (high - low), _YEARS_OUT)
    odd = years[~years.between(low - reach, high + reach)]
    usual = f"half of the texts are from {low:.0f} to {high:.0f}"
    return [Remark("odd year", id, f"its year is {year:g}, and {usual}") for id, year in odd.items()]


def _years(values: pd.Series) -> pd.Series:
    with_era = values.map(lambda cell: early_year(cell) if isinstance(cell, str) else None).astype(float)
    return pd.to_numeric(values, errors="coerce").astype(float).fillna(with_era)


def of_words(counts: Counts) -> list[Remark]:
    """Only plain words show these."""
    recipe = counts.recipe
    if recipe.features != "words" or recipe.ngram != "1" or recipe.stop_words or recipe.stem or recipe.mask:
        return []
    rows = np.flatnonzero(counts.lengths >= FEWEST_TOKENS)
    return [*_damage(counts, rows), *_languages(counts, rows)] if len(rows) else []


def of_garbled(counts: Counts, documents: Sequence[Document]) -> list[Remark]:
    """UTF-8 that some program took for Windows-1252 and saved again. Only the texts whose terms hint at it are read."""
    hints = np.array([re.search("[ãâðñ]$|ã[^\\0-\\x7f]|ã[ao]", term) is not None for term in counts.terms], bool)
    remarks = []
    for row in np.flatnonzero(counts.matrix @ hints).tolist() if documents else ():
        if found := _GARBLED.search(documents[row].utf8().decode()):
            detail = f"it was saved in the wrong encoding before, as {found[0]!r} shows; get it anew"
            remarks.append(Remark("garbled", counts.metadata.index[row], detail))
    return remarks


def _shares(counts: Counts, rows: Array, is_chosen: Array) -> Array:
    """The share of each text's tokens that are of the chosen terms, for each column of choices."""
    return ((counts.matrix @ is_chosen.astype(np.float32))[rows].T / counts.lengths[rows]).T


def _damage(counts: Counts, rows: Array) -> list[Remark]:
    is_damaged = np.array([_DAMAGED.search(term) is not None for term in counts.terms])
    has_long_s = np.array([term in _LONG_S for term in counts.terms])
    remarks = []
    for is_odd, most in ((is_damaged, _MOST_DAMAGE), (has_long_s, _MOST_LONG_S)):
        for row, share in zip(rows, _shares(counts, rows, is_odd), strict=True):
            if share > most:
                own = counts.matrix[[row]].indices
                examples = ", ".join(counts.terms[column] for column in own[is_odd[own]][:3])
                detail = f"{share:.1%} of its words look misread, as {examples}"
                remarks.append(Remark("OCR damage", counts.metadata.index[row], detail))
    return remarks


def _languages(counts: Counts, rows: Array) -> list[Remark]:
    """By the languages' function words. Those that two share, such as a and in, do not show a second language."""
    codes, terms = list(function_words()), pd.Index(counts.terms, object)
    is_listed = np.column_stack([terms.isin(function_words()[code]) for code in codes])
    is_letter = np.array([len(term) == 1 for term in counts.terms])  # as in initials, or the key to a map
    shares = _shares(counts, rows, is_listed)
    first = np.where(shares.max(axis=1) >= _LEAST_FUNCTION_WORDS, shares.argmax(axis=1), -1)
    if (first < 0).all():
        return []
    names, usual, remarks = [LANGUAGES[code].title() for code in codes], np.bincount(first[first >= 0]).argmax(), []
    for language in np.unique(first[first >= 0]):
        own = first == language
        others = _shares(counts, rows[own], is_listed & ~(is_listed[:, language] | is_letter)[:, None])
        for row, share, besides in zip(rows[own], shares[own, language], others, strict=True):
            id = counts.metadata.index[row]
            if besides.max() > _SECOND_LANGUAGE * share:
                remarks.append(Remark("language", id, f"it mixes {names[language]} and {names[besides.argmax()]}"))
            elif language != usual:
                remarks.append(Remark("language", id, f"it looks like {names[language]}, and most like {names[usual]}"))
    return remarks

"""What a page calls each text and each fact, and which column it groups the texts by."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from textkin.core.wording import shortened
from textkin.counting.counts import Counts
from textkin.exploring.labels import labels_of
from textkin.reading.grid import cell_text, find_name

_LONGEST_TITLE, _LONGEST_AUTHOR, _OPENING = 70, 30, 60
_SHORT_TEXT = 300  # words
_MOST_READ = 20_000  # texts, for their first lines
_TITLE_LINE = re.compile(r"\s*(\S[^\n]{0,99}?)[ \t\r]*\n\s*\S")
_LIFE_DATES = re.compile(r",?\s*\(?(\b(b|d|fl|ca)\. *)?\d{3,4}\b.*|(?<=\w\w)\.$")


def names_of(counts: Counts, may_quote: bool) -> list[str]:
    """Title and author, as far as they are known. Two texts of one name are told apart by their ids."""
    facts, is_cut = counts.metadata, bool(counts.recipe.chunk)
    ids = pd.Series((facts["parent"] if is_cut else facts.index).tolist()).astype(str)
    titles, authors = (
        _cells(facts, *names) for names in (("title", "titre", "titel"), ("author", "auteur", "creator"))
    )
    if may_quote and (titles == "").any():
        titles = titles.where(titles != "", ids.map(_from_the_texts(counts)).astype(object).fillna(""))
    authors = authors.map(lambda name: shortened(_LIFE_DATES.sub("", name), _LONGEST_AUTHOR))
    by = (" · " + authors).where((authors != "") & (titles != "") & (authors.nunique() > 1), "")
    names = titles.map(lambda title: shortened(title, _LONGEST_TITLE)).where(titles != "", ids) + by
    names = names.where(ids.groupby(names).transform("nunique") == 1, names + " (" + ids + ")")
    return (names + ", passage " + facts["chunk"].astype(str).to_numpy() if is_cut else names).tolist()


def _cells(facts: pd.DataFrame, *names: str) -> pd.Series:
    column = next(filter(None, (find_name(name, facts.columns) for name in names)), None)
    cells = (
        [""] * len(facts) if column is None else [" ".join(cell_text(cell).split()) for cell in facts[column].tolist()]
    )
    return pd.Series(cells, dtype="str")


def _from_the_texts(counts: Counts) -> dict[str, str]:
    """First lines, where nearly all look like titles; or else the openings of short numbered texts."""
    if len(counts) > _MOST_READ or (corpus := counts.corpus) is None:
        return {}
    # `skip_lines` is often there to drop just that line.
    whole = [replace(each, reading=replace(each.reading, skip_lines=0)) for each in corpus.documents]
    ids = list(map(str, corpus.ids))

    def opening(place: int) -> str:
        return whole[place].utf8()[:1000].decode(errors="ignore")

    tried = [opening(place) for place in np.linspace(0, len(ids) - 1, min(len(ids), 40), dtype=int)]
    if len({_title_in(text) for text in tried} - {""}) >= 0.8 * len(tried):
        return {id: _title_in(opening(place)) for place, id in enumerate(ids)}
    if all(map(str.isdecimal, ids)) and np.median(counts.lengths) < _SHORT_TEXT:
        return {id: f"{id}: {shortened(' '.join(opening(place).split()), _OPENING)}" for place, id in enumerate(ids)}
    return {}


def _title_in(text: str) -> str:
    """A short first line that stands apart or is in capitals, and is no greeting or first line of a paragraph."""
    if not (found := _TITLE_LINE.match(text)) or found[1][-1] in ",;:-" or not any(map(str.isalpha, found[1])):
        return ""
    stands_apart = text[found.end(1) : found.end()].count("\n") > 1
    is_sentence = found[1][-1] in ".!" and len(found[1].split()) > 6
    return found[1] if found[1].isupper() or (stands_apart and not is_sentence) else ""


def as_given(metadata: pd.DataFrame) -> dict[str, list[list[str]] | list[str]]:
    """Every fact as text, so that no page rounds it or puts commas in it."""
    columns = [[cell_text(cell).replace("\n", ", ") for cell in cells.tolist()] for _, cells in metadata.items()]
    return {"columns": list(map(str, metadata.columns)), "values": columns}


def grouping_column(counts: Counts) -> str | None:
    """The column most likely to sort the texts into kinds, if any does."""
    metadata = counts.metadata
    if counts.recipe.chunk:
        metadata = metadata.drop_duplicates("parent").drop(columns=["parent", "chunk"])
    preferred = [found for name in ("genre", "author", "folder") if (found := find_name(name, metadata.columns))]
    others = [name for name in metadata.columns if not pd.api.types.is_numeric_dtype(metadata[name])]
    for name in dict.fromkeys([*preferred, *others]):
        if metadata[name].notna().mean() <= 0.5 or not any(map(cell_text, metadata[name].tolist())):
            continue
        labels = labels_of(metadata, name)
        are_dates = np.mean([bool(re.search(r"\d{4}", each)) for each in labels.names]) > 0.5
        has_company = labels.sizes[labels.sizes > 1].sum() > 0.6 * len(metadata)
        is_one_kind = labels.sizes.max() > 0.9 * labels.sizes.sum()
        if has_company and not is_one_kind and (name in preferred or not are_dates):
            return str(name)
    return None

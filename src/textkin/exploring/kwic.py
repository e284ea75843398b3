"""`kwic`: a term in its context."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Unpack
from unicodedata import combining

import numpy as np
import pandas as pd

from textkin.core import parsers
from textkin.core.door import door, unused
from textkin.core.errors import TextkinError
from textkin.core.keywords import (
    CountingKeywords,
    Ids,
)
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, corpus_of
from textkin.counting.wordlists import stop_words, with_spelling
from textkin.exploring.collocates import collocates_table, tally_around
from textkin.reading.batches import map_texts
from textkin.reading.corpus import Corpus
from textkin.reading.documents import Document, remarks_on
from textkin.reading.ids import each_id, find_passage, passage_id, require_passage
from textkin.reading.remarks import announce
from textkin.tokenizing.finder import Finder, Hits
from textkin.tokenizing.tokens import Tokens
from textkin.tokenizing.unspaced import count_as_characters, is_unspaced

Line = tuple[str | None, int, str, str, str]
WIDEST_SPAN = 100  # words on each side
_MOST_ACCENTS = 3  # on one letter
COLUMNS = ["document", "position", "left", "match", "right"]


@door(Stage.COUNTING)
def kwic(
    source: Texts,
    term: str,
    *,
    only: Ids | None = None,
    width: int | None = None,
    regex: bool = False,
    collocates: int | None = None,
    **settings: Unpack[CountingKeywords],
) -> pd.DataFrame:
    """Every place where a word or phrase was counted. `position` is the number of the token in its text.

    Args:
        source: Anything that `read` takes, or what was made from it.
        term: A word or a phrase. In a word, * stands for any letters and ? for one. With stems, `walk` finds walked.
        only: The ids of the texts or passages to look in.
        width: How many characters of the original to show on each side. 50 if not given.
        regex: Take each word of the term as a regular expression that a whole word must match, in any letter case
            unless `keep_case` is given.
        collocates: In place of the lines, list the words that are drawn to within this many words of the term.

    Example:
        >>> tk.kwic({"a": "The Old Ones were."}, "old one*", width=4).values.tolist()
        [['a', 2, 'The ', 'Old Ones', ' wer']]
    """
    span = None if collocates is None else parse_as("collocates", parsers.whole(1, WIDEST_SPAN), collocates)
    if span and width is not None:
        unused("width", why=f"{option('collocates')} shows no lines")
    width = None if span else parse_as("width", parsers.whole(0), 50 if width is None else width)
    corpus = corpus_of(source, settings, "kwic")
    if corpus.recipe.features == "tags":
        raise TextkinError(f"kwic looks in the texts, and not in their tags. Leave out {option('features')}.")
    only = None if only is None else [str(id) for id in each_id(only, corpus.listed.index)]
    ran = corpus.ran.using(corpus.recipe, Stage.COUNTING).without({"ngram": "kwic finds a phrase of any length"})
    ran = ran.finished("kwic", term=term, only=only, width=width, regex=regex, collocates=span)
    corpus = replace(corpus, recipe=ran.recipe.updated({"threads": corpus.recipe.threads}))
    ran = replace(ran, counts_passages=False)
    if span:
        table = collocates_table(_search(corpus, term, regex, only, partial(tally_around, span=span)))
        return labelled(table, ran.then(f"The words within {span} of {term} were ranked by log-likelihood (G²)."))
    found = _search(corpus, term, regex, only, partial(_lines, width=width or 0))
    return labelled(pd.DataFrame([line for lines in found for line in lines], columns=COLUMNS), ran)


def _search[Gathered](
    corpus: Corpus, term: str, is_regex: bool, only: Ids | None, gather: Callable[[Hits], Gathered]
) -> list[Gathered]:
    """What is gathered from the hits in each batch of texts."""
    rules, stops = with_spelling(corpus.recipe.counting), stop_words(corpus.recipe.counting)
    # A bad term is refused before any text is read.
    finder = Finder(rules, stops, term, is_regex)
    if finder.stop_words_typed:
        notice(
            f"Left out of the phrase as stop words: {listing(finder.stop_words_typed)}. Any stop words, or none, may "
            f"stand there. For the exact phrase, leave out {option('stop_words')}."
        )
    if rules.features == "chars" and any(sign in term for sign in "*?＊？"):
        notice(f"With {option('features', 'chars')}, * and ? stand for themselves. Leave it out to use wildcards.")
    if finder.has_patterns and (rules.lemmas or rules.stem):
        notice(f"The pattern is matched against {'lemmas' if rules.lemmas else 'stems'}, not the words as written.")
    documents, wanted = (corpus.documents, {}) if only is None else _chosen(corpus, only)
    per_thread = threading.local()

    is_open = term[:1] in "*＊" and term[-1:] in "*＊"
    may_be_cut_otherwise = (
        rules.features == "words" and only is None and is_unspaced(term) and not (is_regex or is_open)
    )

    def search(batch: Sequence[Document], texts: list[bytes]) -> tuple[int, int, Gathered]:
        if not hasattr(per_thread, "finder"):
            per_thread.finder = Finder(rules, stops, term, is_regex)
        tokens = per_thread.finder.tokenize(*texts)
        names = _row_names(batch, tokens, wanted) if rules.chunk else [document.id for document in batch]
        hits = per_thread.finder.hits(tokens, names)
        return len(hits.firsts), count_as_characters(term, tokens.text) if may_be_cut_otherwise else 0, gather(hits)

    found = map_texts(search, documents, "Searching", corpus.recipe.threads)
    announce(remarks_on(documents))
    as_words, as_characters, gathered = zip(*found, strict=True)
    if sum(as_characters) > sum(as_words):
        notice(
            f"{term!r} stands {plural(sum(as_characters), 'time')} in the texts, but {sum(as_words):,} as whole words. "
            "For all of them, put * before and after it."
        )
    elif not any(as_words):
        hint = f"{term!r} matches no whole word. Where a hyphen or an elision parts two words, write a space."
        notice(hint if is_regex else f"{term!r} is in none of the texts.")
    return list(gathered)


def _lines(hits: Hits, width: int) -> list[Line]:
    tokens, rows = hits.tokens, hits.rows
    text_of_row = np.repeat(np.arange(len(tokens.rows_per_text)), tokens.rows_per_text)
    positions = hits.firsts - tokens.row_edges[rows, 0] + 1
    spans = np.column_stack([tokens.starts[hits.firsts], tokens.ends[hits.lasts], tokens.text_spans[text_of_row[rows]]])
    return [
        (hits.names[row], position, *_context(tokens.text, start, end, low, high, width))
        for row, position, (start, end, low, high) in zip(
            rows.tolist(), positions.tolist(), spans.tolist(), strict=True
        )
    ]


def _chosen(corpus: Corpus, only: Ids) -> tuple[list[Document], dict[str, set[int]]]:
    """The documents to search, and for those that are not wanted whole, the numbers of their passages."""
    ids = corpus.listed.index
    numbers: dict[int, list[int | None]] = {}
    for id in each_id(only, ids):
        row, number = find_passage(ids, id, bool(corpus.recipe.chunk))
        numbers.setdefault(row, []).append(number)
    passages = {ids[row]: {n for n in own if n is not None} for row, own in numbers.items() if None not in own}
    return [corpus.documents[row] for row in numbers], passages


def _row_names(batch: Sequence[Document], tokens: Tokens, wanted: dict[str, set[int]]) -> list[str | None]:
    """Each passage's id, or None if it is not wanted."""
    names: list[str | None] = []
    for document, passages in zip(batch, tokens.rows_per_text.tolist(), strict=True):
        for number in wanted.get(document.id, ()):
            require_passage(document.id, number, passages)
        numbers = range(1, passages + 1)
        chosen = wanted.get(document.id, numbers)
        names += [passage_id(document.id, number, passages) if number in chosen else None for number in numbers]
    return names


def _context(text: bytes, start: int, end: int, low: int, high: int, width: int) -> tuple[str, str, str]:
    """What stands before, in and after a span, within the text from `low` to `high`."""
    match = _single_spaced(text[start:end].decode(errors="ignore"))
    for reach in 3 * width // 2, 8 * width:  # the second has room for wide characters and indentation
        left = _single_spaced(text[max(start - reach, low) : start].decode(errors="ignore"))
        right = _single_spaced(text[end : min(end + reach, high)].decode(errors="ignore"))
        if min(len(left), len(right)) > width + _MOST_ACCENTS:
            break
    return left[_between_letters(left, max(len(left) - width, 0)) :], match, right[: _between_letters(right, width)]


def _between_letters(text: str, place: int) -> int:
    """The first place from this one on at which a cut parts no letter from its accents."""
    while 0 < place < len(text) and combining(text[place]):
        place += 1
    return place


def _single_spaced(text: str) -> str:
    return " ".join(f"<{text}>".split())[1:-1]  # the brackets keep a space at either end

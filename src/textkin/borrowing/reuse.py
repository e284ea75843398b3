"""`reuse`: the passages that texts share."""

from dataclasses import dataclass, replace
from typing import Unpack

import numpy as np
import pandas as pd

from textkin.borrowing.boilerplate import are_boilerplate
from textkin.borrowing.concordance import concordance
from textkin.borrowing.families import Families, families_of
from textkin.borrowing.passages import Passages, Run
from textkin.borrowing.rules import method_of_words, word_rules
from textkin.borrowing.search import Found, least_evidence, search, texts_of
from textkin.borrowing.seeds import MOST_TEXTS, RUN
from textkin.borrowing.shares import pairs_table
from textkin.borrowing.shelf import Shelf, ids_named, other_corpus, shelf_of
from textkin.core import parsers
from textkin.core.arrays import Array
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import CountingKeywords, Ids
from textkin.core.method import Method
from textkin.core.notices import notice
from textkin.core.recipe import Recipe, parse_as
from textkin.core.results import Study
from textkin.core.settings import Stage
from textkin.core.wording import listing, option, plural
from textkin.counting.count import Texts, corpus_of
from textkin.counting.sequences import Sequences, sequences_of
from textkin.reading.corpus import Corpus
from textkin.reading.documents import remarks_on
from textkin.reading.files import recorded
from textkin.reading.metadata import shared_metadata
from textkin.reading.remarks import announce

MOST_WORDS = 500_000_000
SMALLEST_FAMILY = 3  # texts
_SHORT = 2 * RUN  # words
_COLUMNS = """
    document start end other other_start other_end words text other_text
    other_words same near moved place other_place passage family
""".split()  # noqa: SIM905


@dataclass(frozen=True, eq=False, repr=False)
class Reuse(Study):
    table: pd.DataFrame  # the passages, those with the most words in common first
    pairs: pd.DataFrame  # the share of each text that is in the other
    edges: pd.DataFrame  # the same, as Gephi imports a network
    families: pd.DataFrame  # each place of a passage that three texts or more have, oldest first
    boilerplate: pd.DataFrame  # set apart from all of those
    weak: pd.DataFrame  # set apart too: chance or a stock phrase could give these
    alignment: pd.DataFrame | None
    _passages: Passages

    def aligned(self, passage: int) -> pd.DataFrame:
        """One passage word by word, by its number: runs that are the same, near, moved or different."""
        row = parse_as("passage", parsers.whole(1, len(self._passages.boxes)), passage) - 1
        every = pd.concat([self.table, self.boilerplate, self.weak])
        return _alignment_table(self._passages, every[every["passage"] == row + 1]).drop(columns="passage")

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        return {"text/plain": repr(self), "text/html": self.table.to_html(max_rows=20, index=False, formatters=_CUT)}


_CUT = dict.fromkeys(("text", "other_text"), lambda text: " ".join(text[:200].split()))


@door(Stage.COUNTING)
def reuse(
    source: Texts,
    *,
    against: Texts | None = None,
    only: Ids | None = None,
    min_words: int | None = None,
    alignment: bool = False,
    **settings: Unpack[CountingKeywords],
) -> Reuse:
    """Find where texts quote, reprint or rewrite each other. Offsets count the characters of `corpus.text(id)`.

    Args:
        source: Anything that `read` takes, or what was made from it.
        against: Other texts. Then `document` is always of the source, and `other` of these.
        only: The ids of the texts to compare. A single one is set against all the others.
        min_words: Leave out the passages that are shorter than this in either text.
        alignment: Add the table `alignment`, with every passage word by word.

    Example:
        >>> psalm = "They that go down to the sea in ships, that do business in great waters; these see his wonders."
        >>> found = tk.reuse({"psalm": psalm, "log": f"A calm day. {psalm.replace('ships', 'shippes')} We sailed on."})
        >>> found.table[["document", "other", "other_start", "words"]].values.tolist()
        [['psalm', 'log', 12, 19]]
    """
    min_words = None if min_words is None else parse_as("min_words", parsers.whole(1), min_words)
    with shared_metadata():
        corpus = corpus_of(source, settings, "reuse")
        other = None if against is None else other_corpus(against, corpus)
    if any(_has_unnamed_rows(side) for side in (corpus, other) if side is not None):
        naming = option("id_column", "book,chapter,verse")
        notice(f"Rows are named by their numbers from 0. For better names, give their columns, as in {naming}.")
    only = ids_named(only, corpus, other)
    ran = method_of_words(corpus, "reuse")
    ran = (ran if other is None else ran.beside(other.inputs)).finished(
        "reuse",
        against=None if against is None else recorded(against),
        only=only,
        min_words=min_words,
        alignment=alignment,
    )
    shelf = shelf_of(corpus, other, only)
    sequences = _words(shelf, corpus.recipe)
    words, border = concordance(sequences), int(sequences.edges[shelf.others])
    found = search(words, sequences.tokens, border, corpus.recipe, has_sources=other is not None)
    found = _in_order(found, sequences.edges, shelf, min_words or 0)
    ran = _described(ran, shelf, least_evidence(len(words.keys), border))
    return _study(ran, found, Passages(shelf, sequences, words, found.boxes), alignment)


def _has_unnamed_rows(corpus: Corpus) -> bool:
    listed = corpus.listed
    return len(listed.columns) > 0 and all(id == str(row) for row, id in enumerate(listed.index))


def _words(shelf: Shelf, recipe: Recipe) -> Sequences:
    sequences = sequences_of(shelf.documents, word_rules(recipe), recipe.threads, locate=True)
    announce(remarks_on(shelf.documents))
    lengths = np.diff(sequences.edges)
    if lengths.sum() > MOST_WORDS:
        raise TextkinError(f"reuse takes up to {MOST_WORDS:,} words. Keep fewer texts with {option('where')}.")
    for side in filter(len, np.split(np.arange(len(lengths)), [shelf.others])):
        if not lengths[side].any():
            raise TextkinError(f"There are no words in {listing(shelf.ids[side])}. Give texts that hold some.")
    if len(short := shelf.ids[lengths < _SHORT]):
        notice(f"Under {_SHORT} words, which is seldom enough to show a borrowing: {listing(short)}.")
    return sequences


def _in_order(found: Found, edges: Array, shelf: Shelf, min_words: int) -> Found:
    """Those that are asked for, with `document` first in each box, and the most words in common first."""
    texts = texts_of(found.boxes, edges)
    is_wanted = (np.diff(found.boxes)[:, 0::2].min(axis=1) >= min_words) & ~shelf.are_the_same(texts)
    if not shelf.others:  # `document` is the later, or else the first
        is_turned = ~(shelf.times[texts[:, 0]] > shelf.times[texts[:, 1]])
        found.boxes[is_turned] = found.boxes[is_turned][:, [2, 3, 0, 1]]
    order = np.lexsort((*found.boxes.T[::-1], -found.agreements.sum(axis=1), found.is_weak))
    return found.take(order[is_wanted[order]])


def _described(ran: Method, shelf: Shelf, least_bits: float) -> Method:
    sides = f"{plural(len(shelf.ids) - shelf.others, 'text')} with {shelf.others:,}" if shelf.others else "every two"
    return replace(ran, size=len(shelf.ids)).then(
        f"We compared {sides} for shared passages, taking words without their endings and variations of spelling.",
        f"A passage grew from shared runs of {RUN} words and pairs of uncommon ones, and was kept if the rarity of its "
        f"shared words came to {least_bits:.0f} bits.",
        summary="shared passages",
    )


def _study(ran: Method, found: Found, passages: Passages, with_alignment: bool) -> Reuse:
    edges = passages.sequences.edges
    is_boilerplate = are_boilerplate(passages.sequences, found.boxes, found.agreements.sum(axis=1))
    rows = np.flatnonzero(~found.is_weak & ~is_boilerplate)
    every, families = _passages_table(found, passages), families_of(found.boxes[rows], edges)
    table = every.iloc[rows].assign(family=families.of_passage + 1)
    boilerplate = every[is_boilerplate].assign(family=families_of(found.boxes[is_boilerplate], edges).of_passage + 1)
    weak = every[found.is_weak & ~is_boilerplate]
    if len(boilerplate):
        notice(f"Set apart {plural(len(boilerplate), 'passage')} as boilerplate, in the table `boilerplate`.")
    if families.sizes.max(initial=0) > MOST_TEXTS:
        notice(
            f"Where over {MOST_TEXTS} texts share a passage, not every pair of them is listed, or counted in the "
            "shares. Its family names them all."
        )
    return Reuse(
        ran,
        table.reset_index(drop=True),
        *pairs_table(found.take(rows), edges, passages.shelf),
        _families_table(families, passages),
        boilerplate.reset_index(drop=True),
        weak.reset_index(drop=True),
        _alignment_table(passages, table) if with_alignment else None,
        passages,
    )


def _passages_table(found: Found, passages: Passages) -> pd.DataFrame:
    both = passages.described(found.boxes.reshape(-1, 2))
    other = both[1::2].add_prefix("other_").rename(columns={"other_document": "other"})
    table = pd.concat([both[::2].reset_index(drop=True), other.reset_index(drop=True)], axis=1)
    table[["same", "near", "moved"]] = (
        2 * found.agreements / (table["words"] + table["other_words"]).to_numpy()[:, None]
    )
    return table.assign(passage=np.arange(1, len(table) + 1))[_COLUMNS[:-1]]


def _families_table(families: Families, passages: Passages) -> pd.DataFrame:
    shelf, copies = passages.shelf, families.copies
    copies = copies.assign(
        texts=copies.groupby("family")["text"].transform("nunique"), time=shelf.times[copies["text"]]
    )
    copies = copies[copies["texts"] >= SMALLEST_FAMILY].sort_values(["family", "time", "start"])
    texts, table = copies["text"].to_numpy(), passages.described(copies[["start", "end"]].to_numpy())
    facts = {"family": copies["family"].to_numpy() + 1, "texts": copies["texts"].to_numpy(), "date": shelf.dates[texts]}
    sides = {"side": np.where(texts < shelf.others, "against", "source")} if shelf.others else {}
    columns = ["family", "texts", "document", *sides, "date", "start", "end", "words", "place", "text"]
    return table.assign(**facts, **sides)[columns]


def _alignment_table(passages: Passages, table: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for number, start, other_start in table[["passage", "start", "other_start"]].values.tolist():
        for run in passages.runs(number - 1):
            rows.append((number, *run, start, other_start))
            start, other_start = start + len(run.text), other_start + len(run.other_text)
    return pd.DataFrame(rows, columns=["passage", *Run._fields, "start", "other_start"]).astype({"move": "Int64"})

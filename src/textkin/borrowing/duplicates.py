"""`duplicates`: groups of texts that are copies or near copies, or that contain one another."""

import zlib
from typing import Unpack

import numpy as np
import pandas as pd
import regex

from textkin.borrowing.copies import CONTAINS, INSIDE, LOWEST_THRESHOLD, THRESHOLD, Copies
from textkin.borrowing.overlap import LONG_RUN, LONG_TEXT, SHORT_RUN
from textkin.borrowing.rules import method_of_words, word_rules
from textkin.core.arrays import Array
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import CountingKeywords
from textkin.core.notices import notice
from textkin.core.recipe import parse_as
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import listing, plural
from textkin.counting.count import Texts, corpus_of, say_empty
from textkin.counting.sequences import sequences_of
from textkin.reading.corpus import Corpus
from textkin.reading.documents import remarks_on
from textkin.reading.remarks import announce

# £1 is not $1, nor -1 or .1; A- is not A, and a smile is no frown. Accents are typed for quotation marks.
_SIGN = regex.compile(
    r"""[[\p{S}%]--[`´]]
    | -(?: (?<!\w-)[\d\p{Sc}] | (?<=\d-)\d | (?<=\b[A-F]-)(?![-\w]) )
    | \.(?<![\w.]\.)\d | [/:](?<=\d.)\d
    | \([\d\p{Sc}][\d.,]*\) | [()](?<=[:;]-?.)""",
    regex.V1 | regex.VERBOSE,
)


@door(Stage.COUNTING)
def duplicates(
    source: Texts, *, threshold: float | None = None, kept: bool = False, **settings: Unpack[CountingKeywords]
) -> pd.DataFrame:
    """A row for each text that has a copy: its `group`, its `relation` to an `other`, and whether to `keep` it.

    `similarity` is the share of the longer text that the two have in common. Where one is inside the other, it is that
    of the shorter.

    Args:
        source: Anything that `read` takes, or what was made from it.
        threshold: The least similarity, from 0.3 to 1. 0.8 if not given.
        kept: In place of the groups, give the source's table with one text of each group kept.

    Example:
        >>> tk.duplicates({"a": "Fair winds today.", "b": "Rain.", "c": "fair winds, today"}).values.tolist()
        [['a', 1, 1.0, 'copy', 'c', True], ['c', 1, 1.0, 'copy', 'a', False]]
    """
    least = THRESHOLD if threshold is None else parse_as("threshold", _threshold, threshold)
    corpus = corpus_of(source, settings, "duplicates")
    ran = method_of_words(corpus, "duplicates").finished("duplicates", threshold=threshold, kept=kept)
    copies = copies_in(corpus, least)
    announce(remarks_on(corpus.documents))
    ids = corpus.listed.index
    if not copies.lengths.any():
        raise TextkinError(f"There are no words in {listing(ids)}. Give texts that hold some.")
    if len(empty := ids[(copies.lengths == 0) & (np.bincount(copies.groups)[copies.groups] == 1)]):
        say_empty(empty)
    if more := copies.are_kept.sum() - np.count_nonzero(np.bincount(copies.groups)):
        notice(f"Besides one of each group, {plural(more, 'text')} must be kept, since no kept text holds {least:.0%}.")
    ran = ran.then(
        f"Texts were grouped where {least:.0%} of one's words lay in runs of {SHORT_RUN} that the other has too "
        f"({LONG_RUN}, if that has over {LONG_TEXT:,} words).",
        f"The longest of each group was kept, and {plural(int((~copies.are_kept).sum()), 'text')} left out."
        * bool(kept),
        summary=f"copies at {least:.0%} or more",
    )
    return labelled(_kept_table(source, corpus, copies.are_kept) if kept else _groups_table(copies, ids), ran)


def _threshold(value: float | str) -> float:
    share = float(value[:-1]) / 100 if isinstance(value, str) and value.endswith("%") else float(value)
    if not LOWEST_THRESHOLD <= share <= 1:
        raise ValueError(f"takes a share from {LOWEST_THRESHOLD} to 1, not {value!r}. For less, use reuse.")
    return share


def copies_in(corpus: Corpus, threshold: float = THRESHOLD) -> Copies:
    sequences = sequences_of(corpus.documents, word_rules(corpus.recipe), corpus.recipe.threads)

    def signs_of(row: int) -> int:
        return zlib.crc32("".join(_SIGN.findall(corpus.documents[row].utf8().decode())).encode())

    return Copies(sequences.tokens, sequences.edges, corpus.recipe, threshold, signs_of=signs_of)


def _groups_table(copies: Copies, ids: pd.Index) -> pd.DataFrame:
    links = copies.links[copies.groups[copies.links["text"]] == copies.groups[copies.links["other"]]]
    back = links.rename(columns={"text": "other", "other": "text"}).replace({"relation": {INSIDE: CONTAINS}})
    # A text that is left out names the longer or earlier one that holds it.
    table = pd.concat([links, back]).drop_duplicates("text").sort_values("text")
    rows = table["text"].to_numpy()
    groups = pd.factorize(copies.groups[rows])[0] + 1
    columns = {
        "document": ids[rows],
        "group": groups,
        "similarity": table["similarity"].to_numpy(),
        "relation": table["relation"].to_numpy(),
        "other": ids[table["other"].to_numpy()],
        "keep": copies.are_kept[rows],
    }
    return pd.DataFrame(columns).iloc[np.lexsort((~columns["keep"], groups))].reset_index(drop=True)


def _kept_table(source: Texts, corpus: Corpus, is_kept: Array) -> pd.DataFrame:
    """A table keeps its own columns. Other sources become one."""
    left = corpus.take(np.flatnonzero(is_kept))
    if left.cells is not None:
        return source.take(left.cells.index) if isinstance(source, pd.DataFrame) else left.cells.reset_index(drop=True)
    facts = left.metadata.rename(columns={"text": "text 2", "document": "document 2"})
    return facts.assign(text=list(left.texts())).rename_axis("document").reset_index()

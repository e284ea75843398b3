"""`changepoints`: where the style of one text changes, with no candidates."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple, Unpack

import numpy as np
import pandas as pd

from textkin.authorship import segmentation
from textkin.authorship.course import BLOCK, Course
from textkin.authorship.style import Style, TokenRuns, with_word_rules, word_rules
from textkin.core import parsers
from textkin.core.arrays import Array, evenly
from textkin.core.blocks import tracked
from textkin.core.door import door
from textkin.core.errors import TextkinError
from textkin.core.keywords import CountingKeywords
from textkin.core.notices import notice
from textkin.core.recipe import Recipe, parse_as
from textkin.core.results import labelled
from textkin.core.settings import CHUNKING, Reading, Stage
from textkin.core.wording import listing, plural
from textkin.counting.count import Texts, corpus_of
from textkin.reading.documents import Document, remarks_on
from textkin.reading.remarks import announce
from textkin.reading.sections import Section, section_at, sections_of
from textkin.tokenizing.tokens import words_of

SHORTEST_TEXT, SHORTEST_SIDE, SCENE, EPISODE = 2000, 500, 1000, 2500  # words
# Sizes are squared distances, in hundredths of that between a block and the middle of its text.
LEAST_SIZE, TWO_HANDS = 1.2, 2.0
_CHARTED, _POINTS, _WINDOW, _WORDS_QUOTED = 8, 300, 3000, 8
_COLUMNS = ["document", "position", "p_value", "size", "versus_dialogue", "reading", "section", "begins"]


class Change(NamedTuple):
    position: int
    p_value: float
    size: float
    versus_dialogue: float
    reading: str
    section: str
    begins: str


class Trace(NamedTuple):
    """For the chart."""

    words: list[int]
    sizes: list[float]  # of the difference between the windows before and after each
    sections: list[Section]


@door(Stage.COUNTING)
def changepoints(
    source: Texts, *, min_size: float | None = None, sections: str | None = None, **settings: Unpack[CountingKeywords]
) -> pd.DataFrame:
    """Where the style of each text changes. `position` is the first word after a change, counted from 1.

    A change of style need not be one of author: `reading` and `versus_dialogue` say how large it is.

    Args:
        source: Anything that `read` takes. Each text is looked at by itself.
        min_size: The least size of a change to report. 1.2 if not given; most changes of author have 2 or more.
        sections: A regular expression for headings. If not given, TEI's divisions, or lines such as CHAPTER IV.

    Example:
        >>> sea, garden = "The ship is on the sea, and it sails away. ", "But were we not in a garden; were we there? "
        >>> tk.changepoints({"log": sea * 300 + garden * 300})["position"].tolist()
        [3001]
    """
    least = LEAST_SIZE if min_size is None else parse_as("min_size", parsers.amount, min_size)
    corpus = corpus_of(source, settings, "changepoints")
    ran = with_word_rules(corpus.ran.using(corpus.recipe, Stage.COUNTING))
    ran = ran.without(dict.fromkeys(CHUNKING, "changepoints cuts the text itself")).finished(
        "changepoints", min_size=min_size, sections=sections
    )
    recipe, rows, short = corpus.recipe.without(CHUNKING), [], []
    traces: dict[str, Trace] = {}
    for id, document in tracked(list(zip(corpus.ids, corpus.documents, strict=True)), "Looking for changes"):
        if (found := _changes(document, recipe, least, sections)) is None:
            short.append(id)
            continue
        rows += [(id, *change) for change in found[0]]
        if len(traces) < _CHARTED:
            traces[str(id)] = found[1]
    announce(remarks_on(corpus.documents))
    if len(short) == len(corpus):
        raise TextkinError(
            f"To show a change, a text needs {SHORTEST_TEXT:,} words, and these have fewer: {listing(short)}. "
            "Give a longer one."
        )
    if short:
        notice(f"Left out {plural(len(short), 'text')} of under {SHORTEST_TEXT:,} words: {listing(short)}.")
    ran = replace(ran, size=len(corpus) - len(short)).then(
        f"Each was cut into blocks of {BLOCK} words, and measured by its function words, punctuation, word endings and "
        "runs of words with names and subject words masked, less the two ways in which it varies most from scene to "
        "scene.",
        f"Changes were found by seeded binary segmentation, and kept if at most {segmentation.LEVEL:.0%} of "
        f"{segmentation.SHUFFLES} shuffles of the text's stretches had one as strong, and their size was "
        f"{least:g} or more.",
        summary="changes of style",
    )
    table = pd.DataFrame(rows, columns=_COLUMNS).astype(
        {"position": int, "p_value": float, "size": float, "versus_dialogue": float}
    )
    return labelled(table, ran.seeded(), traces=traces)


def _changes(
    document: Document, recipe: Recipe, least: float, pattern: str | None
) -> tuple[list[Change], Trace] | None:
    """None if the text is too short."""
    text = document.utf8()
    word_starts = words_of(word_rules(recipe), text).word_starts
    tokens = TokenRuns.of([Document(document.id, text.decode(), Reading())], recipe)[0]
    if tokens.words[0] < SHORTEST_TEXT:
        return None
    sections, row = sections_of(document, text, word_starts, pattern), np.zeros(1, int)
    course = Course.of(Style(tokens, recipe, row, row), 0)
    products, scene = 100 * course.steady_products, course.cells_in(SCENE)
    cuts = segmentation.significant_cuts(products, scene, max(course.cells_in(SHORTEST_SIDE), 4), recipe.seed)
    cuts = segmentation.pruned(products, cuts, scene, least)
    offsets = np.append(word_starts, len(text))
    dialogue = course.speech_against_narration(
        [text[start:end].decode() for start, end in pairwise(offsets.take(course.edges, mode="clip"))]
    )
    sizes = segmentation.lasting_sizes(products, list(cuts), scene)
    whole_sizes = segmentation.sizes(course.products, list(cuts), scene)
    changes = []
    parts = np.diff(course.edges[[0, *cuts, -1]])
    shorter_parts = np.minimum(parts[:-1], parts[1:])
    for (cut, p_value), size, whole, part in zip(cuts.items(), sizes, whole_sizes, shorter_parts, strict=True):
        word = int(course.edges[cut])
        begins = " ".join(text[slice(*offsets.take([word, word + _WORDS_QUOTED], mode="clip"))].decode().split())
        changes.append(
            Change(
                word + 1,
                p_value,
                size,
                max(whole, 0) / dialogue,
                _reading(size, part),
                section_at(sections, word + 1),
                begins,
            )
        )
    return changes, _trace(course, products, sections)


def _reading(size: float, shorter_part: int) -> str:
    if size < TWO_HANDS:
        return "one author could vary this much"
    return "large, but brief: it may be an episode" if shorter_part < EPISODE else "as large as between two authors"


def _trace(course: Course, products: Array, sections: list[Section]) -> Trace:
    window, count = max(course.cells_in(_WINDOW), 4), len(products)
    cuts = evenly(np.arange(window // 4 + 1, count - window // 4), _POINTS)
    starts, ends = (cuts - window).clip(0), (cuts + window).clip(max=count)
    sizes = segmentation.Sums(products).distance(starts, cuts, ends)
    sizes /= segmentation.discount(cuts - starts, ends - cuts, course.cells_in(SCENE))
    return Trace(course.edges[cuts].tolist(), sizes.clip(0).round(2).tolist(), sections)

"""Everything that a reader of an offline page may ask for, made beforehand."""

from typing import Any

import numpy as np

from textkin.core.arrays import Array
from textkin.core.notices import notice
from textkin.core.wording import command, plural
from textkin.measuring.search import NOBODY
from textkin.nearness.stability import survival
from textkin.reporting import details, excerpts
from textkin.reporting.contents import Contents
from textkin.reporting.marks import Marked, marked_texts
from textkin.reporting.shared import MOST_PASSAGES, shared_passages

type Data = dict[str, Any]
PAIRS_IN_EVERY_SPACE_UP_TO = 6000  # texts


def whole_page(contents: Contents, with_texts: bool) -> tuple[Data, dict[str, Data], list[Data]]:
    """The corpus, each view by its space and name, and each text."""
    corpus, spaces = contents.corpus(), contents.spaces
    texts: list[Data] = [{"spaces": [{} for _ in spaces]} for _ in corpus["ids"]]
    views = {f"{name}/{view}": contents.view(name, view) for view in corpus["views"] for name in spaces}
    left_out = _fill_texts(contents, texts, with_texts)
    corpus |= {"about": [contents.about(name) for name in spaces], "hasTexts": with_texts, "leftOut": left_out}
    return corpus, views, texts


def _fill_texts(contents: Contents, texts: list[Data], with_texts: bool) -> list[str]:
    """Returns what the page leaves out, in sentences."""
    pairs = {name: _neighboring_pairs(contents, name) for name in contents.spaces}
    if len(texts) <= PAIRS_IN_EVERY_SPACE_UP_TO:  # so that a pair stays open when the reader changes the space
        pairs = dict.fromkeys(pairs, np.unique(np.vstack(list(pairs.values())), axis=0))
    # Spaces of one count share their words.
    counted: dict[int, list[Data]] = {}
    spaces_of_counts = {}
    for number, name in enumerate(contents.spaces):
        counts = contents.space(name).counts
        words = counted.setdefault(id(counts.terms), [{} for _ in texts])
        spaces_of_counts[id(counts.terms)] = counts
        for text, own, shown in zip(texts, words, _fill_space(contents, name, pairs[name], texts, number), strict=True):
            own |= shown
            text["spaces"][number]["counted"] = list(counted).index(id(counts.terms))
    for text, *of_each_count in zip(texts, *counted.values(), strict=True):
        text["counted"] = [{"words": list(each), "counts": list(each.values())} for each in of_each_count]
    if not with_texts:
        return []
    rows = np.arange(len(texts))
    marked = [marked_texts(spaces_of_counts[key], rows, list(map(list, words))) for key, words in counted.items()]
    return _fill_readings(contents, texts, marked)


def _neighboring_pairs(contents: Contents, name: str) -> Array:
    found = contents.neighbors(name).rows
    rows, places = np.nonzero(found != NOBODY)
    return np.unique(np.sort(np.column_stack([rows, found[rows, places]]), axis=1), axis=0)


def _fill_space(contents: Contents, name: str, pairs: Array, texts: list[Data], number: int) -> list[dict[str, float]]:
    """Returns each text's counts of the terms that are shown with it. A pair is kept with its first text."""
    space, depth, found = contents.space(name), contents.depth, contents.neighbors(name)
    rows = np.arange(len(space))
    neighbors = details.neighbor_lists(space, found, np.nan_to_num(survival(space, None, found.rows, depth.draws)))
    top = details.top_terms(space, rows, 2 * depth.words)
    for text, own, terms in zip(texts, neighbors, top.lists(details.term_names(space)), strict=True):
        text["spaces"][number] |= {"neighbors": own, "terms": terms, "pairs": {}}
    shown = [(rows, top.terms)]
    if len(pairs):
        explained = details.pairs_of(space, pairs[:, 0].copy(), pairs[:, 1].copy(), depth.words)
        for (row, other), pair in zip(pairs.tolist(), details.pair_lists(space, explained), strict=True):
            texts[row]["spaces"][number]["pairs"][other] = pair
        shown += [(owners, side.terms) for owners in pairs.T for side in (explained.joins, explained.parts)]
    return details.counts_of(space, shown)


def _fill_readings(contents: Contents, texts: list[Data], marked: list[list[Marked]]) -> list[str]:
    whole = [each.text for each in marked[0]]
    most = excerpts.allowance(np.array(list(map(len, whole))))
    for text, content, *own in zip(texts, whole, *marked, strict=True):
        held, marks = excerpts.excerpt(content, [each.marks for each in own], most)
        text |= {"text": held.decode(), "isWhole": len(content) <= most, "shared": {}}
        for words, (starts, ends, terms, _) in zip(text["counted"], map(np.transpose, marks), strict=True):
            words["marks"] = [np.diff(starts, prepend=0).tolist(), (ends - starts).tolist(), terms.tolist()]
    shared, found = shared_passages(dict(enumerate(whole)), contents.first.recipe.threads)
    for (row, other), passages in shared.items():
        texts[row]["shared"][other] = passages
        for one, partner in ((row, other), (other, row)):
            texts[one].setdefault("sharers", []).append(partner)
    left_out = []
    if cut := sum(not text["isWhole"] for text in texts):
        left_out.append(
            f"To stay small, this page holds only the opening and some passages of the {plural(cut, 'longest text')}. "
            f"{command('explore')} shows them whole."
        )
    if found > MOST_PASSAGES:
        left_out.append(f"This page holds the {MOST_PASSAGES:,} longest of {found:,} shared passages.")
    for sentence in left_out:
        notice(sentence)
    return left_out

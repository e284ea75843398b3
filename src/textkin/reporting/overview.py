"""What was found, in sentences. A sentence is a list of strings and links: a text's id, or the ids of a pair."""

import numpy as np
import pandas as pd

from textkin.charts import spreads
from textkin.core.notices import silenced
from textkin.core.wording import listing, plural
from textkin.counting.counts import Counts
from textkin.exploring.check import check
from textkin.exploring.outliers import Outliers
from textkin.exploring.topics.topics import Topics
from textkin.measuring.percentile import ALL_PAIRS_UP_TO, SAMPLED_PAIRS
from textkin.measuring.search import NOBODY, Found
from textkin.reading.remarks import Remark
from textkin.reporting.blocks import Block, block
from textkin.weighting.space import Space

type Sentence = list[str | list[str]]
_SHOWN, _SAME = 3, 1e-4


def closest_pairs(space: Space, found: Found) -> list[Sentence]:
    rows, places = np.nonzero(found.rows[:, :_SHOWN] != NOBODY)
    ranks, distances = space.by_id.argsort(), found.distances[rows, places]
    pairs = np.sort(ranks[np.column_stack([rows, found.rows[rows, places]])], axis=1)
    table = pd.DataFrame({"distance": distances, "a": pairs[:, 0], "b": pairs[:, 1]}).drop_duplicates(["a", "b"])
    same, table = (
        table[table["distance"] < _SAME],
        table[table["distance"] >= _SAME].sort_values(["distance", "a", "b"]),
    )

    def pair(a: float, b: float) -> list[str]:
        return [str(space.metadata.index[space.by_id[int(each)]]) for each in (a, b)]

    sentences: list[Sentence] = []
    if len(same):
        copies = plural(len(set(same["a"]) | set(same["b"])), "text")
        sentences.append([f"{copies} can hardly be told from another, such as ", pair(*same.iloc[0][["a", "b"]]), "."])
    openings = [f"The closest {'other ' * bool(len(same))}pair is ", "Next come ", "Then come "]
    for opening, (distance, a, b) in zip(openings, table.itertuples(index=False), strict=False):
        sentences.append([opening, pair(a, b), f", at a distance of {distance:.3g}."])
    return sentences or [["No two texts have a word in common."]]


def topics_sentence(found: Topics) -> Sentence:
    topics = found.topics
    named = [f"“{label}” ({plural(size, 'text')})" for label, size in topics[["label", "size"]].values.tolist()]
    firm, others = (
        [name for name, own in zip(named, topics["firm"], strict=True) if own == kind] for kind in (True, False)
    )
    sentences = [f"Firm groups, named by their words: {listing(firm, 5)}."] * bool(firm)
    sentences += [f"Groups that may be chance: {listing(others, 3)}."] * bool(others)
    return [" ".join(sentences)]


def oddest(found: Outliers, by: str | None) -> Sentence:
    ids = found.table["document"].astype(str).head(_SHOWN).tolist()
    links = [part for id in ids for part in ("; ", [id])][1:]
    return [f"Least like the {f'rest of their {by}' if by else 'others'} are ", *links, "."]


def spread_block(space: Space) -> Block:
    how = "Most pairs of texts lie under the hump; a pair far to its left is unusually alike."
    how += f" This is a random sample of {SAMPLED_PAIRS:,} pairs." * (len(space) > ALL_PAIRS_UP_TO)
    return block("All distances", how, figure=spreads.sampled_distances(space))


def checkup_block(counts: Counts) -> Block:
    with silenced():
        checkup = check(counts)
    remarks = [Remark(*row).shareable() for row in checkup.findings.itertuples(index=False)]
    if not remarks:
        return block("What a check found", "Nothing looks wrong: no text is empty, very short or duplicated.")
    findings = pd.DataFrame(remarks, columns=checkup.findings.columns)
    return block("What a check found", "These may deserve a look before you trust the rest.", findings)

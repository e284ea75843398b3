"""Cases whose answer is known, drawn from public corpora: few authors and many, short texts and long."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from harness import corpus

import textkin as tk

PAN = ["du_essays", "du_reviews", "en_essays", "en_novels", "gr_articles", "sp_articles"]


@cache
def labelled(name):
    """A corpus's texts and their authors. Caesar and his continuators are kept out, to be judged afterwards."""
    texts = tk.read(corpus("c50") / "train" if name == "c50" else corpus(name))
    authors = texts.metadata["folder" if name == "c50" else "author"].astype(str)
    if name == "theatre-classique":  # its headers spell one author in several ways
        authors = (
            authors.str.extract(r"^([^,(]*)")[0]
            .str.normalize("NFKD")
            .str.upper()
            .str.replace(r"[^A-Z]", "", regex=True)
        )
    is_kept = ~authors.str.fullmatch("(?i)anon.*||nan|none|caesar|hirtius|seni|[xyz]")
    if name == "theatre-classique":
        is_kept &= (authors.map(authors.value_counts()) >= 4) & (authors.groupby(authors).cumcount() < 6)
    rows = np.flatnonzero(is_kept)
    return texts.take(rows), authors.to_numpy()[rows]


@dataclass
class Drawn:
    known: list  # rows, the candidate's first
    authors: list  # of those, from 0 for the candidate
    genuine: list  # rows of further works by the candidate
    strangers: list  # and by authors who are not among the known


def draw(authors, random, known_authors, works_each, least=1):
    """The candidate and the imposters have `least` known works or more."""
    names, sizes = np.unique(authors, return_counts=True)
    candidate = random.choice(names[sizes > least])
    others = random.permutation(names[(names != candidate) & (sizes >= least)])
    imposters = others[: min(known_authors - 1, len(others) - 3)]
    own = random.permutation(np.flatnonzero(authors == candidate)).tolist()
    count = min(works_each, len(own) - 1)
    known, codes = own[:count], [0] * count
    for code, name in enumerate(imposters, 1):
        works = random.permutation(np.flatnonzero(authors == name))[:works_each].tolist()
        known, codes = known + works, codes + [code] * len(works)
    strangers = [int(random.choice(np.flatnonzero(authors == name))) for name in others[len(imposters) :][:4]]
    return Drawn(known, codes, own[count : count + 3], strangers)


def known_of(name, rows):
    texts, authors = labelled(name)
    known = texts.take(np.array(rows))
    return known.with_metadata(pd.DataFrame({"author": authors[rows]}, known.listed.index))


def many_authors(authors, works_each):
    """In each of three turns, a third of the authors are left out altogether, and one work of every author."""
    number = pd.Series(authors).groupby(authors).cumcount().to_numpy()
    for turn in range(3):
        is_absent = np.isin(authors, sorted(set(authors))[turn::3])
        yield np.flatnonzero((number != turn) & (number <= works_each) & ~is_absent), np.flatnonzero(number == turn)

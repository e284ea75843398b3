"""Made-up authors, whose habits are known."""

import numpy as np

WORDS = np.array([a + b + c for a in "bdfgk" for b in "aeiou" for c in "lmnprs"])


def written(author, seed, words=1200):
    """Each author has their own word frequencies, and each work departs from them a little."""
    habits = np.exp(np.random.default_rng(ord(author)).normal(0, 0.5, len(WORDS))) / np.arange(3, len(WORDS) + 3)
    random = np.random.default_rng([seed, ord(author)])
    shares = habits * np.exp(random.normal(0, 0.15, len(WORDS)))
    return " ".join(random.choice(WORDS, words, p=shares / shares.sum()))


KNOWN = {f"{author}_{work}": written(author, work) for author in "ABCDEF" for work in range(4)}

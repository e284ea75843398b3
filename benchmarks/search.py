"""Typed queries beside bm25s, and approximate neighbors. Usage: python benchmarks/search.py [JOB ...]"""

import random
from functools import cache

import bm25s
from harness import compare, corpus, run, seconds

import textkin as tk


@cache
def passages(name: str) -> list[str]:
    words = [word for text in tk.read(corpus(name)).texts() for word in text.split()]
    return [" ".join(words[start : start + 50]) for start in range(0, len(words), 50)][:177_000]


def queries_of(texts: list[str]) -> list[str]:
    chance = random.Random(0)
    starts = (chance.randrange(44) for _ in range(1000))
    return [" ".join(chance.choice(texts[:-1]).split()[start : start + 6]) for start in starts]


def with_bm25s(texts: list[str], stop_words: str | None):
    """With Numba, and for many queries on both cores."""
    tokenizer, index = bm25s.tokenization.Tokenizer(stopwords=stop_words), bm25s.BM25(backend="numba")
    index.index(tokenizer.tokenize(texts, return_as="tuple", show_progress=False), show_progress=False)

    def search(queries: list[str]) -> object:
        tokens = tokenizer.tokenize(queries, update_vocab=False, show_progress=False)
        return index.retrieve(tokens, k=10, show_progress=False, n_threads=min(len(queries), 2))

    return search


def typed():
    for name, stop_words in (("polish-novels", None), ("english-novels", None), ("english-novels", "en")):
        texts = passages(name)
        listed = stop_words and list(bm25s.stopwords.STOPWORDS_EN)
        space, peer, queries = tk.weigh(texts, stop_words=listed), with_bm25s(texts, stop_words), queries_of(texts)
        title = f"{len(texts):,} passages of {name}{', less stop words' * bool(stop_words)}"
        compare(
            f"1,000 queries, {title}",
            lambda space=space, queries=queries: tk.neighbors(space, text=queries),
            {"bm25s": lambda peer=peer, queries=queries: peer(queries)},
        )
        compare(
            f"100 queries one by one, {title}",
            lambda space=space, queries=queries: [tk.neighbors(space, text=[each]) for each in queries[:100]],
            {"bm25s": lambda peer=peer, queries=queries: [peer([each]) for each in queries[:100]]},
        )


def approximate():
    """The exact search takes twenty minutes, so each side runs once, after a warm-up on a thirtieth."""
    names, words = ("pan13-alignment", "pan14-verification", "earlyprint-1666", "c50", "latin", "lovecraft"), []
    for name in names:
        words += [word for path in sorted(corpus(name).rglob("*.txt")) for word in path.read_text("latin-1").split()]
    texts = dict.fromkeys(" ".join(words[start : start + 13]) for start in range(0, len(words), 13))
    vectors = tk.weigh(list(texts)[:1_010_000], lsa=128).directions()
    vectors = vectors[vectors.any(axis=1)][:1_000_000]
    for is_approximate in (True, False):
        tk.neighbors(vectors[::30].copy(), approximate=is_approximate)
    found = []
    own, exact = (
        seconds(lambda each=each: found.append(tk.neighbors(vectors, approximate=each))) for each in (True, False)
    )
    rough, true = found
    if "recall" not in rough.attrs:
        raise SystemExit("The approximate search did not reach its recall, and searched exactly.")
    recall = (rough["distance"] <= rough["document"].map(true.groupby("document")["distance"].max()) + 1e-9).sum()
    print(
        f"{len(vectors):,} vectors: {own:.0f} s, and exact {exact:.0f} s ({exact / own:.1f}×). The recall is "
        f"{recall / len(true):.3f}, and was reported as {rough.attrs['recall']:.3f}"
    )


if __name__ == "__main__":
    run([typed, approximate])

"""Shared passages and duplicates: the table in docs/reuse.md. Linux only."""

import gc
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from harness import corpus, passages, peak_megabytes, run
from plagdet import plagdet

import textkin as tk

PARALLELS = [
    ("II-Samuel-22", "Psalms-18"),
    ("II-Kings-19", "Isaiah-37"),
    ("II-Kings-25", "Jeremiah-52"),
    ("Psalms-14", "Psalms-53"),
    ("Ezra-2", "Nehemiah-7"),
    ("Isaiah-2", "Micah-4"),
    ("Psalms-57", "Psalms-108"),
    ("Psalms-60", "Psalms-108"),
]


def timed[Result](job: Callable[[], Result]) -> tuple[float, Result]:
    """The median of three runs, after one that is not timed; and the result."""
    times = []
    for _ in range(4):
        start = time.perf_counter()
        result = job()
        times.append(time.perf_counter() - start)
    return median(times[1:]), result


def whole_command(*words: object) -> tuple[pd.DataFrame, str]:
    """Its table, and its time and memory."""
    with tempfile.TemporaryDirectory() as folder:
        arguments = [*map(str, words), "-q", "-o", str(output := Path(folder, "result.csv"))]
        took, _ = timed(lambda: subprocess.run([sys.executable, "-m", "textkin", *arguments], check=True))
        memory = peak_megabytes(f"from textkin.cli.main import program\nprogram({arguments}, standalone_mode=False)")
        return pd.read_csv(output), f"{took:.1f} s, {memory:,} MB"


def pan() -> None:
    folder = corpus("pan13-alignment")
    table, cost = whole_command("reuse", folder / "susp", "--against", folder / "src")
    truth = pd.read_csv(folder / "truth.csv")
    print(f"PAN 2013: {cost}; {plagdet(table, truth)}")
    for kind, own in truth[truth["kind"] != "no-plagiarism"].groupby("kind"):
        print(f"  {kind}: {plagdet(table, own)}")


def bibles() -> None:
    folder = corpus("bibles")
    for name in ("tyndale", "twentieth-century"):
        chapters = tk.read(folder / f"{name}.csv")
        best = tk.reuse(chapters, against=folder / "kjv.csv").pairs.sort_values("words").groupby("document").last()
        print(f"{name}: {(best.index == best['other']).sum()} of {len(chapters)} chapters share most with their own")
    pairs = tk.reuse(folder / "kjv.csv").pairs.set_index(["document", "other"])
    print(pairs.reindex(PARALLELS)[["share", "other_share", "passages"]])


def novels() -> None:
    table, cost = whole_command("reuse", corpus("english-novels"))
    print(f"100 novels: {cost}; {len(table)} passages")
    for row in table.head(50).itertuples():
        print(f"  {row.document}, {row.other}: {' '.join(row.text.split())[:100]}")


def misread(text: str, rate: float, draw: random.Random) -> str:
    """With this share of its characters changed, dropped or doubled."""
    return "".join(
        draw.choice([*"eilnorstuc1", "", " ", letter * 2]) if draw.random() < rate else letter for letter in text
    )


def ocr() -> None:
    """Passages of 100 words, each misread and set in a text of 1,000."""
    texts, draw = passages(1000, 1000), random.Random(0)
    sources = dict(enumerate(texts[:500]))
    for rate in (0.02, 0.05, 0.1, 0.15):
        quoted = [misread(" ".join(text.split()[400:500]), rate, draw) for text in texts[:500]]
        hosts = {n: f"{host[:2500]} {quoted[n]} {host[2500:]}" for n, host in enumerate(texts[500:])}
        pairs = tk.reuse(hosts, against=sources).pairs
        own = pairs[pairs["document"] == pairs["other"]]
        print(
            f"{rate:.0%} of characters misread: {len(own) / 500:.0%} found, of {own['other_words'].median():.0f} words"
        )


def growth() -> None:
    files = sorted(corpus("english-novels").iterdir())
    texts, line = [path.read_text("utf-8", "replace") for path in files], "All work and no play makes a dull boy.\n"
    inputs: dict[str, Callable[[int], list[str]]] = {
        "novels, a tenth of each and all": lambda n: [text[: len(text) * n // 10] for text in texts],
        "one line 100,000 and a million times, in two texts": lambda n: [line * 100_000 * n, line * 99_999 * n],
        "100 and 1,000 copies of 2,000 words": lambda n: [texts[0][:11_000]] * 100 * n,
    }
    for name, make in inputs.items():
        for function in (tk.reuse, tk.duplicates):
            small, large = (timed(partial(function, make(n)))[0] for n in (1, 10))
            print(f"{function.__name__}, {name}: {small:.2f} s and {large:.2f} s, {large / small:.1f}×")


def short_texts(count: int) -> tuple[list[str], dict[int, int]]:
    """Texts of 20 to 40 words from the novels. One in ten copies another, with up to two words edited."""
    words = [
        word
        for language in ("english", "polish")
        for path in sorted(corpus(f"{language}-novels").iterdir())
        for word in path.read_text("utf-8", "replace").split()
    ]
    draw, texts, originals = random.Random(0), [], {}
    for number in range(count):
        if number % 10 < 9:
            # Each joins two runs of the novels, so that there are enough and no two have more than half in common.
            halves = (draw.randrange(len(words) - 20) for _ in range(2))
            texts.append(" ".join(word for start in halves for word in words[start : start + draw.randint(10, 20)]))
            continue
        originals[number] = number - draw.randint(1, 9)
        own = texts[originals[number]].split()
        for _ in range(draw.randint(0, 2)):
            place = draw.randrange(len(own))
            own[place : place + draw.randint(0, 1)] = [draw.choice(words)][: draw.randint(0, 1)]
        texts.append(" ".join(own))
    return texts, originals


def shingles(text: str) -> list[str]:
    words = text.lower().split()
    return list(map(" ".join, zip(words, words[1:], words[2:], strict=False)))


def by_rensa(texts: list[str]) -> list[tuple[int, int]]:
    from rensa import RMinHash, RMinHashLSH

    hashes = []
    for start in range(0, len(texts), 10_000):
        hashes += RMinHash.from_token_sets(list(map(shingles, texts[start : start + 10_000])), 64, 0)
    index = RMinHashLSH(0.5, 64, 16)
    index.insert_many(hashes)
    return [
        (number, other)
        for number, found in enumerate(index.query_all(hashes))
        for other in found
        if other < number and hashes[number].jaccard(hashes[other]) >= 0.5
    ]


def by_rensas_flags(texts: list[str]) -> list[bool]:
    """Its fastest form. It samples single words, and says only whether a text has a copy, and not which."""
    from rensa import RMinHash, RMinHashLSH

    digests = RMinHash.digest_matrix_from_token_sets_rho([text.lower().split() for text in texts], 128, 0)
    return RMinHashLSH(0.8, 128, 8).query_duplicate_flags_matrix_one_shot(digests)


def by_datasketch(texts: list[str]) -> list[tuple[int, int]]:
    from datasketch import MinHash, MinHashLSH

    index, pairs = MinHashLSH(0.5, 64), []
    hashes = MinHash.bulk(([each.encode() for each in shingles(text)] for text in texts), num_perm=64)
    for number, own in enumerate(hashes):
        pairs += [(number, other) for other in index.query(own) if own.jaccard(hashes[other]) >= 0.5]
        index.insert(number, own)
    return pairs


def by_textkin(texts: list[str]) -> list[tuple[int, int]]:
    return tk.duplicates(texts)[["document", "other"]].astype(int).values.tolist()


def million() -> None:
    """Datasketch gets a twentieth of the texts, since it is far the slowest."""
    gc.disable()  # which would slow the peers most, as they make lists of words
    for count, finders in ((50_000, (by_textkin, by_rensa, by_datasketch)), (1_000_000, (by_textkin, by_rensa))):
        texts, originals = short_texts(count)
        took, flags = timed(partial(by_rensas_flags, texts))
        flagged = set(np.flatnonzero(flags))
        print(
            f"{count:,} texts by_rensas_flags: {took:.1f} s, recall "
            f"{len(flagged & originals.keys()) / len(originals):.4f}, "
            f"{len(flagged - originals.keys() - set(originals.values()))} other texts"
        )
        for find in finders:
            took, pairs = timed(partial(find, texts))
            found = {(min(pair), max(pair)) for pair in pairs}
            planted = {(original, copy) for copy, original in originals.items()}
            print(
                f"{count:,} texts {find.__name__}: {took:.1f} s, recall {len(found & planted) / len(planted):.4f}, "
                f"{len(found - planted)} other pairs"
            )


run([pan, bibles, novels, ocr, growth, million])

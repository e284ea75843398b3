"""The table of docs/verification.md. Usage: python benchmarks/verification.py [JOB ...]"""

import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from harness import corpus, run
from trials import PAN, draw, known_of, labelled

import textkin as tk
from textkin.authorship.performance import auc, c_at_1, cllr

FOLDS = 10


def problems_of(name):
    folder = corpus("pan14-verification") / name / "train"
    return folder, dict(
        line.split() for line in (folder / "truth.txt").read_text("utf-8-sig").splitlines() if line.strip()
    )


def report(title, found):
    ratios, is_genuine = found["log10_lr"].to_numpy(), found["genuine"].to_numpy()
    right = (found["verdict"] == np.where(is_genuine, "yes", "no")).mean()
    undecided = (found["verdict"] == "undecided").mean()
    area, accuracy = auc(ratios, is_genuine), c_at_1(right, undecided)
    print(
        f"{title}: AUC {area:.3f} × c@1 {accuracy:.3f} = {area * accuracy:.3f}; Cllr {cllr(ratios, is_genuine):.3f}; "
        f"wrong {1 - right - undecided:.1%}; undecided {undecided:.0%}",
        flush=True,
    )


def folds_of(name):
    """Each fold is verified by the problems that share no text with it."""
    folder, truth = problems_of(name)
    texts = {problem: {path.read_bytes() for path in (folder / problem).iterdir()} for problem in truth}
    for fold in range(FOLDS):
        asked = list(truth)[fold::FOLDS]
        theirs = set().union(*(texts[problem] for problem in asked))
        apart = [problem for problem in truth if theirs.isdisjoint(texts[problem])]
        with tempfile.TemporaryDirectory() as top:
            for side, problems in (("asked", asked), ("reference", apart)):
                for problem in problems:
                    shutil.copytree(folder / problem, Path(top, side, problem))
            Path(top, "reference", "truth.txt").write_text(
                "".join(f"{problem} {truth[problem]}\n" for problem in apart)
            )
            found = tk.verify(Path(top, "asked"), reference=Path(top, "reference"))
        yield found.assign(genuine=found["document"].map(truth) == "Y")


def pan():
    parts = {name: pd.concat(folds_of(name)) for name in PAN}
    for title, found in (parts | {"Pooled": pd.concat(parts.values())}).items():
        report(title, found)


def pan_speed():
    for title, has_reference in (("With no reference", False), ("Each set as its own reference", True)):
        start, parts = time.perf_counter(), []
        for folder, truth in map(problems_of, PAN):
            found = tk.verify(folder, reference=folder if has_reference else None)
            parts.append(found.assign(genuine=found["document"].map(truth) == "Y"))
        report(f"{title}, in {time.perf_counter() - start:.0f} s", pd.concat(parts))


def strangers():
    for name in ("english-novels", "polish-novels", "theatre-classique"):
        (texts, authors), random, parts = labelled(name), np.random.default_rng(7), []
        for number in range(90):
            case = draw(authors, random, 2 + number % 3, 3, least=2)
            questioned = texts.take(np.array(case.genuine + case.strangers))
            found = tk.verify(known_of(name, case.known), "author", authors[case.known[0]], questioned)
            parts.append(found.assign(genuine=found.index < len(case.genuine)))
        found = pd.concat(parts, ignore_index=True)
        shares = pd.crosstab(found["genuine"], found["verdict"], normalize="index").round(2)
        print(f"{name}, 2 to 4 known authors, {len(found)} texts", shares, sep="\n", flush=True)


def other_genre():
    """The candidate is known by comedies and the text is their tragedy, or the reverse. No column tells the genres."""
    plays = tk.read(corpus("theatre-classique"))
    facts, random, parts = plays.metadata.reset_index(drop=True), np.random.default_rng(7), []
    facts["author"] = facts["author"].astype(str).str.upper().str.extract(r"^([^,(]*)")[0].str.strip()
    rows = facts[~facts["author"].str.match("ANON|NAN|NONE|$")].groupby(["genre", "author"]).groups
    for known_genre, genre in (("Comédie", "Tragédie"), ("Tragédie", "Comédie")):
        authors = [author for (own, author), found in rows.items() if own == known_genre and len(found) >= 3]
        for author in (each for each in authors if (genre, each) in rows):
            others = random.choice([each for each in authors if each != author], 3, replace=False)
            known = np.concatenate([rows[known_genre, each][:3] for each in (author, *others)])
            texts = plays.take(known)
            texts = texts.with_metadata(facts.loc[known, ["author"]].set_axis(texts.listed.index))
            parts.append(tk.verify(texts, "author", author, plays.take(np.array(rows[genre, author][:3]))))
    found = pd.concat(parts)["verdict"]
    print(f"{len(found)} plays in their author's other genre:", found.value_counts(normalize=True).round(2).to_dict())


def hard_cases():
    federalist = corpus("federalist")
    papers = tk.read(federalist / "papers", metadata=federalist / "metadata.csv", where="author=hamilton,madison,jay")
    print(
        "Lovecraft as Hamilton:",
        tk.verify(papers, "author", "hamilton", corpus("lovecraft"))["verdict"].value_counts().to_dict(),
    )
    print(*tk.verify(corpus("latin"), "author", "caesar", "hirtius,x,y,z")["statement"], sep="\n")


if __name__ == "__main__":
    run([pan_speed, pan, strangers, other_genre, hard_cases])

"""Fit the standard calibration of `verify`, and test it on each corpus with that corpus left out.

Usage: python benchmarks/calibration.py [standard] [open_set]. They print the weights of `STANDARD` in
authorship/verification/ratios.py, and of `OPEN_SET` in authorship/verdicts.py, which depends on the first.
"""

import logging
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd
from harness import corpus, run
from threadpoolctl import threadpool_limits
from trials import PAN, draw, known_of, labelled, many_authors

import textkin as tk
from textkin.authorship import verdicts
from textkin.authorship.building import build_case
from textkin.authorship.calibration import calibrate_ratios
from textkin.authorship.judgment import judge
from textkin.authorship.performance import auc, cllr
from textkin.authorship.style import Style, TokenRuns
from textkin.authorship.verification.comparison import Comparison
from textkin.authorship.verification.doubts import any_of, doubts_of
from textkin.authorship.verification.lineup import Lineup
from textkin.authorship.verification.passages import StyleMaterial
from textkin.authorship.verification.problems import Docket
from textkin.authorship.verification.ratios import features
from textkin.authorship.verification.weighing import Weighing

LABELLED = ["polish-novels", "english-novels", "theatre-classique", "c50", "latin"]
CASES = 600  # of each
EXCERPTS = [300, 1200, 5000]  # tokens
PAN_WEIGHT = 0.4  # its six sets are small


def rows_of(measures, is_genuine):
    return pd.DataFrame(features(measures)).assign(genuine=is_genuine, doubted=any_of(doubts_of(measures)))


def drawn_cases(name):
    texts, authors = labelled(name)
    tokens, count, random = TokenRuns.of(texts.documents, texts.recipe)[0], len(texts), np.random.default_rng(0)
    excerpts = [run[random.integers(max(len(run) - size, 1)) :][:size] for size in EXCERPTS for run in tokens.runs]
    tokens = TokenRuns(tokens.terms, [*tokens.runs, *excerpts])
    material = StyleMaterial(Style(tokens, texts.recipe, np.arange(count), np.zeros(count, int)))
    for _ in range(CASES):
        works = random.choice([1, 2, 3, 5, 10, 20, 40] if name == "c50" else [1, 2, 2, 2, 3, 5, 10])
        case = draw(authors, random, random.choice([2, 2, 3, 3, 4, 6, 10, 20]), works)
        # Which of a text's forms is taken: 0 is the whole, and the others are its excerpts.
        questioned_form, known_form = random.choice([0, 0, 0, 1, 2, 3]), random.choice([0, 0, 0, 0, 0, 2, 3])
        lineup = Lineup(material, list(np.array(case.known)[:, None] + count * known_form), np.array(case.authors))
        rows = np.array(case.genuine + case.strangers) + count * questioned_form
        for length, places in lineup.by_length(rows):
            measures = lineup.measures(Comparison(lineup.known(length)), length, rows[places])
            yield rows_of(measures.at(np.arange(len(places)), np.zeros_like(places)), places < len(case.genuine))


def trials(name):
    logging.getLogger("textkin").disabled = True
    with threadpool_limits(1):
        if name in LABELLED:
            return pd.concat(drawn_cases(name)).assign(corpus=name)
        problems = tk.read(corpus("pan14-verification") / name / "train")
        found = Docket(problems, [problems]).courts()[0].trials()
        return rows_of(found.measures, found.is_genuine).assign(corpus=name)


def fitted(table, names):
    """Every corpus weighs the same, and so do its two kinds of trial."""
    weights = np.where(table["corpus"].isin(PAN), PAN_WEIGHT, 1) / table.groupby(["corpus", "genuine"])[
        "genuine"
    ].transform("size")
    design, is_genuine = table[names].to_numpy(), table["genuine"].to_numpy()
    return calibrate_ratios(
        design, np.zeros(len(table)), is_genuine, 200 * weights.to_numpy(), np.full(len(names), 5.0)
    )


def standard():
    with ProcessPoolExecutor() as pool:
        table = pd.concat(pool.map(trials, LABELLED + PAN), ignore_index=True)
    names = table.columns.drop(["genuine", "doubted", "corpus"]).tolist()
    print("| Left out | Trials | AUC | Cllr | Genuine trials doubted |\n| --- | --- | --- | --- | --- |")
    for name, own in table.groupby("corpus"):
        ratios = (own[names].to_numpy() @ fitted(table.drop(own.index), names) / np.log(10)).clip(-2, 2)
        is_genuine = own["genuine"].to_numpy()
        doubted = own["doubted"][is_genuine].mean()
        print(
            f"| {name} | {len(own):,} | {auc(ratios, is_genuine):.2f} | {cllr(ratios, is_genuine):.2f} | "
            f"{doubted:.1%} |"
        )
    print_weights(table, names)


def print_weights(table, names):
    for name, weight in zip(names, fitted(table, names), strict=True):
        print(f'    "{name}": {weight:.2f},')


def attributed(name, known, questioned):
    texts, authors = labelled(name)
    case = build_case(known_of(name, known), "author", texts.take(np.array(questioned)), None, {"threads": 1})
    found, weighing = judge(case, case.known, case.questioned), Weighing(case, case.known)
    firsts = found.scores[:, weighing.candidates].argmax(axis=1)
    ratios = weighing.evidence(case.questioned).unbounded[np.arange(len(firsts)), firsts]
    table = pd.DataFrame(verdicts.features(ratios, found.probabilities().max(axis=1), len(weighing.candidates)))
    return table.assign(genuine=np.isin(authors[questioned], authors[known]))


def attributions(name):
    logging.getLogger("textkin").disabled = True
    authors, random = labelled(name)[1], np.random.default_rng(2)
    works = 20 if name == "c50" else 3
    few = [draw(authors, random, 2 + number % 3, works, 1 if name == "latin" else 2) for number in range(45)]
    with threadpool_limits(1):
        tables = [attributed(name, case.known, case.genuine + case.strangers).assign(corpus=name) for case in few]
        for known, questioned in many_authors(authors, works) if "novels" in name or name == "c50" else ():
            tables.append(attributed(name, known, questioned).assign(corpus=f"{name}, many authors"))
    return pd.concat(tables)


def open_set():
    with ProcessPoolExecutor() as pool:
        table = pd.concat(pool.map(attributions, LABELLED), ignore_index=True)
    print_weights(table, list(verdicts.OPEN_SET))


if __name__ == "__main__":
    run([standard, open_set])

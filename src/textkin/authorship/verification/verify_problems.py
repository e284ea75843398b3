"""`verify` on a folder of PAN problems."""

from dataclasses import replace
from typing import cast

import pandas as pd

from textkin.authorship.case import SOLE_CANDIDATE
from textkin.authorship.style import with_word_rules
from textkin.authorship.verification.findings import findings
from textkin.authorship.verification.problem_files import has_problems
from textkin.authorship.verification.problems import Docket
from textkin.core.errors import TextkinError
from textkin.core.keywords import Unparsed
from textkin.core.method import Method
from textkin.core.results import labelled
from textkin.core.settings import Stage
from textkin.core.wording import option
from textkin.counting.count import Texts, corpus_of
from textkin.reading.corpus import Corpus
from textkin.reading.documents import remarks_on
from textkin.reading.files import recorded
from textkin.reading.read import Readable, read_alike
from textkin.reading.remarks import announce


def verify_problems(
    source: Texts, imposters: Texts | None, reference: Texts | None, settings: Unparsed
) -> pd.DataFrame:
    asked = corpus_of(source, settings, "verify")
    if not has_problems(asked):
        raise TextkinError(
            f"verify needs {option('label')} and {option('candidate')}, or {option('unknown')} and "
            f"{option('imposters')}, or a folder of PAN problems, each with known*.txt and unknown.txt."
        )
    given = {name: texts for name, texts in (("reference", reference), ("imposters", imposters)) if texts is not None}
    docket, ran = docket_of(asked, [read_alike(cast(Readable, texts), asked.recipe) for texts in given.values()], asked)
    ran = ran.finished("verify", **{name: recorded(texts) for name, texts in given.items()})
    evidence, method = docket.weighed()
    names = [problem.name for problem in docket.problems]
    table = findings(names, [SOLE_CANDIDATE] * len(names), evidence, [[]] * len(names))
    return labelled(table, ran.then(*method, summary="likelihood ratios of style"), held_out={}, has_draws=False)


def docket_of(asked: Corpus, references: list[Corpus], source: Corpus) -> tuple[Docket, Method]:
    """`source` is the one of them that the user named first."""
    ran = with_word_rules(source.ran.using(source.recipe, Stage.COUNTING))
    ran = ran.without(dict.fromkeys(["chunk", "drop_remainder"], "a problem's texts are judged whole"))
    ran.require_used("verify", *Stage)
    docket = Docket(asked, references)
    for corpus in (asked, *references):
        ran = ran if corpus is source else ran.beside(corpus.inputs)
    announce(remarks_on(document for corpus in (asked, *references) for document in corpus.documents))
    return docket, replace(ran, size=sum(len(problem.texts) for problem in docket.problems))

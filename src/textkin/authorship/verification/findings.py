"""Evidence as a table: a row for each text, with its ratio, its verdict and what would help."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textkin.authorship.verification.comparison import Measures
from textkin.authorship.verification.description import statement
from textkin.authorship.verification.evidence import DECISIVE, UNDECIDED, Evidence, strength
from textkin.core.arrays import Array
from textkin.core.wording import plural

FEW_IMPOSTERS = 4  # authors, or fewer
_AMPLE_WORDS, _AMPLE_WORKS, _AMPLE_IMPOSTERS = 5000, 5, 10


def nearness(measures: Measures) -> dict[str, Array]:
    """The two questions: is the text nearer to the candidate than to any imposter, and as near as their own works?"""
    return {
        "lead": measures.likeness - measures.rival,
        "relative_distance": np.exp(measures.distance - measures.own_distance),
    }


def findings(
    documents: Sequence[object], candidates: Sequence[str], evidence: Evidence, cautions: list[list[str]]
) -> pd.DataFrame:
    """`evidence` has one entry for each document."""
    ratios, verdicts, measures = evidence.log10_ratios, evidence.verdicts, evidence.measures
    is_bounded = ratios != evidence.unbounded
    texts = []
    for row, (document, candidate) in enumerate(zip(documents, candidates, strict=True)):
        doubt = next((doubt for doubt in evidence.doubts if doubt.applies[row]), None)
        few = [f"only {plural(measures.imposters[row], 'imposter')}"] * int(measures.imposters[row] <= FEW_IMPOSTERS)
        remedy = doubt.remedy if doubt else _remedies(measures, row)
        texts.append(
            {
                "caution": "; ".join([*([doubt.caution] if doubt else []), *few, *cautions[row]]),
                "would_help": remedy if verdicts[row] == UNDECIDED else "",
                "statement": statement(
                    document, candidate, ratios[row], is_bounded[row], doubt.caution if doubt else ""
                ),
            }
        )
    words = pd.DataFrame(texts)
    return pd.DataFrame(
        {
            "document": documents,
            "candidate": candidates,
            "score": 1 / (1 + 10.0**-ratios),  # the probability, if it was even beforehand
            "verdict": verdicts,
            "low": 1 / (1 + DECISIVE),
            "high": DECISIVE / (1 + DECISIVE),
            "caution": words["caution"].to_numpy(),
            "log10_lr": ratios,
            "strength": [strength(ratio) for ratio in ratios],
            **nearness(measures),
            "would_help": words["would_help"].to_numpy(),
            "statement": words["statement"].to_numpy(),
        }
    )


def _remedies(measures: Measures, row: int) -> str:
    wanting = {
        "a longer text": measures.words[row] < _AMPLE_WORDS,
        "more works by the candidate": measures.works[row] < _AMPLE_WORKS,
        "more imposters of the same genre and period": measures.imposters[row] < _AMPLE_IMPOSTERS,
    }
    return "; ".join(remedy for remedy, helps in wanting.items() if helps) or "evidence other than style"

"""The page's view of who wrote what."""

from dataclasses import replace

import pandas as pd

from textkin.authorship.attribute import attribute_case
from textkin.authorship.building import build_case
from textkin.authorship.case import Case
from textkin.authorship.description import method_of_case
from textkin.authorship.evaluate import evaluate_case
from textkin.authorship.verification.verify import verify
from textkin.charts import ratios, verdicts
from textkin.core.errors import TextkinError
from textkin.core.results import method_of
from textkin.core.settings import OF_MEANING
from textkin.counting.count import Texts
from textkin.counting.counts import Counts
from textkin.reporting.blocks import Block, View, block, table_of

_MOST_VERIFIED, _RANKED = 3, 3  # candidates


class Inquiry:
    def __init__(self, counts: Counts, label: str, unknown: Texts | None) -> None:
        if counts.recipe.preset_in_force == "meaning":  # which says nothing of authors
            counts = replace(counts, recipe=counts.recipe.without(["preset", *OF_MEANING]))
        self._counts, self._label, self._unknown = counts, label, unknown
        self.case: Case = build_case(counts, label, unknown, None, {}, or_unlabelled=True)
        self._ran = method_of_case(self.case)
        self.methods = [self._ran.paragraph]

    def view(self, with_evaluation: bool) -> View:
        blocks = [*self._verdicts(), *(self._evaluation() if with_evaluation else ())]
        study = "attribute" if len(self.case.questioned) else "evaluate"
        arguments = {"label": self._label, "unknown": self.case.unknown if len(self.case.questioned) else None}
        return View(blocks, replace(self._ran, study=study, arguments={n: v for n, v in arguments.items() if v}))

    def _verdicts(self) -> list[Block]:
        if not len(self.case.questioned):
            return []
        ranked = attribute_case(self.case, self._ran, top=_RANKED)
        table = ranked[ranked["rank"] == 1].drop(columns=["rank", "score"])
        others = ranked[ranked["rank"] > 1]
        rivals = (
            (others["candidate"] + others["probability"].map(" ({:.2f})".format)).groupby(others["document"]).agg(list)
        )
        table.insert(table.columns.get_loc("verdict") + 1, "next", table["document"].map(rivals))
        how = (
            "The probability assumes that a candidate wrote it, and the verdict does not. (+) marks a word that the "
            "text uses much, and (−) one that it avoids."
        )
        leaders = table["candidate"].value_counts().index
        if len(leaders) > _MOST_VERIFIED:
            how += f" The {_MOST_VERIFIED} candidates who are named most are verified below."
        shown = table if table["caution"].any() else table.drop(columns="caution")
        return [
            block("Questioned texts", how, shown),
            *(each for name in leaders[:_MOST_VERIFIED] for each in self._verification(name)),
        ]

    def _verification(self, candidate: str) -> list[Block]:
        title = f"Did {candidate} write them?" if len(self.case.questioned) > 1 else f"Did {candidate} write it?"
        try:
            table = verify(self._counts, self._label, candidate, self._unknown)
        except TextkinError as error:
            return [block(title, str(error))]
        self.methods.append(method_of(table).paragraph)
        how = (
            "A log10 ratio of 1 means that this style is ten times as likely from the candidate as from another author."
        )
        columns = ["document", "log10_lr", "strength", "verdict", "would_help", "caution"]
        chart = ratios.verification_chart(table)
        note = " ".join(chart.pop("title")["subtitle"])
        shown: pd.DataFrame = table[columns].loc[:, lambda own: (own != "").any()]
        return [block(title, how, shown), block(f"The evidence on {candidate}", note, figure=chart)]

    def _evaluation(self) -> list[Block]:
        case = replace(self.case, questioned=self.case.questioned[:0])
        try:
            found = evaluate_case(case, self._ran, 5 if len(case.known) <= 1000 else 3)
        except TextkinError as error:
            return [block("How well it works", str(error))]
        self.methods[0] = found.ran.paragraph
        low, high = found.accuracy_interval
        how = (
            f"With its own {case.labels.title} hidden, {found.accuracy:.1%} of the known texts get it back "
            f"({found.design}; 95% interval {low:.0%} to {high:.0%}). Errors lie off the diagonal."
        )
        drawn = {"figure": verdicts.confusion_cells(found), "csv": table_of(found.confusion)}
        each = (
            "Recall is the share of a label's texts that are found; precision, the share given to it that are its own."
        )
        return [
            block("How well it works", how, None, **(drawn if len(found.confusion) <= 100 else {})),
            block("Misattributed", "These known texts were given another label.", found.misattributed),
            block("Each label", each, found.table),
        ]

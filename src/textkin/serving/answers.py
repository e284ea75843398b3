"""The answer to each question that the live page can ask of a corpus."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.results import method_of
from textkin.counting.count import Texts
from textkin.counting.counts import Counts
from textkin.counting.row_texts import row_reader
from textkin.exploring.labels import labels_of
from textkin.nearness.nearest import nearest_rows
from textkin.nearness.neighbors import neighbors
from textkin.nearness.stability import survival
from textkin.reporting import details
from textkin.reporting.authors import Inquiry
from textkin.reporting.blocks import View, block
from textkin.reporting.contents import MOST_TEXTS
from textkin.reporting.marks import marked_texts
from textkin.reporting.report import report
from textkin.reporting.shared import shared_passages
from textkin.serving import search
from textkin.serving.session import Opened, choices

type Data = dict[str, Any]


class Answers:
    """Texts go by their rows, as in the offline page."""

    def __init__(self, opened: Opened) -> None:
        self._opened, self._contents = opened, opened.contents

    def to(self, question: str) -> Callable[..., object]:
        if question.startswith("_") or question == "to" or not hasattr(self, question):
            raise TextkinError(f"The page cannot ask for {question!r}.")
        return getattr(self, question)

    def corpus(self) -> Data:
        has_texts = self._contents.first.counts.origin is not None
        own = {"notes": self._opened.notes, "hasTexts": has_texts, "leftOut": [], "choices": choices()}
        corpus: Data = self._contents.corpus() | own
        corpus["views"].insert(-1, "ask")
        return corpus

    def about(self, space: str) -> Data:
        return self._contents.once((space, "about"), lambda: self._contents.about(space))

    def view(self, space: str, name: str) -> Data:
        return self._contents.view(space, name)

    def text(self, space: str, row: int) -> Data:
        own, rows, depth = self._contents.space(space), self._rows(row), self._contents.depth
        found, top = (
            nearest_rows(own, depth.neighbors, rows, other_texts=True),
            details.top_terms(own, rows, 2 * depth.words),
        )
        return {
            "neighbors": details.neighbor_lists(own, found, None)[0],
            "terms": top.lists(details.term_names(own))[0],
            "counts": list(details.counts_of(own, [(rows, top.terms)])[0].items()),
        }

    def stability(self, space: str, row: int) -> list[float] | None:
        """Apart from the text's other numbers, since it takes far longer."""
        own, rows, depth = self._contents.space(space), self._rows(row), self._contents.depth
        if len(own) > MOST_TEXTS:
            return None
        found = nearest_rows(own, depth.neighbors, rows, other_texts=True).rows
        return np.nan_to_num(survival(own, rows, found, depth.draws)[0]).round(2).tolist()

    def pair(self, space: str, row: int, other: int) -> Data:
        own, rows = self._contents.space(space), self._rows(row, other)
        found = details.pairs_of(own, rows[:1], rows[1:], self._contents.depth.words)
        terms = np.hstack([found.joins.terms, found.parts.terms])
        counts = [list(details.counts_of(own, [(rows[[side]], terms)])[0].items()) for side in (0, 1)]
        a, b = map(str, own.metadata.index[rows])
        ran = replace(own.ran, study="explain", arguments={"a": a, "b": b})
        return {
            "numbers": details.pair_lists(own, found)[0],
            "counts": counts,
            "command": self._contents.how_to_repeat(ran)["command"],
        }

    def reading(self, space: str, row: int, word: str | None) -> Data:
        counts = self._contents.space(space).counts
        row_reader(counts, "To show a text, textkin")  # which says why, if they have moved
        ((text, marks),) = marked_texts(counts, self._rows(row), [[word] if word else []])
        return {"text": text.decode(), "isWhole": True, "marks": marks[:, :2].tolist(), "count": len(marks)}

    def shared(self, row: int, other: int) -> list[list[object]]:
        rows = self._rows(*sorted([row, other]))
        texts = row_reader(self._contents.first.counts, "To find shared passages, textkin")(rows)
        found, _ = shared_passages(dict(zip(rows.tolist(), map(str.encode, texts), strict=True)), 1)
        return next(iter(found.values()), [])

    def holders(self, patterns: list[str]) -> list[int]:
        texts = self._contents.once("folded", lambda: search.folded_texts(self._contents.first.counts))
        return search.holders(texts, patterns)

    def query(self, space: str, text: str) -> Data:
        def view() -> View:
            table = neighbors(self._contents.space(space), text={"your text": text})
            ran = method_of(table)
            columns = [name for name in ("neighbor", "distance", "similarity", "percentile") if name in table]
            how = "The percentile is the percent of the corpus's pairs that are this close or closer."
            shown = table[columns].rename(columns={"neighbor": "document"})
            return View([block("Nearest to your text", how, shown)], replace(ran, arguments={"text": text}))

        return self._contents.finished(view, "Nearest to your text")

    def author(self, label: str, text: str | None, row: int | None, marked: str | None = None) -> Data:
        """Of a pasted text, of one of the corpus, or of all that are `marked` so in the column of authors."""

        def view() -> View:
            counts = self._contents.first.counts
            unknown: Texts
            if marked is not None:
                # By ids, since a label might be taken for a file's name.
                labels = labels_of(counts.metadata, label)
                unknown = _ids_of(counts, np.flatnonzero(labels.codes == labels.code(marked)))
            elif row is None:
                unknown = {"your text": "\n" * counts.recipe.skip_lines + (text or "")}
            else:
                unknown = _ids_of(counts, self._rows(row))
            return Inquiry(self._opened.of_authors, label, unknown).view(with_evaluation=False)

        return self._contents.finished(view, "Who wrote it?")

    def report(self, no_passages: bool) -> str:
        return report(
            self._opened.counts, title=self._contents.title, by=self._contents.by, no_passages=no_passages
        ).html

    def _rows(self, *rows: int) -> Array:
        if not all(isinstance(row, int) and 0 <= row < len(self._contents.first) for row in rows):
            raise TextkinError("There is no such text. Reload the page.")
        return np.array(rows, np.int64)


def _ids_of(counts: Counts, rows: Array) -> list[str]:
    facts = counts.metadata.iloc[rows]
    return list(dict.fromkeys(map(str, facts["parent"] if counts.recipe.chunk else facts.index)))

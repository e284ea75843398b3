"""`check`: what is in a corpus, and what may be wrong with it."""

from dataclasses import dataclass, replace
from typing import Any, Unpack, cast

import numpy as np
import pandas as pd

from textkin.borrowing.copies import INSIDE, NEAR_COPY
from textkin.borrowing.duplicates import copies_in
from textkin.core.arrays import dense
from textkin.core.door import door
from textkin.core.keywords import (
    CountingKeywords,
)
from textkin.core.method import Method
from textkin.core.notices import noticed, silenced
from textkin.core.results import labelled
from textkin.core.settings import CHUNKING, Stage
from textkin.core.wording import percent, plural
from textkin.counting.count import Texts, corpus_of, count_corpus, counted
from textkin.counting.counts import Counts
from textkin.exploring import suspicions
from textkin.reading.corpus import Corpus
from textkin.reading.documents import remarks_on
from textkin.reading.read import Readable, as_corpus
from textkin.reading.remarks import Remark

_ROWS_SHOWN = 200
SHORT_TOKENS, SHORT_SHARE = 20, 0.02  # very short: under this many tokens, or this share of the median


@dataclass(frozen=True, repr=False)
class Checkup:
    summary: dict[str, Any]
    documents: pd.DataFrame  # document, tokens, types, format, encoding
    findings: pd.DataFrame  # finding, document, detail
    ran: Method
    notices: tuple[str, ...]

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": self.findings, "documents": self.documents}

    def _repr_html_(self) -> str:
        facts = ", ".join(f"{name} {value:,.0f}" for name, value in self.summary.items() if not isinstance(value, dict))
        found = (
            self.findings.to_html(index=False, max_rows=_ROWS_SHOWN)
            if len(self.findings)
            else "<p>Nothing looks wrong.</p>"
        )
        return f"<p>{facts}</p>{found}"

    def __repr__(self) -> str:
        return f"<Checkup {self.summary}; {plural(len(self.findings), 'finding')}>"


@door(Stage.COUNTING)
def check(source: Texts, **settings: Unpack[CountingKeywords]) -> Checkup:
    """Sizes and encodings, all that reading guessed or left out, and the texts, names and years that look wrong.

    Args:
        source: Anything that `count` takes. A file that cannot be read is listed, and stops nothing.

    Example:
        >>> tk.check({"a": "the same words", "b": "the same words"}).findings.values.tolist()
        [['duplicate', 'b', 'the same as a']]
    """
    with silenced():  # the findings say it all
        counts = counted(source, settings)
        if counts is None:
            forgiving = {} if isinstance(source, Corpus) else {"skip_bad": True}
            corpus = as_corpus(cast(Readable, source), {**forgiving, **settings})
        else:
            corpus = corpus_of(counts, {}, "check") if counts.corpus else Corpus(counts.metadata, counts.recipe)
    ran = corpus.ran.using(corpus.recipe, Stage.COUNTING) if counts is None else counts.ran
    if corpus.documents:
        ran = ran.without(dict.fromkeys(CHUNKING, "check looks at whole texts"))
    if counts is None and "skip_bad" not in settings:  # so that its recipe makes no other run pass over a file
        ran = replace(ran, named={name: value for name, value in ran.named.items() if name != "skip_bad"})
    ran = ran.finished("check")
    with silenced():
        if counts is None or (counts.recipe.chunk and corpus.documents):
            counts = count_corpus(replace(corpus, recipe=corpus.recipe.without(CHUNKING)))
        summary, documents, findings = _examine(corpus, counts)
    ran = replace(ran, size=len(counts))
    return Checkup(summary, labelled(documents, ran), labelled(findings, ran), ran, noticed())


def _examine(corpus: Corpus, counts: Counts) -> tuple[dict[str, Any], pd.DataFrame, pd.DataFrame]:
    remarks, ids = list(corpus.remarks), corpus.ids
    documents = pd.DataFrame({"document": ids})
    summary: dict[str, Any] = {"documents": len(ids)}
    if (lengths := counts.token_counts) is None:
        summary["columns"] = len(counts.terms)
        remarks += _duplicates(ids, {row: values.tobytes() for row, values in enumerate(dense(counts.matrix))})
    else:
        documents = documents.assign(
            tokens=lengths,
            types=np.diff(counts.matrix.indptr),
            format=[each.format.name if not isinstance(each.source, str) else None for each in corpus.documents]
            or None,
            encoding=[each.encoding for each in corpus.documents] or None,
        )
        summary |= {
            "tokens": int(lengths.sum()),
            "types": len(counts.terms),
            "shortest": int(lengths.min()),
            "median": float(np.median(lengths)),
            "longest": int(lengths.max()),
            "formats": documents["format"].value_counts().to_dict(),
            "encodings": documents["encoding"].value_counts().to_dict(),
        }
        short = max(min(SHORT_TOKENS, summary["median"] / 2), SHORT_SHARE * summary["median"])
        remarks += [
            Remark("very short" if length else "empty", id, plural(length, "token"))
            for id, length in zip(ids, lengths.tolist(), strict=True)
            if length < short or not length
        ]
        remarks += remarks_on(corpus.documents)
        remarks += [
            *_copies(corpus, counts),
            *suspicions.of_words(counts),
            *suspicions.of_garbled(counts, corpus.documents),
        ]
    remarks += suspicions.of_metadata(counts.metadata)
    remarks.sort(key=lambda remark: remark.kind == "no text")  # a catalog may have hundreds of rows to spare
    return summary, documents, pd.DataFrame(remarks, columns=["finding", "document", "detail"])


def _copies(corpus: Corpus, counts: Counts) -> list[Remark]:
    if counts.recipe.features == "tags" or not corpus.documents:
        return []
    links, ids, remarks = copies_in(corpus).links.drop_duplicates("text").sort_values("text"), corpus.ids, []
    for text, other, similarity, relation in links[["text", "other", "similarity", "relation"]].values.tolist():
        if relation == INSIDE:
            remarks.append(Remark("inside another", ids[text], f"{percent(similarity)} of it is in {ids[other]}"))
        elif relation == NEAR_COPY:
            detail = f"shares {percent(similarity)} of its words with {ids[other]}"
            remarks.append(Remark("near duplicate", ids[text], detail))
        else:
            remarks.append(Remark("duplicate", ids[text], f"the same as {ids[other]}"))
    return sorted(remarks, key=lambda remark: remark.kind != "duplicate")


def _duplicates(ids: list[Any], digests: dict[int, bytes]) -> list[Remark]:
    first: dict[bytes, int] = {}
    originals = {row: first.setdefault(digest, row) for row, digest in digests.items()}
    return [Remark("duplicate", ids[row], f"the same as {ids[own]}") for row, own in originals.items() if own != row]

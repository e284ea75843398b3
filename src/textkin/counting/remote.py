"""Count on a cluster: each worker runs the local count on a share of the documents."""

import operator
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from textkin.core.cluster import Cluster
from textkin.core.errors import TextkinError
from textkin.core.recipe import Recipe
from textkin.counting.counts import Counts
from textkin.counting.stack import stack
from textkin.counting.wordlists import with_lists_inside
from textkin.reading.corpus import Corpus, id_index
from textkin.reading.documents import Document, batches
from textkin.reading.files import File

_LARGEST_SHARE = 2**27  # bytes


def count_on_cluster(corpus: Corpus, count: Callable[[Corpus], Counts]) -> Counts:
    """The result has only the metadata that chunking adds."""
    cluster = Cluster(corpus.recipe.scheduler)
    recipe = replace(with_lists_inside(corpus.recipe), scheduler=None, metadata=None, threads=1)
    size = sum(document.size + 1 for document in corpus.documents)
    shares = batches(corpus.documents, min(size // (4 * cluster.threads) + 1, _LARGEST_SHARE))
    pieces = [
        partial(_count_share, count, recipe),
        *([_portable(document, recipe) for document in share] for share in shares),
    ]
    results = dict(cluster.run(operator.call, pieces, [(0, number + 1) for number in range(len(shares))], "Counting"))
    for number, share in enumerate(shares):
        for document, noted in zip(share, results[0, number + 1][1], strict=True):
            document.fields, document.encoding, document.notes = noted
    return stack([results[task][0] for task in sorted(results)])


def _portable(document: Document, recipe: Recipe) -> Document:
    """A file goes by its path; what lies in an archive goes whole."""
    source = document.source
    if isinstance(source, File):
        source = source.in_memory() if source.opener else replace(source, path=os.path.abspath(source.path))
    return replace(document, source=source, reading=recipe.reading)


def _count_share(
    count: Callable[[Corpus], Counts], recipe: Recipe, documents: list[Document]
) -> tuple[Counts, list[Any]]:
    for file in (each.source for each in documents if isinstance(each.source, File) and not each.source.opener):
        if not os.path.isfile(file.path) or os.path.getsize(file.path) != file.size:
            raise TextkinError(f"{file.path} is missing, or is another file.")
    numbered = pd.DataFrame(index=id_index([str(number) for number in np.arange(len(documents))]))
    counts = count(Corpus(numbered, recipe, documents))
    bare = replace(counts, metadata=counts.metadata[["chunk"] if counts.recipe.chunk else []], origin=None)
    return bare, [(each.fields, each.encoding, each.notes) for each in documents]

"""stylo's table_with_frequencies.txt and wordlist.txt."""

from typing import BinaryIO

import numpy as np
from scipy import sparse

from textkin.core.arrays import Array, dense_row
from textkin.counting.counts import Counts


def write_frequencies(counts: Counts, stream: BinaryIO) -> None:
    """Words in rows, most frequent first, in percent of each whole text."""
    stream.write((" ".join(map(_quoted, counts.ids)) + "\n").encode(errors="replace"))
    by_term, lengths = sparse.csr_array(counts.matrix.T), np.maximum((counts.whole or counts).lengths, 1)
    for column in _ranked(counts):
        values = dense_row(by_term, column) if counts.is_table else 100 * dense_row(by_term, column) / lengths
        numbers = " ".join([f"{value:.15g}" for value in values.tolist()])
        stream.write(f"{_quoted(_spelled(counts.terms[column]))} {numbers}\n".encode(errors="replace"))


def write_wordlist(counts: Counts, stream: BinaryIO) -> None:
    words = "".join(_spelled(counts.terms[column]) + "\n" for column in _ranked(counts))
    stream.write(f"# textkin word list: most frequent first. Delete a word, or put # before it.\n\n{words}".encode())


def _ranked(counts: Counts) -> Array:
    return np.arange(len(counts.terms)) if counts.is_table else np.argsort(-counts.matrix.sum(axis=0), kind="stable")


def _spelled(term: object) -> str:
    return str(term).replace("'", "^") if len(str(term)) > 1 else str(term)


def _quoted(name: object) -> str:
    return '"' + str(name).replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'

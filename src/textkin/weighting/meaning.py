"""The encoders of the meaning preset: a model's vectors of passages or of words, and the user's own."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from textkin.core.arrays import Array, Matrix, unit_rows
from textkin.core.blocks import slices
from textkin.core.errors import TextkinError
from textkin.core.inputs import file_name
from textkin.core.method import Method
from textkin.core.settings import CHUNKING, Stage, names_of
from textkin.core.weights import Weight
from textkin.core.wording import option
from textkin.counting.counts import Counts
from textkin.counting.embed import text_vectors, with_given_vectors, word_vectors
from textkin.counting.selection import unknown_columns
from textkin.counting.vectors import Vectors
from textkin.embedding.embedder import PASSAGE_TOKENS, Embedder
from textkin.embedding.hub import is_folder
from textkin.reading.grid import find_name
from textkin.weighting.encoders import Encoder, Projection, dimension_names
from textkin.weighting.scaling import Scaling

_WORDS_A_BLOCK = 2**14
_FEW_TEXTS = 50  # whose idf cannot show that a word is common everywhere
_HALVED_AT = 0.01  # of all tokens: the smooth inverse frequency of Arora, Liang and Ma (2017)


@dataclass(frozen=True, eq=False)
class VectorEncoder(Encoder):
    """A text has a vector as a whole. The `terms` are its dimensions, which say nothing to a reader."""

    embedder: Embedder | None  # None for the user's own vectors
    column: str  # that held those

    needs_shared_term = False

    @classmethod
    def of(cls, vectors: Vectors) -> VectorEncoder:
        # A model gives any two texts much in common. What the user's own vectors share is the user's business.
        weight = Weight("vectors", "count", centers=vectors.embedder is not None)
        names = dimension_names(vectors.matrix.shape[1])
        return cls(names, Scaling(weight, is_table=True), vectors.embedder, vectors.column or "")

    def locate(self, counts: Counts) -> Array:
        return np.full(len(self.terms), -1)

    def weigh(self, counts: Counts, columns: Array) -> Matrix:
        held = counts.vectors
        if self.embedder:
            is_fit = held is not None and held.embedder == self.embedder and held.words is None
            return text_vectors(counts, self.embedder, held if is_fit else None).astype(np.float64)
        if find_name(self.column, [*counts.metadata.columns, held and held.column]) is None:
            raise TextkinError(
                f"The texts are compared by your own vectors, and the new ones have none. Give a table with the column "
                f"{self.column}, or compare words: leave out {option('vector_column')}, or with an index give "
                f"{option('preset', 'topic')}."
            )
        held = with_given_vectors(counts, self.column).vectors
        assert held is not None
        if held.matrix.shape[1] != len(self.terms):
            raise TextkinError(
                f"The new vectors have {held.matrix.shape[1]:,} numbers, and not {len(self.terms):,}. "
                "Make them all with one model."
            )
        return held.matrix.astype(np.float64)

    def describe(self, method: Method) -> Method:
        kept = {"features", *CHUNKING, *(("tokens", "token_pattern") if "chunk" in method.used else ())}
        of_words = [*(set(names_of(Stage.COUNTING, Stage.SELECTING)) - kept), "weight", "lsa", "lsa_unscaled"]
        if self.embedder is None:
            why = f"{option('vector_column')} gives the vectors"
            method = method.without(dict.fromkeys([*of_words, "model", "revision", "embed"], why)).untokenized()
            given = f"{len(self.terms):,} given numbers, from the column {self.column}"
            return method.then(f"Each text was described by {given}.", summary="given vectors")
        method = method.without(dict.fromkeys(of_words, "the model reads the texts as they are")).untokenized()
        return method.then(
            f"Each text was embedded whole by {_cited(self.embedder)}. One too long for the model was cut into "
            f"passages of at most {PASSAGE_TOKENS} tokens, whose vectors were averaged by their length.",
            summary=f"passages embedded by {file_name(self.embedder.name)}",
        )


@dataclass(frozen=True, eq=False)
class WordVectorEncoder(Projection):
    """A text is the sum of its words' vectors, by their weights, so that a score still splits into words."""

    embedder: Embedder
    whitening: Whitening
    damps_frequent_words: bool

    @classmethod
    def of(cls, inner: Encoder, counts: Counts, columns: Array, vectors: Array, embedder: Embedder) -> Self:
        whitening = Whitening.of(vectors)
        loadings = whitening.apply(vectors)
        if damps := len(counts) < _FEW_TEXTS:
            shares = counts.matrix.sum(axis=0)[columns] / counts.lengths.sum()
            loadings *= (_HALVED_AT / (_HALVED_AT + shares))[:, None]
        factors = np.ones(loadings.shape[1])
        return cls(inner.terms, inner.scaling, inner, loadings, factors, embedder, whitening, damps)

    def place(self, counts: Counts, weights: Matrix) -> Matrix:
        """The words that no known text has count too: they may be of another language."""
        known = self.locate(counts)
        is_new = np.ones(len(counts.terms), bool)
        is_new[known[known >= 0]] = False
        if not len(new := unknown_columns(counts, is_new, counts.recipe.selecting)):
            return self.project(weights)
        weights = self.weigh(counts, np.append(known, new))
        vectors = word_vectors([counts.terms[column] for column in new], self.embedder, counts.recipe.running)
        return self.project(weights[:, : len(known)]) + weights[:, len(known) :] @ self.whitening.apply(vectors)

    def describe(self, method: Method) -> Method:
        method = self.inner.describe(method).without(dict.fromkeys(["lsa", "lsa_unscaled"], "the model has dimensions"))
        damped = ", with the most frequent words turned down" if self.damps_frequent_words else ""
        return method.then(
            f"Each distinct word was embedded alone by {_cited(self.embedder)}. These vectors were whitened, and "
            f"summed for each text by the words' weights{damped}.",
            summary=f"words embedded one by one by {file_name(self.embedder.name)}",
        )


@dataclass(frozen=True)
class Whitening:
    """Lone words differ most in form: their ending, their script. Evening out the directions lets the sense show."""

    mean: Array
    matrix: Array
    offset: float  # centering gives any two of n words a cosine of −1/n, which adds up in texts; this takes it back

    @classmethod
    def of(cls, vectors: Array) -> Whitening:
        mean, (words, dimensions) = vectors.mean(axis=0, dtype=np.float64), vectors.shape
        blocks = (vectors[part] - mean for part in slices(words, _WORDS_A_BLOCK))
        variances, directions = np.linalg.eigh(sum(block.T @ block for block in blocks) / words)
        # Of a few words, a full whitening would leave each like no other.
        variances += max(variances.mean() * dimensions / words, 1e-12)
        return cls(mean, directions / np.sqrt(variances) @ directions.T, (words * dimensions) ** -0.5)

    def apply(self, vectors: Array) -> Array:
        whitened = np.empty(vectors.shape)
        for part in slices(len(vectors), _WORDS_A_BLOCK):
            whitened[part] = unit_rows((vectors[part] - self.mean) @ self.matrix) + self.offset
        return whitened


def pinned(vectors: Vectors) -> dict[str, Any]:
    """The settings that give these vectors again."""
    if vectors.embedder is None:
        return {}
    return {"model": vectors.embedder.name, "revision": vectors.embedder.revision, "embed": vectors.unit}


def _cited(embedder: Embedder) -> str:
    name = file_name(embedder.name) if is_folder(embedder.name) else embedder.name
    return f"the model {name} (revision {embedder.revision[:7]})"

"""The fast path: texts become a stream of term numbers. The word rules run once for each distinct piece."""

from dataclasses import dataclass

import numpy as np

from textkin.core.arrays import Array
from textkin.core.jit import kernel
from textkin.core.settings import Counting
from textkin.tokenizing import pieces
from textkin.tokenizing.characters import Characters
from textkin.tokenizing.lexicon import FLAG_BITS, IS_CAPITALIZED, IS_COUNTED, IS_WORD, Lexicon
from textkin.tokenizing.strings import StringTable, grown, joined
from textkin.tokenizing.tokenizers import Spans, stays_between_spaces

# In unspaced scripts nearly every piece is new, and remembering them all would hold the whole corpus.
_PIECE_MEMORY = 2**25


@dataclass
class Stream:
    """The counted tokens of some texts in order, and the pieces they came from. A row is a text or a passage."""

    terms: Array
    capitals: Array
    rows_per_text: Array
    row_edges: Array  # each row's first token, and the one after its last
    word_edges: Array  # each text's first word, counted or not, and the number of all
    text_edges: Array  # each text's first byte
    pieces: Array
    piece_starts: Array


class Streamer:
    """Remembers the pieces already met. For one thread at a time."""

    def __init__(self, rules: Counting, stop_words: frozenset[str] = frozenset()) -> None:
        self.rules = rules
        self.lexicon = Lexicon(rules, stop_words)
        self._forget_pieces()

    def stream(self, texts: list[bytes]) -> Stream:
        if self._pieces.offsets[self._pieces.size] > _PIECE_MEMORY:
            self._forget_pieces()
        data = joined(texts)
        text_edges = np.cumsum([0, *(len(text) + 1 for text in texts)])
        starts, ends = self._cut(data, text_edges)
        known = self._pieces.size
        numbers = self._pieces.number(data, starts, ends)
        if known < self._pieces.size:
            characters = Characters(self._pieces.text(known), self.rules)
            self._learn_pieces(known, characters, *self.lexicon.tokens(characters))
        terms, capitals, term_edges, word_starts, word_edges = _expand(
            numbers, np.searchsorted(starts, text_edges), self._token_edges, self._tokens, self._sole_tokens
        )
        rows_per_text, row_edges = rows_of(term_edges, word_starts, word_edges, self.rules)
        if self.rules.features == "chars" and len(terms):  # the space after a row's last word is not part of it
            row_edges[:, 1] -= (terms[row_edges[:, 1] - 1] == self.lexicon.space) & (row_edges[:, 1] > row_edges[:, 0])
        return Stream(terms, capitals, rows_per_text, row_edges, word_edges, text_edges, numbers, starts)

    def _cut(self, data: Array, text_edges: Array) -> Spans:
        rules = self.rules
        if rules.token_pattern and not stays_between_spaces(rules.token_pattern):
            return text_edges[:-1], text_edges[1:] - 1
        only_spaces = rules.features == "chars" or rules.tokens == "whitespace" or rules.token_pattern
        return pieces.cut(data, *pieces.cuts(not only_spaces, rules.punctuation))

    def _forget_pieces(self) -> None:
        self._pieces = StringTable()
        self._token_edges = np.zeros(1, np.int64)  # piece i has the tokens from edge i to edge i + 1
        self._tokens = np.zeros(1, np.int32)
        self._sole_tokens = np.zeros(1, np.int32)  # of each piece; −1 if it has none or several

    def _learn_pieces(self, first: int, characters: Characters, tokens: Array, spans: Spans) -> None:
        used = self._token_edges[first]
        self._tokens = grown(self._tokens, used + len(tokens))
        self._tokens[used : used + len(tokens)] = tokens
        ends = np.searchsorted(spans[0], characters.piece_ends, "right")
        self._token_edges = grown(self._token_edges, self._pieces.size + 1)
        self._token_edges[first + 1 : self._pieces.size + 1] = used + ends
        self._sole_tokens = grown(self._sole_tokens, self._pieces.size)
        lasts = self._tokens.take(used + ends - 1, mode="clip")
        self._sole_tokens[first : self._pieces.size] = np.where(np.diff(ends, prepend=0) == 1, lasts, -1)


def rows_of(text_edges: Array, word_starts: Array, word_edges: Array, rules: Counting) -> tuple[Array, Array]:
    """The rows of each text, and where each starts and ends, in the unit of `text_edges` and `word_starts`.

    This is the one place that cuts passages. A remainder under half the size joins the passage before it.
    """
    if not (size := rules.chunk):
        return np.ones(len(text_edges) - 1, np.int64), np.column_stack([text_edges[:-1], text_edges[1:]])
    per_text = np.maximum((np.diff(word_edges) + (0 if rules.drop_remainder else size // 2)) // size, 1)
    text = np.repeat(np.arange(len(per_text)), per_text)
    place = np.arange(len(text)) - (per_text.cumsum() - per_text)[text]
    first = word_edges[text] + place * size
    is_last = first + size >= word_edges[text + 1] if rules.drop_remainder else place == per_text[text] - 1
    starts = np.where(place == 0, text_edges[text], word_starts[first])
    ends = np.where(is_last, text_edges[text + 1], word_starts.take(first + size, mode="clip"))
    return per_text, np.column_stack([starts, ends])


@kernel
def _expand(
    numbers: Array, text_edges: Array, token_edges: Array, tokens: Array, sole_tokens: Array
) -> tuple[Array, Array, Array, Array, Array]:
    """Replace each piece by its tokens.

    Returns the counted terms, which of them had a capital, and each text's edges among them; then the
    place among them at which each word starts, and each text's edges among the words.
    """
    sole = np.empty(len(numbers), np.int32)
    for place in range(len(numbers)):  # in a loop of its own, the cache misses overlap
        sole[place] = sole_tokens[np.uint32(numbers[place])]
    most = 1 + len(numbers)
    for place in range(len(numbers)):
        if sole[place] < 0:
            most += token_edges[np.uint32(numbers[place] + 1)] - token_edges[np.uint32(numbers[place])]
    terms = np.empty(most, np.int32)
    capitals = np.empty(most, np.uint8)
    word_starts = np.empty(most, np.int64)
    term_edges = np.empty(len(text_edges), np.int64)
    word_edges = np.empty(len(text_edges), np.int64)
    term_edges[0] = word_edges[0] = counted = words = 0
    for text in range(1, len(text_edges)):
        for piece in range(np.uint64(text_edges[text - 1]), np.uint64(text_edges[text])):
            at, end = 0, 1
            if sole[piece] < 0:
                at, end = token_edges[np.uint32(numbers[piece])], token_edges[np.uint32(numbers[piece] + 1)]
            while at < end:
                token = tokens[np.uint64(at)] if sole[piece] < 0 else sole[piece]
                terms[np.uint64(counted)] = token >> FLAG_BITS
                capitals[np.uint64(counted)] = token & IS_CAPITALIZED
                word_starts[np.uint64(words)] = counted
                counted += token & IS_COUNTED != 0
                words += token & IS_WORD != 0
                at += 1
        term_edges[text], word_edges[text] = counted, words
    return terms[:counted], capitals[:counted], term_edges, word_starts, word_edges

"""Find a word, a phrase or a pattern among Tokens."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import regex

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.settings import Counting
from textkin.core.wording import option
from textkin.tokenizing.characters import APOSTROPHES
from textkin.tokenizing.dress import undressed
from textkin.tokenizing.lexicon import Lexicon
from textkin.tokenizing.strings import StringTable
from textkin.tokenizing.tokens import Tokenizer, Tokens
from textkin.tokenizing.unspaced import WIDE_WILDCARDS, Unspaced, Word, in_any_words, is_unspaced

_PATIENCE = 2  # seconds for one word, past which a pattern has run away
_WORDS_IN_A_STAR = 20  # at most, in a script without spaces
_ANY_LETTERS, _ONE_LETTER = "aqzqzq", "eqzqzq"  # in no word of any language
type Slot = Word | Unspaced  # one word of a phrase, as it was typed


class Hits(NamedTuple):
    tokens: Tokens
    terms: StringTable
    names: Sequence[str | None]  # each row's id, or None if it is not looked in
    firsts: Array  # each hit's first token,
    lasts: Array  # its last,
    rows: Array  # and its row


class Finder(Tokenizer):
    """A tokenizer that knows what is looked for. For one thread at a time."""

    def __init__(self, rules: Counting, stop_words: frozenset[str], term: str, is_regex: bool) -> None:
        super().__init__(rules, stop_words)
        if is_regex and rules.features == "chars":
            raise TextkinError(f"{option('regex')} matches words. Leave out {option('features', 'chars')}.")
        self._phrases = [
            phrase
            for typed in (_alternatives(term) if is_regex and " " in term else [term])
            for phrase in self._read(typed, is_regex)
        ]
        self.has_patterns = not all(isinstance(slot, str) for phrase in self._phrases for slot in phrase)
        is_of_words = rules.features == "words" and stop_words and not is_regex
        self.stop_words_typed = [word for word in term.split() if is_of_words and not self._slots(word, False)]
        self._matches: dict[Word, Array] = {}  # for each pattern, whether each term so far matches it

    def _read(self, term: str, is_regex: bool) -> list[Sequence[Slot]]:
        slots: list[Slot] = [slot for word in term.split() for slot in self._slots(word, is_regex)]
        is_plain = all(isinstance(slot, str) for slot in slots)
        if is_plain:  # a token pattern or a character n-gram may hold spaces
            slots = list(self.tokens_of_query(term))
        if not slots:
            raise TextkinError(
                f"{term!r} is not counted with these settings. Check {option('stop_words')} and "
                f"{option('punctuation')}."
            )
        # A stem or lemma as textkin prints it may change if it is reduced again, so both forms are looked for.
        return [slots, term.split()] if is_plain and (self.rules.stem or self.rules.lemmas) else [slots]

    def _slots(self, word: str, is_regex: bool) -> Sequence[Slot]:
        if is_regex:
            try:
                return [regex.compile(self._as_counted(word), 0 if self.rules.keep_case else regex.IGNORECASE)]
            except regex.error as error:
                advice = "Each word must be one by itself, so write a phrase out, as in old king|the sea."
                raise TextkinError(
                    f"{word!r} is not a valid regular expression: {error}. {advice if '(' in word else 'Mend it.'}"
                ) from None
        word = word.translate(WIDE_WILDCARDS) if is_unspaced(word) else word
        has_letters = regex.search(r"\w", word) or (word == "*" and not self.rules.punctuation)
        if self.rules.features != "words" or not regex.search(r"[*?]", word) or not has_letters:
            return self.tokens_of_query(word)
        plain = Lexicon(replace(self.rules, stem=False, lemmas=False, spelling=None, mask=None, drop_numbers=False))
        if is_unspaced(word):
            return [in_any_words(word, plain)]
        # With letters in place of the wildcards, the word rules cut l'a* as they cut l'amour.
        (parts,) = plain.analyze([regex.sub(r"\*+", _ANY_LETTERS, word).replace("?", _ONE_LETTER)])
        slots: list[Slot] = []
        for part in parts:
            pattern = regex.escape(part).replace(_ANY_LETTERS, ".*").replace(_ONE_LETTER, ".")
            slots += self.tokens_of_query(part) if pattern == regex.escape(part) else [regex.compile(pattern)]
        return slots

    def _as_counted(self, pattern: str) -> str:
        """A regular expression with its letters in the plain form that terms have, as oe for œ."""
        if not self.rules.refines_words:
            return pattern
        letters = r"\\[pPN]\{[^}]*\}|\\.|(\w)"
        pattern = pattern.translate(dict.fromkeys(map(ord, APOSTROPHES), "'"))
        return regex.sub(
            letters, lambda found: undressed(found[1] + "\0", self.rules.language)[0] if found[1] else found[0], pattern
        )

    def hits(self, tokens: Tokens, names: Sequence[str | None]) -> Hits:
        found = [self._find(tokens, phrase) for phrase in self._phrases]
        firsts, lasts, rows = (np.concatenate(each) for each in zip(*found, strict=True))
        kept = np.unique(firsts, return_index=True)[1]
        kept = kept[np.array([name is not None for name in names])[rows[kept]]]
        return Hits(tokens, self.lexicon.terms, names, firsts[kept], lasts[kept], rows[kept])

    def _find(self, tokens: Tokens, phrase: Sequence[Slot]) -> tuple[Array, Array, Array]:
        firsts = ends = np.arange(len(tokens.terms))
        for slot in phrase:
            if isinstance(slot, Unspaced):
                firsts, ends = self._past_letters(tokens, slot, firsts, ends)
            else:
                firsts, ends = self._past_word(tokens, slot, firsts, ends)
        rows = np.searchsorted(tokens.row_edges[:, 0], firsts, "right") - 1
        is_inside = ends <= tokens.row_edges[rows, 1]
        return firsts[is_inside], ends[is_inside] - 1, rows[is_inside]

    def _past_word(self, tokens: Tokens, word: Word, firsts: Array, ends: Array) -> tuple[Array, Array]:
        """Those of the runs of tokens that go on with this word, each one token longer."""
        kept = np.flatnonzero(self._fits(word, tokens.terms.take(ends, mode="clip")))
        kept = kept[ends[kept] < len(tokens.terms)]
        return firsts[kept], ends[kept] + 1

    def _past_letters(self, tokens: Tokens, slot: Unspaced, firsts: Array, ends: Array) -> tuple[Array, Array]:
        """The same for these letters, in any words that have nothing between them."""
        touches_next = np.append(tokens.ends[:-1] == tokens.starts[1:], False)
        reached = [(firsts, ends)]
        for end in range(1, slot.length + 1):
            found = [self._past_word(tokens, slot.words[start, end], *reached[start]) for start in range(end)]
            firsts, ends = np.unique(np.hstack(found), axis=1)
            goes_on = touches_next[ends - 1]
            runs = [np.array([firsts[goes_on], ends[goes_on]])]
            for _ in range(_WORDS_IN_A_STAR if end in slot.stars else 0):
                runs.append(runs[-1][:, touches_next[runs[-1][1]]] + [[0], [1]])
            reached.append(tuple(np.hstack(runs)))
        return firsts, ends

    def _fits(self, slot: Word, terms: Array) -> Array:
        if isinstance(slot, str):
            return terms == self.numbers([slot])[0]
        known, table = self._matches.get(slot, np.zeros(0, bool)), self.lexicon.terms
        try:
            new = [slot.fullmatch(term, timeout=_PATIENCE) for term in table.strings(np.arange(len(known), table.size))]
        except TimeoutError:
            raise TextkinError(f"The pattern {slot.pattern!r} takes too long to match. Simplify it.") from None
        self._matches[slot] = np.append(known, np.array([each is not None for each in new], bool))
        return self._matches[slot][terms]


def _alternatives(pattern: str) -> list[str]:
    """The phrases between its outermost bars, as in king|new york."""
    cuts, depth = [-1], 0
    for mark in regex.finditer(r"\\.|\[\^?\]?(?:\\.|[^]])*\]|[()|]", pattern):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "|" and not depth:
            cuts.append(mark.start())
    phrases = [pattern[start + 1 : end] for start, end in pairwise([*cuts, len(pattern)])]
    return [phrase for phrase in phrases if phrase.strip()] or [pattern]

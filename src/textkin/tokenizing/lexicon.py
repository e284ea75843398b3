"""The word rules, from normalization to stems: pieces of text in, numbered terms out."""

import re
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
import Stemmer

from textkin.core.arrays import Array
from textkin.core.errors import TextkinError
from textkin.core.languages import LANGUAGES, language_code
from textkin.core.settings import Counting
from textkin.core.wording import listing, option
from textkin.tokenizing import tokenizers
from textkin.tokenizing.characters import CAPITAL, DIGIT, LETTER, SPACE, Characters, lower
from textkin.tokenizing.dress import is_dressed, undressed
from textkin.tokenizing.strings import StringTable, grown, joined

if TYPE_CHECKING:
    from textkin.tokenizing.lemmas import Lemmatizer

# A token is its term's number, shifted left over these flags.
IS_CAPITALIZED, IS_WORD, IS_COUNTED = 1, 2, 4
FLAG_BITS = 3


class Lexicon:
    """Applies the word rules, and numbers the terms that come out. For one thread at a time."""

    def __init__(self, rules: Counting, stop_words: frozenset[str] = frozenset()) -> None:
        self.rules = rules
        self.terms = StringTable()
        self._stop_words = stop_words
        self._stemmer = _stemmer(rules) if rules.stem else None
        self._lemmatizer = _lemmatizer(rules) if rules.lemmas else None
        self._spelling = _spelling(rules)
        self._forms = StringTable()  # words as they are before stop lists and stemming
        self._term_of_form = np.zeros(0, np.int32)  # −1 for a stop word

    def tokens(self, characters: Characters) -> tuple[Array, tokenizers.Spans]:
        """The tokens of some pieces, and where each starts and ends in their normalized text."""
        find = self._character_tokens if self.rules.features == "chars" else self._word_tokens
        starts, ends, tokens = find(characters)
        return tokens, (starts, ends)

    def analyze(self, entries: list[str]) -> list[list[str]]:
        """The terms of each entry of a word list."""
        if not entries:
            return []
        characters = Characters("".join(entry.replace("\0", " ") + "\0" for entry in entries), self.rules)
        tokens, (starts, _) = self.tokens(characters)
        ends = np.searchsorted(starts, characters.piece_ends, "right")
        counted = tokens & IS_COUNTED != 0
        terms = self.terms.strings(tokens[counted] >> FLAG_BITS)
        edges = np.append(0, counted.cumsum())[np.append(0, ends)].tolist()
        return [terms[start:end] for start, end in pairwise(edges)]

    def _word_tokens(self, characters: Characters) -> tuple[Array, Array, Array]:
        starts, ends = tokenizers.words(characters, self.rules)
        flags = np.full(len(starts), IS_WORD | IS_COUNTED, np.int32)
        flags[_capitalized(characters, starts, ends)] |= IS_CAPITALIZED
        if self.rules.drop_numbers:
            has_digit, has_letter = (characters.any_within(kind, starts, ends) for kind in (DIGIT, LETTER))
            flags[has_digit & ~has_letter | characters.are(DIGIT)[starts]] &= ~IS_COUNTED
        if self.rules.punctuation:
            marks = tokenizers.punctuation(characters, (starts, ends))
            places = np.searchsorted(starts, marks[0])
            starts, ends = np.insert(starts, places, marks[0]), np.insert(ends, places, marks[1])
            flags = np.insert(flags, places, IS_COUNTED)
        has_rules = self._stemmer or self._lemmatizer or self._spelling or self._stop_words
        if has_rules or (self.rules.refines_words and is_dressed(characters.text, self.rules.language)):
            known = self._forms.size
            forms = _number(self._forms, self._cased(characters), starts, ends)
            self._learn_forms(known)
            terms = self._term_of_form[forms]
            flags[terms < 0] &= ~IS_COUNTED
        else:
            terms = _number(self.terms, self._cased(characters), starts, ends)
        if self.rules.mask:
            small, capital = self.terms.number_strings(["x", "X" if self.rules.keep_case else "x"])
            is_long = (ends - starts >= self.rules.mask) & characters.are(LETTER)[starts]
            terms[is_long] = np.where(flags[is_long] & IS_CAPITALIZED, capital, small)
        return starts, ends, np.maximum(terms, 0) << FLAG_BITS | flags

    def _learn_forms(self, first: int) -> None:
        language = self.rules.language
        printed = self._forms.text(first).split("\0")[:-1]
        forms = self._undressed(printed)
        if self._spelling:
            respelled = [self._respelled(form) for form in forms]
            printed = [own if new == form else new for own, form, new in zip(printed, forms, respelled, strict=True)]
            forms = respelled
        is_stop_word = [lower(form, language) in self._stop_words for form in forms] if self._stop_words else []
        if self._lemmatizer:
            lemmas = self._undressed(list(map(self._lemmatizer.lemma, printed, forms, strict=True)))
            forms = list(map(self._in_its_case, lemmas, forms, strict=True))
            forms = forms if self.rules.keep_case else [lower(form, language) for form in forms]
        if self._stemmer:
            forms = [stem or form for stem, form in zip(self._stemmer.stemWords(forms), forms, strict=True)]
        terms = self.terms.number_strings(forms)
        terms[np.flatnonzero(is_stop_word)] = -1
        self._term_of_form = grown(self._term_of_form, self._forms.size)
        self._term_of_form[first : self._forms.size] = terms

    def _undressed(self, forms: list[str]) -> list[str]:
        text, language = "".join(f"{form}\0" for form in forms), self.rules.language
        return undressed(text, language) if self.rules.refines_words and is_dressed(text, language) else forms

    def _respelled(self, form: str) -> str:
        new = self._spelling.get(lower(form, self.rules.language))
        return form if new is None else self._in_its_case(new, form)

    def _in_its_case(self, new: str, form: str) -> str:
        new = lower(new, self.rules.language) or form
        return new[0].upper() + new[1:] if form[:1].isupper() else new

    def _character_tokens(self, characters: Characters) -> tuple[Array, Array, Array]:
        starts, ends = tokenizers.single_characters(characters)
        tokens = _number(self.terms, self._cased(characters).replace("\0", " "), starts, ends)
        tokens[characters.are(SPACE)[starts]] = self.space
        tokens = tokens << FLAG_BITS | IS_COUNTED
        if not self.rules.chunk:
            return starts, ends, tokens
        # Chunks are measured in words, so an uncounted token marks where each word begins.
        word_starts, _ = tokenizers.words(characters, self.rules)
        places = np.searchsorted(starts, word_starts)
        starts = np.insert(starts, places, word_starts)
        return starts, starts + 1, np.insert(tokens, places, IS_WORD)

    @property
    def space(self) -> int:
        return int(self.terms.number_strings([" "])[0])

    def _cased(self, characters: Characters) -> str:
        needs_case = self.rules.keep_case or (self._lemmatizer and self._lemmatizer.needs_case)
        text = characters.text if needs_case else characters.lowered
        return re.sub(r"\d", "0", text) if self.rules.mask else text


def _number(table: StringTable, text: str, starts: Array, ends: Array) -> Array:
    data = joined([text.encode()])
    if not text.isascii():
        byte_of = np.flatnonzero(data & 0xC0 != 0x80)
        starts, ends = byte_of[starts], byte_of[ends]
    return table.number(data, np.ascontiguousarray(starts), np.ascontiguousarray(ends))


def _capitalized(characters: Characters, starts: Array, ends: Array) -> Array:
    """English I, I'm and I'll always have a capital and are no names, so they do not count."""
    second = characters.codes[starts + 1]
    is_pronoun = (characters.codes[starts] == ord("I")) & ((ends - starts == 1) | (second == ord("'")))
    return (characters.kinds[starts] & CAPITAL != 0) & ~is_pronoun


def _spelling(rules: Counting) -> dict[str, str]:
    """Both forms go through the same rules as the texts."""
    if rules.spelling is None:
        return {}
    assert not isinstance(rules.spelling, str), "the file is read before counting"
    plain = Lexicon(
        replace(rules, spelling=None, stem=False, lemmas=False, keep_case=False, punctuation=False, mask=None)
    )
    typed = [form for pair in rules.spelling for form in pair.split("\t")]
    forms = plain.analyze(typed)
    if several := [form for form, words in zip(typed, forms, strict=True) if len(words) != 1]:
        raise TextkinError(
            f"{option('spelling')} maps one word to one, and these are not: {listing(several)}. Remove them."
        )
    spelling: dict[str, str] = {}
    for (old,), (new,) in zip(forms[::2], forms[1::2], strict=True):
        if spelling.setdefault(old, new) != new:
            raise TextkinError(f"{option('spelling')} maps {old!r} to both {spelling[old]!r} and {new!r}. Keep one.")
    return spelling


def _language(rules: Counting, setting: str) -> str:
    code = rules.language or (language_code(rules.stop_words) if isinstance(rules.stop_words, str) else None)
    if code is None:
        raise TextkinError(
            f"{option(setting)} needs to know the language. Add it, for example {option('language', 'en')}."
        )
    return code


def _lemmatizer(rules: Counting) -> Lemmatizer:
    from textkin.tokenizing.lemmas import Lemmatizer

    return Lemmatizer(_language(rules, "lemmas"))


def _stemmer(rules: Counting) -> Stemmer.Stemmer:
    code = _language(rules, "stem")
    if LANGUAGES[code] not in Stemmer.algorithms():
        raise TextkinError(f"There is no stemmer for {LANGUAGES[code].title()}. Leave out {option('stem')}.")
    return Stemmer.Stemmer(LANGUAGES[code], 0)  # no cache: each form is stemmed once

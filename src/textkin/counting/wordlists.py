"""Stop words and other word lists. Their entries go through the same rules as the texts."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from textkin.core.errors import TextkinError
from textkin.core.languages import LANGUAGES, language_code
from textkin.core.notices import notice
from textkin.core.recipe import Recipe
from textkin.core.settings import Counting, file_named_by
from textkin.core.wording import option, suggestion
from textkin.counting.counts import Counts
from textkin.counting.function_words import fillers, function_words
from textkin.reading.decoding import decode
from textkin.reading.files import one_file
from textkin.reading.grid import folded
from textkin.tokenizing.characters import lower, normalize
from textkin.tokenizing.lexicon import Lexicon

_HEADINGS = frozenset(  # of the two columns of a spelling file
    """old new original modern from to before after source target variant standard normalized normalised regularized
    regularised replacement word form spelling old_form new_form orig reg norm alt neu ancien ancienne nouveau nouvelle
    moderne antico moderno""".split()  # noqa: SIM905
)


def stop_words(rules: Counting) -> frozenset[str]:
    named = rules.stop_words
    if named is None:
        return frozenset()
    if isinstance(named, str) and not file_named_by(named) and not _looks_like_file(named):
        listed = _of_language(named, rules.edition)
        _say_if_broad(named, rules.edition)
    else:
        listed = entries(named)
    lexicon = Lexicon(replace(with_spelling(rules), stem=False, lemmas=False, keep_case=False, punctuation=False))
    words = {word for terms in lexicon.analyze(listed) for word in terms}
    return frozenset(words | {entry for entry in listed if len(entry) == 1 and not entry.isalnum()})


def with_lists_inside(recipe: Recipe) -> Recipe:
    """With each word list in place of its file's name, for a recipe that goes where the file may not be."""
    files = {name: path for name, path in recipe.files().items() if name not in ("metadata", "spelling")}
    lists: dict[str, Any] = {name: tuple(entries(path)) for name, path in files.items()}
    return replace(recipe, spelling=with_spelling(recipe.counting).spelling, **lists)


def with_spelling(rules: Counting) -> Counting:
    """With the pairs of a spelling file in place of its name, as a tokenizer needs them."""
    if not isinstance(rules.spelling, str):
        return rules
    file = one_file(rules.spelling)
    pairs: list[str] = []
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(file.read(), file.path).text), 1):
        cells = [cell for cell in re.split(r"\s*(?:[\t,;=]|-?>|→)\s*|\s+", line.replace('"', "").strip()) if cell]
        if not pairs and _HEADINGS.issuperset(map(folded, cells)):
            continue
        if len(cells) == 2 and not line.startswith("#"):
            pairs.append("\t".join(cells))
        elif cells and not line.startswith(("#", "sep=")):
            raise TextkinError(f"{file.path}, line {number}: write one old word and one new, as in selfe,self.")
    if not pairs:
        raise TextkinError(f"{file.path} is empty. Write one old form and its new one on each line, as in selfe,self.")
    return replace(rules, spelling=tuple(pairs))


def likely_function_words(counts: Counts, language: str = "") -> tuple[str, frozenset[str]]:
    """The recipe's language, or this one, or else the one whose list covers most of the tokens; and its stop words."""
    import stopwordsiso

    code = counts.recipe.language or language
    if code not in stopwordsiso.langs():
        totals = counts.matrix.sum(axis=0)
        commonest = {counts.terms[column]: totals[column] for column in np.argsort(-totals, kind="stable")[:200]}
        lists = {code: _of_language(code, counts.recipe.counting.edition) for code in sorted(stopwordsiso.langs())}
        code = max(lists, key=lambda code: sum(commonest.get(word, 0) for word in lists[code]))
    listed = [*_of_language(str(code), counts.recipe.counting.edition), *fillers().get(str(code), ())]
    common = {term for terms in Lexicon(with_spelling(counts.recipe.counting)).analyze(listed) for term in terms}
    if code == "ja":  # the dictionary cuts its verbs' endings into scraps that no list has
        common.update(filter(re.compile("[ぁ-ゖ]{1,2}").fullmatch, counts.terms))
    return str(code), frozenset(common)


def general_lists() -> dict[str, list[str]]:
    """The stop words of each language that has no list of function words."""
    import stopwordsiso

    codes = sorted(stopwordsiso.langs() - function_words().keys())
    # Some hold digits and the letters of the alphabet, which any text may have.
    return {
        code: [word for word in stopwordsiso.stopwords(code) if not re.fullmatch(r"[a-z]|\d+", word)] for code in codes
    }


def entries(named: str | Sequence[str]) -> list[str]:
    """A list as it is, a file's lines, or the parts of 'a,b,c'."""
    if not isinstance(named, str):
        return list(named)
    if not os.path.isfile(os.path.expanduser(named)) and not _looks_like_file(named):
        return [part.strip() for part in named.split(",") if part.strip()]
    file = one_file(named)
    lines = [line for line in re.split(r"[\r\n]+", decode(file.read(), file.path).text) if not line.startswith("#")]
    lines = [re.sub(r"(^|\s)\|(\s.*)?$|\s#\s.*", "", line) for line in lines]  # Snowball's comments start with |
    return [part for line in lines for part in _parts(line)]


def columns_of(listed: list[str], terms: Sequence[Any], rules: Counting) -> tuple[list[int], list[str]]:
    """The columns that the entries name, in the list's order, and the entries that name none."""
    column = {str(term): position for position, term in enumerate(terms)}
    if rules.features in ("columns", "tags"):
        by_folded = {folded(term): term for term in reversed(column)}
        spellings = [
            [by_folded.get(folded(entry)) or by_folded.get(folded(entry).replace("^", "'"), entry)] for entry in listed
        ]
    elif rules.features == "chars":
        normal = [normalize(entry, refines=False) for entry in listed]
        spellings = [[entry if rules.keep_case else lower(entry, rules.language)] for entry in normal]
    else:
        # stylo writes don't as don^t.
        analyzed = Lexicon(with_spelling(rules)).analyze([re.sub(r"\b\^\b", "'", entry) for entry in listed])
        spellings = [[" ".join(parts)] if len(parts) in rules.ngram_sizes else parts for parts in analyzed]
    found, absent = [], []
    for entry, names in zip(listed, spellings, strict=True):
        # A term as textkin prints it comes first: the stem of a stem may be another word.
        matches = [column[name] for name in ([entry] if entry in column else names) if name in column]
        found += matches
        absent += [] if matches else [entry]
    return list(dict.fromkeys(found)), absent


def _parts(line: str) -> list[str]:
    line = line.strip()
    if len(line) == 1:
        return [line]
    parts = (part.strip() for part in re.split(r"(?<!\s)[,;](?!\d{3})|\t", line))
    return [part[1:-1] if len(part) > 2 and part[0] == part[-1] == '"' else part for part in parts if part]


def _looks_like_file(named: str) -> bool:
    return "," not in named and bool(re.search(r"\w[/\\]\w|\.(txt|csv|tsv|lst)$", named, re.IGNORECASE))


def _say_if_broad(named: str, edition: int) -> None:
    if edition > 1 and (code := language_code(named)) and code not in function_words():
        notice(
            f"textkin has no list of {LANGUAGES[code].title()} function words, and takes that of stopwords-iso, which "
            f"may also hold nouns and verbs. For your own, give {option('stop_words')} a file."
        )


def _of_language(named: str, edition: int) -> list[str]:
    import stopwordsiso

    code = language_code(named)
    if code == "en" or (edition > 1 and code in function_words()):
        return function_words()[code]
    if code is None and "," in named:
        return entries(named)
    if code is None or not stopwordsiso.has_lang(code):
        known = [name for code in sorted(stopwordsiso.langs()) for name in (code, LANGUAGES.get(code, code))]
        raise TextkinError(
            f"{option('stop_words', named)} is no file, nor a language with a list. {suggestion(named, known)}"
        )
    # The words of a phrase are no function words for being in it.
    return sorted(entry for entry in stopwordsiso.stopwords(code) if edition == 1 or not re.search(r"[\s-]", entry))

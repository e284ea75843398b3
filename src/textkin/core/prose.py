"""The sentences of a Methods paragraph that follow from the settings alone."""

from collections.abc import Mapping
from typing import Any

from textkin.core.languages import LANGUAGES
from textkin.core.wording import listing

_TOKENS = {
    "words": "split into words at Unicode word boundaries (ICU)",
    "unicode": "split at Unicode word boundaries (ICU) alone",
    "letters": "split into runs of letters",
    "whitespace": "split at white space",
}
_CLAUSES = {
    "where": "only texts with {} were used",
    "skip_bad": "files that could not be read were left out",
    "encoding": "files were read as {}",
    "text_column": "the texts were taken from the column {}",
    "select": "only the elements {} were read",
    "word_form": "words were read in their {} form",
    "footnotes": "footnotes were read too",
    "join_pages": "each folder of pages was one text",
    "skip_lines": "the first {} line(s) of each text were left out",
    "chunk": "texts were cut into passages of {} words",
    "drop_remainder": "the words after a text's last full passage were left out",
    "punctuation": "punctuation marks were counted",
    "drop_numbers": "numbers were left out",
    "spelling": "old spellings ({}) were replaced",
    "stop_words": "stop words ({}) were removed",
    "lemmas": "words were reduced to their lemmas (simplemma)",
    "stem": "words were reduced to Snowball stems",
    "mask": "words of {} letters or more and all digits were masked",
    "vocabulary": "terms were limited to a given list ({})",
    "exclude": "some terms ({}) were excluded",
    "drop_names": "terms capitalized at least 90% of the time were removed as names",
    "min_df": "terms had to occur in at least {} of the texts",
    "max_df": "terms could occur in at most {} of the texts",
    "min_count": "terms had to occur at least {} times",
    "max_count": "terms could occur at most {} times",
    "skip_mfw": "the {} most frequent terms were left out",
    "mfw": "at most the {} most frequent terms were kept",
}
_OF_COLUMNS = {"skip_mfw": "the first {} columns were left out", "mfw": "at most the first {} columns were kept"}


def tokenizing(settings: Mapping[str, Any]) -> list[str]:
    features, ngram = settings.get("features", "words"), settings.get("ngram", "1")
    if features not in ("words", "chars"):
        return []
    language = f"in {LANGUAGES[settings['language']].title()} " if "language" in settings else ""
    case = "" if "keep_case" in settings else ", lower-cased"
    if features == "chars":
        split = f"read as character {ngram}-grams"
    else:
        pattern = settings.get("token_pattern")
        split = f"split into matches of the pattern {pattern}" if pattern else _TOKENS[settings.get("tokens", "words")]
        split += f", which were counted as {ngram}-grams" if ngram != "1" else ""
    return [f"The texts {language}were normalized (NFKC){case} and {split}."]


def preparing(settings: Mapping[str, Any]) -> list[str]:
    wording = _CLAUSES | (_OF_COLUMNS if settings.get("features") == "columns" else {})
    clauses = [text.format(spelled(settings[name])) for name, text in wording.items() if name in settings]
    return [f"{clauses[0][0].upper()}{'; '.join(clauses)[1:]}."] if clauses else []


def spelled(value: object) -> str:
    return listing([str(each).replace("\t", " → ") for each in value]) if isinstance(value, list) else str(value)

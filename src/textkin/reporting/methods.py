"""A paragraph of methods, written from the recipe."""

import os
from importlib.metadata import version
from typing import Any

from textkin.core.languages import LANGUAGES
from textkin.core.metrics import METRICS
from textkin.core.recipe import Recipe
from textkin.core.settings import LOCAL, SETTINGS
from textkin.core.weights import WEIGHTS
from textkin.weighting.space import Space

_TOKENS = {
    "words": "split into words at Unicode word boundaries (ICU)",
    "letters": "split into runs of letters",
    "whitespace": "split at white space",
}
_CLAUSES = {
    "where": "only texts with {} were used",
    "select": "only the elements {} were read",
    "word_form": "words were read in their {} form",
    "skip_lines": "the first {} line(s) of each text were left out",
    "chunk": "texts were cut into passages of {} words",
    "drop_remainder": "the words after a text's last full passage were left out",
    "punctuation": "punctuation marks were counted",
    "drop_numbers": "numbers were left out",
    "stop_words": "stop words ({}) were removed",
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
}


def shareable(recipe: Recipe) -> dict[str, Any]:
    """The settings, with a file's name in place of its path: the page may be published."""
    files = recipe.files()
    return {
        name: os.path.basename(value) if name in files else value
        for name, value in recipe.named().items()
        if name not in LOCAL and not (SETTINGS[name].may_be_file and str(value).startswith("<"))
    }


def paragraph(space: Space) -> str:
    recipe, settings, terms = space.recipe, shareable(space.recipe), len(space.of_terms.terms)
    sentences = [
        f"We compared {len(space):,} {'passages' if recipe.chunk else 'texts'} with textkin {version('textkin')}."
    ]
    if recipe.features in ("words", "chars"):
        language = f"in {LANGUAGES[recipe.language].title()} " if recipe.language else ""
        split = (
            f"split into matches of the pattern {recipe.token_pattern}"
            if recipe.token_pattern
            else _TOKENS[recipe.tokens]
        )
        split = f"read as character {recipe.ngram}-grams" if recipe.features == "chars" else split
        runs = (
            f", which were counted as {recipe.ngram}-grams"
            if recipe.features == "words" and recipe.ngram != "1"
            else ""
        )
        sentences.append(
            f"The texts {language}were normalized (NFKC){'' if recipe.keep_case else ', lower-cased'} and "
            f"{split}{runs}."
        )
    clauses = [
        text.format(", ".join(value) if isinstance(value := settings[name], list) else value)
        for name, text in _CLAUSES.items()
        if name in settings
    ]
    if clauses:
        sentences.append(f"{clauses[0][0].upper()}{'; '.join(clauses)[1:]}.")
    kind = {"tags": "tags", "columns": "features"}.get(
        recipe.features, "most frequent terms" if recipe.mfw else "terms"
    )
    sentences.append(
        f"Each text was described by the {terms:,} {kind}, weighted as {WEIGHTS[str(recipe.weight)].description}."
    )
    if space.reduction:
        scaled = "not scaled" if recipe.lsa_unscaled else "scaled"
        sentences.append(
            f"Latent semantic analysis reduced these to {len(space.terms)} dimensions, "
            f"{scaled} by their singular values."
        )
    metric = METRICS[recipe.metric].title if isinstance(recipe.metric, str) else "a function of our own"
    return " ".join([*sentences, f"Texts were compared by {metric}{f' with p = {recipe.p:g}' if recipe.p else ''}."])

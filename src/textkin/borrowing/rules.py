"""The settings that bear on finding shared wording, and the words of a corpus under them."""

from textkin.core.errors import TextkinError
from textkin.core.method import Method
from textkin.core.recipe import Recipe
from textkin.core.settings import CHUNKING, Counting, Stage
from textkin.core.wording import option
from textkin.counting.wordlists import with_spelling
from textkin.reading.corpus import Corpus

_UNUSED = ("features", "ngram", "stop_words", "keep_case", "punctuation", "drop_numbers", "mask", *CHUNKING)


def word_rules(recipe: Recipe) -> Counting:
    return with_spelling(recipe.without(_UNUSED).counting)


def method_of_words(corpus: Corpus, study: str) -> Method:
    if corpus.recipe.features == "tags":
        raise TextkinError(f"{study} looks at the texts, and not at their tags. Leave out {option('features')}.")
    ran = corpus.ran.using(corpus.recipe, Stage.COUNTING)
    return ran.without(dict.fromkeys(_UNUSED, f"{study} compares all the words of whole texts"))

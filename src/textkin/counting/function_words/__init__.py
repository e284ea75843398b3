"""Lists of function words: articles, pronouns, auxiliaries, prepositions, conjunctions and particles.

The general stop lists also hold nouns such as war, God and time. These were written by a language model.
"""

from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable


@cache
def function_words() -> dict[str, list[str]]:
    """By language code."""
    return _lists_in(files(__name__))


@cache
def fillers() -> dict[str, list[str]]:
    """Further words that say nothing of a text's subject: adverbs, light verbs, and the rarer forms of pronouns."""
    return _lists_in(files(__name__) / "fillers")


def _lists_in(folder: Traversable) -> dict[str, list[str]]:
    lists = sorted((file for file in folder.iterdir() if file.name.endswith(".txt")), key=lambda file: file.name)
    return {file.name.removesuffix(".txt"): file.read_text("utf-8").split() for file in lists}

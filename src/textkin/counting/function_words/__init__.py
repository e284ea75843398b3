"""Lists of function words: articles, pronouns, auxiliaries, prepositions, conjunctions and particles.

The general stop lists also hold nouns such as war, God and time. These were written by a language model.
"""

from functools import cache
from importlib.resources import files

# Common in any post, whatever it is about.
ENGLISH_FILLERS = """
    one two three first last next new now today still even well back way ways thing things something anything lot
    get gets got getting go goes going went make makes made making take takes took see seen say says said
    know think want need use used using like really actually always never often much little good better best
    let put come came look find found time times day days post read
"""


@cache
def function_words() -> dict[str, list[str]]:
    """By language code."""
    lists = sorted(
        (file for file in files(__name__).iterdir() if file.name.endswith(".txt")), key=lambda file: file.name
    )
    return {file.name.removesuffix(".txt"): file.read_text("utf-8").split() for file in lists}

"""`show`: a text or a passage, as it was read."""

from dataclasses import replace
from typing import Self, Unpack

import pandas as pd

from textkin.core.door import door
from textkin.core.keywords import CountingKeywords, Id
from textkin.core.method import Method
from textkin.core.notices import notice, noticed
from textkin.core.settings import CHUNKING, Stage
from textkin.core.wording import plural
from textkin.counting.count import Texts, corpus_of
from textkin.reading.ids import find_passage, passage_id
from textkin.tokenizing.tokens import words_of

_CUTTING = (*CHUNKING, "tokens", "token_pattern", "language")  # these decide where a passage ends


class Text(str):
    """A string that is also a result."""

    id: str
    ran: Method
    notices: tuple[str, ...]

    @classmethod
    def of(cls, text: str, id: str, ran: Method) -> Self:
        shown = cls(text)
        shown.id, shown.ran, shown.notices = id, ran, noticed()
        return shown

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"table": pd.DataFrame({"document": [self.id], "text": [str(self)]})}


@door(Stage.COUNTING)
def show(source: Texts, id: Id, **settings: Unpack[CountingKeywords]) -> Text:
    """One text as it was read: without its markup, and without what the settings leave out. It is a string.

    Args:
        source: Anything that `read` takes, or what was made from it.
        id: The text's id. With `chunk`, a passage's works too, as in "emma#3".

    Example:
        >>> tk.show({"a": "One, two. Three, four."}, "a#2", chunk=2)
        'Three, four.'
    """
    corpus = corpus_of(source, settings, "show")
    recipe = corpus.recipe
    row, number = find_passage(corpus.listed.index, id, bool(recipe.chunk))
    name = str(corpus.listed.index[row])
    ran = corpus.ran.using(recipe, Stage.COUNTING)
    of_terms = [each for each in recipe.values(Stage.COUNTING) if each not in _CUTTING or not recipe.chunk]
    ran = ran.without(dict.fromkeys(of_terms, "show prints the text, and counts nothing"))
    ran = replace(ran, size=1, is_tokenized=False, counts_passages=number is not None).finished("show", id=str(id))
    text = corpus.text(id)
    if recipe.chunk:
        passages = len(words_of(recipe.counting, corpus.documents[row].utf8()).row_spans)
        if number is None:
            first = passage_id(name, 1, passages)
            notice(f"This is the whole text. It has {plural(passages, 'passage')}, of which the first is {first}.")
        else:
            name = passage_id(name, number, passages)
    return Text.of(text, name, ran)

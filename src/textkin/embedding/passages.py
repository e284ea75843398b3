"""Cut texts into passages that a model can read whole."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

_FILL = 0.8  # of the limit, which leaves a passage room to reach the end of a sentence
_REACH = 0.12  # of a passage: how far a cut may move
_SENTENCE_END = re.compile(r"""[.!?…।؟]["'”’»)]*\s|[。！？]|\n\s*\n""")
_SPACE = re.compile(r"\s")


class Passage(NamedTuple):
    text: int  # its text's number
    start: int  # in characters
    end: int
    tokens: list[int]


def passages_of(
    texts: Sequence[str], tokenize: Callable[[list[str]], list[list[int]]], limit: int, size: int
) -> list[Passage]:
    """In order. A text of up to `limit` tokens is one passage, and a longer has some of at most `size`."""
    passages: list[Passage] = []
    spans = [(number, *_trimmed(text, 0, len(text))) for number, text in enumerate(texts)]
    while spans:
        parts = []
        for span, tokens in zip(spans, tokenize([texts[n][start:end] for n, start, end in spans]), strict=True):
            number, start, end = span
            if len(tokens) <= limit or end - start < 2:
                passages.append(Passage(*span, tokens[:limit]))
                continue
            cuts = _cuts(texts[number], start, end, int(len(tokens) / (_FILL * size)) + 1)
            trimmed = (_trimmed(texts[number], *each) for each in pairwise(cuts))
            parts += [(number, first, last) for first, last in trimmed if first < last]
        spans, limit = parts, size
    return sorted(passages)


def _cuts(text: str, start: int, end: int, parts: int) -> list[int]:
    """Evenly spaced, but at the end of a sentence, or else of a word, if one is near."""
    step = (end - start) / parts
    cuts = {start, end}
    for place in (start + round(part * step) for part in range(1, parts)):
        window = place - int(_REACH * step), place + int(_REACH * step)
        near = list(_SENTENCE_END.finditer(text, *window)) or list(_SPACE.finditer(text, *window))
        cuts.add(min(((abs(each.end() - place), each.end()) for each in near), default=(0, place))[1])
    return sorted(cuts)


def _trimmed(text: str, start: int, end: int) -> tuple[int, int]:
    rest = text[start:end].lstrip()
    return end - len(rest), end - len(rest) + len(rest.rstrip())

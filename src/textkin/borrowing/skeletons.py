"""A word's skeleton: what is left of it in any spelling, with any ending, and after the usual slips of OCR."""

import unicodedata

import regex

_VOWELS = "aeiouаеиоуыэюяіαεηιουω"
_LOOK_ALIKES = str.maketrans(
    {"y": "i", "j": "i", "k": "c", "q": "c", "z": "s", "f": "s", "ß": "s", "æ": "e", "ø": "o", "ł": "l", "þ": "th"}
    | {"ð": "d", "ѣ": "е", "ѳ": "ф", "ъ": None, "ь": None, "ς": "σ", "'": None}
)
# Every word stands between two NULs. These apply in their order.
_STEPS = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in [
        (r"0(?:(?<=[a-z]0)|(?=[a-z]{2}))", "o"),
        (r"1(?:(?<=[a-z]1)|(?=[a-z]{3}))", "l"),
        ("vv", "w"),
        (r"v(?![aeiou])", "u"),  # vpon
        (r"u(?<=[aeioulr]u)(?=[aeio])", "v"),  # euery, serue
        (r"w(?<=[aeo]w)(?![aeio])", "u"),  # fownde
        # Of the vowels only the first stays. The rest are what spelling and inflection change most.
        (rf"[{_VOWELS}](?<=[{_VOWELS}][^\0]+)", ""),
        (r"(\pL)\1+", r"\1"),
        (r"(?:ng|th|[sd])(?=\0)(?<=[^\0]{3}(?:ng|th|[sd]))", ""),  # endings of English, French and Spanish
        (r"\0([a-zа-яα-ω]{6})[^\0]+", "\0\\1"),
    ]
]
_ACCENTS = regex.compile(r"[\u0300-\u036f]")


def skeletons(words: list[str]) -> list[str]:
    """Of words in lower case. In scripts other than Latin, Greek and Cyrillic a word is its own skeleton."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFD", "\0".join(["", *words, ""]))).translate(_LOOK_ALIKES)
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return [skeleton or word for skeleton, word in zip(text.split("\0")[1:-1], words, strict=True)]

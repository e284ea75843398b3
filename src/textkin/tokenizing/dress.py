"""One word may be printed in several ways. These rules give each of them one form."""

import re
import unicodedata
from collections.abc import Mapping

_OPTIONAL = [
    *range(0x0591, 0x05BE), 0x05BF, 0x05C1, 0x05C2, 0x05C4, 0x05C5, 0x05C7,  # Hebrew vowel points and accents
    *range(0x064B, 0x0653), 0x0670, 0x0640,  # Arabic vowel marks, and the stroke that stretches a word
    0x200C, 0x200D, 0x034F, 0x061C, *range(0xFE00, 0xFE10),  # joiners, and selectors of a glyph's shape
]  # fmt: skip
_SAME = {"œ": "oe", "Œ": "Oe", "ꝛ": "r", "ё": "е", "Ё": "Е", "׳": "'", "״": '"', "ی": "ي", "ک": "ك"}
# Greek writes an acute as a grave before another word.
_GRAVE_TO_ACUTE = {
    chr(code): unicodedata.normalize("NFC", parts.replace("\u0300", "\u0301"))
    for code in range(0x1F00, 0x2000)
    if "\u0300" in (parts := unicodedata.normalize("NFD", chr(code))) and chr(code).isalpha()
}
_TABLE = str.maketrans(_SAME | _GRAVE_TO_ACUTE) | dict.fromkeys(_OPTIONAL)
# Romanian's commas are often typed as the cedillas of Turkish.
_TO_COMMAS, _TO_CEDILLAS = str.maketrans("şţŞŢ", "șțȘȚ"), str.maketrans("șțȘȚ", "şţŞŢ")
# Editors of Latin differ on v and j, on ligatures, and on marking long vowels.
_LATIN = str.maketrans("vjVJāēīōūȳăĕĭŏŭëĀĒĪŌŪ", "uiUIaeiouyaeioueAEIOU") | str.maketrans({"æ": "ae", "Æ": "Ae"})
_OF_LANGUAGE: dict[str | None, Mapping[int, int | str]] = {"ro": _TO_COMMAS, "la": _LATIN}
_IN_CONTEXT = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        ("\u0301(?<=[аеиоуыэюяіїєАЕИОУЫЭЮЯ]\u0301)", ""),  # Russian stress
        ("ς(?=\\w)", "σ"),  # as the lunate sigma comes out
        ("\u0364(?<=[aouAOU]\u0364)", "\u0308"),  # the small e that became the umlaut
    ]
]
_ANY_DRESS = re.compile(f"[{''.join(map(chr, _TABLE))}şţŞŢșțȘȚ\u0301ς\u0364]")


def is_dressed(text: str, language: str | None) -> bool:
    return language == "la" or (not text.isascii() and _ANY_DRESS.search(text) is not None)


def undressed(words: str, language: str | None) -> list[str]:
    """The plain form of each word, which ends with a NUL."""
    plain = words.translate({**_TABLE, **_OF_LANGUAGE.get(language, _TO_CEDILLAS)})
    for pattern, replacement in _IN_CONTEXT:
        plain = pattern.sub(replacement, plain)
    pairs = zip(plain.split("\0"), words.split("\0"), strict=True)
    return [own if own == word else unicodedata.normalize("NFC", own) or word for own, word in pairs][:-1]

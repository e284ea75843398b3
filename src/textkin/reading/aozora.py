"""Japanese plain text as Aozora Bunko marks it: with readings (ruby) after its kanji, and the editor's notes."""

import regex

_READING = r"(?<=[\p{Han}\p{Latin}〆ヶ］])《[\p{Hiragana}\p{Katakana}ー・／″＼ ]+》"
_MARKS = regex.compile(rf"{_READING}|｜(?=[^｜《\n]{{1,40}}{_READING})|［＃[^［］\n]*］")


def without_ruby(text: bytes) -> bytes:
    """Every line end stays."""
    has_marks = not text.isascii() and ("《".encode() in text or "［＃".encode() in text)
    return _MARKS.sub("", text.decode()).encode() if has_marks else text

"""Japanese plain text as Aozora Bunko marks it: with readings (ruby), notes, a legend and a colophon."""

import regex

from textkin.reading.wrapping import may_hold_ideographs

_READING = r"(?<=[\p{Han}\p{Latin}〆ヶ］][\r\n]{0,2})《[\p{Hiragana}\p{Katakana}ー・／″＼ \r\n]+》"
_NOTE = r"［[\r\n]{0,2}＃[^［］]{0,300}］"
_LEGEND = r"^-{20,}\s+【テキスト中に現れる記号について】(?s:.{0,5000}?)^-{20,}"
_COLOPHON = r"^底本：(?=(?s:.{0,5000}青空文庫))(?s:.{0,5000})\Z"
_MARKS = regex.compile(f"{_LEGEND}|{_COLOPHON}|{_READING}|{_NOTE}|｜(?=[^｜《]{{1,40}}{_READING})", regex.MULTILINE)
_SIGNS = [sign.encode() for sign in ("《", "＃", "底本：")]


def without_apparatus(text: bytes) -> bytes:
    """Every line end stays, so that the lines keep their numbers."""
    if not may_hold_ideographs(text) or not any(sign in text for sign in _SIGNS):
        return text
    return _MARKS.sub(lambda found: regex.sub(r"[^\r\n]+", "", found[0]), text.decode()).encode()

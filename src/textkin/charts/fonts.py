"""Name a font for each script in an SVG's labels.

The renderer of PNG and PDF falls back for a whole label at once. That drops letters where a label needs two fonts.
"""

import regex
from lxml import etree

from textkin.charts.syllables import shortfalls
from textkin.charts.theme import text_width

_SVG = "{http://www.w3.org/2000/svg}"
_INDIC = (
    "Bengali",
    "Devanagari",
    "Gujarati",
    "Gurmukhi",
    "Kannada",
    "Malayalam",
    "Oriya",
    "Sinhala",
    "Tamil",
    "Telugu",
)
# Those of Linux, of macOS and of Windows.
_FAMILIES = {script: f"Noto Sans {script}, {script} Sangam MN, Nirmala UI" for script in _INDIC} | {
    "Thai": "Noto Sans Thai, Thonburi, Leelawadee UI",
    "Han": "Noto Sans CJK SC, PingFang SC, Microsoft YaHei",
    "Hangul": "Noto Sans CJK KR, Apple SD Gothic Neo, Malgun Gothic",
    "Hiragana": "Noto Sans CJK JP, Hiragino Sans, Yu Gothic",
    "Katakana": "Noto Sans CJK JP, Hiragino Sans, Yu Gothic",
}
_LETTERS = {name: rf"\p{{sc={name}}}[\p{{scx={name}}}\u200c\u200d]*" for name in _FAMILIES}
_RUN = regex.compile("|".join(rf"(?P<{name}>{word}(?: +{word})*)" for name, word in _LETTERS.items()))
_SHARE_BEFORE = {"middle": 0.5, "end": 1.0}  # of a label, by its anchor


def needs_fonts(svg: str) -> bool:
    return bool(_RUN.search(svg))


def with_fonts(svg: str) -> str:
    root = etree.fromstring(svg.encode(), etree.XMLParser(huge_tree=True))
    for label in list(root.iter(f"{_SVG}text", f"{_SVG}tspan")):
        text = label.text or ""
        if not (runs := list(_RUN.finditer(text))):
            continue
        if runs[0][0] == text or label.tag != f"{_SVG}text":
            label.set("font-family", _family(max(runs, key=lambda run: len(run[0]))))
            _space_out(label, runs, _size(label))
            continue
        # A span with a `y` is shaped by itself, and the renderer fails on one that is not. Each is anchored by
        # itself too, so the label must begin at its start.
        size = _size(label)
        label.set("x", str(-text_width(text, size) * _SHARE_BEFORE.get(label.get("text-anchor"), 0)))
        label.set("text-anchor", "start")
        label.text, reached = None, 0
        for run in runs:
            _add_span(label, text[reached : run.start()], None)
            _add_span(label, run[0], _family(run))
            reached = run.end()
        _add_span(label, text[reached:], None)
        _space_out(label, runs, size)
    return etree.tostring(root, encoding="unicode")


def _size(label: etree._Element) -> float:
    return float(label.xpath("string(ancestor-or-self::*[@font-size][1]/@font-size)").removesuffix("px") or 10)


def _space_out(label: etree._Element, runs: list[regex.Match], size: float) -> None:
    gaps = [0.0] * (len(runs[0].string) + 1)
    for run in runs:
        if run.lastgroup in _INDIC:
            gaps[run.start() + 1 : run.end() + 1] = shortfalls(run[0], run.lastgroup)[1:]
    if any(gaps):
        gaps[0] = -sum(gaps) * _SHARE_BEFORE.get(label.get("text-anchor"), 0)  # an anchor takes no account of gaps
        label.set("dx", " ".join(f"{gap * size:.2f}" for gap in gaps))


def _family(run: regex.Match) -> str:
    return f"{_FAMILIES[run.lastgroup]}, sans-serif"


def _add_span(label: etree._Element, text: str, family: str | None) -> None:
    if text:
        span = etree.SubElement(label, f"{_SVG}tspan", {"y": "0"} | ({"font-family": family} if family else {}))
        span.text = text.replace(" ", "\u00a0")

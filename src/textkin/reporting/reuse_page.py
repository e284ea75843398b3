"""Shared passages as a page that needs no script: side by side, with the differences marked."""

import re
from collections.abc import Iterator
from html import escape
from itertools import pairwise

import pandas as pd

from textkin.borrowing.passages import DIFFERENT, MOVED, NEAR, SAME, Run, without_trail
from textkin.borrowing.reuse import Reuse
from textkin.borrowing.showing import Exhibit, exhibits, one_of_each_family, summary
from textkin.charts.chart import MARK
from textkin.charts.draw import chart
from textkin.core.wording import percent, printable_lines

_MOST_PASSAGES, _MOST_SET_APART, _MOST_PAIRS, _MOST_WORDS = 1000, 100, 200, 3000
_TAGS = {DIFFERENT: "mark", NEAR: "u", MOVED: "i"}
_ROW = 200  # characters
_STOP = re.compile("[.!?;。！？]")
_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 70rem; margin: auto; padding: 1rem; color: #222; }
table { border-collapse: collapse; } th { text-align: start; } th, td { padding: .2rem .7rem; vertical-align: top; }
.pairs tr { border-bottom: 1px solid #ddd; } .pairs { font-variant-numeric: tabular-nums; }
.sides { width: 100%; table-layout: fixed; overflow-wrap: anywhere; } .sides th { border-bottom: 1px solid #888; }
.sides td { font-family: Georgia, serif; } .sides td + td { border-inline-start: 1px solid #ddd; }
mark { background: #fbd9bf; color: inherit; } u { text-decoration: underline dotted #0072b2 2px; }
i { background: #d5e9f7; }
h3 { margin: 2rem 0 .3rem; } summary { font-size: 1.3rem; font-weight: 600; margin-top: 2rem; cursor: pointer; }
.note { color: #5c5c5c; } svg { max-width: 100%; height: auto; }
"""
_SET_APART = {
    "boilerplate": ("Boilerplate", "These look like licenses, imprints or other packaging."),
    "weak": ("Weak matches", "Chance or a stock phrase could give these. Judge each for yourself."),
}


def reuse_page(result: Reuse) -> str:
    head = (
        f'<!doctype html><meta charset="utf-8">{MARK}<title>Shared passages</title>'
        """<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"""
        f'<meta name="viewport" content="width=device-width"><style>{_STYLE}</style>'
    )
    return "\n".join([head, *_body(result), ""])


def _body(result: Reuse) -> Iterator[str]:
    yield f"<h1>Shared passages</h1><p>{summary(result)}</p>"
    yield from (_note(result.ran.without_paths(each)) for each in result.notices)
    shown = one_of_each_family(result)
    if len(result.pairs) == 1:
        yield chart(result).render("svg").decode()
    elif len(shown):
        yield from _pairs(result.pairs, shown.head(_MOST_PASSAGES))
    if len(shown):
        yield "<h2>Passages</h2><p><mark>These words</mark> differ; <u>these</u> only a little, as in spelling; "
        yield "<i>these</i> are in both texts, but moved.</p>"
        yield from _passages(result, shown, _MOST_PASSAGES)
    for name, (title, meaning) in _SET_APART.items():
        if len(table := result.tables()[name]):
            yield f"<details><summary>{title} ({len(table):,})</summary>{_note(meaning)}"
            yield from _passages(
                result, table.drop_duplicates("family") if "family" in table else table, _MOST_SET_APART
            )
            yield "</details>"
    yield f"<h2>Method</h2>{_note(result.ran.paragraph)}"


def _pairs(pairs: pd.DataFrame, shown: pd.DataFrame) -> Iterator[str]:
    firsts = {(row.document, row.other): row.passage for row in shown[::-1].itertuples()}
    yield '<h2>Pairs</h2><table class="pairs"><tr>'
    yield "<th>Text<th>Shared<th>Other text<th>Shared<th>Words the same<th>Passages"
    for row in pairs.head(_MOST_PAIRS).itertuples():
        first = firsts.get((row.document, row.other))
        count = f'<a href="#passage-{first}">{row.passages:,}</a>' if first else f"{row.passages:,}"
        cells = [_text(row.document), percent(row.share), _text(row.other), percent(row.other_share)]
        yield "<tr><td>" + "<td>".join([*cells, percent(row.same), count])
    yield f"</table>{_left_out(len(pairs), _MOST_PAIRS)}"


def _passages(result: Reuse, table: pd.DataFrame, most: int) -> Iterator[str]:
    yield from map(_passage, table["passage"].head(most), exhibits(result, table.head(most), _MOST_WORDS), strict=True)
    yield _left_out(len(table), most)


def _passage(number: int, exhibit: Exhibit) -> str:
    rows = (
        "<tr>" + "".join(f'<td dir="auto">{"".join(_marked(run, side) for run in own)}' for side in (1, 2))
        for own in _rows(exhibit.runs)
    )
    return (
        f'<h3 id="passage-{number}">{exhibit.title}</h3>{"".join(map(_note, exhibit.notes))}'
        f'<table class="sides"><tr><th>{"<th>".join(map(_text, exhibit.sides))}{"".join(rows)}</table>'
    )


def _rows(runs: list[Run]) -> list[list[Run]]:
    """A row ends with a sentence, so that the two texts stay level."""
    rows, size = [[runs[0]]], 0
    for before, run in pairwise(runs):
        size += max(len(before.text), len(before.other_text))
        follows_a_stop = _STOP.search(without_trail(before.text or before.other_text)[1])
        if size > (_ROW if follows_a_stop else 4 * _ROW):
            rows.append([])
            size = 0
        rows[-1].append(run)
    return rows


def _marked(run: Run, side: int) -> str:
    text = run.text if side == 1 else run.other_text
    if run.kind == SAME or not text:
        return _text(text)
    tag, (words, after) = _TAGS[run.kind], without_trail(text)
    return f"<{tag}>{_text(words)}</{tag}>{_text(after)}"


def _left_out(count: int, most: int) -> str:
    return (
        _note(f"The other {count - most:,} are left out here. A workbook or CSV has them all.") if count > most else ""
    )


def _note(text: str) -> str:
    return f'<p class="note">{_text(text)}</p>'


def _text(text: object) -> str:
    return escape(printable_lines(str(text).replace("\f", "\n")))

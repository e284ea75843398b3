"""The room that Indic syllables lack in PNG and PDF.

The renderer gives a syllable the width of its widest glyph, so that the next is printed over it.
"""

import os
from collections import defaultdict
from functools import cache
from pathlib import Path

import uharfbuzz

_FOLDERS = (
    "/usr/share/fonts",
    "~/.local/share/fonts",
    "/System/Library/Fonts",
    "~/Library/Fonts",
    os.path.expandvars("$WINDIR/Fonts"),
)


def shortfalls(text: str, script: str) -> list[float]:
    """For each character and for the end, the room to add before it, in ems."""
    gaps = [0.0] * (len(text) + 1)
    if (font := _font(script)) is None:
        return gaps
    buffer = uharfbuzz.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.guess_segment_properties()
    uharfbuzz.shape(font, buffer)
    widths = defaultdict(list)
    for glyph, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        widths[glyph.cluster].append(position.x_advance / font.face.upem)
    for own, following in zip(widths.values(), [*list(widths)[1:], len(text)], strict=True):
        gaps[following] = sum(own) - max(own)
    return gaps


@cache
def _font(script: str) -> uharfbuzz.Font | None:
    """That of Linux, of macOS or of Windows."""
    for name in (f"NotoSans{script}-Regular.*", f"{script} Sangam MN.*", "Nirmala.*"):
        for folder in _FOLDERS:
            for path in Path(folder).expanduser().rglob(name):
                return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)))
    return None

"""The text of an HTML or Word document, tidied into a line for each paragraph."""

import re

from textkin.reading.wrapping import without_layout

# Where the markup was. Unicode sets these two noncharacters aside for a program's own use.
BLOCK_EDGE, INLINE_EDGE = "\ufdd0", "\ufdd1"

_BLOCK_END = b"\0"  # no parser lets this byte through
_CONTROLS = [bytes([code]) for code in range(1, 32) if chr(code) not in "\t\n\r"]
# A word that a line end broke. A plain hyphen is the author's own, since these formats wrap their lines themselves.
_BROKEN_WORDS = [
    rb"%s(?<=[A-\xff]%s)[\t ]*\n[\t\n ]*(?=[a-z\xc3-\xe1])" % (hyphen, hyphen)
    for hyphen in ("\N{NOT SIGN}".encode(), "\N{SOFT HYPHEN}".encode())
]
# Each pattern starts with a literal, which `re` finds several times faster than a set, or than bytes.replace does.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (BLOCK_EDGE.encode(), _BLOCK_END),
        (f"{INLINE_EDGE} ".encode(), b"\t"),  # spaces after a tag are layout; those after a word were typed, and stay
        (INLINE_EDGE.encode(), b""),
        *((pattern, b"") for pattern in _BROKEN_WORDS),
    ]
]
_LAYOUT_RUN = re.compile(rb"\t[\t ]+")
_LAYOUT_AFTER_A_SPACE = re.compile(rb"\t(?<= \t)")


def as_lines(marked: bytes) -> bytes:
    """`marked` is UTF-8 text with the edges of its elements. Indentation and line ends become single spaces."""
    text = marked
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    text = _LAYOUT_RUN.sub(b"\t", without_layout(text).replace(b"\n", b"\t"))
    text = _LAYOUT_AFTER_A_SPACE.sub(b"", text).replace(b"\t", b" ")
    for control in _CONTROLS:
        text = text.replace(control, "\N{REPLACEMENT CHARACTER}".encode())
    lines = (line.strip(b" ") for line in text.split(_BLOCK_END))
    return b"".join([line + b"\n" for line in lines if line])

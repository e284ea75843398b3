"""Subtitles: what is said, without times, speakers' tags and styles."""

import html
import re

import pysubs2

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.remarks import Note

_TAG = re.compile(r"<rt>[^<]*|</?[\w.:]+[^<>\n]*>")


def read_subtitles(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    text = decoded.with_newlines
    if text.startswith("WEBVTT"):
        text = "WEBVTT\n\n" + "\n\n".join(_cues(text))
    try:
        events = pysubs2.SSAFile.from_string(text, keep_unknown_html_tags=True).events
    except pysubs2.Pysubs2Error, ValueError, LookupError, TypeError, AttributeError:
        raise TextkinError(
            f"{file.path} cannot be read as subtitles. Save it anew, or give {option('skip_bad', True)}."
        ) from None
    lines: list[str] = []
    repeats = 0
    for event in (each for each in events if each.is_text):
        own = list(filter(None, map(str.strip, html.unescape(_TAG.sub("", event.plaintext)).split("\n"))))
        # Captions that roll up show each line again under the next.
        is_repeat = bool(lines) and own[:1] == lines[-1:] and (len(own) > 1 or event.duration < 100)
        lines += own[is_repeat:]
        repeats += is_repeat
    notes = [Note("left out", "lines that rolling captions repeat are read once")] * bool(repeats)
    return Content("\n".join(lines).encode(errors="replace"), encoding=decoded.encoding, notes=(*decoded.notes, *notes))


def _cues(vtt: str) -> list[str]:
    """Each cue from its times on. The library would take comments and the names of cues for speech."""
    blocks = (re.search(r"(?m)^.*-->(?s:.*)", block) for block in vtt.split("\n\n"))
    return [re.sub(r"<\d[\d:.]*>", "", found[0]) for found in blocks if found]

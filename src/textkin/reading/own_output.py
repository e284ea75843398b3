"""Recognize what textkin itself wrote, so that a result saved beside the texts is not taken for one.

Each sign is whole and exact: to pass over a user's text is worse than to read a result.
"""

import re

from textkin.reading.rows import TEXT_NAMES

TABLE_HEADING = "textkin {command}: "
COMMANDS = """
    attribute changepoints check compare count dimensions distances duplicates evaluate explain explore groups
    heatmap index keywords kwic map neighbors network outliers related report reuse rolling show sweep terms topics tree
    verify
""".split()  # noqa: SIM905
# The first columns of each kind of result.
_HEADERS = [
    header.split()
    for header in (
        "document position p_value size",
        "document rank neighbor distance",
        "document rank neighbor score",
        "document rank candidate probability",
        "document rank term weight",
        "rank term weight count",
        "document term count",
        "term contribution joins parts",
        "contribution similarity passage_a passage_b",
        "document position left match right",
        "term score log_ratio p_value",
        "document group distance",
        "document group similarity relation",
        "document other share other_share",
        "document topic label share",
        "topic label size stability",
        "topic label period share",
        "word period percent texts",
        "document x y",
        "finding document detail",
        "Source Target Weight Type",
    )
]
_SIGNATURE = re.compile(
    rb"""(\xef\xbb\xbf)?(
        textkin\ (%s):\ [^\n]*\n\r?\n                       # a printed table
      | \#\ textkin\ (recipe\r?\n|word\ list:)
      | <!doctype\ html><meta\ charset="utf-8"><meta\ name="generator"\ content="textkin">
      | \{\n\ "recipe":\ \{
      # Shared passages, which have a column of text.
      | (\[\n\{")?document("[^\n]{1,300}?"|[,\t])start\W[^\n]{0,600}other_start\W
      | family[,\t]texts[,\t]document[,\t] | passage[,\t]kind[,\t]text[,\t]other_text
      | PK[\s\S]{28}textkin\.json
      | \{\n\ "[^\n]*":\ \[(\],?\n|\n\ \ \{\n\ \ \ "id":(.*\n){3}\ \ \ "score":)  # related posts
      # Distances, in which the first text is at 0 from itself. A long first line fills the head.
      | document[,\t](?P<first>[^,\t\r\n]+)[,\t][^\n]*\n(?P=first)[,\t]0\.0[,\t]
      | document(?=[^\n]{1000})([,\t][^\s,][^,\t\n]{0,100}){10}
      | \[\n\{"document":\ (?P<id>"[^"]*"|\d+),\ "?(?P=id)"?:\ 0\.0
    )"""
    % "|".join(COMMANDS).encode(),
    re.VERBOSE,
)


def is_own_output(head: bytes) -> bool:
    if _SIGNATURE.match(head):
        return True
    if head.startswith(b'[\n{"'):
        names = re.findall(rb'[{ ]"([^"]*)": ', head.split(b"\n")[1])
    else:
        names = re.split(rb"[,\t]", head.removeprefix(b"\xef\xbb\xbf").partition(b"\n")[0].rstrip())
    return len(names) > 2 and is_own_table([name.decode(errors="replace") for name in names])


def starts_an_index(head: bytes) -> bool:
    """An index is a zip whose first member is its manifest."""
    return head[30:42] == b"textkin.json"


def is_own_table(names: list[str]) -> bool:
    """A user's table may begin as a result does, but then it goes on to the texts."""
    has_texts = not {name.lower() for name in names}.isdisjoint(TEXT_NAMES)
    return not has_texts and any(names[: len(header)] == header for header in _HEADERS)

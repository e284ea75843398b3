"""Recognize what textkin itself wrote, so that a result saved beside the texts is not taken for one."""

import re

TABLE_HEADING = "textkin {command}: "
_SIGNATURE = re.compile(
    rb"""(\xef\xbb\xbf)?(
        textkin\ [a-z]+:\                                   # a printed table
      | \#\ textkin\ (recipe|word\ list)
      | <!doctype\ html><meta\ charset="utf-8"><meta\ name="generator"\ content="textkin">
      | \{\n\ "recipe":\ \{
      | Source,Target,Weight,Type
      | document[,\t](position[,\t]left|x[,\t]y|group[,\t]distance)
      | PK[\s\S]{28}textkin\.json
      | finding[,\t]document[,\t]detail
      | \{\n\ "[^\n]*":\ \[(\],?\n|\n\ \ \{\n\ \ \ "id":(.*\n){3}\ \ \ "score":)  # related posts
      | (document|term|rank)[,\t](rank|term|contribution)[,\t\r\n]
      | document[,\t](?P<first>[^,\t\r\n]+)[,\t][^\n]*(\n(?P=first)[,\t]0\.0[,\t]|\Z)  # distances
      | \[\n\{"(document|term|rank)":\ (?P<id>"[^"]*"|\d+),\ ((?P=id)|"rank"|"term"|"contribution"):
    )""",
    re.VERBOSE,
)


def is_own_output(head: bytes) -> bool:
    return _SIGNATURE.match(head) is not None


def starts_an_index(head: bytes) -> bool:
    """An index is a zip whose first member is its manifest."""
    return head[30:42] == b"textkin.json"


def is_own_table(names: list[str]) -> bool:
    return is_own_output(",".join([*names[:2], ""]).encode(errors="replace")) and names[1] in (
        "rank",
        "term",
        "contribution",
    )

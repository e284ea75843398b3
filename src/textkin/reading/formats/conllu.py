"""CoNLL-U treebanks: the text as it was written, or its lemmas or parts of speech."""

from conllu import parse
from conllu.exceptions import ParseException
from conllu.models import TokenList

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.content import Content
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.remarks import Note
from textkin.reading.tags import UNTAGGED, as_one_word

_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_UNPARSED = dict.fromkeys(_COLUMNS[4:], lambda line, place: line[place])  # which takes half the time


def read_conllu(file: File, reading: Reading) -> Content:
    decoded = decode_file(file, reading)
    try:
        sentences = parse(decoded.with_newlines, field_parsers=_UNPARSED)
    except (ParseException, ValueError) as error:
        raise TextkinError(
            f"{file.path} is not usable CoNLL-U: {error}. Mend it, or give {option('skip_bad', True)}."
        ) from None
    column = {"lemma": "lemma", "pos": "upos"}.get(reading.word_form or "")
    if column and not any(token.get(column, "_") != "_" for sentence in sentences for token in sentence):
        raise TextkinError(f"{file.path} has no {column} in its column. Leave out {option('word_form')}.")
    lines = [_annotated(sentence, column) if column else _as_written(sentence) for sentence in sentences]
    documents = sum(key.startswith("newdoc") for sentence in sentences for key in sentence.metadata)
    notes = [Note("several texts", f"its {documents:,} documents are read as one text")] * (documents > 1)
    return Content("\n".join(lines).encode(), encoding=decoded.encoding, notes=(*decoded.notes, *notes))


def _as_written(sentence: TokenList) -> str:
    """A range of ids is one written word, such as du, and the rows in it are its parts."""
    written, covered = [], 0
    for token in sentence:
        id = token["id"]
        if isinstance(id, tuple) and id[1] == "-":
            covered = id[2]
        elif not isinstance(id, int) or id <= covered:
            continue
        written += [token.get("form", ""), "" if "SpaceAfter=No" in token.get("misc", "") else " "]
    return "".join(written).strip()


def _annotated(sentence: TokenList, column: str) -> str:
    words = [token for token in sentence if isinstance(token["id"], int)]
    if column == "upos":
        return " ".join(UNTAGGED if token.get(column, "_") == "_" else as_one_word(token[column]) for token in words)
    return " ".join(token.get("form", "") if token.get(column, "_") == "_" else token[column] for token in words)

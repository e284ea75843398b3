"""Turn a setting, as typed on the command line or passed in Python, into its one stored form.

A parser raises ValueError with the end of a sentence that begins with the flag.
"""

import codecs
import math
import os
import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from textkin.core.languages import LANGUAGES, language_code
from textkin.core.wording import suggestion


def text(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError(f"takes text, not {value!r}.")
    return str(os.fspath(value))


def texts(value: Any) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else tuple(text(item) for item in value)


def names(value: Any) -> str:
    """One name, or several with commas between them."""
    return ",".join(texts(value))


def switch(value: Any) -> bool:
    if value not in (True, False):
        raise ValueError(f"is either True or False, not {value!r}.")
    return bool(value)


def whole(least: int, most: int | None = None) -> Callable[[Any], int]:
    def parse(value: Any) -> int:
        if not re.fullmatch(r"\d{1,18}", str(value).strip()) or int(value) < least:
            raise ValueError(f"takes a whole number from {least} up, not {value!r}.")
        if most is not None and int(value) > most:
            raise ValueError(f"takes at most {most:,}, not {value!r}.")
        return int(value)

    return parse


repetitions = whole(1, 100_000)  # of a shuffle or a draw


def power(value: Any) -> float:
    try:
        number = float(value)
    except TypeError, ValueError:
        number = math.nan
    if not number > 0:
        raise ValueError(f"takes a number above 0, such as 0.5 or 3, not {value!r}.")
    return number


def dimensions(value: Any) -> int | str:
    return "auto" if str(value).strip().lower() == "auto" else whole(1)(value)


LONGEST_SERIES = 10_000


def series(of_one: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    """One number, several with commas, or FIRST:LAST:STEP with both ends included."""

    def parse(value: Any) -> list[Any]:
        items: list[Any] = []
        for part in value.split(",") if isinstance(value, str) else [value] if isinstance(value, Real) else value:
            try:
                ends = [Decimal(number.strip(" %")) for number in str(part).split(":")]
                first, last, step = ends if len(ends) > 1 else (ends[0], ends[0], Decimal(1))
                steps = 0 if first == last else int((last - first) / step)
            except ArithmeticError, ValueError:
                raise ValueError(f"takes numbers as in 100,200 or 100:1000:100, not {value!r}.") from None
            if not 0 <= steps < LONGEST_SERIES - len(items):
                raise ValueError(f"takes a rising range of up to {LONGEST_SERIES:,} numbers, not {value!r}.")
            items += [of_one(f"{first + step * number:f}") for number in range(steps + 1)]
        if not items:
            raise ValueError("needs at least one number.")
        return items

    return parse


def share(value: Any) -> float:
    if not 0 <= float(value) <= 1:
        raise ValueError(f"takes a number from 0 to 1, not {value!r}.")
    return float(value)


def amount(value: Any) -> float:
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"takes a number from 0 up, not {value!r}.")
    return float(value)


def one_of(names: Collection[str], aliases: Mapping[str, str] | None = None) -> Callable[[Any], str]:
    def squeezed(name: str) -> str:
        return re.sub(r"[-_ ]", "", name.lower())

    spellings = {squeezed(typed): name for typed, name in ({n: n for n in names} | dict(aliases or {})).items()}

    def parse(value: Any) -> str:
        if squeezed(str(value)) not in spellings:
            raise ValueError(f"has no choice {value!r}. {suggestion(value, names)}")
        return spellings[squeezed(str(value))]

    return parse


def documents_or_share(value: Any) -> int | str:
    """3 is three documents; '70%' and 0.7 are a share. 1.0 could be either, and is refused."""
    typed = str(value).strip()
    if typed.isdecimal():
        return int(typed)
    if found := re.fullmatch(r"(\d*\.?\d+)\s*(%?)", typed):
        number = float(found[1])
        if found[2] and number <= 100:
            return f"{number:.12g}%"
        if number < 1:
            return f"{number * 100:.12g}%"
    raise ValueError(f"takes a number of documents, such as 3, or a share, such as 70%, not {value!r}.")


LONGEST_NGRAM = 20


def ngram_range(value: Any) -> str:
    typed = str(value) if isinstance(value, str | Real) else "-".join(map(str, value))
    if sizes := re.fullmatch(r"(\d+)(?:\s*[-–:,]\s*(\d+))?", typed.strip()):
        low, high = int(sizes[1]), int(sizes[2] or sizes[1])
        if 1 <= low <= high <= LONGEST_NGRAM:
            return str(low) if low == high else f"{low}-{high}"
    raise ValueError(f"takes a size, such as 2, or a range, such as 1-3, up to {LONGEST_NGRAM}; not {value!r}.")


def language(value: Any) -> str:
    code = language_code(text(value))
    if code is None:
        raise ValueError(f"has no language {value!r}. {suggestion(value, [*LANGUAGES, *LANGUAGES.values()])}")
    return code


def encoding(value: Any) -> str:
    try:
        "".encode(text(value))
    except LookupError:
        raise ValueError(f"has no encoding {value!r}. Usual ones are utf-8, utf-16 and cp1252.") from None
    return codecs.lookup(value).name


def pattern(value: Any) -> str:
    import regex

    source = text(getattr(value, "pattern", value))
    try:
        regex.compile(source)
    except regex.error as error:
        raise ValueError(f"is not a valid regular expression: {error}.") from None
    return source


def word_list(value: Any) -> str | tuple[str, ...]:
    """The words themselves, or a string that names them."""
    if isinstance(value, str | os.PathLike):
        return text(value)
    return tuple(sorted(map(str, value)) if isinstance(value, set | frozenset) else map(str, value))


def spelling(value: Any) -> str | tuple[str, ...]:
    """A file's name, or old and new forms with a tab between them."""
    if isinstance(value, Mapping):
        return tuple(f"{text(old)}\t{text(new)}" for old, new in value.items())
    pairs = word_list(value)
    if not isinstance(pairs, str) and not all(pair.count("\t") == 1 for pair in pairs):
        raise ValueError("takes a file, or a dict from old forms to new ones.")
    return pairs


def file_or_frame(value: Any) -> Any:
    return value if hasattr(value, "columns") or hasattr(value, "to_pandas") else text(value)


def address_or_client(value: Any) -> Any:
    return value if hasattr(value, "submit") else text(value)


def model(value: Any) -> str:
    """A folder's whole path, so that it is told from a name and found from anywhere."""
    name = text(value).strip()
    if os.path.isdir(os.path.expanduser(name)) or name.startswith((".", "~", os.sep)):
        return os.path.abspath(os.path.expanduser(name))
    return name.removeprefix("https://huggingface.co/").rstrip("/")

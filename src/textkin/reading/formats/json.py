"""JSON and JSON Lines, with one record for each document."""

import json
import re
from dataclasses import replace
from typing import Any

import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.core.wording import option
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.grid import Table, find_name, table_of_frame
from textkin.reading.rows import TEXT_NAMES

_SPACE = re.compile(r"\s*")


def read_json(file: File, reading: Reading) -> Table:
    text, _, _, notes = decode_file(file, reading)
    # Numbers keep their digits, so that the id 1.10 is not 1.1.
    decoder, values, at = json.JSONDecoder(parse_float=str, strict=False), [], 0
    try:
        while (at := _SPACE.match(text, at).end()) < len(text):  # type: ignore[union-attr]
            value, at = decoder.raw_decode(text, at)
            values.append(value)
        if len(values) == 1 and isinstance(values[0], dict) and "jsonfeed.org" in str(values[0].get("version")):
            from textkin.reading.formats.feeds import table_of_json_feed

            return replace(table_of_json_feed(values[0], file.path), notes=notes)
        records = values if len(values) != 1 else _records(values[0], reading)
        rows = [_flat(record) for record in records]
    except json.JSONDecodeError as error:
        raise TextkinError(
            f"{file.path}, line {error.lineno}: this is not JSON: {error.msg}. Mend it, "
            f"or give {option('skip_bad', True)}."
        ) from None
    except TextkinError:
        raise
    except RecursionError, ValueError:
        raise TextkinError(
            f"{file.path} nests too deeply, or has an endless number. Give a list of flat records."
        ) from None
    frame = pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object)
    return replace(table_of_frame(frame, file.path, "record"), notes=notes)


def _records(value: Any, reading: Reading) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # pandas' "split"
        return [dict(zip(value["columns"], row, strict=False)) for row in value["data"] if isinstance(row, list)]
    lists = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
    if lists:
        return max(lists, key=len)
    if not any(find_name(name, value) for name in (reading.text_column or "id", *TEXT_NAMES)):
        return [{"id": id} | _flat(record) for id, record in value.items()]
    if not all(isinstance(column, list | dict) for column in value.values()):
        return [value]
    frame = pd.DataFrame({name: pd.Series(column, dtype=object) for name, column in value.items()})
    return frame.to_dict("records")


def _flat(record: Any, prefix: str = "") -> dict[str, Any]:
    """Nested objects become columns such as `author.name`."""
    if not isinstance(record, dict):
        return {"values" if isinstance(record, list) else "text": record}
    if not prefix and dict not in map(type, record.values()):
        return record
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value}
    return flat

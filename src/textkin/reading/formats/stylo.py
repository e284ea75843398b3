"""stylo's table_with_frequencies.txt, which has words in rows and texts in columns."""

import csv

import pandas as pd

from textkin.core.errors import TextkinError
from textkin.core.settings import Reading
from textkin.reading.decoding import decode_file
from textkin.reading.files import File
from textkin.reading.grid import Table


def read_frequencies(file: File, reading: Reading) -> Table:
    lines = [line.strip() for line in decode_file(file, reading).text.splitlines()]
    rows = csv.reader(lines, delimiter=" ", escapechar="\\", skipinitialspace=True)
    ids = next(rows)
    words, columns = [""], [ids]
    for line, row in enumerate(rows, 2):
        if row and len(row) != len(ids) + 1:
            raise TextkinError(f"{file.path}, line {line}: {len(row) - 1} numbers for {len(ids)} texts. Mend the line.")
        if row:
            words.append(row[0])
            columns.append(row[1:])
    cells = pd.DataFrame(columns, words, range(1, len(ids) + 1), object).T
    return Table(cells, file.path, row_word="text")

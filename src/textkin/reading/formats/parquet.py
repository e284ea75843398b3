"""Parquet tables."""

import io

from textkin.core.errors import TextkinError, extra
from textkin.core.settings import Reading
from textkin.reading.files import File
from textkin.reading.grid import Table, table_of_frame


def read_parquet(file: File, reading: Reading) -> Table:
    parquet = extra("pyarrow.parquet", "parquet", file.path)
    raw = file.read()
    try:
        frame = parquet.ParquetFile(io.BytesIO(raw)).read(use_pandas_metadata=True).to_pandas()
    except (ValueError, OSError) as error:
        raise TextkinError(f"{file.path} cannot be read as Parquet: {error} Save it anew.") from None
    return table_of_frame(frame, file.path)

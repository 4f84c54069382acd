"""Parquet, through Arrow."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow
import pyarrow.parquet

from stilo.errors import ReadError
from stilo.tables.buffering import BufferedRows

_ROW_GROUP = 2000


def write(columns: Sequence[str], buffered: BufferedRows, stream: IO[bytes]) -> None:
    def kind(words: set[str | bool], whole: bool) -> Any:
        if words:
            return pyarrow.bool_() if words <= {True, False} else pyarrow.string()
        return pyarrow.int64() if whole else pyarrow.float64()

    schema = pyarrow.schema(zip(columns, map(kind, buffered.words, buffered.whole), strict=True))
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        while rows := list(islice(buffered.rows, _ROW_GROUP)):
            writer.write_table(pyarrow.table(list(map(list, zip(*rows, strict=True))), schema=schema))


def column_names(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            return pyarrow.parquet.read_schema(file).names
    except (ValueError, OSError) as error:
        raise ReadError(f"{path}: not a readable table: {error}") from None


def records(data: bytes) -> list[dict[str, Any]]:
    return pyarrow.parquet.read_table(pyarrow.BufferReader(data)).to_pylist()

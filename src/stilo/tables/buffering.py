"""Rows set aside on disk, for a format that must say what each column holds before the first row."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple


class BufferedRows(NamedTuple):
    rows: Iterator[list[Any]]
    words: list[set[str | bool]]
    """For each column, its values that are not numbers."""
    whole: list[bool]
    """For each column, whether it has whole numbers."""


@contextmanager
def buffer_rows(rows: Iterable[list[Any]], width: int) -> Iterator[BufferedRows]:
    words: list[set[str | bool]] = [set() for _ in range(width)]
    whole = [False] * width
    with tempfile.TemporaryFile("w+", encoding="utf-8") as file:
        for cells in rows:
            row = [json.dumps(cell, ensure_ascii=False) if isinstance(cell, list | dict) else cell for cell in cells]
            file.write(json.dumps(row) + "\n")
            for index in [index for index, cell in enumerate(row) if type(cell) is not float and cell is not None]:
                if isinstance(row[index], str | bool):
                    words[index].add(row[index])
                else:
                    whole[index] = True
        file.seek(0)
        yield BufferedRows(map(json.loads, file), words, whole)

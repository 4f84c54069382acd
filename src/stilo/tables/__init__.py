"""Rows in and out, as CSV, JSON, Parquet, ARFF or XML."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from stilo.errors import ReadError, needs_extra
from stilo.files import opening, read_bytes
from stilo.rows import Row, plain
from stilo.tables import arff
from stilo.tables.buffering import buffer_rows
from stilo.tables.sheets import TABLE_BYTES, Sheet, as_text, parse_sheet, read_sheet
from stilo.text import decode, decode_lines

FORMATS = ("csv", "tsv", "json", "parquet", "arff", "xml")
_SHEETS = (".csv", ".tsv", ".txt")
_OPENING = 2**21
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def is_table(path: Path) -> bool:
    return path.suffix.lower().removeprefix(".") in (*FORMATS, "txt")


def _text(value: Any) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False).removesuffix(".0")


def write_rows(rows: Iterable[Row], columns: Sequence[str], stream: IO[bytes], table_format: str) -> None:
    """Rows are written as they arrive, or, where the format must declare its columns first, wait on disk."""
    # Most cells are floats, so those are dealt with here, without a call.
    cells = ([v if type(v) is float and v - v == 0 else plain(v) for v in map(row.get, columns)] for row in rows)
    if table_format == "parquet":
        with needs_extra("parquet"):
            from stilo.tables import parquet
        with buffer_rows(cells, len(columns)) as buffered:
            parquet.write(columns, buffered, stream)
    elif table_format == "arff":
        with buffer_rows(cells, len(columns)) as buffered:
            stream.writelines(line.encode() for line in arff.lines(columns, buffered))
    else:
        writers: Any = {"csv": _csv, "tsv": partial(_csv, separator="\t"), "json": _json, "xml": _xml}
        for piece in writers[table_format](columns, cells):
            stream.write(piece.encode())
            stream.flush()


def _csv(columns: Sequence[str], rows: Iterable[list[Any]], separator: str = ",") -> Iterable[str]:
    def text(cell: Any) -> str:
        if not isinstance(cell, str | list | dict):
            return _text(cell)
        csv.writer(buffer := io.StringIO(), delimiter=separator).writerow([as_text(_text(cell)), ""])
        return buffer.getvalue()[:-3]

    for cells in chain([columns], rows):
        yield separator.join([repr(c).removesuffix(".0") if type(c) is float else text(c) for c in cells]) + "\n"


def _json(columns: Sequence[str], rows: Iterable[list[Any]]) -> Iterable[str]:
    yield "["
    for index, cells in enumerate(rows):
        yield ",\n"[index == 0 :] + json.dumps(dict(zip(columns, cells, strict=True)), ensure_ascii=False)
    yield "\n]\n"


def _xml(columns: Sequence[str], rows: Iterable[list[Any]]) -> Iterable[str]:
    from lxml import etree

    yield '<?xml version="1.0" encoding="UTF-8"?>\n<table>\n'
    for cells in rows:
        element = etree.Element("row")
        for column, cell in zip(columns, cells, strict=True):
            name, text = (_NOT_IN_XML.sub("\ufffd", words) for words in (column, _text(cell)))
            etree.SubElement(element, "value", name=name).text = text
        yield etree.tostring(element, encoding="unicode") + "\n"
    yield "</table>\n"


def read_table(source: Any) -> Sheet:
    """A table file or a pandas DataFrame, with every cell as text."""
    if not isinstance(source, str | os.PathLike):
        source = source.reset_index() if source.index.name == "path" and "path" not in source else source
        return _sheet("<DataFrame>", source.astype(object).where(source.notna(), None).to_dict("records"), source)
    path = Path(source)
    if path.suffix.lower() in _SHEETS:
        return read_sheet(path)
    if not len(sheet := _parsed(read_bytes(path, TABLE_BYTES), path)):
        raise ReadError(f"{path}: not a readable table: it has no rows")
    return sheet


def _parsed(data: bytes, path: Path) -> Sheet:
    table_format = path.suffix.lower().removeprefix(".")
    try:
        if table_format != "arff":
            return _sheet(str(path), _records(data, table_format))
        records, weighted = arff.records(decode_lines(data))
        return replace(_sheet(str(path), records), remarks=("The weights of the rows are not used.",) * weighted)
    except (ReadError, ValueError, OSError, RecursionError) as error:
        raise ReadError(f"{path}: not a readable table: {error}") from None


def opening_of(path: Path) -> Sheet:
    """The first rows of a table, or a JSON record as one row. A large file may open only if Stilo wrote it."""
    ending = path.suffix.lower()
    if ending == ".parquet":
        with needs_extra("parquet"):
            from stilo.tables import parquet
        return Sheet(str(path), {name: [] for name in parquet.column_names(path)}, [])
    data = opening(path, _OPENING)
    if len(data) == _OPENING:  # Stilo writes a row to a line.
        data = data.rpartition(b"\n")[0].removesuffix(b",") + {".json": b"]", ".xml": b"</table>"}.get(ending, b"")
    if ending in _SHEETS:
        return parse_sheet(decode(data), path)
    if ending == ".json" and data.lstrip().startswith(b"{"):
        data = b"[%b]" % data
    return _parsed(data, path)


def _records(data: bytes, table_format: str) -> Any:
    if table_format == "json":
        return json.loads(data)
    if table_format == "xml":
        from stilo.formats.xml_files import parse

        return [{value.get("name", ""): value.text for value in row} for row in parse(data).iterfind("row")]
    with needs_extra("parquet"):
        from stilo.tables import parquet
    return parquet.records(data)


def _sheet(source: str, records: Any, header: Iterable[str] = ()) -> Sheet:
    if not (isinstance(records, list) and all(isinstance(record, dict) for record in records)):
        raise ReadError("expected a list of rows, each with named values")
    names = dict.fromkeys(chain(header, *records))
    columns = {str(name): [_text(plain(record.get(name))).strip() for record in records] for name in names}
    return Sheet(source, columns, list(range(1, len(records) + 1)))

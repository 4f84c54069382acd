"""Delimited text as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path

import numpy as np

from stilo.errors import ReadError, UsageError, no_such
from stilo.files import read_bytes
from stilo.piece import Array
from stilo.tables import numerals
from stilo.text import decode

TABLE_BYTES = 2**31
_SEPARATORS = ",;\t|"
_FORMULA = re.compile(r"'*\s*[=+\-@\t\r]")


def as_text(cell: str) -> str:
    """The cell with an apostrophe before anything that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _from_text(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def tidy(name: str) -> str:
    """What is left of a name or label when letter case, stray spaces and the encoding of accents are set aside."""
    return " ".join(unicodedata.normalize("NFKC", name).split()).casefold()


def column_key(name: str) -> str:
    """The same for every way of writing a column's name: in any letter case, with spaces, hyphens or underscores."""
    return tidy(re.sub("[-_]", " ", name))


@dataclass(frozen=True)
class Sheet:
    source: str
    columns: dict[str, list[str]]
    lines: list[int]
    """Where each row stands in its file."""
    separator: str = ""
    """Empty for the formats that always have decimal points."""
    remarks: tuple[str, ...] = ()
    """On what the file has beside its columns."""

    def __len__(self) -> int:
        return len(self.lines)

    def find(self, name: str) -> str | None:
        """The sheet's own spelling of a column's name."""
        alike = (column for column in self.columns if column_key(column) == column_key(name))
        return name if name in self.columns else next(alike, None)

    def column(self, name: str) -> list[str]:
        if (found := self.find(name)) is None:
            raise UsageError(f"{self.source}: {no_such('column', name, self.columns)}")
        return self.columns[found]

    @cached_property
    def _marks(self) -> dict[str | None, set[str]]:
        """The decimal marks that each column shows, and under None those of the whole table, as they are needed."""
        return {}

    def _decimal_marks(self, name: str) -> set[str]:
        if name not in self._marks:
            self._marks[name] = numerals.decimal_marks(self.column(name))
        if not self._marks[name] and None not in self._marks:
            self._marks[None] = numerals.decimal_marks(chain.from_iterable(self.columns.values()))
        return self._marks[name] or self._marks[None]

    def number(self, name: str, row: int) -> float:
        """Whether 1.081 is about 1 or about 1000 is told by the rest of its column, or else of the table."""
        cell = (cells := self.column(name))[row]
        if not numerals.is_ambiguous(cell) or (cell[-4] == "." and not self.separator):
            return numerals.number(cell)
        # Commas part cells only where the point is the decimal mark, and semicolons mostly where it is not.
        marks = self._decimal_marks(name)
        if not marks and cell[-4] == "." and self.separator != ";":
            marks = self._marks[name] = set() if self.separator != "," and any(map(str.isdigit, cells)) else {"."}
        if len(marks) != 1:
            raise ReadError(
                f"{self.source}: line {self.lines[row]}: {cell!r} in {name} may be {cell[:-4]}{cell[-3:]} or "
                f"{cell[:-4]}.{cell[-3:]}; save the table with commas between cells, decimal points and no "
                "thousands separator"
            )
        return numerals.number(cell, *marks)

    def has_numbers(self, name: str) -> bool:
        return self._parsed(name) is not None

    def _parsed(self, name: str) -> tuple[Array, list[int]] | None:
        """The values, and the rows that are no numbers. None if those are the most."""
        cells = self.column(name)
        values, words = np.full(len(cells), np.nan), []
        for row, cell in enumerate(cells):
            try:
                values[row] = numerals.number(cell)
            except ValueError:
                words.append(row)
        return None if len(words) > np.isfinite(values).sum() else (values, words)

    def numbers(self, name: str) -> Array | None:
        """The column's numbers, or None if it is text. A few words among numbers are a mistake, and are pointed out."""
        if (parsed := self._parsed(name)) is None:
            return None
        (values, words), cells = parsed, self.column(name)
        for row in words or np.flatnonzero(np.isinf(values)).tolist():
            raise ReadError(f"{self.source}: line {self.lines[row]}: {cells[row]!r} in {name} is not a number")
        for row in [row for row, cell in enumerate(cells) if 4 < len(cell) < 9 and numerals.is_ambiguous(cell)]:
            values[row] = self.number(name, row)
        return values


def read_sheet(path: Path) -> Sheet:
    return parse_sheet(decode(read_bytes(path, TABLE_BYTES)), path)


def parse_sheet(text: str, path: Path) -> Sheet:
    """The header is the first row with a `path` cell, or else the first that is as wide as most rows."""
    try:
        separator = max(_SEPARATORS, key=lambda candidate: _header(_rows(text[:200_000], candidate))[0])
        rows = _rows(text, separator, strict=True)
    except csv.Error as error:
        raise ReadError(f"{path}: not a readable table: {error}") from None
    if not rows:
        raise ReadError(f"{path}: the table is empty")
    start = _header(rows)[1]
    (header_line, header), body = rows[start], rows[start + 1 :]
    for name, count in Counter(tidy(name) for name in header if name).items():
        if count > 1:
            raise ReadError(f"{path}: line {header_line}: {count} columns are named {name!r}")
    for line, cells in body:
        if any(cells[len(header) :]):
            raise ReadError(
                f"{path}: line {line}: {len(cells)} cells under {len(header)} columns; "
                f"put quotes around a cell that contains {separator!r}"
            )
    columns = {
        name: [_from_text(cells[index]) if index < len(cells) else "" for _, cells in body]
        for index, name in enumerate(header)
        if name
    }
    nameless = [str(n) for n, name in enumerate(header, 1) if not name and any(any(c[n - 1 : n]) for _, c in body)]
    remarks = (f"Columns without a name, which are not used: number {', '.join(nameless)}.",) * bool(nameless)
    return Sheet(str(path), columns, [line for line, _ in body], separator, remarks)


def _rows(text: str, separator: str, *, strict: bool = False) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)
    rows = ((reader.line_num, [cell.strip() for cell in cells]) for cells in reader)
    return [(line, cells) for line, cells in rows if any(cells)]


def _has_number(cells: list[str]) -> bool:
    return any(re.fullmatch(r"[-+]?\d[\d.,]*", cell) for cell in cells)


def _header(rows: list[tuple[int, list[str]]]) -> tuple[tuple[bool, float, int], int]:
    """How much these rows look like a table, and the index of their header."""
    if not rows:
        return (False, 0, 0), 0
    width, count = Counter(len(cells) for _, cells in rows).most_common(1)[0]
    named = next((index for index, (_, cells) in enumerate(rows[:30]) if "path" in map(tidy, cells)), None)
    filled = [sum(map(bool, cells)) for _, cells in rows[:30]]
    start = filled.index(max(filled)) if named is None else named
    # The header may have an empty cell, as over pandas' index, and is then the row of words above the first numbers.
    if named is None and start and 2 * filled[start - 1] > max(filled[start], 2):
        start -= _has_number(rows[start][1]) and not _has_number(rows[start - 1][1])
    return (named is not None, (width > 1) * count / len(rows), filled[start]), start


def same_spelling(labels: list[str]) -> list[str]:
    """Labels that differ only in case, in spaces or as 1 and 1.0, all in their commonest spelling."""
    spaced = [" ".join(label.split()) for label in labels]
    whole = set(filter(str.isdigit, spaced))
    spaced = [label[:-2] if label.endswith(".0") and label[:-2] in whole else label for label in spaced]
    commonest = {tidy(label): label for label, _ in reversed(Counter(spaced).most_common())}
    return [commonest[tidy(label)] for label in spaced]

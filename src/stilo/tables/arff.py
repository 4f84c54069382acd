"""Weka's attribute-relation file format. SciPy's reader has no string attributes, and it has no writer."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from stilo.errors import ReadError
from stilo.tables.buffering import BufferedRows

_ESCAPES = {"\\": "\\", "'": "'", '"': '"', "%": "%", "\n": "n", "\r": "r", "\t": "t"}
_UNESCAPES = {letter: character for character, letter in _ESCAPES.items()}
_VALUE = re.compile(r"""'((?:\\.|[^'\\])*)'|"((?:\\.|[^"\\])*)"|(%.*)|([^\s,{}%]+)""")


def _quoted(text: str) -> str:
    return "'" + "".join(f"\\{_ESCAPES[c]}" if c in _ESCAPES else c for c in text) + "'"


def _cell(value: Any) -> str:
    if value is None or value == "":
        return "?"
    return _quoted(value) if isinstance(value, str) else repr(value).lower()


def lines(columns: Sequence[str], buffered: BufferedRows) -> Iterator[str]:
    """Text columns are nominal, because most of Weka's learners refuse string attributes."""
    yield "@relation stilo\n\n"
    for column, found in zip(columns, buffered.words, strict=True):
        words = sorted(set(map(_cell, found)) - {"?"})
        yield f"@attribute {_quoted(column)} {'{' + ','.join(words) + '}' if words else 'numeric'}\n"
    yield "\n@data\n"
    for row in buffered.rows:
        yield ",".join(map(_cell, row)) + "\n"


def _values(line: str) -> list[str | None]:
    values: list[str | None] = []
    for match in _VALUE.finditer(line):
        if match[4]:
            values.append(None if match[4] == "?" else match[4])
        elif not match[3]:
            values.append(re.sub(r"\\(.)", lambda m: _UNESCAPES.get(m[1], m[1]), match[1] or match[2] or ""))
    return values


def records(text: str) -> tuple[list[dict[str, str | None]], bool]:
    """The rows, and whether any has a weight."""
    names: list[str] = []
    defaults: list[str | None] = []
    rows, in_data, weighted = [], False, False
    for number, line in enumerate(text.split("\n"), 1):
        values = _values(line)
        # Where there are braces, the line's shape: each value as a v, and no comment.
        bare = _VALUE.sub(lambda match: "" if match[3] else "v", line).strip() if "{" in line else ""
        if not (values or bare):
            continue
        if not in_data:
            keyword = str(values[0] if values else "").lower()
            in_data = keyword == "@data"
            if keyword == "@attribute" and len(values) > 2:
                nominal = re.match(r"v\s*v\s*\{", bare)
                if not nominal and str(values[2]).lower() == "relational":
                    raise ReadError(f"line {number}: {values[1]} is a relational attribute, which is no column")
                names.append(str(values[1]))
                defaults.append(values[2] if nominal else "0")
            continue
        if re.search(r"[^\s{][\s,]*\{\s*v\s*\}$", bare):
            weighted = weighted or values[-1] not in ("1", "1.0")
            values.pop()
        if bare.startswith("{"):  # A sparse row lists index and value of whatever is not 0.
            given = dict(zip(values[::2], values[1::2], strict=False))
            if len(values) % 2 or not all(str(index).isdecimal() and int(str(index)) < len(names) for index in given):
                raise ReadError(f"line {number}: expected pairs of an index below {len(names)} and a value")
            values = [given.get(str(index), default) for index, default in enumerate(defaults)]
        if len(values) != len(names):
            raise ReadError(f"line {number}: {len(values)} values for {len(names)} attributes")
        rows.append(dict(zip(names, values, strict=True)))
    return rows, weighted

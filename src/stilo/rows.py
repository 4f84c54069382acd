"""Results as plain rows, which the library returns as a DataFrame and the command writes out."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame as DataFrame
else:
    DataFrame = "pandas.DataFrame"  # For annotations, since pandas takes longer to import than a piece to classify.

Row = dict[str, Any]
"""Values by name: a row of a table, or a record."""
Table = tuple[Iterable[Row], Sequence[str]]
"""Rows, which may still be on their way, and their columns."""


_LATIN_1 = {0xDC00 + byte: byte for byte in range(128, 256)}


def frame(rows: Iterable[Row], columns: Sequence[str]) -> DataFrame:
    import pandas

    # Arrow's strings cannot hold a file name that is not valid Unicode.
    with pandas.option_context("mode.string_storage", "python"):
        return pandas.DataFrame(rows, columns=list(columns))


def plain(value: Any) -> Any:
    """The value as JSON can hold it: NaN is None, a fraction is text, and NumPy's types are Python's."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, str):
        # Python keeps the bytes of a file name that are not UTF-8 as surrogates. They are nearly always Latin-1.
        return value if value.isascii() else value.translate(_LATIN_1).encode(errors="replace").decode()
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    return plain(str(value)) if isinstance(value, Fraction | PurePath) else value

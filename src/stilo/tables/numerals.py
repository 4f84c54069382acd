"""Numbers as spreadsheets write them, with either a point or a comma as the decimal mark."""

import re
from collections.abc import Iterable

_MISSING = frozenset(("", "?", "na", "n/a", "#n/a", "null"))
_TRUTH = {"true": "1", "false": "0"}
_SPACING = re.compile(r"(?<=\d)[ \u00a0\u202f'\u2019](?=\d{3}(?!\d))")
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_WRITTEN = {
    mark: re.compile(rf"[-+]?(\d*|[1-9]\d{{0,2}}([{other}]\d{{3}})+)([{mark}]\d+)?([eE][-+]?\d+)?")
    for mark, other in (".,", ",.")
}


def is_ambiguous(cell: str) -> bool:
    """Whether its one mark may part either decimals or thousands, as in 1.081."""
    return cell[-4:-3] in (".", ",") and bool(_AMBIGUOUS.fullmatch(cell.replace("\u2212", "-")))


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """Those that the cells leave in no doubt."""
    marks: set[str] = set()
    for cell in cells:
        if ("," in cell and "," not in marks) or ("." in cell and "." not in marks):
            fitting = [mark for mark, form in _WRITTEN.items() if form.fullmatch(_SPACING.sub("", cell))]
            marks.update(fitting if len(fitting) == 1 and ("," in cell or cell.count(".") == 1) else ())
    return marks


def number(cell: str, decimal_mark: str = ".") -> float:
    """An empty cell is NaN, and any other text a `ValueError`. The mark decides only where the cell does not."""
    if decimal_mark == "." and "_" not in cell:
        try:
            return float(cell)
        except ValueError:
            pass
    if cell.casefold() in _MISSING:
        return float("nan")
    cell = _SPACING.sub("", _TRUTH.get(cell.casefold(), cell)).replace("\u2212", "-")
    for mark in sorted(_WRITTEN, key=lambda mark: mark != decimal_mark):
        if _WRITTEN[mark].fullmatch(cell):
            return float(cell.replace("." if mark == "," else ",", "").replace(",", "."))
    return float(cell.replace("_", " "))

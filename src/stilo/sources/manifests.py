"""The pieces that a manifest lists, with their labels and excerpts."""

import math
import os
import unicodedata
from dataclasses import replace
from pathlib import Path

from stilo.errors import ReadError
from stilo.sources.entry import Entry
from stilo.sources.members import by_tune, entry_at
from stilo.tables.sheets import Sheet

_BOUNDS = ("start_s", "end_s")


def in_manifest(sheet: Sheet) -> list[Entry]:
    if sheet.find("path") is None:
        raise ReadError(
            f"{sheet.source}: a manifest needs a column named path; this has {', '.join(sheet.columns)[:200]}"
        )
    if not len(sheet):
        raise ReadError(f"{sheet.source}: the manifest lists no file")
    others = {name: cells for name, cells in sheet.columns.items() if name != sheet.find("path")}
    others = {next((n for n in _BOUNDS if sheet.find(n) == name), name): cells for name, cells in others.items()}
    entries = []
    for row, (line, name) in enumerate(zip(sheet.lines, sheet.column("path"), strict=True)):
        entry = entry_at(locate(Path(sheet.source).parent, name)) if name else Entry("")
        labels = {column: cells[row] for column, cells in others.items()}
        try:
            if not name:
                raise ReadError(f"{sheet.source}: line {line}: the path is empty")
            entry = replace(entry, span=_span(sheet, row))
            # From here on, no table tells what a comma means.
            bounds = zip(_BOUNDS, entry.span, strict=True)
            labels |= {bound: repr(at).removesuffix(".0") for bound, at in bounds if labels.get(bound)}
        except ReadError as error:
            entry = replace(entry, error=str(error))
        entries += by_tune(replace(entry, labels=labels))
    return entries


def _span(sheet: Sheet, row: int) -> tuple[float, float]:
    try:
        start, end = (sheet.number(name, row) if sheet.find(name) else math.nan for name in _BOUNDS)
    except ValueError:
        start = end = -1
    first, last = 0.0 if math.isnan(start) else start, math.inf if math.isnan(end) else end
    if not 0 <= first < last:
        given = " and ".join(repr(sheet.column(name)[row] if sheet.find(name) else "") for name in _BOUNDS)
        raise ReadError(
            f"{sheet.source}: line {sheet.lines[row]}: start_s and end_s must be seconds, in that order, not {given}"
        )
    return first, last


def locate(folder: Path, name: str) -> str:
    """Windows writes backslashes, macOS stores an accent apart from its letter, and old disks have names in Latin-1."""
    if os.path.lexists(place := folder / name):
        return str(place)
    for part in Path(name.replace("\\", "/")).parts:
        joined, parted = (unicodedata.normalize(form, part) for form in ("NFC", "NFD"))
        latin = os.fsdecode(joined.encode("latin-1", errors="replace")) if os.name == "posix" else part
        folder = next((folder / n for n in (part, joined, parted, latin) if os.path.lexists(folder / n)), folder / part)
    return str(folder)

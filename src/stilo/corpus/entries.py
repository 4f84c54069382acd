"""From the files, folders, archives and manifests that a user names to the pieces that they stand for."""

import logging
import math
import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stilo import formats
from stilo.corpus import books
from stilo.corpus.entry import Entry
from stilo.corpus.folders import in_archive, in_folder, labelled_by_subfolder
from stilo.corpus.sheets import Sheet, read_sheet
from stilo.errors import ReadError, StiloError, UsageError, first_few
from stilo.extensions import FORMAT_NAMES

TABLES = (".csv", ".tsv")
_BOUNDS = ("start_s", "end_s")


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)


def is_single(source: Any) -> bool:
    """Whether the source is one file or piece, rather than a list, folder, archive or manifest."""
    if is_path(source):
        return not (is_folder(source) or Path(source).suffix.lower() in TABLES)
    library = type(source).__module__.partition(".")[0]
    return (
        isinstance(source, bytes | bytearray) or library in ("music21", "partitura") or not isinstance(source, Iterable)
    )


def is_folder(source: Any) -> bool:
    """Or a zip archive, which is read as one."""
    return is_path(source) and (Path(source).is_dir() or Path(source).suffix.lower() == ".zip")


def collect(sources: Any, targets: Sequence[str] = ()) -> list[Entry]:
    """The entries of one source or of many, in order. How many other files were passed over is logged in one line.

    With `targets`, the pieces of a folder get the names of its subfolders as these labels.
    """
    others: list[str] = []
    found = list(_entries(sources, targets, others))
    if others:
        names = first_few((Path(name).name for name in others), 3)
        logging.getLogger("stilo").warning("Files of other kinds, passed over: %d (%s)", len(others), names)
    return found


def _entries(source: Any, targets: Sequence[str], others: list[str]) -> Iterator[Entry]:
    if not (is_path(source) or is_single(source)):
        yield from (entry for each in source for entry in _entries(each, targets, others))
        return
    name = os.fspath(source) if is_path(source) else f"<{type(source).__name__}>"
    try:
        if is_single(source):
            yield from books.by_tune(entry_at(source))
        elif is_folder(source):
            search = in_folder if Path(name).is_dir() else in_archive
            found = sorted(search(name, others), key=lambda entry: entry.path)
            if not found:
                raise ReadError(f"{name}: there is no {FORMAT_NAMES} file in it")
            tunes = [tune for entry in found for tune in books.by_tune(entry)]
            yield from labelled_by_subfolder(tunes, Path(name), targets) if targets else tunes
        else:
            yield from in_manifest(read_sheet(Path(name)))
    except ReadError as error:
        yield Entry(name, error=str(error))


def require_any(entries: Sequence[Entry]) -> None:
    """Raise `ReadError` if not one of them exists."""
    if entries and not any(entry.piece is not None or entry.data or os.path.lexists(entry.file) for entry in entries):
        raise ReadError(entries[0].error or f"{entries[0].path}: No such file or directory")


def single(source: Any) -> Entry:
    """The entry of one file or piece."""
    if not is_single(source):
        raise UsageError(f"{source}: give one piece here, not a folder, manifest or list")
    return entry_at(source)


def entry_at(source: Any) -> Entry:
    """A path may also be the name that results give to a member of an archive or to a tune."""
    if isinstance(source, Entry):
        return source
    if not is_path(source):
        return Entry(f"<{type(source).__name__}>", piece=formats.read(source))
    name = os.fspath(source)
    if os.path.lexists(name):
        return Entry(name)
    if (file := name.rpartition("#")[0]).lower().endswith(".abc"):
        return books.numbered(entry_at(file), name.rpartition("#")[2])
    archive = next((above for above in Path(name).parents if above.suffix.lower() == ".zip" and above.is_file()), None)
    return (
        Entry(name, container=str(archive), member=Path(name).relative_to(archive).as_posix())
        if archive
        else Entry(name)
    )


def paths_named(source: str | os.PathLike[str]) -> list[str]:
    """The path itself, or those that a manifest lists."""
    if is_single(source) or is_folder(source):
        return [os.fspath(source)]
    try:
        sheet = read_sheet(Path(source))
        return [locate(Path(source).parent, name) for name in sheet.column("path") if name]
    except StiloError:
        return []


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
        entries += books.by_tune(replace(entry, labels=labels))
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

"""From the files, folders, archives and manifests that a user names to the pieces that they stand for."""

import logging
import math
import os
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from stilo import formats
from stilo.corpus.entry import WHOLE, Entry
from stilo.corpus.folders import in_archive, in_folder, labelled_by_subfolder
from stilo.corpus.sheets import Sheet, number, read_sheet
from stilo.errors import ReadError, UsageError, first_few
from stilo.extensions import FORMAT_NAMES
from stilo.formats import abc_books
from stilo.text import decode_lines

TABLES = (".csv", ".tsv")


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
            yield from _by_tune(_entry(source))
        elif is_folder(source):
            search = in_folder if Path(name).is_dir() else in_archive
            found = sorted(search(name, others), key=lambda entry: entry.path)
            if not found:
                raise ReadError(f"{name}: there is no {FORMAT_NAMES} file in it")
            tunes = [tune for entry in found for tune in _by_tune(entry)]
            yield from labelled_by_subfolder(tunes, Path(name), targets) if targets else tunes
        else:
            yield from in_manifest(read_sheet(Path(name)))
    except ReadError as error:
        yield Entry(name, error=str(error))


def require_any(entries: Sequence[Entry]) -> None:
    """Raise `ReadError` if not one of them exists. A mistyped path must not replace the results of an earlier run."""
    if entries and not any(entry.piece is not None or entry.data or os.path.lexists(entry.file) for entry in entries):
        raise ReadError(entries[0].error or f"{entries[0].path}: No such file or directory")


def single(source: Any) -> Entry:
    """The entry of one file or piece."""
    if not is_single(source):
        raise UsageError(f"{source}: give one piece here, not a folder, manifest or list")
    return _entry(source)


def _entry(source: Any) -> Entry:
    """A path may also be the name that results give to a member of an archive or to a tune."""
    if isinstance(source, Entry):
        return source
    if not is_path(source):
        return Entry(f"<{type(source).__name__}>", piece=formats.read(source))
    name = os.fspath(source)
    if os.path.lexists(name):
        return Entry(name)
    if (file := name.rpartition("#")[0]).lower().endswith(".abc"):
        tunes = {entry.path: entry for entry in _by_tune(_entry(file), always=True)}
        return (
            tunes.get(name) or tunes.get(file) or Entry(name, error=f"{name}: its tunes are numbered 1 to {len(tunes)}")
        )
    archive = next((above for above in Path(name).parents if above.suffix.lower() == ".zip" and above.is_file()), None)
    return (
        Entry(name, container=str(archive), member=Path(name).relative_to(archive).as_posix())
        if archive
        else Entry(name)
    )


def _by_tune(entry: Entry, *, always: bool = False) -> list[Entry]:
    if not entry.path.lower().endswith(".abc"):
        return [entry]
    try:
        tunes = abc_books.tunes(decode_lines(entry.load() or b""))
    except ReadError as error:
        return [replace(entry, error=str(error))]
    if len(tunes) == 1 and not always:
        return [entry]
    return [
        replace(entry, path=f"{entry.path}#{n}", container=entry.file, data=tune.encode())
        for n, tune in enumerate(tunes, 1)
    ]


def in_manifest(sheet: Sheet) -> list[Entry]:
    if sheet.find("path") is None:
        raise ReadError(
            f"{sheet.source}: a manifest needs a column named path; this has {', '.join(sheet.columns)[:200]}"
        )
    if not len(sheet):
        raise ReadError(f"{sheet.source}: the manifest lists no file")
    others = {name: cells for name, cells in sheet.columns.items() if name != sheet.find("path")}
    others = {
        next((n for n in ("start_s", "end_s") if sheet.find(n) == name), name): cells for name, cells in others.items()
    }
    bounds = [sheet.column(name) if sheet.find(name) else [""] * len(sheet) for name in ("start_s", "end_s")]
    entries = []
    for row, (line, name, start, end) in enumerate(zip(sheet.lines, sheet.column("path"), *bounds, strict=True)):
        span, fault = _span(start, end), ""
        if not name:
            fault = "the path is empty"
        elif span is None:
            fault = f"start_s and end_s must be seconds, in that order, not {start!r} and {end!r}"
        entry = _entry(_locate(Path(sheet.source).parent, name)) if name else Entry("")
        labels = {column: cells[row] for column, cells in others.items()}
        error = f"{sheet.source}: line {line}: {fault}" if fault else entry.error
        entries += _by_tune(replace(entry, span=span or WHOLE, labels=labels, error=error))
    return entries


def _span(start: str, end: str) -> tuple[float, float] | None:
    try:
        first, last = np.nan_to_num(number(start), nan=0), np.nan_to_num(number(end), nan=math.inf, posinf=math.inf)
    except ValueError:
        return None
    return (float(first), float(last)) if 0 <= first < last else None


def _locate(folder: Path, name: str) -> str:
    """Windows writes backslashes, and macOS stores an accent apart from its letter."""
    slashed = name.replace("\\", "/")
    spellings = [str(folder / unicodedata.normalize(form, slashed)) for form in ("NFC", "NFD")]
    return next(filter(os.path.exists, [str(folder / name), *spellings]), spellings[0])

"""From the files, folders, archives and manifests that a user names to the pieces that they stand for."""

import logging
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from stilo.errors import ReadError, StiloError, UsageError, first_few
from stilo.extensions import FORMAT_NAMES
from stilo.files import is_path
from stilo.sources.entry import Entry
from stilo.sources.folders import in_archive, in_folder, labelled_by_subfolder
from stilo.sources.manifests import in_manifest, locate
from stilo.sources.members import by_tune, entry_at
from stilo.tables import read_table

TABLES = (".csv", ".tsv")


def is_single(source: Any) -> bool:
    """Whether the source is one file or piece, rather than a list, folder, archive or manifest."""
    if is_path(source):
        return not (is_folder(source) or Path(source).suffix.lower() in TABLES)
    library = type(source).__module__.partition(".")[0]
    return (
        isinstance(source, bytes | bytearray) or library in ("music21", "partitura") or not isinstance(source, Iterable)
    )


def is_frame(source: Any) -> bool:
    return hasattr(source, "columns") and hasattr(source, "to_dict")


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
    if not (is_path(source) or is_single(source) or is_frame(source)):
        yield from (entry for each in source for entry in _entries(each, targets, others))
        return
    name = os.fspath(source) if is_path(source) else f"<{type(source).__name__}>"
    try:
        if is_single(source):
            yield from by_tune(entry_at(source))
        elif is_folder(source):
            search = in_folder if Path(name).is_dir() else in_archive
            found = sorted(search(name, others), key=lambda entry: entry.path)
            if not found:
                raise ReadError(f"{name}: there is no {FORMAT_NAMES} file in it")
            tunes = [tune for entry in found for tune in by_tune(entry)]
            yield from labelled_by_subfolder(tunes, Path(name), targets) if targets else tunes
        else:
            yield from in_manifest(read_table(source))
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


def paths_named(source: Any) -> list[str]:
    """The path itself, or those that a manifest lists."""
    if is_single(source) or is_folder(source):
        return [os.fspath(source)]
    try:
        sheet = read_table(source)
        return [locate(Path(sheet.source).parent, name) for name in sheet.column("path") if name]
    except StiloError:
        return []

"""Pieces within a file: the tunes of an ABC book, and the members of an archive by name."""

import os
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from stilo.errors import ReadError
from stilo.files import is_path
from stilo.formats import abc_books
from stilo.sources.entry import Entry
from stilo.text import decode_lines


def by_tune(entry: Entry) -> list[Entry]:
    """Any other file, and a book of one tune, stays as it is."""
    if not entry.path.lower().endswith(".abc") or entry.error:
        return [entry]
    try:
        tunes = _split(entry)
    except ReadError as error:
        return [replace(entry, error=str(error))]
    return [entry] if len(tunes) == 1 else [_tune(entry, number, tunes) for number in range(1, len(tunes) + 1)]


def numbered(book: Entry, number: str) -> Entry:
    """The tune that `book.abc#3` names."""
    name = f"{book.path}#{number}"
    try:
        status = Path(book.file).stat()
        tunes = _remembered(book.path, book.container, book.member, (status.st_ino, status.st_ctime_ns, status.st_size))
    except (OSError, ValueError, ReadError) as error:
        cause = f"{book.file}: {error.strerror}" if isinstance(error, OSError) else str(error)
        return Entry(name, container=book.file, error=cause)
    if number.isdecimal() and len(number) < 9 and 1 <= int(number) <= len(tunes):
        return _tune(book, int(number), tunes)
    return Entry(name, error=f"{name}: its tunes are numbered 1 to {len(tunes)}")


def _tune(book: Entry, number: int, tunes: list[bytes]) -> Entry:
    return replace(book, path=f"{book.path}#{number}", container=book.file, data=tunes[number - 1])


@lru_cache(maxsize=1024)
def _remembered(path: str, container: str, member: str, state: tuple[int, ...]) -> list[bytes]:
    """A manifest may name a thousand tunes of one book, which is then split only once."""
    return _split(Entry(path, container=container, member=member))


def _split(book: Entry) -> list[bytes]:
    return [tune.encode() for tune in abc_books.tunes(decode_lines(book.load() or b""))]


def entry_at(source: Any) -> Entry:
    """A path may also be the name that results give to a member of an archive or to a tune."""
    if isinstance(source, Entry):
        return source
    if not is_path(source):
        return Entry.in_memory(source)
    name = os.fspath(source)
    if os.path.lexists(name):
        return Entry(name)
    if (file := name.rpartition("#")[0]).lower().endswith(".abc"):
        return numbered(entry_at(file), name.rpartition("#")[2])
    archive = next((above for above in Path(name).parents if above.suffix.lower() == ".zip" and above.is_file()), None)
    return (
        Entry(name, container=str(archive), member=Path(name).relative_to(archive).as_posix())
        if archive
        else Entry(name)
    )

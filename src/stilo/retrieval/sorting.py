"""Copying files into a folder per label. Nothing is ever moved, changed or overwritten.

A copy gets its name only when it is whole, and one run at a time writes to a folder. So a run that is killed leaves
nothing that the next could take for finished work.
"""

import hashlib
import logging
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from stilo.errors import StiloError
from stilo.files import make_folder, replacing

DOUBTFUL, UNREADABLE = "_doubtful", "_unreadable"

_LOCK, _DRAFT = ".stilo-sort.lock", ".stilo-sort.part"
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[.]|[. ]$')
_LONGEST_NAME = 255
"""In bytes."""


def _fitted(stem: str, ending: str = "") -> str:
    """A label or a name from an archive, as one folder or file name on any system."""
    stem = stem[:_LONGEST_NAME]
    while stem and len(os.fsencode(stem + ending)) > _LONGEST_NAME:
        stem = stem[:-1]
    return _UNSAFE.sub("_", stem + ending) or "_"


def _numbered(folder: Path, stem: str, ending: str = "") -> Iterator[Path]:
    return (folder / _fitted(stem, f" ({number}){ending}" if number > 1 else ending) for number in count(1))


@contextmanager
def opened(folder: Path, *, inner_labels: Iterable[str] = (), dry_run: bool) -> Iterator["Destination"]:
    """Waits for any other run that is sorting into this folder. `inner_labels` name folders within folders."""
    if dry_run:
        yield Destination(folder, inner_labels=inner_labels, dry_run=True)
        return
    lock = FileLock(make_folder(folder) / _LOCK)
    try:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            logging.getLogger("stilo").warning("Another run is sorting into %s. Waiting for it to finish.", folder)
            lock.acquire()
    except OSError as error:
        raise StiloError(f"{folder}: cannot be written: {error.strerror}") from None
    try:
        yield Destination(folder, inner_labels=inner_labels, dry_run=False)
    finally:
        with suppress(OSError):
            (folder / _LOCK).unlink()
        lock.release()


class Destination:
    def __init__(self, folder: Path, *, inner_labels: Iterable[str] = (), dry_run: bool) -> None:
        self.folder, self.dry_run = folder, dry_run
        self._taken: set[str] = set()
        """Without letter case, which the disks of Windows and macOS ignore."""
        self._new: set[Path] = set()
        self._unread: dict[int, list[Path]] = {}
        """By size. A file is read only when a piece of its size turns up."""
        self._by_content: dict[bytes, Path] = {}
        seen, inner = set(), set(map(_fitted, inner_labels))
        for root, folders, files in os.walk(folder, followlinks=True):
            # A label's folder may be a link to another disk. Other deep links may lead to the originals.
            linked = Path(root).is_symlink() and folder not in (Path(root), Path(root).parent)
            if (linked and Path(root).name not in inner) or (real := Path(root).resolve()) in seen:
                folders.clear()
                continue
            seen.add(real)
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for name in sorted(files):
                self._survey(Path(root, name))

    def _survey(self, file: Path) -> None:
        self._taken.add(str(file).casefold())
        with suppress(OSError):
            if file.name == _DRAFT and not self.dry_run:
                file.unlink()
            elif not file.name.startswith(".") and not file.is_symlink() and file.is_file():
                self._unread.setdefault(file.stat().st_size, []).append(file)

    def holding(self, data: bytes) -> Path | None:
        """Where this content already is, even if someone has since moved it to another subfolder or renamed it."""
        for file in self._unread.pop(len(data), ()):
            with suppress(OSError), file.open("rb") as stream:
                self._by_content.setdefault(hashlib.file_digest(stream, "sha256").digest(), file)
        return self._by_content.get(hashlib.sha256(data).digest())

    def is_new(self, place: Path) -> bool:
        """Whether this run put the file there."""
        return place in self._new

    def put(self, data: bytes, subfolders: Sequence[str], name: str) -> Path:
        """Into the last of the subfolders, each of which is within the one before."""
        folder = self.folder
        for subfolder in subfolders:
            folder = next(path for path in _numbered(folder, subfolder) if path.is_dir() or not os.path.lexists(path))
        names = _numbered(folder, Path(name).stem, Path(name).suffix[:20])
        place = next(path for path in names if str(path).casefold() not in self._taken and not os.path.lexists(path))
        if not self.dry_run:
            with replacing(make_folder(folder) / place.name, draft_name=_DRAFT) as stream:
                stream.write(data)
        self._taken.add(str(place).casefold())
        self._new.add(place)
        self._by_content[hashlib.sha256(data).digest()] = place
        return place

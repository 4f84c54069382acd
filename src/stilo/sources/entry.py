"""One piece to work on, wherever it is kept. This opens it, and `formats` reads its bytes."""

import hashlib
import math
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from stilo import formats
from stilo.errors import ReadError
from stilo.files import read_bytes
from stilo.formats import archives
from stilo.piece import Piece

WHOLE = (0.0, math.inf)


@lru_cache(maxsize=2)
def _archive(path: str, changed: int) -> tuple[zipfile.ZipFile, dict[str, zipfile.ZipInfo]]:
    """Kept open, since listing a large archive again for each member would take time as the square of its size."""
    archive = zipfile.ZipFile(path)
    return archive, archives.members(archive)


@dataclass(frozen=True)
class Entry:
    path: str
    """Its name in results: a file, `scores.zip/file.krn` for a member of an archive, `tunes.abc#2` for a tune."""
    span: tuple[float, float] = WHOLE
    """The excerpt to take, in seconds."""
    labels: dict[str, str] = field(default_factory=dict)
    container: str = ""
    """The archive or the file of tunes that holds it, if any."""
    member: str = ""
    data: bytes | None = None
    """Its bytes, where they are already at hand."""
    piece: Piece | None = None
    """The piece itself, where it came from memory."""
    error: str = ""
    """What was already wrong when the entry was listed."""

    @classmethod
    def in_memory(cls, score: Any) -> "Entry":
        name = f"<{type(score).__name__}>"
        return cls(name, piece=score if isinstance(score, Piece) else formats.parse(formats.as_bytes(score), name))

    @property
    def file(self) -> str:
        """The file on disk that holds the piece."""
        return self.container or self.path

    @property
    def file_name(self) -> str:
        """What to call a copy."""
        tune = re.fullmatch(r"(?i)(.*)\.abc#(\d+)", name := Path(self.path).name)
        return f"{tune[1]}-{tune[2]}.abc" if tune else name

    def load(self) -> bytes | None:
        """Its bytes, or None for a piece in memory."""
        if self.error:
            raise ReadError(self.error)
        if self.data is not None or self.piece is not None:
            return self.data
        if not self.member:
            return read_bytes(self.path)
        try:
            with archives.unpacking():
                archive, members = _archive(self.container, Path(self.container).stat().st_mtime_ns)
                if self.member not in members:
                    raise ReadError("the archive has no such file")
                return archives.member(archive, members[self.member])
        except ReadError as error:
            raise ReadError(f"{self.path}: {error}") from None

    def digest(self) -> bytes:
        """Of its bytes; empty if it has none."""
        try:
            return hashlib.sha256(data).digest() if (data := self.load()) else b""
        except ReadError:
            return b""

    def loaded(self) -> "Entry":
        """With its bytes, or its error, in it: ready for a worker that cannot see this disk."""
        try:
            return replace(self, data=self.load(), labels={})
        except ReadError as error:
            return replace(self, error=str(error))

    def read(self) -> Piece:
        piece = self.piece if self.piece is not None else formats.parse(self.load() or b"", self.path)
        if self.span == WHOLE:
            return piece
        length = float(piece.seconds(np.array(piece.length)))
        if self.span[0] >= length:
            raise ReadError(
                f"{self.path}: the excerpt starts at {self.span[0]:g} s, but the piece lasts {length:.1f} s"
            )
        start, stop = piece.ticks(np.minimum(self.span, length)).tolist()
        return piece.excerpt(start, stop)


@contextmanager
def reading(entry: Entry) -> Iterator[Piece]:
    """Gives the entry's piece, and puts the file's name before any complaint about its music."""
    piece = entry.read()
    try:
        yield piece
    except ReadError as error:
        raise ReadError(f"{entry.path}: {error}") from None

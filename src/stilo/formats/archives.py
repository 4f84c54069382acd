"""Members of zip archives, read into memory and never onto the disk."""

import lzma
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from stilo import limits
from stilo.errors import ReadError

_UTF8 = 0x800
_FAULTS = (
    zipfile.BadZipFile, zlib.error, lzma.LZMAError, struct.error, EOFError, RuntimeError, ValueError, OSError, KeyError,
)  # fmt: skip


@contextmanager
def unpacking() -> Iterator[None]:
    try:
        yield
    except _FAULTS as error:
        raise ReadError(f"the archive cannot be unpacked: {getattr(error, 'strerror', None) or error}") from None


def members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    """The files by name. Many writers leave out the flag for UTF-8, so zipfile takes it for code page 437."""
    found = {}
    for info in archive.infolist():
        name = info.filename
        with suppress(UnicodeError):
            name = name if info.flag_bits & _UTF8 else name.encode("cp437").decode()
        if not info.is_dir():
            found[name] = info
    return found


def member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    limits.check(info.file_size, limits.BYTES, "unpacked bytes")
    with archive.open(info) as file:
        return file.read(info.file_size + 1)  # A member that lies about its size is cut off, and fails its checksum.

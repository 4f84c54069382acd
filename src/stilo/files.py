"""Files on disk: read within a limit, and replaced whole or not at all."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from stilo import limits
from stilo.errors import ReadError, StiloError, UsageError, no_such
from stilo.extensions import EXTENSIONS

_KNOWN = {
    *EXTENSIONS, ".arff", ".csv", ".html", ".index", ".json", ".parquet", ".pdf", ".png", ".stilo", ".svg", ".tsv",
    ".xlsx",
}  # fmt: skip


@contextmanager
def replacing(path: str | os.PathLike[str], *, draft_name: str = "") -> Iterator[BinaryIO]:
    """A file to write to, which takes the place of `path` only if the block ends without an error."""
    target = Path(path).resolve()
    draft = target.with_name(draft_name or f".stilo-{secrets.token_hex(6)}.part")
    try:
        if Path(path).exists() and not Path(path).is_file():  # A device or pipe is written to, never replaced.
            with Path(path).open("wb") as stream:
                yield stream
            return
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise StiloError(f"{path}: cannot be written: {error.strerror or error}") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def protect(path: Path, inputs: Iterable[str | os.PathLike[str] | None], endings: Sequence[str] = ()) -> None:
    """Refuse an output that would overwrite an input, or that has no folder to go in.

    Given the `endings` of what is written, refuse also the name of another kind of file, or such a file that exists.
    """
    ending = path.suffix.lower()
    if endings and ending not in endings and (ending in _KNOWN or (path.is_file() and path.stat().st_size)):
        raise UsageError(f"{path} is the name of another kind of file; give a name that ends in {endings[0]}")
    if not path.resolve().parent.is_dir():
        raise UsageError(f"{path}: there is no folder {path.parent}")
    if path.is_file() and path.suffix.lower() in EXTENSIONS and b"<table>" not in opening(path, 100):
        raise UsageError(f"{path} looks like a score, which may be an input; write to another file")
    if path.is_file() and any(source and os.path.exists(source) and path.samefile(source) for source in inputs):  # noqa: PTH110
        raise UsageError(f"{path} is also an input; write to another file")


def nothing_read(path: object, first_error: str) -> StiloError:
    """A mistyped path, or a disk that is not plugged in, must not cost the results of an earlier run."""
    return ReadError(f"{first_error}. No piece could be read, so {path} is left as it was")


def opening(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)


def make_folder(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StiloError(f"{folder}: cannot be made: {error.strerror}") from None
    return folder


def picture_format(path: Path) -> str:
    formats, extension = ("svg", "png", "pdf"), path.suffix.lower().removeprefix(".")
    if extension not in formats:
        raise UsageError(f"{path}: {no_such('picture format', extension, formats)}")
    return extension


def read_bytes(path: str | os.PathLike[str], limit: int = limits.BYTES) -> bytes:
    """The bytes of a file within the size limit."""
    try:
        status = Path(path).stat()
        limits.check(status.st_size, limit, "bytes")
        with Path(path).open("rb") as file:
            data = file.read(-1 if stat.S_ISREG(status.st_mode) else limit + 1)  # A pipe does not tell its size.
        limits.check(len(data), limit, "bytes")
        return data
    except (OSError, ValueError, ReadError) as error:
        raise ReadError(f"{path}: {getattr(error, 'strerror', None) or error}") from None


def is_path(source: Any) -> bool:
    return isinstance(source, str | os.PathLike)

"""Filling a folder with the public music. What is already there, and right, is not asked for again."""

import hashlib
import io
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count, groupby
from pathlib import Path

from stilo.corpus.public import PublicFile, Source
from stilo.corpus.public.download import Unreachable, connect, download
from stilo.errors import ReadError, StiloError
from stilo.files import make_folder, replacing
from stilo.rows import Row
from stilo.tables import write_rows

COLUMNS = ("path", "source", "action", "error")

_FAILURES_OF_A_SOURCE, _FAILURES_OF_THE_NETWORK = 5, 3
"""Files in a row after which the rest of a repository is passed over, and after which the run stops."""
_EARLIER_TABLES = {"2b826555faa4293d8881266c74d0aa7bb13104929d3bb16323238e98db04afef"}
"""The SHA-256 of each table that an earlier release wrote otherwise: `sources.csv` of 0.1. It is nobody's edit."""
_log = logging.getLogger("stilo")


def fetch(files: Iterable[PublicFile], folder: Path, server: str, places: Mapping[str, Sequence[str]]) -> Iterator[Row]:
    """A row for each file, as it is done. Each repository's makers and terms are logged before its first request.

    `places` has, by address, where in the folder another set may already have a file.
    """
    by_source = sorted(files, key=lambda file: file.source.source.casefold())
    sizes, unreachable = Counter(file.source for file in by_source), 0
    with connect() as session:
        for number, (source, its_files) in enumerate(groupby(by_source, key=lambda file: file.source), 1):
            announced, failures = False, 0
            for file in its_files:
                path = folder / file.path
                row = {"path": str(path), "source": source.source}
                if _found(file, [path]):
                    yield row | {"action": "already there"}
                    continue
                if data := _found(file, (folder / place for place in places.get(file.address, ()))):
                    _put(path, data)
                    yield row | {"action": "copied"}
                    continue
                if failures >= _FAILURES_OF_A_SOURCE:
                    yield row | {"error": f"{source.source}: the rest was passed over after {failures} failures"}
                    continue
                if not announced:
                    _log.info("[%d/%d] %s", number, len(sizes), _credit(source, sizes[source]))
                    announced = True
                try:
                    _put(path, download(session, server, file))
                except ReadError as error:
                    failures, unreachable = failures + 1, unreachable + 1 if isinstance(error, Unreachable) else 0
                    if unreachable == _FAILURES_OF_THE_NETWORK:
                        raise StiloError(str(error)) from None
                    yield row | {"error": f"{source.source}: {file.origin}: {error}"}
                else:
                    failures = unreachable = 0
                    yield row | {"action": "fetched"}


def _found(file: PublicFile, paths: Iterable[Path]) -> bytes | None:
    """The file's bytes, if one of these has them."""
    for path in paths:
        with suppress(OSError):
            if path.is_file() and file.matches(data := path.read_bytes()):
                return data
    return None


def _credit(source: Source, files: int) -> str:
    return f"{source.source} ({files} files), by {source.makers}. Terms: {source.terms}."


def write_table(rows: Sequence[Row], path: Path) -> None:
    write_rows(rows, list(rows[0]), buffer := io.BytesIO(), "csv")
    present = path.read_bytes() if path.is_file() else b""
    if present != buffer.getvalue():
        _put(path, buffer.getvalue(), keep=hashlib.sha256(present).hexdigest() not in _EARLIER_TABLES)


def _put(path: Path, data: bytes, *, keep: bool = True) -> None:
    """Whatever is in the way may be the user's own edit, so it is kept under another name."""
    make_folder(path.parent)
    with replacing(path) as stream:
        if keep and path.is_file():
            names = (path.with_name(f"{path.name}.changed-{number}") for number in count(1))
            kept = path.rename(next(name for name in names if not os.path.lexists(name)))
            _log.warning("%s was not as listed; it is kept as %s.", path, kept.name)
        stream.write(data)

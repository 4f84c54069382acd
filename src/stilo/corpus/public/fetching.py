"""Filling a folder with the public music. What is already there, and right, is not asked for again."""

import io
import logging
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from pathlib import Path

from stilo.corpus.public import PublicFile, Source
from stilo.corpus.public.download import Unreachable, connect, download, is_right
from stilo.errors import ReadError, StiloError
from stilo.files import make_folder, replacing
from stilo.rows import Row
from stilo.tables import write_rows

COLUMNS = ("path", "source", "action", "error")

_FAILURES_OF_A_SOURCE, _FAILURES_OF_THE_NETWORK = 5, 3
"""Files in a row after which the rest of a repository is passed over, and after which the run stops."""
_log = logging.getLogger("stilo")


def fetch(files: Iterable[PublicFile], folder: Path, server: str) -> Iterator[Row]:
    """A row for each file, as it is done. Each repository's makers and terms are logged before its first request."""
    by_source = sorted(files, key=lambda file: file.source.source.casefold())
    sizes, unreachable = Counter(file.source for file in by_source), 0
    with connect() as session:
        for number, (source, its_files) in enumerate(groupby(by_source, key=lambda file: file.source), 1):
            announced, failures = False, 0
            for file in its_files:
                path = folder / file.path
                row = {"path": str(path), "source": source.source}
                if path.is_file() and is_right(path.read_bytes(), file):
                    yield row | {"action": "already there"}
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


def _credit(source: Source, files: int) -> str:
    return f"{source.source} ({files} files), by {source.makers}. Terms: {source.terms}."


def write_table(rows: Sequence[Row], path: Path) -> None:
    write_rows(rows, list(rows[0]), buffer := io.BytesIO(), "csv")
    if not (path.is_file() and path.read_bytes() == buffer.getvalue()):
        _put(path, buffer.getvalue())


def _put(path: Path, data: bytes) -> None:
    """Whatever is in the way may be the user's own edit, so it is kept under another name."""
    make_folder(path.parent)
    with replacing(path) as stream:
        if path.is_file():
            names = (path.with_name(f"{path.name}.changed-{number}") for number in count(1))
            kept = path.rename(next(name for name in names if not os.path.lexists(name)))
            _log.warning("%s was not as listed; it is kept as %s.", path, kept.name)
        stream.write(data)

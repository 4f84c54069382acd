"""The scores in a folder or a zip archive. The names of any other files are added to a list of `others`."""

import os
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from stilo.errors import ReadError, UsageError
from stilo.extensions import EXTENSIONS
from stilo.formats import archives
from stilo.rows import plain
from stilo.sources.entry import Entry

_SYSTEM = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "icon\r"}


def _hidden(name: str) -> bool:
    return name.startswith(".") or name.lower() in _SYSTEM


def _is_score(name: str, others: list[str]) -> bool:
    if not (known := Path(name).suffix.lower() in EXTENSIONS):
        others.append(name)
    return known


def in_archive(path: str, others: list[str]) -> Iterator[Entry]:
    try:
        with archives.unpacking(), zipfile.ZipFile(path) as archive:
            members = archives.members(archive)
    except ReadError as error:
        yield Entry(path, error=f"{path}: {error}")
        return
    for member in members:
        hidden = any(_hidden(part) for part in member.split("/") if part not in (".", ".."))
        if not hidden and _is_score(member, others):
            yield Entry(f"{path}/{member}", container=path, member=member)


def in_folder(folder: str, others: list[str]) -> Iterator[Entry]:
    failures: list[OSError] = []
    seen = set()
    for root, folders, files in os.walk(folder, onerror=failures.append, followlinks=True):
        if (real := Path(root).resolve()) in seen:  # A link leads back to a folder already listed.
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not _hidden(name))
        for path in (Path(root, name) for name in sorted(files) if not _hidden(name)):
            if path.exists() and not path.is_file():
                others.append(str(path))
            elif path.suffix.lower() == ".zip":
                yield from in_archive(str(path), others)
            elif _is_score(str(path), others):
                yield Entry(str(path))
    yield from (Entry(failure.filename, error=f"{failure.filename}: {failure.strerror}") for failure in failures)


def labelled_by_subfolder(entries: list[Entry], folder: Path, targets: Sequence[str]) -> list[Entry]:
    """The first subfolder is the label. A folder within that holds the movements or performances of one work.

    An archive, like a book of tunes, is only a way to keep many pieces, and makes no work of them.
    """
    found = []
    tops: dict[str, set[str]] = {}
    for entry in entries:
        tops.setdefault(entry.container, set()).add(entry.member.partition("/")[0])
    for entry in entries:
        if entry.error and Path(entry.path) == folder:
            raise ReadError(entry.error)
        *above, name = Path(entry.path).relative_to(folder).parts
        inner = above[1:]
        if entry.member and Path(entry.container) != folder:
            # Zipping a folder puts all that it holds into one folder of its name.
            depth = len(Path(entry.container).relative_to(folder).parts)
            inner = above[1 : depth - 1] + above[depth + (len(tops[entry.container]) == 1) :]
        is_tune = entry.data is not None
        work = "/".join(inner) if inner and not is_tune else "/".join([*above, name if is_tune else Path(name).stem])
        label = plain(above[0]).removesuffix(".zip") if above else ""
        found.append(replace(entry, labels={"work": work} | dict.fromkeys(targets, label)))
    if not any(entry.labels[targets[0]] for entry in found):
        raise UsageError(f"{folder} has no subfolders with music in them; give each label a subfolder of its own")
    return found

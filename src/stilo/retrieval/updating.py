"""Bringing an index up to date with the files on disk."""

import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from pathlib import Path

from stilo.corpus.batch import Batch
from stilo.corpus.entry import WHOLE, Entry
from stilo.corpus.jobs import Identity
from stilo.retrieval.index import Index
from stilo.rows import Row

COLUMNS = ("path", "action", "error")
_PER_TRANSACTION = 32
_EXCERPT = re.compile(r"@[\d.e+-]+-([\d.e+-]+|inf)s$")


def name_of(entry: Entry) -> str:
    """The same from any working directory, and different for each excerpt of one file."""
    return os.path.realpath(entry.path) + ("" if entry.span == WHOLE else "@{:g}-{:g}s".format(*entry.span))


def _gone(
    known: dict[str, tuple[str, bytes]], named: dict[str, Entry], digests: dict[str, bytes], asked: Iterable[str]
) -> list[str]:
    """The pieces that this run was asked about, and can see to be no longer there.

    A folder without any piece shows nothing, since that is also how the mount point of an unplugged disk looks. Nor
    does a missing folder, unless the one above it was searched.
    """
    given = set(map(Path, asked))
    # A link below a folder may lead anywhere.
    reached = {Path(entry.file).parent for entry in named.values()}
    roots = {os.path.realpath(path) for path in (*given, *(f for f in reached if not given.isdisjoint(f.parents)))}
    present = {_EXCERPT.sub("", name) for name in named if digests[name]}
    opened = {os.path.realpath(entry.file) for name, entry in named.items() if digests[name]}
    failed = {_EXCERPT.sub("", name) for name in named if not digests[name]}
    inhabited = {folder for file in opened for folder in Path(file).parents}
    moved = {digests[name] for name in named if name not in known}
    gone, unseen = [], Counter[Path]()
    for name, (file, digest) in known.items():
        piece = _EXCERPT.sub("", name)
        holders = (piece, piece.rpartition("#")[0], *map(str, Path(piece).parents))
        if piece in present or roots.isdisjoint(holders):
            continue
        if os.path.lexists(file):  # An archive or a book of tunes may have lost it.
            gone += [name] * (file in opened and failed.isdisjoint(holders))
            continue
        missing = [*takewhile(lambda above: not os.path.lexists(above), Path(file).parents)]
        folder = missing[-1].parent if missing else Path(file).parent
        searched = not missing or not roots.isdisjoint(map(str, (folder, *folder.parents)))
        if (searched and folder in inhabited) or digest in moved:
            gone.append(name)
        else:
            unseen[folder if searched else missing[-1]] += 1
    for folder, count in unseen.items():
        logging.getLogger("stilo").warning(
            "%s shows no music, as if a disk were not plugged in, so its %d pieces stay in the index. "
            "If they are gone for good, delete that folder and index the one above it.",
            folder,
            count,
        )
    return gone


def update(index: Index, entries: list[Entry], asked: Iterable[str], batch: Batch) -> Iterator[Row]:
    """A row for each piece that was added, updated or removed, or that failed.

    `asked` has the files and folders that were named, or listed in a manifest. No piece outside them is removed.
    """
    known, named = index.contents(), {name_of(entry): entry for entry in entries}
    digests = {name: entry.digest() for name, entry in named.items()}
    gone = dict.fromkeys(_gone(known, named, digests, asked))
    with index.connection:
        for name in gone:
            index.remove(name)
    yield from ({"path": name, "action": "removed"} for name in gone if name not in named)

    pending = [name for name in named if name not in known or known[name][1] != digests[name]]
    results = zip(pending, batch.compute([named[name] for name in pending], Identity(index.names)), strict=True)
    while done := list(islice(results, _PER_TRANSACTION)):
        rows: list[Row] = []
        with index.connection:
            for name, (values, error) in done:
                action = None
                if not error:
                    file, width = os.path.realpath(named[name].file), len(index.names)
                    index.put(name, file, digests[name], values[:width], values[width:])
                    action = "updated" if name in known else "added"
                # A file that has turned into something else is gone. One that does not open may be out of reach.
                elif name in known and (digests[name] or name in gone):
                    index.remove(name)
                    action = "removed"
                rows.append({"path": name, "action": action, "error": error or None})
        yield from rows

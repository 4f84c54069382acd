"""Bringing an index up to date with the files on disk."""

import logging
import os
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import islice, takewhile
from pathlib import Path

from stilo.batch import Batch
from stilo.batch.jobs import Identity
from stilo.descriptors.extraction import Extractor
from stilo.retrieval.index import Index
from stilo.rows import Row
from stilo.sources.entry import WHOLE, Entry
from stilo.sources.members import entry_at

COLUMNS = ("path", "action", "error")
_PER_TRANSACTION = 32
_EXCERPT = re.compile(r"@([\d.]+(?:e[+-]\d+)?)-([\d.e+-]+|inf)s$")
_log = logging.getLogger("stilo")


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
        _log.warning(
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

    pending = {name: entry for name, entry in named.items() if name not in known or known[name][1] != digests[name]}
    # A file that has turned into something else is gone. One that does not open may be out of reach.
    yield from _measure(index, pending, digests, known, {*gone, *filter(digests.get, known)}, batch)
    yield from renew(index, batch)


def renew(index: Index, batch: Batch) -> list[Row]:
    """Measure again what another analysis measured, where the very same file is at hand. No piece is ever removed."""
    try:
        outdated = index.outdated()
        entries = {name: _entry(name) for name, (file, _) in outdated.items() if os.path.lexists(file)}
        digests = {name: digest for name, (_, digest) in outdated.items()}
        at_hand = {name: entry for name, entry in entries.items() if entry.digest() == digests[name]}
        if at_hand:
            _log.warning("Measuring %d pieces of the index again, with today's analysis.", len(at_hand))
        rows = [row for row in _measure(index, at_hand, digests, outdated, (), batch) if row["action"]]
    except sqlite3.OperationalError as error:
        _log.warning("The index is used as it is, since it cannot be brought up to date: %s.", error)
        return []
    if kept := len(outdated) - len(rows):
        _log.warning("Pieces that stay as an earlier analysis measured them, as their files are not at hand: %d.", kept)
    return rows


def _entry(name: str) -> Entry:
    if os.path.lexists(name) or not (excerpt := _EXCERPT.search(name)):
        return entry_at(name)
    return replace(entry_at(name[: excerpt.start()]), span=(float(excerpt[1]), float(excerpt[2])))


def _measure(
    index: Index,
    entries: dict[str, Entry],
    digests: dict[str, bytes],
    known: Collection[str],
    removable: Collection[str],
    batch: Batch,
) -> Iterator[Row]:
    results = zip(entries, batch.compute(list(entries.values()), Identity(Extractor(index.names))), strict=True)
    while done := list(islice(results, _PER_TRANSACTION)):
        rows: list[Row] = []
        with index.connection:
            for name, (values, error) in done:
                action = None
                if not error:
                    file, width = os.path.realpath(entries[name].file), len(index.names)
                    index.put(name, file, digests[name], values[:width], values[width:])
                    action = "updated" if name in known else "added"
                elif name in removable:
                    index.remove(name)
                    action = "removed"
                rows.append({"path": name, "action": action, "error": error or None})
        yield from rows

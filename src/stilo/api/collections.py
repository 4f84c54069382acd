"""Searching and sorting a collection."""

import logging
import math
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from stilo.api.classification import classifications
from stilo.batch import Batch
from stilo.batch.jobs import Identity
from stilo.corpus import copies
from stilo.errors import ReadError, UsageError
from stilo.files import is_path
from stilo.model.answers import DOUBTFUL_BELOW
from stilo.model.storage import for_music
from stilo.retrieval import similarity, sorting, updating
from stilo.retrieval.index import opened
from stilo.retrieval.sorting import DOUBTFUL, UNREADABLE, Destination
from stilo.rows import DataFrame, Row, frame
from stilo.sources import collect, is_frame, paths_named, require_any, single
from stilo.sources.entry import Entry


def index(sources: Any, output: str | os.PathLike[str], *, batch: Batch = Batch()) -> DataFrame:
    """Make or update an index of files, folders and manifests. A row for each piece that changed or failed."""
    named = [sources] if is_path(sources) or is_frame(sources) else list(sources)
    if not all(is_path(source) or is_frame(source) for source in named):
        raise UsageError("only files can be indexed, not pieces in memory")
    require_any(entries := collect(named))
    asked = [path for source in named for path in paths_named(source)]
    with opened(Path(output), create=True) as stored:
        return frame(list(updating.update(stored, entries, asked, batch)), updating.COLUMNS)


def similar(
    source: Any,
    index: str | os.PathLike[str],
    *,
    top: int = 10,
    start: float = 0,
    end: float = math.inf,
    batch: Batch = Batch(),
) -> DataFrame:
    """The indexed pieces nearest to a piece, or to its excerpt between two times in seconds."""
    if not 0 <= start < end:
        raise UsageError("an excerpt must start at 0 seconds or later, and before it ends")
    entry = single(source)
    with opened(Path(index)) as stored:
        ((values, error),) = batch.compute([replace(entry, span=(start, end))], Identity(stored.names))
        if error:
            raise ReadError(error)
        updating.renew(stored, batch)
        width = len(stored.names)
        return frame(
            similarity.nearest(stored, values[:width], values[width:], top, updating.name_of(entry)), similarity.COLUMNS
        )


def duplicates(sources: Any, *, batch: Batch = Batch()) -> DataFrame:
    """A row for each file that holds the same piece as another, with the number of its group."""
    entries = list({updating.name_of(e) if e.piece is None else id(e): e for e in collect(sources)}.values())
    results = list(batch.compute(entries, Identity()))
    pieces = copies.same_piece(
        [values for values, _ in results], lambda row: (entries[row].digest() or id(entries[row]), entries[row].span)
    )
    holders: dict[int, list[int]] = {}
    for row, piece in enumerate(pieces.tolist()):
        holders.setdefault(piece, []).append(row)
    groups = [members for members in holders.values() if len(members) > 1]
    rows: list[Row] = [
        {"path": entries[row].path, "group": number} for number, members in enumerate(groups, 1) for row in members
    ]
    rows += [{"path": entry.path, "error": error} for entry, (_, error) in zip(entries, results, strict=True) if error]
    table = frame(rows, ("path", "group", "error")).astype({"group": "Int64"})
    table.attrs["read"] = sum(not error for _, error in results)
    return table


def sort(
    sources: Any,
    output: str | os.PathLike[str],
    *,
    by: str | None = None,
    model: Any = None,
    threshold: float = DOUBTFUL_BELOW,
    dry_run: bool = False,
    batch: Batch = Batch(),
) -> DataFrame:
    """Copy each file into a subfolder of `output` named for its label. `by` picks the model's target.

    Files that are unfamiliar or less sure than `threshold` go to `_doubtful`, and broken ones to `_unreadable`.
    Content that is already somewhere in `output` is not copied again.
    """
    model, folder = for_music(model), Path(output)
    by = model.target(by)
    found, inside = collect(sources), folder.resolve()
    entries = [entry for entry in found if not Path(entry.file).resolve().is_relative_to(inside)]
    if not entries:
        raise UsageError(f"all the files are already in {folder}; sort them into a folder of their own")
    if passed := len(found) - len(entries):
        logging.getLogger("stilo").warning("Pieces that are inside %s, passed over: %d", folder, passed)

    def rows(destination: Destination) -> Iterator[Row]:
        for entry, result in zip(entries, classifications(entries, model, batch), strict=True):
            doubtful = not result.error and (result.unfamiliar or result[by].probability < threshold)
            subfolder = UNREADABLE if result.error else DOUBTFUL if doubtful else result[by].label
            yield result.row() | _copy(entry, destination, subfolder)

    with sorting.opened(folder, dry_run=dry_run) as destination:
        return frame(list(rows(destination)), ("path", "to", "action", by, f"{by}_p", "error"))


def _copy(entry: Entry, destination: Destination, subfolder: str) -> Row:
    try:
        data = entry.load()
    except ReadError:
        data = None
    if data is None:
        return {}
    if present := destination.holding(data):
        return {
            "to": str(present),
            "action": "same as another file" if destination.is_new(present) else "already there",
        }
    return {
        "to": str(destination.put(data, subfolder, entry.file_name)),
        "action": "would copy" if destination.dry_run else "copied",
    }

"""Searching and sorting a collection."""

import logging
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from stilo.api.classification import classifications
from stilo.batch import Batch
from stilo.batch.jobs import Identity
from stilo.corpus import copies
from stilo.descriptors.extraction import Extractor
from stilo.errors import ReadError, UsageError
from stilo.files import is_path
from stilo.model import Model
from stilo.model.answers import DOUBTFUL_BELOW, Classification
from stilo.model.storage import for_music
from stilo.retrieval import similarity, sorting, updating
from stilo.retrieval.index import opened
from stilo.retrieval.sorting import DOUBTFUL, UNREADABLE, Destination
from stilo.rows import DataFrame, Row, frame
from stilo.sources import collect, is_frame, paths_named, require_any, single
from stilo.sources.entry import Entry
from stilo.tables.sheets import tidy


def index(sources: Any, output: str | os.PathLike[str], *, batch: Batch = Batch()) -> DataFrame:
    """Make or update the index of a collection, for `similar` to search.

    New files are added and changed ones measured again. A piece whose file is gone is removed only if `sources` names
    it, by a folder above it or in a manifest, and not if its folder looks like an unplugged disk.

    Args:
        sources: A file, folder, zip archive or manifest (a path or a DataFrame), or a list of these.
        output: The index, an SQLite file. It is made if it is not there.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row for each piece that changed or failed: its absolute `path`, the `action` (`added`,
        `updated` or `removed`) and any `error`.

    Raises:
        ReadError: None of the sources exists, or `output` is some other kind of file.
        UsageError: A source is a piece in memory.

    Example:
        >>> stilo.index("examples", "music.index").action.tolist()
        ['added', 'added', 'added', 'added']
        >>> len(stilo.index("examples", "music.index"))  # nothing has changed
        0
    """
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
    """Find the indexed pieces that are nearest to a piece, or to an excerpt of it.

    The distance is one of style, and shrinks sharply with the passages that two pieces share. The file itself is passed
    over.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.
        index: A file that `stilo.index` made.
        top: The most pieces to list.
        start: Where the excerpt starts, in seconds. By default at the beginning.
        end: Where it ends, in seconds. By default with the piece.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame, nearest first: `path`; `distance`, about 1 between unrelated pieces; `shared_passages`, the share
        of the query's passages that the piece has too; and `in_common`, up to three traits in words.

    Raises:
        ReadError: The piece or the index cannot be read.
        UsageError: The excerpt starts before 0, or does not start before it ends.

    Example:
        >>> added = stilo.index("examples", "music.index")
        >>> nearest = stilo.similar("examples/bach-prelude.mid", "music.index", top=2, start=10, end=30)
        >>> len(nearest), nearest.distance.is_monotonic_increasing
        (2, True)
    """
    if not 0 <= start < end:
        raise UsageError("an excerpt must start at 0 seconds or later, and before it ends")
    entry = single(source)
    with opened(Path(index)) as stored:
        ((values, error),) = batch.compute([replace(entry, span=(start, end))], Identity(Extractor(stored.names)))
        if error:
            raise ReadError(error)
        updating.renew(stored, batch)
        width = len(stored.names)
        return frame(
            similarity.nearest(stored, values[:width], values[width:], top, updating.name_of(entry)), similarity.COLUMNS
        )


def duplicates(sources: Any, *, batch: Batch = Batch()) -> DataFrame:
    """Find the files that hold the same piece, whatever their format, key or tempo.

    An excerpt or a free arrangement is no duplicate.

    Args:
        sources: A piece as for `read`, a folder, a zip archive, a manifest (a path or a DataFrame), or a list of these.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row for each file that has a duplicate or cannot be read: `path`, `group` (a number that the
        files of one piece share) and `error`. `attrs["read"]` counts the pieces that were compared.

    Example:
        >>> import shutil
        >>> copy = shutil.copy("examples/bach-prelude.mid", "untitled.mid")
        >>> stilo.duplicates(["examples", copy])[["path", "group"]]
                                path  group
        0  examples/bach-prelude.mid      1
        1               untitled.mid      1
    """
    entries = list({updating.name_of(e) if e.piece is None else id(e): e for e in collect(sources)}.values())
    results = list(batch.compute(entries, Identity(Extractor(()))))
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
    by: str | Sequence[str] | None = None,
    model: Any = None,
    recognise: bool = True,
    threshold: float = DOUBTFUL_BELOW,
    dry_run: bool = False,
    batch: Batch = Batch(),
) -> DataFrame:
    """Copy each file into a subfolder that is named for its label.

    Files that are unfamiliar or unsure go to `_doubtful`, and broken ones to `_unreadable`. If only an inner label is
    unsure, the file goes to `_doubtful` within the folder that is sure. No file is moved, changed or overwritten, and
    content that is already somewhere in `output` is not copied again.

    Args:
        sources: A file, folder, zip archive or manifest (a path or a DataFrame), or a list of these.
        output: The folder that gets the subfolders.
        by: The target whose labels name them. By default the model's first. Several, as `"period/composer"` or a list,
            give folders within folders.
        model: A `Model` or a model file. By default the built-in model.
        recognise: Whether the built-in model names the pieces that it knows, and gives their known labels.
        threshold: The probability below which an answer is doubtful.
        dry_run: Whether only to say where each file would go.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per piece: `path`; `to`, where its copy is; `action` (`copied`, `would copy`,
        `already there` or `same as another file`); each target's label and probability, such as `genre` and `genre_p`;
        with the built-in model, `recognised` and `known`, as from `classify`; and `error`.

    Raises:
        ReadError: The model cannot be read.
        UsageError: The model has no such target, one is named twice, or all the files are already inside `output`.

    Example:
        >>> stilo.sort("examples/victimae-paschali.krn", "sorted", by="genre")[["to", "action"]].values.tolist()
        [['sorted/chant/victimae-paschali.krn', 'copied']]
        >>> stilo.sort("examples/victimae-paschali.krn", "nested", by="period/genre").to[0]
        'nested/medieval/chant/victimae-paschali.krn'
    """
    model, folder = for_music(model, recognise=recognise), Path(output)
    targets = _targets(model, by)
    found, inside = collect(sources), folder.resolve()
    entries = [entry for entry in found if not Path(entry.file).resolve().is_relative_to(inside)]
    if not entries:
        raise UsageError(f"all the files are already in {folder}; sort them into a folder of their own")
    if passed := len(found) - len(entries):
        logging.getLogger("stilo").warning("Pieces that are inside %s, passed over: %d", folder, passed)

    def rows(destination: Destination) -> Iterator[Row]:
        for entry, result in zip(entries, classifications(entries, model, batch), strict=True):
            yield result.row() | _copy(entry, destination, _subfolders(result, targets, threshold))

    inner_labels = [label for target in targets[1:] for label in (*model.possible_labels(target), DOUBTFUL)]
    answers = [column for target in targets for column in (target, f"{target}_p")]
    answers += ["recognised", "known"] * (model.recognition is not None)
    with sorting.opened(folder, inner_labels=inner_labels, dry_run=dry_run) as destination:
        return frame(list(rows(destination)), ("path", "to", "action", *answers, "error"))


def _targets(model: Model, by: str | Sequence[str] | None) -> list[str]:
    """From the outermost folder inwards. A target's own name may have a slash in it."""
    if by is None or (isinstance(by, str) and tidy(by) in map(tidy, model.targets)):
        return [model.target(by)]
    names = by.split("/") if isinstance(by, str) else list(by)
    if not names or not all(map(tidy, names)):
        raise UsageError(f"a target is missing in {by!r}; write them as in {'/'.join(model.targets[:2])}")
    targets = list(map(model.target, names))
    if twice := [target for target in targets if targets.count(target) > 1]:
        raise UsageError(f"{by!r} names {twice[0]} twice; each folder within a folder needs another target")
    return targets


def _subfolders(result: Classification, targets: list[str], threshold: float) -> list[str]:
    """The labels as far as they are sure."""
    if result.error or result.unfamiliar:
        return [UNREADABLE if result.error else DOUBTFUL]
    labels: list[str] = []
    for target in targets:
        if result[target].probability < threshold:
            return [*labels, DOUBTFUL]
        labels.append(result[target].label)
    return labels


def _copy(entry: Entry, destination: Destination, subfolders: list[str]) -> Row:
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
        "to": str(destination.put(data, subfolders, entry.file_name)),
        "action": "would copy" if destination.dry_run else "copied",
    }

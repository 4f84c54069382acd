"""A first draft of a manifest, from what the files say of themselves."""

import os
from pathlib import Path
from typing import Any

from stilo.batch import Batch
from stilo.corpus import works
from stilo.corpus.dataset import LeftOut
from stilo.errors import ReadError, UsageError
from stilo.files import protect, replacing
from stilo.rows import DataFrame, Row, frame
from stilo.sources import collect
from stilo.tables import write_rows

_COLUMNS = ("path", "work", "composer", "title", "genre", "catalogue", "movement", "attribution")


def manifest(sources: Any, output: str | os.PathLike[str] | None = None, *, batch: Batch = Batch()) -> DataFrame:
    """Draft a manifest from the files' own headers, for you to correct.

    Files are of one `work` if they have one catalogue number, are movements under one title, or hold the same music.

    Args:
        sources: A piece as for `read`, a folder, a zip archive, a manifest (a path or a DataFrame), or a list of these.
        output: A new `.csv` or `.tsv` file to write it to, with the paths as seen from there. By default none.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per file, by work: `path`, `work`, `composer`, `title`, `genre`, `catalogue`, `movement`
        and `attribution`, the level that an edition gives to its ascription. The other columns of a manifest among the
        `sources` are kept, and what it has filled in prevails. `attrs["left_out"]` lists what could not be read.

    Raises:
        ReadError: No file can be read.
        UsageError: The `output` exists, since it may hold your corrections, or has another ending.

    Example:
        >>> stilo.manifest("examples").loc[1, ["composer", "catalogue"]].tolist()
        ['Frédéric Chopin', 'op. 28 no. 7']
    """
    if path := None if output is None else Path(output):
        protect(path, ())
        if path.suffix.lower() not in (".csv", ".tsv"):
            raise UsageError(f"{path}: the name of a manifest ends in .csv or .tsv")
        if path.is_file() and path.stat().st_size:
            raise UsageError(f"{path} exists, and may have your corrections. Write to another file, or delete it first")
    entries = collect(sources)
    read = list(zip(entries, works.headers_of(entries, batch), strict=True))
    failures = tuple((entry.path, header["error"]) for entry, header in read if "error" in header)
    if len(failures) == len(read):
        raise ReadError(failures[0][1] if failures else "there is no file to list")
    listed, headers = zip(*(pair for pair in read if "error" not in pair[1]), strict=True)
    names = works.work_names(listed, headers, works.works_of(listed, headers, batch))
    composers = works.in_one_spelling([header.get("composer", "") for header in headers])
    rows: list[Row] = []
    for entry, header, work, composer in zip(listed, headers, names, composers, strict=True):
        row = {record: header.get(record, "") for record in _COLUMNS} | {
            "composer": composer,
            "genre": header.get("genre", "").partition(";")[0].strip().lower(),
            "catalogue": works.catalogue_number(header, entry.path),
        }
        given = {key.lower() if key.lower() in row else key: value for key, value in entry.labels.items() if value}
        rows.append(row | given | {"path": entry.path, "work": work})
    place = {work: number for number, work in enumerate(dict.fromkeys(names))}
    rows.sort(key=lambda row: place[row["work"]])
    columns = list(dict.fromkeys(key for row in rows for key in row))
    if path:
        with replacing(path) as stream:
            seen = (row | {"path": _seen_from(path.parent, row["path"])} for row in rows)
            write_rows(seen, columns, stream, path.suffix.lower()[1:])
    table = frame(rows, columns)
    table.attrs["left_out"] = LeftOut(failures)
    return table


def _seen_from(folder: Path, path: str) -> str:
    """Links are followed on the way to the file's folder, since `..` leads out of the folder that a link points to."""
    file = Path(path)
    return Path(os.path.relpath(file.parent.resolve() / file.name, folder.resolve())).as_posix()

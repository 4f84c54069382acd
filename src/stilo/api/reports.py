"""The report."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from stilo.batch import Batch
from stilo.errors import UsageError
from stilo.files import is_path, nothing_read, opening, protect, replacing
from stilo.model.storage import for_music
from stilo.pages import overview
from stilo.pages.piece_page import ALL_NOTES, failed, piece_page
from stilo.rows import DataFrame, frame, plain
from stilo.sources import collect, require_any

_NOTES_IN_ALL, _FEWEST_NOTES = 400_000, 200
"""The notes that a report draws, shared among its pieces, which keeps a thousand of them under 10 MB."""


def _piece_page(model: Any, recognise: bool, most_notes: int, entry: Any) -> Any:
    """A worker has the built-in model itself, which is too large to send with each piece."""
    return piece_page(model or for_music(None, recognise=recognise), most_notes, entry)


def report(
    sources: Any, output: str | os.PathLike[str], *, model: Any = None, recognise: bool = True, batch: Batch = Batch()
) -> DataFrame:
    """Write one self-contained web page on a piece or a collection.

    A piece gets its answers, the reasons, and a piano roll that plays. A collection also gets a table and a map.

    Args:
        sources: A piece as for `read`, a folder, a zip archive, a manifest (a path or a DataFrame), or a list of these.
        output: The HTML file. An earlier report is replaced, but no other page.
        model: A `Model` or a model file. By default the built-in model.
        recognise: Whether the built-in model names the pieces that it knows, and gives their known labels.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        The DataFrame that `classify` gives for many pieces, even if there is only one.

    Raises:
        ReadError: None of the sources exists, or the model cannot be read.
        UsageError: There are no sources, or `output` would replace an input or a page of your own.

    Example:
        >>> stilo.report("examples/victimae-paschali.krn", "report.html").genre.tolist()
        ['chant']
    """
    loaded, entries = for_music(model, recognise=recognise), collect(sources)
    if not entries:
        raise UsageError("there is nothing to report on")
    require_any(entries)
    named = [sources] if is_path(sources) else sources if isinstance(sources, list) else []
    protect(Path(output), [*filter(is_path, [*named, model]), *(entry.file for entry in entries)], [".html", ".htm"])
    if Path(output).is_file() and b"<html" in (page := opening(Path(output), 4096).lower()) and b"stilo" not in page:
        raise UsageError(f"{output} is a page of your own, not an earlier report. Write to another file")
    work = partial(
        _piece_page,
        None if model is None else loaded,
        recognise,
        max(min(_NOTES_IN_ALL // len(entries), ALL_NOTES), _FEWEST_NOTES),
    )
    pieces = list(batch.suited_to(loaded.job).each(work, entries, failed, effort=3, doing="Reading"))
    if Path(output).is_file() and all(piece.row["error"] for piece in pieces):
        raise nothing_read(output, pieces[0].row["error"])
    with replacing(output) as stream:
        stream.write(plain(overview.report(pieces, loaded.targets)).encode())
    return frame((piece.row for piece in pieces), loaded.columns)

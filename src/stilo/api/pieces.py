"""Looking into one piece: its notes, its chords, and what its file says."""

import os
from pathlib import Path
from typing import Any

from stilo.analysis import Analysis
from stilo.files import make_folder, protect, replacing
from stilo.listings.chords import CHORD_COLUMNS, chord_rows
from stilo.listings.notes import NOTE_COLUMNS, PLAYED_COLUMNS, note_rows, played_rows
from stilo.listings.summary import summary
from stilo.performance import of_track
from stilo.piece import Piece
from stilo.rows import DataFrame, Row, Table, frame
from stilo.sources import single
from stilo.sources.entry import reading
from stilo.sources.members import entry_at
from stilo.tables import write_rows

_GENERAL_COLUMNS = ("note_on_ms", "note_off_ms", "key", "volume", "duration_ms")


def read(source: Any) -> Piece:
    """Read a path, the bytes of a file, or a music21 or partitura score.

    Raises `ReadError`, which names the file, the place and the cause.
    """
    return entry_at(source).read()


def note_table(source: Any) -> Table:
    return note_rows(single(source).read()), NOTE_COLUMNS


def notes(source: Any) -> DataFrame:
    """A row per sounding note. Onsets and durations are exact fractions of a quarter note."""
    return frame(*note_table(source))


def chord_table(source: Any) -> Table:
    with reading(single(source)) as piece:
        return chord_rows(Analysis(piece)), CHORD_COLUMNS


def harmony(source: Any) -> DataFrame:
    """A row per chord, with its local key, root and Roman numeral."""
    return frame(*chord_table(source))


def inspect(source: Any) -> Row:
    """The file's header, parts, tempo and meter, and the key, final and mode that its notes imply."""
    entry = single(source)
    return {"path": entry.path} | summary(entry.read())


def played_table(source: Any, track: int | None, melody: bool) -> Table:
    with reading(single(source)) as piece:
        return played_rows(piece if track is None else of_track(piece, track), melody=melody), PLAYED_COLUMNS


def played_notes(source: Any, *, track: int | None = None, melody: bool = False) -> DataFrame:
    """Each note's key, duration, duty factor, pitch and volume. `melody` keeps only the top line."""
    return frame(*played_table(source, track, melody))


def write_parser_files(
    source: Any, folder: str | os.PathLike[str], *, track: int | None = None, melody: bool = False
) -> None:
    """Write `general_info.csv` and `track_info.csv`, the two outputs of the parser of Buzzanca et al."""
    rows, place = played_table(source, track, melody)[0], make_folder(Path(folder))
    by_track = sorted(rows, key=lambda row: row["track"])
    for name, listed, columns in (
        ("general_info.csv", rows, _GENERAL_COLUMNS),
        ("track_info.csv", by_track, PLAYED_COLUMNS),
    ):
        protect(place / name, [single(source).file])
        with replacing(place / name) as stream:
            write_rows(listed, columns, stream, "csv")

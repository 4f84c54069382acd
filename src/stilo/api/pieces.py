"""Looking into one piece: its notes, and what its file says."""

import os
from pathlib import Path
from typing import Any

from stilo.files import make_folder, protect, replacing
from stilo.listings import NOTE_COLUMNS, PLAYED_COLUMNS, note_rows, played_rows, summary
from stilo.performance import of_track
from stilo.piece import Piece
from stilo.rows import DataFrame, Row, Table, frame
from stilo.sources import single
from stilo.sources.entry import reading
from stilo.sources.members import entry_at
from stilo.tables import write_rows

_GENERAL_COLUMNS = ("note_on_ms", "note_off_ms", "key", "volume", "duration_ms")


def read(source: Any) -> Piece:
    """Read one piece into columns of notes.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score. `scores.zip/fugue.krn` names a
            member of an archive, and `tunes.abc#3` a tune of a book.

    Returns:
        A `Piece`, which other functions take in place of the path.

    Raises:
        ReadError: It cannot be read. The message names the file, the place and the cause.

    Example:
        >>> stilo.read("examples/chopin-prelude.musicxml")
        <Piece: 170 notes, 1 part, 48 quarter notes>
    """
    return entry_at(source).read()


def note_table(source: Any) -> Table:
    return note_rows(single(source).read()), NOTE_COLUMNS


def notes(source: Any) -> DataFrame:
    """List the sounding notes of a piece, with the file's own times and bars.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.

    Returns:
        A DataFrame with a row per note: `onset` and `duration`, as exact fractions of a quarter note; `midi`; `name`,
        which is estimated where the format does not spell; `part`, from 1; `bar`; `beat`, from 1; the onset in
        `seconds`; and `velocity`. The bar, beat and velocity are missing where the file has none.

    Raises:
        ReadError: The piece cannot be read.
        UsageError: The source is a folder, manifest or list.

    Example:
        >>> stilo.notes("examples/bach-prelude.mid")[["onset", "midi", "name"]].head(3)
          onset  midi name
        0     0    60   C4
        1   1/4    64   E4
        2   1/2    67   G4
    """
    return frame(*note_table(source))


def inspect(source: Any) -> Row:
    """Summarise what a file states, and what its notes imply.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.

    Returns:
        A dictionary. From the file: `path`, the header (`format`, `title`, `composer` and so on), the sung `words`, the
        size in `notes`, `bars`, `beats`, `quarters` and `seconds`, `ticks_per_quarter`, the first `tempo`,
        `tempo_changes`, the first `meter`, all `meters`, `written_key` and `parts`. From the notes: `key` (for modal
        music its mode, such as `D dorian`), `final`, `mode` and `estimated_meter`.

    Raises:
        ReadError: The piece cannot be read.
        UsageError: The source is a folder, manifest or list.

    Example:
        >>> summary = stilo.inspect("examples/victimae-paschali.krn")
        >>> summary["notes"], summary["final"], summary["mode"]
        (158, 'D', 'dorian')
    """
    entry = single(source)
    return {"path": entry.path} | summary(entry.read())


def played_table(source: Any, track: int | None, melody: bool) -> Table:
    with reading(single(source)) as piece:
        return played_rows(piece if track is None else of_track(piece, track), melody=melody), PLAYED_COLUMNS


def played_notes(source: Any, *, track: int | None = None, melody: bool = False) -> DataFrame:
    """List the notes as they are played, in the terms of Buzzanca et al.

    A score is played at its metronome marks and dynamics.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.
        track: One MIDI track, or one part of a score, counted from 1. By default all.
        melody: Whether to keep only the top line.

    Returns:
        A DataFrame with a row per note: `track`, `note_on_ms`, `note_off_ms`, `key` (the MIDI number), `duration_ms`,
        `duration_ticks`, `duty_factor` (the duration over the time to the next onset), `pitch` (the key plus any bend)
        and `volume` (the MIDI velocity).

    Raises:
        ReadError: The piece cannot be read, or has no notes in that track.
        UsageError: The source is a folder, manifest or list.

    Example:
        >>> stilo.played_notes("examples/bach-prelude.mid", melody=True).key.head(4).tolist()
        [60, 64, 67, 72]
    """
    return frame(*played_table(source, track, melody))


def write_parser_files(
    source: Any, folder: str | os.PathLike[str], *, track: int | None = None, melody: bool = False
) -> None:
    """Write the two outputs of the parser of Buzzanca et al. as CSV files.

    `general_info.csv` has the notes in order of time, with `note_on_ms`, `note_off_ms`, `key`, `volume` and
    `duration_ms`. `track_info.csv` has them track by track, with the columns of `played_notes`.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.
        folder: Where the two go. It is made if need be.
        track: One MIDI track, or one part of a score, counted from 1. By default all.
        melody: Whether to keep only the top line.

    Raises:
        ReadError: The piece cannot be read, or has no notes in that track.
        UsageError: The source is a folder, manifest or list.

    Example:
        >>> import os
        >>> stilo.write_parser_files("examples/bach-prelude.mid", "parsed")
        >>> sorted(os.listdir("parsed"))
        ['general_info.csv', 'track_info.csv']
    """
    rows, place = played_table(source, track, melody)[0], make_folder(Path(folder))
    by_track = sorted(rows, key=lambda row: row["track"])
    for name, listed, columns in (
        ("general_info.csv", rows, _GENERAL_COLUMNS),
        ("track_info.csv", by_track, PLAYED_COLUMNS),
    ):
        protect(place / name, [single(source).file])
        with replacing(place / name) as stream:
            write_rows(listed, columns, stream, "csv")

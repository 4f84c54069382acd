"""What is heard in one piece: its beats, chords and cadences."""

import os
from pathlib import Path
from typing import Any

from stilo.analysis import Analysis
from stilo.errors import UsageError
from stilo.files import opening, protect, replacing
from stilo.listings.beats import BEAT_COLUMNS, beat_rows
from stilo.listings.harmony import CADENCE_COLUMNS, CHORD_COLUMNS, cadence_rows, chord_rows
from stilo.listings.romantext import romantext_of
from stilo.rows import DataFrame, Table, frame
from stilo.sources import single
from stilo.sources.entry import reading


def beat_table(source: Any) -> Table:
    with reading(single(source)) as piece:
        return beat_rows(Analysis(piece)), BEAT_COLUMNS


def beats(source: Any) -> DataFrame:
    """List the beats of a piece: a score's own, or those that Stilo hears in MIDI.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.

    Returns:
        A DataFrame with a row per beat, struck or not: its time in `seconds`, on the clock of `notes`; its `bar`; the
        `beat`, which is 1 on a downbeat; and the `meter`. A bar of 6/8 has two beats. A score without a time signature
        has none.

    Raises:
        ReadError: The piece cannot be read, or has no pitched notes.
        UsageError: The source is a folder, manifest or list.

    Example:
        >>> stilo.beats("examples/chopin-prelude.musicxml")[["bar", "beat", "meter"]].head(3)
           bar  beat meter
        0    0     3   3/4
        1    1     1   3/4
        2    1     2   3/4
    """
    return frame(*beat_table(source))


def _write_new(path: Path, text: bytes) -> None:
    """An analysis that exists may have been corrected by hand."""
    protect(path, (), (".rntxt", ".txt"))
    if path.is_file() and opening(path, len(text) + 1) not in (b"", text):
        raise UsageError(
            f"{path} exists, and may hold an analysis of your own. Write to another file, or delete it first"
        )
    with replacing(path) as stream:
        stream.write(text)


def chord_table(source: Any, romantext: str | os.PathLike[str] | None = None) -> Table:
    with reading(single(source)) as piece:
        analysis = Analysis(piece)
        rows = chord_rows(analysis)
    if romantext:
        _write_new(Path(romantext), romantext_of(analysis, rows).encode(errors="replace"))
    return rows, CHORD_COLUMNS


def harmony(source: Any, *, romantext: str | os.PathLike[str] | None = None) -> DataFrame:
    """List the chords of a piece, as Stilo hears them from the notes alone.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.
        romantext: A new file, ending in `.rntxt` or `.txt`, to which the analysis is also written as RomanText. Its
            bars are counted through, so the two halves of a bar that a repeat sign cuts are one.

    Returns:
        A DataFrame with a row per chord or change of inversion: `onset` and `end` in quarter notes, the `bar` as
        in `beats`, the local `key`, the pitch classes `root_pc` and `bass_pc`, the `root` by name, and the `quality`.
        `figure` is the full Roman numeral, such as `V65/V`, and `numeral` only the root's degree and the quality, such
        as `II7`. A cadential six-four has the dominant for its root. In modal music `key` is the mode, and numerals
        count from its final. A single line has no rows.

    Raises:
        ReadError: The piece cannot be read, or has no pitched notes.
        UsageError: The source is a folder, manifest or list; or the RomanText file holds something else, or is asked of
            a piece without chords or meter.

    Example:
        >>> chords = stilo.harmony("examples/chopin-prelude.musicxml")
        >>> chords.loc[0, ["key", "figure", "root", "quality"]].tolist()
        ['A major', 'V7', 'E', 'dominant seventh']
    """
    return frame(*chord_table(source, romantext))


def cadence_table(source: Any) -> Table:
    with reading(single(source)) as piece:
        return cadence_rows(Analysis(piece)), CADENCE_COLUMNS


def cadences(source: Any) -> DataFrame:
    """List the cadences of a piece, and the phrases that they close.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.

    Returns:
        A DataFrame with a row per cadence: the `onset` of its arrival in quarter notes, its `bar`, `type` and `key`,
        and in `phrase_bars` the length of the phrase, if it closes one. The types are `PAC` and `IAC` (perfect and
        imperfect authentic), `HC` (half), `DC` (deceptive), `EC` (evaded) and `PC` (plagal). In modal polyphony they
        are `authentic`, `clausula vera`, `phrygian`, `evaded` and `plagal`, `key` is the cadence's final, and
        phrases are not counted. A single line has no rows.

    Raises:
        ReadError: The piece cannot be read, or has no pitched notes.
        UsageError: The source is a folder, manifest or list.

    Example:
        >>> stilo.cadences("examples/chopin-prelude.musicxml")[["bar", "type", "key"]].to_numpy().tolist()
        [[7, 'PAC', 'A major'], [15, 'PAC', 'A major']]
    """
    return frame(*cadence_table(source))

"""A row for each note, as written or as played."""

from fractions import Fraction

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.meter import Bars
from stilo.performance import Performance
from stilo.piece import Array, Piece
from stilo.pitch import note_name
from stilo.rows import Row

NOTE_COLUMNS = ("onset", "duration", "midi", "name", "part", "bar", "beat", "seconds", "velocity")
PLAYED_COLUMNS = (
    "track",
    "note_on_ms",
    "note_off_ms",
    "key",
    "duration_ms",
    "duration_ticks",
    "duty_factor",
    "pitch",
    "volume",
)


def bar_numbers(piece: Piece, ticks: Array) -> list[int | None]:
    if not len(piece.bar_onsets):
        return [None] * len(ticks)
    return piece.bar_numbers[np.maximum(np.searchsorted(piece.bar_onsets, ticks, side="right") - 1, 0)].tolist()


def note_rows(piece: Piece) -> list[Row]:
    """Times, bars and beats are the file's own. Names are estimated where the format has none."""
    if not len(piece):
        return []
    fifths = piece.fifths
    if fifths is None:
        analysis = Analysis(piece)
        fifths = analysis.fifths[np.argsort(analysis.transcription.source)]
    bars, nothing = Bars.of(piece), [None] * len(piece)
    columns = (
        [Fraction(ticks, piece.resolution) for ticks in piece.onset.tolist()],
        [Fraction(ticks, piece.resolution) for ticks in piece.duration.tolist()],
        piece.midi.tolist(),
        list(map(note_name, piece.midi.tolist(), fifths.tolist())),
        (piece.part + 1).tolist(),
        bar_numbers(piece, piece.onset),
        (bars.places(piece.onset).beat + 1).round(4).tolist() if bars else nothing,
        piece.seconds(piece.onset).round(4).tolist(),
        nothing if piece.velocity is None else piece.velocity.tolist(),
    )
    return [dict(zip(NOTE_COLUMNS, values, strict=True)) for values in zip(*columns, strict=True)]


def played_rows(piece: Piece, *, melody: bool = False) -> list[Row]:
    """The notes as the parser of Buzzanca et al. gives them."""
    if not len(piece):
        return []
    performance = Performance(piece.select(Performance(piece).melody) if melody else piece)
    piece, on, off = performance.piece, (1000 * performance.onset).round(3), (1000 * performance.end).round(3)
    columns = (
        performance.track,
        on,
        off,
        piece.midi,
        (off - on).round(3),
        piece.duration,
        performance.duty.round(4),
        performance.pitch,
        performance.velocity,
    )
    return [
        dict(zip(PLAYED_COLUMNS, values, strict=True)) for values in zip(*(c.tolist() for c in columns), strict=True)
    ]

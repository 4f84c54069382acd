"""A piece as it is played: in seconds and velocities, with its chords and its melody."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.errors import ReadError
from stilo.piece import Array, Piece
from stilo.sequences import run_starts
from stilo.transcription.quantisation import group_chords

DEFAULT_VELOCITY = 80
"""Mezzo-forte, for a score before its first dynamic mark."""
_SPREAD = 0.045
"""Seconds within which notes are one chord, however they are held."""


def of_track(piece: Piece, track: int) -> Piece:
    """The notes of one MIDI track, or of one part of a score, counted from 1."""
    of_note = Performance(piece).track
    if track not in of_note:
        kind, listed = "part" if piece.notated else "track", ", ".join(map(str, np.unique(of_note))) or "none"
        raise ReadError(f"there are no notes in {kind} {track}; the {kind}s with notes are: {listed}")
    return piece.select(of_note == track)


@dataclass(frozen=True)
class Performance:
    """Each array has a value per note of the piece, unless it says otherwise."""

    piece: Piece

    @cached_property
    def onset(self) -> Array:
        return self.piece.seconds(self.piece.onset).round(9)

    @cached_property
    def end(self) -> Array:
        return self.piece.seconds(self.piece.end).round(9)

    @cached_property
    def velocity(self) -> Array:
        if self.piece.velocity is not None:
            return self.piece.velocity
        marks = {0: DEFAULT_VELOCITY} | dict(self.piece.dynamics)
        return np.array(list(marks.values()))[np.searchsorted(list(marks), self.piece.onset, side="right") - 1]

    @property
    def track(self) -> Array:
        """The MIDI track, or the part of a score, counted from 1."""
        numbers = [part.track or number for number, part in enumerate(self.piece.parts, 1)]
        return np.array(numbers, dtype=int)[self.piece.part]

    @property
    def pitch(self) -> Array:
        """The sounding pitch: the key, plus any bend."""
        return self.piece.midi if self.piece.bend is None else self.piece.midi + self.piece.bend

    @cached_property
    def duty(self) -> Array:
        """Each note's duration over the time to the next onset. The last has none."""
        moments = np.append(np.unique(self.onset), np.nan)
        return (self.end - self.onset) / (moments[np.searchsorted(moments[:-1], self.onset, side="right")] - self.onset)

    @cached_property
    def chord(self) -> Array:
        """The number of each note's chord. Notes that do not overlap are no chord, however quick."""
        parted = np.append(False, (self.onset[1:] >= np.maximum.accumulate(self.end)[:-1]) & (np.diff(self.onset) > 0))
        return np.cumsum(parted | (np.diff(group_chords(self.onset, self.end, _SPREAD), prepend=0) > 0))

    @cached_property
    def first(self) -> Array:
        """For each chord, its earliest note."""
        return run_starts(self.chord)

    @cached_property
    def highest(self) -> Array:
        """For each chord, its highest note."""
        return np.lexsort((-self.piece.midi, self.chord))[self.first]

    @cached_property
    def lowest(self) -> Array:
        return np.lexsort((self.piece.midi, self.chord))[self.first]

    @cached_property
    def melody(self) -> Array:
        """The notes of the top line: each chord's highest, unless a higher one is still being held above it.

        A score's lengths are exact, so `analysis.lines` lets any held note hide the melody. Fingers stay down longer
        than is written, so here only the melody's own last note can, and only by more than a legato overlap.
        """
        line, held_key, held_until = [], -1, 0.0
        columns = (column[self.highest].tolist() for column in (self.piece.midi, self.onset, self.end))
        for note, key, onset, end in zip(self.highest.tolist(), *columns, strict=True):
            if key >= held_key or held_until - onset <= min(0.6 * (end - onset), 0.25):
                line.append(note)
                held_key, held_until = key, end
        return np.array(line, dtype=int)

    def pedalled(self, seconds: Array) -> Array:
        """Whether the pedal is down at each of these times."""
        return np.searchsorted(self.piece.seconds(self.piece.pedal), seconds, side="right") % 2 == 1

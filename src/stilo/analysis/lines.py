"""The melody and the bass: the notes that, when struck, are the highest or the lowest sounding."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.piece import Array
from stilo.slices import Slices


@dataclass(frozen=True)
class Line:
    slice: Array
    """The slice in which each of its notes is struck."""
    midi: Array
    spacing: Array
    """Ticks from each note to the next, or the last one's length."""

    @classmethod
    def through(cls, slices: Slices, notes: Array) -> "Line":
        piece = slices.piece
        spacing = np.diff(piece.onset[notes], append=piece.end[notes[-1]])
        return cls(slices.start[notes], piece.midi[notes], np.maximum(spacing, 1))

    def __len__(self) -> int:
        return len(self.midi)

    @cached_property
    def intervals(self) -> Array:
        return np.diff(self.midi)


def melody(slices: Slices) -> Line:
    return Line.through(slices, slices.last_note[slices.piece.midi[slices.last_note] == slices.top])


def bass(slices: Slices) -> Line:
    return Line.through(slices, slices.first_note[slices.piece.midi[slices.first_note] == slices.bass])


def deep_notes(slices: Slices) -> Array:
    """Whether each slice strikes a true bass note: the "oom" of oom-pah, or the foot of an arpeggio."""
    lowest = slices.piece.midi[slices.first_note]
    padded = np.pad(lowest, 2, mode="edge")
    around = np.minimum.reduce([padded[:-4], padded[1:-3], padded[3:-1], padded[4:]])
    return (lowest == slices.bass) & (lowest <= around + 2)


def phrase_ends(tune: Line) -> Array:
    """The slices in which the melody comes to rest: on a note that is long and outlasts its neighbours."""
    padded = np.pad(tune.spacing, 3)
    around = np.stack([padded[offset : offset + len(tune)] for offset in (0, 1, 2, 4, 5, 6)])
    resting = (tune.spacing >= around.max(axis=0)) & (tune.spacing >= 1.7 * np.median(tune.spacing))
    resting[-1] = True
    return tune.slice[resting]

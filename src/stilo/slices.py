"""The music cut vertically."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.piece import Array, Piece
from stilo.sequences import run_starts

PITCH_CLASS_BITS = 1 << np.arange(12)


def partition_sums(piece: Piece, values: Array) -> Array:
    """For each stretch in which the same notes sound, the sum of their values. Silences are left out."""
    edges, index = np.unique(np.concatenate((piece.onset, piece.end)), return_inverse=True)
    sounding = np.cumsum(np.bincount(index, np.repeat([1, -1], len(piece)), len(edges))) > 0
    return np.cumsum(np.bincount(index, np.concatenate((values, -values)), len(edges)))[sounding]


@dataclass(frozen=True)
class Slices:
    """One slice from each moment at which notes are struck to the next such moment."""

    piece: Piece
    first_note: Array
    """Each slice's lowest struck note. The notes struck with it follow, upwards."""
    onset: Array
    length: Array
    start: Array
    """For each note, the slice in which it is struck."""
    stop: Array
    """For each note, the first slice in which it no longer sounds."""

    @classmethod
    def of(cls, piece: Piece) -> "Slices":
        first_note = run_starts(piece.onset)
        onset = piece.onset[first_note]
        start = np.searchsorted(onset, piece.onset)
        stop = np.maximum(np.searchsorted(onset, piece.end), start + 1)
        length = np.maximum(np.diff(onset, append=piece.end.max()), 1)
        return cls(piece, first_note, onset, length, start, stop)

    def __len__(self) -> int:
        return len(self.onset)

    def total(self, columns: Array, width: int, weights: Array | None = None) -> Array:
        """A row per slice, in which every sounding note adds its weight to its column."""
        size = (len(self) + 1) * width
        change = np.bincount(self.start * width + columns, weights, size)
        change -= np.bincount(self.stop * width + columns, weights, size)
        return np.cumsum(change.reshape(-1, width)[:-1], axis=0)

    @cached_property
    def struck(self) -> Array:
        """How many notes begin in each slice."""
        return np.diff(self.first_note, append=len(self.piece))

    @cached_property
    def last_note(self) -> Array:
        """Each slice's highest struck note."""
        return self.first_note + self.struck - 1

    @cached_property
    def members(self) -> tuple[Array, Array]:
        """Every pair of a slice and a pitch that sounds in it, by slice and then upwards."""
        low = int(self.piece.midi.min())
        width = int(self.piece.midi.max()) - low + 1
        index, pitch = np.divmod(np.flatnonzero(self.total(self.piece.midi - low, width)), width)
        return index, pitch + low

    @cached_property
    def size(self) -> Array:
        """How many different pitches sound in each slice."""
        return np.bincount(self.members[0], minlength=len(self))

    @cached_property
    def bass(self) -> Array:
        return self.members[1][np.cumsum(self.size) - self.size]

    @cached_property
    def top(self) -> Array:
        return self.members[1][np.cumsum(self.size) - 1]

    @cached_property
    def chroma(self) -> Array:
        """How many pitches of each pitch class sound in each slice."""
        index, pitch = self.members
        return np.bincount(index * 12 + pitch % 12, minlength=12 * len(self)).reshape(-1, 12)

    @cached_property
    def pitch_class_set(self) -> Array:
        """Each slice's pitch classes as twelve bits."""
        return (self.chroma > 0) @ PITCH_CLASS_BITS

    @cached_property
    def pace(self) -> float:
        """The usual time from one attack to the next: the measure that makes note values comparable."""
        lengths = np.sort(np.log(self.length))
        return float(np.exp(lengths[len(lengths) // 4 : len(lengths) - len(lengths) // 4].mean()))

    @cached_property
    def halts(self) -> Array:
        """Whether the music comes to rest in each slice."""
        return self.length >= 1.7 * self.pace

    @cached_property
    def weight(self) -> Array:
        """How much each slice counts: more when long, but a fermata does not outweigh a phrase."""
        return np.minimum(self.length / self.pace, 8) ** 0.7

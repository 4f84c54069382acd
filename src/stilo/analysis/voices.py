"""Voices, found from the notes alone, so that staves, tracks and channels make no difference."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.piece import Array
from stilo.slices import Slices

WIDEST_LEAP = 19


def _closest(keys: Array, notes: Array, wanted: Array) -> Array:
    """The note whose key is nearest each wanted key, the upper of two, or -1 if none is within a leap."""
    if not len(notes):
        return np.full(len(wanted), -1)
    notes = notes[np.argsort(keys[notes], kind="stable")]
    ordered = keys[notes]
    above = np.minimum(np.searchsorted(ordered, wanted), len(notes) - 1)
    below = np.maximum(above - 1, 0)
    best = np.where(np.abs(ordered[above] - wanted) <= np.abs(ordered[below] - wanted), above, below)
    return np.where(np.abs(ordered[best] - wanted) <= WIDEST_LEAP, notes[best], -1)


@dataclass(frozen=True)
class Voices:
    """Each note's neighbours in its voice, or -1 where the voice enters or falls silent."""

    midi: Array
    before: Array
    after: Array

    @classmethod
    def of(cls, slices: Slices) -> "Voices":
        """Join a note that ends to one that begins if each is the other's nearest in pitch; then pair off the rest."""
        midi = slices.piece.midi
        ending, beginning = slices.stop * 256 + midi, slices.start * 256 + midi
        before, after = np.full(len(midi), -1), np.full(len(midi), -1)
        for _ in range(3):
            open_ends, open_starts = np.flatnonzero(after < 0), np.flatnonzero(before < 0)
            successor = _closest(beginning, open_starts, ending[open_ends])
            mutual = (successor >= 0) & (_closest(ending, open_ends, beginning[successor]) == open_ends)
            after[open_ends[mutual]], before[successor[mutual]] = successor[mutual], open_ends[mutual]
        return cls(midi, before, after)

    @cached_property
    def arrival(self) -> Array:
        """The interval by which each note is reached; NaN where its voice enters."""
        return np.where(self.before >= 0, self.midi - self.midi[self.before], np.nan)

    @cached_property
    def departure(self) -> Array:
        """The interval by which each note is left; NaN where its voice falls silent."""
        return np.where(self.after >= 0, self.midi[self.after] - self.midi, np.nan)

    @cached_property
    def head(self) -> Array:
        """The first note of each note's line."""
        head = np.where(self.before >= 0, self.before, np.arange(len(self.before)))
        while not np.array_equal(further := head[head], head):
            head = further
        return head

    @cached_property
    def order(self) -> Array:
        """All notes, line after line."""
        return np.argsort(self.head, kind="stable")

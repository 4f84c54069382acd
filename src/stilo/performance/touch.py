"""How each note is played against its neighbours: timing, overlap, voicing and pedal."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.performance import Performance
from stilo.piece import Array
from stilo.sequences import moving_mean

Values = tuple[Array, Array]
"""Notes in order of time, and a value for each."""


def log_seconds(seconds: Array) -> Array:
    return np.log2(np.clip(seconds, 0.02, 8))


@dataclass(frozen=True)
class Touch:
    performance: Performance

    @cached_property
    def every(self) -> Array:
        return np.arange(len(self.performance.piece))

    @cached_property
    def key(self) -> Array:
        return self.performance.piece.midi

    @cached_property
    def size(self) -> Array:
        return np.bincount(self.performance.chord)

    @property
    def span(self) -> Array:
        return self.key[self.performance.highest] - self.key[self.performance.lowest]

    @cached_property
    def accompaniment(self) -> Array:
        return np.setdiff1d(self.every, self.performance.melody)

    def line(self, name: str) -> Array:
        return {"melody": self.performance.melody, "attack": self.performance.highest, "bass": self.performance.lowest}[
            name
        ]

    def change(self, name: str, values: Array) -> Values:
        """From each note of a line to the next."""
        notes = self.line(name)
        return notes[:-1], np.diff(values[notes].astype(float))

    def spacing(self, name: str) -> Values:
        notes, seconds = self.change(name, self.performance.onset)
        return notes, log_seconds(seconds)

    def unevenness(self, name: str, limit: float) -> Values:
        """How much one spacing differs from the next. Differences beyond the limit are rhythm, not timing."""
        notes, spacing = self.spacing(name)
        change = np.abs(np.diff(spacing))
        return notes[:-1], np.where(change < limit, change, np.nan)

    def overlap(self, name: str) -> Values:
        notes, seconds = self.change(name, self.performance.onset)
        return notes, np.clip((self.performance.end - self.performance.onset)[notes] - seconds, -0.3, 0.3)

    def in_chords(self, values: Array) -> Values:
        """Of a value per attack, those of the attacks of several notes."""
        return self.performance.first[self.size > 1], values[self.size > 1]

    def against_chord(self, notes: Array, values: Array) -> Values:
        """How far one note of each chord lies above the mean of the others."""
        others = (np.bincount(self.performance.chord, values) - values[notes]) / np.maximum(self.size - 1, 1)
        return self.in_chords(values[notes] - others)

    def accent(self, notes: Array) -> Values:
        velocity = self.performance.velocity
        return notes, (velocity - moving_mean(velocity, 12))[notes]

    @cached_property
    def pedal_timing(self) -> tuple[Array, Array]:
        """For each attack, the seconds to the next lifting of the pedal and to the next pressing, if that is soon."""
        onset, pedal = (
            self.performance.onset[self.performance.first],
            self.performance.piece.seconds(self.performance.piece.pedal),
        )
        delays = []
        for moments in (pedal[1::2], pedal[::2]):
            delay = np.append(moments, np.inf)[np.searchsorted(moments, onset - 0.05)] - onset
            delays.append(np.where(delay < np.minimum(np.diff(onset, append=np.inf) - 0.05, 1), delay, np.nan))
        return delays[0], delays[1]

    @cached_property
    def harmony(self) -> Array:
        """For each attack, how strongly each interval class stands among the dozen notes around it."""
        near = moving_mean(np.eye(12)[self.key % 12], 6)[self.performance.first]
        return np.column_stack([(near * np.roll(near, step, axis=1)).sum(axis=1) for step in range(7)])

    def returns(self, lag: int) -> Values:
        keys = self.key[self.performance.highest]
        return self.performance.highest[lag:], keys[lag:] == keys[:-lag]

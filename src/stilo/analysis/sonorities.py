"""The music in steps of half a beat, the finest at which harmony changes, and what sounds in each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.analysis.meter import Places
from stilo.piece import Array
from stilo.sequences import earlier_match, moving_mean, ngram_hashes, shifted
from stilo.slices import Slices

_STEPS = np.array([-2, -1, 1, 2])
"""In semitones."""
_AROUND = np.arange(-3, 4)
_SECTION = 160
"""Sonorities on either side, which is further than the network hears."""
_TUNE = 6
"""Attacks by which a tune is known again."""


@dataclass(frozen=True)
class Sonorities:
    slices: Slices
    places: Places | None
    beat: float
    """In ticks."""
    start: Array
    """The slice in which each begins."""
    of_slice: Array

    @classmethod
    def of(cls, slices: Slices, places: Places | None, beat: float) -> "Sonorities":
        """A compound beat has three. Without a meter, every attack begins one."""
        begins = np.ones(len(slices), bool)
        if places is not None:
            step = np.floor(places.beat * (2 + places.compound) + 1e-3)
            begins[1:] = (np.diff(step) != 0) | (np.diff(places.bar) != 0) | (slices.length[:-1] >= beat)
        return cls(slices, places, beat, np.flatnonzero(begins), np.cumsum(begins) - 1)

    def __len__(self) -> int:
        return len(self.start)

    @cached_property
    def length(self) -> Array:
        return np.add.reduceat(self.slices.length, self.start)

    @property
    def weight(self) -> Array:
        """How much each counts: 1 for half a beat, and at most twice that."""
        return np.sqrt(np.clip(2 * self.length / self.beat, 0.5, 4), dtype=np.float32)

    def cues(self) -> Array:
        """Shape (12, sonorities, cues). Nothing here tells one transposition from another, or needs a spelling."""
        pitched, rhythmic = self._by_pitch_class(), np.vstack((self._rhythm(), self.returns))
        cues = np.empty((len(pitched) + len(rhythmic), 12, len(self)), np.float32)
        cues[: len(pitched)], cues[len(pitched) :] = np.reshape(pitched, (-1, 12, len(self))), rhythmic[:, None]
        return cues.transpose(1, 2, 0)

    @cached_property
    def _share(self) -> Array:
        """Each slice's, of its sonority."""
        return self.slices.length / self.length[self.of_slice]

    def _tally(self, at: Array, midi: Array, *weights: Array) -> list[Array]:
        """Each of the weights of notes in these slices, summed by pitch class and then sonority."""
        cell = midi % 12 * len(self) + self.of_slice[at]
        return [np.bincount(cell, each, 12 * len(self)) for each in weights]

    def _prominence(self, line: Array) -> Array:
        """1 where a line is as high as anywhere nearby, and half that for every four semitones lower."""
        highest = shifted(np.maximum.reduceat(line, self.start), _AROUND).max(axis=0)
        return np.exp2((line - highest[self.of_slice]) / 4)

    def footing(self) -> Array:
        """Shape (sonorities, 12): for how much of each a pitch class is lowest, and low enough to be the true bass."""
        bass = self.slices.bass
        return self._tally(np.arange(len(bass)), bass, self._share * self._prominence(-bass))[0].reshape(12, -1).T

    def _by_pitch_class(self) -> list[Array]:
        slices, piece, share, tally = self.slices, self.slices.piece, self._share, self._tally
        opening = np.zeros(len(slices))
        opening[self.start] = 1
        closing = np.roll(opening, -1)
        every, (at, pitch) = np.arange(len(slices)), slices.members
        depth, height = self._prominence(-slices.bass), self._prominence(slices.top)
        low_in_chord = np.exp2((slices.bass[at] - pitch) / 7)
        sounding = tally(at, pitch, share[at], opening[at], closing[at], share[at] * low_in_chord)

        roll = np.zeros((2, len(slices) + 1, 132), bool)
        roll[0, slices.start, piece.midi + 2] = roll[1, slices.stop, piece.midi + 2] = True
        neighbours = piece.midi + 2 + _STEPS[:, None]
        leaves, arrives = roll[0, slices.stop, neighbours], roll[1, slices.start, neighbours]
        first, value = opening[slices.start], np.minimum(piece.duration / self.beat, 4) ** 0.5
        passing = leaves.any(axis=0) & arrives.any(axis=0)
        notes = tally(slices.start, piece.midi, first, 1 - first, value, *leaves, arrives.any(axis=0), passing)
        return [
            *np.sqrt(sounding + notes, dtype=np.float32),
            2 * moving_mean(sounding[0].reshape(12, -1).T > 0, _SECTION).T.ravel(),
            *tally(every, slices.bass, share, opening, closing, share * depth, opening * depth),
            *tally(every, slices.top, share, opening, share * height, opening * height),
        ]

    @cached_property
    def returns(self) -> Array:
        """Rows that mark where the opening tune starts again, where any does, where that was before, and all of it."""
        tunes = ngram_hashes(self.slices.top, _TUNE)
        before = earlier_match(tunes)
        known = np.flatnonzero(before >= 0)
        begins = known[np.diff(known, prepend=-2) > 1]
        marks = np.zeros((4, len(self)))
        for row, slices in enumerate((known[tunes[known] == tunes[:1]], begins, before[begins], known)):
            marks[row, self.of_slice[slices]] = 1 + (row < 3)
        return marks

    @cached_property
    def silence(self) -> Array:
        """The share of each in which nothing sounds."""
        slices = self.slices
        released = np.maximum.accumulate(slices.piece.end)[slices.last_note]
        return np.add.reduceat(np.maximum(slices.onset + slices.length - released, 0), self.start) / self.length

    def _rhythm(self) -> Array:
        slices, places, start, length = self.slices, self.places, self.start, self.length
        span = np.log2(np.clip(2 * length / self.beat, 0.25, 16))
        attacks = np.log2(np.diff(start, append=len(slices)))
        struck = np.log2(slices.struck[start])
        bass, top = slices.bass[start], slices.top[start]
        order = np.arange(len(self))
        columns = [
            np.ones(len(self)),
            span / 2,
            attacks / 2,
            moving_mean(attacks - span, 8) / 2,
            2 * self.silence,
            struck - moving_mean(struck, 8),
            slices.struck[start] == slices.size[start],
            *(np.tanh((line - moving_mean(line, 8)) / 10) for line in (bass, top)),
            np.tanh((top - bass) / 24),
            *np.exp2(-np.array([order, order[::-1]]) / 8),
        ]
        if places is None:
            return np.array(columns + [np.zeros(len(self))] * 5)
        level, beat = places.level[start], places.beat[start]
        metrical = [level == 1, level <= 2, beat % 1 == 0, places.beats[start] == 3, places.phase[start]]
        return np.array(columns + metrical)

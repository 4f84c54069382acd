"""Which note goes on from which: the pairs that may follow one another in a voice, and what speaks for each."""

from typing import NamedTuple

import numpy as np

from stilo.piece import Array
from stilo.slices import Slices

WIDEST_LEAP = 19
LONGEST_REST = 3
"""The attacks of other voices through which a voice may rest and still be followed."""
_FAR = 40


class Links(NamedTuple):
    """One entry per pair."""

    first: Array
    second: Array
    rest: Array
    """The attacks that pass between the two."""
    leap: Array

    @classmethod
    def possible(cls, slices: Slices, longest_rest: int) -> "Links":
        """From each note to the nearest above and below it in the attacks after its end.

        A voice waits only for a note that lies about as near as any before it.
        """
        midi = slices.piece.midi
        attack = slices.stop + np.arange(longest_rest + 1)[:, None]
        above = np.searchsorted(slices.start * 256 + midi, attack * 256 + midi)
        second = np.stack((above, above - 1), axis=1)
        sounds = np.append(slices.start, -1)[second] == attack[:, None]
        distance = np.where(sounds, np.abs(midi.take(second, mode="clip") - midi), _FAR)
        bound = np.full(attack.shape, WIDEST_LEAP)
        nearest = np.minimum.accumulate(distance.min(axis=1))[:-1]
        bound[1:] = np.minimum(nearest + 1, 12) - 2 * (nearest == 0)
        rest, side, first = np.nonzero(distance <= bound[:, None])
        return cls(first, later := second[rest, side, first], rest, midi[later] - midi[first])

    def cues(self, slices: Slices) -> Array:
        """A row for each pair."""
        piece, (first, second, rest, leap) = slices.piece, self
        midi, distance, ending = piece.midi, np.abs(leap), slices.stop - 1
        lower, later = np.arange(len(piece)) - slices.first_note[slices.start], slices.start[second]
        length = np.log2(np.maximum(piece.duration / slices.pace, 0.2)) / 2
        apart = np.where(np.diff(slices.start) == 0, np.minimum(np.diff(midi), 12), 12) / 6
        own = [length, np.minimum(lower, 3) / 2, np.minimum(slices.struck[slices.start] - lower, 4) / 2]
        own += [np.append(apart, 2), np.append(2, apart), np.log2(slices.stop - slices.start) / 2]
        each_note = np.array(own, np.float32)
        rivals = []
        for notes in (first, second):
            for cost in (distance + _FAR * (rest > 0), distance + rest):
                best = np.full(len(piece), _FAR)
                np.minimum.at(best, notes, cost)
                rivals.append(np.tanh((best[notes] - distance) / 4))
        columns = [
            leap / 8,
            np.sqrt(distance) / 2,
            distance == 0,
            distance == 12,
            rest > 0,
            rest / 2,
            np.log1p((piece.onset[second] - piece.end[first]).clip(min=0) / slices.pace),
            np.abs(length[first] - length[second]),
            np.tanh((slices.top[ending] - midi)[first] / 5),
            np.tanh((midi - slices.bass[ending])[first] / 5),
            np.tanh((slices.top[later] - midi[second]) / 5),
            np.tanh((midi[second] - slices.bass[later]) / 5),
            np.log2(slices.size[ending[first]]),
            np.log2(slices.size[later]),
            *rivals,
        ]
        return np.vstack((np.array(columns, np.float32), each_note[:, first], each_note[:, second])).T

    def paired_off(self, scores: Array, notes: int) -> Array:
        """The pairs, of those that score above 0, in which each note is the other's best that is still free."""
        free, chosen = np.flatnonzero(scores > 0), []
        free = free[np.argsort(scores[free], kind="stable")]
        for _ in range(3):
            ends = self.first[free], self.second[free] + notes
            best, taken = np.full(2 * notes, -1), np.zeros(2 * notes, bool)
            np.maximum.at(best, np.concatenate(ends), np.tile(rank := np.arange(len(free)), 2))
            mutual = (best[ends[0]] == rank) & (best[ends[1]] == rank)
            chosen.append(free[mutual])
            taken[ends[0][mutual]] = taken[ends[1][mutual]] = True
            free = free[~(taken[ends[0]] | taken[ends[1]])]
        return np.concatenate(chosen)

"""Voices, found from the notes alone, so that staves, tracks and channels make no difference."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from stilo.analysis.links import LONGEST_REST, WIDEST_LEAP, Links
from stilo.networks import perceptron
from stilo.piece import Array
from stilo.slices import Slices
from stilo.weights import fitted

_LENIENCY = 1.0
"""In log-odds. Scores often hand a line to another staff or player, where a listener hears it go on."""


@dataclass(frozen=True)
class Voices:
    """Each note's neighbours in its voice, or -1 where the voice enters or falls silent."""

    slices: Slices
    before: Array
    after: Array
    onward: Array
    """Like `after`, but also across a short rest."""

    @classmethod
    def of(cls, slices: Slices) -> "Voices":
        """As composers lead them: a network judges each link."""
        links = Links.possible(slices, LONGEST_REST)
        return cls._joined(slices, links, perceptron(fitted("voices"), links.cues(slices)) + _LENIENCY)

    @classmethod
    def by_nearness(cls, slices: Slices) -> "Voices":
        """Each note goes on to the nearest that is free, which is all that an ornament does."""
        links = Links.possible(slices, 0)
        return cls._joined(slices, links, WIDEST_LEAP + 1 - np.abs(links.leap - 0.1))

    @classmethod
    def _joined(cls, slices: Slices, links: Links, scores: Array) -> "Voices":
        before, after, onward = np.full((3, len(slices.piece)), -1)
        chosen = links.paired_off(scores, len(before))
        onward[links.first[chosen]] = links.second[chosen]
        direct = chosen[links.rest[chosen] == 0]
        after[links.first[direct]], before[links.second[direct]] = links.second[direct], links.first[direct]
        return cls(slices, before, after, onward)

    @property
    def midi(self) -> Array:
        return self.slices.piece.midi

    @cached_property
    def others(self) -> tuple[Array, Array]:
        """How many voices lie above each note as it is struck, and how many below. One that rests keeps its place."""
        slices, low = self.slices, self.midi.min()
        present = replace(slices, stop=np.where(self.onward >= 0, slices.start[self.onward], slices.stop))
        up_to = np.cumsum(present.total(self.midi - low, int(self.midi.max() - low) + 1) > 0, axis=1, dtype=np.int16)
        own = up_to[slices.start, self.midi - low]
        return up_to[slices.start, -1] - own, own - 1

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

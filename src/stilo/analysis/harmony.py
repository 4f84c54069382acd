"""Chords: where they change, what they are, and in which key they stand."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from stilo.analysis.chords import IS_TONE, KINDS, MAY_BE_BASS, NAMES
from stilo.analysis.key import MINOR, TONIC, local_keys
from stilo.analysis.readings import CADENCES, Readings
from stilo.analysis.sonorities import Sonorities
from stilo.piece import Array
from stilo.sequences import log_shares, run_starts
from stilo.weights import fitted


class Quality(NamedTuple):
    name: str
    suffix: str
    """What follows the Roman numeral."""


QUALITIES = (
    Quality("major triad", ""),
    Quality("minor triad", ""),
    Quality("diminished triad", "o"),
    Quality("augmented triad", "+"),
    Quality("dominant seventh", "7"),
    Quality("minor seventh", "7"),
    Quality("major seventh", "M7"),
    Quality("half-diminished seventh", "ø7"),
    Quality("diminished seventh", "o7"),
    Quality("augmented sixth", "+6"),
)
_QUALITY = np.array([kind.quality for kind in KINDS.values()])
_SURE_CHANGE, _POSSIBLE_CHANGE = -0.5, -2.5
"""In log-odds. At the second, a chord begins only if it is read on another root than the sonority before."""
_BY_FOOTING = 2.5
"""What the lowest note itself counts. The network has learned from analysts who may pass over a held bass."""
_BY_USAGE, _BY_SEVENTH = 0.7, 1.5
_SEVENTHS = 1 << (np.arange(12)[:, None] + KINDS["dominant seventh"].tones) % 12
"""On each root, a bit for each tone."""
_CONFIRMS = np.where(np.array(CADENCES) == "PAC", 20, 10).astype(np.float32)
"""How much each type of cadence says for its key."""


@dataclass(frozen=True)
class Chords:
    """One entry per chord, in order. Another inversion is another chord."""

    start: Array
    """The slice in which it begins."""
    root: Array
    kind: Array
    """An index into `chords.KINDS`."""
    bass: Array
    key: Array
    """The number of the local key."""
    of_slice: Array
    """For each slice, its chord."""

    def __len__(self) -> int:
        return len(self.start)

    @property
    def quality(self) -> Array:
        """An index into `QUALITIES`."""
        return _QUALITY[self.kind]

    @cached_property
    def local_keys(self) -> Array:
        """For each slice, the number of its key."""
        return self.key[self.of_slice]

    def contain(self, chord: Array, midi: Array) -> Array:
        """Whether each pitch is a tone of the chord beside it."""
        return IS_TONE[self.kind[chord], (midi - self.root[chord]) % 12]


def _key_fit(readings: Readings, weight: Array, first: Array, kind: Array, root: Array) -> Array:
    """Chords by keys. The network alone is slow to leave a key, so the chords themselves and cadences have a say."""
    heard, length = (np.add.reduceat(each, first) for each in (log_shares(readings.key) * weight, weight))
    usage = fitted("harmony")["usage"][1 * MINOR, kind[:, None], (root[:, None] - TONIC) % 12]
    closes = np.add.reduceat(_CONFIRMS @ readings.cadence_shares(), first)[:, TONIC]
    return heard + _BY_USAGE * usage * np.sqrt(length) + closes


def _chord_odds(sounding: Array, readings: Readings) -> Array:
    """Where only a dominant seventh sounds, with or without its fifth, the seventh is hardly a passing note."""
    at, root = np.nonzero(sounding[:, None] | _SEVENTHS[:, 2] == _SEVENTHS.sum(axis=1))
    odds = readings.chord.copy()
    odds[at, 12 * NAMES.index("dominant seventh") + root] += _BY_SEVENTH
    return odds


def find_chords(sonorities: Sonorities, readings: Readings) -> Chords:
    sounding = np.bitwise_or.reduceat(sonorities.slices.pitch_class_set, sonorities.start)
    weight, odds = sonorities.weight[:, None], _chord_odds(sounding, readings)
    differs = np.diff(odds.argmax(axis=1) % 12, prepend=0) != 0
    begins = readings.new_chord > np.where(differs, _POSSIBLE_CHANGE, _SURE_CHANGE)
    begins[0] = True
    first = np.flatnonzero(begins)
    kind, root = np.divmod(np.add.reduceat(odds * weight, first).argmax(axis=1), 12)
    # A root by itself, as in an upbeat, belongs to the chord that follows on it.
    lone = np.flatnonzero((np.bitwise_or.reduceat(sounding, first) == 1 << root)[:-1] & (np.diff(root) == 0))
    kind[lone] = kind[lone + 1]
    possible = MAY_BE_BASS[kind[:, None], (np.arange(12) - root[:, None]) % 12]
    in_bass = readings.bass + _BY_FOOTING * sonorities.footing()
    bass = np.where(possible, np.add.reduceat(in_bass * weight, first), -np.inf).argmax(axis=1)
    new = run_starts((kind * 12 + root) * 12 + bass)
    first, start = first[new], sonorities.start[first[new]]
    kind, root, bass = kind[new], root[new], bass[new]
    key = local_keys(_key_fit(readings, weight, first, kind, root), readings.new_key[first])
    of_slice = np.repeat(np.arange(len(start)), np.diff(start, append=len(sonorities.slices)))
    return Chords(start, root, kind, bass, key, of_slice)

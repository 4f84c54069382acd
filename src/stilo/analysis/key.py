"""The key of each moment and of the whole piece, from the notes alone.

Keys last, so local keys are the states of a hidden Markov model, in which a modulation costs more the further it goes.
The key of the piece is weighed apart, since its opening and close say more of it than the time spent elsewhere.
"""

from typing import NamedTuple

import numpy as np

from stilo.piece import Array
from stilo.pitch import class_name
from stilo.sequences import cheapest_path, running_total
from stilo.slices import Slices
from stilo.weights import fitted

# Keys are numbered 0 to 11 for C major to B major, and 12 to 23 for the minor keys.
TONIC = np.arange(24) % 12
MINOR = np.arange(24) >= 12


class Key(NamedTuple):
    fifths: int
    """The tonic's place on the line of fifths."""
    minor: bool

    @property
    def tonic(self) -> int:
        return 7 * self.fifths % 12

    def __str__(self) -> str:
        return f"{class_name(self.fifths)} {'minor' if self.minor else 'major'}"


def in_every_key(major: list[float], minor: list[float]) -> Array:
    """Two profiles by scale degree as 24 rows by pitch class."""
    return np.array([np.roll(profile, tonic) for profile in (major, minor) for tonic in range(12)], dtype=float)


# Roughly how much of the time each degree sounds while the key holds, in percent: triad, scale, and then the rest.
_PROFILES = in_every_key(
    [22, 0.4, 12, 0.5, 16, 10, 0.9, 21, 0.6, 8.5, 0.7, 8], [22, 0.9, 11, 15, 0.7, 10, 0.9, 21, 8, 1.8, 3, 6.5]
)
_LOG_PROFILES = np.log(_PROFILES / _PROFILES.sum(axis=1, keepdims=True))
_TRIADS = in_every_key([1, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0], [1, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 0])
SIGNATURE = 7 * (TONIC + 3 * MINOR) % 12
"""Sharps, around the circle of fifths."""
_FIFTHS_APART = np.abs((SIGNATURE[:, None] - SIGNATURE + 6) % 12 - 6)
_MODULATION_COSTS = (9 + 2 * np.minimum(_FIFTHS_APART, 3) - 3 * (TONIC[:, None] == TONIC)) * (1 - np.eye(24))
_STEP = 3.0
"""The weight of music, in ordinary slices, between two points at which the key may change."""


def heard(slices: Slices) -> Array:
    """How much of each pitch class each slice brings. Doublings add little."""
    strength = np.sqrt(slices.chroma)
    return strength * (slices.weight / np.sqrt(strength.sum(axis=1)))[:, None]


def local_keys(slices: Slices, beat: float) -> Array:
    """The number of each slice's key. `beat` is in ticks."""
    _, first, block = np.unique(np.cumsum(slices.weight) // _STEP, return_index=True, return_inverse=True)
    fit = np.add.reduceat(heard(slices), first) @ _LOG_PROFILES.T
    # Many quick notes that spell out one chord are no more evidence than the chord.
    fit *= np.clip(2 * slices.pace / beat, 0.25, 1) ** 0.5
    return cheapest_path(fit, _MODULATION_COSTS)[block]


def evidence(slices: Slices, local: Array) -> Array:
    """A row for each key, with a column for each sign that it is the key of the piece."""
    total, passed = running_total(heard(slices)), np.cumsum(slices.weight)
    bass = running_total(np.eye(12)[slices.bass % 12] * slices.weight[:, None])

    def share(sums: Array, start: float, stop: float) -> Array:
        first = min(int(np.searchsorted(passed, start, side="right")), len(slices) - 1)
        part = sums[min(int(np.searchsorted(passed, stop)) + 1, len(slices))] - sums[first]
        return part / part.sum()

    end = passed[-1]
    closing = slices.bass[-1] if slices.size[-1] > 2 else slices.bass[-3:].min()
    return np.column_stack(
        (
            _LOG_PROFILES @ share(total, 0, end),
            _LOG_PROFILES @ share(total, 0, min(120, end / 3)),
            _LOG_PROFILES @ share(total, 0, 30),
            _LOG_PROFILES @ share(total, end - 40, end),
            _TRIADS @ share(total, 0, 8),
            share(bass, 0, 16)[TONIC],
            share(bass, 0, end)[(TONIC + 7) % 12],
            np.sqrt(np.bincount(local, slices.weight, 24) / end),
            closing % 12 == TONIC,
            MINOR,
        )
    )


_WEIGHTS = np.array(fitted("key"))
"""A multinomial logit of the key that a score is designated with on the evidence."""


def main_key(slices: Slices, local: Array) -> int:
    """The number of the key in which the piece opens and, as a rule, closes."""
    return int((evidence(slices, local) @ _WEIGHTS).argmax())

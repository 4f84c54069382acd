"""The key of each moment and of the whole piece, from the notes alone.

Keys last, so local keys are the states of a hidden Markov model over the chords. The key of the piece is one of them:
its opening and close say more of it than the time spent elsewhere.
"""

from typing import NamedTuple

import numpy as np

from stilo.piece import Array
from stilo.pitch import class_name
from stilo.sequences import best_path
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


SIGNATURE = 7 * (TONIC + 3 * MINOR) % 12
"""Sharps, around the circle of fifths."""
_MODULATION, _BY_EAR = 3.0, 2.0
"""What a change of key costs where its log-odds are even, and how much more for each unit by which they fall short."""


def heard(slices: Slices) -> Array:
    """How much of each pitch class each slice brings. Doublings add little."""
    strength = np.sqrt(slices.chroma)
    return strength * (slices.weight / np.sqrt(strength.sum(axis=1)))[:, None]


def local_keys(fit: Array, new_key: Array) -> Array:
    """The number of each chord's key, from its log-probability in every key and the log-odds of a change there."""
    return best_path(fit, np.maximum(_MODULATION - _BY_EAR * new_key, 1))


def evidence(slices: Slices, local: Array) -> Array:
    """A row for each key, with a column for each sign that it is the key of the piece."""
    weight, passed = slices.weight, np.cumsum(slices.weight)

    def share(counted: Array) -> Array:
        return np.bincount(local, counted, 24) / counted.sum()

    whole, ending = share(weight), share(weight * np.exp((passed - passed[-1]) / 20))
    closing = slices.bass[-1] if slices.size[-1] > 2 else slices.bass[-3:].min()
    return np.column_stack(
        (
            np.sqrt(whole),
            whole[(np.arange(24) + 7) % 12],
            *(share(weight * np.exp(-passed / reach)) for reach in (10, 60)),
            ending,
            np.roll(ending, 12),
            closing % 12 == TONIC,
            MINOR,
        )
    )


def main_key(slices: Slices, local: Array) -> int:
    """The number of the key in which the piece opens and, as a rule, closes, by a conditional logit."""
    visited = np.unique(local)
    return int(visited[(evidence(slices, local)[visited] @ fitted("key")["evidence"]).argmax()])

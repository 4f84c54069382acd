"""The chords that are told apart."""

from typing import NamedTuple

import numpy as np


class Kind(NamedTuple):
    quality: int
    """An index into `harmony.QUALITIES`."""
    fifths: tuple[int, ...]
    """Its root, third, fifth and any seventh, in fifths above the root."""
    cadential: bool = False
    """Whether it is a six-four that delays the dominant."""

    @property
    def tones(self) -> list[int]:
        return [7 * fifths % 12 for fifths in self.fifths]


KINDS = {
    "major": Kind(0, (0, 4, 1)),
    "minor": Kind(1, (0, -3, 1)),
    "diminished": Kind(2, (0, -3, -6)),
    "augmented": Kind(3, (0, 4, 8)),
    "dominant seventh": Kind(4, (0, 4, 1, -2)),
    "minor seventh": Kind(5, (0, -3, 1, -2)),
    "major seventh": Kind(6, (0, 4, 1, 5)),
    "half-diminished seventh": Kind(7, (0, -3, -6, -2)),
    "diminished seventh": Kind(8, (0, -3, -6, -9)),
    "German": Kind(9, (0, -10, -6, -9)),
    "Italian": Kind(9, (0, -10, -6)),
    "French": Kind(9, (0, 4, -6, -2)),
    "cadential major": Kind(0, (0, 4, 1), cadential=True),
    "cadential minor": Kind(1, (0, -3, 1), cadential=True),
}
NAMES = list(KINDS)
IS_TONE = np.array([np.isin(np.arange(12), kind.tones) for kind in KINDS.values()])
"""Kinds by semitones above the root."""
MAY_BE_BASS = np.array(
    [np.isin(np.arange(12), [kind.tones[2]] if kind.cadential else kind.tones) for kind in KINDS.values()]
)

"""The final and church mode, which say more of music before about 1650 than a key does."""

from typing import NamedTuple

import numpy as np

from stilo.slices import Slices

MODES = {
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "aeolian": (0, 2, 3, 5, 7, 8, 10),
    "ionian": (0, 2, 4, 5, 7, 9, 11),
}


class Mode(NamedTuple):
    final: int
    """A pitch class."""
    name: str
    plagal: bool
    """Whether the top line lies around the final rather than above it."""

    @property
    def minor(self) -> bool:
        """Whether the third above the final is."""
        return MODES[self.name][2] == 3


def find_mode(slices: Slices) -> Mode:
    """The final is the last note of the bass, and the mode the scale on it that holds the most notes."""
    final = int(slices.bass[-1]) % 12
    counts = np.bincount((slices.piece.midi - final) % 12, minlength=12)
    name = max(MODES, key=lambda mode: counts[list(MODES[mode])].sum())
    # An authentic melody centres on the fifth above its final, and a plagal one near the final itself.
    return Mode(final, name, plagal=not 3 <= (slices.top.mean() - final) % 12 < 9)

"""How a network reads each sonority: its key, its chord, and whether a cadence or a phrase ends there."""

from typing import Any, NamedTuple

import numpy as np

from stilo.analysis.chords import KINDS
from stilo.analysis.sonorities import Sonorities
from stilo.networks import Network
from stilo.piece import Array

NETWORK = Network("harmony", first=0, early=(1, 2), coarse=(1, 2, 4, 8, 16), late=(1,))
CADENCES = ("PAC", "IAC", "HC", "DC", "EC", "PC")
"""Perfect and imperfect authentic, half, deceptive, evaded and plagal."""
WIDTHS = (2, len(KINDS), 1, len(CADENCES), 1, 1, 1)


class Readings(NamedTuple):
    """Log-odds, with a row for each sonority. Pitch classes count fastest: column 14 of `key` is D minor."""

    key: Array
    chord: Array
    """By kind and root."""
    bass: Array
    cadence: Array
    """By type and tonic, against none."""
    new_chord: Array
    new_key: Array
    phrase_end: Array

    def cadence_shares(self) -> Array:
        """Probabilities, in the shape (sonorities, types, tonics)."""
        odds = np.exp(np.minimum(self.cadence, 30))
        return (odds / (1 + odds.sum(axis=1, keepdims=True))).reshape(len(odds), len(CADENCES), 12)

    @classmethod
    def split(cls, outputs: Any) -> "Readings":
        """From the shape (..., outputs, pitch classes)."""
        edges = np.cumsum((0, *WIDTHS)).tolist()
        pitched = [outputs[..., edges[n] : edges[n + 1], :].reshape(*outputs.shape[:-2], -1) for n in range(4)]
        return cls._make([*pitched, *(outputs[..., edge, :].sum(-1) / 3 for edge in edges[4:-1])])

    @classmethod
    def of(cls, sonorities: Sonorities) -> "Readings":
        return cls.split(np.ascontiguousarray(NETWORK(sonorities.cues()).transpose(1, 2, 0)))

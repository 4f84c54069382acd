"""What a network hears at each attack: whether it is a beat or a downbeat, the tempo, and the meter."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from stilo.networks import Network
from stilo.piece import Array
from stilo.transcription.attacks import Attacks

NETWORK = Network("pulse", first=1, early=(1, 2, 3, 4, 6), coarse=(1, 2, 4, 8, 16), late=(12, 8, 3, 2))
BINS = 5
"""To the octave of time."""
SPANS = np.arange(-14, 18) / BINS
"""The lengths that a beat or a bar may have, in octaves above a second."""
NUMERATORS = (2, 3, 4, 6, 9, 12)
PARTS = 12
"""Of a beat."""
WIDTHS = (1, 1, len(SPANS), len(SPANS), len(NUMERATORS), PARTS)


def nearest_span(seconds: Array) -> Array:
    """Indices into `SPANS`."""
    return np.rint(BINS * (np.log2(np.maximum(seconds, 0.01)) - SPANS[0])).clip(0, len(SPANS) - 1).astype(int)


class Pulse(NamedTuple):
    """Log-odds, with a row for each attack."""

    on_beat: Array
    on_downbeat: Array
    beat: Array
    bar: Array
    """These two have a column for each of the `SPANS`."""
    numerator: Array
    part: Array
    """Where in its beat the attack falls."""

    @classmethod
    def split(cls, outputs: Any) -> "Pulse":
        edges = np.cumsum(WIDTHS).tolist()
        return cls(outputs[..., 0], outputs[..., 1], *(outputs[..., a:b] for a, b in pairwise(edges[1:])))

    @classmethod
    def of(cls, attacks: Attacks) -> "Pulse":
        return cls.split(NETWORK(attacks.cues()[None])[0])

"""Whether music is in a church mode rather than in a major or minor key."""

import numpy as np

from stilo.analysis.harmony import QUALITIES, Chords
from stilo.analysis.voices import Voices
from stilo.networks import perceptron
from stilo.piece import Array
from stilo.sequences import run_starts
from stilo.slices import Slices
from stilo.weights import fitted

_SURE = 0.5
"""In log-odds. In doubt, a key is named."""
_FEWEST = 24
"""Attacks. Fewer tell too little."""
_LEAPS = np.array([0, 1, 1, 2, 2, 3, 4, 3, 4, 4, 4, 4, 5, 4])
"""By semitones: a repeated note, a step, a third, a fourth or fifth, what a singer avoids, an octave."""


def signs(slices: Slices, voices: Voices, chords: Chords) -> Array:
    """Shares of chords, root moves, leaps, textures and degrees of the final, and the compass."""
    midi = slices.piece.midi
    tallies = (
        np.bincount(chords.quality[chords.of_slice], slices.weight, len(QUALITIES)),
        np.bincount(np.diff(chords.root[run_starts(chords.root)]) % 12, minlength=12),
        np.bincount((chords.root - chords.key) % 12, minlength=12),
        np.bincount(_LEAPS[np.minimum(np.abs(voices.arrival[voices.before >= 0]), 13).astype(int)], minlength=6),
        np.bincount(np.minimum(slices.size, 5) - 1, minlength=5),
        np.bincount((midi - slices.bass[-1]) % 12, minlength=12),
        np.bincount((midi - slices.bass[slices.start]) % 12, minlength=12),
    )
    shares = [np.sqrt(tally / max(tally.sum(), 1)) for tally in tallies]
    whole = np.ptp(midi) / 36, np.mean(slices.struck == slices.size), np.mean(chords.bass == chords.root)
    return np.concatenate((*shares, whole), dtype=np.float32)


def is_modal(slices: Slices, voices: Voices, chords: Chords) -> bool:
    return len(slices) >= _FEWEST and bool(perceptron(fitted("modality"), signs(slices, voices, chords)) > _SURE)

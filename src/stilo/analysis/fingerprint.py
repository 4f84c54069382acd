"""The passages of a piece, as numbers that are the same in any key, tempo or format."""

import numpy as np

from stilo.analysis import Analysis
from stilo.piece import Array
from stilo.sequences import ngram_hashes

_ATTACKS, _SHORTEST = 5, 9
"""A passage is five attacks, or as many more, up to nine, as a thin texture needs to be told from another."""


def fingerprint(analysis: Analysis) -> Array:
    """One sorted 32-bit hash for each different passage."""
    slices = analysis.plain.slices
    midi = slices.piece.midi
    high, low = midi[slices.last_note], midi[slices.first_note]
    shape = (np.diff(high) + 128) * 128 + (high - low)[1:]
    short, long = ngram_hashes(shape, _ATTACKS - 1), ngram_hashes(shape, _SHORTEST - 1)
    chords = np.convolve(high > low, np.ones(_ATTACKS), "valid")[: len(short)] if len(short) else short
    prints = np.concatenate((short[chords >= 3], long[chords[: len(long)] < 3]))
    return np.unique((prints + np.uint64(1)) * np.uint64(0xD6E8FEB86659FD93) >> np.uint64(32)).astype(np.uint32)

"""How likely each attack is to fall on a strong beat, judged without knowing the beat.

Composers put long notes, low notes, full chords and changes of harmony on strong beats, so those are the cues.
"""

import numpy as np

from stilo.piece import Array
from stilo.sequences import moving_mean, running_total
from stilo.slices import Slices
from stilo.weights import fitted


def harmonic_change(slices: Slices, reach: float) -> Array:
    """From 0 to 1, how far the pitch classes in the `reach` ticks after each attack differ from those before."""
    heard = running_total(slices.chroma * slices.length[:, None])
    here = np.arange(len(slices))
    earlier = np.minimum(np.searchsorted(slices.onset, slices.onset - 1.1 * reach), np.maximum(here - 1, 0))
    later = np.maximum(np.searchsorted(slices.onset, slices.onset + 0.9 * reach), here + 1)
    before, after = np.sqrt(heard[here] - heard[earlier]), np.sqrt(heard[later] - heard[here])
    return 1 - (before * after).sum(axis=1) / np.sqrt((before**2).sum(axis=1) * (after**2).sum(axis=1) + 1e-9)


def cues(slices: Slices) -> Array:
    """A column for each thing that marks a strong beat, each against its surroundings."""
    piece = slices.piece
    lowest = piece.midi[slices.first_note]
    length = np.log(np.maximum(piece.duration, slices.pace / 4))
    gap = np.log(np.maximum(slices.length, slices.pace / 4))
    padded = np.pad(lowest, 2, constant_values=128)
    deepest = lowest < np.minimum.reduce([padded[:-4], padded[1:-3], padded[3:-1], padded[4:]])
    columns = (
        np.log(slices.struck),
        -lowest / 12,
        deepest,
        lowest == slices.bass,
        slices.struck == slices.size,
        np.maximum.reduceat(length, slices.first_note),
        length[slices.last_note],
        gap,
        np.roll(gap, 1),
        harmonic_change(slices, 2 * slices.pace),
        harmonic_change(slices, 6 * slices.pace),
    )
    table = np.column_stack(columns).astype(float)
    return table - moving_mean(table, 8)


_WEIGHTS = np.array(fitted("accents"))
"""A logistic regression of "on a downbeat" on the cues, with the intercept last."""


def accent_strengths(slices: Slices) -> Array:
    """From 0 to 1 for each slice."""
    return 1 / (1 + np.exp(-_WEIGHTS[-1] - np.clip(cues(slices) @ _WEIGHTS[:-1], -20, 20)))

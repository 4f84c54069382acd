"""The cadences of modal polyphony, which voices make and not chords.

One voice, the cantizans, is suspended, resolves downwards and steps back up to the final. The tenorizans steps down to
the final with it, or the bassizans falls a fifth to it.
"""

import numpy as np

from stilo.analysis.cadences import Cadences
from stilo.analysis.voices import Voices
from stilo.piece import Array
from stilo.slices import Slices

CLAUSULAE = ("authentic", "clausula vera", "phrygian", "evaded", "plagal")
_ORNAMENT = 4
"""The most notes between a suspension and its final."""


def _is_made(slices: Slices, by: Array, at: Array, pitch: Array) -> Array:
    """Whether any of the notes `by` is struck in each slice with that pitch class."""
    return np.isin(at * 12 + pitch % 12, (slices.start * 12 + slices.piece.midi % 12)[by])


def _after_suspension(slices: Slices, voices: Voices) -> Array:
    """Whether each note returns to one that was held against the second above it, and then gave way downwards."""
    midi, last = slices.piece.midi, slices.stop - 1
    clash = (
        slices.chroma[last, (midi + 1) % 12]
        + slices.chroma[last, (midi + 2) % 12]
        + (slices.bass[last] % 12 == (midi + 7) % 12)
    )
    prepared = (last > slices.start) | (voices.arrival == 0)
    suspended = (clash > 0) & prepared & np.isin(voices.departure, (-1, -2))
    found, earlier = np.zeros(len(midi), bool), voices.before
    below = earlier >= 0
    for _ in range(_ORNAMENT):
        below &= (midi[earlier] < midi) & (voices.before[earlier] >= 0)
        earlier = voices.before[earlier]
        found |= below & suspended[earlier] & (midi[earlier] == midi)
    return found


def find_clausulae(slices: Slices, voices: Voices) -> Cadences:
    midi, arrival, at = slices.piece.midi, voices.arrival, slices.start
    lowest = midi == slices.bass[at]
    tenor, phrygian = (_is_made(slices, arrival == step, at, midi) for step in (-2, -1))
    # The bassizans of the 1400s leaps an octave instead, to the fifth above the final.
    bass = _is_made(slices, lowest & np.isin(arrival, (-7, 5)), at, midi)
    # Without a suspension, a cadence needs all voices to come to rest on it.
    at_rest = (slices.length >= 2.5 * slices.pace) & (slices.struck == slices.size)
    rises = (arrival >= 1) & (arrival <= 3)
    cantizans = np.flatnonzero(
        rises & (tenor | phrygian | bass) & (_after_suspension(slices, voices) | at_rest[at] & (arrival < 3))
    )
    cantizans = cantizans[np.unique(at[cantizans], return_index=True)[1]]
    arrivals, final = at[cantizans], midi[cantizans] % 12
    kind = np.select([bass[cantizans], phrygian[cantizans], slices.bass[arrivals] % 12 == final], [0, 2, 1], 3)

    # Many pieces close with a held final, under which the bass falls a fourth.
    moves = np.flatnonzero(np.diff(slices.bass % 12))
    if len(moves) and (slices.bass[-1] - slices.bass[moves[-1]]) % 12 == 7 and moves[-1] >= arrivals.max(initial=0):
        arrivals, kind, final = (
            np.append(arrivals, moves[-1] + 1),
            np.append(kind, 4),
            np.append(final, slices.bass[-1] % 12),
        )
    return Cadences(arrivals, np.array(CLAUSULAE)[kind], final)

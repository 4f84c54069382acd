"""The meter and barlines of a MIDI file, which often states none, or 4/4 by default.

Accents recur at the distance of a beat and of a bar, so each meter is judged by their autocorrelation there.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from stilo.piece import Array, Meter, Piece
from stilo.sequences import autocorrelation, best_path
from stilo.slices import Slices
from stilo.transcription.accents import accent_strengths
from stilo.weights import fitted

_SIGNATURES = ((2, 4), (3, 4), (4, 4), (3, 8), (6, 8), (9, 8), (12, 8), (6, 4), (3, 2), (4, 2), (3, 1))
CANDIDATES = tuple(Meter(0, numerator, Fraction(denominator)) for numerator, denominator in _SIGNATURES)
_BARS = np.array([int(meter.quarters * 4) for meter in CANDIDATES])
_BEATS = np.array([int(meter.quarters * 4 / meter.beats) for meter in CANDIDATES])
"""Both in sixteenth notes, the grid on which repetition is measured."""
_LONGEST = 40_000
"""Sixteenths enough to tell the meter by."""


def evidence(slices: Slices, accent: Array) -> Array:
    """A row for each candidate meter, with a column for each sign that it is the right one."""
    piece = slices.piece
    slot = np.rint(4 * (slices.onset - slices.onset[0]) / piece.resolution).astype(int)
    signals = np.zeros((min(slot[-1], _LONGEST) + 1, 3))
    lowest = piece.midi[slices.first_note]
    for column, values in enumerate((accent, np.sqrt(slices.struck), np.exp2((lowest.min() - lowest) / 12))):
        np.maximum.at(signals[:, column], slot[slot <= _LONGEST], values[slot <= _LONGEST])
    columns = []
    for signal in signals.T:
        similar = autocorrelation(signal, 4 * _BARS.max())
        columns += [similar[_BEATS], similar[_BARS], similar[2 * _BARS] + similar[4 * _BARS]]
    attacks_per_bar = np.log2(_BARS * piece.resolution / 4 / slices.pace)
    return np.column_stack([*columns, attacks_per_bar, attacks_per_bar**2, np.eye(len(CANDIDATES))])


_WEIGHTS = np.array(fitted("barring"))
"""A multinomial logit of the time signature on the evidence."""
_TRUST_IN_COMMON_TIME, _TRUST_IN_OTHERS = 2.0, 5.0
"""In log-odds, by judgement: a sequencer writes 4/4 unasked, and any other meter only when told to."""


def with_bars(piece: Piece, *, steady: bool) -> Piece:
    """The piece with the meter and bars that its accents support. `steady` says that no beat was lost on the way."""
    stated = [meter for meter in piece.meters if meter.numerator > 1]
    if len({meter[1:] for meter in stated}) > 1 or (stated and stated[0].onset > 0):
        return piece  # Whoever wrote an upbeat or a change of meter laid out the bars with care.
    slices = Slices.of(piece)
    accent = accent_strengths(slices)
    scores = evidence(slices, accent) @ _WEIGHTS
    meter = CANDIDATES[int(scores.argmax())]
    if stated:
        trust = _TRUST_IN_COMMON_TIME if stated[0][1:] == (4, 4) else _TRUST_IN_OTHERS
        alike = [score for score, other in zip(scores, CANDIDATES, strict=True) if _alike(stated[0], other)]
        if not alike or max(alike) + trust > scores.max():
            meter = stated[0]
    onsets = _barlines(slices, accent, meter, steady=steady, stated=meter in stated)
    first = 0 if len(onsets) > 1 and onsets[1] < meter.quarters * piece.resolution else 1
    return replace(piece, meters=(meter,), bar_onsets=onsets, bar_numbers=np.arange(len(onsets)) + first)


def _alike(one: Meter, other: Meter) -> bool:
    """Whether the two differ at most in joining bars in pairs, as 2/4 and 4/4 do."""
    return one.quarters / other.quarters in (Fraction(1, 2), 1, 2) and (
        one.compound == other.compound or one.numerator == 3 or other.numerator == 3
    )


def _barlines(slices: Slices, accent: Array, meter: Meter, *, steady: bool, stated: bool) -> Array:
    """Put the downbeats on the accents. They may shift, as after a fermata that was written out."""
    piece = slices.piece
    bar = max(int(meter.quarters * piece.resolution), 1)
    places = meter.numerator * (1 if meter.compound else 2)
    exact = slices.onset * places / bar
    on_grid = np.abs(exact - np.rint(exact)) < 0.1
    rows = piece.length // bar + 2
    fit = np.bincount(np.rint(exact[on_grid]).astype(int), accent[on_grid], rows * places).astype(float)
    fit = fit.reshape(rows, places)
    fit[:, 0] += 0.12 if stated else 1e-6
    onsets = (np.arange(rows) * places + best_path(fit, 5.0 if steady else 0.9)) * bar // places
    return np.union1d(onsets[onsets < piece.length], [0])

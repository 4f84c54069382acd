"""The meter and barlines of sequenced MIDI, which often states none, or 4/4 by default."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from stilo.piece import Array, Meter, Piece
from stilo.sequences import autocorrelation, best_path, log_shares, logistic, run_starts
from stilo.transcription.pulse import NUMERATORS, Pulse, nearest_span
from stilo.weights import fitted

_SIGNATURES = ((2, 4), (3, 4), (4, 4), (3, 8), (6, 8), (9, 8), (12, 8), (2, 2), (6, 4), (3, 2), (4, 2), (3, 1))
CANDIDATES = tuple(Meter(0, numerator, Fraction(denominator)) for numerator, denominator in _SIGNATURES)
_BARS = np.array([int(meter.quarters * 4) for meter in CANDIDATES])
_BEATS = np.array([int(meter.quarters * 4 / meter.beats) for meter in CANDIDATES])
"""Both in sixteenth notes, the grid on which repetition is measured."""
_LONGEST = 40_000
"""Sixteenths enough to tell the meter by."""
_TRUST_IN_COMMON_TIME, _TRUST_IN_OTHERS = 2.5, 6.0
"""In log-odds, by judgement: a sequencer writes 4/4 unasked, and any other meter only when told to."""
_SECTION, _PLACES, _CLEARLY = 16, 12, 1.2
"""Bars; parts of a bar; and how much more length must begin on the downbeat than anywhere else."""


def _stated(piece: Piece) -> list[Meter]:
    """A bar of one beat is a sequencer's way to do without a meter, or to write an upbeat."""
    return [meter for meter in piece.meters if meter.numerator > 1]


def borne_out(piece: Piece) -> bool:
    """Whether the bars need no doubt: throughout the piece, the longest notes begin on the downbeats."""
    stated = _stated(piece)
    if len({meter[1:] for meter in stated}) > 1 or (stated and stated[0].onset > 0):
        return True  # Whoever wrote an upbeat or a change of meter laid out the bars with care.
    if not stated:
        return False
    bar = float(stated[0].quarters * piece.resolution)
    first = run_starts(piece.onset)
    longest = np.minimum(np.maximum.reduceat(piece.duration, first), bar)
    bars, place = np.divmod(np.rint(piece.onset[first] * _PLACES / bar).astype(int), _PLACES)
    sections = max(int(bars[-1]) // _SECTION, 1)
    cell = bars * sections // (bars[-1] + 1) * _PLACES + place
    begun = np.bincount(cell, longest, sections * _PLACES).reshape(-1, _PLACES)
    whole = begun.sum(axis=0)
    return bool(whole[0] > _CLEARLY * whole[1:].max() and np.mean(begun[:, 0] >= begun.max(axis=1)) >= 0.75)


def evidence(pulse: Pulse, quarters: Array, seconds: Array) -> Array:
    """A row for each candidate meter, with a column for each sign that it is the right one.

    The network's beats and downbeats should recur at the distance of the meter's, and have the length that it hears.
    """
    slot = np.rint(4 * (quarters - quarters[0])).astype(int)
    columns = []
    for odds, spans, lags in ((pulse.on_beat, pulse.beat, _BEATS), (pulse.on_downbeat, pulse.bar, _BARS)):
        signal = np.zeros(min(slot[-1], _LONGEST) + 1)
        np.maximum.at(signal, slot[slot <= _LONGEST], logistic(odds[slot <= _LONGEST]))
        similar = autocorrelation(signal, 4 * _BARS.max())
        sixteenth = np.median(np.diff(seconds) / np.maximum(np.diff(quarters), 0.01)) / 4 if len(slot) > 1 else 1
        heard = np.exp(log_shares(spans)).mean(axis=0)
        heard = np.log(np.convolve(heard, (0.6, 1, 0.6), "same") + 0.003)
        columns += [similar[_BEATS], similar[_BARS], similar[2 * _BARS] + similar[4 * _BARS], similar[_BARS // 2]]
        columns += [heard[nearest_span(lags * sixteenth)]]
    numerator = log_shares(pulse.numerator).mean(axis=0)[[NUMERATORS.index(meter.numerator) for meter in CANDIDATES]]
    return np.column_stack([*columns, numerator, np.eye(len(CANDIDATES))])


def with_bars(piece: Piece, pulse: Pulse, ticks: Array, seconds: Array) -> Piece:
    """The piece with the meter and bars that its pulse supports. The attacks of the pulse come at these times."""
    scores = evidence(pulse, ticks / piece.resolution, seconds) @ fitted("barring")["evidence"]
    meter, stated = CANDIDATES[int(scores.argmax())], _stated(piece)
    if stated:
        trust = _TRUST_IN_COMMON_TIME if stated[0][1:] == (4, 4) else _TRUST_IN_OTHERS
        alike = [score for score, other in zip(scores, CANDIDATES, strict=True) if _alike(stated[0], other)]
        if not alike or max(alike) + trust > scores.max():
            meter = stated[0]
    return barred(piece, (meter,), _barlines(piece, ticks, logistic(pulse.on_downbeat), meter, stated=meter in stated))


def barred(piece: Piece, meters: tuple[Meter, ...], barlines: Array) -> Piece:
    """An upbeat is bar 0."""
    onsets = np.union1d(barlines[barlines < piece.length], [0])
    first = 0 if len(onsets) > 1 and onsets[1] < meters[0].quarters * piece.resolution else 1
    return replace(piece, meters=meters, bar_onsets=onsets, bar_numbers=np.arange(len(onsets)) + first)


def _alike(one: Meter, other: Meter) -> bool:
    """Whether the two differ at most in joining bars in pairs, as 2/4 and 4/4 do."""
    return one.quarters / other.quarters in (Fraction(1, 2), 1, 2) and (
        one.compound == other.compound or one.numerator == 3 or other.numerator == 3
    )


def _barlines(piece: Piece, ticks: Array, accent: Array, meter: Meter, *, stated: bool) -> Array:
    """Put the downbeats on the accents. They may shift, as after a fermata that was written out."""
    bar = max(int(meter.quarters * piece.resolution), 1)
    places = meter.numerator * (1 if meter.compound else 2)
    exact = ticks * places / bar
    on_grid = np.abs(exact - np.rint(exact)) < 0.1
    rows = piece.length // bar + 2
    fit = np.bincount(np.rint(exact[on_grid]).astype(int), accent[on_grid], rows * places).astype(float)
    fit = fit.reshape(rows, places)
    fit[:, 0] += 0.15 if stated else 1e-6
    return (np.arange(rows) * places + best_path(fit, 5.0)) * bar // places

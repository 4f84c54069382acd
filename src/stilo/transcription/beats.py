"""The beats and bars of music that was played freely, or whose ticks have nothing to do with its beat.

The network judges each attack by its surroundings. Here the structure of music makes one reading of that: a tempo that
persists, beats that follow at that tempo, and bars that keep their number of beats.
"""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from stilo.piece import Array, Meter
from stilo.sequences import cheapest_path, log_shares
from stilo.transcription.pulse import NUMERATORS, SPANS, Pulse, nearest_span

# Costs are in log-odds.
_BLOCK = 16
"""Attacks that share a tempo."""
_DRIFT, _JUMP = 0.5, 6.0
"""What a change of tempo costs: by its square, and at most."""
_UNLIKELY = -3.5
"""An attack with lower odds is no beat."""
_BEAT_BONUS, _DOWNBEAT_BONUS = 1.0, 1.4
"""Where the network wavers between two readings, each of their beats gets less than even odds."""
_UNEVEN, _SILENT, _SILENT_DOWNBEAT = 4.0, 1.2, 1.5
_SHORT_BAR, _NEW_METER = 2.5, 20.0
_BY_LENGTH, _BY_NUMERATOR = 0.2, 0.6
"""How much the length heard for the bar counts at each beat, and the numerator heard in the whole piece."""
_LOOK_BACK = 12
_LONGEST_SILENCE = 16
"""Beats. A longer one is a pause, in which nobody counts."""
_COMPOUND = np.array([Meter(0, numerator, Fraction(8)).compound for numerator in NUMERATORS])
_COUNTS = np.array([2, 3, 4])
"""Beats in a bar."""
_HAS_COUNT = (NUMERATORS // (1 + 2 * _COMPOUND))[:, None] == _COUNTS
_COUNT, _NUMBER = np.repeat(np.arange(len(_COUNTS)), _COUNTS), np.concatenate([np.arange(n) for n in _COUNTS])
"""The states of a beat: its bar, as an index into `_COUNTS`, and its place there."""
_APART = np.abs(np.arange(len(SPANS))[:, None] - np.arange(len(SPANS)))
_BLUR = np.where(_APART < 2, 0.7**_APART, 0).astype(np.float32)


class Beats(NamedTuple):
    seconds: Array
    number: Array
    """Each one's place in its bar, from 0."""
    in_bar: Array
    compound: bool


def _periods(pulse: Pulse, time: Array) -> Array:
    """The length of a beat at each attack: as heard there, on the metrical level that its surroundings keep."""
    weight = np.minimum(np.diff(time, append=time[-1] + 0.2), 0.5)[:, None] + 1e-3
    odds = np.exp(log_shares(pulse.beat))
    pooled = np.add.reduceat(odds * weight, np.arange(0, len(time), _BLOCK))
    length = pooled.sum(axis=1, keepdims=True)
    whole = np.log(pooled.sum(axis=0) @ _BLUR @ _BLUR / length.sum() + 0.02)
    fit = length * (np.log(pooled @ _BLUR / length + 1e-3) + 0.5 * whole)
    path = cheapest_path(fit, np.minimum(_DRIFT * _APART**2, _JUMP))[np.arange(len(time)) // _BLOCK]
    near = (odds + 1e-4) * np.exp(-((_APART / 2) ** 2))[path]
    return np.exp2(near @ SPANS / near.sum(axis=1))


def _struck_beats(on_beat: Array, clock: Array) -> Array:
    """The chain of the likeliest attacks that lie about whole beats apart. `clock` counts beats by the tempo."""
    chosen = np.flatnonzero(on_beat >= min(_UNLIKELY, on_beat.max()))
    count, worth = len(chosen), on_beat[chosen] + _BEAT_BONUS
    earlier = np.arange(count)[:, None] - np.arange(_LOOK_BACK, 0, -1)
    elapsed = np.maximum(clock[chosen, None] - clock[chosen[np.maximum(earlier, 0)]], 1e-3)
    steps = np.maximum(np.rint(elapsed), 1)
    gain = worth[:, None] - _UNEVEN * np.log(elapsed / steps) ** 2 - _SILENT * (steps - 1)
    total = np.append(np.full(_LOOK_BACK, -np.inf), worth - _SILENT * np.floor(clock[chosen]))
    before = [-1] * count
    for index in range(1, count):
        options = total[index : index + _LOOK_BACK] + gain[index]
        best = int(options.argmax())
        if options[best] > total[index + _LOOK_BACK]:
            before[index], total[index + _LOOK_BACK] = index - _LOOK_BACK + best, options[best]
    chain = [int((total[_LOOK_BACK:] - _SILENT * np.floor(clock[-1] - clock[chosen])).argmax())]
    while before[chain[-1]] >= 0:
        chain.append(before[chain[-1]])
    return chosen[chain[::-1]]


def _seconds(on_beat: Array, time: Array, period: Array, until: float) -> Array:
    """Of all beats, silent ones too, from the last before the first attack to the first after the sound."""
    time = np.concatenate(([time[0] - period[0]], time, [max(until, time[-1]) + period[-1]]))
    clock = np.cumsum(np.append(-1, np.minimum(np.diff(time) / np.append(period[0], period), _LONGEST_SILENCE)))
    struck = clock[1 + _struck_beats(on_beat, clock[1:-1])]
    beats = np.append(0, np.cumsum(np.maximum(np.rint(np.diff(struck)), 1)))
    before = struck[0] - np.arange(np.ceil(struck[0] - 1e-6), 0, -1)
    after = struck[-1] + np.arange(1, max(clock[-1] - struck[-1], 1.5))
    return np.interp(np.concatenate((before, np.interp(np.arange(beats[-1] + 1), beats, struck), after)), clock, time)


def track(pulse: Pulse, time: Array, until: float) -> Beats:
    """From the seconds of the attacks, and that at which the sound ends."""
    period = _periods(pulse, time)
    seconds = _seconds(pulse.on_beat, time, period, until)
    at = np.rint(np.interp(seconds, time, np.arange(len(time)))).astype(int)
    down = np.where(np.abs(time[at] - seconds) < 0.07, pulse.on_downbeat[at] + _DOWNBEAT_BONUS, -_SILENT_DOWNBEAT)
    bars = np.take_along_axis(np.exp(log_shares(pulse.bar[at])) @ _BLUR, nearest_span(period[at, None] * _COUNTS), 1)
    numerators = np.exp(log_shares(pulse.numerator[at]))
    heard = 0.1 * numerators + 0.9 * numerators.mean(axis=0)
    meter = _BY_LENGTH * np.log(bars + 0.01) + _BY_NUMERATOR * np.log(heard @ _HAS_COUNT + 0.01)
    # A bar may be cut short, as when a beat was missed, and only a new bar may bring a new meter.
    follows, changes = _NUMBER[:, None] == (_NUMBER + 1) % _COUNTS[_COUNT], _COUNT[:, None] != _COUNT
    costs = np.where(
        _NUMBER[:, None] == 0, _SHORT_BAR * ~follows + _NEW_METER * changes, np.where(follows & ~changes, 0, np.inf)
    )
    path = cheapest_path(meter[:, _COUNT] + down[:, None] * (_NUMBER == 0), costs)
    fitting = (numerators * _HAS_COUNT.T[_COUNT[path]]).sum(axis=0)
    return Beats(seconds, _NUMBER[path], _COUNTS[_COUNT[path]], bool(2 * fitting @ _COMPOUND > fitting.sum()))

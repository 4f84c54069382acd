"""The beat of music that was played freely, or whose ticks have nothing to do with its beat.

The tempo comes first, from the spans that recur. The beats are then the best chain of accents near that tempo, by
dynamic programming, which can give way to rubato without losing count.
"""

import numpy as np

from stilo.piece import Array
from stilo.sequences import cheapest_path, moving_mean

_BINS = 24
"""To the octave of time spans."""
_SHORTEST, _OCTAVES = 0.0625, 7
_PERIODS = np.arange(2 * _BINS, 5 * _BINS - 8)
"""The bins that may be a beat: a quarter of a second to about one and a half."""
_BLOCK = 1.5
_LOOK_BACK = 48
_USUAL_BEAT = 0.4


def _periods(time: Array, strength: Array) -> Array:
    """The length of a beat at each attack: a span that recurs between strong attacks, and changes slowly."""
    # Counting blocks over capped gaps keeps a long silence from costing anything.
    block = (np.cumsum(np.minimum(np.diff(time, prepend=time[0]), _BLOCK)) / _BLOCK).astype(int)
    first = np.arange(len(time))[:, None]
    second = first + np.arange(1, _LOOK_BACK)
    inside = second < len(time)
    first, second = np.broadcast_to(first, second.shape)[inside], second[inside]
    width = _BINS * _OCTAVES
    span = np.rint(_BINS * np.log2((time[second] - time[first]) / _SHORTEST)).astype(int)
    known = (span >= 0) & (span < width)
    cells = (block[(first + second) // 2] * width + span)[known]
    counts = np.bincount(cells, (strength[first] * strength[second])[known], (block[-1] + 1) * width)
    bins = np.arange(width)
    blur = np.exp(-0.5 * ((bins[:, None] - bins) / 1.3) ** 2)
    recurs = moving_mean(counts.reshape(-1, width), 3) @ blur / np.exp2(0.5 * bins / _BINS)

    def at(multiple: float) -> Array:
        return recurs[:, _PERIODS + round(_BINS * np.log2(multiple))]

    support = at(1) + 0.5 * np.maximum(at(2) + at(4) / 2, at(3) * 1.3) + 0.65 * np.maximum(at(1 / 2), at(1 / 3))
    seconds = _SHORTEST * np.exp2(_PERIODS / _BINS)
    fit = 4 * support / (support.max(axis=1, keepdims=True) + 1e-12) - 0.5 * (np.log2(seconds / _USUAL_BEAT) / 1.1) ** 2
    drift = np.minimum(0.04 * (_PERIODS[:, None] - _PERIODS) ** 2, 12)
    return seconds[cheapest_path(fit, drift)][block]


def beats_at(time: Array, strength: Array) -> Array:
    """Each attack's position in beats, from its time in seconds and its strength as an accent."""
    count = len(time)
    if count < 4:
        return (time - time[0]) / _USUAL_BEAT
    period = _periods(time, strength**0.75)
    earlier = np.arange(count)[:, None] - np.arange(_LOOK_BACK, 0, -1)
    elapsed = np.maximum((time[:, None] - time[np.maximum(earlier, 0)]) / period[:, None], 1e-3)
    steps = np.maximum(np.rint(elapsed), 1)
    gain = (strength[:, None] - 0.1) - 12 * np.log(elapsed / steps) ** 2 - 0.25 * np.minimum(steps - 1, 4)
    gain[earlier < 0] = -np.inf

    # The chain of attacks that are strongest and most evenly spaced.
    total = np.zeros(count + _LOOK_BACK)
    choice = [0] * count
    for index in range(1, count):
        options = total[index : index + _LOOK_BACK] + gain[index]
        choice[index] = best = int(options.argmax())
        total[index + _LOOK_BACK] = options[best]
        if options[best] < 0 and time[index] - time[0] < period[0]:
            choice[index], total[index + _LOOK_BACK] = -1, strength[index] - strength[0]
    closing = np.flatnonzero(time > time[-1] - period[-1])
    chain = [int(closing[total[closing + _LOOK_BACK].argmax()])]
    while chain[-1] > 0 and choice[chain[-1]] >= 0:
        chain.append(chain[-1] - _LOOK_BACK + choice[chain[-1]])
    chain.reverse()
    beats = np.cumsum([float(chain[0] > 0), *(steps[index, choice[index]] for index in chain[1:])])
    before, after = time[chain[0]] - period[0], time[chain[-1]] + period[-1]
    return np.interp(time, [before, *time[chain], after], [beats[0] - 1, *beats, beats[-1] + 1])

"""From the times at which keys go down and up to chords, places in the beat, and note values."""

import numpy as np

from stilo.piece import Array
from stilo.sequences import moving_mean, run_starts

RESOLUTION = 480

_DIVISIONS = np.array([1, 2, 4, 3, 6, 8, 12, 16, 5, 240])
_COMPLEXITY = np.array([0, 0.4, 1.0, 1.0, 2.2, 2.4, 3.6, 4.0, 4.0, 5.0])
"""What it costs to cut a beat in that many parts. The last leaves it as it was played."""
_PLAIN_VALUES = np.append([1, 2, 3, 4, 6, 8, 12, 16, 24], np.arange(32, 1025, 8)) * RESOLUTION // 8


def group_chords(time: Array, end: Array, tolerance: float) -> Array:
    """Number the chords: notes that come almost together, or roll quickly, for their passage, and are held."""
    gap = np.diff(time, prepend=-np.inf)
    apart = gap > tolerance
    spacing = np.minimum(gap[apart], 30 * tolerance)
    usual = moving_mean(spacing, 6)[np.cumsum(apart) - 1]
    held = np.roll(end, 1) - time
    rolled = (gap < 3 * tolerance) & (gap < 0.4 * usual) & (held > 1.5 * gap)
    return np.cumsum(apart & ~rolled) - 1


def snap(beats: Array, spread: float) -> Array:
    """Ticks for attacks given in beats: each beat takes the simplest subdivision that fits its attacks."""
    _, beat = np.unique(np.floor(beats + spread), return_inverse=True)
    snapped = np.rint(beats[:, None] * _DIVISIONS) / _DIVISIONS
    misfit = 0.5 * ((snapped - beats[:, None]) / spread) ** 2
    misfit[1:] += 4 * (snapped[1:] == snapped[:-1])
    best = (np.add.reduceat(misfit, run_starts(beat)) + _COMPLEXITY).argmin(axis=1)
    return np.maximum.accumulate(np.rint(snapped[np.arange(len(beats)), best[beat]] * RESOLUTION).astype(np.int64))


def note_values(onset: Array, end: Array, slack: float) -> Array:
    """Durations as they would be written: legato overlaps are trimmed and the gaps of articulation closed."""
    attacks = np.unique(onset)
    plain = _PLAIN_VALUES[np.minimum(np.searchsorted(_PLAIN_VALUES, 0.97 * (end - onset)), len(_PLAIN_VALUES) - 1)]
    last = end.argmax()
    attacks = np.append(attacks, max(onset[last] + plain[last], (onset + plain)[onset == attacks[-1]].max()))
    own = np.searchsorted(attacks, onset)
    following = np.clip(np.searchsorted(attacks, end), own + 1, len(attacks) - 1)
    gap, overlap = attacks[following] - end, end - attacks[following - 1]
    short = gap <= slack * (attacks[following] - onset)
    spills = (following - 1 > own) & (overlap < np.minimum(gap * slack / (1 - slack), 0.4 * (end - onset)))
    typical = np.median(np.diff(attacks))
    staccato = attacks[following] - onset <= 2.5 * typical
    written = np.where(short | staccato, attacks[following] - onset, np.minimum(plain, attacks[following] - onset))
    return np.where(spills, attacks[following - 1] - onset, written)

"""What makes the arrival of a chord a cadence: how it is reached, what lies on top, and what the music does next."""

import numpy as np

from stilo.analysis.chords import NAMES
from stilo.analysis.harmony import Chords
from stilo.analysis.key import MINOR, TONIC
from stilo.analysis.readings import Readings
from stilo.analysis.sonorities import Sonorities
from stilo.piece import Array
from stilo.sequences import run_starts, shifted

_ROLE = np.array([(name in ("major", "minor"), name == "dominant seventh", "cadential" in name) for name in NAMES])
_NEIGHBOURS = np.array([-1, 0, 1])


def arrival_cues(sonorities: Sonorities, readings: Readings, chords: Chords) -> Array:
    """A row for each chord, with the cadences that are read there in its key. Pitches count from the tonic."""
    slices, places, start, count = sonorities.slices, sonorities.places, chords.start, len(chords)
    first, stop, order = sonorities.of_slice[start], np.append(start[1:], len(slices)), np.arange(count)
    roots, basses, kinds = (shifted(each, _NEIGHBOURS) for each in (chords.root, chords.bass, chords.kind))
    harmonies = run_starts(chords.root)
    before_last = chords.root[harmonies][np.maximum(np.searchsorted(harmonies, order, side="right") - 3, 0)]
    longest = np.lexsort((-slices.length, chords.of_slice))[start]
    tops = slices.top[np.stack((np.maximum(start - 1, 0), start, longest, stop - 1))]
    degrees = (np.vstack((*roots, before_last, *basses, *tops)) - TONIC[chords.key]) % 12

    length = np.add.reduceat(slices.length, start)
    spans = np.log2(np.stack((length / sonorities.beat, slices.length[longest] / slices.pace, stop - start)))
    spans = shifted(spans.clip(-2, 4) / 2, _NEIGHBOURS).reshape(-1, count)
    in_key = readings.cadence_shares()[np.arange(len(sonorities)), :, TONIC[chords.local_keys[sonorities.start]]]
    read, returns = np.log(np.add.reduceat(in_key, first).T + 0.003) / 2 + 2, sonorities.returns
    columns = [
        *read[3:],
        *shifted(read[:3], _NEIGHBOURS).reshape(-1, count),
        *_ROLE[kinds].transpose(0, 2, 1).reshape(-1, count),
        MINOR[chords.key],
        *spans,
        np.log2(slices.length[start] / slices.pace).clip(-2, 4) / 2,
        *np.tanh((np.stack((tops[1], slices.top[np.minimum(stop, len(slices) - 1)])) - tops[::3]) / 4),
        np.tanh(slices.bass[start] - slices.bass[np.maximum(start - 1, 0)]),
        slices.struck[start] == slices.size[start],
        2 * np.maximum.reduceat(sonorities.silence, first),
        *returns[:, first],
        *np.maximum.reduceat(np.roll(returns, -1, axis=1), first, axis=1),
        *np.exp2(-np.stack((order, order[::-1], order[::-1] / 4))),
    ]
    metrical = np.zeros((11, count))
    if places is not None:
        level, bar = places.level[start], places.counted[start]
        metrical[:] = (level == 1, level <= 2, places.beat[start] % 1 == 0, *(np.arange(8)[:, None] == bar % 8))
        metrical[3:] *= 1 / (1 + bar / 32)  # Further on, some phrase will have been irregular.
    cues = np.zeros((count, 12 * len(degrees) + len(columns) + len(metrical)), np.float32)
    cues[order, degrees + 12 * np.arange(len(degrees))[:, None]] = 1
    cues[:, 12 * len(degrees) :] = np.vstack((columns, metrical)).T
    return cues

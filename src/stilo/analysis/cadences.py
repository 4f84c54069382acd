"""The cadences of tonal music, and the ends of its phrases."""

from typing import NamedTuple

import numpy as np

from stilo.analysis.chords import NAMES
from stilo.analysis.harmony import Chords
from stilo.analysis.key import TONIC
from stilo.analysis.readings import CADENCES, Readings
from stilo.analysis.sonorities import Sonorities
from stilo.piece import Array
from stilo.sequences import ngram_hashes, peaks

_LIKELY_CADENCE, _LIKELY_END = 0.3, -1.0
"""A probability, and log-odds."""
_APART = 3
"""Sonorities between two arrivals."""
_TUNE = 6
"""Attacks by which the opening is known again."""


class Cadences(NamedTuple):
    """One entry per cadence, in order."""

    slice: Array
    """Where it arrives."""
    type: Array
    """By name."""
    final: Array
    """The pitch class of its tonic or final."""


def find_cadences(sonorities: Sonorities, readings: Readings, chords: Chords) -> Cadences:
    """Only in the key of the moment."""
    tonic = TONIC[chords.key[chords.of_slice]]
    in_key = readings.cadence_shares()[np.arange(len(sonorities)), :, tonic[sonorities.start]]
    likely = peaks(in_key.sum(axis=1), _LIKELY_CADENCE, _APART)
    types = dict(zip(sonorities.start[likely].tolist(), in_key[likely].argmax(axis=1).tolist(), strict=True))
    for dominant, downbeat in _interruptions(sonorities, chords):
        types = {at: kind for at, kind in types.items() if not dominant <= at <= downbeat}
        types[dominant] = CADENCES.index("HC")
    at = np.array(sorted(types), int)
    return Cadences(at, np.array(CADENCES)[[types[each] for each in at.tolist()]], tonic[at])


def _interruptions(sonorities: Sonorities, chords: Chords) -> list[tuple[int, int]]:
    """A dominant triad after which the opening tune starts again is a half cadence, though the tonic follows it.

    Each is given as the slice in which the dominant begins, and that of the tune's first downbeat.
    """
    tunes, places = ngram_hashes(sonorities.slices.top, _TUNE), sonorities.places
    again = np.flatnonzero(tunes == tunes[:1])
    again = again[again > 2 * _TUNE]
    before = chords.of_slice[again - 1]
    dominant = (
        (chords.kind == NAMES.index("major")) & (chords.root == chords.bass) & (chords.root == (chords.key + 7) % 12)
    )
    upbeat = 0 if places is None else np.argmax(places.level == 1)
    return list(
        zip(chords.start[before[dominant[before]]].tolist(), (again[dominant[before]] + upbeat).tolist(), strict=True)
    )


def phrase_closes(sonorities: Sonorities, readings: Readings, cadences: Cadences, bar: Array | None) -> Array:
    """The slices in which phrases reach their goal: at a cadence that is not averted, or without one.

    `bar` is each slice's, counted from an upbeat's 0. A full bar has at most one close.
    """
    closing = readings.phrase_end.copy()
    closing[sonorities.of_slice[cadences.slice[~np.isin(cadences.type, ("DC", "EC"))]]] = np.inf
    likely = peaks(closing, _LIKELY_END, _APART)
    if bar is None:
        return sonorities.start[likely]
    closes = sonorities.start[likely[np.lexsort((-likely, -closing[likely]))]]
    numbers, best = np.unique(bar[closes], return_index=True)
    return closes[best[numbers > 0]]

"""The cadences of tonal music, and the ends of its phrases."""

from typing import NamedTuple

import numpy as np

from stilo.analysis.arrivals import arrival_cues
from stilo.analysis.harmony import Chords
from stilo.analysis.key import TONIC
from stilo.analysis.readings import CADENCES, Readings
from stilo.analysis.sonorities import Sonorities
from stilo.networks import perceptron
from stilo.piece import Array
from stilo.sequences import log_shares, peaks
from stilo.weights import fitted

_LIKELY_CADENCE, _LIKELY_END = 0.33, -1.0
"""A probability, and log-odds."""
_APART = 3
"""Sonorities between two arrivals."""


class Cadences(NamedTuple):
    """One entry per cadence, in order."""

    slice: Array
    """Where it arrives."""
    type: Array
    """By name."""
    final: Array
    """The pitch class of its tonic or final."""


NO_CADENCES = Cadences(np.zeros(0, int), np.zeros(0, str), np.zeros(0, int))


def find_cadences(sonorities: Sonorities, readings: Readings, chords: Chords) -> Cadences:
    """A small network judges the arrival of each chord, in the key of the moment."""
    shares = np.exp(log_shares(perceptron(fitted("cadences"), arrival_cues(sonorities, readings, chords))))[:, 1:]
    shares[1:] *= 1 - shares[:-1, [CADENCES.index("HC")]]  # After a half cadence, the next chord begins a phrase.
    closing = np.zeros(len(sonorities))
    closing[sonorities.of_slice[chords.start]] = shares.sum(axis=1)
    at = sonorities.start[peaks(closing, _LIKELY_CADENCE, _APART)]
    chord = chords.of_slice[at]
    return Cadences(at, np.array(CADENCES)[shares[chord].argmax(axis=1)], TONIC[chords.key[chord]])


def phrase_closes(sonorities: Sonorities, readings: Readings, cadences: Cadences) -> Array:
    """The slices in which phrases reach their goal. A bar has at most one, and only a cadence closes in the next."""
    closing = readings.phrase_end.copy()
    closing[sonorities.of_slice[cadences.slice[~np.isin(cadences.type, ("DC", "EC"))]]] = np.inf
    likely = peaks(closing, _LIKELY_END, _APART)
    if sonorities.places is None:
        return sonorities.start[likely]
    closes = sonorities.start[likely[np.lexsort((-likely, -closing[likely]))]]
    numbers, best = np.unique(sonorities.places.counted[closes], return_index=True)
    strength, adjacent, kept = closing[sonorities.of_slice[closes[best]]], np.diff(numbers) == 1, numbers > 0
    kept[1:] &= ~adjacent | (strength[1:] >= strength[:-1])
    kept[:-1] &= ~adjacent | (strength[:-1] >= strength[1:])
    return closes[best[kept]]

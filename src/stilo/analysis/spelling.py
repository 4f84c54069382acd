"""Note names for music that has only key numbers.

The notes of a key lie together on the line of fifths, so each note takes the name that is nearest to those of its key.
"""

import numpy as np

from stilo.analysis.key import MINOR, TONIC
from stilo.analysis.voices import Voices
from stilo.piece import Array
from stilo.sequences import cheapest_path, moving_mean, run_starts
from stilo.slices import Slices
from stilo.weights import fitted

_FITTED = fitted("spelling")
"""The costs and leanings under which the most notes of scores get their written names."""


def nearest_spelling(pitch_class: Array, centre: Array | float) -> Array:
    """The place on the line of fifths that has this pitch class and lies closest to the centre."""
    place = 7 * pitch_class % 12
    return place + 12 * np.rint((centre - place) / 12).astype(np.int64)


def _signature(key: Array) -> Array:
    """The simplest signature of each key, in sharps. Six flats win over six sharps."""
    return nearest_spelling(TONIC[key], 3 * MINOR[key] - 0.25) - 3 * MINOR[key]


def _tonics(slices: Slices, local: Array, main: int, weights: dict[str, float]) -> Array:
    """Each slice's tonic as a place. Modulations take the short way round, unless it leads to a remote signature."""
    starts = run_starts(local)
    keys, notes = local[starts], np.add.reduceat(slices.struck, starts)
    minor = MINOR[keys, None]
    options = _signature(keys)[:, None] + np.array([-12, 0, 12])
    remote = np.maximum(np.abs(options + 0.1) - weights["usual_accidentals"], 0) ** 2
    from_home = np.abs(options + minor - _signature(np.array(main)) - MINOR[main])
    middle = options + 0.7 * minor
    leaps = np.abs(middle[1:, :, None] - middle[:-1, None, :])
    costs = notes[:, None] ** weights["length_power"] * (
        weights["remoteness"] * remote + weights["from_home"] * from_home
    )
    path = cheapest_path(-costs, weights["leap"] * leaps ** weights["leap_power"])
    return np.repeat((options + 3 * minor)[np.arange(len(keys)), path], np.diff(starts, append=len(local)))


def spell(slices: Slices, voices: Voices, local: Array, main: int, weights: dict[str, float] = _FITTED) -> Array:
    """Each note's place on the line of fifths: the one nearest the middle of its local key's scale."""
    pitch_class = slices.piece.midi % 12
    middle = np.where(MINOR[local], weights["minor_middle"], weights["major_middle"])
    centre = (_tonics(slices, local, main, weights) + middle)[slices.start]
    centre = centre + weights["neighbours"] * moving_mean(nearest_spelling(pitch_class, centre) - centre, 12)
    # A chromatic note leans towards where it goes: a sharp rises by a semitone, and a flat falls.
    centre = centre + weights["rising"] * (voices.departure == 1) - weights["falling"] * (voices.departure == -1)
    return nearest_spelling(pitch_class, centre)

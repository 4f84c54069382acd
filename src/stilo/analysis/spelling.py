"""Note names for music that has only key numbers.

Each local key takes one of its enharmonic names, and each note is then named within its key.
"""

from typing import NamedTuple

import numpy as np

from stilo.analysis.chords import IS_TONE, KINDS
from stilo.analysis.harmony import Chords
from stilo.analysis.key import MINOR, TONIC
from stilo.analysis.voices import Voices
from stilo.networks import perceptron
from stilo.piece import Array
from stilo.sequences import cheapest_path, moving_mean, run_starts
from stilo.slices import Slices
from stilo.weights import Weights, fitted

_IN_SCALE = np.array([np.isin(np.arange(12), scale) for scale in ((0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10, 11))])
_TURNS = np.array([-12, 0, 12])
"""Fifths between enharmonic names."""
_PLAIN_SIGNATURE = 3
"""Up to so many sharps or flats, all keys are spelled alike."""


def nearest_spelling(pitch_class: Array, centre: Array | float) -> Array:
    """The place on the line of fifths that has this pitch class and lies closest to the centre."""
    place = 7 * pitch_class % 12
    return place + 12 * np.rint((centre - place) / 12).astype(np.int64)


def plain_degrees(slices: Slices, chords: Chords) -> Array:
    """Each note in fifths above its local tonic, by the name that lies nearest the key's scale."""
    key = chords.local_keys[slices.start]
    return nearest_spelling(slices.piece.midi - TONIC[key], np.where(MINOR[key], 0.6, 1.6))


def doubts(slices: Slices, voices: Voices, chords: Chords, tonics: Array) -> tuple[Array, Array]:
    """The notes that are chromatic or stand in a chromatic chord, and a row of cues for each.

    `tonics` are each note's. In a key with many sharps or flats, composers avoid still more.
    """
    midi, chord = slices.piece.midi, chords.of_slice[slices.start]
    tonic, minor = TONIC[chords.key], 1 * MINOR[chords.key]
    scales = _IN_SCALE[minor[:, None], (np.arange(12) + (chords.root - tonic)[:, None]) % 12]
    chromatic = (IS_TONE[chords.kind] & ~scales).any(axis=1)
    note = np.flatnonzero(chromatic[chord] | ~_IN_SCALE[minor[chord], (midi - tonic[chord]) % 12])
    midi, chord = midi[note], chord[note]
    sharps = tonics[note] - 3 * minor[chord]
    classes = (
        ((midi - tonic[chord]) % 12 + 12 * minor[chord], 24),
        ((midi - chords.root[chord]) % 12, 12),
        ((midi - chords.root.take(chord + 1, mode="clip")) % 12, 12),
        (chords.kind[chord], len(KINDS)),
        ((sharps - sharps.clip(-_PLAIN_SIGNATURE, _PLAIN_SIGNATURE)).clip(-4, 4) + 4, 9),
        *(
            (np.nan_to_num(move[note], nan=3).clip(-3, 3).astype(int) + 3, 7)
            for move in (voices.arrival, voices.departure)
        ),
    )
    around = moving_mean(heard := slices.chroma > 0, 12)
    rows, columns = slices.start[note, None], (midi[:, None] + np.arange(12)) % 12
    cues = [np.eye(size, dtype=np.float32)[value] for value, size in classes]
    return note, np.hstack((*cues, heard[rows, columns], 2 * np.sqrt(around[rows, columns].clip(0))), dtype=np.float32)


def degrees(slices: Slices, voices: Voices, chords: Chords, tonics: Array) -> Array:
    """Each note in fifths above its tonic. A network judges whether a doubtful one takes its other name."""
    found = plain_degrees(slices, chords)
    note, cues = doubts(slices, voices, chords, tonics)
    odds = perceptron(fitted("spelling"), cues)
    alike = chords.of_slice[slices.start[note]] * 12 + slices.piece.midi[note] % 12
    other = note[odds + np.bincount(alike, odds)[alike] / np.bincount(alike)[alike] > 0]
    found[other] -= np.where(found[other] > 1, 12, -12)
    return found


class KeyAreas(NamedTuple):
    """The stretches in one key. Each has a row of its possible names, as tonics on the line of fifths."""

    names: Array
    minor: Array
    notes: Array
    home: Array
    """Whether each is in the key of the piece."""

    @classmethod
    def of(cls, slices: Slices, local: Array, main: int) -> "KeyAreas":
        keys = local[starts := run_starts(local)]
        names = nearest_spelling(TONIC[keys], 3 * MINOR[keys])[:, None] + _TURNS
        return cls(names, MINOR[keys], np.add.reduceat(slices.struck, starts), keys == main)

    def tonics(self, weights: Weights) -> Array:
        """The home key takes its simplest signature. Others stay near it and each other, unless that is too remote."""
        minor = self.minor[:, None]
        sharps = self.names - 3 * minor + np.where(minor, weights["minor_sharpness"], weights["major_sharpness"])
        remote = np.maximum(np.abs(sharps) - weights["usual_accidentals"], 0) ** 2
        middle, first = self.names - weights["minor_flatness"] * minor, self.home.argmax()
        from_home = np.abs(middle - middle[first, np.abs(sharps[first]).argmin()])
        costs = self.notes[:, None] ** weights["length_power"] * (remote + weights["from_home"] * from_home)
        leaps = np.abs(middle[1:, :, None] - middle[:-1, None, :])
        return self.names[np.arange(len(costs)), cheapest_path(-costs, weights["leap"] * leaps)]


def spell(slices: Slices, voices: Voices, chords: Chords, main: int) -> Array:
    """Each note's place on the line of fifths."""
    areas = KeyAreas.of(slices, chords.local_keys, main)
    tonics = np.repeat(areas.tonics(fitted("enharmonics")), areas.notes)
    return tonics + degrees(slices, voices, chords, tonics)

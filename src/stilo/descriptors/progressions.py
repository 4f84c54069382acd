"""Chords, how they follow one another, and cadences."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.harmony import QUALITIES
from stilo.analysis.key import TONIC
from stilo.analysis.numerals import NUMERALS
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import entropy, mean, shares, spread
from stilo.descriptors.vocabulary import DEGREES
from stilo.piece import Array
from stilo.sequences import run_starts

ROOT_MOVES = [
    ("up_min2", "rises a semitone"), ("up_maj2", "rises a tone"), ("up_min3", "rises a minor third"),
    ("up_maj3", "rises a major third"), ("down_fifth", "falls a fifth"), ("tritone", "moves by a tritone"),
    ("up_fifth", "rises a fifth"), ("down_maj3", "falls a major third"), ("down_min3", "falls a minor third"),
    ("down_maj2", "falls a tone"), ("down_min2", "falls a semitone"),
]  # fmt: skip
_LETTER = np.array([0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6])
"""The degree of each root by semitones above the tonic. It needs no spelling, so every format agrees."""
_CHANGE = ~np.eye(7, dtype=bool).ravel()


def root_moves(roots: Array) -> Array:
    return shares(np.diff(roots[run_starts(roots)]) % 12 - 1, 11)


@feature(
    *each("chord_{}", "Share of the time in which the harmony is a chord of this kind: {}.",
          [(quality.name.replace(" ", "_").replace("-", "_"), quality.name) for quality in QUALITIES]),
    *each("root_on_{}", "Share of the time in which the chord's root is the {} of the key of the moment.", DEGREES),
    *each(
        "chords_{}",
        "Share of the chords that stand {}.",
        [("root_position", "in root position"), ("first_inversion", "in first inversion"),
         ("six_four", "as a six-four"), ("other_bass", "over their seventh")],
    ),
    ("chord_attacks", "attacks", "How many attacks a chord lasts, on average."),
    ("chord_length_variety", "octaves of time", "How much the length of the chords varies."),
    ("long_chords", "share", "Share of the time under chords that last sixteen attacks or more."),
    ("pedal_point", "share", "Share of the chord changes over a bass that stays put."),
    ("secondary_dominants", "share", "Share of the chords that are dominant sevenths of another degree."),
    *each("bass_on_{}", "Share of the time in which the chord stands over the {} of the key of the moment.", DEGREES),
    ("applied_leading_notes", "share", "Share of the chords that are diminished ones leading to another degree."),
    ("neapolitan_sixths", "share", "Share of the chords that are Neapolitan sixths."),
    category="harmony",
)  # fmt: skip
def chords(a: Analysis) -> Any:
    found, slices = a.chords, a.slices
    time, attacks = np.bincount(found.of_slice, slices.weight), np.bincount(found.of_slice)
    degree = (found.root - TONIC[found.key]) % 12
    lowest = np.minimum.reduceat(slices.bass, found.start)[run_starts(found.root)]
    inversion = np.array([0, 3, 3, 1, 1, 3, 2, 2, 2, 3, 3, 3])[(found.bass - found.root) % 12]
    return (
        shares(found.quality, len(QUALITIES), time),
        shares(degree, 12, time),
        shares(inversion, 4),
        attacks.mean(),
        spread(np.log2(np.bincount(found.of_slice, slices.length))),
        mean(attacks >= 16, time),
        mean(np.diff(lowest) == 0),
        mean((found.quality == 4) & (degree != 7)),
        shares((found.bass - TONIC[found.key]) % 12, 12, time),
        mean(np.isin(found.quality, (2, 7, 8)) & ~np.isin(degree, (2, 11))),
        mean((found.quality == 0) & (degree == 1) & (inversion == 1)),
    )


@feature(
    *each("root_{}", "Share of the chord changes in which the root {}.", ROOT_MOVES),
    *each("progression_{}", "Share of the chord changes that go {}.",
          [(f"{one}_{other}", f"from {one} to {other}") for one in NUMERALS for other in NUMERALS if one != other]),
    ("progression_variety", "bits", "How varied the chord changes are."),
    ("falling_fifths", "share", "Share of the chord changes within a chain of three falling fifths."),
    ("chord_swings", "share", "Share of the chords that return to the one before last."),
    category="harmony",
)  # fmt: skip
def progressions(a: Analysis) -> Any:
    found = a.chords
    changes = run_starts(found.root)
    roots, tonic = found.root[changes], TONIC[found.key[changes]]
    moves = _LETTER[(roots[:-1] - tonic[1:]) % 12] * 7 + _LETTER[(roots[1:] - tonic[1:]) % 12]
    table = shares(moves[_CHANGE[moves]], 49)[_CHANGE]
    falls = np.diff(roots) % 12 == 5
    return (
        root_moves(roots),
        table,
        entropy(table),
        mean(falls[2:] & falls[1:-1] & falls[:-2]),
        mean(roots[2:] == roots[:-2]),
    )


CADENCES = [
    ("perfect", "V-I with the tonic on top"), ("imperfect", "V-I with the third or fifth on top"),
    ("leading_note", "a bass that steps into the tonic chord, as in older music"), ("plagal", "IV-I"),
    ("half", "a half close on V"), ("phrygian", "a bass that falls a semitone"), ("deceptive", "V-VI"),
    ("other", "no standard cadence"),
]  # fmt: skip


def cadences_at(a: Analysis, at: Array) -> Array:
    """For each slice, the index in `CADENCES` of how its chord is reached."""
    found, slices = a.chords, a.slices
    changes = run_starts(found.root)
    goal = np.searchsorted(changes, found.of_slice[at], side="right") - 1
    chord, before = changes[goal], changes[np.maximum(goal - 1, 0)]
    root, move = found.root[chord], (found.root[chord] - found.root[before]) % 12
    degree = (root - TONIC[a.local_keys[at]]) % 12
    arrival = found.start[chord]
    bass_move = slices.bass[arrival] - slices.bass[np.maximum(arrival - 1, 0)]
    tests = {
        5: (bass_move == -1) & (slices.bass[arrival] % 12 == root),
        4: degree == 7,
        0: (move == 5) & (slices.top[at] % 12 == root) & (np.abs(bass_move) != 2),
        2: (degree == 0) & np.isin(bass_move, (-2, 1)),
        1: move == 5,
        3: move == 7,
        6: np.isin(move, (1, 2)) & np.isin(degree, (8, 9)),
    }
    return np.select(list(tests.values()), list(tests), 7)


@feature(
    *each("cadence_{}", "Share of the phrases that end with {}.", CADENCES),
    ("cadential_six_four", "share", "Share of the dominant chords that follow a tonic six-four."),
    ("under_third_cadence", "share", "Share of the top line's notes that begin the 7-6-8 close of the 1400s."),
    ("cadence_without_third", "share", "Share of the phrases that end on a bare fifth or octave."),
    ("phrase_ends_together", "share", "Share of the phrases at whose end all the voices come to rest."),
    category="cadence",
)
def cadences(a: Analysis) -> Any:
    found, slices, ends, tune = a.chords, a.slices, a.phrase_ends, a.melody
    dominant = np.flatnonzero(((found.root - TONIC[found.key]) % 12 == 7)[1:])
    six_four = (found.root[dominant] == TONIC[found.key[dominant + 1]]) & (
        found.bass[dominant] == found.root[dominant + 1]
    )
    moves = tune.intervals
    bare = np.isin((slices.top[ends] - slices.bass[ends]) % 12, (0, 7)) & (
        np.bitwise_count(slices.pitch_class_set[ends]) <= 2
    )
    return (
        shares(cadences_at(a, ends), len(CADENCES)),
        mean(six_four),
        mean((moves[:-2] == -1) & (moves[1:-1] == -2) & (moves[2:] == 3)),
        mean(bare),
        mean(slices.halts[ends]),
    )

"""Musicians' words for intervals, degrees and durations, as cases for `each`, with the classes that they name."""

import numpy as np

from stilo.piece import Array

INTERVALS = [
    ("unison", "a unison"), ("min2", "a semitone"), ("maj2", "a whole tone"), ("min3", "a minor third"),
    ("maj3", "a major third"), ("fourth", "a fourth"), ("tritone", "a tritone"), ("fifth", "a fifth"),
    ("min6", "a minor sixth"), ("maj6", "a major sixth"), ("min7", "a minor seventh"), ("maj7", "a major seventh"),
    ("octave", "an octave"), ("wide", "more than an octave"),
]  # fmt: skip
INTERVAL_CLASSES = [("octave", "an octave or unison"), *INTERVALS[1:12]]
MOVES = [
    *((f"down_{key}", f"fall by {words}") for key, words in INTERVALS[:0:-1]),
    ("repeat", "repeat the note"),
    *((f"up_{key}", f"rise by {words}") for key, words in INTERVALS[1:]),
]
DEGREES = [
    ("1", "tonic"), ("b2", "flat second"), ("2", "second"), ("b3", "minor third"), ("3", "major third"),
    ("4", "fourth"), ("s4", "raised fourth"), ("5", "dominant"), ("b6", "minor sixth"), ("6", "major sixth"),
    ("b7", "flat seventh"), ("7", "leading note"),
]  # fmt: skip
CONTOURS = [
    ("fall", "a leap down"), ("drop", "a third down"), ("down", "a step down"), ("same", "a repeated note"),
    ("up", "a step up"), ("lift", "a third up"), ("rise", "a leap up"),
]  # fmt: skip
PROPORTIONS = [
    ("quarter", "a quarter or less of"), ("third", "a third of"), ("half", "half"), ("two_thirds", "two thirds of"),
    ("equal", "the same as"), ("dotted", "one and a half times"), ("double", "twice"), ("triple", "three times"),
    ("quadruple", "four or more times"),
]  # fmt: skip
CHANGES = [
    ("much_shorter", "much shorter"), ("shorter", "shorter"), ("even", "as long"), ("longer", "longer"),
    ("much_longer", "much longer"),
]  # fmt: skip
FIFTHS = [(f"fifth_{n}", f"{w} fifth") for n, w in enumerate(("first", "second", "middle", "fourth", "last"), 1)]


def move_class(intervals: Array) -> Array:
    return np.clip(intervals, -13, 13).astype(int) + 13


def contour_class(intervals: Array) -> Array:
    return np.searchsorted([-4.5, -2.5, -0.5, 0.5, 2.5, 4.5], intervals)


def proportion_class(ratios: Array) -> Array:
    return np.searchsorted([0.285, 0.41, 0.59, 0.78, 1.28, 1.7, 2.45, 3.5], ratios)


def change_class(ratios: Array) -> Array:
    return np.searchsorted([0.41, 0.72, 1.39, 2.45], ratios)

"""The richer features of a window: articulation, timing, dynamics, pedal, intervals and texture.

Each function gives a value at some of the notes. A window's features are their mean and standard deviation there.
"""

from collections.abc import Callable

import numpy as np

from stilo.descriptors.buzzanca import summaries
from stilo.descriptors.declaration import feature
from stilo.descriptors.vocabulary import CONTOURS, INTERVAL_CLASSES, INTERVALS, contour_class
from stilo.performance.touch import Touch, Values, log_seconds
from stilo.piece import Array


def _declare(
    category: str, name: str, unit: str, words: str, sd: bool, values: Callable[..., Values], *of: int
) -> None:
    declare = feature(*summaries(name, unit, words)[: 1 + sd], category=category, windows=True)
    declare(lambda w: w.mean_and_sd(*values(w, *of))[: 1 + sd])


def _mapped(values: Values, function: Callable[[Array], Array]) -> Values:
    return values[0], function(values[1])


def _held(t: Touch, notes: Array) -> Values:
    return notes, log_seconds(t.performance.end - t.performance.onset)[notes]


def _for_line(line: str, words: str) -> None:
    def contour(t: Touch, index: int) -> Values:
        return _mapped(t.change(line, t.key), lambda moves: contour_class(moves) == index)

    def turns(t: Touch) -> Values:
        notes, moves = t.change(line, t.key)
        return notes[1:], moves[1:] * moves[:-1] < 0

    # fmt: off
    _declare("articulation", f"{line}_overlap", "seconds",
             f"how long a note of {words} overlaps the next", True, lambda t: t.overlap(line))
    _declare("articulation", f"{line}_legato", "share", f"whether a note of {words} is held into the next", False,
             lambda t: _mapped(t.overlap(line), lambda s: s > 0))
    _declare("timing", f"{line}_spacing", "log2 seconds",
             f"the time between notes of {words}", True, lambda t: t.spacing(line))
    _declare("timing", f"{line}_rubato", "log2 ratio",
             f"how unequally even notes of {words} are played", False, lambda t: t.unevenness(line, 0.5))
    _declare("timing", f"{line}_contrast", "log2 ratio",
             f"how much one length in {words} differs from the next", False, lambda t: t.unevenness(line, 9))
    _declare("dynamics", f"{line}_loudness_step", "velocity", f"the change in loudness between notes of {words}",
             False, lambda t: _mapped(t.change(line, t.performance.velocity), np.abs))
    _declare("intervals", f"{line}_leap", "semitones",
             f"the size of the moves of {words}", True, lambda t: _mapped(t.change(line, t.key), np.abs))
    _declare("intervals", f"{line}_turns", "share", f"whether {words} changes direction", False, turns)
    for index, (name, how) in enumerate(CONTOURS):
        _declare("intervals", f"{line}_{name}", "share", f"whether {words} moves by {how}", False, contour, index)
    # fmt: on


def _chord_spread(t: Touch, times: Array) -> Values:
    first = t.performance.first
    return t.in_chords(np.minimum(np.maximum.reduceat(times, first) - np.minimum.reduceat(times, first), 0.3))


# fmt: off
_for_line("melody", "the melody")
_for_line("attack", "the line of each attack's highest notes")
_for_line("bass", "the line of each attack's lowest notes")
_declare("articulation", "melody_held", "log2 seconds",
         "how long the melody's keys are held", True, lambda t: _held(t, t.performance.melody))
_declare("articulation", "accompaniment_held", "log2 seconds",
         "how long the other keys are held", True, lambda t: _held(t, t.accompaniment))
_declare("articulation", "release_spread", "seconds",
         "how far apart a chord's keys are let go", False, lambda t: _chord_spread(t, t.performance.end))
_declare("timing", "chord_spread", "seconds",
         "how far apart a chord's keys are struck", True, lambda t: _chord_spread(t, t.performance.onset))
_declare("timing", "melody_lag", "seconds", "how long after its chord the top note is struck", True,
         lambda t: t.against_chord(t.performance.highest, t.performance.onset))
_declare("timing", "bass_lag", "seconds", "how long after its chord the bass is struck", True,
         lambda t: t.against_chord(t.performance.lowest, t.performance.onset))
_declare("dynamics", "loudness", "velocity", "the loudness of all notes", True,
         lambda t: (t.every, t.performance.velocity))
_declare("dynamics", "accompaniment_loudness", "velocity", "the loudness of the accompaniment", True,
         lambda t: (t.accompaniment, t.performance.velocity[t.accompaniment]))
_declare("dynamics", "melody_voicing", "velocity", "how much louder than its chord the top note is", True,
         lambda t: t.against_chord(t.performance.highest, t.performance.velocity))
_declare("dynamics", "bass_voicing", "velocity", "how much louder than its chord the bass is", True,
         lambda t: t.against_chord(t.performance.lowest, t.performance.velocity))
_declare("dynamics", "melody_accent", "velocity",
         "how much louder than its surroundings the melody is", True, lambda t: t.accent(t.performance.melody))
_declare("pedal", "pedal_at_attack", "share", "whether the pedal is down as a note is struck", False,
         lambda t: (t.every, t.performance.pedalled(t.performance.onset)))
_declare("pedal", "pedal_at_release", "share", "whether the pedal is down as a key is let go", False,
         lambda t: (t.every, t.performance.pedalled(t.performance.end)))
_declare("pedal", "pedal_changes", "share", "whether the pedal lifts at an attack", False,
         lambda t: (t.performance.first, np.isfinite(t.pedal_timing[0])))
_declare("pedal", "pedal_lift", "seconds",
         "how long after the attack it lifts", True, lambda t: (t.performance.first, t.pedal_timing[0]))
_declare("pedal", "pedal_press", "seconds",
         "how long after the attack it goes down", True, lambda t: (t.performance.first, t.pedal_timing[1]))
_declare("texture", "all_keys", "MIDI number", "the keys of all notes", True, lambda t: (t.every, t.key))
_declare("texture", "low_keys", "MIDI number",
         "each attack's lowest key", True, lambda t: (t.performance.first, t.key[t.performance.lowest]))
_declare("texture", "chord_size", "notes", "the number of notes in an attack", True,
         lambda t: (t.performance.first, t.size))
_declare("texture", "single_notes", "share",
         "whether an attack is a single note", False, lambda t: (t.performance.first, t.size == 1))
_declare("texture", "chord_span", "semitones", "the distance across a chord", True, lambda t: t.in_chords(t.span))
_declare("texture", "in_melody", "share",
         "whether a note belongs to the melody", False, lambda t: (t.every, np.isin(t.every, t.performance.melody)))
for lag in (2, 3, 4, 6, 8, 12):
    _declare("texture", f"returns_after_{lag}", "share",
             f"whether the top key is that of {lag} attacks before", False, Touch.returns, lag)
for size, (name, words) in enumerate(INTERVALS[1:], 1):
    _declare("intervals", f"move_{name}", "share", f"whether the highest note moves by {words}", False,
             lambda t, size: _mapped(t.change("attack", t.key), lambda m: np.minimum(np.abs(m), 13) == size), size)
for size, (name, words) in enumerate(INTERVAL_CLASSES):
    _declare("intervals", f"chord_{name}", "share", f"whether a chord spans {words}, octaves aside", False,
             lambda t, size: t.in_chords(t.span % 12 == size), size)
for size, (name, words) in enumerate(INTERVAL_CLASSES[:7]):
    _declare("intervals", f"nearby_{name}", "share", f"how many pairs of nearby notes are {words} apart", False,
             lambda t, size: (t.performance.first, t.harmony[:, size]), size)

"""How a piece opens and how it ends."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.key import MINOR
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.progressions import CADENCES, cadences_at
from stilo.descriptors.statistics import mean, spread

_EDGES = [("opening", "the opening"), ("ending", "the ending")]
_PASSAGE = 24
"""Attacks in an opening or an ending."""
_NOTES = [("tonic", "the tonic"), ("third", "the third"), ("fifth", "the fifth")]


@feature(
    *each("{}_thickness", "How many notes sound at once in {}.", _EDGES, "notes"),
    *each("{}_homorhythm", "Share of the attacks of {} at which all voices move together.", _EDGES),
    *each("{}_unison", "Share of {} that is in bare octaves.", _EDGES),
    *each("{}_pace", "How much slower the attacks of {} come than those of the whole.", _EDGES, "octaves of time"),
    *each("{}_rhythm_variety", "How much the lengths of notes vary in {}.", _EDGES, "octaves of time"),
    *each("{}_height", "How far the top line of {} lies above its average.", _EDGES, "semitones"),
    *each("{}_steps", "Share of the top line's moves in {} that are steps.", _EDGES),
    *each("{}_on_tonic", "Share of {} that rests on the tonic chord.", _EDGES),
    *each("{}_chord_notes", "How many notes sound in the outermost chord of {}.", _EDGES, "notes"),
    *each("{}_chord_length", "How much longer than usual the outermost chord of {} lasts.", _EDGES, "octaves of time"),
    *each("starts_on_{}", "The top line starts on {}.", _NOTES, "yes/no"),
    *each("ends_on_{}", "The top line ends on {}.", _NOTES, "yes/no"),
    *each("closes_with_{}", "The piece closes with {}.", CADENCES, "yes/no"),
    ("closes_in_key", "yes/no", "The last bass note is the tonic of the main key."),
    ("closes_without_third", "yes/no", "The last chord is a bare fifth or octave."),
    ("picardy_third", "yes/no", "A piece in a minor key ends on a major chord."),
    ("closing_chords_repeated", "attacks", "How many attacks the last harmony lasts."),
    ("opens_long_short_short", "yes/no", "The top line opens long-short-short, as chansons often do."),
    ("opens_on_one_note", "yes/no", "The top line opens by repeating a note three times."),
    category="openings and endings",
)
def edges(a: Analysis) -> Any:
    slices, tune, tonic = a.slices, a.melody, a.key_number % 12
    pace = np.log2(slices.length / slices.pace)
    roots = a.chords.root[a.chords.of_slice]
    rows = []
    for part, outermost in ((slice(_PASSAGE), 0), (slice(-_PASSAGE, None), -1)):
        size, moves = slices.size[part], np.abs(np.diff(slices.top[part]))
        rows.append(
            (
                size.mean(),
                mean((slices.struck[part] == size) & (size > 1)),
                mean((np.bitwise_count(slices.pitch_class_set[part]) == 1) & (size > 1)),
                pace[part].mean(),
                spread(pace[part]),
                slices.top[part].mean() - slices.top.mean(),
                mean(moves[moves > 0] <= 2),
                mean(roots[part] == tonic),
                slices.size[outermost],
                np.clip(pace[outermost], -2, 5),
            )
        )
    last = np.roll(slices.chroma[-1], -slices.bass[-1]) > 0
    first = np.resize(tune.spacing, 3) / tune.spacing[0]
    return (
        np.array(rows).T.ravel(),
        [(note - tonic) % 12 in degrees for note in tune.midi[[0, -1]] for degrees in ((0,), (3, 4), (7,))],
        np.arange(len(CADENCES)) == cadences_at(a, np.array([len(slices) - 1]))[0],
        slices.bass[-1] % 12 == tonic,
        not (last[3] or last[4]),
        MINOR[a.key_number] and last[4] and slices.bass[-1] % 12 == tonic,
        len(slices) - a.chords.start[-1],
        bool((np.abs(first[1:] - 0.5) < 0.1).all()),
        len(tune) > 2 and not tune.intervals[:2].any(),
    )

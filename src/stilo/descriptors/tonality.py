"""Scale, mode and modulation."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.key import MINOR, SIGNATURE, TONIC, heard
from stilo.analysis.modes import MODES
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import entropy, mean, shares
from stilo.descriptors.vocabulary import DEGREES, FIFTHS
from stilo.sequences import run_starts, running_total

_SCALES = np.array([np.roll(np.isin(np.arange(12), MODES["ionian"]), tonic) for tonic in range(12)], dtype=float).T
_COLOURS = [
    ("chromatic", "a chromatic cluster"), ("tritone", "tritones and fourths"), ("triadic", "an augmented triad"),
    ("octatonic", "a diminished seventh or the octatonic scale"), ("diatonic", "one diatonic scale"),
    ("whole_tone", "a whole-tone scale"),
]  # fmt: skip
_WAVES = np.exp(2j * np.pi * np.outer(np.arange(12), np.arange(1, 7)) / 12)
_SPANS = [("figure", 4), ("phrase", 16), ("section", 64)]


@feature(
    ("minor_key", "yes/no", "The main key is minor."),
    ("minor_time", "share", "Share of the time spent in minor keys."),
    *each("degree_{}", "Share of the notes that are the {} of the key of the moment.", DEGREES),
    *each("melody_degree_{}", "Share of the top line's notes that are the {} of the key of the moment.", DEGREES),
    *each("bass_degree_{}", "Share of the bass notes that are the {} of the key of the moment.", DEGREES),
    ("pitch_classes", "pitch classes", "How many of the twelve notes the piece uses."),
    ("pitch_class_evenness", "bits", "How evenly the piece uses the twelve notes."),
    ("outside_scale", "share", "Share of the notes outside the diatonic scale that fits the whole piece best."),
    *each("chromatic_in_{}", "Share of the notes outside the diatonic scale that best fits their own {}.",
          [(name, name) for name, _ in _SPANS]),
    *(
        entry
        for span, _ in _SPANS
        for entry in each(
            f"{span}_colour_{{}}", f"How far the notes of a {span} gather around {{}}.", _COLOURS, "0 to 1"
        )
    ),
    category="tonality",
)  # fmt: skip
def scale(a: Analysis) -> Any:
    slices, tonic = a.slices, TONIC[a.local_keys]
    classes = shares(a.score.midi % 12, 12)
    total = running_total(heard(slices))
    windows = [total[min(size, len(slices)) :] - total[: -min(size, len(slices))] for _, size in _SPANS]
    windows = [window / window.sum(axis=1, keepdims=True) for window in windows]
    return (
        MINOR[a.key_number],
        mean(MINOR[a.local_keys], slices.weight),
        shares((a.score.midi - tonic[slices.start]) % 12, 12),
        *(shares((line.midi - tonic[line.slice]) % 12, 12) for line in (a.melody, a.bass)),
        np.count_nonzero(classes),
        entropy(classes),
        1 - (classes @ _SCALES).max(),
        [1 - (window @ _SCALES).max(axis=1).mean() for window in windows],
        *(np.abs(window @ _WAVES).mean(axis=0) for window in windows),
    )


@feature(
    *each("mode_{}", "Heard from its last bass note, the piece is in the {} mode.", [(m, m) for m in MODES], "yes/no"),
    ("mode_plagal", "yes/no", "The top line lies around the final, as in a plagal mode, rather than above it."),
    *each("from_final_{}", "Share of the notes that are the {}, counting from the final.", DEGREES),
    ("final_in_signature", "fifths",
     "How far to the sharp side the final lies within the piece's scale: 2 for Dorian."),
    category="tonality",
)  # fmt: skip
def church_mode(a: Analysis) -> Any:
    relative = shares((a.score.midi - a.mode.final) % 12, 12)
    place = (6 - 7 * (relative @ _SCALES).round(9).argmax()) % 12 - 6
    return [name == a.mode.name for name in MODES], a.mode.plagal, relative, place


_RELATIONS = [
    ("home", "the main key"), ("dominant", "the key of the dominant"), ("subdominant", "the key of the subdominant"),
    ("relative", "the relative major or minor"), ("parallel", "the parallel major or minor"),
    ("near", "other closely related keys"), ("third", "chromatic keys a third away"), ("remote", "remote keys"),
]  # fmt: skip


@feature(
    *each("time_in_{}_key", "Share of the time spent in {}.", _RELATIONS),
    ("keys_visited", "keys", "How many different keys the piece passes through."),
    ("modulation_rate", "per 100 attacks", "How often the key changes."),
    ("modulation_distance", "fifths", "How far the signature moves at a change of key, on average."),
    ("sharpward_drift", "fifths", "How far to the sharp side of the main key the piece stays, on average."),
    *each("away_in_{}", "Share of the {} of the piece that is away from the main key.", FIFTHS),
    category="modulation",
)
def modulation(a: Analysis) -> Any:
    keys, home = a.local_keys, a.key_number
    sharper = (SIGNATURE[keys] - SIGNATURE[home] + 6) % 12 - 6
    above, same_mode = (keys - home) % 12, MINOR[keys] == MINOR[home]
    tests = [keys == home, above == 7, above == 5, sharper == 0, above == 0, np.abs(sharper) == 1]
    relation = np.select([*tests, same_mode & np.isin(above, (3, 4, 8, 9))], range(7), 7)
    moves = np.abs((np.diff(sharper[run_starts(keys)]) + 6) % 12 - 6)
    return (
        shares(relation, 8, a.slices.weight),
        len(np.unique(keys)),
        100 * len(moves) / len(keys),
        moves.mean() if len(moves) else 0,
        mean(sharper, a.slices.weight),
        [mean(part) for part in np.array_split(keys != home, 5)],
    )

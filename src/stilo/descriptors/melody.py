"""How the voices move."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.key import TONIC
from stilo.descriptors.declaration import each, feature, pairs
from stilo.descriptors.statistics import entropy, mean, pair_shares, ratio, shares
from stilo.descriptors.vocabulary import CHANGES, CONTOURS, DEGREES, MOVES, change_class, contour_class, move_class
from stilo.sequences import run_starts


@feature(
    *each("voices_{}", "Share of the moves, in all voices, that {}.", MOVES),
    *each("melody_{}", "Share of the top line's moves that {}.", MOVES),
    *each("bass_{}", "Share of the bass line's moves that {}.", MOVES),
    category="melody",
)
def intervals(a: Analysis) -> Any:
    moves = a.voices.arrival[a.voices.before >= 0], a.melody.intervals, a.bass.intervals
    return [shares(move_class(line), len(MOVES)) for line in moves]


@feature(
    *each("voices_{}", "Share of the three-note figures, in all voices, made of {}.", pairs(CONTOURS)),
    *each("melody_{}", "Share of the top line's three-note figures made of {}.", pairs(CONTOURS)),
    *each("bass_{}", "Share of the bass line's three-note figures made of {}.", pairs(CONTOURS)),
    category="melody",
)
def figures(a: Analysis) -> Any:
    voices = a.voices
    inner = (voices.before >= 0) & (voices.after >= 0)
    joined = shares(contour_class(voices.arrival[inner]) * 7 + contour_class(voices.departure[inner]), 49)
    return joined, *(pair_shares(contour_class(line.intervals), 7) for line in (a.melody, a.bass))


@feature(
    *each(
        "melody_{}",
        "Share of the top line's moves that are {}.",
        [
            (f"{move}_to_{change}", f"{how} to a note that is {length}")
            for move, how in CONTOURS
            for change, length in CHANGES
        ],
    ),
    category="melody",
)
def moves_in_rhythm(a: Analysis) -> Any:
    tune = a.melody
    return [shares(contour_class(tune.intervals) * 5 + change_class(tune.spacing[1:] / tune.spacing[:-1]), 35)]


@feature(
    *each("step_{}", "Share of the steps, in all voices, that go {} of the key of the moment.",
          [(f"{way}_from_{degree}", f"{way} from the {words}") for way in ("down", "up") for degree, words in DEGREES]),
    category="melody",
)  # fmt: skip
def tendencies(a: Analysis) -> Any:
    move = a.voices.departure
    steps = np.flatnonzero((np.abs(move) <= 2) & (move != 0))
    degree = (a.score.midi[steps] - TONIC[a.local_keys[a.slices.start[steps]]]) % 12
    return [shares(12 * (move[steps] > 0) + degree, 24)]


@feature(
    ("melody_variety", "bits", "How varied the top line's intervals are."),
    ("melody_turns", "share", "How often the top line changes direction."),
    ("melody_arc_notes", "notes", "How many notes the top line runs in one direction, on average."),
    ("melody_arc_span", "semitones", "How far the top line runs in one direction, on average."),
    ("leaps_recovered", "share", "Share of the top line's leaps that are followed by a step back."),
    ("phrase_notes", "notes", "How many notes the top line has between points of rest."),
    ("phrase_regularity", "share", "Share of the phrases that last as long as the one before."),
    category="melody",
)
def shape(a: Analysis) -> Any:
    moves = a.melody.intervals
    moving = moves[moves != 0]
    arcs = run_starts(moving > 0)
    leaps = np.abs(moves[:-1]) > 4
    back = (moves[:-1] * moves[1:] < 0) & (np.abs(moves[1:]) <= 2)
    phrases = np.diff(a.slices.onset[a.phrase_ends])
    return (
        entropy(shares(move_class(moves), len(MOVES))),
        mean(moving[1:] * moving[:-1] < 0),
        ratio(len(moving), len(arcs)),
        ratio(np.abs(moving).sum(), len(arcs)),
        mean(back[leaps]),
        len(a.melody) / len(a.phrase_ends),
        mean(np.abs(phrases[1:] / phrases[:-1] - 1) < 0.1),
    )


_PLACES = [
    ("top", "the top voice"), ("second", "the second voice"), ("inner", "the lower inner voices"), ("bass", "the bass"),
]  # fmt: skip


@feature(
    *each("{}_voice_activity", "Share of the notes that belong to {}.", _PLACES),
    *each("{}_voice_steps", "Share of the moves of {} that are steps.", _PLACES),
    *each("{}_voice_repeats", "Share of the moves of {} that repeat a note.", _PLACES),
    *each("{}_voice_leaps", "Share of the moves of {} that leap a fourth or more.", _PLACES),
    *each("{}_voice_holds", "How many attacks a note of {} lasts through, on average.", _PLACES, "attacks"),
    *each("{}_voice_entries", "Share of the notes of {} that come after a rest or a break in the line.", _PLACES),
    ("line_length", "notes", "How many notes a voice runs without a break, on average."),
    ("long_lines", "share", "Share of the notes that belong to an unbroken line of sixteen notes or more."),
    category="voices",
)
def per_voice(a: Analysis) -> Any:
    slices, voices = a.slices, a.voices
    above, below = voices.others
    place = np.select([above == 0, below == 0, above == 1], [0, 3, 1], 2)
    size, joined = np.abs(voices.arrival), voices.before >= 0

    def by_place(values: Any, counted: Any) -> Any:
        return [
            ratio(*pair) for pair in zip(np.bincount(place, values, 4), np.bincount(place, counted, 4), strict=True)
        ]

    lengths = np.bincount(voices.head)
    return (
        shares(place, 4),
        *(by_place(kind, joined) for kind in ((size > 0) & (size <= 2), size == 0, size >= 5)),
        by_place(np.minimum(slices.stop - slices.start, 16), None),
        by_place(~joined, None),
        len(place) / np.count_nonzero(lengths),
        lengths[lengths >= 16].sum() / len(place),
    )

"""Which parts could be sung, going by their notes. Many MIDI files give an aria's voice to an oboe, and no words."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.parts import MOST_PARTS
from stilo.descriptors.statistics import mean, spread
from stilo.piece import Array
from stilo.slices import Slices

_FEWEST_NOTES = 12
_ONE_LINE = 0.7
"""The share of a part's notes that must be the highest that it strikes."""
_ANY = np.inf

# A trait of a line; the least and the most that is usual in a sung one; and how much further is quite unlike a singer.
_TRAITS = [
    ("range", "semitones", "The range of {}, without its few highest and lowest notes.", 8, 15, 4),
    ("top", "MIDI number", "The top of the range of {}; middle C is 60.", 0, 79, 3),
    ("bottom", "MIDI number", "The bottom of the range of {}; middle C is 60.", 43, _ANY, 5),
    ("steps", "share", "Share of the moves of {} that are steps.", 0.25, 0.6, 0.2),
    ("broken_chords", "share", "Share of the moves of {} that are a leap after a leap.", 0, 0.15, 0.2),
    ("even_notes", "share", "Share of the notes of {} that last as long as the one before.", 0, 0.5, 0.25),
    ("drumming", "share", "Share of the notes of {} that belong to even repetitions of one note.", 0, 0.1, 0.2),
    ("rests", "share", "Share of the notes of {} that are followed by a rest.", 0, 0.12, 0.1),
    ("variety", "octaves of time", "How much the lengths of notes vary in {}.", 0, 1.3, 0.4),
    ("activity", "share", "Share of all attacks in which {} strikes a note.", 0.1, 1, 0.1),
    ("introduction", "attacks", "How many attacks the others play before {} enters.", 8, _ANY, 12),
    ("postlude", "attacks", "How many attacks the others play after the last note of {}.", 3, _ANY, 3),
]
_LEAST, _MOST, _FURTHER = np.array([trait[3:] for trait in _TRAITS]).T
_OF_THE_LINE = 10
"""So many of the traits say nothing of an accompaniment."""
_COUNTS = [
    ("sung", "have a line like a singer's"),
    ("accompanied", "have such a line, and an introduction or postlude"),
]


def _traits(slices: Slices, notes: Array) -> list[float]:
    piece, at = slices.piece, slices.start[notes]
    midi, onset = piece.midi[notes], piece.onset[notes]
    moves, gaps, ranked = np.abs(np.diff(midi)), np.diff(onset), np.sort(midi)
    bottom, top = ranked[len(midi) // 50], ranked[-1 - len(midi) // 50]
    even, silences = gaps[1:] == gaps[:-1], gaps - piece.duration[notes[:-1]]
    return [
        top - bottom,
        top,
        bottom,
        mean((moves > 0) & (moves <= 2)),
        mean((moves[1:] > 2) & (moves[:-1] > 2)),
        mean(even),
        mean(even & (moves[1:] + moves[:-1] == 0)),
        mean(silences >= 0.9 * np.sort(gaps)[len(gaps) // 2]),
        spread(np.log2(gaps)),
        len(notes) / len(slices),
        at[0],
        len(slices) - 1 - at[-1],
    ]


@feature(
    ("singer_likeness", "0 to 1", "How like an accompanied singer's the part is that comes nearest to that."),
    ("usual_singer_likeness", "0 to 1", "How like a singer's the parts that play a single line are, on average."),
    *each("{}_lines", "How many parts {}.", _COUNTS, "parts"),
    *((f"voice_part_{name}", unit, words.format("the part most like a singer's")) for name, unit, words, *_ in _TRAITS),
    *((f"usual_part_{name}", unit, words.format("the average part")) for name, unit, words, *_ in _TRAITS[3:]),
    category="parts",
    as_written=True,
    absolute_pitch=True,
)
def singers(a: Analysis) -> Any:
    """Only parts that play a single line count, in a file that has several parts."""
    parts, lines = np.unique(a.score.part), []
    for part in parts if 1 < len(parts) <= MOST_PARTS else ():
        notes = np.flatnonzero(a.score.part == part)
        highest = notes[np.append(np.diff(a.score.onset[notes]) > 0, True)]
        if len(highest) >= max(_FEWEST_NOTES, _ONE_LINE * len(notes)):
            lines.append(_traits(a.slices, highest))
    if not lines:
        return np.full((1, 2 * len(_TRAITS) + 1), np.nan)
    traits = np.array(lines)
    unlike = np.clip(np.maximum(_LEAST - traits, traits - _MOST) / _FURTHER, 0, 2)
    unlike[:, _OF_THE_LINE:] = np.minimum(unlike[:, _OF_THE_LINE:], 1)
    line, whole = np.exp2(-unlike[:, :_OF_THE_LINE].sum(axis=1)), np.exp2(-unlike.sum(axis=1))
    counts = (line > 0.5).sum(), (whole > 0.5).sum()
    return whole.max(), line.mean(), counts, traits[whole.argmax()], traits[:, 3:].mean(axis=0)

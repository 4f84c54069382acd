"""How far the passages of a piece differ. An average hides the one recitative, cadenza or chorale among them."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.sequences import running_total

_PASSAGE, _HOP = 16, 4
"""Attacks."""
_EXTREME = 12
"""One passage in so many goes further than the least and the most that are given."""

_TRAITS = [
    ("slowness", "octaves of time", "How much slower than usual the attacks come"),
    ("struck", "notes", "How many notes are struck at once"),
    ("thickness", "notes", "How many notes sound at once"),
    ("pitch_classes", "notes", "How many pitch classes sound at once"),
    ("span", "semitones", "How far the top lies above the bass"),
    ("height", "semitones", "How far the top lies above the piece's average note"),
    ("repeats", "share", "Share of the top's moves that repeat a note"),
    ("steps", "share", "Share of the top's moves that are steps"),
    ("semitones", "share", "Share of the top's moves that are semitones"),
    ("leaps", "share", "Share of the top's moves that span more than a fifth"),
    ("runs", "share", "Share of the top's moves that go on in the same direction"),
    ("even", "share", "Share of the attacks that last as long as the one before"),
    ("together", "share", "Share of the attacks at which all voices strike"),
    ("bass_stays", "share", "Share of the attacks at which the bass keeps its note"),
    ("top_stays", "share", "Share of the attacks at which the top keeps its note"),
]
_PLACES = [
    ("least", ", in the passages where that is least"),
    ("most", ", in the passages where that is most"),
    ("at_first", ", in the first eighth of the piece"),
    ("change", ": its usual change from one passage to the next"),
]


@feature(
    *(entry for name, unit, words in _TRAITS for entry in each(f"passage_{name}_{{}}", words + "{}.", _PLACES, unit)),
    category="contrasts",
)
def contrasts(a: Analysis) -> Any:
    slices, midi = a.slices, a.score.midi
    if len(slices) < 2 * _PASSAGE + 2:
        return np.full((1, len(_TRAITS) * len(_PLACES)), np.nan)
    moves, slowness = np.diff(midi[slices.last_note]), np.log2(slices.length / slices.pace)
    size = np.abs(moves)
    columns = (
        slowness,
        slices.struck,
        slices.size,
        np.bitwise_count(slices.pitch_class_set),
        slices.top - slices.bass,
        slices.top - midi.mean(),
        size == 0,
        (size == 1) | (size == 2),
        size == 1,
        size > 7,
        moves[1:] * moves[:-1] > 0,
        np.abs(np.diff(slowness)) < 0.2,
        slices.struck == slices.size,
        np.diff(slices.bass) == 0,
        np.diff(slices.top) == 0,
    )
    totals = running_total(np.column_stack([column[: len(slices) - 2] for column in columns]))
    passages = (totals[_PASSAGE:] - totals[:-_PASSAGE])[::_HOP] / _PASSAGE
    ranked, extreme, apart = np.sort(passages, axis=0), len(passages) // _EXTREME, _PASSAGE // _HOP
    at_first = passages[: max(len(passages) // 8, 1)].mean(axis=0)
    change = np.abs(passages[apart:] - passages[:-apart]).mean(axis=0)
    return np.column_stack((ranked[extreme], ranked[-1 - extreme], at_first, change))

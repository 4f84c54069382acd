"""Cadences and the phrases that they close. Every piece is heard both ways: for tonal cadences, and for modal ones."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.clausulae import CLAUSULAE
from stilo.analysis.key import SIGNATURE
from stilo.analysis.readings import CADENCES
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean, shares, spread
from stilo.piece import Array

_TYPES = [
    ("perfect", "a perfect authentic cadence"), ("imperfect", "an imperfect authentic cadence"),
    ("half", "a half cadence"), ("averted", "a deceptive, evaded or plagal cadence"),
]  # fmt: skip
_KEYS = [
    ("home", "the main key"),
    ("dominant", "the dominant"),
    ("relative", "the relative key"),
    ("other", "another key"),
]
_CLAUSULAE = [
    ("authentic", "over a bass that falls a fifth"), ("vera", "with the lowest voice stepping down a tone"),
    ("phrygian", "with a voice stepping down a semitone"), ("evaded", "over a bass that goes elsewhere"),
]  # fmt: skip
_FINALS = [
    ("final", "the final"),
    ("fifth", "its fifth"),
    ("fourth", "its fourth"),
    ("third", "its third"),
    ("other", "another note"),
]
_OF_SEMITONES = np.array([0, 4, 4, 3, 3, 2, 4, 1, 4, 4, 4, 4])
"""Indices into `_FINALS`."""


def _numbered(types: Array, names: tuple[str, ...]) -> Array:
    return (types[:, None] == names).argmax(axis=1)


@feature(
    *each("{}_cadences", "How often a phrase comes to {}.", _TYPES, "per 100 attacks"),
    *each("cadences_in_{}_key", "Share of the cadences that are in {}.", _KEYS),
    ("first_cadence_open", "yes/no", "The first cadence is a half cadence, as in a period."),
    ("first_full_close", "share", "How far into the piece the first perfect authentic cadence comes."),
    ("last_full_close", "share", "Share of the piece that follows its last perfect authentic cadence."),
    ("cadences_halt", "share", "Share of the cadences after which the music halts."),
    ("weak_cadences", "share", "Share of the cadences that arrive on a weak beat, as in a polonaise."),
    category="cadence",
)
def tonal_cadences(a: Analysis) -> Any:
    found, slices, home = a.tonal_cadences, a.slices, a.key_number
    kind, keys = np.minimum(_numbered(found.type, CADENCES), 3), a.local_keys[found.slice]
    full = found.slice[kind == 0] / len(slices)
    relation = np.select([keys == home, (keys - home) % 12 == 7, SIGNATURE[keys] == SIGNATURE[home]], range(3), 3)
    return (
        100 * np.bincount(kind, minlength=len(_TYPES)) / len(slices),
        shares(relation, len(_KEYS)),
        mean(kind[:1] == 2),
        mean(full[:1]),
        mean(1 - full[-1:]),
        mean(slices.halts[found.slice]),
        np.nan if a.places is None else mean(a.places.level[found.slice] > 1),
    )


@feature(
    ("clausulae", "per 100 attacks", "How often two voices step into a unison or octave, as in a renaissance cadence."),
    *each("clausulae_{}", "Share of the renaissance cadences that close {}.", _CLAUSULAE),
    *each("clausulae_on_{}", "Share of the renaissance cadences that fall on {}.", _FINALS),
    ("clausulae_dovetailed", "share", "Share of the renaissance cadences through which another voice is held."),
    ("clausulae_halt", "share", "Share of the renaissance cadences after which the music halts."),
    category="cadence",
)
def clausulae(a: Analysis) -> Any:
    slices, kind = a.slices, _numbered(a.clausulae.type, CLAUSULAE)
    at, final = (column[kind < len(_CLAUSULAE)] for column in (a.clausulae.slice, a.clausulae.final))
    return (
        100 * len(at) / len(slices),
        shares(kind[kind < len(_CLAUSULAE)], len(_CLAUSULAE)),
        shares(_OF_SEMITONES[(final - a.mode.final) % 12], len(_FINALS)),
        mean(slices.struck[at] < slices.size[at]),
        mean(slices.halts[at]),
    )


@feature(
    ("attacks_in_phrase", "attacks", "How long a phrase is, on average."),
    ("phrase_length_variety", "octaves of time", "How much the length of the phrases varies."),
    ("bars_in_phrase", "bars", "How many bars a phrase usually has."),
    *each("{}_bar_phrases", "Share of the phrases that have {} bars.", [(n, n) for n in ("two", "four", "eight")]),
    ("uneven_phrases", "share", "Share of the phrases that have an odd number of bars."),
    ("balanced_phrases", "share", "Share of the phrases that have as many bars as the one before."),
    category="divisions",
)
def phrases(a: Analysis) -> Any:
    closes, bars = a.phrases, a.phrase_bars
    ticks = np.maximum(np.diff(a.slices.onset[closes], prepend=a.slices.onset[0]), a.slices.pace)
    return (
        len(a.slices) / max(len(closes), 1),
        spread(np.log2(ticks)),
        np.median(bars) if len(bars) else np.nan,
        [mean(bars == count) for count in (2, 4, 8)],
        mean(bars % 2),
        mean(np.diff(bars) == 0),
    )

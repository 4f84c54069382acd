"""Durations in proportion to one another, which neither tempo nor the choice of note values can change."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature, pairs
from stilo.descriptors.statistics import entropy, mean, pair_shares, section_means, shares, spread
from stilo.descriptors.vocabulary import CHANGES, PROPORTIONS, change_class, proportion_class
from stilo.piece import Array
from stilo.sequences import ngram_hashes, true_runs

_LINES = [("surface", "all voices together"), ("melody", "the top line"), ("bass", "the bass line")]
_LENGTHS = [
    ("quarter", "a quarter or less of"), ("half", "about half"), ("usual", "about the same as"),
    ("double", "about twice"), ("fourfold", "about four times"), ("eightfold", "about eight times"),
    ("longest", "sixteen or more times"),
]  # fmt: skip


def _spacings(a: Analysis) -> tuple[Array, Array, Array]:
    return a.slices.length, a.melody.spacing, a.bass.spacing


def _length_class(lengths: Array, usual: float) -> Array:
    return np.clip(np.rint(np.log2(lengths / usual) + 1e-6).astype(int) + 2, 0, 6)


@feature(
    *(
        entry
        for line, words in _LINES
        for entry in (
            *each(f"{line}_next_{{}}", f"In {words}, how often a note's length is {{}} the last one's.", PROPORTIONS),
            *each(
                f"{line}_rhythm_{{}}",
                f"In {words}, how often a note is followed by one {{}}.",
                pairs(CHANGES, " and then one "),
            ),
            *each(
                f"{line}_value_{{}}",
                f"In {words}, the share of notes that last {{}} the usual time between attacks.",
                _LENGTHS,
            ),
        )
    ),
    *each("held_{}", "Share of all notes that are held for {} the usual time between attacks.", _LENGTHS),
    category="rhythm patterns",
)
def proportions(a: Analysis) -> Any:
    values = []
    for spacing in _spacings(a):
        change = spacing[1:] / spacing[:-1]
        lengths = _length_class(spacing, a.slices.pace)
        values += [shares(proportion_class(change), 9), pair_shares(change_class(change), 5), shares(lengths, 7)]
    return *values, shares(_length_class(np.maximum(a.score.duration, 1), a.slices.pace), 7)


@feature(
    *each("{}_unevenness", "How much one note's length differs from the next in {} (the nPVI).", _LINES, "0 to 200"),
    *each("{}_length_variety", "How much the lengths of notes vary in {}.", _LINES, "octaves of time"),
    *each("{}_rhythm_variety", "How many different rhythms of five notes there are in {}.", _LINES, "bits"),
    *each("{}_perpetual_motion", "Share of {} that runs on in equal notes for sixteen or more.", _LINES),
    *each("{}_longest_run", "The longest run of equal notes in {}, as a share of the piece.", _LINES),
    ("pace_contrast", "octaves of time", "How much the pace of the attacks changes from one section to another."),
    ("pace_growth", "octaves of time", "How much faster the attacks come in the second half than in the first."),
    ("melody_against_bass", "octaves of time", "How much faster the top line moves than the bass."),
    category="rhythm patterns",
)
def flow(a: Analysis) -> Any:
    rows = []
    for spacing in _spacings(a):
        change = change_class(spacing[1:] / spacing[:-1])
        starts, stops = true_runs(change == 2)
        runs = stops - starts
        rows.append(
            (
                200 * mean(np.abs(np.diff(spacing)) / (spacing[1:] + spacing[:-1])),
                spread(np.log2(spacing)),
                entropy(shares(np.unique(ngram_hashes(change, 4), return_inverse=True)[1], 1)),
                runs[runs >= 15].sum() / len(spacing),
                runs.max(initial=0) / len(spacing),
            )
        )
    pace = np.log2(a.slices.length)
    halves = section_means(pace, 2)
    return (
        np.array(rows).T.ravel(),
        spread(section_means(pace, 12)),
        halves[0] - halves[-1],
        np.log2(len(a.melody) / len(a.bass)),
    )

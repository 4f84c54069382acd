"""What sounds together: vertical intervals and kinds of chord."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean, shares
from stilo.descriptors.vocabulary import INTERVAL_CLASSES, INTERVALS

_KINDS: dict[str, tuple[str, list[tuple[int, ...]]]] = {
    "single": ("a single note or bare octaves", [(0,)]),
    "fifth": ("a bare fifth or fourth", [(0, 7)]),
    "major_third": ("a bare major third or minor sixth", [(0, 4)]),
    "minor_third": ("a bare minor third or major sixth", [(0, 3)]),
    "second": ("a bare second or seventh", [(0, 1), (0, 2)]),
    "tritone": ("a bare tritone", [(0, 6)]),
    "major": ("a major triad", [(0, 4, 7)]),
    "minor": ("a minor triad", [(0, 3, 7)]),
    "diminished": ("a diminished triad", [(0, 3, 6)]),
    "augmented": ("an augmented triad", [(0, 4, 8)]),
    "suspended": ("a chord of fourths, as in a 4-3 suspension", [(0, 5, 7)]),
    "dominant7": ("a full dominant seventh", [(0, 4, 7, 10)]),
    "shell7": ("a dominant seventh without its fifth", [(0, 4, 10)]),
    "open7": ("a seventh chord without its third", [(0, 7, 10), (0, 7, 11)]),
    "minor7": ("a minor seventh chord", [(0, 3, 7, 10), (0, 3, 10)]),
    "major7": ("a major seventh chord", [(0, 4, 7, 11), (0, 4, 11)]),
    "half_diminished7": ("a half-diminished seventh", [(0, 3, 6, 10), (0, 6, 10)]),
    "diminished7": ("a diminished seventh", [(0, 3, 6, 9)]),
    "french": ("a French sixth or whole-tone chord", [(0, 4, 6, 10), (0, 4, 8, 10), (0, 2, 4, 6), (0, 2, 4, 6, 8)]),
    "ninth": ("a dominant ninth", [(0, 2, 4, 7, 10), (0, 1, 4, 7, 10), (0, 1, 4, 10)]),
    "added": ("a triad with an added second or fourth", [(0, 2, 4, 7), (0, 2, 3, 7), (0, 4, 5, 7), (0, 3, 5, 7)]),
    "other3": ("any other three notes", []),
    "other4": ("any other four notes", []),
    "dense": ("any other five or more notes", []),
}  # fmt: skip


def _kind_of_every_set() -> Any:
    table = len(_KINDS) - 3 + np.clip(np.bitwise_count(np.arange(4096)).astype(int) - 3, 0, 2)
    for kind, (_, shapes) in enumerate(_KINDS.values()):
        for shape in shapes:
            table[(1 << (np.array(shape) + np.arange(12)[:, None]) % 12).sum(axis=1)] = kind
    return table


_KIND_OF_SET = _kind_of_every_set()


@feature(
    *each("sounding_{}", "Share of the time in which the notes form {}.", [(k, v[0]) for k, v in _KINDS.items()]),
    ("pitch_classes_at_once", "pitch classes", "How many different notes sound at once, octaves aside."),
    ("sonority_variety", "share", "How many different kinds of chord occur, out of all those named here."),
    category="sonority",
)
def kinds(a: Analysis) -> Any:
    sets, weight = a.slices.pitch_class_set, a.slices.weight
    found = shares(_KIND_OF_SET[sets], len(_KINDS), weight)
    return found, mean(np.bitwise_count(sets).astype(float), weight), mean(found > 0.005)


@feature(
    *each("above_bass_{}", "Share of the upper notes that stand {} above the bass, octaves aside.", INTERVAL_CLASSES),
    *each("outer_voices_{}", "Share of the time in which the outer voices are {} apart, octaves aside.",
          INTERVAL_CLASSES),
    *each("top_gap_{}", "Share of the time in which the two highest notes are {} apart.", INTERVALS[1:]),
    *each("bottom_gap_{}", "Share of the time in which the two lowest notes are {} apart.", INTERVALS[1:]),
    *each("struck_gap_{}", "Share of the neighbouring notes in a struck chord that are {} apart.", INTERVALS[1:]),
    category="sonority",
)  # fmt: skip
def vertical_intervals(a: Analysis) -> Any:
    slices = a.slices
    index, pitch = slices.members
    upper, several = pitch > slices.bass[index], slices.size > 1
    weight, ends = slices.weight[several], np.cumsum(slices.size)[several]
    starts = ends - slices.size[several]
    gaps = pitch[ends - 1] - pitch[ends - 2], pitch[starts + 1] - pitch[starts]
    struck = np.diff(a.score.midi)[np.diff(a.score.onset) == 0]
    return (
        shares((pitch - slices.bass[index])[upper] % 12, 12, slices.weight[index[upper]]),
        shares((slices.top - slices.bass)[several] % 12, 12, weight),
        *(shares(np.minimum(gap, 13) - 1, 13, weight) for gap in gaps),
        shares(np.clip(struck, 1, 13) - 1, 13),
    )

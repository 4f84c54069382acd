"""How a piece is divided: into sections with full stops, as a mass is, and into even phrases, as a dance is."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean, spread
from stilo.sequences import autocorrelation, longest_run, moving_mean

_HALT, _HALT_NEARBY = 5, 3.5
"""A full stop lasts so many times as long as the piece's usual attack, and as those around it."""
_SHORTEST = 12
"""Attacks in a section."""
_SECTION_TRAITS = [("pace", "pace"), ("homorhythm", "how far the voices move together"), ("repeats", "repeated notes")]


@feature(
    ("sections", "sections", "How many sections come to a full stop, with all voices on a long chord."),
    *each("in_{}_sections", "Full stops divide the piece into {} sections.", [(2, "two"), (3, "three")], "yes/no"),
    *each("{}_section", "How long the {} section is.", [(n, n) for n in ("shortest", "usual", "longest")], "attacks"),
    *each("{}_section_share", "Share of the piece that its {} section takes.", [("first", "first"), ("last", "last")]),
    ("reduced_sections", "share", "Share of the piece that is in sections with fewer voices than the fullest has."),
    ("sections_open_alone", "share", "Share of the sections that open with one voice."),
    ("sections_open_full", "share", "Share of the sections that open with all their voices."),
    ("sections_end_bare", "share", "Share of the sections that end on a bare fifth or octave."),
    ("sections_end_on_final", "share", "Share of the earlier sections that end on the bass note of the last."),
    *each("sections_differ_in_{}", "How much the sections differ in {}.", _SECTION_TRAITS, "0 to 1"),
    ("duets", "share", "Share of the piece that is in long passages of one or two voices."),
    ("longest_duet", "attacks", "How long the longest passage of one or two voices is."),
    category="divisions",
)
def stopped_sections(a: Analysis) -> Any:
    slices, count = a.slices, len(a.slices)
    if count < 2 * _SHORTEST:
        return np.full((1, 18), np.nan)
    slowness = np.log(slices.length / slices.pace)
    halts = (slowness >= np.log(_HALT) - 1e-9) & (slowness - moving_mean(slowness, _SHORTEST) >= np.log(_HALT_NEARBY))
    ends = np.flatnonzero(halts[_SHORTEST:-_SHORTEST]) + _SHORTEST + 1
    starts = np.append(0, ends[np.diff(ends, append=2 * count) > _SHORTEST])
    sizes = np.diff(starts, append=count)
    last = starts + sizes - 1
    voices = np.array([np.sort(size)[len(size) * 19 // 20] for size in np.split(slices.size, starts[1:])])
    opening = slices.size[starts[:, None] + np.arange(3)].mean(axis=1)
    repeats = np.append(np.diff(a.score.midi[slices.last_note]) == 0, False)
    traits = np.column_stack((slowness, (slices.struck == slices.size) & (slices.size > 2), repeats))
    differences = np.tanh(np.ptp(np.add.reduceat(traits, starts) / sizes[:, None], axis=0))
    thin = moving_mean(slices.size, 16) < 2.3
    return (
        [len(sizes), len(sizes) == 2, len(sizes) == 3, sizes.min(), np.median(sizes), sizes.max()],
        sizes[[0, -1]] / count,
        [mean(voices < voices.max(), sizes), mean(opening < 1.5), mean(opening > voices - 0.7)],
        mean(np.bitwise_count(slices.pitch_class_set[last]) <= 2),
        mean((slices.bass[last[:-1]] - slices.bass[-1]) % 12 == 0),
        differences if len(sizes) > 1 else np.full(len(differences), np.nan),
        mean(thin),
        longest_run(thin),
    )


_BARS = [(2, "two"), (4, "four"), (8, "eight")]
_SIGNS = [("melody", "the number of the top line's notes"), ("attacks", "the number of attacks"),
          ("long_notes", "the top line's longest note")]  # fmt: skip


@feature(
    *each("bars_in_{}s", "The number of bars, without an upbeat, is a multiple of {}.", _BARS, "yes/no"),
    *(
        entry
        for name, words in _SIGNS
        for entry in (
            *each(
                f"{name}_every_{{}}_bars", f"How clearly {words} in a bar repeats every {{}} bars.", _BARS, "contrast"
            ),
            (f"{name}_in_fourth_bar", "deviations", f"How far {words} stands out in every fourth bar of the first 32."),
        )
    ),
    category="divisions",
    needs_meter=True,
)
def even_phrases(a: Analysis) -> Any:
    assert a.places is not None
    bar = a.places.sounding_bar + a.places.counted[0]
    tune, count = a.melody, int(bar[-1])
    if count < 8:
        return np.full((1, 15), np.nan)
    longest = np.zeros(count + 1)
    np.maximum.at(longest, bar[tune.slice], tune.spacing / a.slices.pace)
    values = [[count % bars == 0 for bars, _ in _BARS]]
    for sign in np.log1p([np.bincount(bar[tune.slice], minlength=count + 1), np.bincount(bar), longest])[:, 1:]:
        alike = autocorrelation(sign, 9)
        values.append([alike[bars] - (alike[bars - 1] + alike[bars + 1]) / 2 for bars, _ in _BARS])
        values.append([(sign[3:32:4].mean() - sign.mean()) / (spread(sign) + 0.05)])
    return values

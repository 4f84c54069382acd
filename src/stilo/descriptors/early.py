"""What scholars of music before 1600 count: mensurations, the voices of a cadence, and the intervals between voices."""

import re
from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean, ratio, shares
from stilo.piece import Array

_MENSURATIONS = {
    "perfect_tempus": (r"O.*", "perfect tempus, with any sign of the circle"),
    "major_prolation": (r".*\..*", "major prolation"),
    "diminution": (r"[OC].*(\||(?<![\d/])2$).*", "diminution, shown by a stroke or a 2"),
    "sesquialtera": (r".*3(/2)?", "a triple proportion, such as sesquialtera"),
    "circle": (r"O", "the plain circle"),
    "cut_circle": (r"O\|", "the cut circle"),
    "circle_2": (r"O2", "the sign O2"),
    "semicircle": (r"C", "the plain semicircle"),
    "cut_semicircle": (r"C\|", "the cut semicircle"),
}
_PACES = [("circle", "the plain circle"), ("cut_semicircle", "the cut semicircle")]
_SIGNS = [
    *each("under_{}", "Share of the music that is in {}.", [(k, words) for k, (_, words) in _MENSURATIONS.items()]),
    *each("pace_under_{}", "How many notes a voice has in a bar, under {}.", _PACES, "notes"),
    ("opens_in_perfect_tempus", "share", "Share of the voices that begin in perfect tempus."),
    ("mensuration_signs", "signs", "How many different mensuration signs there are."),
    ("mensuration_changes", "changes", "How often any voice changes its mensuration."),
    ("mensuration_conflict", "share", "Share of the time in which the voices are in different mensurations."),
]


@feature(*_SIGNS, category="mensuration", as_written=True)
def mensuration(a: Analysis) -> Any:
    piece = a.piece
    if not piece.mensurations:
        return np.full(len(_SIGNS), np.nan)
    onsets, parts, written = map(np.array, zip(*piece.mensurations, strict=True))
    (starts, stretch), (signs, sign) = (np.unique(column, return_inverse=True) for column in (onsets, written))
    # By stretch and part, the latest entry; then its sign, or -1 before the first.
    latest = np.full((len(starts), len(piece.parts)), -1)
    latest[stretch, parts] = np.arange(len(onsets))
    held = np.append(sign, -1)[np.maximum.accumulate(latest)]
    ticks = np.diff(np.minimum(starts, piece.length), append=piece.length)
    under = {
        name: np.isin(held, np.flatnonzero([re.fullmatch(pattern, each) is not None for each in signs]))
        for name, (pattern, _) in _MENSURATIONS.items()
    }
    bars = np.diff(np.searchsorted(piece.bar_onsets, starts), append=len(piece.bar_onsets))
    notes = np.zeros((len(starts) + 1, len(piece.parts)))
    np.add.at(notes, (np.searchsorted(starts, piece.onset, side="right"), piece.part), 1)
    return (
        [ratio(ticks @ flags.sum(axis=1), ticks @ (held >= 0).sum(axis=1)) for flags in under.values()],
        [ratio(notes[1:][under[name]].sum(), bars @ (under[name] & (notes[1:] > 0)).sum(axis=1)) for name, _ in _PACES],
        mean(under["perfect_tempus"][0, held[0] >= 0]),
        len(signs),
        ((np.diff(held, axis=0) != 0) & (held[:-1] >= 0)).any(axis=1).sum(),
        mean(((held >= 0) & (held != held.max(axis=1, keepdims=True))).any(axis=1), ticks),
    )


@feature(
    ("clausulae_under_third", "share", "Share of the renaissance cadences with an under-third, as in Landini's."),
    ("clausulae_double_leading", "share", "Share of the renaissance cadences with a step up to the fifth as well."),
    ("clausulae_octave_leap", "share", "Share of the renaissance cadences in which a voice leaps up an octave."),
    ("clausulae_cantizans_on_top", "share", "Share of the renaissance cadences whose top voice rises to the final."),
    ("clausulae_tenorizans_on_top", "share", "Share of the renaissance cadences whose top voice falls to the final."),
    ("clausulae_with_third", "share", "Share of the renaissance cadences that arrive on a sonority with a third."),
    ("plagal_close", "yes/no", "The piece closes with a bass that falls a fourth."),
    category="clausula",
)
def voices_of_clausulae(a: Analysis) -> Any:
    found, slices, arrival = a.clausulae, a.slices, a.voices.arrival
    at, final = (column[found.type != "plagal"] for column in (found.slice, found.final))
    finals = np.full(len(slices), np.nan)
    finals[at] = final
    above, on_top = (a.score.midi - finals[slices.start]) % 12, a.score.midi == slices.top[slices.start]

    def share(notes: Array) -> float:
        return mean(np.isin(at, slices.start[notes]))

    return (
        share((above == 0) & (arrival == 3)),
        share((above == 7) & np.isin(arrival, (1, 2))),
        share((above == 7) & (arrival == 12)),
        share((above == 0) & on_top & np.isin(arrival, (1, 2, 3))),
        share((above == 0) & on_top & np.isin(arrival, (-1, -2))),
        mean(slices.chroma[at, (final + 3) % 12] + slices.chroma[at, (final + 4) % 12] > 0),
        "plagal" in found.type,
    )


_PITCHES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9}


@feature(
    *each("clausulae_to_{}", "Share of the renaissance cadences that fall on {}.", [(p, p.upper()) for p in _PITCHES]),
    category="clausula",
    absolute_pitch=True,
)
def pitches_of_clausulae(a: Analysis) -> Any:
    return shares(a.clausulae.final[a.clausulae.type != "plagal"], 12)[list(_PITCHES.values())]


_INTERVALS = {
    "octaves": ((0,), "an octave"),
    "thirds": ((3, 4), "a third"),
    "fourths": ((5,), "a fourth"),
    "fifths": ((7,), "a fifth"),
    "sixths": ((8, 9), "a sixth"),
    "dissonances": ((1, 2, 6, 10, 11), "a second, a tritone or a seventh"),
}


@feature(
    *each(
        "vertical_{}",
        "Share of the pairs of sounding notes, by time, that form {} or its compound.",
        [(name, words) for name, (_, words) in _INTERVALS.items()],
    ),
    category="vertical intervals",
)
def vertical_intervals(a: Analysis) -> Any:
    (index, pitch), time = a.slices.members, np.zeros(12)
    for apart in range(1, a.slices.size.max()):
        pair = np.flatnonzero(index[apart:] == index[:-apart])
        time += np.bincount((pitch[pair + apart] - pitch[pair]) % 12, a.slices.length[index[pair]], 12)
    return [ratio(time[list(semitones)].sum(), time.sum()) for semitones, _ in _INTERVALS.values()]

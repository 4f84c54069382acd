"""How many notes, how they are struck together, and the figures that they make."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature, pairs
from stilo.descriptors.statistics import in_runs, mean, pair_shares, section_means, shares, spread
from stilo.piece import Array
from stilo.sequences import moving_mean
from stilo.slices import Slices

_COUNTS = list(enumerate(("one", "two", "three", "four", "five", "six", "seven or more"), 1))
_ATTACKS = [
    ("top", "the top voice alone"), ("inner", "inner voices alone"), ("bass", "the bass alone"),
    ("upper", "several voices over a held bass"), ("lower", "several voices under a held top note"),
    ("outer", "both outer voices"), ("single", "an unaccompanied note"),
]  # fmt: skip


@feature(
    *each("sounding_notes_{}", "Share of the time in which this many notes sound: {}.", _COUNTS),
    *each("struck_notes_{}", "Share of the attacks that strike this many notes: {}.", _COUNTS),
    ("thickness", "notes", "How many notes sound at once, on average."),
    ("thickness_spread", "notes", "The standard deviation of the number of notes that sound at once."),
    ("thickness_full", "notes",
     "How many notes sound when the texture is full: the number of voices, in counterpoint."),
    ("thickness_steady", "share", "Share of the attacks after which as many notes sound as before."),
    ("thickness_contrast", "notes", "How much the thickness changes from one section to another."),
    ("full_texture", "share", "Share of the time in which the texture is full."),
    ("homorhythm", "share", "Share of the attacks at which two or more voices all move together."),
    ("overlapping_notes", "share", "Share of the notes that begin under a held note and outlast it."),
    ("octave_doubling", "share", "Share of the notes that are struck with the note an octave above."),
    ("beyond_two_hands", "share", "Share of the attacks after which two hands could not hold what sounds."),
    ("full_stops", "stops", "How often all voices halt together for long, as between sections."),
    ("general_rests", "share", "Share of the attacks that are followed by silence in all voices."),
    category="texture",
)  # fmt: skip
def density(a: Analysis) -> Any:
    slices, score = a.slices, a.score
    size, weight = slices.size, slices.weight
    full = np.sort(size)[int(0.95 * (len(size) - 1))]
    released = np.maximum.accumulate(score.end)[slices.last_note]
    leaving = np.bincount(slices.stop[slices.stop - slices.start > 1], minlength=len(slices) + 2)
    keys = slices.start * 256 + score.midi
    return (
        shares(np.minimum(size, 7) - 1, 7, weight),
        shares(np.minimum(slices.struck, 7) - 1, 7),
        mean(size, weight),
        spread(size),
        full,
        mean(np.diff(size) == 0),
        spread(section_means(size, 12)),
        mean(size >= full, weight),
        mean((slices.struck == size) & (size > 1)),
        mean((leaving[slices.start + 1] > 0) & (slices.stop - slices.start > 1)),
        mean(np.isin(keys + 12, keys)),
        mean(_beyond_two_hands(slices)),
        ((slices.length[:-1] >= 5 * moving_mean(slices.length, 12)[:-1]) & (size[:-1] > 1)).sum(),
        mean(released[:-1] < slices.onset[1:] - 0.25 * slices.length[:-1]),
    )


@feature(
    *each("attack_{}", "Share of the attacks that are made by {}.", _ATTACKS),
    *each("attacks_{}", "Share of the pairs of attacks that are made by {}.", pairs(_ATTACKS)),
    category="texture",
)
def attacks(a: Analysis) -> Any:
    slices, midi = a.slices, a.score.midi
    top, bass, alone = midi[slices.last_note] == slices.top, midi[slices.first_note] == slices.bass, slices.struck == 1
    kind = np.select([slices.size == 1, top & bass, top & alone, bass & alone, top, bass], [6, 5, 0, 2, 3, 4], 1)
    return shares(kind, 7), pair_shares(kind, 7)


def _beyond_two_hands(slices: Slices) -> Array:
    index, pitch = slices.members
    between = (pitch > slices.bass[index] + 14) & (pitch < slices.top[index] - 12)
    return np.bincount(index, between, len(slices)) > 0


@feature(
    *each(
        "figure_{}",
        "Share of the notes that belong to {}.",
        [
            ("scale_up", "a rising scale of five or more"), ("scale_down", "a falling scale of five or more"),
            ("long_scale", "a scale of more than an octave"), ("chromatic_scale", "a chromatic run"),
            ("arpeggio_up", "a rising arpeggio"), ("arpeggio_down", "a falling arpeggio"),
            ("broken_chords", "a long stretch of broken chords"), ("alberti", "an Alberti figure"),
            ("rocking", "a rocking or tremolo between two notes"), ("broken_octaves", "broken octaves"),
            ("drumming", "a note struck four times or more"), ("pivot", "a figure that keeps returning to one note"),
        ],
    ),
    ("repeated_chords", "share", "Share of the attacks that strike the same chord again."),
    ("melody_in_octaves", "share", "Share of the top line's notes that are doubled an octave below."),
    ("bass_in_octaves", "share", "Share of the bass notes that are doubled an octave above."),
    ("oom_pah", "share", "Share of the left hand's attacks in a bass-chord, bass-chord pattern."),
    ("oom_pah_pah", "share", "Share of the left hand's attacks in a bass-chord-chord pattern, as in a waltz."),
    *each("bass_every_{}", "Share of the deep bass notes that come {} attacks after the last.",
          enumerate(("one", "two", "three", "four", "five", "six", "seven", "eight or more"), 1)),
    category="figuration",
)  # fmt: skip
def figuration(a: Analysis) -> Any:
    slices, midi = a.slices, a.score.midi
    move = a.voices.arrival[a.voices.order]
    size, before, earlier = np.abs(move), np.roll(move, 1), np.roll(move, 2)
    step, skip = (size >= 1) & (size <= 2), (size >= 3) & (size <= 9)
    back = (move == -before) & (size > 0)
    figures = [
        in_runs(step & (move > 0), 4),
        in_runs(step & (move < 0), 4),
        in_runs(step & (move * before > 0), 7),
        in_runs((size == 1) & (move == before), 2),
        in_runs(skip & (move > 0), 3),
        in_runs(skip & (move < 0), 3),
        in_runs(size >= 3, 8),
        4 * mean(back & (move > 0) & (earlier > move) & (np.roll(move, -1) < -move) & (earlier >= 5)),
        in_runs(back, 3),
        in_runs(size == 12, 2),
        in_runs(size == 0, 3),
        mean(back & np.roll(back, 2) & ~np.roll(back, 1)),
    ]
    sound = np.add.reduceat(midi**3, slices.first_note)
    keys = slices.start * 256 + midi
    left = a.bass.slice
    low, thick = a.bass.midi, slices.struck[left] >= 2
    leap_up = np.append(np.diff(low) >= 5, False) & np.roll(thick, -1)
    return (
        figures,
        mean((sound[1:] == sound[:-1]) & (slices.struck[1:] > 1)),
        mean(np.isin(a.melody.slice * 256 + a.melody.midi - 12, keys)),
        mean(np.isin(left * 256 + low + 12, keys)),
        2 * mean(leap_up & np.roll(leap_up, -2)),
        3
        * mean(
            leap_up & (np.abs(np.roll(low, -1) - np.roll(low, -2)) <= 2) & (np.roll(low, -3) < np.roll(low, -2) - 2)
        ),
        shares(np.minimum(np.diff(np.flatnonzero(a.deep)), 8) - 1, 8),
    )

"""Figures that are kept up, and what they ask of the hands: what parts a study from a song without words."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import entropy, in_runs, mean
from stilo.piece import Array
from stilo.sequences import moving_mean, ngram_hashes, true_runs

_LAYERS = [("surface", "all voices together"), ("melody", "the top line"), ("bass", "the bass line")]
_LONGEST_FIGURE = 24


def _gestures(midi: Array, spacing: Array, struck: Array) -> Array:
    """Each move as its direction, whether it is a step, whether it is shorter or longer, and whether it is a chord."""
    move = np.diff(midi)
    contour = np.sign(move) * (1 + (np.abs(move) > 2)) + 2
    return (contour * 3 + np.sign(np.rint(np.diff(np.log2(spacing)) * 1.2)).astype(int) + 1) * 2 + (struck[1:] > 1)


def _kept_up(gestures: Array) -> list[float]:
    if len(gestures) < 2 * _LONGEST_FIGURE:
        return [np.nan] * 6
    _, figure, counts = np.unique(ngram_hashes(gestures, 4), return_inverse=True, return_counts=True)
    commonest = np.argsort(-counts, kind="stable")
    tenth = np.arange(len(figure)) * 10 // len(figure)
    lags = np.arange(2, _LONGEST_FIGURE + 1)
    windows = np.lib.stride_tricks.sliding_window_view(gestures, _LONGEST_FIGURE + 1)
    again = windows[:, lags] == windows[:, :1]
    return [
        counts[commonest[:4]].sum() / len(figure),
        entropy(counts / len(figure)) / np.log2(len(figure)),
        np.count_nonzero(np.bincount(tenth, figure == commonest[0])) / 10,
        mean(np.isin(figure[tenth > 0], figure[:12])),
        again.mean(axis=0).max(),
        mean(moving_mean(again, 8).max(axis=1) > 0.8),
    ]


@feature(
    *each("{}_main_figure", "Share of {} that is made of its four commonest figures.", _LAYERS),
    *each("{}_figure_variety", "How many different figures there are in {}, for its length.", _LAYERS, "0 to 1"),
    *each("{}_figure_throughout", "Share of the piece's tenths that have the commonest figure of {}.", _LAYERS),
    *each("{}_opening_figure", "Share of {} that takes up the figure with which it opens.", _LAYERS),
    *each("{}_one_pattern", "Share of {} that repeats one pattern of moves, kept up through the piece.", _LAYERS),
    *each("{}_patterned", "Share of {} that is in passages that keep up some pattern of moves.", _LAYERS),
    category="figuration",
)
def kept_up(a: Analysis) -> Any:
    slices = a.slices
    layers = [(a.score.midi[slices.last_note], slices.length, slices.struck)]
    layers += [(line.midi, line.spacing, slices.struck[line.slice]) for line in (a.melody, a.bass)]
    return np.array([_kept_up(_gestures(*layer)) for layer in layers]).T


_DOUBLE_NOTES = [("thirds", "thirds"), ("sixths", "sixths"), ("octaves", "octaves"), ("chords", "full chords")]
_HANDS = [("right", "the upper hand"), ("left", "the lower hand")]


@feature(
    *each("running_in_{}", "Share of the attacks that belong to an even run of {} on top.", _DOUBLE_NOTES),
    *each("{}_hand_busy", "Share of the attacks that {} takes part in.", _HANDS),
    *each("{}_hand_chords", "How many notes {} strikes at once, on average.", _HANDS, "notes"),
    *each("{}_hand_stretch", "Share of the attacks of {} that span an octave or more.", _HANDS),
    *each("{}_hand_travel", "How far {} moves from one attack to the next, on average.", _HANDS, "semitones"),
    *each("{}_hand_jumps", "Share of the moves of {} that span more than an octave.", _HANDS),
    *each("{}_hand_sweep", "The usual range that {} covers in eight attacks.", _HANDS, "semitones"),
    *each("{}_hand_even", "Share of the notes of {} that last as long as the one before.", _HANDS),
    ("hands_alternate", "share", "Share of the attacks at which one hand takes over from the other."),
    ("hands_in_octaves", "share", "Share of the attacks at which both hands move in bare octaves."),
    ("cross_rhythm", "share", "Share of the attacks that come from two against three, or the like."),
    ("flourishes", "share", "Share of the attacks that belong to runs much faster than the rest."),
    ("long_melody_notes", "share", "Share of the attacks that go on under a held note of the top line."),
    ("sweeps", "share", "Share of the attacks that belong to a run over two octaves or more in one direction."),
    category="figuration",
)
def technique(a: Analysis) -> Any:
    """The hands are parted at the average pitch of each passage."""
    slices, midi = a.slices, a.score.midi
    high, below = midi[slices.last_note], midi[np.maximum(slices.last_note - 1, slices.first_note)]
    gap, length = high - below, slices.length
    moving = np.append(False, (np.abs(np.diff(np.log(length))) < 0.2) & (np.diff(high) != 0))
    octave = np.isin(np.arange(len(slices)) * 256 + high - 12, slices.start * 256 + midi)
    doubles = [(gap == 3) | (gap == 4), (gap == 8) | (gap == 9), octave, slices.struck >= 4]
    upper = midi > moving_mean(midi - midi[0], 16) + midi[0]
    hands, plays = [], np.zeros((2, len(slices)), dtype=bool)
    for hand, notes in enumerate((np.flatnonzero(upper), np.flatnonzero(~upper))):
        at, first, count = np.unique(slices.start[notes], return_index=True, return_counts=True)
        low, top = midi[notes[first]], midi[notes[first + count - 1]]
        outer = low if hand else top
        moves, plays[hand, at] = np.abs(np.diff(outer)), True
        eights = outer[: len(outer) // 8 * 8].reshape(-1, 8)
        even = np.abs(np.diff(np.log(np.diff(slices.onset[at])))) < 0.2
        hands.append(
            (mean(plays[hand]), mean(count), mean(top - low >= 12), mean(moves), mean(moves > 12),
             mean(np.ptp(eights, axis=1)), mean(even))
        )  # fmt: skip
    alone = plays[0].astype(int) - plays[1]
    bare = (np.bitwise_count(slices.pitch_class_set) == 1) & (slices.struck > 1)
    starts, stops = np.concatenate([true_runs(sign * np.diff(high) > 0) for sign in (1, -1)], axis=1)
    return (
        [in_runs(double & moving, 4) for double in doubles],
        np.array(hands).T.ravel(),
        mean(alone[1:] * alone[:-1] < 0),
        mean(bare & moving),
        mean((length[:-3] == 2 * length[1:-2]) & (length[1:-2] == length[2:-1]) & (length[3:] == length[:-3])
             & (alone[1:-2] * alone[2:-1] < 0)),
        in_runs(length < 0.55 * slices.pace, 8),
        mean(high < slices.top),
        (stops - starts)[np.abs(high[stops] - high[starts]) >= 24].sum() / len(slices),
    )  # fmt: skip

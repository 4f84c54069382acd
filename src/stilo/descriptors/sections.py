"""The plan of a piece: how its sections differ, which comes back, and in what keys they stand."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import correlation, sections
from stilo.descriptors.vocabulary import FIFTHS
from stilo.piece import Array
from stilo.sequences import longest_run, ngram_hashes, run_starts

_SECTIONS = 20


def _textures(a: Analysis) -> Array:
    """A row for each twentieth of the piece: its pace, thickness, height, depth, and how its top moves."""
    slices = a.slices
    high = a.score.midi[slices.last_note]
    moves, pace = np.abs(np.diff(high, prepend=high[0])), np.log2(slices.length / slices.pace)
    columns = (
        pace,
        np.log2(slices.struck),
        (slices.top - slices.top[0]) / 12,
        (slices.bass - slices.top[0]) / 12,
        np.log2(1 + moves),
        np.abs(np.diff(pace, prepend=pace[0])).clip(0, 2),
    )
    starts = run_starts(sections(len(slices), _SECTIONS))
    return np.add.reduceat(np.column_stack(columns), starts) / np.diff(starts, append=len(slices))[:, None]


@feature(
    ("texture_changes", "0 to 1", "How much the texture differs from one twentieth of the piece to the next."),
    ("texture_range", "0 to 1", "How much the texture differs between any two twentieths of the piece."),
    ("texture_steadiness", "0 to 1", "How much the texture of half of the piece differs from the most usual one."),
    ("texture_blocks", "0 to 1", "How far the texture changes in long blocks, as from one variation to the next."),
    *each("texture_away_in_{}", "How much the texture of the {} differs from that of the opening.", FIFTHS, "0 to 1"),
    *each("pace_in_{}", "How much slower the attacks of the {} come than usual.", FIFTHS, "octaves of time"),
    *each("thickness_in_{}", "How many times the usual number of notes is struck at once in the {}.", FIFTHS, "times"),
    ("solo_and_tutti", "correlation", "How far thin, quick passages take turns with full, slower ones."),
    ("bass_comes_and_goes", "semitones", "How much the depth of the bass changes from one section to another."),
    category="plan",
)
def texture_plan(a: Analysis) -> Any:
    if len(a.slices) < 2 * _SECTIONS:
        return np.full((1, 21), np.nan)
    rows = _textures(a)
    apart = np.tanh(np.abs(rows[:, None] - rows).mean(axis=2))
    next_door, fifths = apart.diagonal(1).mean(), rows.reshape(5, -1, rows.shape[1]).mean(axis=1)
    return (
        [next_door, apart.mean(), np.median(apart, axis=1).min(), max(1 - next_door / (apart.mean() + 1e-6), 0)],
        apart[:2].mean(axis=0).reshape(5, -1).mean(axis=1),
        fifths[:, 0],
        np.exp2(fifths[:, 1] - fifths[:, 1].mean()),
        correlation(rows[:, 0], rows[:, 1]),
        12 * rows[:, 3].std(),
    )


_KEYS = [
    (f"{key}_in_{fifth}", f"the {place} that is in the {key}")
    for fifth, place in FIFTHS
    for key in ("dominant", "subdominant", "relative", "parallel")
]
_RETURNS = [
    (f"{later}_from_{earlier}", f"the {here} that brings back music first heard in the {there}")
    for number, (later, here) in enumerate(FIFTHS)
    for earlier, there in FIFTHS[:number]
]


@feature(
    *each("time_in_{}", "Share of {} key.", _KEYS),
    *each("music_in_{}", "Share of {}.", _RETURNS),
    *each("moved_in_{}", "Share of the {} that brings back music of an earlier fifth in another key.", FIFTHS[1:]),
    ("longest_return", "share", "The longest passage that comes back note for note, as a share of the piece."),
    ("longest_return_moved", "share", "The longest passage that comes back in another key, as a share of the piece."),
    ("meter_changes", "times", "How often the number of beats in a bar changes, for four bars or more."),
    category="plan",
)
def key_plan(a: Analysis) -> Any:
    slices, keys, minor = a.slices, a.local_keys, a.key_number >= 12
    away, same_mode = (keys - a.key_number) % 12, (keys >= 12) == minor
    related = [away == 7, away == 5, (away == (3 if minor else 9)) & ~same_mode, (away == 0) & ~same_mode]
    fifth = sections(len(slices), 5)
    sizes = np.maximum(np.bincount(fifth, minlength=5), 1)
    visits = np.bincount(fifth * 5 + np.select(related, range(4), 4), minlength=25).reshape(5, 5) / sizes[:, None]

    high = a.score.midi[slices.last_note]
    _, first, which = np.unique(ngram_hashes(np.diff(high), 9), return_index=True, return_inverse=True)
    source, here = first[which], np.arange(len(which))
    far = here - source > len(slices) / 10
    same, moved = far & (high[source] == high[here]), far & ((high[source] - high[here]) % 12 != 0)
    returns = np.bincount(fifth[here] * 5 + fifth[source], same, 25).reshape(5, 5) / sizes[:, None]
    lasting = np.zeros(0)
    if a.places is not None:
        beats = a.places.beats[run_starts(a.places.bar)]
        lasting = beats[run_starts(beats)][np.diff(run_starts(beats), append=len(beats)) >= 4]
    return (
        visits[:, :4].ravel(),
        returns[np.tril_indices(5, -1)],
        (np.bincount(fifth[here], moved & (fifth[source] < fifth[here]), 5) / sizes)[1:],
        [longest_run(flags) / len(slices) for flags in (same, moved)],
        np.count_nonzero(np.diff(lasting)),
    )

"""How the notes are shared among the players: a soloist against a tutti, a voice over chords, equal lines."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import correlation, entropy, mean, ratio, shares
from stilo.piece import Array

_STRETCH = 12
"""Attacks. A part that strikes no note in so many is resting."""
MOST_PARTS = 48
_SINGABLE, _LOWEST_SUNG, _HIGHEST_SUNG = 24, 38, 84

_LINES = [("highest", "the highest part that plays a single line"), ("busiest", "the part with the most attacks")]
_OF_A_PART = [
    *each("{}_part_pitch", "The average pitch of {}; middle C is 60.", _LINES, "MIDI number"),
    *each("{}_part_range", "The range of {}.", _LINES, "semitones"),
    *each("{}_part_activity", "Share of all attacks in which {} strikes a note.", _LINES),
    *each("{}_part_alone", "Share of all attacks that are made only by {}.", _LINES),
    *each("{}_part_on_top", "Share of the top line's notes that belong to {}.", _LINES),
    *each("{}_part_rests", "Share of the piece in which {} has a long rest.", _LINES),
    *each("{}_part_waits", "Share of the piece that has passed when {} enters.", _LINES),
    *each("{}_part_leaves", "Share of the piece that is left when {} has its last note.", _LINES),
    *each("{}_part_steps", "Share of the moves of {} that are steps.", _LINES),
    *each("{}_part_repeats", "Share of the moves of {} that repeat a note.", _LINES),
    *each("{}_part_wide_leaps", "Share of the moves of {} that span more than a sixth.", _LINES),
    *each("{}_part_against_rest", "How far the others fall silent when {} is busy, as for a soloist.", _LINES,
          "correlation"),
]  # fmt: skip


@feature(
    ("parts", "parts", "How many parts play."),
    ("single_line_parts", "parts", "How many parts play one note at a time."),
    ("singable_parts", "parts", "How many parts play one note at a time, within the range of a singer."),
    ("chordal_parts", "parts", "How many parts play chords, as a keyboard does."),
    ("notes_in_single_lines", "share", "Share of the notes that are in parts that play one note at a time."),
    ("notes_in_singable_parts", "share", "Share of the notes that are in parts that could be sung."),
    ("widest_part", "semitones", "The widest range of any part."),
    ("usual_part_range", "semitones", "The median range of the parts."),
    ("parts_at_once", "parts", "How many parts play in a short stretch, on average."),
    ("tutti", "share", "Share of the piece in which nearly all parts play."),
    ("few_parts_play", "share", "Share of the piece in which at most half of the parts play."),
    ("parts_change", "share", "Share of the parts that come in or drop out from one short stretch to the next."),
    ("parts_equal", "share", "The attacks of the median part, as a share of those of the busiest."),
    ("parts_doubled", "share", "Share of the parts' notes that another part plays too, in unison or octaves."),
    ("parts_strike_together", "share", "Share of the parts that strike a note at an attack, on average."),
    ("top_line_shared", "bits", "How evenly the parts take turns at the top."),
    ("bass_line_shared", "bits", "How evenly the parts take turns at the bottom."),
    *_OF_A_PART,
    category="parts",
    as_written=True,
    absolute_pitch=True,
)
def parts(a: Analysis) -> Any:
    """A file with one part may well hold many, so it has none of these."""
    slices, midi = a.slices, a.score.midi
    _, part, notes = np.unique(a.score.part, return_inverse=True, return_counts=True)
    if not 1 < (count := len(notes)) <= MOST_PARTS:
        return np.full((1, 17 + len(_OF_A_PART)), np.nan)
    tops = np.full((count, len(slices)), -1, dtype=np.int16)
    tops[part, slices.start] = midi
    strikes = tops >= 0
    attacks, pitch = strikes.sum(axis=1), np.bincount(part, midi) / notes
    overlaid = np.bincount(part, slices.total(part, count)[slices.start, part] > 1) / notes
    highest, lowest = tops.max(axis=1), np.where(strikes, tops, 127).min(axis=1)
    single = overlaid < 0.25
    singable = single & (highest - lowest <= _SINGABLE) & (lowest >= _LOWEST_SUNG) & (highest <= _HIGHEST_SUNG)
    busy = np.add.reduceat(strikes, np.arange(0, max(len(slices) - _STRETCH // 2, 1), _STRETCH), axis=1, dtype=int)
    playing, striking = busy > 0, strikes.sum(axis=0)
    top, bottom = part[slices.last_note[a.melody.slice]], part[slices.first_note[a.bass.slice]]
    classes = len(np.unique((np.arange(len(slices)) * 12 + tops % 12)[strikes]))

    def described(one: int) -> Array:
        at = np.flatnonzero(strikes[one])
        moves = np.abs(np.diff(tops[one, at]))
        return np.array(
            (
                pitch[one],
                highest[one] - lowest[one],
                len(at) / len(slices),
                (striking[at] == 1).sum() / len(slices),
                mean(top == one),
                mean(~playing[one]),
                at[0] / len(slices),
                1 - (at[-1] + 1) / len(slices),
                mean((moves > 0) & (moves <= 2)),
                mean(moves == 0),
                mean(moves > 9),
                -correlation(busy[one], busy.sum(axis=0) - busy[one]),
            )
        )

    leading = np.where(single & (attacks >= 0.1 * attacks.max()), pitch, -1)
    line = described(int(leading.argmax())) if leading.max() >= 0 else np.full(len(_OF_A_PART) // 2, np.nan)
    return (
        [count, single.sum(), singable.sum(), (overlaid > 0.5).sum(), mean(single[part]), mean(singable[part])],
        (highest - lowest).max(),
        np.median(highest - lowest),
        playing.sum(axis=0).mean(),
        mean(playing.mean(axis=0) >= 0.8),
        mean(playing.mean(axis=0) <= 0.5),
        ratio(np.diff(playing).sum(), count * (playing.shape[1] - 1)),
        np.median(attacks) / attacks.max(),
        1 - classes / attacks.sum(),
        strikes.mean(),
        entropy(shares(top, count)),
        entropy(shares(bottom, count)),
        np.column_stack((line, described(int(attacks.argmax())))).ravel(),
    )

"""From the notes that are written to those that sound, by rules that hold in every notation.

A table has a row per note: onset, duration, MIDI number, place on the line of fifths, part and flags. A grace note
is listed, with no duration, only if it is tied on.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from stilo.instruments import UNPITCHED
from stilo.piece import Array, Part

TIE_IN, TIE_OUT, TIE_ACROSS_GAP, PERCUSSION_CLEF, TABLATURE, DRUM = 1, 2, 4, 8, 16, 32
TIES = TIE_IN | TIE_OUT
RAISED, LOWERED = 64, 128
"""By an editor's accidental."""

_OSSIA = re.compile(r"\W*ossia", re.IGNORECASE)
_DOUBLED = 0.8
"""The share of its notes that a tablature has in common with the staff that it doubles."""


def ficta(fifths: int, sharps: int) -> int:
    """The flag of a note with an editor's accidental, where the key signature has so many sharps."""
    unaltered = (fifths - sharps + 1) % 7 + sharps - 1
    return RAISED if fifths > unaltered else LOWERED if fifths < unaltered else 0


def without_alternatives(table: Array, parts: Sequence[Part]) -> tuple[Array, dict[int, Part]]:
    """Without ossias and any tablature that doubles a staff. Also gives the parts that stay, by their old index.

    A part has no staves if its reader found them all to be alternatives.
    """
    kept = {index: part for index, part in enumerate(parts) if part.staves and not _OSSIA.match(part.name)}
    kept = kept if kept and len(table) else dict(enumerate(parts))
    fretted = table[:, 5] & TABLATURE > 0
    silent = ~np.isin(table[:, 4], list(kept))
    for index in np.unique(table[fretted & ~silent, 4]).tolist():
        own = table[:, 4] == index
        # A bass guitar may well double a guitar, but only one instrument is written twice.
        alike = [n for n, other in enumerate(parts) if len({other.instruments, parts[index].instruments} - {()}) < 2]
        if _doubles_a_staff(table[own & fretted], table[~fretted & np.isin(table[:, 4], alike)]):
            silent |= own & fretted
            kept[index] = replace(kept[index], staves=max(kept[index].staves - 1, 1))
            if silent[own].all():
                del kept[index]
    if silent.any() or len(kept) < len(parts):
        table = table[~silent]
        table[:, 4] = np.searchsorted(list(kept), table[:, 4])
    return table, kept


def _doubles_a_staff(tablature: Array, staves: Array) -> bool:
    """Octaves do not count, since a guitar's staff is often left an octave above its sound."""

    def attacks(rows: Array) -> Array:
        return np.unique((12 * rows[:, 0] + rows[:, 2] % 12)[rows[:, 5] & TIE_IN == 0])

    fretted = attacks(tablature)
    for part in np.unique(staves[:, 4]):
        written = attacks(staves[staves[:, 4] == part])
        # Another part is doubled only if it has little else.
        size = len(fretted) if part == tablature[0, 4] else max(len(fretted), len(written))
        if len(np.intersect1d(fretted, written, assume_unique=True)) >= _DOUBLED * max(size, 1):
            return True
    return False


def strokes(table: Array, parts: Sequence[Part]) -> Array:
    """Which notes only place a stroke on the staff. A timpanist under a percussion clef still plays pitches."""
    pitched, unpitched = (
        np.array([any((code in UNPITCHED) == kind for code in part.instruments) for part in parts], dtype=bool)
        for kind in (False, True)
    )
    part = table[:, 4]
    placed = np.where(table[:, 5] & PERCUSSION_CLEF > 0, (unpitched | ~pitched)[part], (unpitched & ~pitched)[part])
    return placed | (table[:, 5] & DRUM > 0)


def merge_ties(table: Array, bars: list[int], later_endings: set[int]) -> Array:
    """Lengthen each tied note by its continuations.

    A later ending does not follow the bar that is written before it, so no tie leads from one to the other.
    """
    if later_endings:
        table[np.isin(table[:, 0], list(later_endings)), 5] &= ~TIE_IN
    # One end of a tie is enough, if a note of the same part and pitch leads up to it.
    closing = table[table[:, 5] & TIE_IN > 0]
    wanted = set(map(tuple, closing[:, [0, 2, 4]].tolist()))
    opening = table[table[:, 5] & TIE_OUT > 0]
    wanted -= set(zip((opening[:, 0] + opening[:, 1]).tolist(), *opening[:, [2, 4]].T.tolist(), strict=True))
    ends = table[:, 0] + table[:, 1]
    for row in np.flatnonzero(np.isin(ends, [onset for onset, _, _ in wanted])).tolist():
        if (ends[row], table[row, 2], table[row, 4]) in wanted:
            table[row, 5] |= TIE_OUT

    tied = np.flatnonzero(table[:, 5] & TIES)
    tied = tied[np.argsort(table[tied, 0], kind="stable")]
    keep = np.ones(len(table), dtype=bool)
    # By pitch, the ties that are still open: the first note, its part, where it ends, and how far it may reach.
    waiting: dict[int, list[tuple[int, int, int, float]]] = {}
    for row, (onset, duration, midi, _, part, tie) in zip(tied.tolist(), table[tied].tolist(), strict=True):
        head, end = row, onset + duration
        waiting[midi] = still = [entry for entry in waiting.get(midi, [])[-64:] if entry[3] >= onset]
        # A tie may cross to another staff, or a gap as in an arpeggio, but one that does neither comes first.
        options = [entry for entry in still if entry[2] == onset or (entry[2] < onset and entry[1] == part)]
        if tie & TIE_IN and options:
            still.remove(chosen := min(options, key=lambda entry: (entry[2] != onset, entry[1] != part)))
            head, keep[row] = chosen[0], False
            table[head, 1] = end - table[head, 0]
        if tie & TIE_OUT:
            following = bisect(bars, onset)
            bar_end = bars[following] if following < len(bars) else np.inf if bars else end
            still.append((head, part, end, np.inf if tie & TIE_ACROSS_GAP else max(end, bar_end)))
    return table[keep & (table[:, 1] > 0)]

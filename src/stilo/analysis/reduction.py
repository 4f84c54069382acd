"""Taking out what depends on how a piece was written down, rather than on the piece."""

from dataclasses import replace

import numpy as np

from stilo.analysis.voices import Voices
from stilo.piece import Piece
from stilo.sequences import true_runs
from stilo.slices import Slices


def without_unisons(piece: Piece) -> Piece:
    """One note, the longest, wherever parts strike the same pitch together. A keyboard could not play two."""
    return piece.select(np.append((np.diff(piece.onset) != 0) | (np.diff(piece.midi) != 0), True))


def without_trills(slices: Slices, beat: float) -> Slices:
    """One note for each trill or mordent: a score has a sign where MIDI has every note."""
    piece = slices.piece
    if not (quick := piece.duration <= beat / 4.4).any():
        return slices
    voices = Voices.by_nearness(slices)
    line = voices.order
    quick = quick[line]
    turning = quick & np.roll(quick, 1) & (np.abs(voices.arrival[line]) <= 2) & (voices.arrival[line] != 0)
    turning &= voices.arrival[line] == -voices.departure[line]
    starts, stops = true_runs(turning)
    # A single turn within a run is part of the run.
    alone = (stops - starts > 1) | ~np.roll(quick, 2)[starts]
    starts, stops = starts[alone], stops[alone]
    if not len(starts):
        return slices
    duration = piece.duration.copy()
    duration[line[starts - 1]] = piece.end[line[stops]] - piece.onset[line[starts - 1]]
    inside = np.cumsum(np.bincount(starts, minlength=len(line) + 1) - np.bincount(stops + 1, minlength=len(line) + 1))
    keep = np.ones(len(piece), dtype=bool)
    keep[line[inside[:-1] > 0]] = False
    return Slices.of(replace(piece.select(keep), duration=duration[keep]))


def without_grace_notes(slices: Slices, beat: float) -> Slices:
    """Drop the notes that flit by just before an attack. Any that are held belong to that attack."""
    fleeting = (slices.length <= beat / 7) & (slices.length < 0.4 * slices.pace)
    fleeting[-1] = False
    if not fleeting.any():
        return slices
    piece, (starts, stops) = slices.piece, true_runs(fleeting)
    goal = np.arange(len(slices))
    for offset in range(3):  # A longer run is a flourish that the score writes out too.
        short = (stops - starts <= 3) & (starts + offset < stops)
        goal[starts[short] + offset] = stops[short]
    onset = slices.onset[goal[slices.start]]
    duration = piece.end - onset
    keep = (onset == piece.onset) | (duration > beat / 7)
    return Slices.of(without_unisons(replace(piece.select(keep), onset=onset[keep], duration=duration[keep])))

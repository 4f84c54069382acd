"""From MIDI to what a score would say: chords struck together, note values, beats and bars."""

from dataclasses import dataclass, replace

import numpy as np

from stilo.piece import Array, Meter, Piece
from stilo.sequences import moving_mean, run_starts
from stilo.slices import Slices
from stilo.transcription.accents import accent_strengths
from stilo.transcription.barring import with_bars
from stilo.transcription.beats import beats_at
from stilo.transcription.quantisation import RESOLUTION, group_chords, note_values, snap


@dataclass(frozen=True)
class Transcription:
    score: Piece
    source: Array
    """For each note of the score, its index in the original piece."""
    performed: bool
    """Whether the beat had to be found by ear, because the file's own grid says nothing."""


def transcribe(piece: Piece) -> Transcription:
    if piece.notated:
        return Transcription(piece, np.arange(len(piece)), performed=False)
    offset = _grid_offset(np.unique(piece.onset) / piece.resolution)
    if offset is None:
        onset, end = _by_ear(piece)
        frame = replace(piece, meters=(), bar_onsets=piece.bar_onsets[:0], bar_numbers=piece.bar_numbers[:0])
    else:
        onset, end = _by_grid(piece, offset)
        frame = replace(
            piece,
            meters=tuple(Meter(m.onset * RESOLUTION // piece.resolution, *m[1:]) for m in piece.meters),
            bar_onsets=piece.bar_onsets * RESOLUTION // piece.resolution,
        )
    duration = note_values(onset, end, slack=0.35 if offset is not None else 0.6)
    source = np.lexsort((piece.part, duration, piece.midi, onset))
    length = int((onset + duration).max())
    score = replace(
        frame,
        onset=onset,
        duration=duration,
        resolution=RESOLUTION,
        length=length,
        tempos=(),
        lyrics=(),
        pedal=onset[:0],
        notated=True,
    )
    return Transcription(with_bars(score, steady=offset is not None), source, performed=offset is None)


def _grid_offset(quarters: Array) -> float | None:
    """How far the attacks lag behind the file's grid, or None if they ignore it."""
    parts = np.array([1, 2, 3, 4, 6, 8, 12])
    quarters = quarters[np.diff(quarters, prepend=-1) > 0.05]  # The notes of a chord are one piece of evidence.
    resultant = np.exp(2j * np.pi * parts[:, None] * quarters).mean(axis=1)
    best = int(np.abs(resultant).argmax())
    if abs(resultant[best]) < min(0.25 + 2 / np.sqrt(len(quarters)), 0.9):
        return None
    lag = float(np.angle(resultant[best]) / (2 * np.pi * parts[best]))
    exact = np.mean(np.abs(quarters * 24 - np.rint(quarters * 24)) < 0.01) > 0.5
    return 0.0 if exact else lag


def _by_grid(piece: Piece, offset: float) -> tuple[Array, Array]:
    time, end = (np.maximum(ticks / piece.resolution - offset, 0) for ticks in (piece.onset, piece.end))
    chord = group_chords(time, end, tolerance=0.04)
    first = run_starts(chord)
    # Of a spread chord, the note that is nearest the grid tells where the chord belongs.
    central = np.lexsort((np.abs(time * 4 - np.rint(time * 4)), chord))[first]
    straying = np.median(np.abs(time[central] * 24 - np.rint(time[central] * 24))) > 0.05
    return snap(time[central], spread=0.04 if straying else 0.012)[chord], end * RESOLUTION


def _by_ear(piece: Piece) -> tuple[Array, Array]:
    time, end = piece.seconds(piece.onset), piece.seconds(piece.end)
    chord = group_chords(time, end, tolerance=0.045)
    moments = np.bincount(chord, time) / np.bincount(chord)
    end = _under_pedal(piece, moments[chord], end)
    onset_ms = np.rint(moments * 1000).astype(np.int64)[chord]
    duration_ms = note_values(onset_ms, end * 1000, slack=0.5)
    strength = accent_strengths(Slices.of(replace(piece, onset=onset_ms, duration=duration_ms)))
    if piece.velocity is not None:
        loudness = np.maximum.reduceat(piece.velocity, run_starts(chord))
        strength = strength * np.exp(np.clip((loudness - moving_mean(loudness, 4)) / 25, -1, 1))
    beats = beats_at(moments, strength**0.7)
    ticks = snap(beats, spread=0.08)
    last_rate = 1 / 0.5 if len(beats) < 4 else (beats[-1] - beats[-4]) / (moments[-1] - moments[-4])
    ends = np.interp(
        end, np.append(moments, moments[-1] + 60), np.append(ticks, ticks[-1] + 60 * last_rate * RESOLUTION)
    )
    # A beat that divides in three is a dotted quarter, or, if it is slow, a whole bar of three.
    within = ticks % RESOLUTION
    if np.isin(within, (160, 320)).sum() > 1.5 * np.isin(within, (120, 240, 360)).sum():
        halves = 6 if moments[-1] - moments[0] > 0.75 * (beats[-1] - beats[0]) else 3
        return ticks[chord] * halves // 2, ends * halves / 2
    return ticks[chord], ends


def _under_pedal(piece: Piece, time: Array, end: Array) -> Array:
    """A key let go under the pedal sounds on, and its note lasts until its voice moves or the pedal lifts."""
    if not len(piece.pedal):
        return end
    pedal = piece.seconds(piece.pedal)
    state = np.searchsorted(pedal, end, side="right")
    lifted = np.where(state % 2 == 1, pedal[np.minimum(state, len(pedal) - 1)], end)
    later = np.minimum(np.arange(len(time))[:, None] + np.arange(1, 17), len(time) - 1)
    follows = (time[later] > time[:, None]) & (np.abs(piece.midi[later] - piece.midi[:, None]) <= 12)
    moves = np.where(follows & (time[later] > end[:, None] - 0.1), time[later], np.inf).min(axis=1)
    return np.maximum(end, np.minimum(lifted, np.minimum(moves, time[later[:, -1]])))

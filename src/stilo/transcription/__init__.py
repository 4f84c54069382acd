"""From MIDI to what a score would say: chords struck together, note values, beats and bars."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from stilo.piece import Array, Meter, Piece
from stilo.sequences import run_starts
from stilo.transcription.attacks import Attacks
from stilo.transcription.barring import barred, borne_out, with_bars
from stilo.transcription.beats import track
from stilo.transcription.pulse import Pulse
from stilo.transcription.quantisation import RESOLUTION, group_chords, note_values, snap


@dataclass(frozen=True)
class Transcription:
    score: Piece
    source: Array
    """For each note of the score, its index in the original piece."""
    performed: bool
    """Whether the beat had to be found by ear, because the file's own grid says nothing."""
    anchors: tuple[Array, Array]
    """Ticks of the score, and the same moments in ticks of the original piece."""

    def original(self, ticks: Array) -> Array:
        return np.interp(ticks, *self.anchors).clip(min=0)


def transcribe(piece: Piece) -> Transcription:
    if piece.notated:
        return Transcription(piece, np.arange(len(piece)), False, (np.array([0, piece.length]),) * 2)
    offset = _grid_offset(np.unique(piece.onset) / piece.resolution)
    return _by_ear(piece) if offset is None else _by_grid(piece, offset)


def _written(piece: Piece, onset: Array, end: Array, slack: float) -> tuple[Piece, Array]:
    """The score and its `source`, with the meters and bars still to be set."""
    duration = note_values(onset, end, slack)
    score = replace(
        piece,
        onset=onset,
        duration=duration,
        resolution=RESOLUTION,
        length=int((onset + duration).max()),
        tempos=(),
        lyrics=(),
        pedal=onset[:0],
        notated=True,
        meters=tuple(Meter(m.onset * RESOLUTION // piece.resolution, *m[1:]) for m in piece.meters),
        bar_onsets=piece.bar_onsets * RESOLUTION // piece.resolution,
    )
    return score, np.lexsort((piece.part, duration, piece.midi, onset))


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


def _by_grid(piece: Piece, offset: float) -> Transcription:
    time, end = (np.maximum(ticks / piece.resolution - offset, 0) for ticks in (piece.onset, piece.end))
    chord = group_chords(time, end, tolerance=0.04)
    first = run_starts(chord)
    # Of a spread chord, the note that is nearest the grid tells where the chord belongs.
    central = np.lexsort((np.abs(time * 4 - np.rint(time * 4)), chord))[first]
    straying = np.median(np.abs(time[central] * 24 - np.rint(time[central] * 24))) > 0.05
    onset = snap(time[central], spread=0.04 if straying else 0.012)[chord]
    score, source = _written(piece, onset, end * RESOLUTION, slack=0.35)
    if not borne_out(score):
        attacks = Attacks.of(piece)
        score = with_bars(score, Pulse.of(attacks), onset[attacks.last_note], attacks.seconds)
    ends = np.array([0, score.length])
    return Transcription(score, source, False, (ends, (ends / RESOLUTION + offset) * piece.resolution))


def _by_ear(piece: Piece) -> Transcription:
    attacks = Attacks.of(piece)
    time, end = attacks.seconds, piece.seconds(piece.end)
    end = _under_pedal(piece, time[attacks.of_note], end)
    beats = track(Pulse.of(attacks), time, until=end.max())
    counted = np.arange(len(beats.seconds))
    ticks = snap(np.interp(time, beats.seconds, counted), spread=0.08)
    ends = np.interp(
        end, np.append(time, beats.seconds[-1]), np.append(ticks, max(counted[-1] * RESOLUTION, ticks[-1]))
    )
    halves = 3 if beats.compound else 2  # A beat that divides in three is a dotted quarter.
    score, source = _written(piece, ticks[attacks.of_note] * halves // 2, ends * halves / 2, slack=0.6)
    on_beats = counted * RESOLUTION * halves // 2
    downbeats = np.union1d(np.flatnonzero(beats.number == 0), [0])
    meters = tuple(
        Meter(
            int(on_beats[at]),
            int(beats.in_bar[at]) * (3 if beats.compound else 1),
            Fraction(8 if beats.compound else 4),
        )
        for at in downbeats[run_starts(beats.in_bar[downbeats])]
        if on_beats[at] < score.length
    )
    return Transcription(
        barred(score, meters, on_beats[downbeats]), source, True, (on_beats, piece.ticks(beats.seconds))
    )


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

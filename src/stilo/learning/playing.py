"""A score as someone might play it, and playing as it might be transcribed from a recording."""

import numpy as np

from stilo.analysis import Analysis
from stilo.piece import Array, Part, Piece
from stilo.sequences import earlier_match, moving_mean

Random = np.random.Generator

_MILLISECONDS = 500
"""The resolution at which a tick is a millisecond, at the default tempo."""


def _on_the_clock(onset: Array, end: Array, midi: Array, velocity: Array | None, pedal: Array) -> Piece:
    """One track that names no instrument. Times are in seconds."""
    ticks = (1000 * np.maximum(onset, 0)).astype(np.int64)
    duration = (1000 * np.maximum(end - onset, 0.03)).astype(np.int64)
    return Piece(
        resolution=_MILLISECONDS,
        length=int((ticks + duration).max()) + 1,
        onset=ticks,
        duration=duration,
        midi=np.clip(midi, 0, 127),
        part=np.zeros_like(midi),
        parts=(Part(),),
        velocity=velocity,
        pedal=(1000 * pedal).astype(np.int64),
        notated=False,
    )


def _with_slips(piece: Piece, lost: float, random: Random) -> Piece:
    return piece.select((random.random(len(piece)) > lost) | (np.arange(len(piece)) == 0))


def _gaps(analysis: Analysis, random: Random) -> Array:
    """Seconds in each slice, in strict time. Without a tempo, long runs of even notes go fast."""
    slices, seconds = analysis.slices, analysis.seconds
    if seconds is None or len(slices) < 2:
        pace = np.clip(0.42 * (slices.pace / analysis.beat) ** 0.6 * np.exp(random.normal(0, 0.25)), 0.09, 0.9)
        return slices.length / slices.pace * pace
    return np.append(np.maximum(np.diff(seconds), 0.02), 1) * np.exp(random.normal(0, 0.13))


def performed(analysis: Analysis, random: Random) -> Piece:
    """With rubato, uneven chords and touch, free articulation, a few slips, and often the pedal."""
    score, slices = analysis.score, analysis.slices
    count, freedom = len(slices), random.uniform(0.3, 1.3)
    sway = sum(moving_mean(random.normal(0, 1, count), reach) * np.sqrt(2 * reach + 1) for reach in (1, 4, 20))
    stretch = np.exp(freedom * (0.07 * sway + random.normal(0, 0.05, count)))
    stretch[analysis.phrase_ends] *= 1 + 0.25 * freedom
    seconds = np.cumsum([0.1, *(_gaps(analysis, random) * stretch)])
    ticks = np.append(slices.onset, slices.onset[-1] + slices.length[-1])
    onset, end = (np.interp(times, ticks, seconds) for times in (score.onset, score.end))
    touch = np.exp(random.normal(random.uniform(-0.5, 0), 0.3, len(score)))
    duration = (end - onset) * np.minimum(touch, 1 + 0.1 / (end - onset + 0.1))
    on_top = score.midi == slices.top[slices.start]
    onset += freedom * (random.normal(0, 0.011, len(score)) - 0.012 * on_top)
    velocity = 58 + 12 * on_top + 5 * analysis.deep[slices.start] + random.normal(0, 8, len(score))
    # The pedal is caught just after a bass note, and changed at a later one.
    changes = seconds[np.flatnonzero(analysis.deep | (random.random(count) < 0.1))]
    changes = changes[np.unique(changes // random.uniform(0.5, 1.6), return_index=True)[1]]
    held = (random.random(len(changes) - 1) < random.uniform(-0.3, 1.2)) & (np.diff(changes) > 0.2)
    pedal = np.column_stack((changes[:-1] + 0.12, changes[1:] + 0.02))[held].ravel()
    midi = score.midi + random.choice((-1, 0, 1), len(score), p=(0.002, 0.996, 0.002))
    played = _on_the_clock(onset, onset + duration, midi, np.clip(velocity, 1, 127).astype(np.int64), pedal)
    return _with_slips(played, 0.02, random)


def from_audio(piece: Piece, random: Random) -> Piece:
    """Some notes go unheard, and some overtones are taken for notes.

    Many systems cannot tell the pedal from the fingers, and end a note only when it dies away or is struck again.
    """
    onset, end, pedal = (piece.seconds(ticks) for ticks in (piece.onset, piece.end, piece.pedal))
    end = onset + (end - onset) * np.exp(random.normal(0, 0.25, len(piece)))
    if len(pedal) and random.random() < 0.6:
        state = np.searchsorted(pedal, end, side="right")
        lifted = np.minimum(pedal[np.minimum(state, len(pedal) - 1)], onset + random.uniform(1, 4))
        end, pedal = np.where(state % 2 == 1, np.maximum(end, lifted), end), pedal[:0]
    before = earlier_match(piece.midi)
    np.minimum.at(end, before[before >= 0], onset[before >= 0])
    ghosts = np.flatnonzero(random.random(len(piece)) < random.uniform(0, 0.04))
    notes = np.append(np.arange(len(piece)), ghosts)
    midi = np.append(piece.midi, piece.midi[ghosts] + random.choice((12, 12, 19, -12), len(ghosts)))
    velocity = None if piece.velocity is None else piece.velocity[notes]
    heard = _on_the_clock(onset[notes] + random.normal(0, 0.008, len(notes)), end[notes], midi, velocity, pedal)
    return _with_slips(heard, random.uniform(0, 0.06), random)

"""A score as someone might play it, and playing as it might be transcribed from a recording."""

from dataclasses import replace

import numpy as np

from stilo.analysis import Analysis
from stilo.piece import Array, Part, Piece
from stilo.sequences import counted_off, earlier_match, moving_mean

Random = np.random.Generator

_MILLISECONDS = 500
"""The resolution at which a tick is a millisecond, at the default tempo."""


def on_the_clock(onset: Array, end: Array, midi: Array, velocity: Array | None, pedal: Array) -> Piece:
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


def rubato(analysis: Analysis, freedom: float, random: Random) -> Array:
    """The second at which each slice begins, and the last one ends."""
    count = len(analysis.slices)
    stretch = np.exp(freedom * (0.07 * _sway(count, (1, 4, 20), random) + random.normal(0, 0.05, count)))
    stretch[analysis.phrase_ends] *= 1 + 0.25 * freedom
    slowing = np.convolve(random.exponential(1, count) * (random.random(count) < 0.006), np.linspace(0, 0.6, 10) ** 2)
    stretch *= 1 + 2 * freedom * slowing[:count]
    if analysis.places is not None:  # A player takes time over the barline.
        barlines = np.flatnonzero(analysis.places.level[1:] == 1)
        stretch[barlines] *= 1 + freedom * random.exponential(0.07, len(barlines))
    return np.cumsum([0.1, *(_gaps(analysis, random) * stretch)])


def _sway(count: int, reaches: tuple[int, ...], random: Random) -> Array:
    return np.sum(
        [moving_mean(random.normal(0, 1, count), reach) * np.sqrt(2 * reach + 1) for reach in reaches], axis=0
    )


def seconds_at(analysis: Analysis, seconds: Array, ticks: Array) -> Array:
    """When these ticks of the score come, by the `seconds` of `rubato`."""
    slices = analysis.slices
    return np.interp(ticks, np.append(slices.onset, slices.onset[-1] + slices.length[-1]), seconds)


def performed(analysis: Analysis, random: Random) -> Piece:
    freedom = random.uniform(0.3, 1.3)
    return played(analysis, rubato(analysis, freedom, random), freedom, random)


def _velocities(analysis: Analysis, on_top: Array, random: Random) -> Array:
    """Swells, accents, and a tune that stands out."""
    slices, count = analysis.slices, len(analysis.slices)
    accent = 0 if analysis.places is None else random.uniform(0, 9) / analysis.places.level
    loudness = 56 + random.uniform(0, 6) * analysis.deep + accent + 4 * _sway(count, (0, 3, 30), random)
    length = np.clip(np.log2(analysis.score.duration / slices.pace + 0.1), -1, 2)
    voicing = random.uniform(3, 15) * on_top + random.uniform(1, 5) * length + random.normal(0, 7, len(length))
    return np.clip(loudness[slices.start] + voicing, 1, 127).astype(np.int64)


def _pedal(analysis: Analysis, seconds: Array, random: Random) -> Array:
    """It is caught just after a bass note, and changed at a later one."""
    count = len(analysis.slices)
    chance = 0.1 if analysis.places is None else 0.05 + 0.5 * (analysis.places.level <= 2)
    changes = seconds[np.flatnonzero((random.random(count) < chance + 0.6 * analysis.deep) | (np.arange(count) == 0))]
    changes = changes[np.unique(changes // random.uniform(0.3, 1.4), return_index=True)[1]]
    held = (random.random(len(changes) - 1) < random.uniform(-0.3, 1.6)) & (np.diff(changes) > 0.25)
    late = random.uniform(0, 0.1, len(changes))
    return np.column_stack((changes[:-1] + 0.11 + late[:-1], changes[1:] + late[1:] - 0.02))[held].ravel()


def _ornamented(piece: Piece, may: Array, random: Random) -> Piece:
    """Of the notes that `may`, a few get a trill or a grace note."""
    note = np.flatnonzero(may & (piece.duration > 150) & (random.random(len(piece)) < random.exponential(0.03)))
    quick, grace = random.integers(60, 100), random.random(len(note)) < 0.5
    counts = np.where(grace, 1, np.clip(piece.duration[note] // quick, 2, 24))
    each, turn = counted_off(counts)
    turn = np.where(grace[each], -1, turn + 1)
    duration = piece.duration.copy()
    duration[note[~grace]] = quick
    return replace(
        piece.select(np.append(np.arange(len(piece)), note[each])),
        onset=np.append(piece.onset, np.maximum(piece.onset[note][each] + turn * quick, 0)),
        duration=np.append(duration, np.full(len(each), quick)),
        midi=np.append(
            piece.midi, np.minimum(piece.midi[note][each] + turn % 2 * random.integers(1, 3, len(note))[each], 127)
        ),
        velocity=None if piece.velocity is None else np.append(piece.velocity, piece.velocity[note][each] * 7 // 8 + 1),
    )


def played(analysis: Analysis, seconds: Array, freedom: float, random: Random) -> Piece:
    """With uneven and rolled chords, free articulation, ornaments, a few slips, and often the pedal."""
    score, slices, count = analysis.score, analysis.slices, len(analysis.slices)
    onset, end = (seconds_at(analysis, seconds, ticks) for ticks in (score.onset, score.end))
    pedal, on_top = _pedal(analysis, seconds, random), score.midi == slices.top[slices.start]
    detached = random.uniform(-0.7, 0) + 0.25 * _sway(count, (10,), random)[slices.start]
    duration = (end - onset) * np.minimum(np.exp(random.normal(detached, 0.3)), 1 + 0.1 / (end - onset + 0.1))
    # Under the pedal, the hand is free to leave early.
    left = (np.searchsorted(pedal, onset + 0.2) % 2 == 1) & (random.random(len(score)) < random.uniform(0.2, 0.9))
    duration = np.where(left, np.minimum(duration, np.exp(random.normal(-1.7, 0.6, len(score)))), duration)
    rolled = (random.random(count) < 0.04 * freedom**2) & (np.diff(seconds) > 0.3)
    below_top = np.minimum(slices.last_note[slices.start] - np.arange(len(score)), 5)
    onset += freedom * (random.normal(0, 0.011, len(score)) - 0.012 * on_top) - 0.04 * below_top * rolled[slices.start]
    midi = score.midi + random.choice((-1, 0, 1), len(score), p=(0.002, 0.996, 0.002))
    keys = on_the_clock(onset, onset + duration, midi, _velocities(analysis, on_top, random), pedal)
    return _with_slips(_ornamented(keys, keys.midi > moving_mean(keys.midi, 6) + 3, random), 0.02, random)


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
    heard = on_the_clock(onset[notes] + random.normal(0, 0.008, len(notes)), end[notes], midi, velocity, pedal)
    return _with_slips(heard, random.uniform(0, 0.06), random)

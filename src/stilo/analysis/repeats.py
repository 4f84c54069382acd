"""Sections that are played twice in a row. One file writes them out where another has a repeat sign."""

from dataclasses import replace

import numpy as np

from stilo.piece import Array, Meter, Piece
from stilo.sequences import earlier_match, ngram_hashes, running_total
from stilo.slices import Slices

_SHORTEST = 16
"""Attacks in a section. Anything shorter is a repeated figure, which belongs to the style."""
_MOTIF = 4
_CANDIDATES = 40


def without_repeats(slices: Slices, *, performed: bool) -> Slices:
    """With every immediate repeat played once."""
    for _ in range(4):  # Repeats nest.
        if not (spans := _repeats(slices, performed)):
            break
        ticks = np.append(slices.onset, slices.piece.length)
        slices = Slices.of(_cut(slices.piece, ticks[np.array(sorted(spans))]))
    return slices


def _repeats(slices: Slices, performed: bool) -> list[tuple[int, int]]:
    """Spans of slices that say again what the span before them said, give or take a second ending or wrong notes."""
    midi = slices.piece.midi
    sound = midi[slices.last_note] if performed else np.add.reduceat(midi**3, slices.first_note)
    earlier = earlier_match(ngram_hashes(sound, _MOTIF))
    here = there = np.arange(len(earlier))
    pairs = []
    for _ in range(12):
        found = earlier[there] >= 0
        here, there = here[found], earlier[there[found]]
        pairs.append(np.stack((here, here - there)))
    position, lag = np.concatenate(pairs, axis=1)

    count = len(slices)
    lags = np.arange(count // 2 + count // 16 + 1)
    slack = np.ceil(0.02 * lags).astype(int) + 1 if performed else np.zeros_like(lags)
    votes = np.bincount(lag, minlength=2 * count + 8)
    total = running_total(votes)
    support = total[lags + slack + 1] - total[np.maximum(lags - slack, 0)]
    needed = 0.7 if performed else 0.8
    plausible = lags[(lags >= _SHORTEST) & (support >= needed * 0.6 * lags) & (votes[lags] >= support / (slack + 1))]

    taken = np.zeros(count, dtype=bool)
    spans = []
    for size in plausible[::-1][:_CANDIDATES].tolist():
        matched = np.zeros(count, dtype=bool)
        matched[position[np.abs(lag - size) <= slack[size], None] + np.arange(_MOTIF)] = True
        covered = running_total(matched & ~taken)
        window = covered[size:] - covered[:-size]
        while window.max(initial=0) >= needed * size:
            start = int(window.argmax())
            window[max(start - size + 1, 0) : start + size] = 0
            if start >= needed * size and not taken[max(start - size, 0) : start + size].any():
                spans.append((start, start + size))
                taken[start : start + size] = True
    return spans


def _cut(piece: Piece, spans: Array) -> Piece:
    """Close up the piece over these spans of ticks."""
    edges = spans.ravel()
    removed = np.repeat(running_total(spans[:, 1] - spans[:, 0]), 2)[1:-1]

    def kept(ticks: Array) -> Array:
        return np.searchsorted(edges, ticks, side="right") % 2 == 0

    def moved(ticks: Array) -> Array:
        return ticks - np.rint(np.interp(ticks, edges, removed)).astype(np.int64)

    rest, bars = piece.select(kept(piece.onset)), kept(piece.bar_onsets)
    changes = moved(np.array([meter.onset for meter in piece.meters], dtype=np.int64)).tolist()
    onset = moved(rest.onset)
    length = int(moved(np.array(piece.length)))
    return replace(
        rest,
        onset=onset,
        duration=np.minimum(rest.duration, length - onset),
        length=length,
        bar_onsets=moved(piece.bar_onsets[bars]),
        bar_numbers=piece.bar_numbers[bars],
        meters=tuple({at: Meter(at, *meter[1:]) for at, meter in zip(changes, piece.meters, strict=True)}.values()),
    )

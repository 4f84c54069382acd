"""How fast the music goes by the clock, where a file says so."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import feature
from stilo.descriptors.statistics import mean, section_means, spread


@feature(
    ("playing_time", "seconds", "How long the piece lasts, with repeats played once."),
    ("attack_rate", "per minute", "How many attacks come in a minute, on average."),
    ("attack_rate_usual", "per minute", "How many attacks come in a minute at the most usual pace."),
    ("attack_rate_fastest", "per minute", "How many attacks come in a minute in the fastest twelfth of the piece."),
    ("attack_rate_slowest", "per minute", "How many attacks come in a minute in the slowest twelfth of the piece."),
    ("attack_rate_opening", "per minute", "How many attacks come in a minute in the first twelfth of the piece."),
    ("attack_rate_contrast", "octaves of time", "How much the number of attacks in a minute changes between sections."),
    ("note_rate", "per minute", "How many notes are struck in a minute."),
    ("melody_rate", "per minute", "How many notes the top line has in a minute."),
    ("deep_bass_rate", "per minute", "How many deep bass notes come in a minute."),
    ("chord_rate", "per minute", "How often the chord changes in a minute."),
    ("rapid_attacks", "share", "Share of the attacks that follow the last within an eighth of a second."),
    ("rapid_chords", "share", "Share of the attacks that strike a chord within a fifth of a second of the last chord."),
    category="tempo",
    as_written=True,
)
def tempo(a: Analysis) -> Any:
    seconds, slices, plain = a.seconds, a.slices, a.plain
    if seconds is None or len(seconds) < 2:
        return np.full((1, 13), np.nan)
    gaps = np.clip(np.diff(seconds), 0.02, 5)
    rates = 60 / section_means(gaps, 12)
    minutes = gaps.sum() / 60 * plain.slices.length.sum() / slices.length.sum()
    chordal = slices.struck > 1
    return (
        [60 * minutes, 60 / gaps.mean(), 60 / np.median(gaps), rates.max(), rates.min(), rates[0]],
        spread(np.log2(rates)),
        np.array([len(plain.score), len(plain.melody), plain.deep.sum(), len(plain.chords)]) / minutes,
        mean(gaps < 0.125 - 1e-6),
        mean((gaps < 0.2 - 1e-6) & chordal[1:] & chordal[:-1]),
    )

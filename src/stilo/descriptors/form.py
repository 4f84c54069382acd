"""Length, repetition and self-similarity."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import mean, section_means, sections, spread
from stilo.descriptors.vocabulary import FIFTHS, change_class
from stilo.piece import Array
from stilo.sequences import autocorrelation, earlier_match, ngram_hashes, run_starts

_MOST_BARS = 2000
"""Bars enough to judge a form by."""


@feature(
    ("length_in_notes", "notes", "How many notes the piece has, with repeats played once."),
    ("length_in_attacks", "attacks", "How many attacks the piece has, with repeats played once."),
    ("length_in_chords", "chords", "How many chords the piece has, with repeats played once."),
    ("new_material", "attacks", "How many attacks belong to passages that were not heard before."),
    category="form",
)
def length(a: Analysis) -> Any:
    return len(a.score), len(a.slices), len(a.chords), len(np.unique(ngram_hashes(a.slices.top, 8)))


_SIZES = [(3, "three"), (6, "six"), (12, "twelve"), (24, "twenty-four")]


@feature(
    *each("melody_recurs_{}", "Share of the top line's runs of {} notes that were heard before.", _SIZES),
    *each("shape_recurs_{}", "Share of the top line's runs of {} intervals that were heard before, in any key.",
          _SIZES),
    *each("bass_recurs_{}", "Share of the bass line's runs of {} notes that were heard before.", _SIZES),
    *each("rhythm_recurs_{}", "Share of the top line's rhythms of {} notes that were heard before.", _SIZES),
    *each("chords_recur_{}", "Share of the progressions of {} chords that were heard before.", _SIZES[:3]),
    *each("returns_in_{}", "Share of the {} of the top line that brings back earlier music.", FIFTHS),
    ("returns_transposed", "share", "Share of the top line that brings back much earlier music in another key."),
    ("returns_at_fifth", "share",
     "Share of the top line that brings back much earlier music a fifth away, as a sonata does."),
    ("returns_distance", "share", "How far back, as a share of the piece, returning music was last heard."),
    ("opening_returns", "times", "How often the opening melody comes back at its own pitch."),
    ("opening_last_return", "share", "How far through the piece the opening melody last comes back."),
    ("ending_rhymes", "yes/no", "The closing melody was heard before in another key, as in a binary dance."),
    category="repetition",
)  # fmt: skip
def repetition(a: Analysis) -> Any:
    tune = a.melody
    rhythm = change_class(tune.spacing[1:] / tune.spacing[:-1])
    roots = a.chords.root[run_starts(a.chords.root)]

    def recurs(symbols: Array, sizes: list[tuple[int, str]]) -> list[float]:
        return [mean(earlier_match(ngram_hashes(symbols, size)) >= 0) for size, _ in sizes]

    exact = ngram_hashes(tune.midi, 8)
    source = earlier_match(exact)
    steps = np.rint(tune.intervals * 7 / 12).astype(int)
    model = earlier_match(ngram_hashes(steps * 5 + rhythm, 9))
    here = np.arange(len(model))
    shift = np.where((model >= 0) & (here - model > len(tune) / 6), tune.midi[here] - tune.midi[model], 0) % 12
    openings = np.flatnonzero(np.isin(exact, exact[:12:3]))
    openings = openings[np.diff(openings, prepend=0) > 12]
    return (
        *(recurs(symbols, _SIZES) for symbols in (tune.midi, tune.intervals, a.bass.midi, rhythm)),
        recurs(roots, _SIZES[:3]),
        [mean(part) for part in np.array_split(source >= 0, 5)],
        mean(shift != 0),
        mean((shift == 5) | (shift == 7)),
        mean((np.arange(len(source)) - source)[source >= 0]) / len(tune),
        len(openings),
        openings.max(initial=0) / len(tune),
        mean(shift[-16:] != 0) > 0.3,
    )


_LAGS = [(1, "one"), (2, "two"), (3, "three"), (4, "four"), (6, "six"), (8, "eight"), (12, "twelve"), (16, "sixteen")]


@feature(
    *each("contour_cycle_{}", "How far the top line's rises and falls repeat every {} notes.", _LAGS[1:],
          "correlation"),
    *each("bass_cycle_{}", "How far the bass line's rises and falls repeat every {} notes.", _LAGS[1:], "correlation"),
    *each("texture_cycle_{}", "How far thick and thin attacks repeat every {} attacks.", _LAGS, "correlation"),
    *each("rhythm_cycle_{}", "How far long and short notes repeat every {} attacks.", _LAGS, "correlation"),
    ("rhythm_at_double_speed", "share", "Share of the top line's uneven rhythms that also occur twice as fast."),
    ("rhythm_at_half_speed", "share", "Share of the top line's uneven rhythms that also occur half as fast."),
    ("section_contrast", "0 to 1", "How much the sections differ from one another in the notes that they use."),
    ("texture_contrast", "notes", "How much the size of the struck chords changes from one section to another."),
    ("motion_contrast", "semitones", "How much the size of the top line's moves changes from one section to another."),
    ("harmonic_cycle", "correlation", "How far the harmony repeats over a long span, as under variations."),
    ("harmonic_cycles", "times", "How many times that span fits into the piece."),
    ("varied_cycle", "correlation", "How much more the harmony repeats over that span than the rhythm does."),
    category="self-similarity",
)  # fmt: skip
def self_similarity(a: Analysis) -> Any:
    slices, tune = a.slices, a.melody
    lags = [lag for lag, _ in _LAGS]
    signals = np.sign(tune.intervals), np.sign(a.bass.intervals), np.log(slices.struck), np.log(slices.length)
    cycles = [autocorrelation(signal, 16)[lags] if len(signal) else np.full(len(lags), np.nan) for signal in signals]

    values = np.rint(2 * np.log2(tune.spacing / np.median(tune.spacing)) + 0.1).astype(int)
    figures = ngram_hashes(values, 4)
    uneven = ngram_hashes(np.diff(values) != 0, 3) > 0
    rescaled = [mean(np.isin(ngram_hashes(values + change, 4), figures)[uneven]) for change in (-2, 2)]

    colours = np.add.reduceat(slices.chroma, run_starts(sections(len(slices), 8))).astype(float)
    colours /= np.linalg.norm(colours, axis=1, keepdims=True)
    moves = np.abs(np.diff(tune.midi, prepend=tune.midi[0]))
    return (
        cycles[0][1:],
        cycles[1][1:],
        *cycles[2:],
        rescaled,
        1 - (colours @ colours.T).mean(),
        spread(section_means(slices.struck, 12)),
        spread(section_means(moves, 12)),
        _long_cycle(a),
    )


def _long_cycle(a: Analysis) -> tuple[float, float, float]:
    slices = a.slices
    span = max(slices.onset[-1] - slices.onset[0], 1)
    step = a.beat * np.ceil(span / a.beat / (2 * _MOST_BARS))
    frame = ((slices.onset - slices.onset[0]) / step + 1e-6).astype(int)
    count = frame[-1] + 1
    if count < 40:
        return np.nan, np.nan, np.nan
    sounding = np.searchsorted(frame, np.arange(count), side="right") - 1
    harmony = autocorrelation(np.eye(12)[a.chords.root[a.chords.of_slice[sounding]]], count // 2)
    busy = autocorrelation(np.sqrt(np.bincount(frame)), count // 2)
    lag = 16 + int(harmony[16:].round(9).argmax())
    return harmony[lag], count / lag, harmony[lag] - busy[lag]


_BAR_LAGS = [
    (1, "the bar before"), (2, "two bars before"), (3, "three bars before"), (4, "four bars before"),
    (8, "eight bars before"), (16, "sixteen bars before"),
]  # fmt: skip


@feature(
    ("length_in_bars", "bars", "How many bars the piece has, with repeats played once."),
    *each("melody_rhythm_like_{}", "How alike the top line's rhythm in a bar is to that of {}.", _BAR_LAGS, "0 to 1"),
    *each("bass_rhythm_like_{}", "How alike the bass line's rhythm in a bar is to that of {}.", _BAR_LAGS, "0 to 1"),
    *each("notes_like_{}", "How alike the notes of a bar are to those of {}.", _BAR_LAGS, "0 to 1"),
    ("commonest_bar_melody", "share", "Share of the bars in which the top line has its commonest rhythm."),
    ("commonest_bar_bass", "share", "Share of the bars in which the bass line has its commonest rhythm."),
    ("bar_rhythms_melody", "share", "How many different rhythms the top line has, per bar."),
    ("bar_rhythms_bass", "share", "How many different rhythms the bass line has, per bar."),
    category="self-similarity",
    needs_meter=True,
)
def bar_similarity(a: Analysis) -> Any:
    assert a.places is not None
    phase, bar = a.places.phase, a.places.sounding_bar
    rhythms = []
    for line in (a.melody, a.bass):
        rhythm = np.zeros(bar[-1] + 1, dtype=np.int64)
        np.bitwise_or.at(rhythm, bar[line.slice], 1 << np.rint(phase[line.slice] * 48).astype(np.int64))
        rhythms.append(rhythm)
    notes = np.sqrt(np.add.reduceat(a.slices.chroma, run_starts(bar)))
    notes /= np.linalg.norm(notes, axis=1, keepdims=True)

    def overlap(rhythm: Array, lag: int) -> float:
        now, then = rhythm[lag:], rhythm[:-lag]
        return mean(np.bitwise_count(now & then) / np.maximum(np.bitwise_count(now | then), 1))

    counts = [np.unique(rhythm, return_counts=True)[1] for rhythm in rhythms]
    return (
        len(notes),
        [overlap(rhythm, lag) for rhythm in rhythms for lag, _ in _BAR_LAGS],
        [mean((notes[lag:] * notes[:-lag]).sum(axis=1)) for lag, _ in _BAR_LAGS],
        [count.max() / len(notes) for count in counts],
        [len(count) / len(notes) for count in counts],
    )

"""How high, how low and how wide."""

from typing import Any

import numpy as np

from stilo.analysis import Analysis
from stilo.descriptors.declaration import each, feature
from stilo.descriptors.statistics import entropy, mean, section_means, shares, spread

_LINES = [("all", "all the notes"), ("melody", "the top line"), ("bass", "the bass line")]
_BANDS = [
    ("contra", "below C2"), ("great", "from C2 to F2"), ("low", "from F#2 to B2"), ("small", "from C3 to F3"),
    ("tenor", "from F#3 to B3"), ("middle", "from middle C to F4"), ("alto", "from F#4 to B4"),
    ("treble", "from C5 to F5"), ("high", "from F#5 to B5"), ("top", "from C6 up"),
]  # fmt: skip


@feature(
    *each("pitch_mean_{}", "The average pitch of {}; middle C is 60.", _LINES, "MIDI number"),
    *each("pitch_lowest_{}", "The lowest pitch of {}; middle C is 60.", _LINES, "MIDI number"),
    *each("pitch_highest_{}", "The highest pitch of {}; middle C is 60.", _LINES, "MIDI number"),
    *each("register_{}", "Share of the notes that lie {}.", _BANDS),
    category="register",
    absolute_pitch=True,
)
def height(a: Analysis) -> Any:
    lines = a.score.midi, a.melody.midi, a.bass.midi
    summaries = [summary(line) for summary in (np.mean, np.min, np.max) for line in lines]
    return summaries, shares(np.clip(a.score.midi // 6 - 5, 0, 9), 10)


@feature(
    *each("range_{}", "The distance from the lowest to the highest of {}.", _LINES, "semitones"),
    *each("pitch_spread_{}", "How widely {} scatter around their average pitch.", _LINES, "semitones"),
    ("pitch_variety", "pitches", "How many different pitches the piece uses."),
    ("pitch_evenness", "bits", "How evenly the piece uses its pitches."),
    ("commonest_pitch", "share", "Share of the notes that have the commonest pitch."),
    ("pitch_skew", "semitones", "How far the average pitch lies above the middle of the range."),
    ("span_mean", "semitones", "The usual distance from the bass to the top line."),
    ("span_spread", "semitones", "How much the distance from the bass to the top line varies."),
    ("register_drift", "semitones", "How much the average pitch moves from one section to another."),
    ("climax_position", "share", "How far through the piece the top line first reaches its highest note."),
    category="register",
)
def width(a: Analysis) -> Any:
    midi, slices = a.score.midi, a.slices
    lines = midi, a.melody.midi, a.bass.midi
    used, span = shares(midi, 128), slices.top - slices.bass
    return (
        [np.ptp(line) for line in lines],
        [spread(line) for line in lines],
        np.count_nonzero(used),
        entropy(used),
        used.max(),
        midi.mean() - (midi.min() + midi.max()) / 2,
        mean(span, slices.weight),
        spread(span),
        spread(section_means(midi, 12)),
        slices.top.argmax() / len(slices),
    )


_OPEN_STRINGS = (40, 45, 50, 55, 59, 64)
_TONICS = ["C", "C sharp or D flat", "D", "E flat", "E", "F", "F sharp", "G", "A flat", "A", "B flat", "B"]


@feature(
    *each("tonic_{}", "The tonic is {}.", enumerate(_TONICS), "yes/no"),
    ("black_keys", "share", "Share of the notes that a keyboard has on black keys."),
    ("sharp_side", "share", "How much commoner F sharp and C sharp are than B flat and E flat, among all notes."),
    ("open_strings", "share", "Share of the bass line's notes that a guitar has on open strings."),
    ("within_guitar", "share", "Share of the notes that lie in the compass of a guitar."),
    ("within_choir", "share", "Share of the notes that lie in the compass of a choir."),
    ("below_cello", "share", "Share of the notes that lie too low for a cello."),
    ("above_harpsichord", "share", "Share of the notes that lie above F6, where keyboards ended before 1790."),
    category="register",
    absolute_pitch=True,
)
def compass(a: Analysis) -> Any:
    midi = a.score.midi
    used = shares(midi % 12, 12)
    return (
        np.arange(12) == a.key_number % 12,
        used[[1, 3, 6, 8, 10]].sum(),
        used[[1, 6]].sum() - used[[3, 10]].sum(),
        mean(np.isin(a.bass.midi, _OPEN_STRINGS)),
        [mean(flags) for flags in ((midi >= 40) & (midi <= 83), (midi >= 41) & (midi <= 81), midi < 36, midi > 89)],
    )

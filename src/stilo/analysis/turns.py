"""The turns of phrase that a piece uses: small patterns of two to four notes or chords, by which composers differ."""

from typing import NamedTuple

import numpy as np

from stilo.analysis import Analysis
from stilo.piece import Array

KINDS = (
    "the spacing of chords",
    "the chords of the key and their positions",
    "moves from one sonority to the next",
    "progressions within the key",
    "figures in the top notes",
    "figures in the voices",
    "rhythms of those figures",
    "favourite notes and registers",
    "voices against the bass",
    "neighbouring voices moving together",
    "where each degree of the scale leads",
    "how the melody is harmonised",
)
HASH_BITS, _COUNT_BITS = 20, 8
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_WIDEST = 60
"""Semitones above the bass. Higher notes count as that high."""


class Turns(NamedTuple):
    """The numbers of `turns`, taken apart."""

    key: Array
    """A hash of the pattern, with its kind above the `HASH_BITS`. In rising order."""
    uses: Array

    @classmethod
    def unpacked(cls, numbers: Array) -> "Turns":
        return cls(numbers >> _COUNT_BITS, numbers & (1 << _COUNT_BITS) - 1)


def turns(analysis: Analysis) -> Array:
    """A 32-bit number for each different turn: its key, and how often it is used."""
    patterns = _patterns(analysis.plain)
    keys = [
        kind << HASH_BITS | _hashes(*columns) for kind, (_, columns) in enumerate(zip(KINDS, patterns, strict=True))
    ]
    key, uses = np.unique(np.concatenate(keys), return_counts=True)
    return (key << _COUNT_BITS | np.minimum(uses, (1 << _COUNT_BITS) - 1)).astype(np.uint32)


def _patterns(a: Analysis) -> tuple[tuple[Array, ...], ...]:
    """For each of the `KINDS`, columns whose rows are the turns. Longer columns are cut to the shortest."""
    slices, after, onset = a.slices, a.voices.after, a.score.onset
    midi, bass, top = (pitches.astype(np.int64) for pitches in (a.score.midi, slices.bass, slices.top))
    tonic, minor = a.local_keys % 12, a.local_keys // 12
    over_bass, in_key = (_counted_from(slices.pitch_class_set, note) for note in (bass % 12, tonic))
    index, sounding = slices.members
    spacing = np.bitwise_or.reduceat(
        1 << np.minimum(sounding - bass[index], _WIDEST), slices.size.cumsum() - slices.size
    )
    top_moves, melody = np.diff(midi[slices.last_note]), a.melody.intervals

    notes = np.arange(len(midi))[None]
    for _ in range(3):  # Every four notes in a row in one voice.
        notes = np.vstack((notes, after[notes[-1]]))[:, after[notes[-1]] >= 0]
    pitch, at, gaps = midi[notes], slices.start[notes], np.maximum(np.diff(onset[notes], axis=0), 1)
    moves, rhythm = np.diff(pitch, axis=0), np.clip(np.rint(2 * np.log2(gaps[1:] / gaps[:-1])), -4, 4)

    lower = np.flatnonzero((onset[1:] == onset[:-1]) & (after[1:] >= 0) & (after[:-1] >= 0))
    pair = np.stack((lower, lower + 1))
    sooner = np.sign(onset[after[lower]] - onset[after[lower + 1]])
    return (
        (spacing,),
        (in_key, minor, (bass - tonic) % 12, (top - tonic) % 12),
        (over_bass, over_bass[1:], np.diff(bass) % 12),
        (in_key, in_key[1:], minor),
        (top_moves, top_moves[1:], top_moves[2:]),
        tuple(moves),
        (*moves, *rhythm),
        tuple(pitch[:3]),
        (*moves[:2], *(pitch[:3] - bass[at[:3]]) % 12),
        (midi[lower + 1] - midi[lower], *(midi[after[pair]] - midi[pair]), sooner),
        ((pitch[0] - tonic[at[0]]) % 12, minor[at[0]], moves[0], in_key[at[1]]),
        (melody, melody[1:], over_bass[a.melody.slice[1:]]),
    )


def _counted_from(pitch_class_set: Array, pitch_class: Array) -> Array:
    bits = pitch_class_set.astype(np.int64)
    return (bits >> pitch_class | bits << 12 - pitch_class) & 0xFFF


def _hashes(*columns: Array) -> Array:
    hashes = np.ones(min(map(len, columns)), np.uint64)
    for column in columns:
        hashes = (hashes + column[: len(hashes)].astype(np.int64).view(np.uint64)) * _MIXER
        hashes ^= hashes >> np.uint64(29)
    return (hashes * _MIXER >> np.uint64(64 - HASH_BITS)).astype(np.int64)

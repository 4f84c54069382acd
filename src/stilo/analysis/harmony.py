"""Chords: where they change and what they are, decided together by dynamic programming."""

from dataclasses import dataclass
from operator import add
from typing import NamedTuple

import numpy as np

from stilo.analysis.key import MINOR, TONIC
from stilo.analysis.meter import Places
from stilo.analysis.voices import Voices
from stilo.piece import Array
from stilo.sequences import run_starts, running_total
from stilo.slices import Slices


class Quality(NamedTuple):
    name: str
    tones: tuple[int, ...]
    suffix: str
    """What follows the Roman numeral."""
    rarity: float
    home: tuple[tuple[int, ...], tuple[int, ...]]
    """The roots, in semitones above the tonic, on which it belongs to a major and to a minor key."""


QUALITIES = (
    Quality("major triad", (0, 4, 7), "", 0.0, ((0, 5, 7), (3, 7, 8))),
    Quality("minor triad", (0, 3, 7), "", 0.0, ((2, 4, 9), (0, 5))),
    Quality("diminished triad", (0, 3, 6), "o", 0.08, ((11,), (2, 11))),
    Quality("augmented triad", (0, 4, 8), "+", 0.3, ((7,), (3, 7))),
    Quality("dominant seventh", (0, 4, 7, 10), "7", 0.06, ((7,), (7,))),
    Quality("minor seventh", (0, 3, 7, 10), "7", 0.2, ((2,), (5,))),
    Quality("major seventh", (0, 4, 7, 11), "M7", 0.3, ((5,), (8,))),
    Quality("half-diminished seventh", (0, 3, 6, 10), "ø7", 0.18, ((11,), (2,))),
    Quality("diminished seventh", (0, 3, 6, 9), "o7", 0.1, ((11, 6), (11, 6))),
    # It sounds as a dominant seventh on the flat sixth degree, and has the raised fourth as its root.
    Quality("augmented sixth", (0, 6, 9, 2), "+6", 0.0, ((6,), (6,))),
)
NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")

_ROOT, _QUALITY = np.tile(np.arange(12), len(QUALITIES)), np.repeat(np.arange(len(QUALITIES)), 12)
_DIMINISHED_SEVENTH = [quality.suffix for quality in QUALITIES].index("o7")
_LONGEST = 8
"""The most units in one segment. Neighbouring segments with the same chord are joined afterwards."""


def _by_tone(values: tuple[float, ...], foreign: float) -> Array:
    """Pitch classes by chords: a value for the root, third, fifth and seventh, and one for any other note."""
    table = np.full((12, len(_ROOT)), foreign, dtype=np.float32)
    for chord, (root, quality) in enumerate(zip(_ROOT, _QUALITY, strict=True)):
        for tone, value in zip(QUALITIES[quality].tones, values, strict=False):
            table[(root + tone) % 12, chord] = value
    return table


def _likelihood() -> Array:
    """Keys by chords: what the key says for or against each chord."""
    table = np.zeros((24, len(_ROOT)), dtype=np.float32)
    for key in range(24):
        for chord, (root, index) in enumerate(zip(_ROOT, _QUALITY, strict=True)):
            quality, degree = QUALITIES[index], (root - TONIC[key]) % 12
            at_home = degree in quality.home[int(MINOR[key])]
            # A diminished seventh sounds the same from any of its notes, so only the key can choose its root.
            pillar = degree in (0, 7) or (quality.suffix == "o7" and degree == 11)
            table[key, chord] = at_home * (0.1 + 0.06 * pillar) - quality.rarity
            if quality.suffix == "+6":
                table[key, chord] = 0.12 if at_home else -1
    return table


_SOUNDING = _by_tone((1.05, 1, 1, 1), -0.5)
_PRESENT = _by_tone((0.45, 0.25, 0.12, 0.4), 0)
_IN_BASS = _by_tone((0.25, 0.14, 0.06, 0.08), 0)
_CHORD_FIT = np.vstack((_SOUNDING, _PRESENT, _IN_BASS))
_IN_KEY = _likelihood() - _PRESENT.sum(axis=0)
_ON_DOWNBEAT, _ON_STRONG_BEAT, _ON_WEAK_BEAT, _OFF_BEAT = 0.08, 0.25, 0.35, 0.55
"""What a change of chord costs, against 1 for a beat of music that fits its chord perfectly."""
_HEARD = 0.06
"""The share of a segment from which a chord tone counts as fully present."""


@dataclass(frozen=True)
class Chords:
    """One entry per chord, in order."""

    start: Array
    """The slice in which it begins."""
    root: Array
    quality: Array
    """An index into `QUALITIES`."""
    key: Array
    """The number of the local key."""
    of_slice: Array
    """For each slice, its chord."""

    def __len__(self) -> int:
        return len(self.start)

    def contain(self, chord: Array, midi: Array) -> Array:
        """Whether each pitch is a tone of the chord beside it."""
        return _SOUNDING[midi % 12, self.quality[chord] * 12 + self.root[chord]] > 0


def _note_weights(voices: Voices) -> Array:
    """A note left by step may be a decoration, above all if it is also reached by step; a note left by leap is not."""
    stepped_to = (np.abs(voices.arrival) <= 2) & (voices.arrival != 0)
    stepped_from = (np.abs(voices.departure) <= 2) & (voices.departure != 0)
    return np.where(stepped_from, np.where(stepped_to, 0.45, 0.6), 1.0)


def _change_costs(slices: Slices, places: Places | None) -> Array:
    """What it costs to begin a chord in each slice; infinite where the place is too weak."""
    if places is None:
        return np.full(len(slices), _ON_WEAK_BEAT)
    parts = places.beat * np.where(places.compound, 3, 2)
    on_beat, on_part = places.beat % 1 == 0, np.abs(parts - np.rint(parts)) < 1e-4
    new_beat = np.diff(places.bar * 1000 + np.floor(places.beat), prepend=-1) != 0
    conditions = [places.level == 1, on_beat & (places.level == 2), on_beat, on_part | new_beat]
    return np.select(conditions, [_ON_DOWNBEAT, _ON_STRONG_BEAT, _ON_WEAK_BEAT, _OFF_BEAT], np.inf)


def find_chords(slices: Slices, voices: Voices, places: Places | None, local: Array, beat: float) -> Chords:
    """`beat` is the length of a beat in ticks."""
    costs = _change_costs(slices, places)
    costs[0] = 0
    units = np.flatnonzero(np.isfinite(costs))
    # Time passes partly by the beat and partly by the note: a slow, busy beat has room for more chords.
    time = np.minimum(slices.length / np.sqrt(beat * 2 * slices.pace), 4)
    sounding = np.maximum(slices.total(slices.piece.midi % 12, 12, _note_weights(voices)), 0) ** 0.7
    depth = np.exp2(-slices.bass / 4)
    bass = np.eye(12)[slices.bass % 12] * (depth / depth.max())[:, None]
    sums = running_total(np.column_stack((sounding, bass, np.ones(len(slices)))) * time[:, None])
    sums = sums[np.append(units, len(slices))]

    first = np.arange(len(units))
    scores, labels = [], []
    in_key = _IN_KEY[local[units]]
    for size in range(1, _LONGEST + 1):
        stop = np.minimum(first + size, len(units))
        segment = sums[stop] - sums[first]
        shares, low = (
            part / (part.sum(axis=1, keepdims=True) + 1e-30) for part in (segment[:, :12], segment[:, 12:24])
        )
        cues = np.hstack((shares, np.minimum(shares / _HEARD, 1), low)).astype(np.float32)
        fit = cues @ _CHORD_FIT + in_key[(first + stop - 1) // 2]
        labels.append(fit.argmax(axis=1))
        scores.append(fit[first, labels[-1]] * segment[:, 24] - costs[units])
    starts, sizes = _segment(np.column_stack(scores).round(4))
    label = np.column_stack(labels)[starts, sizes - 1]

    changes = run_starts(label)
    start, label = units[starts[changes]], label[changes]
    length = np.diff(start, append=len(slices))
    root, quality = _leading_notes(_ROOT[label], _QUALITY[label]), _QUALITY[label]
    return Chords(start, root, quality, local[start + length // 2], np.repeat(first[: len(start)], length))


def _leading_notes(root: Array, quality: Array) -> Array:
    """Root each diminished seventh on whichever of its notes lies a semitone below the next chord's root."""
    below = (np.roll(root, -1) - 1) % 12
    leads = (quality == _DIMINISHED_SEVENTH) & ((below - root) % 3 == 0) & (np.roll(quality, -1) != quality)
    return np.where(leads, below, root)


def _segment(scores: Array) -> tuple[Array, Array]:
    """The starts and sizes of the segments with the best total, given a score for each start and size."""
    count = len(scores)
    best, choice = [0.0] * (count + _LONGEST), [1] * count
    for start, row in zip(range(count - 1, -1, -1), scores[::-1].tolist(), strict=True):
        totals = list(map(add, row, best[start + 1 : start + 1 + _LONGEST]))
        best[start] = max(totals)
        choice[start] = totals.index(best[start]) + 1
    starts = [0]
    while starts[-1] + choice[starts[-1]] < count:
        starts.append(starts[-1] + choice[starts[-1]])
    return np.array(starts), np.array(choice)[starts]

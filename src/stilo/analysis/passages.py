"""The passages by which a piece is known again in another key, edition, arrangement or performance.

Each is a few attacks long and is heard in one of four ways, so that what spoils one way leaves the others. Note values
and lengths play no part, since players, pedals and editors change them.
"""

from typing import NamedTuple

import numpy as np

from stilo.analysis import Analysis
from stilo.piece import Array
from stilo.sequences import run_starts

OUTER_VOICES, HARMONY, TUNE, BASS = KINDS = range(4)
KEY_BITS = 28
"""A passage's key is a hash, with its kind in the two lowest bits."""
_STEP_BITS = 32 - KEY_BITS
_SURPRISE = {OUTER_VOICES: 16, HARMONY: 17, TUNE: 19, BASS: 18}
"""Roughly in bits. A passage goes on until it has told this much: a scale needs more notes than a leaping theme."""
_USUAL_ATTACKS = 6
_FEWEST, _SAMPLED = 400, 3
"""A long piece keeps the third of its passages with the lowest keys, which is the same third in every version."""
_BASE, _MIXER = 0x9E3779B97F4A7C15, np.uint64(0xD6E8FEB86659FD93)


class Passages(NamedTuple):
    """The numbers of `passages`, taken apart."""

    key: Array
    attack: Array
    """Where each begins. A long stretch without any, as of one repeated note, counts as a short one."""

    @classmethod
    def unpacked(cls, numbers: Array) -> "Passages":
        numbers = np.ravel(numbers).astype(np.int64)
        return cls(numbers >> _STEP_BITS, np.cumsum(numbers & (1 << _STEP_BITS) - 1))

    @property
    def length(self) -> int:
        """The attacks from the start of the piece to the end of its last passage."""
        return int(self.attack[-1]) + _USUAL_ATTACKS if len(self.key) else 0

    def new_music(self) -> float:
        """The length without what is repeated, which one version writes out or plays and another does not."""
        return self.length * len(np.unique(self.key)) / max(len(self.key), 1)


def passages(analysis: Analysis) -> Array:
    """A 32-bit number for each passage, in order of time: its key, and the attacks since the one before."""
    slices = analysis.slices
    midi = slices.piece.midi.astype(np.int64)
    high, low = midi[slices.last_note], midi[slices.first_note]
    heard = _outer_voices(high, low), _harmony(midi, slices.first_note, high), _line(high, 2), _line(-low, 1)
    keys, attacks = [], []
    for kind, (attack, symbols, surprise) in zip(KINDS, heard, strict=True):
        hashes = _hashes(symbols, surprise, _SURPRISE[kind])
        keys.append((hashes >> np.uint64(66 - KEY_BITS)).astype(np.int64) << 2 | kind)
        attacks.append(attack[: len(hashes)])
    key, attack = np.concatenate(keys), np.concatenate(attacks)
    different = np.unique(key)
    kept = np.flatnonzero(key <= different[:_FEWEST].max(initial=(1 << KEY_BITS) // _SAMPLED))
    kept = kept[np.argsort(attack[kept], kind="stable")]
    step = np.minimum(np.diff(attack[kept], prepend=0), (1 << _STEP_BITS) - 1)
    return (key[kept] << _STEP_BITS | step).astype(np.uint32)


def _outer_voices(high: Array, low: Array) -> tuple[Array, Array, Array]:
    """How the highest struck note moves, and how far below it the lowest lies."""
    move, span = np.diff(high), (high - low)[1:]
    return np.arange(len(move)), move * 128 + span, _surprise(move) + 3 * (span > 0)


def _harmony(midi: Array, first_note: Array, high: Array) -> tuple[Array, Array, Array]:
    """The pitch classes struck, counted from the highest note. An arranger may double them or move them by octaves."""
    below = (np.repeat(high, np.diff(first_note, append=len(midi))) - midi) % 12
    chord = np.bitwise_or.reduceat(1 << below, first_note)[1:]
    others = chord & chord - 1
    move = (np.diff(high) + 6) % 12 - 6
    return np.arange(len(move)), move * 4096 + chord, _surprise(move) + 2 * (others > 0) + 2 * (others & others - 1 > 0)


def _line(pitch: Array, reach: int) -> tuple[Array, Array, Array]:
    """The intervals of an outer line, without repeated notes or those that lie over a fifth inside their neighbours."""
    padded = np.pad(pitch, reach, mode="edge")
    around = np.maximum.reduce([padded[offset : offset + len(pitch)] for offset in range(2 * reach + 1)])
    attack = np.flatnonzero(pitch >= around - 7)
    attack = attack[run_starts(pitch[attack])]
    move = np.diff(pitch[attack])
    return attack, move, _surprise(move)


def _surprise(move: Array) -> Array:
    """More for a step than for a repeated note, and more again for a skip and for a leap."""
    return 1 + np.searchsorted([0, 2, 5], np.abs(move))


def _hashes(symbols: Array, surprise: Array, enough: int) -> Array:
    """A hash of the shortest stretch from each symbol that holds enough surprise, while there is one."""
    told = np.concatenate(([0], np.cumsum(surprise)))
    stop = np.searchsorted(told, told[:-1] + enough)
    stop = stop[stop <= len(symbols)]
    powers, inverses = (np.cumprod(np.full(len(symbols), base, np.uint64)) for base in (_BASE, pow(_BASE, -1, 2**64)))
    sums = np.concatenate((np.zeros(1, np.uint64), np.cumsum((symbols + 2**20).astype(np.uint64) * powers)))
    hashes = (sums[stop] - sums[: len(stop)]) * inverses[: len(stop)]
    return (hashes ^ hashes >> np.uint64(32)) * _MIXER

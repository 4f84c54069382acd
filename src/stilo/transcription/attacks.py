"""The moments at which keys go down together, and what each tells of the beat.

Long notes, low notes, full and loud chords, and changes of harmony or pedal fall on strong beats, and figures recur a
beat or a bar apart. Pitch and loudness count only against their surroundings.
"""

from dataclasses import dataclass

import numpy as np

from stilo.piece import Array, Piece
from stilo.sequences import moving_mean, run_starts, running_total, shifted
from stilo.transcription.quantisation import group_chords

_AROUND, _REACHES, _LAGS, _AHEAD = 8, (1, 2, 4, 8, 16), np.array([1, 2, 3, 4, 6, 8, 12, 16]), np.arange(1, 17)
"""In attacks: the surroundings, the spans of a harmony, the distances of a figure's return, and a voice's wait."""
_GAPS = np.log2([0.06, 0.1, 0.15, 0.22, 0.33, 0.5, 0.8, 1.5])
"""Landmarks for the seconds between attacks."""
_BASS_MOVES = np.array([np.isin(np.arange(12), moves) for moves in ((0,), (5,), (7,), (1, 2, 10, 11))])


@dataclass(frozen=True)
class Attacks:
    piece: Piece
    of_note: Array
    seconds: Array

    @classmethod
    def of(cls, piece: Piece) -> "Attacks":
        time = piece.seconds(piece.onset)
        attack = group_chords(time, piece.seconds(piece.end), tolerance=0.045)
        return cls(piece, attack, np.bincount(attack, time) / np.bincount(attack))

    def __len__(self) -> int:
        return len(self.seconds)

    @property
    def last_note(self) -> Array:
        return np.cumsum(np.bincount(self.of_note)) - 1

    def cues(self) -> Array:
        """A row for each attack."""
        piece, time, first = self.piece, self.seconds, run_starts(self.of_note)
        upwards = np.lexsort((piece.midi, self.of_note))
        struck = np.bincount(self.of_note)
        lowest, highest = upwards[first], upwards[first + struck - 1]
        low, high, end = piece.midi[lowest], piece.midi[highest], piece.seconds(piece.end)
        length = np.log2(np.clip(end - time[self.of_note], 0.03, 8))
        gap = np.log2(np.clip(np.diff(time, append=end.max()), 0.03, 8))
        velocity = np.zeros(len(piece)) if piece.velocity is None else (piece.velocity - piece.velocity.mean()) / 12
        loudest = np.maximum.reduceat(velocity, first)
        held = first - np.searchsorted(np.sort(end), time + 0.05)
        classes = np.bincount(self.of_note * 12 + piece.midi % 12, 2 ** (length / 2), 12 * len(time))
        size, longest = np.log2(struck), np.maximum.reduceat(length, first)
        thickness = np.log2(np.clip(held, 0, 7) + 1)
        harmony = _harmony(classes.reshape(-1, 12), low, high)
        accents = np.column_stack(
            (
                *(size, low / 8, high / 8, gap, longest, length[lowest], length[highest]),
                *(velocity[lowest], velocity[highest], loudest, thickness),
                _until(time, shifted(low, _AHEAD) <= low + 4),
                _until(time, shifted(high, _AHEAD) >= high - 4),
                *harmony,
            )
        )
        moves = np.diff(np.stack((low, high)), prepend=[low[:1], high[:1]])
        shape = np.stack((*np.tanh(moves / 3), size, 1.5 * gap, (high - low) / 12)).astype(np.float32)
        floor = shifted(low, -_AHEAD[:6]).min(axis=0)
        columns = (
            np.ones(len(time)),
            *(accents - moving_mean(accents, _AROUND)).T,
            *moving_mean(np.column_stack((size, thickness, harmony[2], gap + 2, longest + 2)), _AROUND).T,
            (high - low) / 18,
            *shape[:2],
            *(np.abs(moves) <= 2),
            *np.exp(-2 * (gap - _GAPS[:, None]) ** 2),
            np.tanh(3 * np.diff(gap, prepend=gap[0])),
            np.tanh(np.diff(loudest, prepend=loudest[0])),
            low < floor,
            *2 * np.exp(-np.abs(shifted(shape, -_LAGS) - shape[:, None]).sum(axis=0)),
            *(shifted(low, -_LAGS[:6]) == low),
            *(shifted(high, -_LAGS[:6]) == high),
            *_BASS_MOVES[:, (low - floor) % 12] * (low <= floor + 7),
            *_pedalling(piece.seconds(piece.pedal), time),
        )
        return np.array(columns, np.float32).T


def _until(time: Array, answers: Array) -> Array:
    """In octaves of time, how long it is to the first of the following attacks that answers each."""
    wait = np.where(answers.any(axis=0), answers.argmax(axis=0), len(answers)) + 1
    later = time[np.minimum(np.arange(len(time)) + wait, len(time) - 1)]
    return np.log2(np.clip(later - time, 0.03, 8))


def _harmony(struck: Array, low: Array, high: Array) -> list[Array]:
    """How the pitch classes of so many attacks differ from those of as many before, and which has the outer notes."""
    total, every, found = running_total(struck).T.astype(np.float32), np.arange(len(struck)), []
    for reach in _REACHES:
        before, after = np.abs(shifted(total, np.array([-reach, reach])).swapaxes(0, 1) - total)[:, :, :-1]
        before, after = (np.sqrt(part / (part.sum(axis=0) + 1e-9)) for part in (before, after))
        found.append(4 - 4 * (before * after).sum(axis=0))
        if reach in _REACHES[2:4]:
            found += [3 * part[note % 12, every] for part in (before, after) for note in (low, high, low + 7)]
    return found


def _pedalling(pedal: Array, time: Array) -> tuple[Array, ...]:
    """Whether the pedal is down at each attack, is lifted with it, and is pressed after it."""
    lifts, presses = (
        np.diff(np.searchsorted(pedal[side::2], time + lag), append=len(pedal[side::2])) > 0
        for side, lag in ((1, -0.04), (0, 0.02))
    )
    return np.searchsorted(pedal, time) % 2, 2 * lifts, 2 * presses

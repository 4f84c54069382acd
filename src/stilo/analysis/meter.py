"""Where each moment falls in its bar, and how strong that place is."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from stilo import limits
from stilo.piece import Array, Meter, Piece
from stilo.sequences import counted_off, running_total

DEPTH = 10
"""The level of anything that no regular subdivision reaches, such as a triplet's second note."""
_EARLIEST_UPBEAT = 0.3
"""A share of the bar. A fugue's subject that enters after a short rest has no upbeat."""


def divisions(meter: Meter) -> list[int]:
    """Into how many parts the bar is cut at each level, from 1 at the downbeat: 6/8 gives 1, 2, 6, 12 ..."""
    parts, beats = [1], meter.beats
    for prime in (2, 3):
        while beats % prime == 0:
            beats //= prime
            parts.append(parts[-1] * prime)
    if beats > 1:
        parts.append(parts[-1] * beats)
    if meter.compound:
        parts.append(parts[-1] * 3)
    return [*parts, *(parts[-1] * 2**power for power in range(1, DEPTH))][: DEPTH - 1]


class Places(NamedTuple):
    """Moments in terms of the meter. Each member has one value per moment."""

    bar: Array
    """The index of the bar."""
    phase: Array
    """The share of a full bar that has passed since the downbeat."""
    beats: Array
    """Beats in that bar."""
    compound: Array
    level: Array
    """1 on the downbeat, and higher as the place gets weaker."""
    downbeats: Array
    """How many have come. A bar that a repeat sign cuts in two has one, and a long bar several."""

    @property
    def counted(self) -> Array:
        """The bar as a listener counts it from the first moment: 0 for an upbeat, whether or not rests precede it."""
        return self.downbeats - self.downbeats[0] + (self.phase[0] < _EARLIEST_UPBEAT)

    @property
    def sounding_bar(self) -> Array:
        """The index of the bar among those that have any of these moments."""
        return np.cumsum(np.diff(self.downbeats, prepend=self.downbeats[0]) != 0)

    @property
    def beat(self) -> Array:
        """Beats since the downbeat."""
        return np.round(self.phase * self.beats, 6)


@dataclass(frozen=True)
class Bars:
    """The bars of a piece with a meter. An upbeat counts back from the barline that follows it."""

    onset: Array
    downbeat: Array
    """Where the bar would begin if it were full: before its onset for an upbeat."""
    full: Array
    """Ticks in a full bar."""
    meter: Array
    """Each bar's index into `meters`."""
    meters: tuple[Meter, ...]

    @classmethod
    def of(cls, piece: Piece) -> "Bars | None":
        if not piece.meters:
            return None
        changes = np.array([meter.onset for meter in piece.meters])
        onset = np.union1d(piece.bar_onsets if len(piece.bar_onsets) else changes, [0])
        meter = np.maximum(np.searchsorted(changes, onset, side="right") - 1, 0)
        full = np.array([float(m.quarters * piece.resolution) for m in piece.meters])[meter]
        length = np.diff(onset, append=max(piece.length, onset[-1]))
        # A short bar is an upbeat if it opens the piece, or completes a bar that a repeat sign has cut in two.
        upbeat = (length < full) & (np.concatenate(([0], length[:-1])) + length <= full)
        upbeat[1:2] &= ~upbeat[0]
        upbeat[-1] &= len(onset) > 1 and length[-2] + length[-1] == full[-1]
        return cls(onset, np.where(upbeat, onset + length - full, onset), full, meter, piece.meters)

    @property
    def upbeat(self) -> Array:
        return self.downbeat < self.onset

    def prevailing(self) -> Meter:
        """The time signature that holds in the most bars."""
        counts: dict[tuple[int, Fraction], int] = {}
        for meter, count in zip(self.meters, np.bincount(self.meter).tolist(), strict=False):
            counts[meter[1:]] = counts.get(meter[1:], 0) + count
        return Meter(0, *max(counts, key=counts.__getitem__))

    def beats(self, end: int) -> Array:
        """The tick of every beat before the `end`, struck or not."""
        beat = self.full / np.array([meter.beats for meter in self.meters])[self.meter]
        first, stop = (
            np.ceil((at - self.downbeat) / beat - 1e-6) for at in (self.onset, np.append(self.onset[1:], end))
        )
        counts = np.maximum(stop - first, 0).astype(int)
        limits.check(counts.sum(), limits.NOTES, "beats")
        bar, number = counted_off(counts)
        return self.downbeat[bar] + beat[bar] * (first[bar] + number)

    def places(self, ticks: Array) -> Places:
        bar = np.maximum(np.searchsorted(self.onset, ticks, side="right") - 1, 0)
        meter = self.meter[bar]
        overflow, phase = np.divmod(np.round((ticks - self.downbeat[bar]) / self.full[bar], 12), 1)
        held = np.ceil((self.onset[1:] - self.downbeat[:-1]) / self.full[:-1] - 1e-6) - self.upbeat[:-1]
        downbeats = ((running_total(held) + ~self.upbeat)[bar] + overflow).astype(int)
        cuts = phase[:, None] * np.array([divisions(m) for m in self.meters])[meter]
        level = DEPTH - (np.abs(cuts - np.rint(cuts)) < 1e-6).sum(axis=1)
        beats = np.array([m.beats for m in self.meters])[meter]
        return Places(bar, phase, beats, np.array([m.compound for m in self.meters])[meter], level, downbeats)


def count_measures(piece: Piece, bars: Bars | None) -> float:
    """Bars, not counting upbeats. NaN for music without bars."""
    if bars is None:
        return len(piece.bar_onsets) or np.nan
    if not len(piece.bar_onsets) or len(bars.onset) == 1:
        return float(np.ceil(np.diff(bars.onset, append=piece.length) / bars.full).sum()) or np.nan
    return float((~bars.upbeat).sum())

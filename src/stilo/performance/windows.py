"""Short stretches of playing, and what is heard in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.errors import ReadError, UsageError
from stilo.performance import Performance, of_track
from stilo.performance.touch import Touch
from stilo.piece import Array, Piece
from stilo.sequences import running_total

MOST_WINDOWS = 200_000


@dataclass(frozen=True)
class Windowing:
    """A windowing says how to cut a piece into short windows, and what to measure in each.

    By the clock only whole windows count, but a recording that is shorter than one window is one window.

    Args:
        feature_set: Sets (`buzzanca`, `rich`), categories, names and patterns of the features of windows, as text or a
            list; a minus excludes. By default the 11 of Buzzanca et al., with any that you have declared.
        length: Seconds in a window. For phrases, the length to aim at.
        step: Seconds between starts. By default the study's: six windows, a fifth of their length apart, in each block
            of twice their length. Phrases take no notice of it.
        phrases: Whether to cut where the melody breathes, rather than by the clock.
        track: One MIDI track, or one part of a score, counted from 1. By default all.
        all_notes: Whether the study's features are taken from all notes, rather than from the top line.

    Raises:
        UsageError: `length` is under 0.1 seconds, or `step` under 0.01.

    Example:
        >>> stilo.windows("examples/bach-prelude.mid", stilo.Windowing(length=30, step=30)).start.tolist()
        [0.0, 30.0, 60.0]
    """

    feature_set: str | Sequence[str] = "buzzanca,plugins"
    length: float = 5.0
    step: float | None = None
    phrases: bool = False
    track: int | None = None
    all_notes: bool = False

    def __post_init__(self) -> None:
        if not (0.1 <= self.length < np.inf and (self.step is None or 0.01 <= self.step < np.inf)):
            raise UsageError("a window must last at least 0.1 seconds, and the step at least 0.01")


def _by_clock(seconds: float, length: float, step: float | None) -> Array:
    """Whole windows only, but a recording shorter than one window is one window."""
    count = int(max(seconds - length, 0) / (step or length / 5) + 1e-6) + 1
    if count > MOST_WINDOWS:
        raise ReadError(f"more than the limit of {MOST_WINDOWS:,} windows")
    steps = np.arange(count)
    starts = (steps * step if step else steps[steps % 10 <= 5] * length / 5).round(9)
    return np.column_stack((starts, np.minimum(starts + length, seconds)))


def _by_phrase(performance: Performance, length: float) -> Array:
    """Each cut falls after the melody's longest note or rest between 0.6 and 1.6 lengths from the last."""
    onset, end = performance.onset[performance.melody], performance.end[performance.melody]
    breath = np.append(0, np.diff(onset) + np.maximum(onset[1:] - end[:-1], 0))
    cuts, last = [onset[0]], performance.end.max()
    while last - cuts[-1] > 1.6 * length:
        first, stop = np.searchsorted(onset, cuts[-1] + length * np.array([0.6, 1.6]))
        if first == len(onset):
            break
        cuts.append(onset[first + breath[first : max(stop, first + 1)].argmax()])
    edges = np.maximum(np.append(np.array(cuts) - 0.05, last), 0)  # The rest of a spread chord may come first.
    return np.column_stack((edges[:-1], edges[1:]))


@dataclass(frozen=True)
class Windows(Touch):
    """These are the windows of one performance, as the function of a `feature` of windows gets them.

    The function returns a value for each window: `len` counts them, and `mean_and_sd` makes such values from those of
    notes. A note belongs to the windows in which it begins. Arrays per note cover the whole piece, in order of time.

    Attributes:
        spans: Shape (windows, 2): the start and the end of each, in seconds.
        all_notes: Whether the `Windowing` asks for all notes, rather than the top line.
        counted: The indices of the notes that it asks for.
        counts: Per window, how many of those begin in it.
        every: The indices of all notes.
        performance: The piece as it is played. A score is played at its metronome marks and dynamics.
        performance.piece: The `Piece`, or its one track that the `Windowing` asks for.
        performance.onset: Per note, the second at which it begins.
        performance.end: Per note, the second at which it ends.
        performance.pitch: Per note, its MIDI number plus any bend.
        performance.velocity: Per note, its MIDI velocity.
        performance.duty: Per note, its duration over the time to the next onset; NaN at the last onset.
        performance.melody: The indices of the notes of the top line.

    Example:
        >>> @stilo.feature("Share of the notes that lie below middle C.", unit="share", windows=True)
        ... def below_middle_c(windows):
        ...     return windows.mean_and_sd(windows.every, windows.performance.pitch < 60)[0]
        >>> stilo.windows("examples/victimae-paschali.krn").below_middle_c.head(2).tolist()
        [1.0, 1.0]
    """

    spans: Array
    all_notes: bool

    @classmethod
    def of(cls, piece: Piece, windowing: Windowing) -> "Windows":
        if windowing.track is not None:
            piece = of_track(piece, windowing.track)
        if not len(piece):
            raise ReadError("there are no pitched notes to analyse")
        whole = Performance(piece)
        if windowing.phrases:
            return cls(whole, _by_phrase(whole, windowing.length), windowing.all_notes)
        return cls(whole, _by_clock(whole.end.max(), windowing.length, windowing.step), windowing.all_notes)

    def __len__(self) -> int:
        return len(self.spans)

    @property
    def counted(self) -> Array:
        """The notes that the study's features are taken from."""
        return self.every if self.all_notes else self.performance.melody

    @cached_property
    def counts(self) -> Array:
        """How many of those begin in each window."""
        return np.diff(np.searchsorted(self.performance.onset[self.counted], self.spans)).ravel()

    def mean_and_sd(self, notes: Array, values: Array) -> tuple[Array, Array]:
        """For each window, from a value for each of these notes, which are in order of time. NaN is passed over."""
        values = values.astype(float)
        known = np.isfinite(values)
        centre = values[known].mean() if known.any() else 0
        offsets = np.where(known, values - centre, 0)
        edges = np.searchsorted(self.performance.onset[notes], self.spans)
        totals = running_total(np.column_stack((known, offsets, offsets**2)))[edges]
        count, first, second = (totals[:, 1] - totals[:, 0]).T
        mean, square = np.array([first, second]) / np.where(count > 0, count, np.nan)
        variance = square - mean**2
        return (centre + mean).round(9), np.sqrt(np.where(variance < 1e-9 * (1 + square), 0 * variance, variance))

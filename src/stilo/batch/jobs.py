"""What a batch can compute from each piece. A model hears a piece through one of the first two."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.fingerprint import fingerprint
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import select
from stilo.performance.windows import Windowing, Windows
from stilo.piece import Array, Piece

_PASSAGE, _MOST_PASSAGES = 120, 200
"""The attacks that a model of whole pieces hears at a time, and how often at most it does so."""


class Augmentation(Protocol):
    """Makes variants of a piece. Its `repr` tells it from any other, in the cache."""

    def __len__(self) -> int: ...

    def __call__(self, analysis: Analysis) -> list[Piece]: ...


@dataclass
class Features:
    """A row for the piece, and one for each of its variants."""

    extractor: Extractor
    augmentation: Augmentation | None = None

    @property
    def effort(self) -> int:
        return 1 + len(self.augmentation or ())

    def __call__(self, piece: Piece) -> Array:
        if not len(piece) and len(piece.drum_onsets):  # Drums alone are music, of which nothing here can be measured.
            return np.full((self.effort, len(self.extractor.names)), np.nan)
        analysis = Analysis(piece)
        return self.extractor(analysis, *map(Analysis, self.augmentation(analysis) if self.augmentation else ()))

    def table(self, values: Array) -> Array:
        """Of this job's result, the rows of features that a model judges."""
        return values[:1]

    def passages(self, piece: Piece) -> tuple[Array, Array]:
        """Overlapping excerpts in seconds, and their features. Each keeps the length of the whole."""
        analysis = Analysis(piece)
        ticks = np.append(analysis.slices.onset, analysis.score.length)
        count = len(ticks) - 1
        size = min(_PASSAGE, count)
        firsts = np.unique(
            np.linspace(0, count - size, min((count - size) * 4 // size + 1, _MOST_PASSAGES)).astype(int)
        )
        table = np.vstack([self.extractor(Analysis(analysis.score.excerpt(*ticks[[n, n + size]]))) for n in firsts])
        lengths = [f.category in ("form", "duration") or f.name == "length_in_bars" for f in self.extractor.features]
        table[:, lengths] = self.extractor(analysis)[0, lengths]
        seconds = piece.seconds(np.append(analysis.original_onsets, piece.end.max()))
        return np.column_stack((seconds[firsts], seconds[firsts + size])), table


@dataclass
class WindowFeatures:
    """A row per window: its start, its end, how many notes begin in it, and its features."""

    extractor: Extractor
    windowing: Windowing
    effort = 0.5

    def __call__(self, piece: Piece) -> Array:
        windows = Windows.of(piece, self.windowing)
        return np.column_stack((windows.spans, windows.counts, self.extractor(windows)[0].T))

    def played(self, values: Array) -> tuple[Array, Array]:
        """The spans and the features of the windows in which a note begins, if any does."""
        rows = values[values[:, 2] > 0] if values[:, 2].any() else values
        return rows[:, :2], rows[:, 3:]

    def table(self, values: Array) -> Array:
        return self.played(values)[1]

    def passages(self, piece: Piece) -> tuple[Array, Array]:
        return self.played(self(piece))


def window_job(windowing: Windowing, names: Sequence[str] | None = None) -> WindowFeatures:
    return WindowFeatures(Extractor(names or select(windowing.feature_set, windows=True), windows=True), windowing)


@dataclass(frozen=True)
class Identity:
    """One flat row: the features, and then the piece's whole fingerprint."""

    extractor: Extractor
    effort = 1.0

    def __call__(self, piece: Piece) -> Array:
        analysis = Analysis(piece)
        return np.concatenate((self.extractor(analysis)[0] if self.extractor.names else [], fingerprint(analysis)))


Job = Features | WindowFeatures | Identity
"""Its `repr` tells it from any other, in the cache."""

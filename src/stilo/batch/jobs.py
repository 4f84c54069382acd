"""What a batch can compute from each piece. A model hears a piece through one of the first three."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from stilo.analysis import Analysis
from stilo.analysis.fingerprint import fingerprint
from stilo.analysis.passages import passages
from stilo.analysis.turns import turns
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import select
from stilo.performance.windows import Windowing, Windows
from stilo.piece import Array, Piece

_EXCERPT, _MOST_EXCERPTS = 120, 200
"""The attacks that a model of whole pieces hears at a time, and how often at most it does so."""
_OF_THE_WHOLE = ("form", "duration", "plan", "divisions", "tempo", "words")
_NOTHING = np.zeros(0, np.uint32)


class Augmentation(Protocol):
    """Makes variants of a piece. Its `repr` tells it from any other, in the cache."""

    def __len__(self) -> int: ...

    def __call__(self, analysis: Analysis) -> list[Piece]: ...


class Heard(NamedTuple):
    """What a model has of a piece."""

    table: Array
    """A row of features, or one for each window."""
    turns: Array = _NOTHING
    passages: Array = _NOTHING


class Excerpts(NamedTuple):
    spans: Array
    """Where each starts and ends, in seconds."""
    table: Array
    turns: list[Array] | None = None


@dataclass
class Features:
    """A row for the piece, and one for each of its variants."""

    extractor: Extractor
    augmentation: Augmentation | None = None
    ficta: bool = True
    """Whether to hear the accidentals that an editor has added."""

    def analysis(self, piece: Piece) -> Analysis:
        return Analysis(piece if self.ficta else piece.without_ficta())

    @property
    def effort(self) -> int:
        return 1 + len(self.augmentation or ())

    def __call__(self, piece: Piece) -> Array:
        if not len(piece) and len(piece.drum_onsets):  # Drums alone are music, of which nothing here can be measured.
            return np.full((self.effort, len(self.extractor.names)), np.nan)
        analysis = self.analysis(piece)
        return self.extractor(analysis, *map(Analysis, self.augmentation(analysis) if self.augmentation else ()))

    def heard(self, values: Array) -> Heard:
        """From this job's result."""
        return Heard(values[:1])

    def turns(self, excerpts: list[Analysis]) -> list[Array] | None:
        return None

    def excerpts(self, piece: Piece) -> Excerpts:
        """They overlap, and each keeps the form, tempo and words of the whole."""
        analysis = self.analysis(piece)
        ticks = np.append(analysis.slices.onset, analysis.score.length)
        count = len(ticks) - 1
        size = min(_EXCERPT, count)
        firsts = np.unique(
            np.linspace(0, count - size, min((count - size) * 4 // size + 1, _MOST_EXCERPTS)).astype(int)
        )
        parts = [Analysis(analysis.score.excerpt(*ticks[[n, n + size]])) for n in firsts]
        table = np.vstack(list(map(self.extractor, parts)))
        kept = [f.category in _OF_THE_WHOLE or f.name == "length_in_bars" for f in self.extractor.features]
        table[:, kept] = self.extractor(analysis)[0, kept]
        seconds = piece.seconds(np.append(analysis.original_onsets, piece.end.max()))
        return Excerpts(np.column_stack((seconds[firsts], seconds[firsts + size])), table, self.turns(parts))


def joined(*parts: Array) -> Array:
    """Arrays of 32-bit numbers as one row, which is what the cache keeps."""
    header = np.array([len(parts), *(part.size for part in parts)], np.uint32)
    return np.concatenate((header, *(part.ravel().view(np.uint32) for part in parts)))


def parted(row: Array) -> list[Array]:
    return np.split(row[row[0] + 1 :], np.cumsum(row[1 : row[0]]))


@dataclass
class Hearing(Features):
    """The features of a piece, its turns of phrase, and the passages by which it may be recognised.

    It finds those with recognition off too, so that one entry of the cache serves either way.
    """

    def __call__(self, piece: Piece) -> Array:
        if not len(piece):
            return joined(super().__call__(piece).astype(np.float32), _NOTHING, _NOTHING)
        analysis = self.analysis(piece)
        return joined(self.extractor(analysis).astype(np.float32), turns(analysis), passages(analysis))

    def heard(self, values: Array) -> Heard:
        features, *others = parted(values)
        return Heard(features.view(np.float32)[None].astype(float), *others)

    def turns(self, excerpts: list[Analysis]) -> list[Array]:
        return list(map(turns, excerpts))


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

    def heard(self, values: Array) -> Heard:
        return Heard(self.played(values)[1])

    def excerpts(self, piece: Piece) -> Excerpts:
        return Excerpts(*self.played(self(piece)))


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

"""Labelled feature values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from stilo import descriptors
from stilo.corpus.numerals import number
from stilo.corpus.sheets import column_key, same_spelling
from stilo.descriptors.windows import Windowing
from stilo.errors import UsageError, no_such
from stilo.piece import Array
from stilo.rows import Row


class LeftOut(NamedTuple):
    """What of the data was not used. Nothing is dropped without a word."""

    failures: tuple[tuple[str, str], ...] = ()
    """The path and the error of each piece that could not be read."""
    unlabelled: int = 0
    """How many rows have an empty label."""
    columns: tuple[str, ...] = ()
    """Remarks on the columns that are no features."""

    def failure_rows(self) -> list[Row]:
        return [{"path": path, "error": error} for path, error in self.failures]

    def remarks(self) -> list[str]:
        return [f"Pieces left out for having no label: {self.unlabelled}."] * bool(self.unlabelled) + list(self.columns)


def label_columns(columns: dict[str, list[str]]) -> dict[str, Array]:
    return {
        name: np.array(cells if name == "path" else same_spelling(cells), dtype=str) for name, cells in columns.items()
    }


@dataclass(frozen=True)
class Dataset:
    names: tuple[str, ...]
    values: Array
    """By piece, rendition and feature. Rendition 0 is the piece as it was given."""
    columns: dict[str, Array]
    """Labels and other text, with a value for each piece. `path` is always there."""
    left_out: LeftOut = field(default_factory=LeftOut)

    windowing: Windowing | None = None
    spans: Array | None = None
    """If the rows are windows: where each starts and ends in its file, in seconds."""
    copies: Array | None = None
    """If the notes were compared: a number for each row, the same for copies of one piece and for parts of it."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def table(self) -> Array:
        return self.values[:, 0]

    @property
    def musical(self) -> bool:
        """Whether the features are Stilo's, rather than a user's own columns."""
        return all(name in descriptors.FEATURES for name in self.names)

    @property
    def blocks(self) -> Array:
        """For each window, which 10-second block of its recording or excerpt it starts in."""
        assert self.spans is not None
        starts = self.column("start_s") if self.has("start_s") else np.full(len(self), "")
        return (self.spans[:, 0] - np.nan_to_num([number(cell) for cell in starts]) + 1e-6) // 10

    def has(self, name: str) -> bool:
        return column_key(name) in map(column_key, self.columns)

    def column(self, name: str) -> Array:
        for known, cells in self.columns.items():
            if column_key(known) == column_key(name):
                return cells
        raise UsageError(no_such("column", name, self.columns))

    def take(self, rows: Array) -> "Dataset":
        columns = {name: cells[rows] for name, cells in self.columns.items()}
        spans, copies = (None if known is None else known[rows] for known in (self.spans, self.copies))
        return replace(self, values=self.values[rows], columns=columns, spans=spans, copies=copies)

    def with_features(self, names: Sequence[str]) -> "Dataset":
        place = {name: index for index, name in enumerate(self.names)}
        if missing := [name for name in names if name not in place]:
            raise UsageError(f"{no_such('feature', missing[0], self.names)} ({len(missing)} missing in all)")
        return replace(self, names=tuple(names), values=self.values[..., [place[name] for name in names]])

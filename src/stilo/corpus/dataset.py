"""Labelled feature values."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from stilo.descriptors import SETS
from stilo.errors import UsageError, no_such
from stilo.performance.windows import Windowing
from stilo.piece import Array
from stilo.rows import Row
from stilo.sources.entry import Entry
from stilo.tables.numerals import number
from stilo.tables.sheets import column_key, same_spelling

BLOCK = "block"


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
    """By piece, variant and feature. Variant 0 is the piece as it was given."""
    columns: dict[str, Array]
    """Labels and other text, with a value for each piece. `path` is always there."""
    left_out: LeftOut = field(default_factory=LeftOut)
    analysis: str | None = None
    """The version that measured the values, unless they are from a table."""
    windowing: Windowing | None = None
    copies: Array | None = None
    """If the notes were compared: a number for each row, the same for copies of one piece and for parts of it."""
    turns: Array | None = None
    """If they were asked for: by piece and version, an array of its turns of phrase. Version 0 is the piece itself."""
    entries: tuple[Entry, ...] = ()
    """Where each row's piece is, unless the rows are a table's."""
    ficta: bool = True
    """Whether the pieces were measured with the accidentals that their editors added."""

    unit = "pieces"
    smallest_group: ClassVar[str | None] = None
    """What stays on one side of a split even where none is to be grouped."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def table(self) -> Array:
        return self.values[:, 0]

    @property
    def own_turns(self) -> list[Array] | None:
        return None if self.turns is None else list(self.turns[:, 0])

    @property
    def musical(self) -> bool:
        """Whether there are enough of Stilo's features for equal rows to be no coincidence."""
        return any(2 * len(SETS[name].keys() & self.names) > len(SETS[name]) for name in ("frederico", "portable"))

    @property
    def piece(self) -> Array:
        """A number for each row's piece."""
        return np.arange(len(self))

    def testable(self, labels: Array, group: Array, *, by_block: bool = False) -> Array:
        """The groups, cut smaller where that is needed to test a label, and possible."""
        return group

    def apart(self, train: Array, test: Array) -> Array:
        """The training rows that share no music with the tested ones."""
        return train

    def has(self, name: str) -> bool:
        return column_key(name) in map(column_key, self.columns)

    def column(self, name: str) -> Array:
        for known, cells in self.columns.items():
            if column_key(known) == column_key(name):
                return cells
        raise UsageError(no_such("column", name, self.columns))

    def remarking(self, *remarks: str) -> Self:
        return replace(self, left_out=self.left_out._replace(columns=(*self.left_out.columns, *remarks)))

    def take(self, rows: Array) -> Self:
        columns = {name: cells[rows] for name, cells in self.columns.items()}
        copies, turns = (None if each is None else each[rows] for each in (self.copies, self.turns))
        entries = tuple(self.entries[row] for row in np.arange(len(self))[rows]) if self.entries else ()
        return replace(self, values=self.values[rows], columns=columns, copies=copies, turns=turns, entries=entries)

    def with_features(self, names: Sequence[str]) -> Self:
        place = {name: index for index, name in enumerate(self.names)}
        if missing := [name for name in names if name not in place]:
            raise UsageError(f"there is no feature {missing[0]!r} in the table ({len(missing)} missing in all)")
        return replace(self, names=tuple(names), values=self.values[..., [place[name] for name in names]])


def lone(labels: Array, group: Array) -> Array:
    """Whether each row's label occurs in one group only, so that it cannot be tested on another."""
    return np.isin(labels, [label for label in np.unique(labels) if len(set(group[labels == label])) == 1])


@dataclass(frozen=True, kw_only=True)
class WindowDataset(Dataset):
    """Each row is a window of a recording."""

    spans: Array
    """Where each starts and ends in its file, in seconds."""

    unit, smallest_group = "windows", BLOCK

    @property
    def piece(self) -> Array:
        return np.unique(self.column("path"), return_inverse=True)[1]

    @property
    def blocks(self) -> Array:
        """For each window, which 10-second block of its recording or excerpt it starts in."""
        starts = self.column("start_s") if self.has("start_s") else np.full(len(self), "")
        return (self.spans[:, 0] - np.nan_to_num([number(cell) for cell in starts]) + 1e-6) // 10

    @cached_property
    def _recording(self) -> Array:
        """A number for each window's file, the same for files whose windows are all equal."""
        order = np.argsort(file := self.piece, kind="stable")
        first: dict[bytes, int] = {}
        contents = np.split(self.table[order], np.flatnonzero(np.diff(file[order])) + 1)
        return np.array([first.setdefault(content.tobytes(), number) for number, content in enumerate(contents)])[file]

    def take(self, rows: Array) -> Self:
        return replace(super().take(rows), spans=self.spans[rows])

    def testable(self, labels: Array, group: Array, *, by_block: bool = False) -> Array:
        """Where a label has only one group, that is cut into its recordings, or else into 10-second blocks."""
        finer = self._recording + group.max() + 1
        group = np.where(lone(labels, group), finer, group)
        cut = lone(labels, group) | by_block
        keys = np.column_stack((np.where(cut, finer, group), np.where(cut, self.blocks, -1)))
        return np.unique(keys, axis=0, return_inverse=True)[1].ravel()

    def apart(self, train: Array, test: Array) -> Array:
        start, end = (self.spans + (self._recording * (self.spans.max() + 1))[:, None]).T
        begun = np.searchsorted(np.sort(start[test]), end[train] - 1e-4)
        return train[begun <= np.searchsorted(np.sort(end[test]), start[train] + 1e-4)]

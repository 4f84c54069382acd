"""Bringing shares, counts and signed values to one scale, and the distances and axes that it gives."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass

import numpy as np

from stilo.descriptors import FEATURES
from stilo.piece import Array

LIMIT = 3.5
"""Standard deviations. No single odd value can outweigh the rest."""


def column_means(table: Array) -> Array:
    """Ignoring missing values; 0 for a column that has no others."""
    return np.nansum(table, axis=0, dtype=float) / np.maximum(np.isfinite(table).sum(axis=0), 1)


def _compress(table: Array, logged: Array, rooted: Array) -> Array:
    size = np.abs(table)
    return np.sign(table) * np.where(logged, np.log1p(size), np.where(rooted, np.sqrt(size), size))


@dataclass(frozen=True)
class Scaler:
    """Counts are taken as logarithms and shares as roots, then standardised. A missing value becomes the mean."""

    logged: Array
    rooted: Array
    centre: Array
    spread: Array

    @classmethod
    def fit(cls, table: Array, names: Sequence[str]) -> "Scaler":
        known = np.nan_to_num(table)
        logged, rooted = np.abs(known).max(axis=0) > 4, known.min(axis=0) >= 0
        compressed = _compress(table, logged, rooted)
        centre = column_means(compressed)
        # Without a floor, a musical event that hardly ever occurs would look momentous when it does.
        floor = np.array([0.02 if name in FEATURES else 1e-9 for name in names])
        return cls(logged, rooted, centre, np.sqrt(column_means((compressed - centre) ** 2)) + floor)

    def __call__(self, table: Array) -> Array:
        standard = (_compress(table, self.logged, self.rooted) - self.centre) / self.spread
        return np.nan_to_num(np.clip(standard, -LIMIT, LIMIT)).astype(np.float32)

    def values(self, inputs: Array) -> Array:
        """What these standardised values stand for."""
        compressed = inputs * self.spread + self.centre
        compressed = np.where(self.rooted, np.maximum(compressed, 0), compressed)
        size = np.abs(compressed)
        return np.sign(compressed) * np.where(self.logged, np.expm1(size), np.where(self.rooted, size**2, size))

    def take(self, columns: Array) -> "Scaler":
        return Scaler(*(member[columns] for member in astuple(self)))


def squared_distances(rows: Array, centres: Array, lengths: Array | None = None) -> Array:
    """The centres' squared `lengths` take as long as one row does, so they are worth keeping."""
    lengths = np.einsum("ij,ij->i", centres, centres) if lengths is None else lengths
    return np.maximum((rows * rows).sum(axis=1)[:, None] + lengths - 2 * rows @ centres.T, 0)


def main_axes(rows: Array, count: int) -> tuple[Array, Array]:
    """The largest mean squares of the rows, and their directions as columns."""
    if 2 * len(rows) < rows.shape[1]:  # Far quicker, with a few pieces and many features.
        _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
        return sizes[:count] ** 2 / len(rows), axes[:count].T
    variances, axes = np.linalg.eigh(rows.T @ rows / len(rows))
    return np.maximum(variances[::-1][:count], 0), axes[:, ::-1][:, :count]

"""Support vector machines, as their vectors and coefficients."""

from dataclasses import dataclass

import numpy as np

from stilo.errors import UsageError, no_such
from stilo.model.predictor import Predictor
from stilo.model.scaling import column_means, squared_distances
from stilo.piece import Array

SCALINGS = ("range", "unit", "standard")
"""Each column to 0...1 (Weka's "normalize"), each row to length 1 (the thesis's), or each column to z-scores."""

_SLOPE = 4.0
"""Turns a pair's decision value into odds: a piece on the margin is 98% sure."""


@dataclass(frozen=True)
class Kernel:
    """(x.z)^degree, or, if `sigma` is not 0, exp(-|x-z|^2 / 2 sigma^2). A missing value is the column's mean."""

    degree: int
    sigma: float
    means: Array
    offset: Array
    scale: Array
    unit_rows: bool

    @classmethod
    def fit(cls, table: Array, scaling: str, *, degree: int = 1, sigma: float = 0) -> "Kernel":
        if scaling not in SCALINGS:
            raise UsageError(no_such("scaling", scaling, SCALINGS))
        means = column_means(table)
        filled = np.where(np.isnan(table), means, table)
        extent = np.ptp(filled, axis=0)
        offset, width = (means, filled.std(axis=0)) if scaling == "standard" else (filled.min(axis=0), extent)
        scale = np.divide(1, width, out=np.zeros(len(means)), where=extent > 0)
        if scaling == "unit":
            offset, scale = np.zeros(len(means)), np.ones(len(means))
        return cls(degree, sigma, means, offset, scale, scaling == "unit")

    def prepare(self, table: Array) -> Array:
        rows = (np.where(np.isnan(table), self.means, table) - self.offset) * self.scale
        return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-300) if self.unit_rows else rows

    def __call__(self, rows: Array, others: Array) -> Array:
        if self.sigma:
            return np.exp(-squared_distances(rows, others) / (2 * self.sigma**2))
        return (rows @ others.T) ** self.degree


@dataclass(frozen=True)
class SupportVectors(Predictor):
    kernel: Kernel
    vectors: Array
    coefficients: Array
    """A column per pair of classes if `pairwise`, and otherwise per class."""
    intercepts: Array
    pairwise: bool

    def scores(self, table: Array) -> Array:
        decisions = self.kernel(self.kernel.prepare(table), self.vectors) @ self.coefficients + self.intercepts
        return np.log(couple(decisions)) if self.pairwise else decisions


def couple(decisions: Array) -> Array:
    """Hastie and Tibshirani's pairwise coupling: the class probabilities that best agree with those of the pairs."""
    count = round(np.sqrt(2 * decisions.shape[1]) + 0.5)
    first, second = np.triu_indices(count, 1)
    wins = 1 / (1 + np.exp(-np.clip(_SLOPE * decisions, -12, 12)))
    won = wins @ np.eye(count)[first] + (1 - wins) @ np.eye(count)[second]
    probabilities = won / won.sum(axis=1, keepdims=True)
    for _ in range(30):
        expected = (probabilities[:, :, None] / (probabilities[:, :, None] + probabilities[:, None, :])).sum(
            axis=2
        ) - 0.5
        probabilities *= won / expected
        probabilities /= probabilities.sum(axis=1, keepdims=True)
    return probabilities

"""Summaries that give NaN, and no warning, when there is nothing to summarise."""

import numpy as np

from stilo.piece import Array
from stilo.sequences import true_runs


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan


def mean(values: Array, weights: Array | None = None) -> float:
    return ratio(values.sum(), len(values)) if weights is None else ratio(float(values @ weights), weights.sum())


def spread(values: Array) -> float:
    """The standard deviation."""
    return float(np.sqrt(mean((values - mean(values)) ** 2)))


def correlation(one: Array, other: Array) -> float:
    """0 where either does not vary."""
    scale = spread(one) * spread(other)
    return mean((one - mean(one)) * (other - mean(other))) / scale if scale > 1e-9 else 0.0


def in_runs(flags: Array, shortest: int) -> float:
    """The share of the flags that are set in runs of at least this length."""
    starts, stops = true_runs(flags)
    return ratio((stops - starts)[stops - starts >= shortest].sum(), len(flags))


def shares(classes: Array, count: int, weights: Array | None = None) -> Array:
    """The share of each class from 0 up to `count`."""
    totals = np.bincount(classes, weights, count)
    return totals / totals.sum() if totals.any() else np.full(count, np.nan)


def pair_shares(classes: Array, count: int) -> Array:
    """The share of each class followed by each class."""
    return shares(classes[:-1] * count + classes[1:], count * count)


def entropy(distribution: Array) -> float:
    """In bits."""
    return float(-(distribution * np.log2(distribution + 1e-300)).sum())


def sections(size: int, count: int) -> Array:
    """For each of `size` things in a row, which of `count` equal sections it falls in."""
    return np.arange(size) * count // size


def section_means(values: Array, count: int) -> Array:
    """The mean of each of `count` equal sections, or of fewer if there are fewer values."""
    section = sections(len(values), min(count, len(values)))
    return np.bincount(section, values) / np.bincount(section)

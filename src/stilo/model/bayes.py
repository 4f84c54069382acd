"""Classes as distributions of their features: Gaussian, or over bins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stilo.model.predictor import Predictor
from stilo.piece import Array


@dataclass(frozen=True)
class Gaussians(Predictor):
    """A missing value is passed over, which scikit-learn's naive Bayes cannot do."""

    means: Array
    spreads: Array
    prior: Array
    bayes: bool
    """If not, the class at the least normalised distance wins, however wide or rare it is."""

    def scores(self, table: Array) -> Array:
        costs = [
            np.nansum(0.5 * ((table - mean) / spread) ** 2 + self.bayes * np.log(spread), axis=1)
            for mean, spread in zip(self.means, self.spreads, strict=True)
        ]
        return self.bayes * self.prior - np.column_stack(costs)


def binned(table: Array, means: Array, cuts: Sequence[Array]) -> Array:
    filled = np.where(np.isnan(table), means, table)
    return np.array([np.searchsorted(points, column) for points, column in zip(cuts, filled.T, strict=True)])


@dataclass(frozen=True)
class BayesNetwork(Predictor):
    means: Array
    cuts: tuple[Array, ...]
    parents: tuple[tuple[int, ...], ...]
    prior: Array
    tables: tuple[Array, ...]
    """For each feature, log probabilities by its parents' bins, its own bin, and the class."""

    def scores(self, table: Array) -> Array:
        bins = binned(table, self.means, self.cuts)
        families = enumerate(zip(self.parents, self.tables, strict=True))
        return self.prior + sum(odds[tuple(bins[[*parents, feature]])] for feature, (parents, odds) in families)

    def lines(self, names: Sequence[str], target: str) -> Iterator[str]:
        for name, cuts, parents in zip(names, self.cuts, self.parents, strict=True):
            bins = f"cut at {', '.join(f'{cut:.4g}' for cut in cuts)}" if len(cuts) else "one bin, so it has no say"
            yield f"{name} <- {', '.join([target, *(names[parent] for parent in parents)])} ({bins})"

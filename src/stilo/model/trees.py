"""Decision trees as arrays, one or a forest of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from stilo.model.predictor import Predictor
from stilo.piece import Array


@dataclass(frozen=True)
class Trees(Predictor):
    """Every member but `roots` has an entry per node."""

    roots: Array
    feature: Array
    """The column that the node tests, or -1 in a leaf."""
    threshold: Array
    children: Array
    """The node for values up to the threshold, and the node for those above."""
    missing_left: Array
    """The share of a row with a missing value that goes to the first child."""
    counts: Array
    """The training pieces of each class that reached the node."""

    def scores(self, table: Array) -> Array:
        row, node = np.repeat(np.arange(len(table)), len(self.roots)), np.tile(self.roots, len(table))
        weight = np.full(len(row), 1 / len(self.roots))
        votes = np.zeros((len(table), self.counts.shape[1]))
        while len(row):
            leaf = self.feature[node] < 0
            counts = self.counts[node[leaf]] + 1e-9
            np.add.at(votes, row[leaf], counts * (weight[leaf] / counts.sum(axis=1))[:, None])
            row, node, weight = row[~leaf], node[~leaf], weight[~leaf]
            values = table[row, self.feature[node]]
            left = np.where(np.isnan(values), self.missing_left[node], values <= self.threshold[node])
            weight = np.concatenate((weight * left, weight * (1 - left)))
            row, node, weight = (
                np.tile(row, 2)[weight > 0],
                self.children[node].T.ravel()[weight > 0],
                weight[weight > 0],
            )
        return np.log(votes + 0.005)

    def outcome(self, node: int, labels: Sequence[str]) -> str:
        """A leaf as Weka prints it: the label, the pieces that reached it, and how many of those it gets wrong."""
        counts = self.counts[node]
        total, wrong = round(float(counts.sum()), 2), round(float(counts.sum() - counts.max()), 2)
        return f"{labels[counts.argmax()]} ({total}{f'/{wrong}' if wrong else ''})"

    def lines(self, names: Sequence[str], labels: Sequence[str], node: int = 0, depth: int = 0) -> Iterator[str]:
        """The first tree, as Weka prints one."""
        if self.feature[node] < 0:
            yield f": {self.outcome(node, labels)}"
            return
        for sign, child in zip(("<=", ">"), self.children[node].tolist(), strict=True):
            test = f"{'|   ' * depth}{names[self.feature[node]]} {sign} {self.threshold[node]:.7g}"
            if self.feature[child] < 0:
                yield f"{test}: {self.outcome(child, labels)}"
            else:
                yield test
                yield from self.lines(names, labels, child, depth + 1)

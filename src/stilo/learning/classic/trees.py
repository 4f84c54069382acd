"""Decision trees: C4.5 as Weka's J48 grows and prunes it, and scikit-learn's random forest."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from stilo.learning.classic.information import bits, x_log_x
from stilo.learning.splits import assign_folds
from stilo.learning.training_set import TrainingSet
from stilo.model.trees import Trees
from stilo.piece import Array

_CELLS = 2_000_000
"""Pieces times classes times features that are weighed at once."""


@dataclass
class _Node:
    counts: Array
    feature: int = -1
    threshold: float = 0.0
    missing_left: float = 0.5
    children: tuple["_Node", ...] = ()

    def make_leaf(self) -> None:
        self.feature, self.children = -1, ()


def _errors(counts: Array) -> float:
    return float(counts.sum() - counts.max())


def _pessimistic_errors(counts: Array, confidence: float) -> float:
    """The upper confidence limit of a leaf's errors."""
    total, wrong = float(counts.sum()), _errors(counts)

    def limit(errors: float) -> float:
        if errors < 1:
            none = total * (1 - confidence ** (1 / total))
            return none + errors * (limit(1) - none)
        if errors + 0.5 >= total:
            return max(total, errors)
        z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / total
        reach = z * np.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
        return total * (rate + z * z / (2 * total) + reach) / (1 + z * z / total)

    return limit(wrong) if total > 1e-6 else 0.0


class _Grower:
    """A set of pieces is an array of weights: one whose value is missing goes down both branches, in part."""

    def __init__(self, table: Array, labels: Array, classes: int, min_leaf: int) -> None:
        self.table, self.labels, self.classes, self.min_leaf = table, labels, classes, min_leaf

    def counts(self, weights: Array) -> Array:
        return np.bincount(self.labels, weights, self.classes)

    def divide(self, node: _Node, weights: Array) -> tuple[Array, Array]:
        values = self.table[:, node.feature]
        left = np.where(np.isnan(values), node.missing_left, values <= node.threshold)
        return weights * left, weights * (1 - left)

    def grow(self, weights: Array) -> _Node:
        node = _Node(self.counts(weights))
        if node.counts.sum() < 2 * self.min_leaf or _errors(node.counts) < 1e-6:
            return node
        rows = np.flatnonzero(weights)
        table = self.table[rows]
        varying = np.flatnonzero(np.fmin.reduce(table) < np.fmax.reduce(table))
        if not len(varying):
            return node
        members = (self.labels[rows, None] == np.flatnonzero(node.counts)) * weights[rows, None]
        chunks = np.array_split(varying, min(members.size * len(varying) // _CELLS + 1, len(varying)))
        gain, ratio, threshold, left = np.hstack([self._best_cuts(table[:, chunk], members) for chunk in chunks])
        useful = gain > 1e-6
        if not useful.any():
            return node
        # The best gain ratio, among the tests whose gain is at least average.
        ratio = np.where(useful & (gain >= gain[useful].mean() - 1e-3), ratio, 0)
        best = int((ratio > ratio.max() - 1e-6).argmax())
        node.feature, node.missing_left = int(varying[best]), float(left[best])
        column = self.table[:, node.feature]
        node.threshold = float(column[column <= threshold[best] + 1e-12].max())  # A value that occurs in the data.
        node.children = tuple(self.grow(side) for side in self.divide(node, weights))
        if self._training_errors(node) >= _errors(node.counts) - 1e-3:
            node.make_leaf()
        return node

    def _best_cuts(self, table: Array, members: Array) -> Array:
        """For each column: the gain, the gain ratio, the threshold, and the share of pieces up to it."""
        order = np.argsort(table, axis=0)
        values = np.take_along_axis(table, order, axis=0)
        below = np.cumsum(members[order] * ~np.isnan(values)[:, :, None], axis=0)
        whole, below, total = below[-1], below[:-1], members.sum()
        known, size = whole.sum(axis=1), below.sum(axis=2)
        smallest = np.clip(0.1 * known / self.classes, self.min_leaf, max(25, self.min_leaf)) - 1e-6
        allowed = (
            (np.diff(values, axis=0) > 1e-5 * np.minimum(values[0] ** 2 + np.fmax.reduce(values) ** 2, 1))
            & (size >= smallest)
            & (known - size >= smallest)
        )
        row, column = np.nonzero(allowed)
        gains = np.zeros(allowed.shape)
        gains[row, column] = (
            bits(whole)[column] - bits(below[row, column]) - bits(whole[column] - below[row, column])
        ) / total
        best, columns = (gains > gains.max(axis=0) - 1e-9).argmax(axis=0), np.arange(table.shape[1])
        # Choosing among many thresholds costs the bits that it takes to name one.
        gain = gains[best, columns] - np.log2(np.maximum(allowed.sum(axis=0), 1)) / total
        left = size[best, columns]
        division = (
            x_log_x(total) - x_log_x(left) - x_log_x(known - left) - x_log_x(np.maximum(total - known, 0))
        ) / total
        middle = (values[best, columns] + values[best + 1, columns]) / 2
        return np.array([gain, gain / np.maximum(division, 1e-12), middle, left / known])

    def _training_errors(self, node: _Node) -> float:
        return sum(map(self._training_errors, node.children)) if node.children else _errors(node.counts)

    def _estimate(self, node: _Node, weights: Array, confidence: float) -> float:
        if not node.children:
            return _pessimistic_errors(self.counts(weights), confidence)
        sides = zip(node.children, self.divide(node, weights), strict=True)
        return sum(self._estimate(child, side, confidence) for child, side in sides)

    def prune(self, node: _Node, weights: Array, confidence: float) -> None:
        """Replace a subtree by a leaf, or by its larger branch, where that is expected to do no worse."""
        node.counts = self.counts(weights)
        if not node.children:
            return
        for child, side in zip(node.children, self.divide(node, weights), strict=True):
            self.prune(child, side, confidence)
        larger = max(node.children[::-1], key=lambda child: child.counts.sum())
        as_it_is, as_branch = self._estimate(node, weights, confidence), self._estimate(larger, weights, confidence)
        if _pessimistic_errors(node.counts, confidence) <= min(as_it_is, as_branch) + 0.1:
            node.make_leaf()
        elif as_branch <= as_it_is + 0.1:
            vars(node).update(vars(larger))
            self.prune(node, weights, confidence)

    def prune_by_errors(self, node: _Node, held_out: Array) -> float:
        """Reduced-error pruning. Returns the errors that are left on the pieces held out."""
        counts = self.counts(held_out)
        as_leaf = float(counts.sum() - counts[node.counts.argmax()])
        if node.children:
            as_it_is = sum(map(self.prune_by_errors, node.children, self.divide(node, held_out)))
            if as_it_is < as_leaf - 1e-6:
                return as_it_is
            node.make_leaf()
        return as_leaf


def train_c45(examples: TrainingSet, *, confidence: float, min_leaf: int, reduced_error: bool, seed: int) -> Trees:
    grower = _Grower(examples.table, examples.labels, len(examples.classes[0]), min_leaf)
    everything = np.ones(len(examples.table))
    if reduced_error:
        held_out = everything * (assign_folds(examples.labels, examples.groups, 3, seed) == 2)
        grower.prune_by_errors(root := grower.grow(everything - held_out), held_out)
    else:
        grower.prune(root := grower.grow(everything), everything, confidence)
    nodes, children = [root], []
    for node in nodes:  # The list grows as it is walked.
        children.append((len(nodes), len(nodes) + 1) if node.children else (-1, -1))
        nodes += node.children
    feature, threshold, missing_left, counts = (
        np.array([getattr(node, name) for node in nodes]) for name in ("feature", "threshold", "missing_left", "counts")
    )
    return Trees(np.zeros(1, dtype=int), feature, threshold, np.array(children), missing_left, counts)


def train_forest(examples: TrainingSet, trees: int, features: int, seed: int) -> Trees:
    from sklearn.ensemble import RandomForestClassifier

    table = examples.table
    forest = RandomForestClassifier(
        trees, criterion="entropy", max_features=min(features, table.shape[1]), random_state=seed
    )
    grown = [member.tree_ for member in forest.fit(table, examples.labels).estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in grown[:-1])])
    return Trees(
        roots,
        np.concatenate([np.maximum(tree.feature, -1) for tree in grown]),
        np.concatenate([tree.threshold for tree in grown]),
        np.concatenate(
            [np.column_stack((t.children_left, t.children_right)) + root for t, root in zip(grown, roots, strict=True)]
        ),
        np.concatenate([tree.missing_go_to_left for tree in grown]).astype(np.float32),
        np.concatenate([tree.value[:, 0] * tree.weighted_n_node_samples[:, None] for tree in grown]).astype(np.float32),
    )

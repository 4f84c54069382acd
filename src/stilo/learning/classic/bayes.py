"""Gaussians for each class, and a Bayesian network on MDL bins, in which the class is a parent of every feature."""

from collections.abc import Sequence
from functools import cache
from math import exp

import numpy as np

from stilo.errors import UsageError, no_such
from stilo.learning.classic.information import mdl_cuts
from stilo.learning.training_set import TrainingSet
from stilo.model.bayes import BayesNetwork, Gaussians, binned
from stilo.model.scaling import column_means
from stilo.piece import Array

SEARCHES = ("hill-climbing", "annealing")
_PRIOR_COUNT = 0.5
_RESTARTS = 10
_TEMPERATURE, _COOLING, _ANNEALING_STEPS = 10.0, 0.999, 10_000

Parents = list[frozenset[int]]
"""For each feature, the features that are its parents."""


class _Structure:
    def __init__(self, bins: Array, labels: Array, classes: int, most_parents: int) -> None:
        self.bins, self.labels, self.classes, self.most = bins, labels, classes, most_parents
        self.sizes = bins.max(axis=1) + 1
        self.active = np.flatnonzero(self.sizes > 1).tolist()
        self.score = cache(self._score)

    def counts(self, feature: int, parents: Sequence[int]) -> Array:
        family = [*parents, feature]
        shape = (*self.sizes[family].tolist(), self.classes)
        cells = np.ravel_multi_index((*self.bins[family], self.labels), shape)
        return np.bincount(cells, minlength=np.prod(shape)).reshape(shape)

    def _score(self, feature: int, parents: frozenset[int]) -> float:
        """The log marginal likelihood of the feature's bins."""
        from scipy.special import gammaln

        counts, mass = self.counts(feature, sorted(parents)), _PRIOR_COUNT * self.sizes[feature]
        cells = gammaln(counts + _PRIOR_COUNT).sum() - counts.size * gammaln(_PRIOR_COUNT)
        return float(cells + (gammaln(mass) - gammaln(counts.sum(axis=-2) + mass)).sum())

    def total(self, parents: Parents) -> float:
        return sum(self.score(feature, parents[feature]) for feature in self.active)

    def gain(self, parents: Parents, child: int, parent: int) -> float:
        """Of adding the arc, or of removing it if it is there."""
        return self.score(child, parents[child] ^ {parent}) - self.score(child, parents[child])

    def can_toggle(self, parents: Parents, child: int, parent: int) -> bool:
        if parent in parents[child]:
            return True
        ancestors = {parent}
        while ancestors and child not in ancestors:
            ancestors = {above for feature in ancestors for above in parents[feature]}
        return not ancestors and len(parents[child]) < self.most

    def empty(self) -> Parents:
        return [frozenset()] * len(self.bins)

    def climb(self, parents: Parents) -> Parents:
        """Make the best addition, removal or reversal of an arc for as long as any is a gain."""

        def moves(child: int) -> list[tuple[float, int, int]]:
            candidates = self.active if len(parents[child]) < self.most else parents[child]
            gains = ((self.gain(parents, child, other), child, other) for other in candidates if other != child)
            return [move for move in gains if move[0] > 1e-9]

        options = {child: moves(child) for child in self.active}
        while True:
            ranked = sorted((move for listed in options.values() for move in listed), reverse=True)
            best = next(((gain, [(c, p)]) for gain, c, p in ranked if self.can_toggle(parents, c, p)), (1e-9, []))
            for child, parent in [(c, p) for c in self.active for p in parents[c] if len(parents[p]) < self.most]:
                gain = self.gain(parents, child, parent) + self.gain(parents, parent, child)
                if gain > best[0] and self.can_toggle(
                    [*parents[:child], parents[child] - {parent}, *parents[child + 1 :]], parent, child
                ):
                    best = gain, [(child, parent), (parent, child)]
            if not best[1]:
                return parents
            for child, parent in best[1]:
                parents[child] ^= {parent}
                options[child] = moves(child)

    def random(self, random: np.random.Generator) -> Parents:
        parents = self.empty()
        for child, parent in random.choice(self.active, (len(self.active) // 2, 2)).tolist():
            if self.can_toggle(parents, child, parent):
                parents[child] ^= {parent}
        return parents

    def anneal(self, random: np.random.Generator) -> Parents:
        parents, best, score, best_score = self.empty(), self.empty(), 0.0, 0.0
        arcs, luck = random.choice(self.active, (_ANNEALING_STEPS, 2)).tolist(), random.random(_ANNEALING_STEPS)
        for step, (child, parent) in enumerate(arcs):
            if not self.can_toggle(parents, child, parent):
                continue
            gain = self.gain(parents, child, parent)
            if luck[step] < exp(min(gain / (_TEMPERATURE * _COOLING**step), 0)):
                parents[child] ^= {parent}
                if (score := score + gain) > best_score:
                    best, best_score = list(parents), score
        return best


def train_bayes_network(examples: TrainingSet, *, parents: int, search: str, seed: int) -> BayesNetwork:
    """`parents` counts the class, so 1 is naive Bayes on bins, which is what the study's network came to."""
    if search not in SEARCHES:
        raise UsageError(no_such("search", search, SEARCHES))
    table, labels, classes = examples.table, examples.labels, len(examples.classes[0])
    means, cuts = column_means(table), tuple(mdl_cuts(column, labels, classes) for column in table.T)
    structure = _Structure(binned(table, means, cuts), labels, classes, parents - 1)
    random, found = np.random.default_rng(seed), structure.empty()
    if parents > 1 and len(structure.active) > 1:
        if search == "annealing":
            found = structure.anneal(random)
        else:
            starts = [found, *(structure.random(random) for _ in range(_RESTARTS - 1))]
            found = max(map(structure.climb, starts), key=structure.total)
    families = tuple(tuple(sorted(family)) for family in found)
    counts = [structure.counts(feature, family) + _PRIOR_COUNT for feature, family in enumerate(families)]
    tables = tuple(np.log(cells / cells.sum(axis=-2, keepdims=True)) for cells in counts)
    return BayesNetwork(means, cuts, families, np.log(np.bincount(labels) + _PRIOR_COUNT), tables)


def train_gaussians(examples: TrainingSet, *, bayes: bool) -> Gaussians:
    table = examples.table
    overall = column_means(table)
    classes = [table[examples.labels == label] - overall for label in range(len(examples.classes[0]))]
    means = np.array([column_means(rows) for rows in classes])
    spreads = np.sqrt([column_means((rows - mean) ** 2) for rows, mean in zip(classes, means, strict=True)])
    # A feature that is constant within a class must not rule out every other value.
    floor = 0.03 * np.sqrt(column_means((table - overall) ** 2))
    varies = np.fmin.reduce(table) < np.fmax.reduce(table)
    return Gaussians(
        overall + means * varies,
        np.where(varies, np.maximum(spreads, floor), 1),
        np.log(np.bincount(examples.labels)),
        bayes,
    )

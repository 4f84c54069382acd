"""What a learner gives back: plain arrays that score each label."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from stilo.piece import Array

OTHER = "other"
"""The label of whatever is outside a model's list."""


def blocks(sizes: Sequence[int]) -> list[slice]:
    """Consecutive slices of these sizes, such as each target's columns among a predictor's scores."""
    return [slice(start, stop) for start, stop in pairwise(np.cumsum([0, *sizes]).tolist())]


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class Predictor:
    """A trained learner: a frozen dataclass of arrays, numbers and other predictors."""

    def scores(self, table: Array) -> Array:
        """For each row, the log-odds of every label of every target."""
        raise NotImplementedError

    def contributions(self, row: Array, usual: Array, direction: Array) -> Array:
        """What each feature adds to `scores @ direction`, on the way from the `usual` values to those of `row`.

        The features are switched over one at a time, in several orders, and each is credited with the change.
        """
        changed = np.flatnonzero(row != usual)
        total, orders = np.zeros(len(row)), 8
        random = np.random.default_rng(0)
        for _ in range(orders):
            order = random.permutation(changed)
            switched = np.zeros((len(order) + 1, len(row)), dtype=bool)
            switched[1:, order] = np.tri(len(order), dtype=bool)
            total[order] += np.diff(self.scores(np.where(switched, row, usual)) @ direction)
        return total / orders


@dataclass(frozen=True)
class Certain(Predictor):
    """For a choice of one."""

    def scores(self, table: Array) -> Array:
        return np.zeros((len(table), 1))


@dataclass(frozen=True)
class TwoStage(Predictor):
    group: Array
    """Each label's group."""
    first: Predictor
    within: tuple[Predictor, ...]

    def scores(self, table: Array) -> Array:
        probabilities = softmax(self.first.scores(table))[:, self.group]
        for group, predictor in enumerate(self.within):
            probabilities[:, self.group == group] *= softmax(predictor.scores(table))
        return np.log(probabilities + 1e-12)

"""Choosing a learner's settings by cross-validation within its training data, which makes any outer one nested."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from stilo.errors import UsageError, needs_extra, no_such
from stilo.learning import splits
from stilo.learning.learner import Learner
from stilo.learning.training_set import TrainingSet
from stilo.model.predictor import Predictor
from stilo.piece import Array

with needs_extra("lab"):
    from sklearn.base import clone
    from sklearn.model_selection import ParameterGrid

SEARCHES = ("grid", "auto")

Settings = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    settings: Settings
    accuracies: list[float]
    """One for each inner repeat."""


class Tuned(Learner):
    """`learner` with the best of its settings.

    The `grid` search tries those of the study. The `auto` search starts from the learner's own settings and
    changes one at a time, over wider ranges, for as long as that gains.
    """

    learner: Learner
    search: str = "grid"
    folds: int = 5
    repeats: int = 1
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        return self.best(self.trials(examples)).learn(examples)

    def best(self, trials: list[Trial]) -> Learner:
        return clone(self.learner).set_params(**_winner(trials).settings)

    def settled(self, examples: TrainingSet) -> Learner:
        return self.best(self.trials(examples))

    def trials(self, examples: TrainingSet) -> list[Trial]:
        if self.search not in SEARCHES:
            raise UsageError(no_such("search", self.search, SEARCHES))
        seeds = range(self.random_state, self.random_state + self.repeats)
        runs = [splits.split(examples.labels, examples.groups, examples.groups, self.folds, seed) for seed in seeds]
        if len(runs[0]) < 2 or not (self.learner.grid if self.search == "grid" else self.learner.ranges):
            return [Trial({}, [0.0])]
        tried: dict[str, Trial] = {}

        def attempt(settings: Settings) -> Trial:
            if (key := repr(sorted(settings.items()))) not in tried:
                learner = clone(self.learner).set_params(**settings)
                right = [sum(_right(learner, examples, split).sum() for split in run) for run in runs]
                tried[key] = Trial(settings, [float(count / len(examples.labels)) for count in right])
            return tried[key]

        if self.search == "grid":
            return [attempt(settings) for settings in ParameterGrid(self.learner.grid)]
        leader = attempt({name: self.learner.get_params()[name] for name in self.learner.ranges})
        while True:
            before = leader
            for name, values in self.learner.ranges.items():
                leader = _winner([leader, *(attempt(leader.settings | {name: value}) for value in values)])
            if leader is before:
                return list(tried.values())


def _winner(trials: list[Trial]) -> Trial:
    return max(trials, key=lambda trial: np.mean(trial.accuracies))


def _right(learner: Learner, examples: TrainingSet, split: splits.Split) -> Array:
    return learner.answers(examples.part(split.train), examples.table[split.test]) == examples.labels[split.test]

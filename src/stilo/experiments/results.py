"""The outcome of testing a learner or a model, and the figures drawn from it."""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from importlib import resources
from typing import Any

import numpy as np

from stilo.corpus.dataset import LeftOut
from stilo.display import Displayable
from stilo.piece import Array
from stilo.rows import DataFrame, Row, frame
from stilo.tables.sheets import tidy


def calibration_error(confidence: Array, right: Array, bins: int = 10) -> float:
    """How far stated probabilities are from how often they come true, over equal bins of probability."""
    band = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(band, confidence - right)).sum() / len(right))


def wilson_interval(share: float, count: float) -> tuple[float, float]:
    """With 95% confidence, for a share of so many independent trials."""
    z = 1.96**2 / count
    middle, reach = (share + z / 2) / (1 + z), np.sqrt(z * share * (1 - share) + z * z / 4) / (1 + z)
    return max(float(middle - reach), 0.0), min(float(middle + reach), 1.0)


def error_coefficients(confusion: Array) -> Array:
    """Frederico's measure of how often two classes are taken for each other: (c_ij + c_ji) / (c_ii + c_jj)."""
    right = np.add.outer(np.diag(confusion), np.diag(confusion))
    return np.where(np.eye(len(confusion), dtype=bool), 0, _divide(confusion + confusion.T, right))


def _divide(part: Array, whole: Array) -> Array:
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=whole > 0)


@dataclass(frozen=True, repr=False)
class Evaluation(Displayable):
    """One entry for each time that a piece was tested: once per repeat."""

    target: str
    protocol: str
    truth: Array
    predicted: Array
    piece: Array
    group: Array
    """The work, or other group, whose pieces are not independent of one another."""
    fold: Array
    """Numbered through all repeats."""
    confidence: Array | None = None
    """The calibrated probability of each prediction, where there is one."""
    details: dict[str, Any] = field(default_factory=dict)
    left_out: LeftOut = field(default_factory=LeftOut)
    remarks: tuple[str, ...] = ()
    places: dict[str, Array] = field(default_factory=dict)
    """The `path` of each entry, and for a window its `start`."""
    odds: Callable[[], list[dict[str, float]]] | None = None
    """Gives each entry's probability of every label. That takes further training, so it waits until it is asked for."""

    @property
    def right(self) -> Array:
        return self.truth == self.predicted

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def baseline(self) -> float:
        """The accuracy of always answering the commonest label."""
        return float(np.unique(self.truth, return_counts=True)[1].max() / len(self.truth))

    @cached_property
    def labels(self) -> Array:
        return np.union1d(self.truth, self.predicted)

    @cached_property
    def confusion(self) -> Array:
        """Rows are true labels and columns answers, summed over repeats."""
        size = len(self.labels)
        cells = np.searchsorted(self.labels, self.truth) * size + np.searchsorted(self.labels, self.predicted)
        return np.bincount(cells, minlength=size * size).reshape(size, size)

    @property
    def fold_accuracies(self) -> Array:
        _, fold = np.unique(self.fold, return_inverse=True)
        return np.bincount(fold, self.right) / np.bincount(fold)

    @property
    def interval(self) -> tuple[float, float]:
        """95% confidence for the accuracy: Wilson's interval, for as many independent tests as the groups amount to."""
        _, group = np.unique(self.group, return_inverse=True)
        accuracy, pieces = self.accuracy, len(np.unique(self.piece))
        variance = (np.bincount(group, self.right - accuracy) ** 2).sum() / len(group) ** 2
        count = min(accuracy * (1 - accuracy) / variance, pieces) if variance > 1e-12 else group.max() + 1
        return wilson_interval(accuracy, count)

    def per_class(self) -> list[Row]:
        hits, given, true = np.diag(self.confusion), self.confusion.sum(axis=0), self.confusion.sum(axis=1)
        pieces = [len(np.unique(self.piece[self.truth == label])) for label in self.labels]
        columns = self.labels, pieces, _divide(hits, given), _divide(hits, true), _divide(2 * hits, given + true)
        return [
            dict(zip(("label", "n", "precision", "recall", "f1"), row, strict=True))
            for row in zip(*columns, strict=True)
        ]

    def most_confused(self, count: int = 5) -> list[Row]:
        table = np.triu(error_coefficients(self.confusion))
        pairs = zip(*np.unravel_index(np.argsort(-table, axis=None, kind="stable")[:count], table.shape), strict=True)
        return [
            {"labels": self.labels[[i, j]].tolist(), "error_coefficient": table[i, j]} for i, j in pairs if table[i, j]
        ]

    def collapsed(self, groups: Mapping[str, str]) -> "Evaluation":
        """With each label replaced by its group, so that a mistake within a group is none. Others stay as they are."""
        groups = {tidy(label): group for label, group in groups.items()}
        truth, predicted = (
            np.array([groups.get(tidy(label), label) for label in c.tolist()]) for c in (self.truth, self.predicted)
        )
        odds = self.odds and partial(_by_group, self.odds, groups)
        return replace(self, truth=truth, predicted=predicted, confidence=None, odds=odds)

    def answers(self) -> DataFrame:
        """A row for each test of a piece, with the answer and its probability among the labels that were learned."""
        answers = zip(self.odds(), self.predicted.tolist(), strict=True) if self.odds else ()
        columns = self.places | {
            "work": self.group + 1,
            "fold": self.fold + 1,
            "truth": self.truth,
            "answer": self.predicted,
        }
        columns |= {"p": np.array([odds[answer] for odds, answer in answers]).round(4), "right": self.right}
        order = np.lexsort((self.fold, self.piece))
        rows = zip(*(column[order].tolist() for column in columns.values()), strict=True)
        return frame((dict(zip(columns, row, strict=True)) for row in rows), list(columns))

    def record(self) -> dict[str, Any]:
        classes = self.per_class()
        present = [row for row in classes if row["n"]]
        record = {
            "target": self.target,
            "protocol": self.protocol,
            "n": len(np.unique(self.piece)),
            "accuracy": self.accuracy,
            "accuracy_interval": self.interval,
            "balanced_accuracy": np.mean([row["recall"] for row in present]),
            "macro_f1": np.mean([row["f1"] for row in present]),
            "baseline": self.baseline,
        }
        if self.confidence is not None:
            record["calibration_error"] = calibration_error(self.confidence, self.right)
        return (
            record
            | self.details
            | {
                "labels": self.labels,
                "confusion": self.confusion,
                "per_class": classes,
                "most_confused": self.most_confused(),
                "failures": self.left_out.failure_rows(),
                "unlabelled": self.left_out.unlabelled,
                "remarks": [*self.left_out.remarks(), *self.remarks],
            }
        )

    def __repr__(self) -> str:
        return f"<Evaluation of {self.target}: {self.accuracy:.1%}, baseline {self.baseline:.1%}; {self.protocol}>"


def _by_group(odds: Callable[[], list[dict[str, float]]], groups: Mapping[str, str]) -> list[dict[str, float]]:
    summed: list[dict[str, float]] = []
    for own in odds():
        summed.append(defaultdict(float))
        for label, probability in own.items():
            summed[-1][groups.get(tidy(label), label)] += probability
    return summed


def printed(study: str) -> dict[str, Any]:
    """A study's figures as it prints them, with accuracies as fractions, and true labels in the rows of a matrix."""
    return json.loads(resources.files(__package__).joinpath(f"{study}_printed.json").read_bytes())

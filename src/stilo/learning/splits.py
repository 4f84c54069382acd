"""Folds that keep every work on one side."""

from typing import Any, NamedTuple

import numpy as np

from stilo.corpus.copies import components
from stilo.corpus.dataset import Dataset
from stilo.piece import Array

_MANY = 10


class Split(NamedTuple):
    train: Array
    test: Array


def _no_coincidence(dataset: Dataset) -> bool:
    """Whether equal rows are copies: they are features of pieces, or two columns each tell most rows apart."""
    if dataset.musical or dataset.windowing:
        return dataset.musical
    rows = len({values.tobytes() for values in dataset.table})
    return rows >= _MANY and sum(len(np.unique(column)) >= 0.9 * rows for column in dataset.table.T) >= 2


def groups(dataset: Dataset, column: str | None = "work") -> Array:
    """A number for each piece's group: those with one value in the column, the copies of a piece, and its excerpts.

    Without a column, only exact copies and the windows of one file stay together.
    """
    keys: list[list[Any]] = [[values.tobytes() for values in dataset.table]] if _no_coincidence(dataset) else []
    if column is not None and dataset.has(column):
        keys.append([name or row for row, name in enumerate(dataset.column(column).tolist())])
    if column is not None and dataset.copies is not None:
        keys.append(dataset.copies.tolist())
    keys.append((dataset.piece if column is None else dataset.column("path")).tolist())
    links = []
    for kind in keys:
        first: dict[Any, int] = {}
        links += [(row, first.setdefault(key, row)) for row, key in enumerate(kind)]
    return components(len(dataset), links)


def assign_folds(labels: Array, group: Array, folds: int, seed: int) -> Array:
    """Each piece's fold. Groups go, largest first, to the fold that has least of their classes.

    scikit-learn's StratifiedGroupKFold does the same, but refuses small classes and can leave a fold empty.
    """
    _, label = np.unique(labels, return_inverse=True)
    _, group = np.unique(group, return_inverse=True)
    content = np.zeros((group.max() + 1, label.max() + 1))
    np.add.at(content, (group, label), 1)
    order = np.random.default_rng(seed).permutation(len(content))
    order = order[np.argsort(-content[order].sum(axis=1), kind="stable")]
    content /= content.sum(axis=0)
    load, fold = np.zeros((folds, content.shape[1])), np.zeros(len(content), dtype=int)
    for index in order:
        fold[index] = (load @ content[index] + 1e-6 * load.sum(axis=1)).argmin()
        load[fold[index]] += content[index]
    return fold[group]


def split(labels: Array, group: Array, works: Array, folds: int, seed: int) -> list[Split]:
    """Folds by `group`. Whatever that is, such as a collection, a tested work is not trained on."""
    fold = assign_folds(labels, group, folds, seed)
    tests = [fold == number for number in np.unique(fold)]
    return [Split(np.flatnonzero(~np.isin(works, works[test]) & ~test), np.flatnonzero(test)) for test in tests]

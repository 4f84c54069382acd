"""Folds that keep every work on one side."""

from typing import Any, NamedTuple

import numpy as np

from stilo.corpus.copies import components
from stilo.corpus.dataset import Dataset
from stilo.piece import Array


class Split(NamedTuple):
    train: Array
    test: Array


def groups(dataset: Dataset, column: str | None = "work") -> Array:
    """A number for each piece's group: those with one value in the column, the copies of a piece, and its excerpts.

    Without a column, only exact copies and the windows of one file stay together.
    """
    # Equal rows of a general table may be a coincidence, but equal features of pieces are not.
    keys: list[list[Any]] = [[values.tobytes() for values in dataset.table]] if dataset.musical else []
    if column is not None and dataset.has(column):
        keys.append([name or row for row, name in enumerate(dataset.column(column).tolist())])
    if column is not None and dataset.copies is not None:
        keys.append(dataset.copies.tolist())
    if column is not None or dataset.spans is not None:
        keys.append(dataset.column("path").tolist())
    links = []
    for kind in keys:
        first: dict[Any, int] = {}
        links += [(row, first.setdefault(key, row)) for row, key in enumerate(kind)]
    return components(len(dataset), links)


def _recordings(dataset: Dataset) -> Array:
    """A number for each window's file, the same for files whose windows are all equal."""
    file = np.unique(dataset.column("path"), return_inverse=True)[1]
    order = np.argsort(file, kind="stable")
    first: dict[bytes, int] = {}
    contents = np.split(dataset.table[order], np.flatnonzero(np.diff(file[order])) + 1)
    return np.array([first.setdefault(content.tobytes(), number) for number, content in enumerate(contents)])[file]


def testable(dataset: Dataset, labels: Array, group: Array, *, by_block: bool = False) -> Array:
    """The groups of windows, cut where a label has only one: into its recordings, or else into 10-second blocks."""
    if dataset.spans is None:
        return group
    file = _recordings(dataset)
    finer = file + group.max() + 1
    group = np.where(lone(labels, group), finer, group)
    cut = lone(labels, group) | by_block
    keys = np.column_stack((np.where(cut, finer, group), np.where(cut, dataset.blocks, -1)))
    return np.unique(keys, axis=0, return_inverse=True)[1].ravel()


def lone(labels: Array, group: Array) -> Array:
    """Whether each row's label occurs in one group only, so that it cannot be tested on another."""
    return np.isin(labels, [label for label in np.unique(labels) if len(set(group[labels == label])) == 1])


def without_overlap(dataset: Dataset, split: Split) -> Split:
    """The split without any training window that shares time with a tested one."""
    if dataset.spans is None:
        return split
    file = _recordings(dataset)
    start, end = (dataset.spans + (file * (dataset.spans.max() + 1))[:, None]).T
    begun = np.searchsorted(np.sort(start[split.test]), end[split.train] - 1e-4)
    over = np.searchsorted(np.sort(end[split.test]), start[split.train] + 1e-4)
    return Split(split.train[begun <= over], split.test)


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

"""Frederico's FEATUROMETRE: a subset of features is as useful as the accuracy that is lost without it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from stilo.batch import Batch
from stilo.corpus.dataset import Dataset
from stilo.descriptors import catalogue
from stilo.descriptors.selection import select
from stilo.errors import UsageError, no_such
from stilo.experiments.comparison import corrected_difference
from stilo.experiments.evaluation import labels_of
from stilo.experiments.protocol import Protocol
from stilo.experiments.ranking import rank
from stilo.learning.learner import Learner
from stilo.learning.splits import Split
from stilo.learning.training import training_set_of
from stilo.piece import Array
from stilo.rows import Row

COLUMNS = ("subset", "features", "accuracy", "usefulness", "low", "high", "p_value", "complete_accuracy", "time_saved")

Subsets = dict[str, Sequence[str] | int]
"""By name: the features to leave out, or how many of the lowest-ranked."""


def by_category(names: Sequence[str]) -> Subsets:
    """A column that is no declared feature is a category of its own."""
    found: dict[str, list[str]] = {}
    known = catalogue()
    for name in names:
        found.setdefault(known[name].category if name in known else name, []).append(name)
    return dict(found)


def choose_subsets(
    names: Sequence[str], by: str | None, lowest: Iterable[int], named: Mapping[str, Sequence[str]]
) -> Subsets:
    """A named subset lists features, categories, or patterns such as `rpcf*`. With nothing asked for, categories."""
    if by not in (None, "category", "feature"):
        raise UsageError(no_such("kind of subset", by, ("category", "feature")))
    categories = by_category(names)
    subsets: Subsets = {f"lowest {count}": count for count in lowest}
    subsets |= {subset: select(members, among=names) for subset, members in named.items()}
    if by or not subsets:
        subsets = ({name: [name] for name in names} if by == "feature" else categories) | subsets
    for subset, left_out in subsets.items():
        if not 0 < _size(left_out) < len(names):
            raise UsageError(f"the subset {subset!r} must have some of the {len(names)} features, but not all")
    return subsets


def _size(subset: Sequence[str] | int) -> int:
    return subset if isinstance(subset, int) else len(subset)


class Outcome(NamedTuple):
    """Of one fold: with all features, and then without each subset."""

    tested: int
    right: list[int]
    seconds: list[float]


def run_fold(
    dataset: Dataset, labels: Array, groups: Array, learner: Learner, subsets: Subsets, split: Split
) -> Outcome:
    """The ranking that picks the lowest features sees the training side alone."""
    train, test = dataset.take(split.train), dataset.take(split.test)
    ranked = []
    if any(isinstance(subset, int) for subset in subsets.values()):
        ranked = [row["feature"] for row in rank(train.table, labels[split.train], train.names)]
    right, seconds = [], []
    for subset in [(), *subsets.values()]:
        absent = set(ranked[-subset:] if isinstance(subset, int) else subset)
        kept = [name for name in dataset.names if name not in absent]
        examples = training_set_of(train.with_features(kept), [labels[split.train]], groups[split.train])
        table = test.with_features(kept).table
        times = []
        # Where the time saved is asked for, the best of three runs stands, since the first also loads code.
        for _ in range(3 if ranked and (isinstance(subset, int) or not absent) else 1):
            start = time.process_time()
            answers = learner.answers(examples, table)
            times.append(time.process_time() - start)
        right.append(int((answers == labels[split.test]).sum()))
        seconds.append(min(times))
    return Outcome(len(split.test), right, seconds)


def summarise(outcomes: Sequence[Outcome], subsets: Subsets, folds: int) -> list[Row]:
    tested, right, seconds = (np.array(column) for column in zip(*outcomes, strict=True))
    accuracies, spent = right.sum(axis=0) / tested.sum(), seconds.sum(axis=0)
    rows = []
    for index, (name, subset) in enumerate(subsets.items(), 1):
        lost = corrected_difference((right[:, 0] - right[:, index]) / tested, tested, folds)
        saved = float(1 - spent[index] / spent[0]) if isinstance(subset, int) and spent[0] else None
        values = name, _size(subset), float(accuracies[index]), *lost, float(accuracies[0]), saved
        rows.append(dict(zip(COLUMNS, values, strict=True)))
    return rows


def featurometre(
    dataset: Dataset, target: str, learner: Learner, subsets: Subsets, protocol: Protocol, batch: Batch
) -> list[Row]:
    """A row per subset, all on the same folds. `low` and `high` bound the usefulness with 95% confidence."""
    labels = labels_of(dataset, target)
    made = protocol.splits(dataset, labels)
    work = partial(run_fold, dataset, labels, protocol.groups(dataset, labels), learner, subsets)
    outcomes = list(batch.map(work, made, "Testing", small=len(dataset) * len(made) * len(subsets) < 20_000))
    return summarise(outcomes, subsets, len(made) // protocol.repeats)

"""How labelled data is split for cross-validation."""

from dataclasses import dataclass, replace

from stilo.corpus.dataset import BLOCK, Dataset
from stilo.errors import UsageError, no_such
from stilo.learning import splits
from stilo.learning.splits import Split
from stilo.piece import Array

UNGROUPED = "none"


@dataclass(frozen=True)
class Protocol:
    """How the data is split. The same protocol gives every learner and every subset of features the same folds."""

    folds: int = 5
    repeats: int = 1
    group: str | None = None
    """The column whose values stay on one side. By default `work`, which the notes tell too."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.folds < 2 or self.repeats < 1:
            raise UsageError("there must be at least 2 folds and 1 repeat")

    def column(self, dataset: Dataset) -> str | None:
        if self.group and self.group in (UNGROUPED, dataset.smallest_group):
            return dataset.smallest_group
        if self.group is not None and not dataset.has(self.group):
            raise UsageError(no_such("column", self.group, dataset.columns))
        return self.group or (
            "work" if dataset.has("work") or dataset.copies is not None or dataset.smallest_group else None
        )

    def groups(self, dataset: Dataset, labels: Array) -> Array:
        column = self.column(dataset)
        return dataset.testable(labels, splits.groups(dataset, column), by_block=column == BLOCK)

    def splits(self, dataset: Dataset, labels: Array) -> list[Split]:
        groups = self.groups(dataset, labels)
        works = groups if self.column(dataset) in (None, BLOCK) else replace(self, group=None).groups(dataset, labels)
        runs = (splits.split(labels, groups, works, self.folds, self.seed + run) for run in range(self.repeats))
        made = [Split(dataset.apart(*split), split.test) for run in runs for split in run]
        if not all(len(split.train) for split in made):
            raise UsageError(
                f"grouping by {self.column(dataset) or 'piece'} leaves nothing to train on. Copies of a piece are one "
                "work, and so is a folder below a label's: put separate pieces straight into their label's folder"
            )
        return made

    def describe(self, dataset: Dataset, folds: int) -> str:
        grouping = f"grouped by {column}" if (column := self.column(dataset)) else "not grouped"
        return f"{folds}-fold cross-validation, {grouping}" + f", repeated {self.repeats} times" * (self.repeats > 1)

"""What a learner is given."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stilo.model.predictor import blocks
from stilo.piece import Array


@dataclass(frozen=True)
class TrainingSet:
    values: Array
    """By piece, variant and feature. Variant 0 is the piece as it was given."""
    codes: Array
    """By piece and target, an index into that target's `classes`, or -1 where the label is unknown."""
    classes: tuple[Array, ...]
    weights: Array
    """How much each piece counts; 1 on average."""
    names: tuple[str, ...]
    groups: Array
    """Each piece's work, for a learner that holds some pieces out."""
    sources: Array | None = None
    """Each piece's collection."""

    @classmethod
    def of(
        cls,
        values: Array,
        labels: Sequence[Array],
        weights: Array | None,
        names: Sequence[str],
        groups: Array | None = None,
    ) -> "TrainingSet":
        """`labels` has an array for each target, in which an empty label is unknown."""
        classes = tuple(np.unique(column[column != ""]) for column in labels)
        codes = [np.where(c == "", -1, np.searchsorted(known, c)) for c, known in zip(labels, classes, strict=True)]
        weights = np.ones(len(values)) if weights is None else weights / weights.mean()
        return cls(
            values,
            np.column_stack(codes),
            classes,
            weights,
            tuple(names),
            np.arange(len(values)) if groups is None else groups,
        )

    def part(self, rows: Array, labels: Array | None = None) -> "TrainingSet":
        """These rows alone. Its classes are the codes that occur there, of the first target or of other `labels`."""
        classes, codes = np.unique((self.labels if labels is None else labels)[rows], return_inverse=True)
        return TrainingSet(
            self.values[rows], codes[:, None], (classes,), self.weights[rows], self.names, self.groups[rows]
        )

    @property
    def table(self) -> Array:
        return self.values[:, 0]

    @property
    def labels(self) -> Array:
        """The codes of the first target."""
        return self.codes[:, 0]

    @property
    def blocks(self) -> list[slice]:
        return blocks([len(known) for known in self.classes])

    def one_hot(self) -> Array:
        """A column for each label of each target. A piece has all zeros in a target whose label is unknown."""
        columns = [self.codes[:, [target]] == np.arange(len(known)) for target, known in enumerate(self.classes)]
        return np.hstack(columns).astype(np.float32)

"""Each class as a mean and a spread per feature."""

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.bayes import Gaussians
from stilo.model.scaling import column_means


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

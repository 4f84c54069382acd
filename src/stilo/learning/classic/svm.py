"""Support vector machines, which scikit-learn solves."""

import warnings
from itertools import combinations

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.svm import Kernel, SupportVectors

_MOST_ITERATIONS = 200_000


def train_pairwise(examples: TrainingSet, kernel: Kernel, cost: float) -> SupportVectors:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    rows = kernel.prepare(examples.table)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # High degrees need not converge; the search rejects them.
        machine = SVC(C=cost, kernel="precomputed", max_iter=_MOST_ITERATIONS).fit(kernel(rows, rows), examples.labels)
    count, owner = len(machine.classes_), examples.labels[machine.support_]
    # libsvm keeps, for a vector of class i, one coefficient for each other class in turn.
    columns = [
        (owner == i) * machine.dual_coef_[j - 1] + (owner == j) * machine.dual_coef_[i]
        for i, j in combinations(range(count), 2)
    ]
    sign = -1 if count == 2 else 1  # scikit-learn turns a two-class machine round.
    return SupportVectors(
        kernel, rows[machine.support_], sign * np.column_stack(columns), sign * machine.intercept_, True
    )


def train_crammer_singer(examples: TrainingSet, kernel: Kernel, cost: float, seed: int) -> SupportVectors:
    """liblinear's solver is linear, so it is given coordinates whose dot products are the kernel's."""
    from sklearn.svm import LinearSVC

    rows = kernel.prepare(examples.table)
    variances, axes = np.linalg.eigh(kernel(rows, rows))
    kept = variances >= max(variances[-1], 0) * 1e-9
    lengths, axes = np.sqrt(np.maximum(variances[kept], 1e-30)), axes[:, kept]
    solver = LinearSVC(
        C=cost, multi_class="crammer_singer", fit_intercept=False, tol=0.1, max_iter=10**6, random_state=seed
    )
    weights = solver.fit(axes * lengths, examples.labels).coef_
    if len(weights) == 1:
        weights = np.vstack((-weights, weights)) / 2
    return SupportVectors(kernel, rows, axes / lengths @ weights.T, np.zeros(len(weights)), False)

"""Kernel ridge regression on the labels, in a space that plays down what differs between variants of a piece."""

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import KernelMachine, Space
from stilo.model.scaling import main_axes, squared_distances
from stilo.piece import Array

_RELEVANCE, _NUISANCE, _NUISANCE_AXES = 0.3, 1.5, 160
_SHARPNESS, _RIDGE = 1.4, 0.1
_MOST_CENTRES = 6000
"""Beyond this many pieces, a sample is used: the solution takes cubic time."""


def _space(inputs: Array, examples: TrainingSet, emphasis: Array) -> Space:
    """Features count by how well they part the first target's classes, and directions by how little variants move."""
    _, label = np.unique(examples.labels, return_inverse=True)
    means = np.stack([inputs[label == index, 0].mean(axis=0) for index in range(label.max() + 1)])
    relevance = (
        (means.var(axis=0) + 1e-6) / (((inputs - means[label, None]) ** 2).mean(axis=(0, 1)) + 0.1)
    ) ** _RELEVANCE
    stretch = emphasis * relevance
    stretch *= np.sqrt(_SHARPNESS / (2 * ((inputs[:, 0] * stretch) ** 2).sum(axis=1).mean() + 1e-12))
    if inputs.shape[1] == 1:
        return Space(np.zeros((len(stretch), 0), np.float16), np.zeros(0, np.float32), stretch.astype(np.float32))
    moves = (inputs[:, 1:] - inputs[:, :1]).reshape(-1, len(stretch)) * (emphasis == 1)
    variances, axes = main_axes(moves, _NUISANCE_AXES)
    return Space(axes.astype(np.float16), 1 - 1 / np.sqrt(1 + _NUISANCE * variances), stretch.astype(np.float32))


def train_kernel_machine(inputs: Array, examples: TrainingSet, emphasis: Array, seed: int) -> KernelMachine:
    from scipy.linalg import solve

    space = _space(inputs, examples, emphasis)
    rows = np.sort(np.random.default_rng(seed).permutation(len(inputs))[:_MOST_CENTRES])
    # Each piece stands a little towards its variants.
    centres = space(0.75 * inputs[rows, 0] + 0.25 * inputs[rows].mean(axis=1))
    unit = np.abs(centres).max(axis=0) / 31 + np.float32(1e-12)
    levels = np.rint(centres / unit).astype(np.int8)
    similarity = np.exp(-squared_distances(levels * unit, levels * unit))
    similarity[np.diag_indices(len(rows))] += _RIDGE / examples.weights[rows]
    coefficients = solve(similarity, examples.one_hot()[rows], assume_a="pos")
    return KernelMachine(space, levels, unit, coefficients.astype(np.float16))

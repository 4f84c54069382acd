"""Stilo's own learner: a few small networks, and kernel ridge regression on the labels.

The kernel's space plays down what differs between the variants of a piece.
"""

from collections.abc import Callable

import numpy as np

from stilo.descriptors import BUILT_IN
from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import Ensemble, KernelMachine, Network, Space
from stilo.model.scaling import Scaler, main_axes, squared_distances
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


_EMPHASIS = {"scoring": 2.5, "form": 4.0}
"""Instruments and length are a few features each, which would otherwise drown among a thousand others."""


def train_ensemble(examples: TrainingSet, networks: int, seed: int, train: Callable[..., list[Network]]) -> Ensemble:
    values = examples.values.astype(np.float32)
    scaler = Scaler.fit(values[:, :3].reshape(-1, values.shape[2]), examples.names)
    inputs = np.stack([scaler(variant) for variant in values.swapaxes(0, 1)], axis=1)
    categories = [BUILT_IN[name].category if name in BUILT_IN else name for name in examples.names]
    emphasis = np.array([_EMPHASIS.get(category, 1) for category in categories], dtype=np.float32)
    groups = np.unique(categories, return_inverse=True)[1]
    members = (m for n in range(networks) for m in train(inputs * emphasis, examples, groups, 1000 * seed + n))
    return Ensemble(scaler, train_kernel_machine(inputs, examples, emphasis, seed), tuple(members), emphasis)

"""Stilo's own learner: a few small networks, and kernel ridge regression on the labels.

The kernel's space plays down what differs between the variants of a piece.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from stilo.descriptors import BUILT_IN
from stilo.learning.network import STATED
from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import Ensemble, KernelMachine, Network, Space
from stilo.model.scaling import Scaler, main_axes, squared_distances
from stilo.piece import Array

_RELEVANCE, _NUISANCE, _NUISANCE_AXES = 0.3, 1.5, 160
_SHARPNESS, _RIDGE = 1.4, 0.1
_MOST_CENTRES = 4000
"""Every piece is learned from, but the kernel is centred on no more than these, which bounds its size and time."""
_CHUNK, _JITTER = 2000, 1e-3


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


def centred_on(weights: Array, seed: int) -> Array:
    """The pieces that a kernel machine keeps."""
    count = min(len(weights), _MOST_CENTRES)
    return np.sort(np.random.default_rng(seed).choice(len(weights), count, replace=False, p=weights / weights.sum()))


def train_kernel_machine(inputs: Array, examples: TrainingSet, emphasis: Array, seed: int) -> KernelMachine:
    from scipy.linalg import solve

    space = _space(inputs, examples, emphasis)
    # Each piece stands a little towards its variants.
    places = space(0.75 * inputs[:, 0] + 0.25 * inputs.mean(axis=1))
    centres = places[centred_on(examples.weights, seed)]
    unit, count = np.abs(centres).max(axis=0) / 31 + np.float32(1e-12), len(centres)
    levels = np.rint(centres / unit).astype(np.int8)
    centres, labels, root = levels * unit, examples.one_hot(), np.sqrt(examples.weights)[:, None]
    normal = _RIDGE * (np.exp(-squared_distances(centres, centres)) + _JITTER * np.eye(count))
    wanted = np.zeros((count, labels.shape[1]))
    for start in range(0, len(places), _CHUNK):
        rows = slice(start, start + _CHUNK)
        similarity = np.exp(-squared_distances(places[rows], centres)) * root[rows]
        normal += similarity.T @ similarity
        wanted += similarity.T @ (labels[rows] * root[rows])
    return KernelMachine(space, levels, unit, solve(normal, wanted, assume_a="pos").astype(np.float16))


_EMPHASIS = dict.fromkeys(STATED, 2.5) | {"form": 4.0, "divisions": 1.5}
"""These are a few features each, which would otherwise drown among a thousand others."""


class Inputs(NamedTuple):
    """What the networks are given."""

    scaler: Scaler
    values: Array
    """By piece, variant and feature, standardised."""
    emphasis: Array
    categories: Array

    @classmethod
    def of(cls, examples: TrainingSet) -> "Inputs":
        values = examples.values.astype(np.float32, copy=False)
        scaler = Scaler.fit(values[:, :3].reshape(-1, values.shape[2]), examples.names)
        categories = [BUILT_IN[name].category if name in BUILT_IN else f"own {name}" for name in examples.names]
        emphasis = np.array([_EMPHASIS.get(category, 1) for category in categories], dtype=np.float32)
        return cls(scaler, np.stack(list(map(scaler, values.swapaxes(0, 1))), axis=1), emphasis, np.array(categories))


def train_ensemble(examples: TrainingSet, networks: int, seed: int, train: Callable[..., list[Network]]) -> Ensemble:
    scaler, inputs, emphasis, categories = Inputs.of(examples)
    members = (m for n in range(networks) for m in train(inputs * emphasis, examples, categories, 1000 * seed + n))
    return Ensemble(scaler, train_kernel_machine(inputs, examples, emphasis, seed), tuple(members), emphasis)

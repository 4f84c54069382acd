"""Stilo's own learner: a kernel machine and a few small networks."""

from collections.abc import Callable

import numpy as np

from stilo.descriptors import BUILT_IN
from stilo.learning.kernel import train_kernel_machine
from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import Ensemble, Network
from stilo.model.scaling import Scaler

_EMPHASIS = {"scoring": 2.5, "form": 4.0}
"""Instruments and length are a few features each, which would otherwise drown among a thousand others."""


def train_ensemble(examples: TrainingSet, networks: int, seed: int, train: Callable[..., list[Network]]) -> Ensemble:
    values = examples.values.astype(np.float32)
    scaler = Scaler.fit(values[:, :3].reshape(-1, values.shape[2]), examples.names)
    inputs = np.stack([scaler(variant) for variant in values.swapaxes(0, 1)], axis=1)
    categories = [BUILT_IN[name].category if name in BUILT_IN else name for name in examples.names]
    emphasis = np.array([_EMPHASIS.get(category, 1) for category in categories], dtype=np.float32)
    groups = np.unique(categories, return_inverse=True)[1]
    hidden = (384, 256) if len(categories) > 200 else (128, 128)
    members = (m for n in range(networks) for m in train(inputs * emphasis, examples, groups, hidden, 1000 * seed + n))
    return Ensemble(scaler, train_kernel_machine(inputs, examples, emphasis, seed), tuple(members), emphasis)

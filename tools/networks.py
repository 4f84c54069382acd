"""The built-in model's networks, trained with PyTorch: all targets share one, with dropout within it."""

from itertools import pairwise

import numpy as np
import torch
from torch import nn

from stilo.learning.learners import EnsembleLearner
from stilo.learning.network import batches, steps_for
from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import Network

RATE, DECAY, WARM_UP, DROPOUT, SMOOTHING = 2e-3, 0.3, 50, 0.3, 0.03
HIDDEN = 384, 256
SIDE_TARGETS = 0.65
"""How much each target after the first counts."""


def train_network(inputs: np.ndarray, examples: TrainingSet, categories: np.ndarray, seed: int) -> list[Network]:
    torch.manual_seed(seed)
    layers = [nn.Linear(*sizes) for sizes in pairwise((inputs.shape[2], *HIDDEN, examples.blocks[-1].stop))]
    network = nn.Sequential(*(p for layer in layers[:-1] for p in (layer, nn.ReLU(), nn.Dropout(DROPOUT))), layers[-1])
    optimiser, steps = (
        torch.optim.AdamW(network.parameters(), RATE, (0.9, 0.99), weight_decay=DECAY),
        steps_for(len(inputs)),
    )
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min(1, (n + 1) / WARM_UP) * (1 - n / steps))
    cost = nn.CrossEntropyLoss(ignore_index=-1, reduction="sum", label_smoothing=SMOOTHING)
    for table, rows in batches(inputs, examples.weights, categories, seed):
        outputs, codes = network(torch.from_numpy(table)), torch.from_numpy(examples.codes[rows])
        first, *others = (cost(outputs[:, block], codes[:, target]) for target, block in enumerate(examples.blocks))
        optimiser.zero_grad()
        ((first + SIDE_TARGETS * sum(others)) / len(rows)).backward()
        optimiser.step()
        schedule.step()
    weights = tuple(layer.weight.detach().numpy().T.astype(np.float16, order="C") for layer in layers)
    return [Network(weights, tuple(layer.bias.detach().numpy() for layer in layers))]


class TorchEnsemble(EnsembleLearner):
    train_network = staticmethod(train_network)

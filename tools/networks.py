"""The built-in model's networks, trained with PyTorch: all targets share one, with dropout within it."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import nn

from stilo.learning.learners import EnsembleLearner
from stilo.learning.network import STATED, batches, steps_for
from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import Network

RATE, DECAY, WARM_UP, DROPOUT, SMOOTHING = 3e-3, 0.3, 50, 0.25, 0.03
HIDDEN, FORM_HIDDEN = 384, 128
FORM = (
    *STATED,
    "form",
    "plan",
    "divisions",
    "contrasts",
    "repetition",
    "openings and endings",
    "imitation",
    "figuration",
)
"""Among all the features, a network tells a genre by the idiom of its few composers. One that has only these cannot."""
FORM_SAY = 0.4, 0, 0, 0.4
"""For each target, how much that one counts beside the other."""
BLEND = 0.3
"""Each piece is blended with another, labels and all, by a share from the beta distribution with this parameter."""
SIDE_TARGETS = 0.65
"""How much each target after the first counts."""
EVENNESS, COMPOSER_EVENNESS = 0.3, 0.9
"""How much of what a label gains by having many pieces is taken back."""
COMPOSER = 2
"""Its place among the targets."""
SAY = 3.5
"""On a large corpus the networks deserve this much more say, against the kernel machine, than on a user's."""

torch.set_float32_matmul_precision("medium")  # Several times faster, on processors that have bfloat16.


def descend(parameters: Iterable[torch.Tensor], losses: Iterable[torch.Tensor], steps: int, rate: float = RATE) -> None:
    optimiser = torch.optim.AdamW(parameters, rate, (0.9, 0.99), weight_decay=DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda n: min(1, (n + 1) / WARM_UP) * (1 - n / steps))
    for loss in losses:
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def two_layers(sizes: tuple[int, int, int], seed: int) -> nn.Sequential:
    torch.manual_seed(seed)
    return nn.Sequential(nn.Linear(*sizes[:2]), nn.ReLU(), nn.Dropout(DROPOUT), nn.Linear(*sizes[1:]))


def stored(network: nn.Sequential, change: Callable[[nn.Linear, nn.Linear], object]) -> Network:
    """As plain arrays, after a last change to its two layers."""
    layers = network[0], network[-1]
    with torch.no_grad():
        change(*layers)
    weights = tuple(layer.weight.detach().numpy().T.astype(np.float16, order="C") for layer in layers)
    return Network(weights, tuple(layer.bias.detach().numpy() for layer in layers))


def head_starts(examples: TrainingSet) -> np.ndarray:
    """In log-odds. A composer whom many collections have is likelier in the next than one who fills one archive."""
    labels, composers = examples.one_hot(), examples.blocks[COMPOSER]
    pieces = np.log(examples.weights @ labels + 10)
    collections = sum(labels[examples.sources == source].any(axis=0) for source in set(examples.sources))
    starts = -EVENNESS * pieces
    starts[composers] = (np.log(collections + 0.5) - COMPOSER_EVENNESS * pieces)[composers]
    return starts


def trained(inputs: np.ndarray, examples: TrainingSet, categories: np.ndarray, hidden: int, seed: int) -> Network:
    network, random = two_layers((inputs.shape[2], hidden, examples.blocks[-1].stop), seed), np.random.default_rng(seed)
    labels = examples.one_hot()
    targets = labels.copy()
    for number, block in enumerate(examples.blocks):
        smooth = (1 - SMOOTHING) * labels[:, block] + SMOOTHING * labels[:, block].mean(axis=1, keepdims=True)
        targets[:, block] = smooth * (SIDE_TARGETS if number else 1)

    def loss(table: np.ndarray, rows: np.ndarray) -> torch.Tensor:
        share = torch.from_numpy(random.beta(BLEND, BLEND, (len(rows), 1))).float()
        table, wanted = (each.lerp(each.roll(1, 0), share) for each in map(torch.from_numpy, (table, targets[rows])))
        outputs = network(table)
        return sum(nn.functional.cross_entropy(outputs[:, block], wanted[:, block]) for block in examples.blocks)

    def finish(_: nn.Linear, last: nn.Linear) -> None:
        last.bias += torch.from_numpy(head_starts(examples))
        last.bias *= SAY
        last.weight *= SAY

    drawn = batches(inputs, examples.weights, categories, seed)
    descend(network.parameters(), (loss(*batch) for batch in drawn), steps_for(len(inputs)))
    return stored(network, finish)


def train_network(inputs: np.ndarray, examples: TrainingSet, categories: np.ndarray, seed: int) -> list[Network]:
    """One of all the features and one of form and forces, side by side as a single network."""
    chosen, say = np.isin(categories, FORM), np.repeat(FORM_SAY, list(map(len, examples.classes)))
    whole = trained(inputs, examples, categories, HIDDEN, seed)
    form = trained(inputs[:, :, chosen], examples, categories[chosen], FORM_HIDDEN, seed)
    first = np.zeros((len(chosen), FORM_HIDDEN), np.float16)
    first[chosen] = form.weights[0]
    last = np.vstack((whole.weights[1], say * form.weights[1])) / (1 + say)
    bias = (whole.biases[1] + say * form.biases[1]) / (1 + say)
    weights = np.hstack((whole.weights[0], first)), last.astype(np.float16)
    return [Network(weights, (np.append(whole.biases[0], form.biases[0]), bias.astype(np.float32)))]


class TorchEnsemble(EnsembleLearner):
    train_network = staticmethod(train_network)

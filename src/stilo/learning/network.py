"""Small neural networks, which scikit-learn trains on pieces that are drawn and blurred here."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.ensemble import Network
from stilo.piece import Array

STATED = ("scoring", "parts", "tempo", "words")
"""The categories of what one file of a piece states, and another does not."""
_BATCH, _MASKS = 192, 4096
_INPUT_DROPOUT, _CATEGORY_DROPOUT = 0.25, 0.1
_HIDDEN, _PENALTY, _STEPS_AT_A_TIME = 256, 1.0, 20
_TEMPER, _NOISE, _AVERAGING = 0.7, 0.05, 0.7
"""For what scikit-learn lacks: smaller outputs stand in for dropout within the network, a few random labels for label
smoothing, and a running mean of the weights for a falling learning rate."""


def batches(inputs: Array, weights: Array, categories: Array, seed: int) -> Iterator[tuple[Array, Array]]:
    """For each step of training, its inputs and their pieces. Features drop out singly, and by whole `categories`.

    `inputs` is by piece, variant and feature. What a file states is often taken from another variant than the rest.
    """
    random, (pieces, variants, width) = np.random.default_rng(seed), inputs.shape
    size, odds = min(_BATCH, 2 * pieces), np.append(3.0, np.ones(variants - 1))
    stated = [np.flatnonzero(categories == name) for name in STATED if name in categories]
    names, category = np.unique(categories, return_inverse=True)
    dropout = np.where(np.isin(categories, STATED), 0, _INPUT_DROPOUT)

    def kept(columns: int, dropout: float | Array) -> Array:
        return (random.random((_MASKS, columns), np.float32) >= dropout) / np.float32(1 - dropout)

    masks = np.take(kept(len(names), _CATEGORY_DROPOUT), category, axis=1) * kept(width, dropout)
    for rows in random.choice(pieces, (steps_for(pieces), size), p=weights / weights.sum()):
        variant = random.choice(variants, size, p=odds / odds.sum())
        drawn = inputs[rows, variant]
        for columns in stated:
            another = np.where(random.random(size) < 0.5, variant, random.permutation(variant))
            drawn[:, columns] = inputs[rows[:, None], another[:, None], columns]
        yield drawn * masks[random.integers(_MASKS, size=size)], rows


def steps_for(pieces: int) -> int:
    return max(pieces // 5, 200)


def train_network(inputs: Array, examples: TrainingSet, categories: Array, seed: int) -> list[Network]:
    """One for each target, with 0 for the labels of the others, since scikit-learn's has one set of outputs."""
    from sklearn.neural_network import MLPClassifier

    networks, columns = [], np.eye(examples.blocks[-1].stop) * len(examples.blocks) * _TEMPER
    for codes, block in zip(examples.codes.T, examples.blocks, strict=True):
        known, outputs = codes >= 0, columns[block]
        size, classes = min(_BATCH, 2 * known.sum()), np.arange(max(len(outputs), 2))
        solver = MLPClassifier((_HIDDEN,), alpha=_PENALTY, batch_size=size, random_state=seed)
        drawn = batches(inputs[known], examples.weights[known], categories, seed)
        random, mean = np.random.default_rng(seed), list[Array]()
        while steps := list(islice(drawn, _STEPS_AT_A_TIME)):
            table, rows = map(np.concatenate, zip(*steps, strict=True))
            noisy = np.where(random.random(len(rows)) < _NOISE, random.choice(classes, len(rows)), codes[known][rows])
            solver.partial_fit(table, noisy, classes=classes)
            now = solver.coefs_ + solver.intercepts_
            mean = [_AVERAGING * old + (1 - _AVERAGING) * new for old, new in zip(mean or now, now, strict=True)]
        if len(outputs) < 3:  # Two labels share one output.
            outputs = (outputs[-1:] - outputs[:1]) / 2
        weights, biases = (mean[0], mean[1] @ outputs), (mean[2], (mean[3] @ outputs).astype(np.float32))
        networks.append(Network(tuple(matrix.astype(np.float16) for matrix in weights), biases))
    return networks

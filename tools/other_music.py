"""Learning to tell other music from classical, for the built-in model's `unfamiliar`."""

from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import nn

from stilo.analysis import Analysis
from stilo.batch.jobs import Features
from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.descriptors.extraction import Extractor
from stilo.learning import splits
from stilo.learning.augmentation import Variants, excerpt, recorded
from stilo.learning.ensemble import Inputs
from stilo.learning.network import batches
from stilo.learning.training_set import TrainingSet
from stilo.model.familiarity import OtherMusic
from stilo.piece import Piece
from stilo.sources.entry import Entry
from tools.networks import descend, stored, two_layers
from tools.wide import NOT_CLASSICAL

HIDDEN, STEPS, FOLDS = 128, 2400, 4
SHARE, LINES = 0.4, 0.3
"""Of what the network sees, this much is other music, and this much is a single line."""
ALARMS = 0.01
"""The share of the classical pieces of a new collection that may be taken for other music."""


@dataclass(frozen=True)
class OneLine:
    """Variants of a piece with only a tune or a solo: the top line of each of its busiest upper parts."""

    def __len__(self) -> int:
        return len(Variants.kinds)

    def __call__(self, analysis: Analysis) -> list[Piece]:
        piece, random = analysis.piece, np.random.default_rng(0)
        merit = np.bincount(piece.part, (piece.midi > 55) & np.append(np.diff(piece.onset) > 0, True))
        lines = []
        for part in np.resize([part for part in np.argsort(-merit) if merit[part] >= 0.4 * merit.max()], len(self)):
            own = Analysis(replace(piece.select(piece.part == part), drum_onsets=piece.onset[:0], lyrics=()))
            lines.append(own.score.select(own.slices.last_note[own.melody.slice]))
        return [lines[0], recorded(Analysis(lines[1]), random), excerpt(Analysis(lines[2]), random)]


def single_lines(dataset: Dataset, folder: Path) -> Dataset:
    """Of all the other music and a sample of the classical, since the corpus has no jazz solo or pop tune by itself."""
    sample = dataset.take(np.flatnonzero(is_other(dataset) | (np.arange(len(dataset)) % 8 == 0)))
    entries = [Entry(str(folder / path)) for path in sample.column("path")]
    results = batch(None, no_cache=False).compute(entries, Features(Extractor(dataset.names), OneLine()))
    return replace(sample, values=np.float32([values[[1, 1, 2, 3]] for values, _ in results]))


def is_other(dataset: Dataset) -> np.ndarray:
    return dataset.column("genre") == NOT_CLASSICAL


def train_other_music(dataset: Dataset, lines: Dataset) -> OtherMusic:
    """It learns from the `lines` of the dataset's own pieces. Its bound comes from collections that were left out."""
    other, sources, scores = is_other(dataset), dataset.column("source"), np.zeros(len(dataset))
    for train, test in splits.split(dataset.column("genre"), sources, splits.groups(dataset), FOLDS, 0):
        scores[test] = _trained(_examples(dataset.take(train), lines), 0)(dataset.table[test])
    bound = np.quantile(scores[~other], 1 - ALARMS, weights=_weights(dataset)[~other], method="inverted_cdf")
    return _trained(_examples(dataset, lines), float(bound))


def _weights(dataset: Dataset) -> np.ndarray:
    _, source, sizes = np.unique(dataset.column("source"), return_inverse=True, return_counts=True)
    weights, other = sizes[source] ** -0.5, is_other(dataset)
    return weights * np.where(other, SHARE / weights[other].sum(), (1 - SHARE) / weights[~other].sum())


def _examples(whole: Dataset, lines: Dataset) -> TrainingSet:
    lines = lines.take(np.flatnonzero(np.isin(lines.column("path"), whole.column("path"))))
    weights = np.append((1 - LINES) * _weights(whole), LINES * _weights(lines))
    labels = np.append(is_other(whole), is_other(lines)).astype(str)
    return TrainingSet.of(np.concatenate((whole.values, lines.values)), [labels], weights, whole.names)


def _trained(examples: TrainingSet, bound: float) -> OtherMusic:
    inputs, network = Inputs.of(examples), two_layers((len(examples.names), HIDDEN, 1), 0)
    wanted, cost = torch.from_numpy(0.01 + 0.98 * examples.codes).float(), nn.BCEWithLogitsLoss()
    drawn = islice(batches(inputs.values * inputs.emphasis, examples.weights, inputs.categories, 0), STEPS)
    descend(
        network.parameters(), (cost(network(torch.from_numpy(table)), wanted[rows]) for table, rows in drawn), STEPS
    )

    def fold_in(first: nn.Linear, last: nn.Linear) -> None:
        first.weight *= torch.from_numpy(inputs.emphasis)
        last.bias -= bound

    return OtherMusic(inputs.scaler, stored(network, fold_in))

"""Learning which turns of phrase speak for each period and composer. They were found to say nothing more of genre."""

import numpy as np
import torch
from scipy.sparse import csr_array

from stilo.analysis.turns import HASH_BITS, KINDS, Turns
from stilo.corpus.dataset import Dataset
from stilo.learning.training_set import TrainingSet
from stilo.model.vocabulary import Vocabulary, usage
from tools.networks import descend

JUDGED = 1, 2
"""The places of those two among the targets."""
TURNS_OF_A_KIND = 3000
BATCH, PASSES, RATE = 256, 6, 2e-3
OWN_VERSION = 0.7
"""How often a piece is drawn as it is, and not as it might be played."""
EVENNESS = 0.4
"""A label's target is lower by this power of its number of pieces."""
SAY = 17
LEVELS = 15


def commonest(turns: np.ndarray) -> np.ndarray:
    """The keys of the turns of each kind that the most pieces have."""
    pieces = np.bincount(Turns.unpacked(np.concatenate(turns)).key, minlength=len(KINDS) << HASH_BITS)
    best = np.argsort(-pieces.reshape(len(KINDS), -1), axis=1, kind="stable")[:, :TURNS_OF_A_KIND]
    return np.sort(best | np.arange(len(KINDS))[:, None] << HASH_BITS, axis=None).astype(np.uint32)


def usages(keys: np.ndarray, turns: np.ndarray) -> csr_array:
    places, amounts = zip(*(usage(keys, used) for used in turns), strict=True)
    starts = np.cumsum([0, *map(len, places)], dtype=np.int32)
    return csr_array((np.concatenate(amounts), np.concatenate(places, dtype=np.int32), starts), (len(turns), len(keys)))


def train_vocabulary(dataset: Dataset, examples: TrainingSet) -> Vocabulary:
    """Least squares on the labels, stopped early."""
    keys, labels = commonest(dataset.turns[:, 0]), examples.one_hot()
    table, random = usages(keys, dataset.turns.ravel()), np.random.default_rng(0)
    target = np.repeat(np.arange(len(examples.classes)), [len(known) for known in examples.classes])
    judged = np.isin(target, JUDGED)
    wanted = labels / (labels.sum(axis=0) / 100 + 0.1) ** EVENNESS
    odds, steps = examples.weights / examples.weights.sum(), PASSES * len(dataset) // BATCH + 1
    wanted = torch.from_numpy((wanted - odds @ wanted)[:, judged]).float()
    mean = torch.from_numpy(np.outer(odds, (OWN_VERSION, 1 - OWN_VERSION)).ravel().astype(np.float32) @ table)
    weights = torch.zeros(len(keys), judged.sum(), requires_grad=True)

    def loss(rows: np.ndarray) -> torch.Tensor:
        drawn = torch.from_numpy(table[2 * rows + (random.random(BATCH) > OWN_VERSION)].toarray()).sub_(mean)
        return (drawn @ weights - wanted[rows]).square().sum() / BATCH

    descend([weights], map(loss, random.choice(len(dataset), (steps, BATCH), p=odds)), steps, RATE)
    found = SAY * weights.detach().numpy()
    unit = np.abs(found).max(axis=0) / LEVELS + np.float32(1e-12)
    levels = np.rint(found / unit).astype(np.int8)
    usual = (mean.numpy()[:, None] * levels * unit).reshape(len(KINDS), TURNS_OF_A_KIND, -1).sum(axis=1)
    return Vocabulary(keys, judged, levels, unit, usual)

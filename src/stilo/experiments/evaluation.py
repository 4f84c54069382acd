"""Cross-validation of a learner, and tests of a trained model."""

import difflib
from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from stilo.batch import Batch
from stilo.corpus.dataset import BLOCK, Dataset, WindowDataset, lone
from stilo.errors import UsageError, first_few
from stilo.experiments.protocol import Protocol
from stilo.experiments.results import Evaluation
from stilo.learning import splits
from stilo.learning.learner import Learner
from stilo.learning.splits import Split
from stilo.learning.training import training_set_of
from stilo.model import Model
from stilo.model.predictor import OTHER
from stilo.piece import Array
from stilo.tables.sheets import tidy


def _answers(
    dataset: Dataset, labels: Array, groups: Array, learner: Learner, split: Split
) -> tuple[Array, Array, str]:
    """The fold's answers; each row's again, pooled over its file; and the learner as it was set for them."""
    examples = training_set_of(dataset.take(split.train), [labels[split.train]], groups[split.train])
    settled = learner.settled(examples)
    scores = settled.learn(examples).scores(dataset.table[split.test])
    file = np.unique(dataset.piece[split.test], return_inverse=True)[1]
    np.add.at(pooled := np.zeros_like(scores), file, scores)
    return examples.classes[0][scores.argmax(axis=1)], examples.classes[0][pooled.argmax(axis=1)[file]], repr(settled)


def _pooled(dataset: Dataset, rows: Array, right: Array) -> dict[str, Any]:
    """Where a piece has many rows, the accuracy by piece, from whether each of these rows' pieces is right."""
    verdicts = np.bincount(dataset.piece[rows], right) / np.bincount(dataset.piece[rows])
    return {"rows": dataset.unit, "pooled_accuracy": verdicts.mean()} if isinstance(dataset, WindowDataset) else {}


def labels_of(dataset: Dataset, target: str) -> Array:
    labels = dataset.column(target)
    if len(set(labels)) < 2:
        raise UsageError(f"there must be at least two labels of {target} to tell apart, but all are {str(labels[0])!r}")
    return labels


def cross_validate(dataset: Dataset, target: str, learner: Learner, protocol: Protocol, batch: Batch) -> Evaluation:
    """Everything that is fitted, scaling included, is fitted inside each fold."""
    labels = labels_of(dataset, target)
    groups, made = protocol.groups(dataset, labels), protocol.splits(dataset, labels)
    work = partial(_answers, dataset, labels, groups, learner)
    answers, pooled, settings = zip(
        *batch.map(work, made, "Testing", small=len(dataset) * len(made) < 1500), strict=True
    )
    predicted = np.concatenate(answers)
    piece = np.concatenate([split.test for split in made])
    fold = np.repeat(np.arange(len(made)), [len(split.test) for split in made])
    remarks = []
    if scarce := [label for label in np.unique(labels).tolist() if len(set(groups[labels == label])) < protocol.folds]:
        units = "groups" if protocol.column(dataset) else "pieces"
        remarks.append(f"Too few {units} to appear in every fold: {first_few(scarce, 8)}.")
    details = {
        "learner": repr(learner),
        "settings": dict(Counter(settings).most_common()),
        "features": len(dataset.names),
    }
    details |= _pooled(dataset, piece, np.concatenate(pooled) == labels[piece])
    cut = lone(labels, splits.groups(dataset, protocol.column(dataset))) & ~lone(labels, groups)
    if protocol.column(dataset) != BLOCK and cut.any():
        listed = ", ".join(np.unique(labels[cut]))
        remarks.append(f"Tested on other recordings, or other blocks, of their only recording or work: {listed}.")
    return Evaluation(
        target,
        protocol.describe(dataset, len(made) // protocol.repeats),
        labels[piece],
        predicted,
        piece,
        groups[piece],
        fold,
        details=details,
        left_out=dataset.left_out,
        remarks=tuple(remarks),
    )


def model_target(model: Model, target: str) -> str:
    """A model with one target is tested on whichever column is named."""
    return model.target(target if len(model.targets) > 1 else None)


def _not_listed(labels: list[str], listed: dict[str, str]) -> str:
    def named(label: str) -> str:
        near = difflib.get_close_matches(tidy(label), listed, n=1, cutoff=0.8)
        return f"{label} (did you mean {listed[near[0]]}?)" if near else label

    outcome = f"count as {OTHER}" if OTHER in listed else "it cannot get right"
    return f"Labels that the model does not have, which {outcome}: {first_few(map(named, labels), 8)}."


def assess(dataset: Dataset, target: str, model: Model) -> Evaluation:
    """A model that can answer `other` is right to do so for any label outside its list."""
    own = model_target(model, target)
    listed = {tidy(label): label for label in model.labels[model.targets.index(own)].tolist()}
    truth = np.array([listed.get(tidy(label), listed.get(OTHER, label)) for label in dataset.column(target).tolist()])
    results = model.judge(dataset.table, dataset.column("path").tolist(), dataset.own_turns)
    predicted = np.array([result[own].label for result in results])
    known = np.isin(truth, [label for label in listed.values() if label != OTHER])
    seen = int(model.exemplars.recognises(dataset.table).sum())
    remarks = [f"The model was trained on {seen} of these {dataset.unit}, so the figures flatter it."] * bool(seen)
    if model.vocabulary and dataset.turns is None:
        remarks.append("A table has no turns of phrase, so periods and composers are judged less well than from files.")
    if unknown := [label for label in np.unique(dataset.column(target)).tolist() if tidy(label) not in listed]:
        remarks.append(_not_listed(unknown, listed))
    details: dict[str, Any] = {
        "n_known": int(known.sum()),
        "accuracy_known": float((truth == predicted)[known].mean()) if known.any() else None,
        "unfamiliar": np.mean([result.unfamiliar for result in results]),
        "seen_in_training": seen,
    }
    pieces, piece = np.arange(len(dataset)), dataset.piece
    if (count := piece.max() + 1) < len(dataset):
        results_by_piece = model.judge([dataset.table[piece == number] for number in range(count)], [""] * count)
        details |= _pooled(dataset, pieces, np.array([r[own].label for r in results_by_piece])[piece] == truth)
    return Evaluation(
        target,
        "a test of a trained model",
        truth,
        predicted,
        pieces,
        splits.groups(dataset),
        np.zeros_like(pieces),
        np.array([result[own].probability for result in results]),
        details,
        dataset.left_out,
        tuple(remarks),
    )

"""Cross-validation of a learner, and tests of a trained model."""

import difflib
from collections import Counter
from functools import partial
from typing import Any

import numpy as np

from stilo.corpus.batch import Batch
from stilo.corpus.dataset import Dataset
from stilo.corpus.sheets import tidy
from stilo.errors import UsageError, first_few
from stilo.experiments.protocol import BLOCK, Protocol
from stilo.experiments.results import Evaluation
from stilo.learning import splits
from stilo.learning.learner import Learner
from stilo.learning.lesson import OTHER
from stilo.learning.model import Model
from stilo.learning.splits import Split
from stilo.learning.training import lesson_of
from stilo.piece import Array


def _answers(
    dataset: Dataset, labels: Array, groups: Array, learner: Learner, split: Split
) -> tuple[Array, Array, str]:
    """The fold's answers; each row's again, pooled over its file; and the learner as it was set for them."""
    lesson = lesson_of(dataset.take(split.train), [labels[split.train]], groups[split.train])
    settled = learner.settled(lesson)
    scores = settled.learn(lesson).scores(dataset.table[split.test])
    file = np.unique(dataset.column("path")[split.test], return_inverse=True)[1]
    np.add.at(pooled := np.zeros_like(scores), file, scores)
    return lesson.classes[0][scores.argmax(axis=1)], lesson.classes[0][pooled.argmax(axis=1)[file]], repr(settled)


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
    if dataset.spans is not None:
        file = np.unique(dataset.column("path")[piece], return_inverse=True)[1]
        verdicts = np.bincount(file, np.concatenate(pooled) == labels[piece]) / np.bincount(file)
        details |= {"rows": "windows", "pooled_accuracy": verdicts.mean()}
        single = splits.lone(labels, splits.groups(dataset, protocol.column(dataset)))
        if protocol.column(dataset) != BLOCK and single.any():
            remarks.append(
                "Tested on other recordings, or other blocks, of their only recording or work: "
                f"{', '.join(np.unique(labels[single]))}."
            )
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
    results = model.judge(dataset.table, dataset.column("path").tolist())
    predicted = np.array([result[own].label for result in results])
    known = np.isin(truth, [label for label in listed.values() if label != OTHER])
    rows = "pieces" if dataset.spans is None else "windows"
    seen = int(model.memory.recognises(dataset.table).sum())
    remarks = [f"The model was trained on {seen} of these {rows}, so the figures flatter it."] * bool(seen)
    if unknown := [label for label in np.unique(dataset.column(target)).tolist() if tidy(label) not in listed]:
        remarks.append(_not_listed(unknown, listed))
    details: dict[str, Any] = {
        "n_known": int(known.sum()),
        "accuracy_known": float((truth == predicted)[known].mean()) if known.any() else None,
        "unfamiliar": np.mean([result.unfamiliar for result in results]),
        "seen_in_training": seen,
    }
    if dataset.spans is not None:
        files = [dataset.column("path") == path for path in np.unique(dataset.column("path"))]
        verdicts = [model.pool(dataset.table[file], "")[own].label == truth[file][0] for file in files]
        details |= {"rows": "windows", "pooled_accuracy": np.mean(verdicts)}
    pieces = np.arange(len(dataset))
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

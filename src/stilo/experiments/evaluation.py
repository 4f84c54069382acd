"""Cross-validation of a learner, and tests of a trained model."""

import difflib
from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from stilo.batch import Batch
from stilo.corpus.dataset import BLOCK, Dataset, WindowDataset, lone
from stilo.errors import UsageError, first_few
from stilo.experiments.protocol import Protocol
from stilo.experiments.results import Evaluation
from stilo.learning import splits
from stilo.learning.background import background_for
from stilo.learning.learner import Learner
from stilo.learning.resemblance import head_start
from stilo.learning.splits import Split
from stilo.learning.training import Recipe, probabilities, training_set_of
from stilo.model import Model
from stilo.model.predictor import OTHER
from stilo.model.resemblance import StyleSpace
from stilo.piece import Array
from stilo.tables.sheets import tidy


class _Fold(NamedTuple):
    split: Split
    recipe: Recipe
    """With the learner as it was set for this fold."""
    classes: Array
    scores: Array

    def answers(self, piece: Array) -> Array:
        """For each tested row, pooled with the others that have its number in `piece`."""
        piece = np.unique(piece[self.split.test], return_inverse=True)[1]
        np.add.at(pooled := np.zeros_like(self.scores), piece, self.scores)
        return self.classes[pooled.argmax(axis=1)[piece]]


def _tested(dataset: Dataset, labels: Array, groups: Array, recipe: Recipe, split: Split) -> _Fold:
    examples = training_set_of(dataset.take(split.train), [labels[split.train]], groups[split.train])
    recipe, table = replace(recipe, learner=recipe.learner.settled(examples)), dataset.table[split.test]
    scores = recipe.learner.learn(examples).scores(table) + head_start(examples, recipe.style, table)
    return _Fold(split, recipe, examples.classes[0], scores)


def _odds_in(dataset: Dataset, labels: Array, fold: _Fold) -> list[dict[str, float]]:
    train, test = fold.split
    (rows,) = probabilities(dataset.take(train), [labels[train]], fold.recipe, dataset.table[test], fold.scores)
    return [dict(zip(fold.classes.tolist(), row, strict=True)) for row in rows.tolist()]


def _odds(dataset: Dataset, labels: Array, folds: list[_Fold], batch: Batch) -> list[dict[str, float]]:
    """Each fold is calibrated on its own training pieces."""
    found = batch.map(partial(_odds_in, dataset, labels), folds, "Calibrating", small=len(dataset) * len(folds) < 500)
    return [odds for fold in found for odds in fold]


def _places(dataset: Dataset, rows: Array) -> dict[str, Array]:
    starts = {"start": dataset.spans[rows, 0].round(6)} if isinstance(dataset, WindowDataset) else {}
    return {"path": dataset.column("path")[rows]} | starts


def fair_style(dataset: Dataset) -> StyleSpace | None:
    """For a head start that owes nothing to these pieces, though the built-in model may have learned them."""
    background = background_for(dataset.names)
    background = background and background.apart_from(dataset.table)
    return background.style if background else None


def _pooled(dataset: Dataset, rows: Array, right: Array) -> dict[str, Any]:
    """Where a piece has many rows, the accuracy by piece, from whether each of these rows' pieces is right."""
    verdicts = np.bincount(dataset.piece[rows], right) / np.bincount(dataset.piece[rows])
    return {"rows": dataset.unit, "pooled_accuracy": verdicts.mean()} if isinstance(dataset, WindowDataset) else {}


def labels_of(dataset: Dataset, target: str) -> Array:
    labels = dataset.column(target)
    if len(set(labels)) < 2:
        raise UsageError(f"there must be at least two labels of {target} to tell apart, but all are {str(labels[0])!r}")
    return labels


def cross_validate(
    dataset: Dataset, target: str, learner: Learner, protocol: Protocol, batch: Batch, style: StyleSpace | None = None
) -> Evaluation:
    """Everything that is fitted, scaling included, is fitted inside each fold. A `style` gives a head start."""
    labels = labels_of(dataset, target)
    groups, made = protocol.groups(dataset, labels), protocol.splits(dataset, labels)
    work = partial(_tested, dataset, labels, groups, Recipe(("label",), learner, seed=protocol.seed, style=style))
    folds = list(batch.map(work, made, "Testing", small=len(dataset) * len(made) < 1500))
    predicted, pooled = (
        np.concatenate([f.answers(by) for f in folds]) for by in (np.arange(len(dataset)), dataset.piece)
    )
    piece = np.concatenate([split.test for split in made])
    fold = np.repeat(np.arange(len(made)), [len(split.test) for split in made])
    remarks = []
    if scarce := [label for label in np.unique(labels).tolist() if len(set(groups[labels == label])) < protocol.folds]:
        units = "groups" if protocol.column(dataset) else "pieces"
        remarks.append(f"Too few {units} to appear in every fold: {first_few(scarce, 8)}.")
    details = {
        "learner": repr(learner),
        "settings": dict(Counter(repr(fold.recipe.learner) for fold in folds).most_common()),
        "features": len(dataset.names),
    }
    details |= _pooled(dataset, piece, pooled == labels[piece])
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
        places=_places(dataset, piece),
        odds=partial(_odds, dataset, labels, folds, batch),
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
        _places(dataset, pieces),
        [result[own].probabilities for result in results].copy,
    )

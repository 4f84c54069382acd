"""From labelled data to a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath

import numpy as np

from stilo.batch import Batch
from stilo.corpus.dataset import Dataset
from stilo.descriptors import BUILT_IN
from stilo.descriptors.declaration import DECLARED
from stilo.descriptors.plugins import source_digest
from stilo.errors import UsageError
from stilo.learning import splits
from stilo.learning.background import Background
from stilo.learning.calibration import OPEN_LIST, HeldOut, calibrated, uncalibrated
from stilo.learning.learner import Learner
from stilo.learning.learners import EnsembleLearner
from stilo.learning.novelty import fit_exemplars, fit_familiarity
from stilo.learning.resemblance import fit_resemblance, head_start, lead
from stilo.learning.training_set import TrainingSet
from stilo.model import Model
from stilo.model.calibration import ABSENT, Calibration
from stilo.model.exemplars import Exemplars
from stilo.model.predictor import OTHER
from stilo.model.resemblance import StyleSpace
from stilo.model.vocabulary import Vocabulary
from stilo.piece import Array

_WORK_FOLDS, _SOURCE_FOLDS = 3, 6
_PLENTY = 4000
"""Pieces. So many are enough to calibrate on."""
_MOST_TARGETS = 4


@dataclass(frozen=True)
class Recipe:
    """What to learn, and how."""

    targets: tuple[str, ...]
    learner: Learner = field(default_factory=EnsembleLearner)
    min_works: int = 1
    """A label of the `open_targets` with fewer works is learned as `other`. Half as many do, from two collections."""
    open_targets: tuple[str, ...] = ()
    seed: int = 0
    vocabulary: Callable[[Dataset, TrainingSet], Vocabulary] | None = None
    """What learns from the turns of phrase, if anything does."""
    style: StyleSpace | None = None
    """In which resemblance gives each label a head start, if it does."""
    open_ended: bool = False

    def __post_init__(self) -> None:
        if not 1 <= len(self.targets) <= (_MOST_TARGETS if self.learner.several_targets else 1):
            raise UsageError("give one target; the ensemble learner alone takes up to four")
        if taken := {"path", "unfamiliar", "error"}.intersection(self.targets):
            raise UsageError(f"a target cannot be named {taken.pop()!r}, which is a column of the results")

    def labels(self, dataset: Dataset) -> list[Array]:
        return [
            _rare_as_other(dataset, dataset.column(target), self.min_works)
            if target in self.open_targets
            else dataset.column(target)
            for target in self.targets
        ]


def _sources(dataset: Dataset) -> Array:
    return dataset.column("source") if dataset.has("source") else np.full(len(dataset), "")


def _rare_as_other(dataset: Dataset, labels: Array, min_works: int) -> Array:
    works, sources = splits.groups(dataset), _sources(dataset)
    evidence = {
        label: len(set(works[labels == label])) * min(len(set(sources[labels == label])), 2) for label in set(labels)
    }
    return np.array([label if not label or evidence[label] >= min_works else OTHER for label in labels])


def _weights(dataset: Dataset, labels: Array, works: Array) -> Array:
    """Large classes, large collections within a class, and works with many files each count for less per piece."""
    weights = np.ones(len(dataset))
    for key in (labels, np.char.add(np.char.add(labels, "\t"), _sources(dataset)), works):
        _, index, counts = np.unique(key, return_inverse=True, return_counts=True)
        weights *= counts[index] ** -0.3
    return weights


def training_set_of(dataset: Dataset, labels: Sequence[Array], groups: Array | None = None) -> TrainingSet:
    groups = splits.groups(dataset) if groups is None else groups
    examples = TrainingSet.of(dataset.values, labels, _weights(dataset, labels[0], groups), dataset.names, groups)
    return replace(examples, sources=_sources(dataset))


def _exemplars(dataset: Dataset, examples: TrainingSet) -> Exemplars:
    # A model may be passed on, so it keeps a file's name at most, and never its folders.
    names = np.array([PurePath(path).name for path in dataset.column("path")])
    titles = np.where(dataset.column("title") != "", dataset.column("title"), names) if dataset.has("title") else names
    if dataset.has("composer"):
        pieces = zip(dataset.column("composer"), titles, strict=True)
        titles = np.array([title if by in ("", OTHER) else f"{by}: {title}" for by, title in pieces])
    sources = _sources(dataset)
    return fit_exemplars(examples, titles, sources if len(set(sources)) >= _SOURCE_FOLDS else splits.groups(dataset))


def train(dataset: Dataset, recipe: Recipe, batch: Batch | None = None, background: Background | None = None) -> Model:
    labels = recipe.labels(dataset)
    examples = training_set_of(dataset, labels)
    for target, known in zip(recipe.targets, examples.classes, strict=True):
        if len(known) < 2:
            found = f"only {str(known[0])!r}" if len(known) else "none"
            raise UsageError(f"there must be at least two labels of {target} to tell apart, but there is {found}")
    style = background.style if background and recipe.learner.takes_head_start else None
    recipe = replace(recipe, learner=recipe.learner.settled(examples), style=style)
    calibration = _calibrate(dataset, labels, examples, recipe, batch or Batch())
    about = {
        "learner": repr(recipe.learner),
        "pieces": len(set(dataset.piece)),
        "seed": recipe.seed,
        "analysis": dataset.analysis,
        "plugins": {
            n: source_digest(DECLARED[n].compute) for n in dataset.names if n in DECLARED and n not in BUILT_IN
        },
    }
    exemplars = _exemplars(dataset, examples)
    parts = recipe.learner.learn(examples), calibration, exemplars, fit_familiarity(examples, exemplars)
    return Model(
        dataset.names,
        recipe.targets,
        examples.classes,
        *parts,
        about,
        dataset.windowing,
        recipe.vocabulary(dataset, examples) if recipe.vocabulary else None,
        fit_resemblance(examples, background, leads=style is not None) if background else None,
        recipe.open_ended,
        dataset.ficta,
        dataset.left_out,
    )


def probabilities(dataset: Dataset, labels: list[Array], recipe: Recipe, table: Array, scores: Array) -> list[Array]:
    """For each target, what a model of the dataset would make of its `scores` of other rows."""
    examples = training_set_of(dataset, labels)
    calibration = _calibrate(dataset, labels, examples, recipe, Batch(jobs=1))
    return calibration.probabilities(scores, _exemplars(dataset, examples).novelty(table))


def _trials(dataset: Dataset, labels: Array, seed: int) -> list[splits.Split]:
    """Leave out works; collections, if there are enough; and whole labels, if the model can answer `other`."""
    works, sources = splits.groups(dataset), _sources(dataset)
    works = dataset.testable(labels, works)
    trials = splits.split(labels, works, works, _WORK_FOLDS, seed)[
        : 1 if len(dataset) > _WORK_FOLDS * _PLENTY else None
    ]
    if len(set(sources)) >= _SOURCE_FOLDS:
        trials += splits.split(labels, sources, works, _SOURCE_FOLDS, seed)
    if OTHER in labels and len(set(labels)) > OPEN_LIST:
        listed = np.random.default_rng(seed).permutation(np.setdiff1d(labels, ["", OTHER]))
        for hidden in (listed[::6], listed[3::6]):
            test = np.isin(labels, hidden)
            trials.append(splits.Split(np.flatnonzero(~np.isin(works, works[test])), np.flatnonzero(test)))
    trials = [splits.Split(dataset.apart(*trial), trial.test) for trial in trials]
    return [trial for trial in trials if len(set(labels[trial.train]) - {""}) > 1]


def _sampled(trials: list[splits.Split], sources: Array, seed: int) -> list[splits.Split]:
    """Where more than enough pieces are tested, those of large collections are thinned most."""
    _, source, sizes = np.unique(sources, return_inverse=True, return_counts=True)
    random, odds = np.random.default_rng(seed), sizes[source] ** -0.7
    if sum(len(trial.test) for trial in trials) < 2 * _PLENTY:
        return trials
    odds *= _PLENTY / sum(odds[trial.test].sum() for trial in trials)
    thinned = (splits.Split(train, test[random.random(len(test)) < odds[test]]) for train, test in trials)
    return [trial for trial in thinned if len(trial.test)]


def _try(
    dataset: Dataset, labels: list[Array], whole: tuple[Array, ...], recipe: Recipe, trial: splits.Split
) -> tuple[Array, Array]:
    """The scores, in the columns of the `whole` training set, and the novelty of the pieces left out."""
    part = dataset.take(trial.train)
    examples = training_set_of(part, [column[trial.train] for column in labels])
    met = np.concatenate([np.isin(known, seen) for known, seen in zip(whole, examples.classes, strict=True)])
    scores = np.full((len(trial.test), len(met)), ABSENT)
    own = recipe.learner.lightened().learn(examples).scores(dataset.table[trial.test])
    own += head_start(examples, recipe.style, dataset.table[trial.test])
    if recipe.vocabulary and dataset.turns is not None:
        own += recipe.vocabulary(part, examples).scores(dataset.turns[trial.test, 0])
    scores[:, met] = np.maximum(own, ABSENT + 1)
    return scores, _exemplars(part, examples).novelty(dataset.table[trial.test])


def _calibrate(
    dataset: Dataset, labels: list[Array], examples: TrainingSet, recipe: Recipe, batch: Batch
) -> Calibration:
    neutral = uncalibrated(examples, lead(examples, recipe.style) if recipe.style else 0)
    trials = [t for t in _trials(dataset, labels[0], recipe.seed) if (examples.codes[t.train] >= 0).any(axis=0).all()]
    trials = _sampled(trials, _sources(dataset), recipe.seed)
    work = partial(_try, dataset, labels, examples.classes, recipe)
    results = list(batch.map(work, trials, "Calibrating", small=len(dataset) < 300))
    if not results:
        return neutral
    scores, novelty = (np.concatenate(parts) for parts in zip(*results, strict=True))
    truth = np.concatenate([examples.codes[trial.test] for trial in trials])
    support = np.concatenate(
        [np.column_stack([_support(c, trial)[trial.test] for c in examples.codes.T]) for trial in trials]
    )
    sources = _sources(dataset)
    foreign = np.concatenate([~np.isin(sources[trial.test], sources[trial.train]) for trial in trials])
    return calibrated(neutral, HeldOut(scores, novelty, truth, support, foreign))


def _support(codes: Array, trial: splits.Split) -> Array:
    """For each piece, the share of its label's pieces that the trial trains on."""
    return (np.bincount(codes[trial.train] + 1, minlength=codes.max() + 2) / np.maximum(np.bincount(codes + 1), 1))[
        codes + 1
    ]

"""The experiments of Frederico (2006), chapters 3 and 4, under the study's protocol and grouped by work."""

from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from stilo.batch import Batch
from stilo.corpus.dataset import Dataset
from stilo.errors import UsageError
from stilo.experiments import comparison, featurometre, ranking
from stilo.experiments.checkpoints import Checkpoints
from stilo.experiments.evaluation import cross_validate, labels_of
from stilo.experiments.protocol import UNGROUPED, Protocol
from stilo.experiments.results import Evaluation, printed
from stilo.learning import splits
from stilo.learning.learners import PERIODS, make_learner
from stilo.learning.splits import Split
from stilo.learning.training import training_set_of
from stilo.learning.tuning import Tuned
from stilo.piece import Array
from stilo.rows import Row
from stilo.tables.sheets import tidy

PROTOCOLS = ("ungrouped", "grouped")
FOLDS = 10
LOWEST = (2, 4, 9)

SEARCHED = ("svm-poly", "svm-gaussian", "bayes-net", "forest")
FIXED = {
    "svm-multiclass": "svm-multiclass",
    "c45": "c45",
    "c45-small": "c45:reduced_error=true,min_leaf=5",
    "bayes-net-naive": "bayes-net",
    "two-stage": "two-stage",
}
IN_PROPORTION = ("forest", "two-stage", "bayes-net-naive", "svm-poly")
MEASURED = ("svm-poly", "svm-gaussian")
"""The learners of the FEATUROMETRE runs, with the settings that the study chose."""


@dataclass(frozen=True)
class Effort:
    repeats: int
    inner_folds: int
    inner_repeats: int
    featurometre_repeats: int


FULL, SHORT = Effort(10, 10, 5, 10), Effort(2, 3, 1, 1)


class Fold(NamedTuple):
    protocol: str
    repeat: int
    split: Split


def draw(labels: Array, seed: int, scale: float = 1) -> Array:
    """The study's count of each genre, or all there are if that is fewer, or if it had no such genre."""
    counts = {genre: max(round(scale * count), 1) for genre, count in printed("frederico")["counts"].items()}
    random = np.random.default_rng(seed)
    drawn = [
        random.permutation(np.flatnonzero(labels == label))[: counts.get(label)] for label in np.unique(labels).tolist()
    ]
    return np.sort(np.concatenate(drawn))


def _folds(labels: Array, groups: dict[str, Array], effort: Effort, seed: int) -> list[Fold]:
    folds = []
    for repeat in range(effort.repeats):
        rows = draw(labels, seed + repeat)
        for protocol, group in groups.items():
            made = splits.split(labels[rows], group[rows], group[rows], FOLDS, seed + repeat)
            if len(made) < FOLDS:
                raise UsageError(f"the study's {FOLDS} folds need at least {FOLDS} works")
            folds += [Fold(protocol, repeat, Split(rows[train], rows[test])) for train, test in made]
    return folds


def _subsets(names: tuple[str, ...]) -> featurometre.Subsets:
    categories = {f"category {name}": members for name, members in featurometre.by_category(names).items()}
    return categories | featurometre.choose_subsets(names, "feature", LOWEST, {})


def _run(
    dataset: Dataset, labels: Array, groups: dict[str, Array], effort: Effort, seed: int, fold: Fold
) -> dict[str, Any]:
    (train, test), group = fold.split, groups[fold.protocol]
    examples = training_set_of(dataset.take(train), [labels[train]], group[train])
    learners = {name: make_learner(settings, seed) for name, settings in FIXED.items()}
    trials = {}
    for name in SEARCHED:
        tuned = Tuned(make_learner(name, seed), "grid", effort.inner_folds, effort.inner_repeats, seed)
        trials[name] = tuned.trials(examples)
        learners[name] = tuned.best(trials[name])
    measured = MEASURED if fold.repeat < effort.featurometre_repeats else ()
    subsets = _subsets(dataset.names)
    return {
        "answers": {name: learner.answers(examples, dataset.table[test]) for name, learner in learners.items()},
        "trials": {name: list(map(asdict, tried)) for name, tried in trials.items()},
        "outcomes": {
            name: featurometre.run_fold(dataset, labels, group, make_learner(name), subsets, fold.split)
            for name in measured
        },
    }


def _summary(
    folds: list[Fold], steps: list[Row], labels: Array, works: Array, names: tuple[str, ...]
) -> dict[str, Any]:
    piece = np.concatenate([fold.split.test for fold in folds])
    number = np.repeat(np.arange(len(folds)), [len(fold.split.test) for fold in folds])
    results = {
        name: Evaluation(
            "genre",
            folds[0].protocol,
            labels[piece],
            np.concatenate([s["answers"][name] for s in steps]),
            piece,
            works[piece],
            number,
        )
        for name in (*SEARCHED, *FIXED)
    }

    def search(name: str) -> list[Row]:
        by_setting = zip(*(step["trials"][name] for step in steps), strict=True)
        runs = [(trials[0]["settings"], np.concatenate([t["accuracies"] for t in trials])) for trials in by_setting]
        return [{"settings": settings, "accuracy": tried.mean(), "deviation": tried.std()} for settings, tried in runs]

    return {
        "genre": {name: result.record() for name, result in results.items()},
        "period": {name: result.collapsed(PERIODS).record() for name, result in results.items()},
        "reweighted": {
            name: [_reweighted(level, result.truth) for level in (result, result.collapsed(PERIODS))]
            for name, result in results.items()
        },
        "search": {name: search(name) for name in SEARCHED},
        "comparison": comparison.compare(results, len(folds) // FOLDS),
        "featurometre": {
            name: featurometre.summarise([s["outcomes"][name] for s in steps if s["outcomes"]], _subsets(names), FOLDS)
            for name in MEASURED
        },
    }


def _in_proportion(dataset: Dataset, labels: Array, seed: int, repeat: int) -> dict[str, Any]:
    """Accuracy on a smaller draw that has the study's own proportions, so that only the mix of genres differs."""
    common = {
        genre: count for genre, count in printed("frederico")["counts"].items() if count > 300 and genre in labels
    }
    rows = draw(labels, seed + repeat, min([1, *((labels == genre).sum() / count for genre, count in common.items())]))
    drawn = replace(dataset.take(rows), columns={"path": dataset.column("path")[rows], "genre": labels[rows]})
    protocol, figures = Protocol(FOLDS, 1, UNGROUPED, seed + repeat), {}
    for name in IN_PROPORTION:
        result = cross_validate(drawn, "genre", make_learner(FIXED.get(name, name), seed), protocol, Batch(jobs=1))
        figures[name] = [len(rows), result.accuracy, result.collapsed(PERIODS).accuracy]
    return figures


def _reweighted(result: Evaluation, genres: Array) -> float:
    """The accuracy that the same answers would give if each genre were as common as it was in the study."""
    counts = printed("frederico")["counts"]
    weights = [counts.get(genre, (genres == genre).sum()) for genre in np.unique(genres).tolist()]
    return float(np.average([result.right[genres == genre].mean() for genre in np.unique(genres)], weights=weights))


def _description(dataset: Dataset, labels: Array, works: Array, seed: int) -> dict[str, Any]:
    """What needs no split: from the first draw."""
    rows = draw(labels, seed)
    examples = training_set_of(dataset.take(rows), [labels[rows]], np.arange(len(rows)))
    trees: dict[str, Any] = {name: make_learner(FIXED[name], seed).learn(examples) for name in ("c45", "c45-small")}
    network: Any = make_learner("bayes-net:parents=2", seed).learn(examples)
    correlations = ranking.correlations(examples.table)
    return {
        "counts": {
            label: {
                "available": (labels == label).sum(),
                "drawn": (labels[rows] == label).sum(),
                "works": len(set(works[rows][labels[rows] == label])),
            }
            for label in np.unique(labels).tolist()
        },
        "ranking": ranking.rank(examples.table, labels[rows], dataset.names),
        "correlations": correlations.round(3),
        "correlated": ranking.correlated(correlations, dataset.names, 0.95),
        "network": {"parents": network.parents, "bins": [len(cuts) + 1 for cuts in network.cuts]},
        "trees": {
            name: {
                "nodes": len(tree.feature),
                "leaves": (tree.feature < 0).sum(),
                "arrays": vars(tree),
                "lines": list(tree.lines(dataset.names, examples.classes[0])),
            }
            for name, tree in trees.items()
        },
    }


def reproduce(
    dataset: Dataset, target: str, effort: Effort, seed: int, batch: Batch, checkpoints: Checkpoints
) -> dict[str, Any]:
    labels = np.array([tidy(label).replace("é", "e") for label in labels_of(dataset, target).tolist()])
    groups = dict(zip(PROTOCOLS, (np.arange(len(dataset)), splits.groups(dataset)), strict=True))
    folds = _folds(labels, groups, effort, seed)
    identity = (
        b"".join(array.tobytes() for array in (dataset.table, labels, groups["grouped"])) + f"{effort}{seed}".encode()
    )
    steps = checkpoints.map(batch, partial(_run, dataset, labels, groups, effort, seed), folds, identity, "Testing")
    mixed = checkpoints.map(
        batch, partial(_in_proportion, dataset, labels, seed), range(FULL.repeats), identity + b"mix", "Testing the mix"
    )
    protocols = {}
    for protocol in PROTOCOLS:
        chosen = [index for index, fold in enumerate(folds) if fold.protocol == protocol]
        protocols[protocol] = _summary(
            [folds[i] for i in chosen], [steps[i] for i in chosen], labels, groups["grouped"], dataset.names
        )
    remarks = dataset.left_out.remarks()
    if not dataset.has("work"):
        remarks.append("The data has no work column, so the grouped protocol keeps only exact copies together.")
    return {
        "effort": asdict(effort),
        "shortened": [
            f"{name.replace('_', ' ')}: {value} instead of {asdict(FULL)[name]}"
            for name, value in asdict(effort).items()
            if value != asdict(FULL)[name]
        ],
        "seed": seed,
        "failures": dataset.left_out.failure_rows(),
        "remarks": remarks,
        **_description(dataset, labels, groups["grouped"], seed),
        **protocols,
        "in_proportion": {name: np.mean([figures[name] for figures in mixed], axis=0) for name in IN_PROPORTION},
        "printed": printed("frederico"),
    }

"""The experiment of Buzzanca, Castellano and Fanelli, under their protocol and under honest ones."""

from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from stilo.batch import Batch
from stilo.corpus.dataset import Dataset, WindowDataset
from stilo.descriptors import SETS
from stilo.errors import UsageError
from stilo.experiments.evaluation import labels_of
from stilo.experiments.results import printed
from stilo.learning.learners import make_learner
from stilo.learning.splits import Split
from stilo.learning.training import training_set_of
from stilo.piece import Array
from stilo.rows import Row
from stilo.tables.sheets import tidy

RULES = ("naive-bayes", "least-distance")
PROTOCOLS = ("random", "blocks", "rendition")
WINDOWS, SPLITS, TESTED = 100, 5, 0.2
_MOST_STYLES = 10


def _renditions(dataset: Dataset, labels: Array) -> Array:
    """For each window, which of its style's recordings it is from: 0 for the one marked `primary`, or the first."""
    paths, rendition = dataset.column("path"), np.zeros(len(dataset), dtype=int)
    primary = (
        np.array([tidy(cell) in ("true", "yes", "1") for cell in dataset.column("primary")])
        if dataset.has("primary")
        else labels == ""
    )
    for style in set(labels):
        own = labels == style
        for number, path in enumerate(dict.fromkeys([*paths[own & primary], *paths[own]])):
            rendition[own & (paths == path)] = number
    return rendition


def _splits(dataset: WindowDataset, labels: Array, rendition: Array, seed: int) -> dict[str, list[Split]]:
    """Each style is split once for all subsets, so that they differ only in which styles they hold."""
    random = np.random.default_rng(seed)
    drawn = [
        random.permutation(np.flatnonzero((labels == style) & (rendition == 0)))[:WINDOWS]
        for style in np.unique(labels)
    ]
    # A block's six windows end within it, so no two blocks share a note.
    block = dataset.blocks
    blocks = [block[rows] for rows in drawn]
    everything = np.concatenate(drawn)

    def held_out(units: list[Array]) -> Split:
        chosen = [random.permutation(np.unique(unit))[: max(round(TESTED * len(set(unit))), 1)] for unit in units]
        test = np.concatenate([np.isin(unit, some) for unit, some in zip(units, chosen, strict=True)])
        return Split(everything[~test], everything[test])

    return {
        "random": [held_out(drawn) for _ in range(SPLITS)],
        "blocks": [held_out(blocks) for _ in range(SPLITS)],
        "rendition": [Split(everything, np.flatnonzero(rendition > 0))],
    }


def _test(dataset: Dataset, labels: Array, learner: str, seed: int, split: Split) -> Array:
    examples = training_set_of(dataset.take(split.train), [labels[split.train]])
    return make_learner(learner, seed).answers(examples, dataset.table[split.test])


def _subset(
    dataset: Dataset, labels: Array, styles: list[str], made: list[Split], rule: str, subset: tuple[int, ...]
) -> dict[str, Any]:
    inside = np.isin(labels, [styles[number - 1] for number in subset])
    confusion = np.zeros((len(styles), len(styles)), dtype=int)
    for train, test in made:
        split = Split(train[inside[train]], test[inside[test]])
        if len(split.train) and len(split.test):
            cells = (
                [styles.index(label) for label in side]
                for side in (labels[split.test], _test(dataset, labels, rule, 0, split))
            )
            np.add.at(confusion, tuple(cells), 1)
    row = {"styles": subset, "accuracy": np.trace(confusion) / confusion.sum() if confusion.any() else None}
    return row | ({"confusion": confusion / len(made)} if len(subset) == len(styles) else {})


def _all_subsets(
    dataset: Dataset, labels: Array, styles: list[str], made: dict[str, list[Split]], task: tuple[str, str]
) -> dict[str, Any]:
    numbers = range(1, len(styles) + 1)
    by_size = {
        str(size): [
            _subset(dataset, labels, styles, made[task[0]], task[1], subset) for subset in combinations(numbers, size)
        ]
        for size in numbers[1:]
    }
    known = {size: [row["accuracy"] for row in rows if row["accuracy"] is not None] for size, rows in by_size.items()}
    return {"means": {size: np.mean(found) if found else None for size, found in known.items()}, "subsets": by_size}


def _beyond(sets: dict[str, Dataset], target: str, seed: int, batch: Batch) -> list[Row]:
    """All styles at once, per window, on renditions left out: trained on one of each style, or on all the others."""
    rows = []
    for name, dataset in sets.items():
        labels = dataset.column(target)
        rendition = _renditions(dataset, labels)
        several = np.isin(labels, labels[rendition > 0])
        tests = [(rendition == number) & several for number in range(rendition.max() + 1)]
        made = [Split(np.flatnonzero(rendition == 0), np.flatnonzero(rendition > 0))]
        made += [Split(np.flatnonzero(~test), np.flatnonzero(test)) for test in tests]
        for learner in ("naive-bayes", "ensemble") if several.any() else ():
            answers = batch.map(
                partial(_test, dataset, labels, learner, seed), made, "Testing", small=learner != "ensemble"
            )
            right = [given == labels[split.test] for given, split in zip(answers, made, strict=True)]
            rows.append(
                {
                    "features": name,
                    "learner": learner,
                    "from_one": right[0].mean(),
                    "from_the_others": np.concatenate(right[1:]).mean(),
                }
            )
    return rows


def reproduce(by_clock: WindowDataset, by_phrase: Dataset, target: str, seed: int, batch: Batch) -> dict[str, Any]:
    """Both datasets have the rich features, of which the study's 11 are the first."""
    dataset = by_clock.with_features(tuple(SETS["buzzanca"]))
    labels = labels_of(dataset, target)
    styles = list(dict.fromkeys(labels.tolist()))
    if len(styles) > _MOST_STYLES:
        raise UsageError(f"the study tests every subset of styles, which is too many for more than {_MOST_STYLES}")
    rendition = _renditions(dataset, labels)
    made = _splits(dataset, labels, rendition, seed)
    tasks = [(protocol, rule) for protocol in PROTOCOLS for rule in RULES]
    results = dict(
        zip(tasks, batch.map(partial(_all_subsets, dataset, labels, styles, made), tasks, "Testing"), strict=True)
    )
    return {
        "seed": seed,
        "styles": [
            {
                "style": style,
                "windows": ((labels == style) & (rendition == 0)).sum(),
                "renditions": rendition[labels == style].max() + 1,
            }
            for style in styles
        ],
        **{protocol: {rule: results[protocol, rule] for rule in RULES} for protocol in PROTOCOLS},
        "beyond": _beyond(
            {"the study's 11": dataset, "rich": by_clock, "rich, by phrase": by_phrase}, target, seed, batch
        ),
        "failures": dataset.left_out.failure_rows(),
        "remarks": dataset.left_out.remarks(),
        "printed": printed("buzzanca"),
    }

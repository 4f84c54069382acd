"""The figures of small models, attribution and contrast: `python -m tools.measure_claims WIDE_MANIFEST [PART...]`."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from stilo.batch import Batch
from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.corpus.works import catalogue_number, joined
from stilo.descriptors.selection import select
from stilo.experiments import attribution
from stilo.experiments.attribution.strength import ACCEPTED, error_rates, scale_of
from stilo.experiments.attribution.verifier import pooled
from stilo.experiments.contrast import Works, contrast
from stilo.experiments.results import calibration_error
from stilo.learning import splits
from stilo.learning.background import Background, background_for
from stilo.learning.learners import make_learner
from stilo.learning.training import Recipe, train, training_set_of
from stilo.model.predictor import OTHER
from tools.background import background_arrays, study_features
from tools.build_model import RECIPE, learned
from tools.wide import dataset_of, measured

DRAWS, SHUFFLES = 60, 200
NOTES = select("portable,-scoring")


def named(labels: np.ndarray) -> list[str]:
    return sorted(set(labels.tolist()) - {"", OTHER})


def held_out(dataset: Dataset, works: np.ndarray) -> np.ndarray:
    """Whether each piece is kept from the background: a quarter of the works, a sixth of the collections and a fifth
    of the composers are."""
    genres, composers = dataset.column("genre"), named(dataset.column("composer"))
    out = np.isin(dataset.column("composer"), np.random.default_rng(0).permutation(composers)[: len(composers) // 5])
    out |= (splits.assign_folds(genres, dataset.column("source"), 6, 1) == 0) | (
        splits.assign_folds(genres, works, 4, 1) == 0
    )
    return np.isin(works, works[out])


class Draw(NamedTuple):
    target: str
    taught: np.ndarray
    """By label, the rows of ten works."""
    own: np.ndarray
    """Of up to twenty more of each."""
    others: np.ndarray


def draws(dataset: Dataset, works: np.ndarray, pool: np.ndarray, count: int) -> Iterator[Draw]:
    """Two to five genres or composers. Each other label with five works has the same chance to be among the others."""
    random = np.random.default_rng(0)
    for target in ("genre", "composer") * (count // 2):
        labels, rows = dataset.column(target), random.permutation(np.flatnonzero(pool))
        rows = rows[np.sort(np.unique(works[rows], return_index=True)[1])]
        members = {label: rows[labels[rows] == label] for label in named(labels[rows])}
        chosen = random.choice(
            [label for label, own in members.items() if len(own) >= 20], random.integers(2, 6), False
        )
        rest = [label for label, own in members.items() if len(own) >= 5 and label not in chosen]
        taught, own = (
            np.concatenate([members[label][part] for label in chosen]) for part in (slice(10), slice(10, 30))
        )
        others = np.array([random.choice(members[label]) for label in random.choice(rest, 150)])
        yield Draw(target, taught.reshape(-1, 10), own, others)


def tried(background: Background | None, learner: str, sides: tuple[str, Dataset, Dataset, Dataset]) -> dict:
    target, taught, own, others = sides
    taught = replace(taught, columns={name: taught.column(name) for name in ("path", target)})
    model = train(taught, Recipe((target,), make_learner(learner), open_ended=True), Batch(jobs=1), background)
    ours, theirs = (pd.DataFrame(r.row() for r in model.judge(side.table, [""] * len(side))) for side in (own, others))
    right, p = ours[target] == own.column(target), f"{target}_p"
    return {
        "target": target,
        "right": right.mean(),
        "answered": 1 - ours.unfamiliar.mean(),
        "own at 80%": (ours[p] >= 0.8).mean(),
        "right at 80%": right[ours[p] >= 0.8].mean(),
        "others answered": 1 - theirs.unfamiliar.mean(),
        "others at 80%": (theirs[p] >= 0.8).mean(),
        "mixed": (np.append(ours[p], theirs[p][: len(ours)]), np.append(right, np.zeros(len(ours)))),
    }


def small(dataset: Dataset, folder: Path) -> None:
    """The background is that of a model which has learned none of the drawn works."""
    works = splits.groups(dataset)
    part = dataset.take(~(pool := held_out(dataset, works)))
    ensemble = RECIPE.learner.learn(training_set_of(part, RECIPE.labels(part)))
    background = Background.of(ensemble, dataset.names, background_arrays(part, ensemble, folder))
    drawn, study = list(draws(dataset, works, pool, DRAWS)), np.full((len(dataset), 1, 64), np.nan)
    rows = np.unique(np.concatenate([np.concatenate([rows.ravel() for rows in draw[1:]]) for draw in drawn]))
    study[rows, 0] = study_features(dataset.take(rows), folder)
    portable, frederico = (
        dataset.with_features(select("portable")),
        replace(dataset, names=select("frederico"), values=study),
    )
    for title, data, learner, parts, against in (
        ("ten a label", portable, "ensemble", 1, background),
        ("five a label, each half in turn", portable, "ensemble", 2, background),
        ("ten a label, a forest on the study's features", frederico, "forest", 1, background),
        ("ten a label, numbers without a background", frederico, "forest", 1, None),
    ):
        sides = [
            (draw.target, *map(data.take, (taught.ravel(), draw.own, draw.others)))
            for draw in drawn
            for taught in np.hsplit(draw.taught, parts)
        ]
        work = partial(tried, against and against.among(data.names), learner)
        results = pd.DataFrame(batch(None, no_cache=False).map(work, sides, title))
        error = calibration_error(*np.hstack(results.pop("mixed").tolist()))
        table = results.groupby("target").mean().T.assign(both=results.mean(numeric_only=True))
        print(f"{title}\n{(100 * table).round(1)}\ncalibration error, among as many others: {error:.3f}\n")


class Case(NamedTuple):
    name: str
    candidate: str
    files: Dataset
    works: np.ndarray
    outsider: np.ndarray
    """Whether each file is by a composer who is left out wholly."""


def cases(dataset: Dataset) -> Iterator[Case]:
    """Each composer with 15 works in a genre and period, and up to 14 others there, of whom half are outsiders."""
    random, works, composers = np.random.default_rng(0), splits.groups(dataset), dataset.column("composer")
    kinds = np.char.add(np.char.add(dataset.column("period"), " "), dataset.column("genre"))
    for kind in (kind for kind in np.unique(kinds).tolist() if len(kind.split()) == 2):
        oeuvres = {
            name: np.unique(works[(kinds == kind) & (composers == name)]) for name in named(composers[kinds == kind])
        }
        for candidate in (name for name, own in oeuvres.items() if len(own) >= 15):
            others = random.permutation([name for name, own in oeuvres.items() if len(own) > 1 and name != candidate])[
                :14
            ]
            if len(others) > 1:
                most = {candidate: 60} | dict.fromkeys(others.tolist(), 15)
                drawn = np.concatenate([random.permutation(oeuvres[name])[:count] for name, count in most.items()])
                rows = np.flatnonzero((kinds == kind) & np.isin(works, drawn) & np.isin(composers, list(most)))
                files = replace(dataset, values=dataset.values[:, :1], turns=None).take(rows).with_features(NOTES)
                yield Case(f"{candidate}, {kind}", candidate, files, works[rows], np.isin(composers[rows], others[::2]))


def verified(case: Case) -> list[dict]:
    """The outsiders are not in the background either."""
    table, composers = case.files.table, case.files.column("composer")
    background, found = attribution.impostors_for(background_for(NOTES), table, composers), []
    files = attribution.files_of(table, case.works, composers, background)
    for data, known in (("with contemporaries", ~case.outsider), ("alone", composers == case.candidate)):
        verifier, outsiders = (
            attribution.verifier_of(files.take(known), case.candidate, background),
            files.take(case.outsider),
        )
        scores, rates = pooled(verifier.scores(outsiders.direction), outsiders).score, error_rates(verifier)
        found.append(
            {
                "case": case.name,
                "data": data,
                "outsiders accepted where 80% of own are": (
                    scores >= np.quantile(verifier.own_scores.score, 0.2)
                ).mean(),
                "by the verdict: own accepted": 1 - rates.false_rejection,
                "outsiders accepted": (scale_of(verifier).strength(scores) >= ACCEPTED).mean(),
                "as it is stated": rates.false_acceptance,
            }
        )
    return found


def verification(dataset: Dataset, _: Path) -> None:
    found = batch(None, no_cache=False).map(verified, list(cases(dataset)), "Verifying")
    results = pd.DataFrame(row for rows in found for row in rows).set_index(["data", "case"])
    print(f"{len(results) // 2} candidates\n{(100 * results.groupby('data').agg(['mean', 'median'])).T.round(1)}")
    print((100 * results.loc["with contemporaries"].iloc[:, 0].nlargest(15)).round(), end="\n\n")


def finds_something(drawn: tuple[Works, bool]) -> bool:
    return min(row["q"] for row in contrast(drawn[0], NOTES)) < 0.05


def shuffled(dataset: Dataset, _: Path) -> None:
    """From 10 to 120 works of one genre or of two, under two or three labels of unequal shares."""
    random, works, genres = np.random.default_rng(0), splits.groups(dataset), dataset.column("genre")
    table, drawn = dataset.with_features(NOTES).table, []
    common = [genre for genre in named(genres) if len(set(works[genres == genre])) >= 60]
    for number in range(SHUFFLES):
        within = np.isin(genres, random.choice(common, 1 + number % 2, replace=False))
        rows = np.flatnonzero(
            within & np.isin(works, random.permutation(np.unique(works[within]))[: random.integers(10, 121)])
        )
        work = np.unique(works[rows], return_inverse=True)[1]
        shares = random.dirichlet(np.full(2 + (number % 3 == 0), 2))
        labels = np.append(np.repeat(range(len(shares)), 3), random.choice(len(shares), work.max() + 1, p=shares))
        labels = random.permutation(labels[: work.max() + 1]).astype(str)[work]
        strata = genres[rows] if number % 4 == 1 else np.full(len(rows), "all")
        drawn.append((Works.of(table[rows], work, labels, strata), len(rows) >= 2 * (work.max() + 1)))
    found = np.array(list(batch(None, no_cache=False).map(finds_something, drawn, "Contrasting")))
    several = np.array([flag for _, flag in drawn])
    print(f"contrast finds something in {found.sum()} of {len(found)} shuffles,", end=" ")
    print(f"and in {found[several].sum()} of the {several.sum()} with two or more files to a work")


PARTS = {"small": small, "verification": verification, "shuffled": shuffled}


def classical(rows: pd.DataFrame) -> Dataset:
    """The corpus has some movements of masses as works of their own. The numbers in their files' names join them."""
    numbers = [catalogue_number({}, row.origin) if row.collection == "jrp" else "" for row in rows.itertuples()]
    dataset = dataset_of(rows)
    return learned(replace(dataset, copies=joined((dataset.copies + 1).tolist(), numbers)))


if __name__ == "__main__":
    manifest = Path(sys.argv[1])
    wide = classical(measured(manifest)[0])
    for name in sys.argv[2:] or PARTS:
        PARTS[name](wide, manifest.parent)

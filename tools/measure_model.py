"""The figures of docs/model.md: `python -m tools.measure_model DATA WIDE_MANIFEST [ANSWERS.csv]`.

Each fold runs the built-in model's whole recipe on its training side. It is judged by the corpus's own labels, without
the corrections that it learned from. The optional file gets every answer, to be read.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import stilo
from stilo.batch import Batch
from stilo.batch.jobs import Heard, Hearing
from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.descriptors.extraction import Extractor
from stilo.learning import splits
from stilo.model import Model
from stilo.model.answers import DOUBTFUL_BELOW, Classification
from stilo.model.predictor import OTHER
from stilo.piece import Array, Part, Piece
from stilo.sources.entry import Entry
from tools.build_model import build
from tools.catalogue import read
from tools.other_music import single_lines
from tools.sets import present
from tools.wide import FEATURES, NOT_CLASSICAL, TARGETS, dataset_of, measured, repertoire

FOLDS = 6
LARGE = 150
"""Files. A larger collection counts as this many, or three of them would make up a third of every figure."""
FAMOUS = 15
GUITAR = "classicalguitarmidi"
VIEWS = ("style", "no instruments", "no words", "recognition")
FORMS = ("score", "score_midi", "performance")


@dataclass
class Without(Hearing):
    words: bool = False
    """Whether it is the words that are taken away, or the names of the instruments."""

    def __call__(self, piece: Piece) -> Array:
        bare = {"lyrics": ()} if self.words else {"parts": (Part(),) * len(piece.parts)}
        return super().__call__(replace(piece, **bare))


def hear(paths: Sequence[Path], job: Hearing) -> list[Heard]:
    return [job.heard(row) for row, _ in batch(None, no_cache=False).compute([Entry(str(p)) for p in paths], job)]


def folds(dataset: Dataset) -> list[splits.Split]:
    """Each leaves out a sixth of the collections with all their works, and a twelfth of the other works."""
    genres, works = dataset.column("genre"), splits.groups(dataset)
    by_source = splits.assign_folds(genres, dataset.column("source"), FOLDS, seed=1)
    by_work, made = splits.assign_folds(genres, works, 2 * FOLDS, seed=1), []
    for fold in range(FOLDS):
        foreign = np.isin(works, works[by_source == fold])
        tested = (by_source == fold) | (by_work == fold) & ~foreign
        made.append(splits.Split(np.flatnonzero(~foreign & ~tested), np.flatnonzero(tested)))
    return made


def trained(dataset: Dataset, lines: Dataset, split: splits.Split) -> Model:
    return build(dataset.take(split.train), lines, Batch(jobs=1))


def table(results: Sequence[Classification], model: Model, rows: pd.DataFrame) -> pd.DataFrame:
    """The answers beside the truth. A composer who is not on the model's list should be answered `other`."""
    answers = pd.DataFrame([result.row() | {"doubt": result.doubt} for result in results], rows.index)
    answers = answers.drop(columns="path").join(rows.filter(regex="^(true_|path|kind|collection|weight|famous|new)"))
    answers["likely"], answers["likely_p"] = zip(*(result["genre"].likely for result in results), strict=True)
    answers["best_listed"] = [next(c for c in result["composer"].probabilities if c != OTHER) for result in results]
    for target, labels in model.labels_by_target.items():
        truth = answers[f"true_{target}"]
        answers[f"{target}_listed"] = truth.isin(labels)
        unlisted = (answers[target] == OTHER) & ~truth.isin(labels)
        answers[f"{target}_right"] = (answers[target] == truth).astype(float).where(~truth.isin(["", NOT_CLASSICAL]))
        answers[f"{target}_fair"] = answers[f"{target}_right"] + unlisted
    return answers


def judged(model: Model, heard: Sequence[Heard]) -> list[Classification]:
    return model.by_style(heard, [""] * len(heard))


def show(name: str, rows: pd.DataFrame, outcomes: pd.Series) -> None:
    """For new works and for new collections: the weighted share, and in brackets the plain one."""
    cells, outcomes = [], outcomes.astype(float)
    for new in (False, True):
        own = (rows.new_collection == new) & outcomes.notna()
        share = np.average(outcomes[own], weights=rows.weight[own]) if own.any() else None
        cells.append("" if share is None else f"{share:.1%} ({outcomes[own].mean():.1%} of {own.sum():,})")
    print(f"{name:60}", *(f"{cell:28}" for cell in cells))


def accuracy(rows: pd.DataFrame, thesis: set[str]) -> None:
    composers = rows.composer_right.where(rows.famous)
    for target, right in (("genre", rows.genre_right), ("period", rows.period_right), ("composer", composers)):
        show(target, rows, right)
        for kind in ("score", "sequenced", "performed"):
            show(f"  {kind}", rows, right.where(rows.kind == kind))
    frederico = (rows.kind == "score") & rows.true_genre.isin(thesis)
    show("genre of scores in Frederico's genres", rows, rows.genre_right.where(frederico))
    show("composer on the fold's list", rows, composers.where(rows.composer_listed))
    show(
        "  if other is no answer",
        rows,
        (rows.best_listed == rows.true_composer).where(rows.famous & rows.composer_listed),
    )
    unlisted = ~rows.composer_listed & (rows.true_composer != "")
    show("composer off the list answered other", rows, (rows.composer == OTHER).where(unlisted))
    show("scoring", rows, rows.scoring_right)


def honesty(rows: pd.DataFrame) -> None:
    named = rows.genre_right.notna()
    for least in (0.8, DOUBTFUL_BELOW):
        show(f"genre given at {least:.0%} or more", rows, (rows.genre_p >= least).where(named))
        show("  right among those", rows, rows.genre_right.where(rows.genre_p >= least))
    sure = named & (rows.likely_p >= 0.8)
    show("up to three genres given at 80% or more", rows, sure.where(named))
    among = [
        truth in likely.replace(",", "").split() for truth, likely in zip(rows.true_genre, rows.likely, strict=True)
    ]
    show("  right among those", rows, pd.Series(among, rows.index).where(sure))
    for target in TARGETS:
        calibration(target, rows, target)
    calibration("composer on the fold's list", rows[rows.composer_listed], "composer")


def calibration(name: str, rows: pd.DataFrame, target: str) -> None:
    """The expected calibration error, over ten equal bins."""
    errors = []
    for _, part in rows[rows[f"{target}_fair"].notna()].groupby("new_collection"):
        gaps = part.weight * (part[f"{target}_p"] - part[f"{target}_fair"])
        errors.append(gaps.groupby(np.minimum(part[f"{target}_p"] // 0.1, 9)).sum().abs().sum() / part.weight.sum())
    print(f"{'calibration error, ' + name:60}", *(f"{error:<28.3f}" for error in errors))


def by_label(rows: pd.DataFrame, target: str) -> None:
    rows, truth, right = rows[rows[f"{target}_right"].notna()], f"true_{target}", f"{target}_right"
    recall = rows.pivot_table(right, truth, "new_collection").rename(columns={False: "works", True: "collections"})
    files = rows[rows.new_collection].groupby(truth).size().rename("files")
    print((100 * recall).round().astype("Int64").join(files).to_csv())


def report(answers: pd.DataFrame, thesis: set[str]) -> None:
    print(f"{'':60} {'new works':28} new collections")
    views = {view: answers[answers.view == view].reset_index(drop=True) for view in VIEWS}
    other = views["style"].true_genre == NOT_CLASSICAL
    for name, flags in (("other music", other), ("classical music", ~other)):
        show(f"{name} flagged unfamiliar", views["style"], views["style"].unfamiliar.where(flags))
    accuracy(rows := views["style"][~other], thesis)
    honesty(rows)
    bare, silent, known = (views[view] for view in VIEWS[1:])
    show("without instruments: scoring", bare, bare.scoring_right)
    show("  but for the guitar's one large collection", bare, bare.scoring_right.where(bare.collection != GUITAR))
    show("without instruments: genre", bare, bare.genre_right)
    show("pieces with words: genre", rows, rows.genre_right.where(rows.path.isin(silent.path)))
    show("  with the words taken away", silent, silent.genre_right)
    show("with recognition: recognised", known, known.recognised != "")
    for target in TARGETS[:3]:
        show(
            f"with recognition: {target}", known, known[f"{target}_right"].where(known.famous | (target != "composer"))
        )
    show("  on the fold's list", known, known.composer_right.where(known.famous & known.composer_listed))
    for target in TARGETS:
        by_label(rows[rows.famous & rows.composer_listed | (target != "composer")], target)


def across_formats(folder: Path, models: list[Model], works: list[set[str]]) -> None:
    """Each piece goes to the first model that has not learned its work."""
    triples, found = read(folder / "manifest.csv"), []
    for piece in triples.itertuples():
        heard = hear([folder / getattr(piece, form) for form in FORMS], Hearing(Extractor(FEATURES)))
        fresh = (model for model, learned in zip(models, works, strict=True) if piece.work not in learned)
        if model := next(fresh, None):
            results = judged(model, heard)
            right = {form: r.composer == piece.composer for form, r in zip(FORMS, results, strict=True)}
            found.append(right | {"one genre for all three": len({result.genre for result in results}) == 1})
    print(f"Composer of {len(found)} pieces in three forms:", pd.DataFrame(found).mean().round(3).to_dict())


def main(data: Path, manifest: Path, answers_path: Path | None = None) -> None:
    rows, _ = measured(manifest)
    dataset, given = dataset_of(rows), read(manifest).set_index("path").loc[rows.path].reset_index()
    rows = rows.join(given[list(TARGETS[:3])].assign(scoring=dataset.column("scoring")).add_prefix("true_"))
    rows["weight"] = np.minimum(LARGE / rows.groupby("collection").path.transform("size"), 1)
    rows["famous"] = (rows.groupby("true_composer").work.transform("nunique") >= FAMOUS) & (rows.true_composer != "")
    sung = np.nan_to_num(dataset.table[:, FEATURES.index("singing_parts")]) > 0
    views = {"style": pd.Series(map(Heard, dataset.values[:, :1], dataset.turns[:, 0], rows.passages))}
    for view, chosen in (("no instruments", (rows.true_scoring != "") & (rows.index % 3 == 0)), ("no words", sung)):
        paths, job = rows.path[chosen], Without(Extractor(FEATURES), words=view == "no words")
        views[view] = pd.Series(hear([manifest.parent / path for path in paths], job), paths.index)

    made, lines, answers = folds(dataset), single_lines(dataset, manifest.parent), []
    models = list(batch(None, no_cache=False).map(partial(trained, dataset, lines), made, "Training"))
    for model, (train, test) in zip(models, made, strict=True):
        tested = rows.iloc[test].assign(
            new_collection=lambda t, seen=set(rows.collection[train]): ~t.collection.isin(seen)
        )
        for view, heard in views.items():
            if len(own := tested[tested.index.isin(heard.index)]):
                answers.append(table(judged(model, list(heard[own.index])), model, own).assign(view=view))
        new = tested[tested.new_collection & (tested.true_genre != NOT_CLASSICAL)]
        known, heard = repertoire(rows[~rows.collection.isin(new.collection)]), list(views["style"][new.index])
        results = [r.known_as(known.recognise(h.passages)) for r, h in zip(judged(model, heard), heard, strict=True)]
        answers.append(table(results, model, new).assign(view="recognition"))
    if answers_path:
        pd.concat(answers).to_csv(answers_path, index=False)
    report(pd.concat(answers), set(read(data / "corpus" / "thesis.csv").genre))
    if present(data / "crossformat"):
        across_formats(data / "crossformat", models, [set(rows.work[split.train]) for split in made])
    if present(data / "unfamiliar"):
        flagged = stilo.classify(data / "unfamiliar" / "manifest.csv").unfamiliar
        print(f"Of {len(flagged)} further files of other music, the built-in model flags {flagged.sum()}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

"""The figures of docs/model.md: `python -m tools.measure_model DATA`.

Each fold runs the built-in model's whole recipe, calibration and choice of composers included, on its training side.
"""

import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import stilo
from stilo.batch import Batch
from stilo.batch.jobs import Features
from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.descriptors.extraction import Extractor
from stilo.experiments.results import calibration_error
from stilo.learning import splits
from stilo.learning.training import train
from stilo.model.predictor import OTHER
from stilo.sources import collect
from tools.build_model import RECIPE, corpus
from tools.sets import present

FORMS = ("score", "score_midi", "performance")
HIDDEN_GENRES = ("mazurka", "fugue", "chanson", "nocturne", "rag", "trio-sonata")


def features(paths: list[Path], names: tuple[str, ...]) -> np.ndarray:
    return np.array([result.values[0] for result in Batch().compute(collect(paths), Features(Extractor(names)))])


def run(dataset: Dataset, extra: np.ndarray, fold: tuple[str, splits.Split]) -> tuple[pd.DataFrame, np.ndarray]:
    protocol, split = fold
    model, test = train(dataset.take(split.train), RECIPE, Batch(jobs=1)), dataset.take(split.test)
    answers = pd.DataFrame(result.row() for result in model.judge(test.table, list(test.column("path"))))
    answers = answers.join(pd.DataFrame(test.columns).add_prefix("true_")).assign(protocol=protocol)
    for target, labels in zip(model.targets, model.labels, strict=True):
        answers[f"{target}_listed"] = answers[f"true_{target}"].isin(set(labels) - {OTHER})
    return answers, np.array([result.genre for result in model.judge(extra, [""] * len(extra))])


def folds(dataset: Dataset) -> list[tuple[str, splits.Split]]:
    genres, works = dataset.column("genre"), splits.groups(dataset)
    made = [("work", split) for split in splits.split(genres, works, works, 5, seed=1)]
    made += [("source", split) for split in splits.split(genres, dataset.column("source"), works, 8, seed=1)]
    hidden = np.isin(genres, HIDDEN_GENRES)
    return [*made, ("genre", splits.Split(np.flatnonzero(~np.isin(works, works[hidden])), np.flatnonzero(hidden)))]


def show(name: str, outcomes: pd.Series) -> None:
    print(f"{name}: {outcomes.mean():.1%} of {len(outcomes)}")


def report(rows: pd.DataFrame, thesis: set[str]) -> None:
    works = rows[rows.true_composer != ""].groupby("true_composer").true_work.nunique()
    for target in RECIPE.targets:
        rows[f"{target}_right"] = rows[target] == rows[f"true_{target}"]
    for protocol in ("work", "source"):
        print(f"\nGrouped by {protocol}")
        tested = rows[rows.protocol == protocol]
        named, signed = tested[tested.true_genre != OTHER], tested[tested.true_composer != ""]
        learned = named.groupby("true_genre").true_source.transform(
            lambda s: s.value_counts(normalize=True).max() < 0.75
        )
        show("genre", named.genre_right)
        show("genre, where no collection has three quarters of it", named.genre_right[learned])
        show("genre, the thesis's scores", named.genre_right[named.path.isin(thesis)])
        for kind, part in named.groupby("true_kind"):
            show(f"genre, {kind}", part.genre_right)
        for kind, part in [("all", tested), *tested.groupby("true_kind")]:
            show(f"period, {kind}", part.period_right[part.true_period != ""])
        famous = signed[signed.true_composer.map(works) >= 15]
        for kind, part in [("all", famous), *famous.groupby("true_kind")]:
            show(f"composer with 15 works or more, {kind}", part.composer_right)
        show("composer on the list", signed.composer_right[signed.composer_listed])
        show("composer off the list answered other", signed.composer[~signed.composer_listed] == OTHER)
        show("no-genre answered other", tested.genre[tested.true_genre == OTHER] == OTHER)
        show("known genre answered other", named.genre == OTHER)
        show("flagged unfamiliar", tested.unfamiliar)
        for target in RECIPE.targets:
            part = tested[tested[f"true_{target}"] != ""]
            right = part[f"{target}_right"] | (~part[f"{target}_listed"] & (part[target] == OTHER))
            error = calibration_error(part[f"{target}_p"].to_numpy(), right.to_numpy())
            print(f"calibration error, {target}: {error:.3f}")
        for target in RECIPE.targets:
            part = famous if target == "composer" else tested[tested[f"true_{target}"] != ""]
            recall = part.groupby(f"true_{target}")[f"{target}_right"].agg(["size", "mean"])
            print(
                recall.join(part.groupby(target)[f"{target}_right"].mean())
                .set_axis(["n", "recall", "precision"], axis=1)
                .round(2)
                .to_csv()
            )
    hidden = rows[rows.protocol == "genre"]
    show("left-out genres answered other", hidden.genre == OTHER)
    show(
        "left-out genres answered other, flagged, or below 50%",
        (hidden.genre == OTHER) | hidden.unfamiliar | (hidden.genre_p < 0.5),
    )


def main(data: Path) -> None:
    dataset = corpus(str(data / "corpus" / "manifest.csv"))
    triples = pd.DataFrame(columns=[*FORMS, "work"])
    if present(data / "crossformat"):
        triples = pd.read_csv(data / "crossformat" / "manifest.csv")
    extra = features([data / "crossformat" / path for path in triples[list(FORMS)].to_numpy().ravel()], dataset.names)
    made = folds(dataset)
    small = replace(dataset, values=dataset.values.astype(np.float32))
    results = list(batch(None, no_cache=False).map(partial(run, small, extra), made, "Training"))
    rows = pd.concat([answers for answers, _ in results], ignore_index=True)
    report(rows, {entry.path for entry in collect(data / "corpus" / "thesis.csv")})

    same = {}
    for (protocol, split), (_, genres) in zip(made, results, strict=True):
        for index in np.flatnonzero(~triples.work.isin(dataset.column("work")[split.train]) & (protocol == "work")):
            same[index] = len(set(genres.reshape(-1, len(FORMS))[index])) == 1
    if same:
        show("one genre for score, score MIDI and performance", pd.Series(same))
    if present(data / "unfamiliar"):
        others = stilo.classify(data / "unfamiliar" / "manifest.csv")
        show("non-classical files flagged by the built-in model", others.unfamiliar)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

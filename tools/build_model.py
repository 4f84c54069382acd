"""Train the built-in model, and store the pieces that it recognises: `python -m tools.build_model WIDE_MANIFEST`."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from stilo.batch import Batch
from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.learning.training import Recipe, train
from stilo.model import Model
from tools.background import background_arrays
from tools.networks import TorchEnsemble
from tools.other_music import is_other, single_lines, train_other_music
from tools.vocabulary import train_vocabulary
from tools.wide import TARGETS, dataset_of, measured, repertoire

RECIPE = Recipe(TARGETS, TorchEnsemble(4), min_works=15, open_targets=("composer",), vocabulary=train_vocabulary)
PACKAGE = Path(__file__).parents[1] / "src" / "stilo"


def learned(dataset: Dataset) -> Dataset:
    """The music that is not classical teaches only what is unfamiliar."""
    return dataset.take(np.flatnonzero(~is_other(dataset)))


def build(dataset: Dataset, lines: Dataset, batch: Batch) -> Model:
    model = train(learned(dataset), RECIPE, batch)
    # Nearly one classical file in a hundred has a synthesiser's sound, and the network tells a band without this test.
    tests = model.familiarity.without(dataset.names.index("scored_for_band"))
    tests = replace(tests, other_music=train_other_music(dataset, lines))
    typical = model.exemplars.typical.astype(np.float16).astype(np.float32)  # Three digits, which saves a megabyte.
    return replace(model, familiarity=tests, exemplars=replace(model.exemplars, typical=typical))


if __name__ == "__main__":
    rows, left_out = measured(manifest := Path(sys.argv[1]))
    for _, error in left_out.failures:
        print("left out:", error)
    dataset = dataset_of(rows)
    model = build(dataset, single_lines(dataset, manifest.parent), batch(None, no_cache=False))
    for part, name in ((model, "builtin.stilo"), (repertoire(rows), "repertoire.npz")):
        part.save(PACKAGE / name)
        print(f"{name}: {(PACKAGE / name).stat().st_size / 1e6:.1f} MB")
    np.savez_compressed(
        PACKAGE / "background.npz", **background_arrays(learned(dataset), model.predictor, manifest.parent)
    )
    print(model)

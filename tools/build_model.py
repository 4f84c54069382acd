"""Train the built-in model: `python -m tools.build_model MANIFEST`."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.corpus.loading import load_dataset
from stilo.learning.augmentation import Variants
from stilo.learning.training import Recipe, train
from stilo.model.predictor import OTHER
from tools.networks import TorchEnsemble

RECIPE = Recipe(("genre", "period", "composer"), TorchEnsemble(), min_works=8, open_targets=("composer",))
DESTINATION = Path(__file__).parents[1] / "src" / "stilo" / "builtin.stilo"


def corpus(manifest: str) -> Dataset:
    """In the corpus, an empty genre means that none of its genres fits: a ballade, an impromptu."""
    dataset = load_dataset(
        manifest, RECIPE.targets, augmentation=Variants(0), find_copies=True, batch=batch(None, no_cache=False)
    )
    genres = dataset.column("genre")
    return replace(dataset, columns=dataset.columns | {"genre": np.where(genres == "", OTHER, genres)})


if __name__ == "__main__":
    model = train(corpus(sys.argv[1]), RECIPE, batch(None, no_cache=False))
    model.save(DESTINATION)
    for _, error in model.left_out.failures:
        print("left out:", error)
    print(f"{model}: {DESTINATION.stat().st_size / 1e6:.1f} MB")

"""What users' models need of the pieces that the built-in model keeps: their labels and the study's features."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from stilo.batch.jobs import Features
from stilo.cli.arguments import batch
from stilo.corpus.dataset import Dataset
from stilo.descriptors import SETS
from stilo.descriptors.extraction import Extractor
from stilo.learning.background import EARLY_STEP, LEVELS
from stilo.learning.ensemble import centred_on
from stilo.learning.training import training_set_of
from stilo.model.ensemble import Ensemble
from stilo.model.predictor import OTHER
from stilo.model.scaling import Scaler
from stilo.sources.entry import Entry


def study_features(dataset: Dataset, folder: Path) -> np.ndarray:
    entries = [Entry(str(folder / path)) for path in dataset.column("path")]
    results = batch(None, no_cache=False).compute(entries, Features(Extractor(list(SETS["frederico"]))))
    return np.vstack([values for values, _ in results])


def background_arrays(dataset: Dataset, ensemble: Ensemble, folder: Path) -> dict[str, np.ndarray]:
    """For `Background.of`, from the pieces that the model learned.

    Most disputed works are of the renaissance, where the sample has too few by any one generation. So all that have a
    composer are added, as coarsely as does no harm.
    """
    examples = training_set_of(dataset, [dataset.column("genre")])
    sample = centred_on(examples.weights, seed=0)
    named = (dataset.column("period") == "renaissance") & ~np.isin(dataset.column("composer"), ["", OTHER])
    further = np.setdiff1d(np.flatnonzero(named), sample)
    early = ensemble.scaler(dataset.table[further])[:, np.isin(dataset.names, list(SETS["portable"]))]
    kept = dataset.take(rows := np.append(sample, further))
    study = study_features(kept, folder)
    scaler = Scaler.fit(study[: len(sample)], list(SETS["frederico"]))
    return {
        **{target: kept.column(target) for target in ("genre", "period", "composer")},
        "work": examples.groups[rows],
        **asdict(scaler),
        "study": np.rint(scaler(study) * LEVELS).astype(np.int8),
        "early_centre": (centre := early.sum(axis=0) / max(len(early), 1)),
        "early": np.rint((early - centre) / EARLY_STEP).astype(np.int8).T.copy(),  # By feature, it packs better.
    }

"""Any scikit-learn classifier or pipeline as a learner. It can be tested, but not kept in a model file."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pandas import DataFrame

from stilo.descriptors.selection import Selection
from stilo.errors import UsageError, needs_extra
from stilo.learning.extractor import FeatureExtractor
from stilo.learning.learner import Learner
from stilo.learning.training_set import TrainingSet
from stilo.model.predictor import Predictor
from stilo.model.scaling import column_means
from stilo.piece import Array

with needs_extra("lab"):
    from sklearn.base import BaseEstimator, clone, is_classifier
    from sklearn.pipeline import Pipeline
    from sklearn.utils import get_tags


@dataclass(frozen=True)
class Votes(Predictor):
    estimator: Any
    names: tuple[str, ...]
    labels: Array
    filling: Array
    """What stands in for each feature's missing values."""

    def frame(self, table: Array) -> DataFrame:
        return DataFrame(np.where(np.isnan(table), self.filling, table), columns=list(self.names))

    def scores(self, table: Array) -> Array:
        """Its own answer wins, by more if it is sure."""
        rows = self.frame(table)
        votes = 1.0 * (np.asarray(self.estimator.predict(rows))[:, None] == self.labels)
        if not hasattr(self.estimator, "predict_proba"):
            return votes
        scores = np.log(self.estimator.predict_proba(rows) + 0.01)
        return np.where(votes, scores.max(axis=1, keepdims=True) + 1e-6, scores)


class ForeignLearner(Learner):
    """Within each fold, missing values become the training mean, unless the estimator deals with them itself."""

    def __init__(self, estimator: Any, random_state: int = 0) -> None:
        if not (isinstance(estimator, BaseEstimator) and is_classifier(estimator)):
            raise UsageError(f"a learner is a name, or a scikit-learn classifier or pipeline, unlike {estimator!r}")
        self.estimator = estimator
        self.random_state = random_state

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        return " ".join(repr(self.estimator).split())

    @property
    def feature_set(self) -> Selection | None:
        """That of a `FeatureExtractor` at the head of the pipeline, whose work is done once for all folds."""
        first = self.estimator[0] if isinstance(self.estimator, Pipeline) else None
        return first.feature_set if isinstance(first, FeatureExtractor) else None

    def _learn(self, examples: TrainingSet) -> Predictor:
        estimator = clone(self.estimator[1:] if self.feature_set else self.estimator)
        settings = estimator.get_params()
        unseeded = [name for name, value in settings.items() if name.endswith("random_state") and value is None]
        estimator.set_params(**dict.fromkeys(unseeded, self.random_state))
        parts = [p for p in (estimator, *settings.values()) if isinstance(p, BaseEstimator) and type(p) is not Pipeline]
        if any(isinstance(part, FeatureExtractor) for part in parts):
            raise UsageError(
                "the learner gets features, not pieces: take its FeatureExtractor out, and give feature_set"
            )
        copes = any("Imputer" in type(p).__name__ for p in parts) or all(
            get_tags(p).input_tags.allow_nan for p in parts
        )
        filling = np.array(np.nan) if copes else column_means(examples.table)
        votes = Votes(estimator, examples.names, examples.classes[0], filling)
        estimator.fit(votes.frame(examples.table), examples.classes[0][examples.labels])
        return votes

"""Feature extraction as a scikit-learn transformer."""

from typing import Any

import numpy as np

from stilo.batch import Batch
from stilo.batch.jobs import Features
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import Selection, select
from stilo.errors import ReadError, needs_extra
from stilo.piece import Array
from stilo.sources import collect

with needs_extra("lab"):
    from sklearn.base import BaseEstimator, TransformerMixin


class FeatureExtractor(TransformerMixin, BaseEstimator):
    """From paths or pieces to a row of features each. It learns nothing, so it is safe anywhere in a pipeline."""

    def __init__(self, feature_set: Selection = "portable", jobs: int | None = None, cache: bool = True) -> None:
        self.feature_set = feature_set
        self.jobs = jobs
        self.cache = cache

    def fit(self, X: Any, y: Any = None) -> "FeatureExtractor":
        return self

    def transform(self, X: Any) -> Array:
        results = list(Batch(self.jobs, self.cache).compute(collect(X), Features(Extractor(select(self.feature_set)))))
        for result in results:
            if result.error:
                raise ReadError(result.error)
        return np.array([result.values[0] for result in results])

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        return np.array(select(self.feature_set), dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags

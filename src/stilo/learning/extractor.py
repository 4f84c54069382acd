"""Feature extraction as a scikit-learn transformer."""

from typing import Any

import numpy as np

from stilo.batch import Batch
from stilo.batch.jobs import Features
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.plugins.packing import Travelling
from stilo.descriptors.selection import Selection, select
from stilo.errors import ReadError, needs_extra
from stilo.piece import Array
from stilo.sources import collect

with needs_extra("lab"):
    from sklearn.base import BaseEstimator, TransformerMixin


class FeatureExtractor(Travelling, TransformerMixin, BaseEstimator):
    """A feature extractor is a scikit-learn transformer from paths or pieces to a row of features each.

    It learns nothing, so it needs no fitting and leaks nothing between folds. It needs the `lab` extra.

    Args:
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default those that agree across formats; add `plugins` for any that you have declared.
        jobs: How many processes to use. By default one for each core.
        cache: Whether to keep features on disk and use them again.

    Example:
        >>> from pathlib import Path
        >>> from sklearn.pipeline import make_pipeline
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> paths = sorted(Path("tunes").glob("*/*.krn"))
        >>> pipeline = make_pipeline(stilo.FeatureExtractor("melody"), DecisionTreeClassifier())
        >>> pipeline.fit(paths, [path.parent.name for path in paths]).predict(paths[:1]).tolist()
        ['jumpy']
    """

    def __init__(self, feature_set: Selection = "portable", jobs: int | None = None, cache: bool = True) -> None:
        self.feature_set = feature_set
        self.jobs = jobs
        self.cache = cache

    def fit(self, X: Any, y: Any = None) -> "FeatureExtractor":
        return self

    def transform(self, X: Any) -> Array:
        """Measure the features of each piece.

        Args:
            X: A list of paths or pieces, or anything else that `features` takes as its sources.

        Returns:
            An array with a row per piece, and a column for each of `get_feature_names_out()`. A value that cannot be
            computed is NaN.

        Raises:
            ReadError: A piece cannot be read; a pipeline cannot lose a row.
            UsageError: A term of `feature_set` matches nothing, or no feature is left.

        Example:
            >>> stilo.FeatureExtractor("frederico").transform(["examples/bach-prelude.mid"]).shape
            (1, 64)
        """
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

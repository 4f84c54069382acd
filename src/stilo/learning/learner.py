"""What every learner has in common: the interface of a scikit-learn classifier."""

from dataclasses import dataclass
from typing import Any, ClassVar, dataclass_transform

import numpy as np

from stilo.errors import needs_extra
from stilo.learning.training_set import TrainingSet
from stilo.model.predictor import Certain, Predictor, softmax
from stilo.piece import Array

with needs_extra("lab"):
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data


@dataclass_transform(eq_default=False)
class Learner(ClassifierMixin, BaseEstimator):
    """A classifier that accepts missing values, and whose trained form is plain data. Subclasses write `_learn`."""

    several_targets = False
    takes_head_start = False
    """Whether the wide repertoire has a say in its answers. The studies' learners must stay as they are named."""
    grid: ClassVar[dict[str, list[Any]]] = {}
    ranges: ClassVar[dict[str, list[Any]]] = {}

    def __init_subclass__(cls) -> None:
        """A learner's settings are its annotated members."""
        super().__init_subclass__()
        dataclass(cls, repr=False, eq=False)

    def _learn(self, examples: TrainingSet) -> Predictor:
        raise NotImplementedError

    def learn(self, examples: TrainingSet) -> Predictor:
        return self._learn(examples) if sum(map(len, examples.classes)) > 1 else Certain()

    def answers(self, examples: TrainingSet, table: Array) -> Array:
        """Learn from the examples, and label these rows."""
        return examples.classes[0][self.learn(examples).scores(table).argmax(axis=1)]

    def settled(self, examples: TrainingSet) -> "Learner":
        """The learner with whatever settings it would choose for these examples."""
        return self

    def __repr__(self, N_CHAR_MAX: int = 700) -> str:
        """With every setting, on one line, since it is shown with results and kept in model files."""
        settings = (
            f"{name}={value!r}" for name, value in self.get_params(deep=False).items() if name != "random_state"
        )
        return f"{type(self).__name__}({', '.join(settings)})"

    def lightened(self) -> "Learner":
        """A quicker learner that behaves much the same, for the many fits that calibration takes."""
        return self

    def fit(self, X: Any, y: Any) -> "Learner":
        X, y = validate_data(self, X, y, dtype=float, ensure_all_finite="allow-nan")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        names = getattr(self, "feature_names_in_", [f"x{column}" for column in range(X.shape[1])])
        examples = TrainingSet(
            X[:, None], codes[:, None], (self.classes_,), np.ones(len(X)), tuple(names), np.arange(len(X))
        )
        self.predictor_ = self.learn(examples)
        return self

    def predict_proba(self, X: Any) -> Array:
        check_is_fitted(self)
        table = validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", reset=False)
        return softmax(self.predictor_.scores(table))

    def predict(self, X: Any) -> Array:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

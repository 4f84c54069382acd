"""The learners by the names that `--learner` takes. Each is a scikit-learn classifier.

The defaults are the settings that Frederico chose, `grid` has those that he tried, and `ranges` those that an
automatic search may try.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from stilo.errors import UsageError, no_such
from stilo.learning.classic import bayes, svm
from stilo.learning.classic.bayes import train_gaussians
from stilo.learning.classic.trees import train_c45, train_forest
from stilo.learning.ensemble import train_ensemble
from stilo.learning.foreign import ForeignLearner
from stilo.learning.learner import Learner
from stilo.learning.network import train_network
from stilo.learning.training_set import TrainingSet
from stilo.model.predictor import Predictor, TwoStage
from stilo.model.svm import SCALINGS, Kernel
from stilo.tables.sheets import tidy

Choices = dict[str, list[Any]]

_COSTS = [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]
_GENRES = {
    "medieval": ("chant",),
    "renaissance": ("motet", "contrafactum"),
    "baroque": ("chorale", "fugue", "prelude", "concerto"),
    "classical": ("symphony", "sonatina", "sonata"),
    "romantic": ("etude", "scherzo", "mazurka", "waltz"),
}
PERIODS = {genre: period for period, genres in _GENRES.items() for genre in genres}
"""The study gives each genre one period. A piece's own period may differ: a Chopin prelude is romantic."""


class EnsembleLearner(Learner):
    """A kernel machine and `networks` small neural networks. The built-in model is one of these."""

    several_targets = takes_head_start = True
    train_network = staticmethod(train_network)
    networks: int = 3
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        return train_ensemble(examples, self.networks, self.random_state or 0, self.train_network)

    def lightened(self) -> Learner:
        return type(self)(1, self.random_state)


class PolynomialSVM(Learner):
    """A support vector machine for each pair of classes, with the kernel (x.z)^degree."""

    grid: ClassVar[Choices] = {"scaling": list(SCALINGS), "degree": [1, 2, 5, 8]}
    ranges: ClassVar[Choices] = {"scaling": list(SCALINGS), "degree": [1, 2, 3, 4, 5], "cost": _COSTS}
    degree: int = 2
    scaling: str = "range"
    cost: float = 1.0

    def _learn(self, examples: TrainingSet) -> Predictor:
        return svm.train_pairwise(examples, Kernel.fit(examples.table, self.scaling, degree=self.degree), self.cost)


class GaussianSVM(Learner):
    """A support vector machine for each pair of classes, with a Gaussian kernel of width `sigma`."""

    grid: ClassVar[Choices] = {"scaling": ["range", "unit"], "sigma": [0.4, 0.625, 0.75, 0.9]}
    ranges: ClassVar[Choices] = {
        "scaling": ["range", "standard"],
        "sigma": [0.25 * 2**n for n in range(9)],
        "cost": _COSTS,
    }
    sigma: float = 0.75
    scaling: str = "range"
    cost: float = 1.0

    def _learn(self, examples: TrainingSet) -> Predictor:
        return svm.train_pairwise(examples, Kernel.fit(examples.table, self.scaling, sigma=self.sigma), self.cost)


class MulticlassSVM(Learner):
    """Crammer and Singer's single machine for all classes, with the polynomial kernel."""

    ranges: ClassVar[Choices] = {"degree": [1, 2, 3], "cost": [0.01, 0.1, 1.0]}
    degree: int = 2
    scaling: str = "range"
    cost: float = 1.0
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        kernel = Kernel.fit(examples.table, self.scaling, degree=self.degree)
        return svm.train_crammer_singer(examples, kernel, self.cost, self.random_state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # It has no intercepts, which shows on two features.
        return tags


class BayesianNetwork(Learner):
    """A Bayesian network in which a feature has up to `parents` parents, the class included."""

    grid: ClassVar[Choices] = {"search": list(bayes.SEARCHES), "parents": [1, 2]}
    ranges: ClassVar[Choices] = {"search": list(bayes.SEARCHES), "parents": [1, 2, 3]}
    parents: int = 1
    search: str = "hill-climbing"
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        return bayes.train_bayes_network(examples, parents=self.parents, search=self.search, seed=self.random_state)


class C45(Learner):
    """A C4.5 tree, pruned at a `confidence`, or on a third of the pieces if `reduced_error`."""

    grid: ClassVar[Choices] = {"reduced_error": [False, True], "min_leaf": [2, 5]}
    ranges: ClassVar[Choices] = {
        "confidence": [0.05, 0.1, 0.25, 0.5],
        "min_leaf": [1, 2, 3, 5, 10],
        "reduced_error": [False, True],
    }
    confidence: float = 0.25
    min_leaf: int = 2
    reduced_error: bool = False
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        if self.confidence > 0.5:
            raise UsageError(f"confidence must be at most 0.5, not {self.confidence}")
        return train_c45(
            examples,
            confidence=self.confidence,
            min_leaf=self.min_leaf,
            reduced_error=self.reduced_error,
            seed=self.random_state,
        )


class RandomForest(Learner):
    """A forest of `trees`, in which each test is the best of so many `features` drawn at random."""

    grid: ClassVar[Choices] = {"features": [7, 16], "trees": [22, 35]}
    ranges: ClassVar[Choices] = {"features": [2, 4, 7, 16, 32], "trees": [35, 100, 200]}
    trees: int = 35
    features: int = 16
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        return train_forest(examples, self.trees, self.features, self.random_state)


class NaiveBayes(Learner):
    """Gaussian naive Bayes."""

    def _learn(self, examples: TrainingSet) -> Predictor:
        return train_gaussians(examples, bayes=True)


class LeastDistance(Learner):
    """The class whose mean is nearest, in its own standard deviations: equation 2 of Buzzanca et al."""

    def _learn(self, examples: TrainingSet) -> Predictor:
        return train_gaussians(examples, bayes=False)


class TwoStageLearner(Learner):
    """The `base` learner for the group, and again within each. `groups` are by default the study's periods."""

    base: str = "forest"
    groups: Mapping[str, str] | None = None
    random_state: int = 0

    def _learn(self, examples: TrainingSet) -> Predictor:
        if self.base == "two-stage":
            raise UsageError("the base of two-stage must be another learner")
        base = make_learner(self.base, self.random_state)
        groups = {tidy(label): group for label, group in (self.groups or PERIODS).items()}
        named = [groups.get(tidy(str(label)), str(label)) for label in examples.classes[0]]
        group = np.unique(named, return_inverse=True)[1]
        of_piece = group[examples.labels]
        within = tuple(base.learn(examples.part(of_piece == number)) for number in range(group.max() + 1))
        return TwoStage(group, base.learn(examples.part(of_piece >= 0, of_piece)), within)


LEARNERS: dict[str, type[Learner]] = {
    "ensemble": EnsembleLearner,
    "svm-poly": PolynomialSVM,
    "svm-gaussian": GaussianSVM,
    "svm-multiclass": MulticlassSVM,
    "bayes-net": BayesianNetwork,
    "c45": C45,
    "forest": RandomForest,
    "naive-bayes": NaiveBayes,
    "least-distance": LeastDistance,
    "two-stage": TwoStageLearner,
}


def make_learner(learner: Any, seed: int = 0) -> Learner:
    """A learner from its name and any settings, as in `svm-poly:degree=3,scaling=standard`."""
    if isinstance(learner, Learner):
        return learner
    if not isinstance(learner, str):
        return ForeignLearner(learner, seed)
    name, _, settings = learner.partition(":")
    if name.lower() not in LEARNERS:
        raise UsageError(no_such("learner", name, LEARNERS))
    made = LEARNERS[name.lower()]()
    defaults = {key: value for key, value in made.get_params().items() if value is not None}
    chosen: dict[str, Any] = {"random_state": seed} if defaults.pop("random_state", None) is not None else {}
    for setting in filter(None, settings.split(",")):
        key, _, text = (part.strip() for part in setting.partition("="))
        if (key := key.replace("-", "_")) not in defaults:
            raise UsageError(no_such(f"{name} setting", key, defaults))
        chosen[key] = _value(key, text, type(defaults[key]))
    return made.set_params(**chosen)


def _value(key: str, text: str, kind: type) -> Any:
    if kind is bool and text.lower() in ("true", "false"):
        return text.lower() == "true"
    if kind is str:
        return text
    try:
        if kind is not bool and 0 < (value := kind(text)) < np.inf:
            return value
    except ValueError:
        pass
    expected = {bool: "true or false", int: "a whole number above 0", float: "a number above 0"}[kind]
    raise UsageError(f"{key} must be {expected}, not {text!r}")

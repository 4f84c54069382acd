"""Learning from labelled data, and measuring how well that went.

`data` is a manifest, a folder with a subfolder per label, a table of numbers with a label column, or a DataFrame.
A `learner` is an estimator from `stilo.learning.learners`, or a name with any settings: `"forest:trees=100"`.
Whatever of the data could not be used is in the result's `left_out`; for a DataFrame, in `attrs["left_out"]`.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from stilo.batch import Batch
from stilo.corpus.dataset import BLOCK, Dataset, WindowDataset
from stilo.corpus.loading import load_dataset
from stilo.descriptors import SETS, catalogue
from stilo.descriptors.selection import Selection
from stilo.errors import UsageError
from stilo.experiments import comparison, evaluation, ranking
from stilo.experiments import featurometre as usefulness
from stilo.experiments.groups import Groups, label_groups
from stilo.experiments.protocol import UNGROUPED, Protocol
from stilo.experiments.results import Evaluation
from stilo.learning import training
from stilo.learning.augmentation import Variants
from stilo.learning.foreign import ForeignLearner
from stilo.learning.learner import Learner
from stilo.learning.learners import EnsembleLearner, TwoStageLearner, make_learner
from stilo.learning.tuning import Tuned
from stilo.model import Model
from stilo.model.storage import load
from stilo.performance.windows import Windowing
from stilo.rows import DataFrame, Row, frame


def _learner(
    learner: Any,
    seed: int,
    search: str | None = None,
    inner: tuple[int, int] = (5, 1),
    groups: Groups | None = None,
) -> Learner:
    made = make_learner(learner, seed)
    if groups and isinstance(made, TwoStageLearner):
        made = TwoStageLearner(made.base, label_groups(groups), made.random_state)
    if search and not (made.grid if search == "grid" else made.ranges):
        raise UsageError(f"{made!r} has no settings for a {search} search")
    return Tuned(made, search, *inner, seed) if search else made


def _dataset(
    data: Any,
    targets: Sequence[str],
    feature_set: Selection | None,
    batch: Batch,
    *,
    learners: Sequence[Learner] = (),
    group: str | None = None,
    windows: Windowing | bool | None = None,
    seed: int = 0,
    learning: bool = True,
) -> Dataset:
    """By default Stilo's own learner takes the portable features and all others the study's 64, beside the user's."""
    own = any(isinstance(learner, EnsembleLearner) for learner in learners)
    piped = (learner.feature_set for learner in learners if isinstance(learner, ForeignLearner))
    return load_dataset(
        data,
        targets,
        feature_set=feature_set or next(filter(None, piped), None),
        windowing=Windowing(feature_set or "all") if windows is True else windows or None,
        default_set="portable,plugins" if own else "frederico,plugins",
        labels=[group] if group and group not in (UNGROUPED, BLOCK) else [],
        augmentation=Variants(seed) if own else None,
        find_copies=learning and group != UNGROUPED,
        learning=learning,
        batch=batch,
    )


def _table(rows: list[Row], columns: Sequence[str], dataset: Dataset) -> DataFrame:
    table = frame(rows, columns)
    table.attrs["left_out"] = dataset.left_out
    return table


def train(
    data: Any,
    target: str | Sequence[str],
    *,
    learner: Any = "ensemble",
    feature_set: Selection | None = None,
    windows: Windowing | bool | None = None,
    search: str | None = None,
    first_stage: Groups | None = None,
    seed: int = 0,
    batch: Batch = Batch(),
) -> Model:
    """A calibrated model of one target, or of up to three whose answers should agree. Keep it with `Model.save`.

    With `windows` (true, or a `Windowing`), it learns from short windows, so a few recordings are enough.
    `first_stage` gives the two-stage learner its groups of labels.
    """
    targets = (target,) if isinstance(target, str) else tuple(target)
    recipe = training.Recipe(targets, _learner(learner, seed, search, groups=first_stage), seed=seed)
    if isinstance(recipe.learner, ForeignLearner):
        raise UsageError("a model file is plain data, so train takes only Stilo's learners; evaluate takes any")
    dataset = _dataset(data, targets, feature_set, batch, learners=[recipe.learner], windows=windows, seed=seed)
    if isinstance(dataset, WindowDataset) and dataset.windowing is None:
        chosen = "buzzanca" if dataset.names == tuple(SETS["buzzanca"]) else "rich"
        raise UsageError(
            "this is a table of windows, and a model must know how to cut new pieces alike: "
            f"add --windows --set {chosen}, and any other options that the table was made with"
        )
    return training.train(dataset, recipe, batch)


def evaluate(
    data: Any,
    target: str,
    *,
    model: Any = None,
    learner: Any = "ensemble",
    feature_set: Selection | None = None,
    windows: Windowing | bool | None = None,
    group: str | None = None,
    folds: int = 5,
    repeats: int = 1,
    search: str | None = None,
    inner_folds: int = 5,
    inner_repeats: int = 1,
    collapse: Groups | None = None,
    seed: int = 0,
    batch: Batch = Batch(),
) -> Evaluation:
    """Cross-validate a learner with every work on one side, or test a trained `model` (`"builtin"` for Stilo's).

    With a `search` (`grid` or `auto`), each fold chooses its own settings by an inner cross-validation.
    `collapse` scores the answers by the groups of their labels.
    """
    groups = label_groups(collapse) if collapse else None
    if model is not None:
        if learner != "ensemble" or search:
            raise UsageError("give either a trained model to test, or a learner to cross-validate")
        model = load(model)
        evaluation.model_target(model, target)
        if windows and not model.windowing:
            raise UsageError("this model learned from whole pieces, so it cannot be tested on windows")
        result = evaluation.assess(
            load_dataset(data, [target], names=model.features, windowing=model.windowing, batch=batch), target, model
        )
    else:
        protocol = Protocol(folds, repeats, group, seed)
        made = _learner(learner, seed, search, (inner_folds, inner_repeats), groups)
        dataset = _dataset(data, [target], feature_set, batch, learners=[made], group=group, windows=windows, seed=seed)
        result = evaluation.cross_validate(dataset, target, made, protocol, batch)
    return result.collapsed(groups) if groups else result


def compare(
    data: Any,
    target: str,
    learners: Sequence[Any],
    *,
    feature_set: Selection | None = None,
    group: str | None = None,
    folds: int = 5,
    repeats: int = 1,
    search: str | None = None,
    seed: int = 0,
    batch: Batch = Batch(),
) -> DataFrame:
    """A row for each pair of learners, tested on the same folds, with a corrected paired t-test."""
    made = {" ".join(str(learner).split()): make_learner(learner, seed) for learner in learners}
    if len(made) < 2:
        raise UsageError("give at least two different learners to compare")
    dataset = _dataset(data, [target], feature_set, batch, learners=list(made.values()), group=group, seed=seed)
    protocol = Protocol(folds, repeats, group, seed)
    tuned = {name: Tuned(learner, search, random_state=seed) if search else learner for name, learner in made.items()}
    results = {
        name: evaluation.cross_validate(dataset, target, learner, protocol, batch) for name, learner in tuned.items()
    }
    return _table(comparison.compare(results, repeats), comparison.COLUMNS, dataset)


def rank(data: Any, target: str, *, feature_set: Selection | None = None, batch: Batch = Batch()) -> DataFrame:
    """A row per feature, best first, with five filters and the mean of their scaled scores."""
    dataset = _dataset(data, [target], feature_set, batch, learning=False)
    rows = ranking.rank(dataset.table, evaluation.labels_of(dataset, target), dataset.names)
    meanings = {name: feature.description for name, feature in catalogue().items()}
    described = [row | {"description": meanings.get(row["feature"])} for row in rows]
    return _table(described, (*ranking.COLUMNS, "description"), dataset)


def correlated(
    data: Any, target: str, threshold: float = 0.95, *, feature_set: Selection | None = None, batch: Batch = Batch()
) -> DataFrame:
    """The pairs of features whose correlation, of either sign, is at least the threshold."""
    dataset = _dataset(data, [target], feature_set, batch, learning=False)
    matrix = ranking.correlations(dataset.table)
    table = _table(ranking.correlated(matrix, dataset.names, threshold), ranking.CORRELATION_COLUMNS, dataset)
    table.attrs["correlations"] = dataset.names, matrix
    return table


def featurometre(
    data: Any,
    target: str,
    *,
    by: str | None = None,
    lowest: Iterable[int] = (),
    subsets: Mapping[str, Sequence[str]] | None = None,
    learner: Any = "svm-poly",
    feature_set: Selection | None = None,
    group: str | None = None,
    folds: int = 10,
    repeats: int = 1,
    seed: int = 0,
    batch: Batch = Batch(),
) -> DataFrame:
    """The accuracy lost without each `category` or `feature`, the `lowest`-ranked features, or named `subsets`."""
    made = make_learner(learner, seed)
    dataset = _dataset(data, [target], feature_set, batch, learners=[made], group=group, seed=seed)
    chosen = usefulness.choose_subsets(dataset.names, by, lowest, subsets or {})
    rows = usefulness.featurometre(dataset, target, made, chosen, Protocol(folds, repeats, group, seed), batch)
    return _table(rows, usefulness.COLUMNS, dataset)

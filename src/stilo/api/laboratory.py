"""Learning from labelled data, and measuring how well that went. It needs the `lab` extra.

Whatever of the data could not be used is in the result's `left_out`; for a DataFrame, in `attrs["left_out"]`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from stilo.batch import Batch
from stilo.corpus.dataset import BLOCK, Dataset, WindowDataset
from stilo.corpus.loading import load_dataset
from stilo.descriptors import SETS, catalogue
from stilo.descriptors.selection import Selection, terms_of
from stilo.errors import UsageError
from stilo.experiments import comparison, evaluation, ranking
from stilo.experiments import featurometre as usefulness
from stilo.experiments.groups import Groups, label_groups
from stilo.experiments.protocol import UNGROUPED, Protocol
from stilo.experiments.results import Evaluation
from stilo.learning import training
from stilo.learning.augmentation import Variants
from stilo.learning.background import background_for
from stilo.learning.foreign import ForeignLearner
from stilo.learning.learner import Learner
from stilo.learning.learners import EnsembleLearner, TwoStageLearner, make_learner
from stilo.learning.tuning import Tuned
from stilo.model import Model
from stilo.model.storage import load
from stilo.performance.windows import Windowing
from stilo.rows import DataFrame, Row, frame


def _learner(
    learner: Any, seed: int, search: str | None = None, inner: tuple[int, int] = (5, 1), groups: Groups | None = None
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
    ficta: bool = True,
) -> Dataset:
    """By default Stilo's own learner takes the portable features and all others the study's 64, beside the user's."""
    own = any(isinstance(learner, EnsembleLearner) for learner in learners)
    asked = [feature_set, *(learner.feature_set for learner in learners if isinstance(learner, ForeignLearner))]
    if len({tuple(terms_of(each)) for each in asked if each}) > 1:
        raise UsageError("all learners get the same features: name them once, in feature_set or in the extractors")
    feature_set, cut = next(filter(None, asked), None), Windowing("all") if windows is True else windows
    return load_dataset(
        data,
        targets,
        feature_set=feature_set,
        windowing=replace(cut, feature_set=feature_set or cut.feature_set) if cut else None,
        default_set="portable,plugins" if own else "frederico,plugins",
        labels=[group] if group and group not in (UNGROUPED, BLOCK) else [],
        augmentation=Variants(seed) if own else None,
        find_copies=learning and group != UNGROUPED,
        learning=learning,
        ficta=ficta,
        batch=batch,
    )


def _cross_validated(dataset: Dataset, target: str, learner: Learner, protocol: Protocol, batch: Batch) -> Evaluation:
    style = evaluation.fair_style(dataset) if learner.takes_head_start else None
    return evaluation.cross_validate(dataset, target, learner, protocol, batch, style)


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
    closed: bool = False,
    ficta: bool = True,
    seed: int = 0,
    batch: Batch = Batch(),
) -> Model:
    """Train a model with calibrated probabilities on your own labels.

    A piece that is like none of the labels is `unfamiliar` to it, and has a low probability of each.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them. The ensemble takes a list of up to four, and
            chooses answers that fit one another.
        learner: One of Stilo's learners: a name with any settings, such as `"forest:trees=100"`, or an estimator from
            `stilo.learning.learners`. By default the ensemble, the learner of the built-in model.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default `portable` for the ensemble and `frederico` for other learners, with any features that you have
            declared.
        windows: A `Windowing`, to learn from short windows, so that a few recordings are enough. True takes the usual
            windows and, unless `feature_set` chooses, all their features. By default it learns from whole pieces.
        search: How to choose the learner's settings by cross-validation: `grid` tries those of Frederico's study, and
            `auto` changes one at a time over wider ranges. By default they stay as given.
        first_stage: The groups of labels for the `two-stage` learner, in any form that `evaluate` takes as `collapse`.
            By default the study's periods.
        closed: Whether every piece that it will be given has one of the labels. Their probabilities then add up to 1.
        ficta: Whether it hears the accidentals that an editor has added, now and when it is used.
        seed: Fixes everything that is random.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A `Model`, for `classify` and the like; `Model.save` keeps it. Its `left_out` lists what could not be used.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: A column, feature, learner or setting is unknown, there are fewer than two labels, or the learner is
            not one of Stilo's, which alone fit in a model file.

    Example:
        >>> model = stilo.train("tunes", "style", learner="naive-bayes")
        >>> stilo.classify("tunes/jumpy/jumpy0.krn", model).style
        'jumpy'
    """
    targets = (target,) if isinstance(target, str) else tuple(target)
    recipe = training.Recipe(
        targets, _learner(learner, seed, search, groups=first_stage), seed=seed, open_ended=not closed
    )
    if isinstance(recipe.learner, ForeignLearner):
        raise UsageError("a model file is plain data, so train takes only Stilo's learners; evaluate takes any")
    dataset = _dataset(
        data, targets, feature_set, batch, learners=[recipe.learner], windows=windows, seed=seed, ficta=ficta
    )
    if isinstance(dataset, WindowDataset) and dataset.windowing is None:
        chosen = "buzzanca" if dataset.names == tuple(SETS["buzzanca"]) else "rich"
        raise UsageError(
            "this is a table of windows, and a model must know how to cut new pieces alike: "
            f"add --windows --set {chosen}, and any other options that the table was made with"
        )
    return training.train(dataset, recipe, batch, background_for(dataset.names))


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
    ficta: bool = True,
    seed: int = 0,
    batch: Batch = Batch(),
) -> Evaluation:
    """Measure how often a learner or a trained model is right.

    A learner is cross-validated in stratified folds, with every work on one side and everything fitted inside the fold.
    A trained model is tested once on all the data, with its own features and windows.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them.
        model: A `Model`, a model file or `"builtin"`, to test instead of a learner.
        learner: A name with any settings, such as `"forest:trees=100"`, or any scikit-learn classifier or pipeline. By
            default Stilo's ensemble.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default `portable` for the ensemble and `frederico` for other learners, with any features that you have
            declared.
        windows: A `Windowing`, to learn from and test on short windows. True takes the usual windows and, unless
            `feature_set` chooses, all their features. By default whole pieces are used.
        group: The column whose values each stay on one side of a split. By default the work, which the notes tell too.
            `none` keeps only exact copies together. For windows, `block` keeps only each block of a recording together.
        folds: Into how many parts the data is split.
        repeats: How often the cross-validation is run, each time with other folds.
        search: How each fold chooses the learner's settings by an inner cross-validation: `grid` tries those of
            Frederico's study, and `auto` changes one at a time over wider ranges. By default they stay as given.
        inner_folds: The folds of that inner cross-validation.
        inner_repeats: How often it is repeated.
        collapse: Groups of labels, within which a mistake is none: a mapping from label to group, `periods` for the
            study's, a table with the columns `label` and `group`, or text such as `dance=waltz+mazurka,song=lied`.
        ficta: Whether to hear the accidentals that an editor has added. A trained model keeps its own way.
        seed: Fixes everything that is random.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        An `Evaluation`, with `accuracy`, its 95% `interval`, the `baseline` of always giving the commonest label,
        `labels`, `confusion` (a row per true label), `per_class()`, `most_confused()` and `left_out`. Its `record()` is
        all this as a dictionary. `answers()` is a DataFrame with a row for each test of a piece: `path`, `work`,
        `fold`, `truth`, `answer`, its probability `p`, and `right`. That takes about as long again.

    Raises:
        ReadError: The data or the model cannot be read, or there is no usable labelled piece.
        UsageError: A column, feature, learner or setting is unknown, the data cannot be split, or a `model` comes with
            a `learner` or a `search`.

    Example:
        >>> result = stilo.evaluate("tunes", "style", learner="c45", folds=2)
        >>> result.baseline, result.accuracy > result.baseline
        (0.5, True)
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> stilo.evaluate("tunes", "style", learner=DecisionTreeClassifier(), folds=2).labels.tolist()
        ['jumpy', 'smooth']
    """
    groups = label_groups(collapse) if collapse else None
    if model is not None:
        if learner != "ensemble" or search:
            raise UsageError("give either a trained model to test, or a learner to cross-validate")
        model = load(model)
        evaluation.model_target(model, target)
        if windows and not model.windowing:
            raise UsageError("this model learned from whole pieces, so it cannot be tested on windows")
        heard: dict[str, Any] = {"windowing": model.windowing, "turns": bool(model.vocabulary), "ficta": model.ficta}
        dataset = load_dataset(data, [target], names=model.features, **heard, batch=batch)
        result = evaluation.assess(dataset, target, model)
    else:
        protocol = Protocol(folds, repeats, group, seed)
        made = _learner(learner, seed, search, (inner_folds, inner_repeats), groups)
        dataset = _dataset(
            data, [target], feature_set, batch, learners=[made], group=group, windows=windows, seed=seed, ficta=ficta
        )
        result = _cross_validated(dataset, target, made, protocol, batch)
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
    """Test several learners on the same folds, and say whether they differ by more than chance.

    The intervals and p-values come from Nadeau and Bengio's corrected paired t-test.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them.
        learners: Two or more, each a name with any settings, such as `"forest:trees=100"`, or any scikit-learn
            classifier or pipeline.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            All learners get the same: by default `portable` if the ensemble is among them and else `frederico`, with
            any features that you have declared.
        group: The column whose values each stay on one side of a split. By default the work, which the notes tell too.
            `none` keeps only exact copies together.
        folds: Into how many parts the data is split.
        repeats: How often the cross-validation is run, each time with other folds.
        search: `grid` or `auto`, to choose each learner's settings inside each fold, as `evaluate` does.
        seed: Fixes everything that is random.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row for each pair: the better `learner` and its `accuracy`; the other as `against`, with
        `against_accuracy`; their `difference`, with its 95% interval from `low` to `high`; `p_value`; and `p_adjusted`,
        which allows for the number of pairs by Holm's method. `attrs["left_out"]` lists what could not be used.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: There are fewer than two different learners, a name is unknown, or the data cannot be split.

    Example:
        >>> pairs = stilo.compare("tunes", "style", ["c45", "naive-bayes"], folds=2)
        >>> sorted([pairs.learner[0], pairs.against[0]])
        ['c45', 'naive-bayes']
    """
    made = {" ".join(str(learner).split()): make_learner(learner, seed) for learner in learners}
    if len(made) < 2:
        raise UsageError("give at least two different learners to compare")
    dataset = _dataset(data, [target], feature_set, batch, learners=list(made.values()), group=group, seed=seed)
    protocol = Protocol(folds, repeats, group, seed)
    tuned = {name: Tuned(learner, search, random_state=seed) if search else learner for name, learner in made.items()}
    results = {name: _cross_validated(dataset, target, learner, protocol, batch) for name, learner in tuned.items()}
    return _table(comparison.compare(results, repeats), comparison.COLUMNS, dataset)


def rank(data: Any, target: str, *, feature_set: Selection | None = None, batch: Batch = Batch()) -> DataFrame:
    """Rank features by how well each alone tells the labels apart.

    With few pieces and many features, some rank high by chance.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default `frederico`, with any that you have declared.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per feature, best first: `feature`; `score`, the mean of five filters, each scaled from 0
        to 1; the filters `info_gain`, `gain_ratio`, `chi2`, `relieff` and `one_r`; and `description`.
        `attrs["left_out"]` lists what could not be used.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: A column or feature is unknown, or there are fewer than two labels.

    Example:
        >>> ranking = stilo.rank("tunes", "style", feature_set="melody")
        >>> ranking.info_gain.round(2).tolist()[0]  # in bits: the best feature alone tells the two apart
        1.0
    """
    dataset = _dataset(data, [target], feature_set, batch, learning=False)
    rows = ranking.rank(dataset.table, evaluation.labels_of(dataset, target), dataset.names)
    meanings = {name: feature.description for name, feature in catalogue().items()}
    described = [row | {"description": meanings.get(row["feature"])} for row in rows]
    return _table(described, (*ranking.COLUMNS, "description"), dataset)


def correlated(
    data: Any, target: str, threshold: float = 0.95, *, feature_set: Selection | None = None, batch: Batch = Batch()
) -> DataFrame:
    """Find the pairs of features that say much the same.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them. Only labelled rows count.
        threshold: The least correlation, of either sign, for a pair to be listed.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default `frederico`, with any that you have declared.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per pair, closest first: `feature`, `other` and `correlation`. `attrs["correlations"]`
        has all the names and the whole matrix. `attrs["left_out"]` lists what could not be used.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: A column or feature is unknown.

    Example:
        >>> import pandas as pd
        >>> table = pd.DataFrame({"rises": [7, 2, 5, 1], "falls": [3, 8, 5, 9], "style": ["a", "b", "a", "b"]})
        >>> stilo.correlated(table, "style")
          feature  other  correlation
        0   rises  falls         -1.0
    """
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
    """Measure the accuracy that a learner loses without each subset of the features.

    This is Frederico's FEATUROMETRE. All subsets are tested on the same folds. One that others can stand in for loses
    nothing, however high it ranks.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them.
        by: `category` or `feature`, to leave out each in turn. By default each category, unless `lowest` or `subsets`
            is given.
        lowest: For each of these numbers, leave out that many of the lowest-ranked features, ranked inside each fold.
        subsets: Your own subsets by name, each a list of features, categories or patterns.
        learner: A name with any settings, such as `"forest:trees=100"`, or any scikit-learn classifier or pipeline. By
            default the study's polynomial SVM.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default `portable` for the ensemble and `frederico` for other learners, with any features that you have
            declared.
        group: The column whose values each stay on one side of a split. By default the work, which the notes tell too.
            `none` keeps only exact copies together.
        folds: Into how many parts the data is split.
        repeats: How often the cross-validation is run, each time with other folds.
        seed: Fixes everything that is random.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per subset: its name as `subset`; its number of `features`; the `accuracy` without it;
        `usefulness`, the accuracy lost, with its 95% interval from `low` to `high` and its `p_value`;
        `complete_accuracy`, with all features; and for `lowest`, the share of the `time_saved`. `attrs["left_out"]`
        lists what could not be used.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: A name is unknown, a subset has none or all of the features, or the data cannot be split.

    Example:
        >>> lost = stilo.featurometre("tunes", "style", subsets={"pitch": ["rpcf*"]}, learner="c45", folds=2)
        >>> lost[["subset", "features"]].values.tolist()
        [['pitch', 12]]
    """
    made = make_learner(learner, seed)
    dataset = _dataset(data, [target], feature_set, batch, learners=[made], group=group, seed=seed)
    chosen = usefulness.choose_subsets(dataset.names, by, lowest, subsets or {})
    rows = usefulness.featurometre(dataset, target, made, chosen, Protocol(folds, repeats, group, seed), batch)
    return _table(rows, usefulness.COLUMNS, dataset)

"""Pictures of results and of models."""

import os
from pathlib import Path
from typing import Any

from stilo.api.models import single_tree
from stilo.errors import UsageError
from stilo.experiments.results import Evaluation
from stilo.model.bayes import BayesNetwork
from stilo.model.storage import load
from stilo.pages import diagrams, plots
from stilo.pages.distributions import distributions
from stilo.rows import DataFrame
from stilo.sources import is_frame

_RANKED, _CONTRASTED = 40, 12


def plot(result: "Evaluation | DataFrame", path: str | os.PathLike[str]) -> None:
    """Draw a result of `evaluate`, `rank`, `correlated`, `featurometre` or `contrast` into a file.

    These give a confusion matrix, bars for the best 40 features, a map of all correlations, bars with intervals, and
    the distributions of the features in the first 12 rows.

    Args:
        result: What one of those functions returned.
        path: The picture, ending in `.svg`, `.png` or `.pdf`.

    Raises:
        UsageError: The result is of another kind, or the path has another ending.

    Example:
        >>> stilo.plot(stilo.evaluate("tunes", "style", learner="c45", folds=2), "confusion.svg")
    """
    if isinstance(result, Evaluation):
        figure = plots.confusions(
            result.labels.tolist(), {f"{result.target}: {result.accuracy:.1%} right": result.confusion}
        )
    elif not is_frame(result):
        raise UsageError("plot takes a result; to draw a model, use draw")
    elif "works" in result.attrs and "effect" in result:
        figure = distributions(result[:_CONTRASTED].to_dict("records"), result.attrs["works"])
    elif "usefulness" in result:
        bounds = list(zip(result.usefulness, result.low, result.high, strict=True))
        figure = plots.bars(result.subset.tolist(), {"": bounds}, "accuracy lost without it, with a 95% interval")
    elif "score" in result:
        best = result[:_RANKED]
        measure = "mean of five filters" + f" (the best {_RANKED} of {len(result)})" * (len(result) > _RANKED)
        figure = plots.bars(best.feature.tolist(), {"": best.score.tolist()}, measure, percent=False)
    elif "correlations" in result.attrs:
        figure = plots.correlation_map(*result.attrs["correlations"])
    else:
        raise UsageError("only results of evaluate, rank, correlated, featurometre and contrast can be drawn")
    plots.save(figure, Path(path))


def draw(model: Any, path: str | os.PathLike[str]) -> None:
    """Draw a model's decision tree or Bayesian network into a file.

    Args:
        model: A `Model` or a model file, from the learner `c45` or `bayes-net`.
        path: The picture, ending in `.svg`, `.png` or `.pdf`.

    Raises:
        ReadError: The model cannot be read.
        UsageError: The model is of another kind, or the path has another ending.

    Example:
        >>> stilo.draw(stilo.train("tunes", "style", learner="c45"), "tree.svg")
    """
    model = load(model)
    if tree := single_tree(model):
        figure = diagrams.tree(tree, model.features, model.labels[0].tolist())
    elif isinstance(model.predictor, BayesNetwork):
        figure = diagrams.network(
            model.predictor.parents, [len(cuts) + 1 for cuts in model.predictor.cuts], model.features, model.targets[0]
        )
    else:
        raise UsageError("only a model from --learner c45 or --learner bayes-net can be drawn")
    plots.save(figure, Path(path))

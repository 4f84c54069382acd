"""Looking into a trained model."""

from typing import Any

from stilo.model import Model
from stilo.model.bayes import BayesNetwork
from stilo.model.storage import load
from stilo.model.trees import Trees


def single_tree(model: Model) -> Trees | None:
    """The model's tree, if it is one tree and not a forest."""
    return model.predictor if isinstance(model.predictor, Trees) and len(model.predictor.roots) == 1 else None


def describe(model: Any = None) -> dict[str, Any]:
    """Say how a model was trained, and what it can answer.

    Args:
        model: A `Model` or a model file. By default the built-in model.

    Returns:
        A dictionary: the `learner`, the number of training `pieces`, the `seed`, the version of the `analysis`, the
        names of the user's features as `plugins`, how it cuts `windows` (None for whole pieces), the number of
        `features`, the `labels` of each target, and the `structure` of a tree or Bayesian network as lines of text.

    Raises:
        ReadError: The model cannot be read.

    Example:
        >>> list(stilo.describe()["labels"])
        ['genre', 'period', 'composer', 'scoring']
        >>> stilo.describe(stilo.train("tunes", "style", learner="c45"))["labels"]
        {'style': ['jumpy', 'smooth']}
    """
    model = load(model)
    structure: list[str] = []
    if tree := single_tree(model):
        structure += tree.lines(model.features, model.labels[0].tolist())
    elif isinstance(model.predictor, BayesNetwork):
        structure += model.predictor.lines(model.features, model.targets[0])
    return model.about | {
        "analysis": model.analysis,
        "plugins": list(model.about.get("plugins", ())),
        "windows": model.windowing and repr(model.windowing),
        "features": len(model.features),
        "labels": model.labels_by_target,
        "structure": structure,
    }

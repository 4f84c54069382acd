"""The commands that measure learners and features on labelled data."""

from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import call, command
from stilo.cli.output import Output, report_failures
from stilo.errors import UsageError

app = typer.Typer()
_CORRELATED = "List instead the pairs of features correlated at least this much."


@command(app)
def evaluate(
    data: options.Data,
    target: options.Target,
    model: Annotated[
        str | None,
        typer.Option("--model", metavar="MODEL", help="Test this model file, or builtin, without any folds."),
    ] = None,
    learner: options.Learner = "ensemble",
    feature_set: options.FeatureSet = None,
    windows: Any = None,
    group: options.Group = None,
    folds: options.Folds = 5,
    repeats: options.Repeats = 1,
    search: options.Search = None,
    inner_folds: Annotated[int, typer.Option(min=2, metavar="N", help="Folds of the search.")] = 5,
    inner_repeats: Annotated[
        int, typer.Option(min=1, metavar="N", help="Repeats of the search's cross-validation.")
    ] = 1,
    collapse: Annotated[
        str | None, typer.Option(metavar="GROUPS", help=f"Score by groups of labels: {options.GROUPS}.")
    ] = None,
    ficta: options.Ficta = True,
    seed: options.Seed = 0,
    answers: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write each piece's answer and probability to this table.")
    ] = None,
    plot: options.Plot = None,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Measure accuracy by cross-validation, or test a trained model with --model."""
    (listing := Output(path=answers)).spare([data, model, collapse])
    if answers and out.path and answers.resolve() == out.path.resolve():
        raise UsageError("--answers and --output need a file each")
    result = call(stilo.evaluate, locals())
    if answers:
        listing.frame(result.answers())
    out.draw(result)
    out.record(result.record(), layouts.evaluation)
    report_failures(result.left_out)


@command(app)
def compare(
    data: options.Data,
    target: options.Target,
    learners: options.Learners,
    feature_set: options.FeatureSet = None,
    group: options.Group = None,
    folds: options.Folds = 5,
    repeats: options.Repeats = 1,
    search: options.Search = None,
    seed: options.Seed = 0,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Test learners on the same folds, and say whether they really differ. Give --learner once for each."""
    out.frame(call(stilo.compare, locals()), ("accuracy", "against_accuracy", "difference", "low", "high"))


@command(app)
def rank(
    data: options.Data,
    target: options.Target,
    threshold: Annotated[
        float | None, typer.Option("--correlated", min=0, max=1, metavar="SHARE", help=_CORRELATED)
    ] = None,
    feature_set: options.FeatureSet = None,
    plot: options.Plot = None,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Rank features by five filters and their mean."""
    out.frame(call(stilo.rank if threshold is None else stilo.correlated, locals()))


@command(app)
def featurometre(
    data: options.Data,
    target: options.Target,
    by: Annotated[
        str | None,
        typer.Option(metavar="category|feature", help="Leave out each category (the default) or each feature."),
    ] = None,
    lowest: Annotated[
        list[int] | None, typer.Option(min=1, metavar="N", help="Leave out this many of the lowest-ranked. Repeatable.")
    ] = None,
    subset: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=MEMBERS", help="Leave out a named subset, as in 'pitch=rpcf*+fifths'. Repeatable."),
    ] = None,
    learner: options.Learner = "svm-poly",
    feature_set: options.FeatureSet = None,
    group: options.Group = None,
    folds: options.Folds = 10,
    repeats: options.Repeats = 1,
    seed: options.Seed = 0,
    plot: options.Plot = None,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Measure the accuracy that is lost without each subset of features."""
    from stilo.experiments.groups import named_lists

    table = call(stilo.featurometre, locals() | {"lowest": lowest or (), "subsets": named_lists(subset or ())})
    out.frame(table, ("accuracy", "usefulness", "low", "high", "complete_accuracy", "time_saved"))

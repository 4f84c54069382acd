"""The commands that measure learners and features on labelled data."""

from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import measuring
from stilo.cli.output import Output, report_failures

app = typer.Typer()


@app.command()
@measuring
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
    seed: options.Seed = 0,
    plot: options.Plot = None,
    output_format: options.Format = None,
    output: options.OutputFile = None,
    batch: Any = None,
) -> None:
    """Measure accuracy by cross-validation, or test a trained model with --model."""
    out = Output(output_format, output, [data, model, collapse], plot)
    result = stilo.evaluate(
        data,
        target,
        model=model,
        learner=learner,
        feature_set=feature_set,
        windows=windows,
        group=group,
        folds=folds,
        repeats=repeats,
        search=search,
        inner_folds=inner_folds,
        inner_repeats=inner_repeats,
        collapse=collapse,
        seed=seed,
        batch=batch,
    )
    out.draw(result)
    out.record(result.record(), layouts.evaluation)
    report_failures(result.left_out)


@app.command()
@measuring
def compare(
    data: options.Data,
    target: options.Target,
    learner: options.Learners,
    feature_set: options.FeatureSet = None,
    group: options.Group = None,
    folds: options.Folds = 5,
    repeats: options.Repeats = 1,
    search: options.Search = None,
    seed: options.Seed = 0,
    output_format: options.Format = None,
    output: options.OutputFile = None,
    batch: Any = None,
) -> None:
    """Test learners on the same folds, and say whether they really differ. Give --learner once for each."""
    out = Output(output_format, output, [data])
    table = stilo.compare(
        data,
        target,
        learner,
        feature_set=feature_set,
        group=group,
        folds=folds,
        repeats=repeats,
        search=search,
        seed=seed,
        batch=batch,
    )
    out.frame(table, ("accuracy", "against_accuracy", "difference", "low", "high"))


@app.command()
@measuring
def rank(
    data: options.Data,
    target: options.Target,
    correlated: Annotated[
        float | None,
        typer.Option(
            min=0, max=1, metavar="SHARE", help="List instead the pairs of features correlated at least this much."
        ),
    ] = None,
    feature_set: options.FeatureSet = None,
    plot: options.Plot = None,
    output_format: options.Format = None,
    output: options.OutputFile = None,
    batch: Any = None,
) -> None:
    """Rank features by five filters and their mean."""
    out = Output(output_format, output, [data], plot)
    if correlated is None:
        out.frame(stilo.rank(data, target, feature_set=feature_set, batch=batch))
    else:
        out.frame(stilo.correlated(data, target, correlated, feature_set=feature_set, batch=batch))


@app.command()
@measuring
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
    output_format: options.Format = None,
    output: options.OutputFile = None,
    batch: Any = None,
) -> None:
    """Measure the accuracy that is lost without each subset of features."""
    from stilo.experiments.groups import named_lists

    out = Output(output_format, output, [data], plot)
    table = stilo.featurometre(
        data,
        target,
        by=by,
        lowest=lowest or (),
        subsets=named_lists(subset or ()),
        learner=learner,
        feature_set=feature_set,
        group=group,
        folds=folds,
        repeats=repeats,
        seed=seed,
        batch=batch,
    )
    out.frame(table, ("accuracy", "usefulness", "low", "high", "complete_accuracy", "time_saved"))

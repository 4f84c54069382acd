"""The commands that make a model and look into it."""

from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import call, command
from stilo.cli.output import report_left_out
from stilo.cli.terminal import say
from stilo.files import protect

app = typer.Typer()


@command(app)
def train(
    data: options.Data,
    target: Annotated[list[str], typer.Option(metavar="COLUMN", help=f"{options.TARGET} Repeat it for up to four.")],
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The model file to write.")],
    learner: options.Learner = "ensemble",
    feature_set: options.FeatureSet = None,
    windows: Any = None,
    search: options.Search = None,
    first_stage: Annotated[
        str | None, typer.Option(metavar="GROUPS", help=f"The groups of the two-stage learner: {options.GROUPS}.")
    ] = None,
    closed: Annotated[
        bool, typer.Option("--closed", help="Take it that every piece it will be given has one of the labels.")
    ] = False,
    ficta: options.Ficta = True,
    seed: options.Seed = 0,
    batch: Any = None,
) -> None:
    """Learn your own labels and save the model."""
    protect(output, [data, first_stage], [".stilo"])
    model = call(stilo.train, locals())
    model.save(output)
    say(f"Learned from {len(model.features)} features of {model.about['pieces']} pieces, and wrote {output}.")
    for name, counts in model.label_counts.items():
        listed = ", ".join(f"{label} {count}" for label, count in counts.items())
        say(f"{'Windows' if model.windowing else 'Pieces'} of each {name}: {listed}.")
    say("stilo evaluate, on the same data, tells how often such a model is right.")
    report_left_out(model.left_out)


@command(app, measures=False)
def show(
    model: Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or builtin.")] = "builtin",
    plot: options.Plot = None,
    out: Any = None,
) -> None:
    """Show a model's labels, and print or draw its tree or network."""
    if plot:
        stilo.draw(model, plot)
    out.record(stilo.describe(model), layouts.model)

"""The commands that ask a model about pieces."""

from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import command, pieces

app = typer.Typer()


@command(app)
def classify(
    paths: options.Paths,
    model: options.ModelFile = None,
    no_recognition: options.NoRecognition = False,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Tell the genre, period, composer and scoring of each piece, and name those that are well known."""
    from stilo.api import classification
    from stilo.model.storage import for_music

    loaded = for_music(model, recognise=not no_recognition)
    entries = pieces(paths, out)
    results = classification.classifications(entries, loaded, batch)
    rows = (result.row() | {"result": result} for result in results)
    names = [entry.path for entry in entries]
    out.rows(rows, loaded.columns, lambda listed: layouts.classifications(listed, names, loaded.labels_by_target))


@command(app)
def explain(
    file: options.File,
    model: options.ModelFile = None,
    target: options.Answer = None,
    against: Annotated[
        str | None, typer.Option(metavar="LABEL", help="The label to compare with. The default is the runner-up.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many reasons to give.")] = 6,
    out: Any = None,
) -> None:
    """Say why a piece gets its label and not the runner-up."""
    why = stilo.explain(file, model, target=target, against=against, top=top)
    out.record(why.record(), layouts.explanation)


@command(app)
def timeline(
    file: options.File, model: options.ModelFile = None, target: options.Answer = None, out: Any = None
) -> None:
    """Follow the label as a piece goes on."""
    from stilo.api import classification

    out.rows(*classification.timeline_table(file, model, target), lambda rows: layouts.timeline(rows, out.coloured))

"""The commands that show results in a browser."""

from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import options
from stilo.cli.arguments import command
from stilo.cli.terminal import say

app = typer.Typer()


@command(app)
def report(
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The page to write.")] = Path(
        "report.html"
    ),
    model: options.ModelFile = None,
    no_recognition: options.NoRecognition = False,
    batch: Any = None,
) -> None:
    """Write one self-contained page on a piece or a collection."""
    errors = stilo.report(paths, output, model=model, recognise=not no_recognition, batch=batch).error.dropna()
    for message in (*errors, f"Wrote {output}."):
        say(message)
    raise typer.Exit(int(len(errors) > 0))


@command(app)
def serve(
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="The port on this computer; 0 takes any that is free.")
    ] = 8470,
    model: options.ModelFile = None,
    no_recognition: options.NoRecognition = False,
) -> None:
    """Classify by drag and drop, in your browser."""
    from stilo import web
    from stilo.model.storage import for_music

    web.serve(
        for_music(model, recognise=not no_recognition),
        port,
        lambda address: say(f"Open {address} in your browser. Ctrl-C stops Stilo."),
    )

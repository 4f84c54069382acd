"""The commands that repeat published studies."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import call, command
from stilo.cli.output import Output, report_failures
from stilo.cli.terminal import say

app = typer.Typer(no_args_is_help=True, help="Repeat a published study, with our figures beside its own.")

Folder = Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="For report.html and results.json.")]


@command(app)
def frederico(
    data: options.Data,
    output: Folder,
    target: options.Target = "genre",
    full: Annotated[
        bool, typer.Option("--full", help="The whole protocol. It takes hours, and resumes if interrupted.")
    ] = False,
    seed: options.Seed = 0,
    batch: Any = None,
) -> None:
    """Frederico (2006): 14 genres from 64 features."""
    results = call(stilo.reproduce_frederico, locals())
    _finish(results, layouts.frederico(results), output)


@command(app)
def buzzanca(
    data: options.Data, output: Folder, target: options.Target = "style", seed: options.Seed = 0, batch: Any = None
) -> None:
    """Buzzanca, Castellano and Fanelli: seven piano styles from 5-second windows."""
    results = call(stilo.reproduce_buzzanca, locals())
    _finish(results, layouts.buzzanca(results), output)


def _finish(results: dict[str, Any], summary: Iterable[str], folder: Path) -> None:
    from stilo.corpus.dataset import LeftOut

    Output().text(summary)
    say(f"Wrote {folder / 'report.html'} and {folder / 'results.json'}.")
    report_failures(LeftOut(tuple((failure["path"], failure["error"]) for failure in results["failures"])))

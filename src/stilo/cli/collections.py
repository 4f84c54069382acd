"""The commands that search and sort a collection."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import command, pieces
from stilo.cli.output import Output

app = typer.Typer()


@command(app)
def index(
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", dir_okay=False, help="The index to make or update.")],
    output_format: options.Format = None,
    batch: Any = None,
) -> None:
    """Make an index of a collection, or bring it up to date."""
    Output(output_format).frame(stilo.index(paths, output, batch=batch), for_people=layouts.actions)


@command(app)
def similar(
    file: options.File,
    index: Annotated[Path, typer.Option(dir_okay=False, help="An index that stilo index made.")],
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many pieces to list.")] = 10,
    start: Annotated[float, typer.Option(min=0, metavar="SECONDS", help="Take an excerpt from this second.")] = 0,
    end: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", show_default=False, help="Take an excerpt up to this second.")
    ] = math.inf,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Find the nearest pieces in your own collection."""
    out.frame(stilo.similar(file, index, top=top, start=start, end=end, batch=batch), for_people=layouts.neighbours)


@command(app)
def duplicates(paths: options.Paths, out: Any = None, batch: Any = None) -> None:
    """Find files that hold the same piece, across formats, keys and editions."""
    entries = pieces(paths, out)
    out.frame(stilo.duplicates(entries, batch=batch))


@command(app)
def sort(
    paths: options.Paths,
    output: Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="The folder to copy into.")],
    by: Annotated[str | None, options.answer("--by", "--target", nested=True)] = None,
    model: options.ModelFile = None,
    no_recognition: options.NoRecognition = False,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Files less sure than this go to _doubtful.")
    ] = 0.5,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Say what would be copied, and copy nothing.")] = False,
    output_format: options.Format = None,
    batch: Any = None,
) -> None:
    """Copy files into a folder per label. Nothing is moved or overwritten."""
    copies = stilo.sort(
        paths,
        output,
        by=by,
        model=model,
        recognise=not no_recognition,
        threshold=threshold,
        dry_run=dry_run,
        batch=batch,
    )
    Output(output_format).frame(copies, for_people=layouts.copies)

"""The commands for what Stilo keeps on disk: the public corpus, and the cache."""

from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import command
from stilo.cli.output import Output
from stilo.cli.terminal import progress, say, table

app = typer.Typer()
corpus = typer.Typer(no_args_is_help=True, help="Get the public music that the model and the studies use.")
app.add_typer(corpus, name="corpus")


@corpus.command()
def fetch(
    sets: Annotated[
        list[str] | None,
        typer.Argument(metavar="SET", help="corpus, thesis and styles7, the default; josquin; or wide (1 GB)."),
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", file_okay=False, help="The folder to fill.")] = Path(
        "stilo-data"
    ),
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="STILO_MIRROR", help="A server with the same paths, in place of GitHub's."),
    ] = None,
    output_format: options.Format = None,
) -> None:
    """Download the music from its makers' repositories, and write its manifests. Run it again to resume."""
    files = stilo.fetch_corpus(output, sets, mirror=mirror, progress=progress)
    say(f"The manifests: {', '.join(files.attrs['manifests'])}")
    Output(output_format).frame(files, for_people=layouts.actions)


@command(corpus, measures=False)
def sources(out: Any = None) -> None:
    """List the repositories, with their makers and terms. Nothing is downloaded."""
    out.frame(stilo.corpus_sources(), for_people=layouts.sources)


@app.command()
def cache(
    clear: Annotated[bool, typer.Option("--clear", help="Empty it.")] = False, output_format: options.Format = None
) -> None:
    """Show where the feature cache is and how large, or empty it."""
    from stilo.batch.cache import status

    Output(output_format).record(status(clear=clear), lambda record: table(record.items()))

"""The commands that measure pieces and their windows."""

from pathlib import Path
from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import measuring, pieces_and_output
from stilo.cli.output import Output
from stilo.errors import UsageError

app = typer.Typer()

FolderLabel = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Add this column, with the name of each piece's subfolder.")
]


@app.command()
@measuring
def features(
    paths: options.OptionalPaths = None,
    feature_set: options.FeatureSet = "all",
    reference: options.ListFeatures = False,
    target: FolderLabel = None,
    output_format: options.Format = None,
    output: options.OutputFile = None,
    batch: Any = None,
) -> None:
    """Measure the features of each piece."""
    from stilo.api.features import feature_table

    if not _listed(paths, reference, str(feature_set), output_format, output):
        entries, out = pieces_and_output(paths or [], output_format, output, target=target)
        rows, columns = feature_table(entries, str(feature_set), batch)
        out.rows(rows, columns, lambda listed: layouts.features(listed, columns))


@app.command()
@measuring
def windows(
    paths: options.OptionalPaths = None,
    reference: options.ListFeatures = False,
    target: FolderLabel = None,
    windowing: Any = None,
    output_format: options.Format = None,
    output: options.OutputFile = None,
    batch: Any = None,
) -> None:
    """Measure each 5-second window of the melody."""
    from stilo.api.features import window_table

    if not _listed(paths, reference, windowing.feature_set, output_format, output, windows=True):
        entries, out = pieces_and_output(paths or [], output_format, output, target=target)
        out.rows(*window_table(entries, windowing, batch))


def _listed(
    paths: list[str] | None,
    wanted: bool,
    feature_set: str,
    output_format: options.FormatName | None,
    output: Path | None,
    windows: bool = False,
) -> bool:
    """Describe the features if --list asks for that, and say whether it did."""
    if bool(paths) == wanted:
        raise UsageError("give either the pieces to measure, or --list")
    if wanted:
        Output(output_format, output).frame(stilo.feature_list(feature_set, windows=windows))
    return wanted

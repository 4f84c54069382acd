"""The commands that measure pieces and their windows."""

from typing import Annotated, Any

import typer

import stilo
from stilo.cli import layouts, options
from stilo.cli.arguments import command, pieces
from stilo.cli.output import Output
from stilo.errors import UsageError

app = typer.Typer()

FolderLabel = Annotated[
    str | None, typer.Option(metavar="COLUMN", help="Add this column, with the name of each piece's subfolder.")
]


@command(app)
def features(
    paths: options.OptionalPaths = None,
    feature_set: options.FeatureSet = "all",
    reference: options.ListFeatures = False,
    target: FolderLabel = None,
    ficta: options.Ficta = True,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Measure the features of each piece."""
    from stilo.api.features import feature_table

    if not _listed(paths, reference, str(feature_set), out):
        entries = pieces(paths or [], out, target)
        rows, columns = feature_table(entries, str(feature_set), batch, ficta=ficta)
        out.rows(rows, columns, lambda listed: layouts.features(listed, columns))


@command(app)
def windows(
    paths: options.OptionalPaths = None,
    reference: options.ListFeatures = False,
    target: FolderLabel = None,
    windowing: Any = None,
    out: Any = None,
    batch: Any = None,
) -> None:
    """Measure each 5-second window of the melody."""
    from stilo.api.features import window_table

    if not _listed(paths, reference, windowing.feature_set, out, windows=True):
        entries = pieces(paths or [], out, target)
        out.rows(*window_table(entries, windowing, batch))


def _listed(paths: list[str] | None, wanted: bool, feature_set: str, out: Output, windows: bool = False) -> bool:
    """Describe the features if --list asks for that, and say whether it did."""
    if bool(paths) == wanted:
        raise UsageError("give either the pieces to measure, or --list")
    if wanted:
        out.frame(stilo.feature_list(feature_set, windows=windows))
    return wanted

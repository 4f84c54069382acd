"""The commands that look into one piece."""

from pathlib import Path
from typing import Annotated, Any

import typer

from stilo.cli import layouts, options
from stilo.cli.arguments import command

app = typer.Typer()


@command(app, measures=False)
def notes(file: options.File, out: Any = None) -> None:
    """List the sounding notes of a piece."""
    from stilo.api.pieces import note_table

    out.rows(*note_table(file))


@command(app, measures=False)
def beats(file: options.File, out: Any = None) -> None:
    """List the beats of a piece, with their bars and meter."""
    from stilo.api.hearing import beat_table

    out.rows(*beat_table(file))


@command(app, measures=False)
def harmony(
    file: options.File,
    romantext: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Also write the analysis to this RomanText file.")
    ] = None,
    out: Any = None,
) -> None:
    """List the chords of a piece, with local keys and Roman numerals."""
    from stilo.api.hearing import chord_table

    out.rows(*chord_table(file, romantext))


@command(app, measures=False)
def cadences(file: options.File, out: Any = None) -> None:
    """List the cadences of a piece, with their types and keys."""
    from stilo.api.hearing import cadence_table

    out.rows(*cadence_table(file))


@command(app, measures=False)
def inspect(
    file: options.File,
    per_note: Annotated[
        bool, typer.Option("--notes", help="List each note's key, duration, duty factor, pitch and volume.")
    ] = False,
    info: Annotated[
        Path | None, typer.Option(file_okay=False, help="Write general_info.csv and track_info.csv to this folder.")
    ] = None,
    track: options.Track = None,
    melody: Annotated[bool, typer.Option("--melody", help="Take only the top line.")] = False,
    out: Any = None,
) -> None:
    """Show a file's header, parts, tempo, meter, key and mode."""

    from stilo.api import pieces

    if info:
        pieces.write_parser_files(file, info, track=track, melody=melody)
    if per_note or (not info and (track or melody)):
        out.rows(*pieces.played_table(file, track, melody))
    else:
        out.record(pieces.inspect(file), layouts.summary)

"""The commands that look into one piece."""

from pathlib import Path
from typing import Annotated

import typer

from stilo.cli import layouts, options
from stilo.cli.output import Output

app = typer.Typer()


@app.command()
def notes(file: options.File, output_format: options.Format = None, output: options.OutputFile = None) -> None:
    """List the sounding notes of a piece."""
    from stilo.api.pieces import note_table

    Output(output_format, output, [file]).rows(*note_table(file))


@app.command()
def harmony(file: options.File, output_format: options.Format = None, output: options.OutputFile = None) -> None:
    """List the chords of a piece, with local keys and Roman numerals."""
    from stilo.api.pieces import chord_table

    Output(output_format, output, [file]).rows(*chord_table(file))


@app.command()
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
    output_format: options.Format = None,
    output: options.OutputFile = None,
) -> None:
    """Show a file's header, parts, tempo, meter, key and mode."""

    from stilo.api import pieces

    out = Output(output_format, output, [file])
    if info:
        pieces.write_parser_files(file, info, track=track, melody=melody)
    if per_note or (not info and (track or melody)):
        out.rows(*pieces.played_table(file, track, melody))
    else:
        out.record(pieces.inspect(file), layouts.summary)

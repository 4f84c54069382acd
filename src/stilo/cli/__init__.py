"""The `stilo` command. It holds no logic: it calls the library and presents what comes back.

Commands import the library only when they run, so that `--help` is instant.
"""

import logging
import os
import signal
import sys
from typing import Annotated

import typer

import stilo
from stilo.cli import claims, classification, collections, features, laboratory, models, pages, pieces, storage, studies
from stilo.cli.terminal import say
from stilo.errors import StiloError, UsageError

app = typer.Typer(
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 110, "help_option_names": ["-h", "--help"]},
)
for _commands in (classification, pages, collections, pieces, features, models, laboratory, claims, storage):
    app.add_typer(_commands.app)
app.add_typer(studies.app, name="reproduce")


def _version(wanted: bool) -> None:
    if wanted:
        print(f"stilo {stilo.__version__}")
        raise typer.Exit


@app.callback()
def _stilo(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Tell the genre, period, composer and scoring of classical music from a score or MIDI file, and show why."""


class _Messages(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def main() -> None:
    logging.getLogger("stilo").handlers = [_Messages()]
    logging.getLogger("stilo").setLevel(logging.INFO)
    for ending in {"SIGTERM", "SIGHUP"}.intersection(vars(signal)):  # So that a half-written output is cleared away.
        if signal.getsignal(getattr(signal, ending)) != signal.SIG_IGN:  # As it is under nohup.
            signal.signal(getattr(signal, ending), signal.default_int_handler)
    try:
        app(prog_name="stilo")
    except StiloError as error:
        say(f"stilo: {error}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except Exception as error:
        if os.environ.get("STILO_DEBUG"):
            raise
        cause = error if isinstance(error, OSError) else f"a fault in Stilo: {error!r}; set STILO_DEBUG=1 for details"
        say(f"stilo: {cause}")
        sys.exit(1)

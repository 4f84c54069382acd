"""From the arguments that several commands share to the library's values."""

from pathlib import Path
from typing import TYPE_CHECKING

from stilo.cli import terminal
from stilo.cli.options import FormatName
from stilo.cli.output import Output
from stilo.errors import UsageError

if TYPE_CHECKING:
    from stilo.corpus.batch import Batch
    from stilo.corpus.entry import Entry
    from stilo.descriptors.windows import Windowing


def batch(jobs: int | None, no_cache: bool, cluster: str | None = None) -> "Batch":
    from stilo.corpus.batch import Batch

    return Batch(jobs, not no_cache, terminal.progress, cluster)


def pieces_and_output(
    paths: list[str],
    output_format: FormatName | None,
    output: Path | None,
    *,
    model: str | None = None,
    target: str | None = None,
) -> tuple[list["Entry"], Output]:
    """The pieces that the paths stand for, and an output that overwrites none of them."""
    from stilo.corpus.entries import collect

    entries = collect(paths, [target] if target else [])
    return entries, Output(output_format, output, [*paths, model, *(entry.file for entry in entries)])


def windowing(
    wanted: bool,
    feature_set: str | None,
    length: float | None,
    step: float | None,
    phrases: bool,
    track: int | None,
    all_notes: bool,
) -> "Windowing | None":
    from stilo.descriptors.windows import Windowing, window_set

    if wanted:
        return Windowing(window_set(feature_set), length or Windowing.length, step, phrases, track, all_notes)
    if length or step or phrases or track or all_notes:
        raise UsageError("--length, --step, --phrases, --track and --all-notes go with --windows")
    return None

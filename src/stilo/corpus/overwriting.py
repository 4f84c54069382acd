"""Telling a table of the user's own from earlier results, which alone may be replaced."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from stilo import descriptors
from stilo.corpus.columns import music_columns
from stilo.corpus.tables import is_table, opening_of
from stilo.errors import StiloError, UsageError, first_few

_ADVICE = "Write to another file, or delete it first"
_OF_BATCHES = ("path", "unfamiliar", "group", "start", "end", "error")
_OF_ONE_PIECE = ("shared_passages", "runner_up", "ticks_per_quarter")
"""One column each of the results that have a path and no `error`."""


def protect_table(path: Path, inputs: Iterable[str | None], columns: Sequence[str] | None = None) -> None:
    """Refuse to replace a list of pieces that Stilo did not write, or one with labels that the new `columns` lack."""
    if not (is_table(path) and path.is_file()):
        return
    try:
        sheet = opening_of(path)
    except StiloError:
        return
    there = sheet.columns
    if "path" in there and "error" in there:
        answers = {name for name in there if f"{name}_p" in there}
        ours = {*_OF_BATCHES, *descriptors.CATALOGUE, *answers, *(f"{name}_p" for name in answers)}
        if columns is not None and (lost := [name for name in there if name not in ours and name not in columns]):
            raise UsageError(f"{path} has columns that would be lost: {first_few(lost, 5)}. {_ADVICE}")
    elif not any(name in there for name in _OF_ONE_PIECE) and list(there) != list(columns or ()):
        among_scores = any(source and path.resolve().is_relative_to(Path(source).resolve()) for source in inputs)
        if sheet.find("path") or music_columns(sheet) or (among_scores and len(there) > 1 and len(sheet)):
            raise UsageError(f"{path} is a list of your own, not earlier results. {_ADVICE}")

"""Telling a table of the user's own from earlier results, which alone may be replaced."""

from collections.abc import Collection
from pathlib import Path

from stilo.corpus.columns import music_columns
from stilo.descriptors import catalogue
from stilo.errors import StiloError, UsageError, first_few
from stilo.files import opening
from stilo.listings import NOTE_COLUMNS
from stilo.listings.beats import BEAT_COLUMNS
from stilo.listings.harmony import CADENCE_COLUMNS, CHORD_COLUMNS
from stilo.model.answers import RECOGNITION_COLUMNS
from stilo.tables import is_table, opening_of

_ADVICE = "Write to another file, or delete it first"
_A_PAGE, _A_WORD = 4000, 20
"""Bytes. A file that holds no more than a word is a placeholder."""
_OF_BATCHES = ("path", "unfamiliar", "group", "start", "end", "error", *RECOGNITION_COLUMNS)
_OF_OTHER_RESULTS = (
    "note_on_ms note_off_ms", "bar label p", "ticks_per_quarter", "runner_up_p",
    "shared_passages", "accuracy_interval", "p_adjusted against", "relieff one_r",
    "feature other correlation", "usefulness subset", "name category unit description", "labels structure",
    "source makers terms", "feature higher effect q", "verdict strength false_acceptance", "truth answer p right",
)  # fmt: skip
"""Columns by which each is known."""
_OF_LISTINGS = (
    (NOTE_COLUMNS, "onset midi"), (CHORD_COLUMNS, "onset root_pc"), (CADENCE_COLUMNS, "onset phrase_bars"),
    (BEAT_COLUMNS, "seconds bar beat meter"),
)  # fmt: skip
"""All of their columns too, since people annotate them."""


def protect_table(path: Path, columns: Collection[str] | None = None) -> None:
    """Refuse to replace a table that Stilo did not write, or one with labels that the new `columns` lack."""
    if not (is_table(path) and path.is_file() and path.stat().st_size):
        return
    for_people = path.suffix.lower() == ".txt" and _lined_up(opening(path, _A_PAGE))
    try:
        sheet = opening_of(path)
        there: Collection[str] = sheet.columns
        harmless = not (sheet.find("path") or music_columns(sheet)) and (for_people or len(there) + len(sheet) < 2)
    except StiloError:
        there, harmless = (), for_people or path.stat().st_size <= _A_WORD
    if "path" in there and "error" in there:
        lost = _labels(there) - _labels(columns) if columns is not None else set()
        if lost:
            raise UsageError(f"{path} has columns that would be lost: {first_few(sorted(lost), 5)}. {_ADVICE}")
    elif not (harmless or _is_result(set(there))):
        raise UsageError(f"{path} is a table of your own, not earlier results. {_ADVICE}")


def _is_result(columns: set[str]) -> bool:
    listing = any(set(known.split()) <= columns <= set(every) for every, known in _OF_LISTINGS)
    return listing or any(set(known.split()) <= columns for known in _OF_OTHER_RESULTS)


def _lined_up(text: bytes) -> bool:
    """With spaces, as results for people are. A table that is saved as .txt has tabs or commas."""
    padded = [b"  " in line for line in text.splitlines()]
    return b"\t" not in text and (len(padded) < 2 or padded[0] or 5 * sum(padded) >= len(padded))


def _labels(columns: Collection[str]) -> set[str]:
    """Those that are neither measured nor answered, with a probability beside them."""
    answers = {name for answer in columns if f"{answer}_p" in columns for name in (answer, f"{answer}_p")}
    return set(columns) - catalogue().keys() - answers - set(_OF_BATCHES)

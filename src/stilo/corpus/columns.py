"""A dataset from a table of numbers. Each column is a feature, has another use, or is named in a remark."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from stilo.corpus.dataset import Dataset, LeftOut, WindowDataset, label_columns
from stilo.descriptors import BUILT_IN, SETS, catalogue
from stilo.descriptors.declaration import DECLARED
from stilo.descriptors.selection import Selection, select, terms_of
from stilo.errors import ReadError, UsageError, first_few
from stilo.extensions import EXTENSIONS
from stilo.piece import Array
from stilo.tables.sheets import Sheet, column_key

EVERY_COLUMN = "columns"
"""In place of a feature set: whatever numbers the table has."""
ROLES = ("path", "work", "source", "start_s", "end_s")
"""Columns that say what a row is, and so are never features."""

_MANY = 10
_IDENTIFIER = re.compile(r"(?i:(.*[ _-])?(id|uid|uuid)([ _-].*)?|unnamed: \d+)|.*[a-z]I[Dd]")
_COUNTER = re.compile(r"(.* )?(idx|index|row|nr|no|number|#)\.?|.*id")
"""Names that a measurement may have too."""
_TELLING_RUN = 8
"""Fewer whole numbers may be in order by chance."""


def is_manifest(sheet: Sheet) -> bool:
    """Any with a `path` column, unless it has an `error` column and a feature, or two features not named by a word."""
    telling = [name for name in sheet.columns if name in BUILT_IN and not (name.isalpha() and name.islower())]
    measured = "error" in sheet.columns and not catalogue().keys().isdisjoint(sheet.columns)
    return sheet.find("path") is not None and len(telling) < 2 and not measured


def from_table(
    sheet: Sheet,
    targets: Sequence[str],
    labels: Collection[str],
    names: Sequence[str] | None,
    asked_set: Selection | None,
    default_set: str,
    *,
    learning: bool,
) -> Dataset:
    """The labelled rows. The features are `names`, or else as `_chosen` says. The columns in `labels` are none."""
    listed = sheet.find("path") is not None
    ours = listed and not is_manifest(sheet)
    windows = ours and all(map(sheet.find, ("start", "end"))) and any(name in SETS["rich"] for name in sheet.columns)
    spoken_for = set(
        map(column_key, (*targets, *labels, *["error"] * listed, *ROLES * ours, *["start", "end"] * windows))
    )
    candidates = [name for name in sheet.columns if column_key(name) not in {*spoken_for, "path"}]
    wanted = names or _usual(offered := [name for name in candidates if not _has_role(name)], default_set)
    if asked_set and not names:
        wanted = select(asked_set, windows=windows, among=offered, default=wanted)
    by_order = learning and EVERY_COLUMN not in terms_of(asked_set or ())
    features, remarks = _features(sheet, candidates, set(wanted), trusted=bool(names), by_order=by_order)
    if not (features or names):
        raise ReadError(f"{sheet.source}: no column of numbers to learn from, and no path column to read pieces from")

    errors = sheet.column("error") if listed and sheet.find("error") else [""] * len(sheet)
    paths = sheet.column(files) if (files := file_column(sheet)) else [f"line {line}" for line in sheet.lines]
    labelled = np.array([any(cells) for cells in zip(*map(sheet.column, targets), strict=True)], dtype=bool)
    failures = [(path, error) for path, error, counts in zip(paths, errors, labelled, strict=True) if error and counts]
    numbers = {*features, *(catalogue().keys() & candidates), sheet.find("path")}
    spans = np.array([sheet.numbers("start"), sheet.numbers("end")]).T if windows else None
    dataset = (Dataset if spans is None else partial(WindowDataset, spans=spans))(
        tuple(features),
        np.column_stack([np.zeros((len(sheet), 0)), *features.values()])[:, None],
        label_columns({"path": paths} | {name: cells for name, cells in sheet.columns.items() if name not in numbers}),
        LeftOut(tuple(failures), int((~labelled).sum()), (*remarks, *sheet.remarks)),
    )
    usable = labelled & np.array([not error for error in errors], dtype=bool)
    if windows and sheet.find("note_count"):
        usable &= sheet.numbers("note_count") != 0
    return (dataset.with_features(names) if names else dataset).take(usable)


def _has_role(name: str) -> bool:
    return column_key(name) in map(column_key, ROLES)


def _features(
    sheet: Sheet, candidates: list[str], wanted: set[str], *, trusted: bool, by_order: bool
) -> tuple[dict[str, Array], list[str]]:
    """The values of the wanted columns, and remarks on all other candidates. A model's own features are `trusted`."""
    numbering = [name for name in candidates if name in wanted and not trusted and _IDENTIFIER.fullmatch(name)]
    parsed = {name: sheet.numbers(name) for name in candidates if name in wanted and name not in numbering}
    numeric = {name: values for name, values in parsed.items() if values is not None}
    _refuse_misnamed_manifest(sheet, numeric)
    numbering += [name for name in numeric if not trusted and _numbers_the_rows(name, numeric[name], by_order=by_order)]
    unused, known = [name for name in candidates if name not in wanted], catalogue()
    passed_over = {
        "Columns of text, which are no features": [name for name in parsed if name not in numeric],
        "Columns that only number the rows, which are no features": numbering,
        "Columns that say what a row is, which are no features": [
            n for n in unused if _has_role(n) and sheet.has_numbers(n)
        ],
        f"Columns beside Stilo's features, not used unless --set is {EVERY_COLUMN}": [
            name for name in unused if name not in known and not _has_role(name)
        ],
    }
    remarks = [f"{remark}: {', '.join(found)}." for remark, found in passed_over.items() if found]
    if spare := [name for name in unused if name in known]:
        remarks.append(f"Features of the table outside the set, not used: {len(spare)} ({first_few(spare, 3)}).")
    return {name: values for name, values in numeric.items() if name not in numbering}, remarks


def _usual(columns: list[str], default: str) -> Sequence[str]:
    """The default set; else Stilo's features if the table has many; else every column.

    Beside Stilo's features, other numbers are mostly labels that came along from a manifest, such as a year.
    """
    with suppress(UsageError):
        return select(default, among=columns)
    known = catalogue().keys()
    return [name for name in columns if name in known] if len(known & columns) >= _MANY else columns


def _numbers_the_rows(name: str, values: Array, *, by_order: bool) -> bool:
    """By its name, or `by_order` of its values. In a table sorted by label, it would give the label away."""
    known = values[~np.isnan(values)]
    if name in DECLARED or len(known) < 2 or (known != np.rint(known)).any():
        return False
    distinct, steps = np.unique(known), np.diff(known)
    if len(distinct) == len(known) and _COUNTER.fullmatch(column_key(name)):
        return True
    counting = len(distinct) == len(known) and np.ptp(np.diff(distinct)) == 0
    in_order = (steps >= 0).all() or (steps <= 0).all()
    return bool(by_order and len(distinct) >= _TELLING_RUN and (counting or in_order))


def file_column(sheet: Sheet) -> str | None:
    return sheet.find("path") or next(iter(music_columns(sheet)), None)


def music_columns(sheet: Sheet) -> list[str]:
    """Those in which most cells name a score or a MIDI file."""
    endings = tuple(EXTENSIONS)
    return [
        name
        for name, cells in sheet.columns.items()
        if 2 * sum(cell.lower().endswith(endings) for cell in cells[:100]) > len(cells[:100])
    ]


def _refuse_misnamed_manifest(sheet: Sheet, features: Collection[str]) -> None:
    """A list of files with a year or two beside them must not pass for a table of features."""
    if len(features) < _MANY and not sheet.find("path"):
        for name in music_columns(sheet):
            otherwise = f", or remove it to learn from {', '.join(features)} alone" * bool(features)
            raise ReadError(
                f"{sheet.source}: the column {name!r} lists music; name it path to have that read{otherwise}"
            )

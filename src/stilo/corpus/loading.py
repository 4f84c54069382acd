"""A dataset from a manifest, a folder with a subfolder per label, or a table."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from stilo import sources
from stilo.batch import Batch
from stilo.batch.jobs import Augmentation, Features, Hearing, WindowFeatures, window_job
from stilo.corpus import columns, copies
from stilo.corpus.dataset import Dataset, LeftOut, WindowDataset, label_columns
from stilo.descriptors import BUILT_IN, SETS, catalogue
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import Selection, select, terms_of
from stilo.errors import ReadError, UsageError, no_such
from stilo.performance.windows import Windowing
from stilo.piece import CATALOGUE_RECORDS
from stilo.sources.entry import Entry
from stilo.tables import is_table, read_table
from stilo.tables.sheets import Sheet, column_key
from stilo.versions import analysis_version

_NO_LABEL = ("NA", "N/A", "n/a", "#N/A", "?")
_UNLABELLED = ["path", "error"]
"""What a table of features has beside them, if it was made from plain files."""
_AS_MEASURED = "A table keeps its values: ficta is left out of it only if it was measured so."


def load_dataset(
    data: Any,
    targets: Sequence[str],
    *,
    names: Sequence[str] | None = None,
    feature_set: Selection | None = None,
    default_set: str = "portable",
    labels: Sequence[str] = (),
    augmentation: Augmentation | None = None,
    windowing: Windowing | None = None,
    find_copies: bool = False,
    turns: bool = False,
    learning: bool = True,
    ficta: bool = True,
    batch: Batch = Batch(),
) -> Dataset:
    """The rows that have a label for any of the `targets`.

    The features are exactly `names`, or those of a `feature_set`; else those of the `default_set`, or whatever a table
    without them has. `labels` names further columns that must be there and are no features, such as the one to group
    by. With a `windowing`, each row is a window in which something is played. Data that is to be split needs
    `find_copies`, which tells from the notes which files hold the same piece. Without `learning`, the columns are
    only to be described. With `turns`, pieces that are read have their turns of phrase too, and no variants.
    """
    names = names or (select(windowing.feature_set, windows=True) if windowing else None)
    if windowing and not ficta:
        raise UsageError("ficta can be left out of whole pieces only, not of windows")
    remarks: tuple[str, ...] = ()
    if sources.is_folder(data):
        if not (found := sources.collect(data, targets))[0].labels:
            raise ReadError(found[0].error)
    else:
        sheet = _with_blanks(_sheet(data, (*targets, *labels)), targets)
        own = any(map(sheet.find, set(names or ()) - catalogue().keys()))
        if own or columns.EVERY_COLUMN in terms_of(feature_set or ()) or not columns.is_manifest(sheet):
            table = columns.from_table(sheet, targets, labels, names, feature_set, default_set, learning=learning)
            table = _checked(replace(table, windowing=windowing, ficta=ficta), targets)
            table = table if ficta else table.remarking(_AS_MEASURED)
            return _with_copies_of_table(table, sheet, batch) if find_copies and columns.file_column(sheet) else table
        found, remarks = sources.in_manifest(sheet), _manifest_remarks(sheet, (*targets, *labels), advise=not names)

    keys = [key for key in found[0].labels if column_key(key) in map(column_key, targets)]
    labelled = [entry for entry in found if any(entry.labels[key] for key in keys)]
    names = names or select(feature_set or default_set, default=default_set)
    # The study's features go by spelling and note values, which variants do not keep.
    augmentation = augmentation if SETS["frederico"].keys().isdisjoint(names) else None
    whole = Hearing if turns else Features
    job = window_job(windowing, names) if windowing else whole(Extractor(names), augmentation, ficta)
    dataset = measure(labelled, job, batch)
    left_out = LeftOut(dataset.left_out.failures, len(found) - len(labelled), remarks)
    dataset = _checked(replace(dataset, left_out=left_out), targets)
    return replace(dataset, copies=copies.of_one_work(dataset.entries, batch)) if find_copies else dataset


def measure(entries: Sequence[Entry], job: Features | WindowFeatures, batch: Batch) -> Dataset:
    """A row for each piece that can be read, or for each of its windows in which something is played."""
    results, names = list(zip(entries, batch.compute(entries, job), strict=True)), job.extractor.names
    failures = tuple((entry.path, error) for entry, (_, error) in results if error)
    rows = [(entry, values) for entry, (values, error) in results if not error]
    kind: Callable[..., Dataset]
    if isinstance(job, WindowFeatures):
        rows = [(entry, window[None]) for entry, values in rows for window in values if window[2]]
        spans = np.array([window[0, :2] + entry.span[0] for entry, window in rows])
        kind = partial(WindowDataset, spans=spans, windowing=job.windowing)
    else:
        kind = partial(Dataset, ficta=job.ficta)
    if isinstance(job, Hearing):
        kind = partial(kind, turns=np.fromiter((job.heard(values).turns for _, values in rows), object)[:, None])
        rows = [(entry, job.heard(values).table) for entry, values in rows]
    keys, read = dict.fromkeys(key for entry in entries for key in entry.labels), [entry for entry, _ in rows]
    text = {"path": [entry.path for entry in read]} | {
        key: [entry.labels.get(key, "") for entry in read] for key in keys
    }
    values = np.array([values[:, -len(names) :] for _, values in rows])
    return kind(names, values, label_columns(text), LeftOut(failures), analysis_version(), entries=tuple(read))


def _sheet(data: Any, wanted: Sequence[str]) -> Sheet:
    if sources.is_path(data) and not is_table(Path(data)):
        problem = "not a folder or a table; save a spreadsheet as CSV"
        raise ReadError(f"{os.fspath(data)}: {problem if Path(data).exists() else 'No such file or directory'}")
    sheet = read_table(data)
    for name in wanted:
        if sheet.find(name) is None:
            others = [column for column in sheet.columns if column not in BUILT_IN]
            advice = f". To label a folder's pieces by subfolder, measure them with --target {name}"
            raise UsageError(f"{sheet.source}: {no_such('column', name, others)}{advice * (others == _UNLABELLED)}")
    return sheet


def _with_blanks(sheet: Sheet, targets: Sequence[str]) -> Sheet:
    """R, Weka and spreadsheets each have a sign for an empty label."""
    blanked = {
        str(sheet.find(name)): ["" if cell in _NO_LABEL else cell for cell in sheet.column(name)] for name in targets
    }
    return replace(sheet, columns=sheet.columns | blanked)


def _manifest_remarks(sheet: Sheet, used: Sequence[str], *, advise: bool) -> tuple[str, ...]:
    roles = set(map(column_key, (*used, *columns.ROLES, *CATALOGUE_RECORDS)))
    if not (unused := [name for name in sheet.columns if column_key(name) not in roles]):
        return sheet.remarks
    remark = f"The pieces of the manifest were measured, and nothing is learned from its columns: {', '.join(unused)}."
    advice = f" To learn from its numbers instead, give --set {columns.EVERY_COLUMN}."
    return remark + advice * (advise and any(map(sheet.has_numbers, unused))), *sheet.remarks


def _with_copies_of_table(table: Dataset, sheet: Sheet, batch: Batch) -> Dataset:
    """A table has the paths as they were given: from the working folder of that day, which may be the table's."""
    found: dict[str, Entry] = {}
    for path in dict.fromkeys(table.column("path").tolist()):
        options = (sources.entry_at(sources.locate(folder, path)) for folder in (Path(sheet.source).parent, Path()))
        found[path] = next((entry for entry in options if os.path.isfile(entry.file)), Entry(path, error="absent"))  # noqa: PTH113
    if absent := sum(bool(entry.error) for entry in found.values()):
        remark = f"Files of the table that are not at hand, so that only a work column can join their copies: {absent}."
        table = table.remarking(remark)
    entries = [found[path] for path in table.column("path").tolist()]
    return replace(table, copies=copies.of_one_work(entries, batch))


def _checked(dataset: Dataset, targets: Sequence[str]) -> Dataset:
    if not len(dataset):
        failures = dataset.left_out.failures
        cause = failures[0][1] if failures else f"{' and '.join(targets)} is empty in every row"
        raise ReadError(f"there is nothing to learn from: {cause}")
    return dataset

"""Tables of features, with a row per piece or per window."""

from collections.abc import Iterator
from typing import Any

from stilo.batch import Batch
from stilo.batch.jobs import Features, window_job
from stilo.descriptors import catalogue
from stilo.descriptors.declaration import Feature
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import Selection, select
from stilo.performance.windows import Windowing
from stilo.rows import DataFrame, Row, Table, frame
from stilo.sources import collect
from stilo.sources.entry import Entry


def feature_list(feature_set: Selection = "all", *, windows: bool = False) -> DataFrame:
    """The name, category, unit and description of each feature in a set, of whole pieces or of windows."""
    names, known = select(feature_set, windows=windows or feature_set in ("buzzanca", "rich")), catalogue()
    return frame((known[name]._asdict() for name in names), Feature._fields)


def _labelled(entries: list[Entry]) -> tuple[Iterator[Row], list[str]]:
    """Each entry's labels from its manifest, and their columns. They come along, so that a table can be trained on."""
    taken = {*catalogue(), "start", "end", "error"}
    columns = {label: f"label_{label}" if label in taken else label for entry in entries for label in entry.labels}
    rows = ({columns[label]: value for label, value in entry.labels.items()} for entry in entries)
    return rows, list(columns.values())


def feature_table(entries: list[Entry], feature_set: Selection, batch: Batch) -> Table:
    names, (labels, columns) = select(feature_set), _labelled(entries)
    results = batch.compute(entries, Features(Extractor(names)))
    rows = (
        {"path": entry.path, "error": error or None} | given | dict(zip(names, values.ravel().tolist(), strict=False))
        for entry, given, (values, error) in zip(entries, labels, results, strict=True)
    )
    return rows, ["path", *names, *columns, "error"]


def features(
    sources: Any, feature_set: Selection = "all", *, target: str | None = None, batch: Batch = Batch()
) -> DataFrame:
    """A row per piece. A file that cannot be read has its `error` filled and no values.

    A manifest's labels come along. For a folder, `target` names a column for each piece's subfolder.
    """
    return frame(*feature_table(collect(sources, [target] if target else []), feature_set, batch))


def window_table(entries: list[Entry], windowing: Windowing, batch: Batch) -> Table:
    """Times count from the start of the file, even in an excerpt."""
    (labels, columns), job = _labelled(entries), window_job(windowing)
    measured = ("start", "end", *job.extractor.names)

    def rows() -> Iterator[Row]:
        for entry, given, (values, error) in zip(entries, labels, batch.compute(entries, job), strict=True):
            if error:
                yield {"path": entry.path, "error": error} | given
            for start, end, _, *features in values.tolist():
                times = round(start + entry.span[0], 6), round(end + entry.span[0], 6)
                yield {"path": entry.path} | given | dict(zip(measured, (*times, *features), strict=True))

    return rows(), ["path", "start", *job.extractor.names, "end", *columns, "error"]


def windows(
    sources: Any, windowing: Windowing = Windowing(), *, target: str | None = None, batch: Batch = Batch()
) -> DataFrame:
    """A row per window: by default the study's 5-second windows of the melody, with its 11 features."""
    return frame(*window_table(collect(sources, [target] if target else []), windowing, batch))

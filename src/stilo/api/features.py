"""Tables of features, with a row per piece or per window."""

from collections.abc import Iterator
from typing import Any

from stilo.batch import Batch
from stilo.batch.jobs import Features, window_job
from stilo.descriptors import catalogue
from stilo.descriptors.declaration import Feature
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import Selection, select, terms_of
from stilo.performance.windows import Windowing
from stilo.rows import DataFrame, Row, Table, frame
from stilo.sources import collect
from stilo.sources.entry import Entry


def feature_list(feature_set: Selection = "all", *, windows: bool = False) -> DataFrame:
    """List features with their units and meanings.

    Args:
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default all, with any that you have declared.
        windows: Whether to choose among the features of windows, not those of whole pieces. `buzzanca` or `rich`, given
            alone, implies it.

    Returns:
        A DataFrame with a row per feature: `name`, `category`, `unit` and `description`.

    Raises:
        UsageError: A term of `feature_set` matches nothing, or no feature is left.

    Example:
        >>> len(stilo.feature_list("frederico"))
        64
        >>> stilo.feature_list(["key_*", "-key_sd"], windows=True).name[0]
        'key_mean'
    """
    windows = windows or not {"buzzanca", "rich"}.isdisjoint(terms_of(feature_set))
    names, known = select(feature_set, windows=windows), catalogue()
    return frame((known[name]._asdict() for name in names), Feature._fields)


def _labelled(entries: list[Entry]) -> tuple[Iterator[Row], list[str]]:
    """Each entry's labels from its manifest, and their columns. They come along, so that a table can be trained on."""
    taken = {*catalogue(), "start", "end", "error"}
    columns = {label: f"label_{label}" if label in taken else label for entry in entries for label in entry.labels}
    rows = ({columns[label]: value for label, value in entry.labels.items()} for entry in entries)
    return rows, list(columns.values())


def feature_table(entries: list[Entry], feature_set: Selection, batch: Batch, *, ficta: bool = True) -> Table:
    names, (labels, columns) = select(feature_set), _labelled(entries)
    results = batch.compute(entries, Features(Extractor(names), ficta=ficta))
    rows = (
        {"path": entry.path, "error": error or None} | given | dict(zip(names, values.ravel().tolist(), strict=False))
        for entry, given, (values, error) in zip(entries, labels, results, strict=True)
    )
    return rows, ["path", *names, *columns, "error"]


def features(
    sources: Any,
    feature_set: Selection = "all",
    *,
    target: str | None = None,
    ficta: bool = True,
    batch: Batch = Batch(),
) -> DataFrame:
    """Measure the features of each piece.

    With labels, the table can stand in for the pieces in `train`, `evaluate` and `rank`.

    Args:
        sources: A piece as for `read`, a folder, a zip archive, a manifest (a path or a DataFrame), or a list of these.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default all, with any that you have declared.
        target: For a folder, the name of a column that gets each piece's subfolder as its label. A column `work` comes
            with it, which tells the files of one work.
        ficta: Whether to hear the accidentals that an editor has added.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per piece: `path`, a column per feature, any labels from a manifest or `target`, and
        `error`. A value that cannot be computed is NaN. A file that cannot be read has its `error` and no values.

    Raises:
        UsageError: A term of `feature_set` matches nothing, or no feature is left.

    Example:
        >>> table = stilo.features("tunes", "frederico", target="style")
        >>> table.shape  # 64 features, with path, work, style and error
        (16, 68)
    """
    return frame(*feature_table(collect(sources, [target] if target else []), feature_set, batch, ficta=ficta))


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
    """Measure the playing in short windows of each piece.

    A score is played at its metronome marks and dynamics. A note belongs to the windows in which it starts.

    Args:
        sources: A piece as for `read`, a folder, a zip archive, a manifest (a path or a DataFrame), or a list of these.
        windowing: How to cut and what to measure. By default the windows and the 11 features of Buzzanca et al., with
            any features of windows that you have declared.
        target: For a folder, the name of a column that gets each piece's subfolder as its label. A column `work` comes
            with it, which tells the files of one work.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per window: `path`, `start`, a column per feature, `end`, any labels from a manifest or
        `target`, and `error`. Times are seconds from the start of the file. A file that cannot be read has one row,
        with its `error`.

    Raises:
        UsageError: A term of the windowing's `feature_set` matches nothing, or no feature is left.

    Example:
        >>> stilo.windows("examples/bach-prelude.mid")[["start", "end", "note_count", "key_mean"]].head(1)
           start  end  note_count  key_mean
        0    0.0  5.0        25.0      69.2
    """
    return frame(*window_table(collect(sources, [target] if target else []), windowing, batch))

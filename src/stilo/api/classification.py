"""What a model says of a piece: its labels, the reasons, and the label as the piece goes on."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from stilo.analysis import Analysis
from stilo.batch import Batch
from stilo.errors import ReadError, UsageError
from stilo.listings.notes import bar_numbers
from stilo.model import Model, explanation
from stilo.model import timeline as timelines
from stilo.model.answers import Classification
from stilo.model.storage import for_music
from stilo.rows import DataFrame, Table, frame
from stilo.sources import collect, is_single, single
from stilo.sources.entry import Entry, reading

_AT_A_TIME = 32
"""Pieces that the model judges together, which is several times faster than one by one."""


def classifications(entries: list[Entry], model: Model, batch: Batch) -> Iterator[Classification]:
    results = zip(entries, batch.compute(entries, model.job), strict=True)
    threads = ThreadpoolController()
    while chunk := list(islice(results, _AT_A_TIME)):
        paths = [entry.path for entry, (_, error) in chunk if not error]
        # Between chunks, the threads of BLAS would spin on a core that a worker needs.
        with threads.limit(limits=1):
            verdicts = iter(model.judge([model.job.table(values) for _, (values, error) in chunk if not error], paths))
        yield from (
            Classification(entry.path, {}, error=error) if error else next(verdicts) for entry, (_, error) in chunk
        )


def classify(sources: Any, model: Any = None, *, batch: Batch = Batch()) -> Any:
    """Label music with the built-in model, or with a model or model file of your own.

    One piece gives a `Classification`, or raises `ReadError`. A folder, manifest, list or file of several tunes
    gives a DataFrame with a row per piece, in which a file that cannot be read has its `error` filled.
    """
    model, entries = for_music(model), collect(sources)
    results = classifications(entries, model, batch)
    if not is_single(sources) or len(entries) > 1:
        return frame((result.row() for result in results), model.columns)
    if (result := next(results)).error:
        raise ReadError(result.error)
    return result


def explain(
    source: Any, model: Any = None, *, target: str | None = None, against: str | None = None, top: int = 6
) -> explanation.Explanation:
    """Why the model gives this label, rather than the runner-up or the label `against`."""
    model, entry = for_music(model), single(source)
    if model.windowing:
        raise UsageError("this model learned from windows, and explain takes a model of whole pieces; try timeline")
    with reading(entry) as piece:
        (row,) = model.job.extractor(Analysis(piece))
    return explanation.explain(model, row, entry.path, target=target, against=against, top=top)


def timeline_table(source: Any, model: Any, target: str | None) -> Table:
    model, entry = for_music(model), single(source)
    with reading(entry) as piece:
        rows = timelines.timeline(piece, model, model.target(target))
    bars = bar_numbers(piece, piece.ticks(np.array([row["start"] for row in rows])))
    return [row | {"bar": bar} for row, bar in zip(rows, bars, strict=True)], ("start", "end", "bar", "label", "p")


def timeline(source: Any, model: Any = None, *, target: str | None = None) -> DataFrame:
    """The label as the piece goes on, smoothed: a row for each stretch."""
    return frame(*timeline_table(source, model, target))

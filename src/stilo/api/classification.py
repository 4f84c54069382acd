"""What a model says of a piece: its labels, the reasons, and the label as the piece goes on."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from stilo.analysis import Analysis
from stilo.batch import Batch
from stilo.errors import ReadError, UsageError
from stilo.listings import bar_numbers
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
            verdicts = iter(model.classify([values for _, (values, error) in chunk if not error], paths))
        yield from (
            Classification(entry.path, {}, error=error) if error else next(verdicts) for entry, (_, error) in chunk
        )


def classify(sources: Any, model: Any = None, *, recognise: bool = True, batch: Batch = Batch()) -> Any:
    """Label music with the built-in model, or with a model of your own.

    Args:
        sources: A piece as for `read`, a folder, a zip archive, a manifest (a path or a DataFrame), or a list of these.
        model: A `Model` or a model file. By default the built-in model.
        recognise: Whether the built-in model names the pieces that it knows, and gives their known labels.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        For one piece, a `Classification`. For a folder, archive, manifest, list or file of several tunes, a DataFrame
        with a row per piece: `path`; each target's label and probability, such as `genre` and `genre_p`; `unfamiliar`;
        and `error`, which is filled for a file that cannot be read. The built-in model also gives `genre_likely`, such
        as "mass or motet"; `recognised`, the name of a piece that it knows; and `known`, the targets whose labels come
        from that piece. All other answers are judged by style.

    Raises:
        ReadError: The model, or a piece that was given alone, cannot be read.
        UsageError: The model needs a feature that is not declared.

    Example:
        >>> stilo.classify("examples/victimae-paschali.krn").genre
        'chant'
        >>> stilo.classify("examples").loc[0, ["composer", "scoring", "known"]].tolist()
        ['Bach', 'keyboard', 'genre period composer']
    """
    model, entries = for_music(model, recognise=recognise), collect(sources)
    results = classifications(entries, model, batch)
    if not is_single(sources) or len(entries) > 1:
        return frame((result.row() for result in results), model.columns)
    if (result := next(results)).error:
        raise ReadError(result.error)
    return result


def explain(
    source: Any, model: Any = None, *, target: str | None = None, against: str | None = None, top: int = 6
) -> explanation.Explanation:
    """Say why a model gives a piece its label, rather than another.

    The reasons are what moved the model, which need not be what defines the label. The label is always judged by style,
    even where the piece is recognised.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.
        model: A `Model` or a model file. By default the built-in model. It must have learned from whole pieces.
        target: Which of the model's answers to explain. By default its first, which for Stilo's own is the genre.
        against: The label to compare with. By default the runner-up.
        top: The most reasons to give. Objections get a third as many.

    Returns:
        An `Explanation`, which prints as sentences. It has the `label` and the `runner_up`; `reasons` and `objections`,
        each a feature with its value, its weight and its usual range under both labels; the weights added up in
        `categories`; the kinds of `turns` of phrase that speak for a period or composer; and the most `similar`
        training pieces. Its `record()` is the same as plain data.

    Raises:
        ReadError: The piece or the model cannot be read.
        UsageError: The model learned from windows, `target` or `against` is unknown, or `against` is the answer itself.

    Example:
        >>> stilo.explain("examples/victimae-paschali.krn", against="mazurka", top=3)
        chant rather than mazurka, by style:
        - ...
    """
    model, entry = for_music(model), single(source)
    if model.windowing:
        raise UsageError("this model learned from windows, and explain takes a model of whole pieces; try timeline")
    with reading(entry) as piece:
        Analysis(piece)  # It refuses drums alone, in which there is nothing to explain.
        heard = model.job.heard(model.job(piece))
    (result,) = model.by_style([heard], [entry.path])
    why = explanation.explain(model, heard, result, target=target, against=against, top=top)
    return replace(why, recognised=model.with_knowledge(result, heard).recognised or "")


def timeline_table(source: Any, model: Any, target: str | None) -> Table:
    model, entry = for_music(model), single(source)
    with reading(entry) as piece:
        rows = timelines.timeline(piece, model, model.target(target))
    bars = bar_numbers(piece, piece.ticks(np.array([row["start"] for row in rows])))
    return [row | {"bar": bar} for row, bar in zip(rows, bars, strict=True)], ("start", "end", "bar", "label", "p")


def timeline(source: Any, model: Any = None, *, target: str | None = None) -> DataFrame:
    """Follow the label as a piece goes on, by style alone.

    The label changes only where the evidence outweighs a cost for changing. A model of windows hears its windows, and a
    model of whole pieces hears 120 attacks at a time.

    Args:
        source: A path, the bytes of a file, a `Piece`, or a music21 or partitura score.
        model: A `Model` or a model file. By default the built-in model.
        target: Which of the model's answers to follow. By default its first.

    Returns:
        A DataFrame with a row for each stretch: `start` and `end` in seconds, the `bar` in which it starts, its
        `label`, and `p`, the label's mean probability there.

    Raises:
        ReadError: The piece or the model cannot be read.
        UsageError: The model has no such target.

    Example:
        >>> stretches = stilo.timeline("examples/victimae-paschali.krn")
        >>> stretches[["start", "label"]].values.tolist()
        [[0.0, 'chant']]
    """
    return frame(*timeline_table(source, model, target))

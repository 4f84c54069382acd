"""Repeating the studies. Each writes `report.html` and `results.json` into a folder, and returns the results."""

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from stilo.batch import Batch
from stilo.corpus.dataset import WindowDataset
from stilo.corpus.loading import load_dataset
from stilo.descriptors.selection import select
from stilo.errors import UsageError
from stilo.experiments import buzzanca, frederico
from stilo.experiments.checkpoints import Checkpoints
from stilo.files import is_path, make_folder, protect, replacing
from stilo.pages.studies import buzzanca as buzzanca_report
from stilo.pages.studies import frederico as frederico_report
from stilo.performance.windows import Windowing
from stilo.rows import Row, plain


def _folder(output: str | os.PathLike[str], data: Any) -> Path:
    folder = make_folder(Path(output))
    protect(folder / "results.json", [data] if is_path(data) else [])
    return folder


def _write(folder: Path, found: Row, page: Callable[[Row], str]) -> Row:
    results = plain(found)
    for name, text in (("results.json", json.dumps(results, indent=1)), ("report.html", page(results))):
        with replacing(folder / name) as stream:
            stream.write(text.encode())
    return results


def reproduce_frederico(
    data: Any,
    output: str | os.PathLike[str],
    *,
    target: str = "genre",
    full: bool = False,
    seed: int = 0,
    batch: Batch = Batch(),
) -> Row:
    """Repeat the experiments of Frederico's thesis on labelled scores.

    Even the shortened run takes minutes on the set `thesis`. Finished folds are kept in the folder until the end, so a
    run that was interrupted goes on where it stopped.

    Args:
        data: A manifest (a path or a DataFrame), a folder with a subfolder per genre, or a table of the study's
            features.
        output: The folder that gets `report.html` and `results.json`.
        target: The column that has the genres.
        full: Whether to follow the whole protocol, rather than a shortened one.
        seed: Fixes everything that is random.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        The contents of `results.json`: among others the `ungrouped` results, by the study's protocol; the `grouped`
        ones, with each work on one side; the figures `printed` in the thesis; what was `shortened`; and `failures`.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: There is no such column, or there are fewer than two genres.

    Example:
        After `stilo.fetch_corpus(sets="thesis")`:

        >>> results = stilo.reproduce_frederico("stilo-data/corpus/thesis.csv", "frederico")  # doctest: +SKIP
    """
    folder, effort = _folder(output, data), frederico.FULL if full else frederico.SHORT
    dataset = load_dataset(data, [target], names=select("frederico"), find_copies=True, batch=batch)
    with Checkpoints(folder / ".progress") as checkpoints:
        return _write(
            folder, frederico.reproduce(dataset, target, effort, seed, batch, checkpoints), frederico_report.page
        )


def reproduce_buzzanca(
    data: Any, output: str | os.PathLike[str], *, target: str = "style", seed: int = 0, batch: Batch = Batch()
) -> Row:
    """Repeat the experiment of Buzzanca et al. on labelled recordings.

    Args:
        data: A manifest (a path or a DataFrame), or a folder with a subfolder per style. A `primary` column marks the
            recording of each style to train on; without it, that is the first.
        output: The folder that gets `report.html` and `results.json`.
        target: The column that has the styles.
        seed: Fixes everything that is random.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        The contents of `results.json`: among others the `styles`, the accuracies under each protocol, those `beyond`
        the study's features and learners, the figures `printed` in the study, and `failures`.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: There is no such column, `data` is a table of features, or there are too many styles to test every
            subset of them.

    Example:
        After `stilo.fetch_corpus(sets="styles7")`:

        >>> results = stilo.reproduce_buzzanca("stilo-data/styles7/manifest.csv", "buzzanca")  # doctest: +SKIP
    """
    folder = _folder(output, data)
    by_clock, by_phrase = (
        load_dataset(data, [target], windowing=Windowing("rich", phrases=cut), batch=batch) for cut in (False, True)
    )
    if not (isinstance(by_clock, WindowDataset) and isinstance(by_phrase, WindowDataset)):
        raise UsageError("this study needs the recordings, not a table")
    return _write(folder, buzzanca.reproduce(by_clock, by_phrase, target, seed, batch), buzzanca_report.page)

"""Claims that are fit for a paper: who wrote a work, and how labels differ. This needs the `lab` extra."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stilo import sources
from stilo.batch import Batch
from stilo.batch.jobs import Features
from stilo.corpus import works
from stilo.corpus.dataset import Dataset, WindowDataset
from stilo.corpus.loading import load_dataset, measure
from stilo.descriptors import catalogue
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import Selection
from stilo.errors import ReadError, UsageError, first_few
from stilo.experiments import attribution
from stilo.experiments import contrast as contrasts
from stilo.experiments.attribution.reasons import Passages
from stilo.experiments.confounds import circumstances, confounds
from stilo.experiments.evaluation import labels_of
from stilo.learning import splits
from stilo.learning.background import background_for
from stilo.piece import Array
from stilo.rows import DataFrame, frame

_OF_THE_NOTES = "portable,plugins,-scoring"
"""The features of scoring tell which instruments a file names, and so who encoded it."""
_MOVED = 0.2
"""Standard deviations by which ficta may move a feature, for the background's values of it to serve without."""


def _known(data: Any, target: str, feature_set: Selection | None, batch: Batch, **options: Any) -> Dataset:
    """With its works joined by their headers too, unless the user has named them."""
    dataset = load_dataset(
        data, [target], feature_set=feature_set, default_set=_OF_THE_NOTES, find_copies=True, batch=batch, **options
    )
    if not dataset.entries or (dataset.has("work") and not sources.is_folder(data)):
        return dataset
    return replace(dataset, copies=works.works_of(dataset.entries, works.headers_of(dataset.entries, batch), batch))


def contrast(
    data: Any,
    target: str,
    *,
    within: str | None = None,
    feature_set: Selection | None = None,
    ficta: bool = True,
    batch: Batch = Batch(),
) -> DataFrame:
    """Test how each feature differs between the labels, with works as the unit.

    A work's value is the mean of its files. The test is Mann and Whitney's for two labels, Kruskal and Wallis's for
    more, and van Elteren's with `within`.

    Args:
        data: A folder with a subfolder per label; or, as a file or a DataFrame, a manifest or a table of numbers with a
            label column, such as that of `features`.
        target: The column of labels; for a folder, a name for them.
        within: A column to hold fixed, such as `genre`: only works with the same value in it are compared.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            By default those of `evaluate` without `scoring`, which tells who encoded a file.
        ficta: Whether to hear the accidentals that an editor has added.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per feature, clearest first: `feature`; the label that is `higher`; the `effect`, Cliff's
        delta of that label over the rest, with its 95% interval from `low` to `high`; `p`; `q`, which allows for the
        number of features by Benjamini and Hochberg's method; for each label its median, quartiles and number of works,
        as in `waltz_median`, `waltz_q1`, `waltz_q3` and `waltz_works`; and `description`. `attrs["left_out"]` lists
        what could not be used, and remarks on what else parts the labels. `plot` draws the first rows.

    Raises:
        ReadError: The data cannot be read, or has no usable labelled piece.
        UsageError: A column or feature is unknown, or there are not two labels with three works to compare.

    Example:
        >>> found = stilo.contrast("tunes", "style", feature_set="melody_up_min2,melody_up_maj3").set_index("feature")
        >>> print(*found.loc["melody_up_min2", ["higher", "effect", "jumpy_works"]])
        smooth 1.0 8
    """
    dataset = _known(data, target, feature_set, batch, labels=[within] if within else [], learning=False, ficta=ficta)
    strata = dataset.column(within) if within else np.full(len(dataset), "all")
    if unplaced := int((strata == "").sum()):
        dataset = dataset.remarking(f"Pieces left out for having no {within}: {unplaced}.")
    numbers, labels = splits.groups(dataset), labels_of(dataset, target)
    units = contrasts.Works.of(*(column[strata != ""] for column in (dataset.table, numbers, labels, strata)))
    if not (rows := contrasts.contrast(units, dataset.names) if len(units.label) else []):
        alike = f", and the same {within}" * bool(within)
        raise UsageError(f"there must be two labels of {target} with {contrasts.FEWEST_WORKS} works each{alike}")
    remarks = confounds(labels, circumstances(dataset), (target, within))
    if untested := len(dataset.names) - len(rows):
        remarks.append(f"Features that too few works have, and that are not tested: {untested}.")
    meanings = {name: feature.description for name, feature in catalogue().items()}
    described = (row | {"description": meanings.get(row["feature"])} for row in rows)
    table = frame(described, contrasts.columns(np.unique(units.label).tolist()))
    table.attrs |= {"left_out": dataset.remarking(*remarks).left_out, "works": contrasts.Sample(dataset.names, units)}
    return table


def _questioned(paths: Any, known: Dataset, batch: Batch) -> tuple[Dataset, Array]:
    """The files, each with the name of its `work`; and whether each known file is of one of those works."""
    given = paths if isinstance(paths, list | tuple) else [paths]
    dataset = measure(sources.collect(given), Features(Extractor(known.names), ficta=known.ficta), batch)
    if not len(dataset):
        raise ReadError(next((error for _, error in dataset.left_out.failures), "there is no questioned piece"))
    headers = works.headers_of(dataset.entries, batch)
    entries = works.by_subfolder(dataset.entries, headers, list(filter(sources.is_folder, given)))
    names = works.work_names(entries, headers, works.works_of(entries, headers, batch))
    measured = set(map(bytes, dataset.table.round(9)))
    shared = np.array([bytes(row) in measured for row in known.table.round(9)])
    if known.entries:
        both = works.works_of([*entries, *known.entries], headers + works.headers_of(known.entries, batch), batch)
        shared |= np.isin(both[len(entries) :], both[: len(entries)])
    elif known.has("work"):
        shared |= np.isin(known.column("work"), names)
    columns = {name: cells for name, cells in dataset.columns.items() if name.lower() != "work"}
    return replace(dataset, columns=columns | {"work": np.array(names)}), shared


def _unmoved_by_ficta(datasets: Sequence[Dataset], batch: Batch) -> list[str]:
    """The background was measured with its ficta, so that the want of any would pass for a trait of the candidate."""
    names, moves = datasets[0].names, []
    background = attribution.required(background_for(names))
    for dataset in (dataset for dataset in datasets if dataset.entries):
        edited = measure(dataset.entries, Features(Extractor(names)), batch)
        moves.append(background.style.inputs(edited.table) - background.style.inputs(dataset.table))
    moved = np.sqrt(np.mean(np.vstack(moves) ** 2, axis=0)) > _MOVED
    return [name for name, flag in zip(background.names, moved, strict=True) if not flag]


def attribute(
    data: Any,
    target: str,
    questioned: Any,
    *,
    feature_set: Selection | None = None,
    ficta: bool = True,
    batch: Batch = Batch(),
) -> DataFrame:
    """Say for each questioned work which candidate wrote it, or that none is shown to have, and how strongly.

    Each candidate is told from the others and from the most similar pieces of the wide repertoire, so one candidate is
    enough. A questioned work is left out of the data, if it is there.

    Args:
        data: The candidates' secure works, five or more each: a folder with a subfolder per label; or, as a file or a
            DataFrame, a manifest or a table from `features`. Works with the label `other` are by someone else.
        target: The column of labels; for a folder, a name for them.
        questioned: A piece as for `read`, a folder, a zip archive, a manifest, or a list of these. Files are joined
            into works as by `manifest`, and so are those in one subfolder, unless their headers name several works.
        feature_set: Sets, categories, names and patterns, as text or a list; a minus excludes: `"portable,-scoring"`.
            Only `portable` and `frederico` features count. By default the first without `scoring`.
        ficta: Whether to hear the accidentals that an editor has added.
        batch: How to run the work. By default on all cores, through the cache.

    Returns:
        A DataFrame with a row per `work`. `verdict` is a candidate or `other`, and `evidence` is `strong`, `moderate`
        or `inconclusive`. The rest is of the likeliest `candidate`. `strength` is the base-10 log of the likelihood
        ratio against a contemporary, and `strengths` has it for all. `false_rejection` is measured on so many
        `own_works`, and `false_acceptance` on so many `other_works`, `others_from` the data or the background.
        `movements`, `features_for`, `features_against`, `bars_for`, `bars_against` and `cautions` are lists.
        `attrs["left_out"]` lists what could not be used.

    Raises:
        ReadError: The data cannot be read, or none of the questioned files.
        UsageError: A column or feature is unknown, there are too few features, or no label has five works.

    Example:
        >>> verdicts = stilo.attribute("tunes", "style", ["tunes/smooth/smooth0.krn", "examples/bach-prelude.mid"])
        >>> verdicts.verdict.tolist()
        ['smooth', 'other']
    """
    known = _known(data, target, feature_set, batch, ficta=ficta)
    usable = attribution.required(None if isinstance(known, WindowDataset) else background_for(known.names)).names
    if unused := [name for name in known.names if name not in set(usable)]:
        known = known.remarking(f"Features that the background lacks, and that are not used: {first_few(unused, 5)}.")
    doubted, shared = _questioned(questioned, known := known.with_features(usable), batch)
    if not ficta:
        kept = _unmoved_by_ficta((known, doubted), batch)
        known = known.remarking(f"Features that ficta moves, and that are not used: {len(usable) - len(kept)}.")
        known, doubted = known.with_features(kept), doubted.with_features(kept)
    background = attribution.impostors_for(
        attribution.required(background_for(known.names)), np.vstack((known.table, doubted.table)), known.column(target)
    )
    numbers = splits.groups(known)
    if (shared := np.isin(numbers, numbers[shared])).any():
        known = known.remarking(f"Files of the data that are of questioned works, and so left out: {shared.sum()}.")
    found = batch.compute(doubted.entries, Passages(Extractor(known.names), ficta=ficta), "Reading passages")
    passages = {path: values for path, (values, _) in zip(doubted.column("path").tolist(), found, strict=True)}
    rows, remarks = attribution.attribute(known.take(~shared), target, numbers[~shared], doubted, passages, background)
    table, left_out = frame(rows, attribution.COLUMNS), known.remarking(*remarks).left_out
    table.attrs["left_out"] = left_out._replace(failures=left_out.failures + doubted.left_out.failures)
    return table

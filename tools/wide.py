"""The wide corpus, measured in one reading of each file. The cache keeps the results, so a run can be resumed."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from stilo.analysis import Analysis
from stilo.analysis.fingerprint import fingerprint
from stilo.analysis.passages import passages
from stilo.analysis.turns import turns
from stilo.batch.jobs import joined, parted
from stilo.cli.arguments import batch
from stilo.corpus.copies import same_piece
from stilo.corpus.dataset import Dataset, LeftOut
from stilo.descriptors.extraction import Extractor
from stilo.descriptors.selection import select
from stilo.learning.augmentation import Variants, recorded
from stilo.learning.repertoire import fit_repertoire
from stilo.model.predictor import OTHER
from stilo.model.recognition import Repertoire
from stilo.piece import Array, Piece
from stilo.sources.entry import Entry
from stilo.versions import analysis_version
from tools.catalogue import catalogue
from tools.forces import Forces, forces, scoring

FEATURES = select("portable,stated")
TARGETS = ("genre", "period", "composer", "scoring")
NOT_CLASSICAL, LONGEST_TITLE = "not-classical", 60
RECORDED = 1 + Variants.kinds.index(recorded)


class Measures(NamedTuple):
    values: Array
    """By variant and feature."""
    forces: Forces
    fingerprint: Array
    passages: Array
    turns: list[Array]
    """Of the piece, and of its recorded variant."""


@dataclass(frozen=True)
class Measuring:
    """A job for a batch."""

    extractor: Extractor = field(default_factory=lambda: Extractor(FEATURES))
    variants: Variants = field(default_factory=lambda: Variants(0))
    effort = 4

    def __call__(self, piece: Piece) -> Array:
        analysis = Analysis(piece)
        versions = [analysis, *map(Analysis, self.variants(analysis))]
        numbers = np.float32(self.extractor(*versions)), np.float32(forces(piece))
        prints = fingerprint(analysis).astype(np.uint32)
        return joined(*numbers, prints, passages(analysis), turns(analysis), turns(versions[RECORDED]))

    def unpack(self, row: Array) -> Measures:
        values, named, prints, known_by, *used = parted(row)
        table = values.view(np.float32).reshape(-1, len(FEATURES))
        return Measures(table, Forces(*named.view(np.float32).tolist()), prints, known_by, used)


def measured(manifest: Path) -> tuple[pd.DataFrame, LeftOut]:
    """The catalogue's rows that can be read, each with its `Measures`."""
    rows, job = catalogue(manifest), Measuring()
    entries = [Entry(str(manifest.parent / path)) for path in rows.path]
    results = list(batch(None, no_cache=False).compute(entries, job))
    failures = tuple((path, error) for path, (_, error) in zip(rows.path, results, strict=True) if error)
    rows = rows[[not error for _, error in results]].reset_index(drop=True)
    return rows.join(pd.DataFrame(job.unpack(values) for values, error in results if not error)), LeftOut(failures)


def dataset_of(rows: pd.DataFrame) -> Dataset:
    """A whole collection counts as one source, and a piece's title is its name without the composer.

    Anonymous chant, folk song and medieval music is by none of the listed composers. Other anonymous music may be.
    """
    traditional = (rows.composer == "") & (rows.genre.isin(["chant", "folk-song"]) | (rows.period == "medieval"))
    rows = rows.assign(
        composer=rows.composer.mask(traditional, OTHER),
        scoring=list(map(scoring, rows.forces, rows.genre, rows.kind)),
        source=rows.collection,
        title=rows.name.str.split(": ", n=1).str[-1].str[:LONGEST_TITLE],
    )
    columns = {name: rows[name].to_numpy(str) for name in ("path", "work", "source", "title", "kind", *TARGETS)}
    copies = same_piece(rows.fingerprint, lambda row: row, excerpts=True)
    used = np.fromiter((version for versions in rows.turns for version in versions), object).reshape(len(rows), -1)
    return Dataset(
        tuple(FEATURES), np.stack(rows["values"]), columns, analysis=analysis_version(), copies=copies, turns=used
    )


def classical(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.genre != NOT_CLASSICAL]


def repertoire(rows: pd.DataFrame) -> Repertoire:
    """Scoring is not among its labels, since a piece may be arranged."""
    rows = classical(rows)
    labels = {target: rows[target].to_numpy(str) for target in TARGETS if target != "scoring"}
    return fit_repertoire(list(rows.passages), rows.work.to_numpy(str), rows.name.to_numpy(str), labels)

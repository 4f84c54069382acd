"""Store the pieces that Stilo recognises: `python -m tools.build_repertoire MANIFEST`."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from stilo.analysis import Analysis
from stilo.analysis.passages import passages
from stilo.cli.arguments import batch
from stilo.descriptors.extraction import Extractor
from stilo.learning.repertoire import fit_repertoire
from stilo.model.recognition import Repertoire
from stilo.piece import Array, Piece
from stilo.sources.entry import Entry
from tools.catalogue import catalogue

TARGETS = ("genre", "period", "composer")
DESTINATION = Path(__file__).parents[1] / "src" / "stilo" / "repertoire.npz"


@dataclass(frozen=True)
class PassagesOf:
    """The job of a batch that needs no features."""

    extractor: Extractor = field(default_factory=lambda: Extractor(()))
    effort = 0.5

    def __call__(self, piece: Piece) -> Array:
        return passages(Analysis(piece))


def read_passages(paths: Iterable[Path], job: PassagesOf) -> list[Array]:
    """A file that cannot be read has none."""
    results = batch(None, no_cache=False).compute([Entry(str(path)) for path in paths], job)
    return [values.ravel().astype(np.uint32) for values, _ in results]


def corpus(manifest: Path) -> pd.DataFrame:
    """The catalogue's rows that can be read, each with its `passages`."""
    rows = catalogue(manifest)
    rows["passages"] = read_passages((manifest.parent / path for path in rows.path), PassagesOf())
    return rows[rows.passages.map(len) > 0]


def classical(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows.genre != "not-classical"]


def repertoire(rows: pd.DataFrame) -> Repertoire:
    rows = classical(rows)
    labels = {target: rows[target].to_numpy(str) for target in TARGETS}
    return fit_repertoire(list(rows.passages), rows.work.to_numpy(str), rows.name.to_numpy(str), labels)


if __name__ == "__main__":
    built = repertoire(corpus(Path(sys.argv[1])))
    built.save(DESTINATION)
    print(f"{len(built):,} pieces, {len(built.entries):,} passages: {DESTINATION.stat().st_size / 1e6:.1f} MB")

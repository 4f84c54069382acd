"""The works of the wide corpus, and keeping those that are held out away from training."""

import csv
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from multiprocessing import Pool
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import stilo
from stilo.analysis import Analysis
from stilo.analysis.fingerprint import fingerprint
from stilo.piece import Piece

HELD_OUT = 5
"""One work in so many."""
MODAL, TONAL = ("medieval", "renaissance"), ("baroque", "classical", "romantic")
_SHARED = 0.1
"""The share of its passages by which a piece is taken for a version of one that is held out."""


class Listed(NamedTuple):
    path: Path
    work: str
    period: str
    kind: str

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.work.encode()) % HELD_OUT == 0


def wide(unpacked: Path, *kinds: str) -> list[Listed]:
    """The classical files of these kinds."""
    with (unpacked / "wide" / "manifest.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["kind"] in kinds and row["genre"] != "not-classical"]
    return [Listed(unpacked / "wide" / row["path"], row["work"], row["period"], row["kind"]) for row in rows]


def _of_file(task: tuple[Callable[[Any, Piece], Any], Any]) -> tuple[Any, Any] | None:
    function, item = task
    try:
        piece = stilo.read(item.path)
    except stilo.ReadError:
        return None
    return (item, function(item, piece)) if len(piece) else None


def gathered(function: Callable[[Any, Piece], Any], items: Iterable[Any]) -> list[tuple[Any, Any]]:
    """Each item whose `path` can be read, with the function's result for it and its piece. On all cores."""
    with Pool() as pool:
        return list(filter(None, pool.imap(_of_file, [(function, item) for item in items], 8)))


def passages_of(piece: Piece) -> np.ndarray:
    return fingerprint(Analysis(replace(piece, notated=True)))


def apart(found: Sequence[tuple[Any, tuple[np.ndarray, Any]]], tested: Iterable[np.ndarray]) -> list[tuple[Any, Any]]:
    """Of items gathered with their passages and a result, those of works that share no music with the `tested`."""
    known = np.unique(np.concatenate(list(tested)))
    same = {
        item.work
        for item, (own, _) in found
        if len(own) and np.mean(known[np.searchsorted(known, own) % len(known)] == own) > _SHARED
    }
    return [(item, result) for item, (_, result) in found if item.work not in same]

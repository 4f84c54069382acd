"""ASAP's beats, downbeats and meters for performances and their scores."""

import csv
import zlib
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np

HELD_OUT = 5
"""One work in so many."""


class Beats(NamedTuple):
    seconds: np.ndarray
    downbeat: np.ndarray
    numerator: np.ndarray
    """Of the meter in force at each; 0 where none is known."""

    @property
    def prevailing(self) -> int:
        return Counter(self.numerator.tolist()).most_common(1)[0][0]


class Recording(NamedTuple):
    path: Path
    work: str

    @property
    def held_out(self) -> bool:
        return zlib.crc32(self.work.encode()) % HELD_OUT == 0

    @property
    def piece(self) -> str:
        """What its versions share. A work may have several pieces."""
        return self.path.stem.rpartition("-")[0]

    @property
    def performed(self) -> bool:
        return not self.path.stem.endswith("-score")

    def beats(self) -> Beats:
        rows = [line.split("\t") for line in self.path.with_suffix(".txt").read_text().splitlines()]
        marks = [[*mark.split(","), ""] for *_, mark in rows]
        numerators = np.array([int(mark[1].partition("/")[0] or 0) for mark in marks])
        stated = np.flatnonzero(numerators)
        in_force = stated[np.maximum(np.searchsorted(stated, np.arange(len(rows)), side="right") - 1, 0)]
        downbeat = np.array([mark[0] == "db" for mark in marks])
        return Beats(np.array([float(row[0]) for row in rows]), downbeat, numerators[in_force])


def recordings(unpacked: Path) -> list[Recording]:
    folder = unpacked / "truth" / "beats"
    with (folder / "manifest.csv").open(encoding="utf-8") as file:
        return [
            Recording(folder / row["path"], row["work"]) for row in csv.DictReader(file) if row["path"].endswith(".mid")
        ]

"""DCML's scores with their experts' keys, chords, cadences and phrases."""

import csv
import re
import zlib
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from stilo.analysis.readings import CADENCES
from stilo.piece import Piece
from stilo.pitch import fifths_of

HELD_OUT_CORPORA = ("c_schumann_lieder", "corelli", "handel_keyboard", "mozart_piano_sonatas", "rachmaninoff_piano")
HELD_OUT = 10
"""Of the other corpora, one work in so many."""
_DEGREES = ("i", "ii", "iii", "iv", "v", "vi", "vii")
_SCALES = {False: (0, 2, 4, -1, 1, 3, 5), True: (0, 2, -3, -1, 1, -4, -2)}
"""In fifths above the tonic, for major and minor."""


def _table(path: Path) -> pd.DataFrame:
    """With `onset` in quarter notes, through all endings."""
    table = pd.read_csv(path, sep="\t", dtype=str, keep_default_na=False)
    quarters = table.get("quarterbeats_all_endings", table.quarterbeats).replace("", None).fillna(table.quarterbeats)
    table = table[quarters != ""]
    return table.assign(onset=[float(Fraction(each)) for each in quarters[table.index]]).sort_values(
        "onset", kind="stable"
    )


def _tonic(global_key: str, local_key: str) -> int:
    """A local key is a numeral, perhaps of another numeral, in the global key."""
    fifths = fifths_of(global_key[0].upper(), global_key[1:].count("#") - global_key[1:].count("b"))
    minor = global_key[0].islower()
    for step in reversed(local_key.split("/")):
        signs, numeral = re.fullmatch(r"([#b]*)(\w+)", step).groups()
        fifths += _SCALES[minor][_DEGREES.index(numeral.lower())] + 7 * (signs.count("#") - signs.count("b"))
        minor = numeral.islower()
    return fifths


class Annotated(NamedTuple):
    path: Path
    work: str

    @property
    def corpus(self) -> str:
        return self.path.parent.name

    @property
    def held_out(self) -> bool:
        return self.corpus in HELD_OUT_CORPORA or zlib.crc32(self.work.encode()) % HELD_OUT == 0

    def labels(self) -> pd.DataFrame:
        return _table(self.path.with_suffix(".harmonies.tsv"))

    def notes(self) -> pd.DataFrame:
        table = _table(self.path.with_suffix(".notes.tsv"))
        struck = table.tied.isin(("", "1")) & (table.get("gracenote", "") == "")
        return table[struck].astype({"midi": int})

    def lines_up_with(self, piece: Piece) -> bool:
        """A few tables count an irregular bar otherwise than MuseScore does, which shifts all that follows."""
        notes = self.notes()
        listed = np.rint(notes.onset * piece.resolution) * 12 + notes.midi % 12
        return bool(np.isin(listed, piece.onset * 12 + piece.midi % 12).mean() > 0.95)


def chords(labels: pd.DataFrame, end: float) -> pd.DataFrame:
    """`onset`, `end`, the number of the `key`, and `root` and `bass` as pitch classes, beside the table's own columns.

    DCML roots a cadential six-four on the dominant, and `Chords` on the tonic whose notes it has: that is `other_root`.
    """
    rows = labels[(labels.root != "") & (labels.localkey != "")]
    tonic = np.array([_tonic(*keys) for keys in zip(rows.globalkey, rows.localkey, strict=True)], int)
    root, bass = (7 * (tonic + rows[column].astype(int)) % 12 for column in ("root", "bass_note"))
    cadential = (rows.numeral == "V") & (rows.figbass == "") & rows.changes.str.fullmatch("[#b]?64")
    return rows.assign(
        end=np.append(rows.onset[1:], max(end, rows.onset.max())),
        key=7 * tonic % 12 + 12 * rows.localkey_is_minor.isin(("1", "True")),
        root=root,
        bass=bass,
        other_root=(root + 5 * cadential) % 12,
    )


def cadence_types(cadences: pd.DataFrame) -> np.ndarray:
    """Indices into `CADENCES`. DCML may add a subtype after a full stop."""
    return np.array([CADENCES.index(name.partition(".")[0]) for name in cadences.cadence], int)


def annotated(unpacked: Path) -> list[Annotated]:
    folder = unpacked / "truth" / "dcml"
    with (folder / "manifest.csv").open(encoding="utf-8") as file:
        scores = [Annotated(folder / row["path"], row["work"]) for row in csv.DictReader(file)]
    return [s for s in scores if s.path.suffix == ".mscx" and s.path.with_suffix(".harmonies.tsv").exists()]

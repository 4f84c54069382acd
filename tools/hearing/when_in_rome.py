"""Another school's analyses: the keys and chord roots of When in Rome. They are only tested on."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import stilo
from stilo.piece import Piece


class Analysed(NamedTuple):
    path: Path
    key: str
    roots: pd.DataFrame

    def tally(self, piece: Piece) -> tuple[bool, float, float]:
        """Whether the key is right, the time with the right root, and all annotated time."""
        onset, end, root = self.roots[["onset", "end", "root_pc"]].to_numpy().T[:, :, None]
        ours = stilo.harmony(piece)
        overlap = np.maximum(np.minimum(end, ours.end.to_numpy()) - np.maximum(onset, ours.onset.to_numpy()), 0)
        right = (overlap * (root == ours.root_pc.to_numpy())).sum()
        return stilo.inspect(piece)["key"] == self.key, right, (end - onset).sum()


def analysed(data: Path) -> list[Analysed]:
    folder = data / "truth" / "harmony"
    roots = pd.read_csv(folder / "roots.csv").groupby("path")
    listed = pd.read_csv(folder / "manifest.csv").itertuples()
    return [Analysed(folder / row.path, row.key, roots.get_group(row.path)) for row in listed]

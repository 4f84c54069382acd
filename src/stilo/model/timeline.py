"""The label as a piece goes on."""

import numpy as np

from stilo.model import Model
from stilo.piece import Piece
from stilo.rows import Row
from stilo.sequences import best_path, run_starts

_CHANGE_COST = 3.0
"""In log-odds: the evidence, over and above any one window, that it takes to change the label."""
_EXCERPT_CHANGE_COST = 6.0
"""The excerpts of a model of whole pieces overlap by three quarters, so that each odd bar is heard four times."""


def timeline(piece: Piece, model: Model, target: str) -> list[Row]:
    """A row for each stretch with one label: its start and end in seconds, the label, and its mean probability."""
    spans, table, turns = model.job.excerpts(piece)
    number = model.targets.index(target)
    probabilities = model.probabilities(table, turns)[number]
    path = best_path(np.log(probabilities + 0.01), _CHANGE_COST if model.windowing else _EXCERPT_CHANGE_COST)
    starts, middles = run_starts(path), spans.mean(axis=1)
    edges = [0, *(middles[starts[1:] - 1] + middles[starts[1:]]) / 2, piece.seconds(piece.end.max())]
    sureness = np.add.reduceat(probabilities[np.arange(len(path)), path], starts) / np.diff(starts, append=len(path))
    return [
        {"start": round(float(start), 2), "end": round(float(end), 2), "label": str(label), "p": round(float(p), 4)}
        for start, end, label, p in zip(edges, edges[1:], model.labels[number][path[starts]], sureness, strict=False)
    ]

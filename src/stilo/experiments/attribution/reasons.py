"""The features and the bars that speak for and against a candidate."""

from dataclasses import dataclass

import numpy as np

from stilo.batch.jobs import Features
from stilo.descriptors import BUILT_IN
from stilo.experiments.attribution.verifier import Verifier
from stilo.learning.background import Background
from stilo.listings import bar_numbers
from stilo.model.explanation import amount
from stilo.piece import Array, Piece
from stilo.rows import Row

_FEATURES, _PASSAGES = 4, 2
_TELLING = 0.3
"""Standard deviations by which the candidate's median must differ from the others'."""


@dataclass
class Passages(Features):
    """A row per passage: its first bar, its last, and its features. None if the piece has no bars."""

    effort = 10

    def __call__(self, piece: Piece) -> Array:
        if not (len(piece) and len(piece.bar_onsets)):
            return np.zeros((0, 2 + len(self.extractor.names)))
        spans, table, _ = self.excerpts(piece)
        first, last = piece.ticks(spans).T
        return np.hstack((np.transpose([bar_numbers(piece, at) for at in (first, last - 1)]), table))


def features(table: Array, candidate: str, verifier: Verifier, background: Background) -> tuple[list[Row], list[Row]]:
    """Those of a work's files that raise its score most, and those that lower it, one to a category.

    Each must also hold by itself: the work lies on that side of the midpoint between the candidate and the others.
    """
    style = background.style
    inputs = style.inputs(table)
    ours, theirs = (np.median(side.inputs, axis=0) for side in (verifier.own, verifier.neighbours))
    effect = np.abs(ours - theirs) / (
        np.sqrt((verifier.own.inputs.var(axis=0) + verifier.neighbours.inputs.var(axis=0)) / 2) + 0.1
    )
    # One note can turn a yes into a no.
    telling = (effect >= _TELLING) & np.array([BUILT_IN[name].unit != "yes/no" for name in background.names])
    slopes = [
        style.slope(row, verifier.slope(along)) for row, along in zip(inputs, style.directions(inputs), strict=True)
    ]
    weights = np.mean(slopes * (beyond := inputs - (ours + theirs) / 2), axis=0) * effect
    values = table[:, style.columns].mean(axis=0)
    side = np.sign(beyond.mean(axis=0) * (ours - theirs)) * telling * ~np.isnan(values)
    usual = style.scaler.values(np.stack((ours, theirs)))

    def described(index: int) -> Row:
        feature, numbers = BUILT_IN[background.names[index]], (values[index], *usual[:, index])
        here, own, others = (amount(number, feature.unit, bare=n > 0) for n, number in enumerate(numbers))
        sentence = f"{feature.description[:-1]}: {here}, where {candidate} usually has {own} and the others {others}."
        figures = dict(zip(("value", "candidate_median", "others_median"), map(float, numbers), strict=True))
        return {"feature": feature.name, **figures, "sentence": sentence}

    def strongest(sign: int) -> list[Row]:
        by_category: dict[str, int] = {}
        for index in np.argsort(-sign * weights).tolist():
            if sign * weights[index] > 0 and side[index] == sign:
                by_category.setdefault(BUILT_IN[background.names[index]].category, index)
        return list(map(described, list(by_category.values())[:_FEATURES]))

    return strongest(1), strongest(-1)


def bars(passages: dict[str, Array], verifier: Verifier, background: Background) -> tuple[list[Row], list[Row]]:
    """Of the passages of a work's files, those most like the candidate and those least so. None overlap."""
    paths = [path for path, rows in passages.items() for _ in rows]
    if len(paths) < 2:
        return [], []
    table = np.vstack([rows for rows in passages.values() if len(rows)])
    scores = verifier.scores(background.style.of(table[:, 2:]))
    first, last = table[:, :2].astype(int).T.tolist()
    free, found = np.ones(len(paths), bool), (list[Row](), list[Row]())
    for side, sign in [*zip(found, (1, -1), strict=True)] * _PASSAGES:
        if (lead := np.where(free, sign * (scores - np.median(scores)), 0)).max() > 0:
            best = int(lead.argmax())
            side.append({"path": paths[best], "first": first[best], "last": last[best]})
            free &= (np.array(paths) != paths[best]) | (table[:, 0] >= last[best]) | (table[:, 1] <= first[best])
    return found

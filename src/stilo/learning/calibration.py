"""Fitting a calibration to the scores of pieces that were held out."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.calibration import Calibration
from stilo.model.predictor import OTHER
from stilo.piece import Array

OPEN_LIST = 6
"""With more labels than this, `other` means "none of the above" rather than one of a few plain classes."""
_SUPPORT = 0.25
"""The share of a label's pieces that a fold must train on for its test of that label to say anything."""
_UNLISTED_IN_CHOICE, _UNLISTED = 0.05, 0.1
"""The share of a user's pieces that are expected to have a label off the list. Fewer are allowed for in choosing the
answer, since a likely name with a low probability tells more than `other` does."""
_HEAD_START_AS_SHARP = 15
"""With a head start of this size, the scores lie twice as far apart as the learner's own."""
_FOREIGN_WEIGHT = 5
"""How much more a piece from a collection left out counts, when it comes to how sure to be."""


class HeldOut(NamedTuple):
    """Pieces, as predictors that never saw them judged them."""

    scores: Array
    novelty: Array
    truth: Array
    """By piece and target, as in `TrainingSet.codes`."""
    support: Array
    """Likewise, the share of that label's pieces that the predictor learned from."""
    foreign: Array
    """Whether the piece's whole collection was left out."""


def uncalibrated(examples: TrainingSet, head_start: Array | float = 0) -> Calibration:
    count = len(examples.classes)
    other = np.array([known.tolist().index(OTHER) if OTHER in known else -1 for known in examples.classes])
    zeros, reserve = np.zeros(count), round(1 / (len(set(examples.groups)) + 2), 3)  # Laplace's rule of succession.
    sharpness = np.ones(count) / (1 + head_start / _HEAD_START_AS_SHARP)
    return Calibration(
        *_co_occurrence(examples, other), other, sharpness, zeros, zeros - 1, zeros, zeros, np.array([0.2]), reserve
    )


def calibrated(neutral: Calibration, held: HeldOut) -> Calibration:
    """First the members that decide which label wins, and then those that only say how sure that is."""
    # What a fold has never met should be answered `other`. What it has barely met tests nothing.
    codes = np.select([held.truth < 0, held.support == 0, held.support < _SUPPORT], [-1, neutral.other, -1], held.truth)
    unlisted = (codes >= 0) & (codes == neutral.other) & (np.array(neutral.affinity.shape) > OPEN_LIST)
    listed = ((codes >= 0) & ~unlisted).sum(axis=0)

    def weights(share: float) -> Array:
        return np.where(unlisted, np.minimum(share / (1 - share) * listed / (unlisted.sum(axis=0) + 1e-9), 1), 1)

    choice = "sharpness", "other_bias", "other_floor", "coupling"
    chosen = _fitted(neutral, held, codes, weights(_UNLISTED_IN_CHOICE), choice, _log_loss)
    counted = weights(_UNLISTED) * np.where(held.foreign, _FOREIGN_WEIGHT, 1)[:, None]
    return _fitted(chosen, held, codes, counted, ("temper", "caution"), _brier_of_the_answer)


def _log_loss(rows: Array, truth: Array) -> Array:
    return -np.log(rows[np.arange(len(rows)), truth] + 1e-3)


def _brier_of_the_answer(rows: Array, truth: Array) -> Array:
    """The probability that is shown should be the chance that its answer is right. The log loss leaves it too high."""
    return 2 * (rows.max(axis=1) - (rows.argmax(axis=1) == truth)) ** 2


def _fitted(
    before: Calibration,
    held: HeldOut,
    codes: Array,
    weights: Array,
    members: tuple[str, ...],
    cost: Callable[[Array, Array], Array],
) -> Calibration:
    """The calibration, changed in these members only, that costs least."""
    from scipy.optimize import minimize

    start = np.concatenate([getattr(before, name) for name in members])
    cuts = np.cumsum([len(getattr(before, name)) for name in members])[:-1]

    def calibration(values: Array) -> Calibration:
        changed: dict[str, Any] = dict(zip(members, np.split(values, cuts), strict=True))
        return replace(before, **changed)

    def loss(values: Array) -> float:
        total = 0.5 * ((values - start) ** 2).sum()  # A few pieces are no ground for certainty.
        for target, rows in enumerate(calibration(values).probabilities(held.scores, held.novelty)):
            known = codes[:, target] >= 0
            total += weights[known, target] @ cost(rows[known], codes[known, target])
        return total / len(codes)

    bounds = [
        (0.02 if name in ("sharpness", "coupling") else None, None) for name in members for _ in getattr(before, name)
    ]
    return calibration(minimize(loss, start, bounds=bounds, options={"maxiter": 25}).x)


def _co_occurrence(examples: TrainingSet, other: Array) -> tuple[Array, Array]:
    """The target with the fewest labels, such as the period, rules out what it was never seen with."""
    sizes = [len(known) for known in examples.classes]
    affinity, possible = np.zeros(sizes), np.ones(sizes, dtype=bool)
    # An anonymous piece is by none of the listed composers, as far as anyone knows.
    codes = np.where(examples.codes < 0, other, examples.codes)
    for one, two in combinations(range(len(sizes)), 2):
        both = (codes[:, one] >= 0) & (codes[:, two] >= 0)
        counts = np.zeros((sizes[one], sizes[two]))
        np.add.at(counts, (codes[both, one], codes[both, two]), 1)
        chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(counts.sum(), 1)
        shape = [size if axis in (one, two) else 1 for axis, size in enumerate(sizes)]
        affinity += np.log((counts + 0.15 * chance + 0.05) / (1.15 * chance + 0.05)).reshape(shape)
        if int(np.argmin(sizes)) in (one, two):
            unlisted = (np.arange(sizes[one]) == other[one])[:, None] | (np.arange(sizes[two]) == other[two])
            possible &= ((counts > 0) | (chance == 0) | unlisted).reshape(shape)
    return affinity.astype(np.float16), possible

"""Fitting a calibration to the scores of pieces that were held out."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from stilo.learning.training_set import TrainingSet
from stilo.model.calibration import Calibration
from stilo.model.predictor import OTHER
from stilo.piece import Array

CHOICE = ("sharpness", "other_bias", "other_floor", "coupling", "temper")
CONFIDENCE = ("temper", "caution")
"""The members that decide which label wins, and those that only say how sure that is."""


def uncalibrated(examples: TrainingSet) -> Calibration:
    count = len(examples.classes)
    other = np.array([known.tolist().index(OTHER) if OTHER in known else -1 for known in examples.classes])
    zeros = np.zeros(count)
    return Calibration(
        *_co_occurrence(examples, other), other, np.ones(count), zeros, zeros - 1, zeros, zeros, np.array([0.2])
    )


def calibrated(
    before: Calibration, scores: Array, novelty: Array, codes: Array, weights: Array, members: tuple[str, ...]
) -> Calibration:
    """The calibration under which these labels are likeliest, given scores from predictors that never saw them."""
    from scipy.optimize import minimize

    start = np.concatenate([getattr(before, name) for name in members])
    cuts = np.cumsum([len(getattr(before, name)) for name in members])[:-1]

    def calibration(values: Array) -> Calibration:
        return replace(before, **dict(zip(members, np.split(values, cuts), strict=True)))

    def loss(values: Array) -> float:
        total = 0.5 * ((values - start) ** 2).sum()  # A few pieces are no ground for certainty.
        for target, rows in enumerate(calibration(values).probabilities(scores, novelty)):
            known = codes[:, target] >= 0
            total -= weights[known, target] @ np.log(rows[known, codes[known, target]] + 1e-3)
        return total / len(scores)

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
    return affinity, possible

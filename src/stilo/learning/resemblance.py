"""Fitting how like each label's pieces a piece must be, to be given that label."""

from dataclasses import replace

import numpy as np

from stilo.learning.background import Background
from stilo.learning.training_set import TrainingSet
from stilo.model.resemblance import Resemblance, StyleSpace
from stilo.piece import Array

_HEAD_START, _HALVED_AT = 80, 5
"""What a perfect fit adds to a label's score, and the works of each label with which that has halved."""
_RIDGE, _TRAITS = 0.25, 1.4
"""In telling the labels apart, the traits count this much more than in resemblance."""
_USUAL_LIKENESS, _LEAST_LIKENESS, _USUAL_WORKS = 0.25, 0.05, 2
"""Of two works with one label. The usual value counts as this many works."""
_REACH = 0.75
_USUAL_CURVE = np.array([7.0, -2.9])
_PIVOT, _FIRMNESS = 0.5, np.array([0.1, 1.5])
"""The closeness about which the curve turns, and how firmly its slope and its height there keep to the usual ones."""
_COVERED = (0.5, 0.9)
"""Narrow labels cover up to the first share of the background with mere neighbours. Periods cover the second."""
_CAUTION = 0.3
"""In log-odds. The other music that users bring is more like their labels than the background is."""


def lead(examples: TrainingSet, style: StyleSpace) -> Array:
    """For each target, how much resemblance counts: less with more works, or with features that it does not hear."""
    works = [len(set(examples.groups[codes >= 0])) / (codes.max() + 1) for codes in examples.codes.T]
    return _HEAD_START / (1 + np.array(works) / _HALVED_AT) * len(style.columns) / len(examples.names)


def fit_head_start(examples: TrainingSet, style: StyleSpace) -> Array:
    """Ridge regression of the labels on the pieces' directions. An average piece gets none."""
    from sklearn.linear_model import Ridge

    directions, rows = style.of(examples.table), []
    stretch = np.where(np.arange(directions.shape[1]) < len(style.columns), 1, _TRAITS)
    for codes, classes, size in zip(examples.codes.T, examples.classes, lead(examples, style), strict=True):
        known = codes >= 0
        weights = examples.weights[known] / examples.weights[known].mean()
        fitted = Ridge(_RIDGE).fit(directions[known] * stretch, np.eye(len(classes))[codes[known]], weights)
        slopes = size * np.atleast_2d(fitted.coef_) * stretch
        rows.append(np.column_stack((slopes, -slopes @ np.average(directions[known], axis=0, weights=weights))))
    return np.vstack(rows).astype(np.float32)


def _fit(examples: TrainingSet, style: StyleSpace, head_start: Array) -> tuple[Resemblance, Array]:
    """Also each piece's resemblance to each label, without its own work. That is NaN if the label has no other."""
    directions, sizes = style.of(examples.table), np.array(list(map(len, examples.classes)))
    work = np.unique(examples.groups, return_inverse=True)[1]
    prototypes, apart, likeness = [], [], []
    for members in examples.one_hot().T > 0:
        own, (_, number, files) = directions[members], np.unique(work[members], return_inverse=True, return_counts=True)
        np.add.at(works := np.zeros((len(files), own.shape[1]), np.float32), number, own / files[number, None])
        prototypes.append(works.mean(axis=0))
        apart.append(directions @ prototypes[-1])
        others = len(files) * apart[-1][members] - (own * works[number]).sum(axis=1)
        apart[-1][members] = others / (len(files) - 1 or np.nan)
        total = np.nansum(apart[-1][members] / files[number]) + _USUAL_WORKS * _USUAL_LIKENESS
        likeness.append(max(total / (len(files) * (len(files) > 1) + _USUAL_WORKS), _LEAST_LIKENESS))
    means, curve = np.array(prototypes), np.tile(_USUAL_CURVE, (len(sizes), 1))
    made = Resemblance(style, means, sizes, head_start, np.array(likeness) ** -_REACH, curve, np.zeros(len(sizes)))
    return made, np.column_stack(apart)


def head_start(examples: TrainingSet, style: StyleSpace | None, table: Array) -> Array | float:
    """What resemblance to these examples adds to the scores of the rows."""
    return 0 if style is None else style.weighed(table, fit_head_start(examples, style))


def fit_resemblance(examples: TrainingSet, background: Background, *, leads: bool) -> Resemblance:
    """Unless it `leads`, it has no say in which label wins."""
    made, apart = _fit(examples, background.style, fit_head_start(examples, background.style) * leads)
    theirs, curves, breadths = background.directions[background.sampled] @ made.prototypes.T, [], []
    closeness, members = (made.closeness(apart).T, made.closeness(theirs).T), examples.one_hot() > 0
    for own, others, codes, block in zip(*closeness, examples.codes.T, examples.blocks, strict=True):
        tested = (codes >= 0) & ~np.isnan(own)
        _, work, files = np.unique(examples.groups[tested], return_inverse=True, return_counts=True)
        curves.append(_curve(own[tested], 1 / files[work], others))
        breadths.append(_breadth(apart[tested, block], members[tested, block], theirs[:, block]) if tested.any() else 0)
    return replace(made, curve=np.array(curves), breadth=np.array(breadths))


def _breadth(own: Array, members: Array, others: Array) -> float:
    """By how often the background lies within a label's usual range, beside how often their own pieces do."""
    bounds = [
        np.quantile(row[flags], 0.25) if flags.any() else np.inf for row, flags in zip(own.T, members.T, strict=True)
    ]
    ours, theirs = (np.mean((side >= bounds).any(axis=1)) for side in (own, others))
    return float(np.interp(theirs / ours, _COVERED, (0, 1)))


def _curve(own: Array, weights: Array, others: Array) -> Array:
    """Logistic regression, in which the two sides count alike."""
    from scipy.optimize import minimize

    def loss(curve: Array) -> float:
        change = curve - _USUAL_CURVE
        mistakes = weights @ np.logaddexp(0, -np.polyval(curve, own))
        mistakes += weights.sum() * np.logaddexp(0, np.polyval(curve, others)).mean()
        return mistakes + _FIRMNESS @ np.array([change[0], np.polyval(change, _PIVOT)]) ** 2

    return minimize(loss, _USUAL_CURVE, bounds=[(0, None), (None, None)]).x - (0, _CAUTION)

"""What a model keeps of its training pieces, and the tests by which it knows a piece to be unlike them."""

from dataclasses import replace

import numpy as np

from stilo.descriptors import SETS
from stilo.learning.training_set import TrainingSet
from stilo.model.exemplars import Exemplars, distances_to, remoteness_of
from stilo.model.familiarity import Familiarity
from stilo.model.scaling import Scaler, main_axes
from stilo.piece import Array

_QUANTILES = (0.1, 0.5, 0.9)
_AXES = 96

# What it means, a feature, the side on which it can be out of bounds, and the bound.
_SIGNS = (
    ("it has a drum kit", "has_drum_kit", 1, 0.5),
    ("it is scored for a band or synthesisers", "scored_for_band", 1, 0.15),
    ("it has too few notes to judge", "length_in_notes", -1, 20),
    ("it has too few different notes to judge", "pitch_classes", -1, 4.5),
    ("its melody hardly varies", "melody_variety", -1, 0.9),
    ("it has too little material to judge", "new_material", -1, 16),
)
_RARE = 0.01

# Random notes lie no further from a wide corpus than its oddest pieces do. Their features tell them.
_DISORDER = "chromatic_in_section pitch_class_evenness pitch_evenness melody_up_wide melody_down_wide"
_ORDER = "shape_recurs_3 melody_recurs_3 bass_recurs_3 motif_repeated"
_AS_DISORDERLY = 0.002
"""The share of the training pieces that may go as far."""


def fit_exemplars(examples: TrainingSet, titles: Array, collections: Array) -> Exemplars:
    """A piece has the same neighbours whether or not its file states its parts, tempo and words."""
    scaler = Scaler.fit(examples.table, examples.names)
    if not (stated := np.isin(examples.names, list(SETS["stated"]))).all():
        scaler = replace(scaler, spread=np.where(stated, np.inf, scaler.spread))
    inputs = scaler(examples.table)
    axes = main_axes(inputs, _AXES)[1].astype(np.float16)
    places = (inputs @ axes).astype(np.float16)
    typical = np.stack([_percentiles(examples.table[members]) for members in examples.one_hot().T > 0])

    def among_others(groups: Array, isolation: Array) -> Array:
        parts = []
        for rows in np.array_split(np.arange(len(inputs)), len(inputs) // 1000 + 1):
            others = (groups[rows, None] != groups) | (len(set(groups)) == 1)
            parts.append(remoteness_of(np.where(others, distances_to(inputs[rows], axes, places), np.inf), isolation))
        return np.concatenate(parts)

    isolation = among_others(examples.groups, np.zeros(len(inputs)))
    remoteness = among_others(collections, isolation)
    distance = np.array([remoteness.mean(), max(remoteness.std(), 0.1)])
    usual = _percentiles(examples.table)[1]
    return Exemplars(scaler, axes, places, titles, examples.codes, typical, usual, isolation, distance)


def _percentiles(table: Array) -> Array:
    """Of each column's known values. NumPy's own takes a column at a time when values are missing."""
    ranks = np.outer(_QUANTILES, np.maximum(np.isfinite(table).sum(axis=0) - 1, 0))
    return np.take_along_axis(np.sort(table, axis=0), np.rint(ranks).astype(int), axis=0).astype(np.float32)


def fit_familiarity(examples: TrainingSet, exemplars: Exemplars) -> Familiarity:
    names, nothing = np.array(examples.names), np.zeros(len(examples.names))
    tests = []
    for reason, name, side, bound in _SIGNS:
        weights = side * (names == name)
        if weights.any() and np.mean(np.nan_to_num(examples.table) @ weights > side * bound) < _RARE:
            tests.append((reason, weights, nothing, side * bound))
    weights = 1.0 * np.isin(names, _DISORDER.split()) - np.isin(names, _ORDER.split())
    if np.count_nonzero(weights) == len(f"{_DISORDER} {_ORDER}".split()) and len(examples.table) * _AS_DISORDERLY >= 1:
        bound = float(np.quantile(exemplars.scaler(examples.table) @ weights, 1 - _AS_DISORDERLY))
        tests.append(("its notes show no pattern", nothing, weights, bound))
    raw, standard = (np.reshape([test[column] for test in tests], (-1, len(names))).T for column in (1, 2))
    expected = np.isnan(examples.table).mean(axis=0) < _RARE
    return Familiarity(tuple(test[0] for test in tests), raw, standard, np.array([test[3] for test in tests]), expected)

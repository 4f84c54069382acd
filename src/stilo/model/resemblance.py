"""How like a label's pieces a piece is, by the standards of the wide repertoire."""

from dataclasses import dataclass

import numpy as np

from stilo.model.ensemble import Space
from stilo.model.predictor import blocks
from stilo.model.scaling import Scaler
from stilo.piece import Array

_SAY = np.sqrt([2 / 3, 1 / 3], dtype=np.float32)
"""Of the features, and of the traits."""
_RELATIVES = 0.7
"""How much of the log-odds in favour counts. A label's relatives can be as close, and the background has few."""


def lengths(rows: Array) -> Array:
    return np.linalg.norm(rows, axis=-1, keepdims=True) + np.float32(1e-9)


def chance(log_odds: Array) -> Array:
    return np.exp(-np.logaddexp(0, -log_odds))


@dataclass(frozen=True)
class StyleSpace:
    """Each piece is a direction from the average piece. Those of one genre and composer point the same way."""

    columns: Array
    """Which of a table's features it takes."""
    scaler: Scaler
    centre: Array
    space: Space
    """It plays down what varies among the pieces of one genre and composer."""
    traits: Array
    """By feature and trait: the weighted sums that tell genres and composers apart."""

    def inputs(self, table: Array) -> Array:
        return self.scaler(table[:, self.columns])

    def _parts(self, inputs: Array) -> tuple[Array, Array]:
        return self.space(inputs - self.centre), (inputs - self.centre) @ self.traits

    def directions(self, inputs: Array) -> Array:
        return np.hstack([say * part / lengths(part) for say, part in zip(_SAY, self._parts(inputs), strict=True)])

    def of(self, table: Array) -> Array:
        return self.directions(self.inputs(table))

    def weighed(self, table: Array, weights: Array) -> Array:
        return self.of(table) @ weights[:, :-1].T + weights[:, -1]

    def slope(self, inputs: Array, direction: Array) -> Array:
        """Of `directions @ direction` along each input of one piece, if its distance from the centre stayed."""
        parts = zip(_SAY, np.split(direction, [len(inputs)]), self._parts(inputs), strict=True)
        features, traits = (say * along / lengths(part) for say, along, part in parts)
        return self.space.pull_back(features) + self.traits @ traits


@dataclass(frozen=True)
class Resemblance:
    style: StyleSpace
    prototypes: Array
    """By label (of all targets in turn), the mean direction of its pieces."""
    sizes: Array
    """How many labels each target has."""
    head_start: Array
    """By label, the weights of a direction, and last a constant. That sum is added to the predictor's score."""
    reach: Array
    """By label, what makes resemblances comparable: chants are more alike than preludes are."""
    curve: Array
    """By target: the slope and offset from closeness to the log-odds of having one of its labels."""
    breadth: Array
    """By target, the share of the wide repertoire that has one of its labels, and so is no rival to them."""

    def scores(self, table: Array) -> Array:
        return self.style.weighed(table, self.head_start)

    def contributions(self, row: Array, usual: Array, direction: Array) -> Array:
        """As a predictor's."""
        start, end = self.style.inputs(np.stack((usual, row)))
        added = np.zeros(len(row))
        added[self.style.columns] = self.style.slope(end, direction @ self.head_start[:, :-1]) * (end - start)
        return added

    def closeness(self, resemblances: Array) -> Array:
        """By row and target, to the nearest label."""
        return np.column_stack(
            [(resemblances * self.reach)[:, block].max(axis=1) for block in blocks(self.sizes.tolist())]
        )

    def belonging(self, table: Array) -> Array:
        """By row and target, the probability of having one of its labels."""
        slope, offset = self.curve.T
        odds = slope * self.closeness(self.style.of(table) @ self.prototypes.T) + offset
        return np.minimum(chance(np.minimum(odds, _RELATIVES * odds)) * (1 + self.breadth), 1)

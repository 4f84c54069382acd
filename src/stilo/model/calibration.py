"""From a predictor's scores to probabilities that are honest, and answers that agree with one another."""

from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np

from stilo.model.predictor import blocks, softmax
from stilo.piece import Array

ABSENT = -30.0
"""The score of a label that the predictor never met."""
_IMPOSSIBLE = 1e-4
"""How often the labels may be wrong about what cannot go together."""


@dataclass(frozen=True)
class Calibration:
    """Each member but the two tables, the coupling and the reserve has a value per target."""

    affinity: Array
    """With an axis per target, the log of how much more often the labels occur together than chance would have it."""
    possible: Array
    """Likewise, whether they can go together at all: there is no renaissance Chopin."""
    other: Array
    """The index of the label `other`, or -1."""
    sharpness: Array
    other_bias: Array
    other_floor: Array
    """The score that `other` has in any case, so that it wins when nothing known fits."""
    temper: Array
    """The log of the power to which the final probabilities are raised."""
    caution: Array
    """How much less that is for each standard deviation of novelty."""
    coupling: Array
    """One number: how much the affinity counts."""
    reserve: float = 0
    """The probability that is shared out evenly. Twenty right answers out of twenty are no ground for 99%."""

    @cached_property
    def _together(self) -> Array:
        together = np.exp(self.coupling * self.affinity.astype(float)) * np.where(self.possible, 1, _IMPOSSIBLE)
        longest = int(np.argmax(together.shape))
        # Laid out in memory as `_marginals` takes it, which would otherwise copy it for every piece.
        return np.moveaxis(np.ascontiguousarray(np.moveaxis(together, longest, -1)), -1, longest)

    def probabilities(self, scores: Array, novelty: Array) -> list[Array]:
        """For each target, a row of probabilities per piece."""
        own = []
        for target, block in enumerate(blocks(self.affinity.shape)):
            met = scores[:, block] > ABSENT
            centre = (scores[:, block] * met).sum(axis=1, keepdims=True) / np.maximum(met.sum(axis=1, keepdims=True), 1)
            logits = self.sharpness[target] * (scores[:, block] - centre)
            if (other := self.other[target]) >= 0:
                logits[:, other] = np.logaddexp(logits[:, other] + self.other_bias[target], self.other_floor[target])
            own.append(softmax(logits))
        powers = np.exp(self.temper - np.outer(np.clip(novelty, -2, 4), self.caution))
        marginals = _marginals(own, self._together)
        tempered = (softmax(np.log(marginal + 1e-300) * powers[:, [n]]) for n, marginal in enumerate(marginals))
        return [(1 - self.reserve) * rows + self.reserve / rows.shape[1] for rows in tempered]

    def choose(self, probabilities: list[Array]) -> Array:
        """By piece and target, the labels that can go together and are most probable."""
        chosen = np.column_stack([rows.argmax(axis=1) for rows in probabilities])
        for piece in np.flatnonzero(~self.possible[tuple(chosen.T)]):
            earned = (np.maximum(rows[piece] - self.reserve * rows[piece].mean(), 0) for rows in probabilities)
            total = sum(np.ix_(*(np.log(own + 1e-300) for own in earned)))
            chosen[piece] = np.unravel_index(np.where(self.possible, total, -np.inf).argmax(), self.possible.shape)
        return chosen


def _marginals(own: list[Array], together: Array) -> list[Array]:
    """Each target's probabilities once the others have had their say. The one with most labels is summed out first."""
    if len(own) == 1:
        return own
    longest = int(np.argmax(together.shape))
    table = np.moveaxis(together, longest, -1)
    rest = reduce(
        lambda joint, rows: np.einsum("n...,nk->n...k", joint, rows), (r for t, r in enumerate(own) if t != longest)
    )
    joint = rest * np.tensordot(own[longest], table, axes=(1, -1))
    results = [np.einsum(joint, range(joint.ndim), (0, axis)) for axis in range(1, joint.ndim)]
    results.insert(longest, own[longest] * np.tensordot(rest, table, axes=rest.ndim - 1))
    return results

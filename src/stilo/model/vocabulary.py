"""Which turns of phrase speak for which labels."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from stilo.analysis.turns import HASH_BITS, KINDS, Turns
from stilo.piece import Array


def usage(keys: Array, turns: Array) -> tuple[Array, Array]:
    """Which of these sorted keys a piece uses, and how much. Each kind of turn has the same say, at any length."""
    used = Turns.unpacked(turns)
    place = np.minimum(np.searchsorted(keys, used.key), len(keys) - 1)
    known = keys[place] == used.key
    kind, amount = used.key[known] >> HASH_BITS, np.log1p(used.uses[known], dtype=np.float32)
    return place[known], amount / np.sqrt(np.bincount(kind, amount**2), dtype=np.float32)[kind]


@dataclass(frozen=True)
class Vocabulary:
    """Linear scores, which are added to those of a predictor."""

    keys: Array
    """The commonest turns of each kind."""
    judged: Array
    """For each label of each target in turn, whether it gets a score."""
    levels: Array
    """By turn and judged label, the weight in steps of `unit`, one byte each."""
    unit: Array
    usual: Array
    """By kind and judged label, the score of an average piece, which counts as no evidence."""

    def by_kind(self, turns: Array) -> Array:
        """For each kind of turn, its score for every label; 0 if the piece has none of that kind."""
        place, amount = usage(self.keys, turns)
        of_kind = np.arange(len(KINDS))[:, None] == self.keys[place] >> HASH_BITS
        scores = np.zeros((len(KINDS), len(self.judged)))
        own = (of_kind * amount) @ self.levels[place].astype(np.float32) * self.unit
        scores[:, self.judged] = own - self.usual * of_kind.any(axis=1, keepdims=True)
        return scores

    def scores(self, turns: Iterable[Array]) -> Array:
        return np.array([self.by_kind(used).sum(axis=0) for used in turns])

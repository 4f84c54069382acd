"""Whether a piece is like anything that a model has learned, and if not, why not."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from stilo.model.ensemble import Network
from stilo.model.exemplars import Exemplars
from stilo.model.resemblance import chance
from stilo.model.scaling import Scaler
from stilo.piece import Array

_TOO_NOVEL = 2.8
"""The novelty beyond which a piece is unfamiliar for no one reason."""

_LACKING = 0.1
"""The share of the expected features that a piece may lack. A missing value counts as average, so distance hides it."""


def usual_enough(novelty: Array) -> Array:
    """The most that a piece so far from the training pieces may be likely to have one of their labels."""
    return chance(2.5 * (_TOO_NOVEL - 0.5 - novelty))


def near_enough(novelty: Array) -> Array:
    """How likely it is to have one, if nothing else is known. Other music lies only a little further, on the whole."""
    return chance(1.2 * (0.6 - novelty))


@dataclass(frozen=True)
class OtherMusic:
    """A network that has learned from examples of pop, jazz, film and game music to tell them from classical pieces."""

    scaler: Scaler
    network: Network

    def __call__(self, table: Array) -> Array:
        """Above 0 for other music."""
        return self.network(self.scaler(table))[:, 0]


@dataclass(frozen=True)
class Familiarity:
    """Tests that the training pieces hardly ever fail. Each is a weighted sum of features against a bound."""

    reasons: tuple[str, ...]
    raw: Array
    """By feature and test, the weights of the values as they are."""
    standard: Array
    """The weights of the standardised values."""
    bounds: Array
    expected: Array
    """Whether each feature could be measured in nearly every training piece."""
    other_music: OtherMusic | None = None

    def without(self, feature: int) -> "Familiarity":
        """With no test of that feature's value."""
        kept = self.raw[feature] == 0
        tests = {name: getattr(self, name)[..., kept] for name in ("raw", "standard", "bounds")}
        return replace(self, reasons=tuple(compress(self.reasons, kept)), **tests)

    def doubts(self, table: Array, exemplars: Exemplars, novelty: Array) -> list[str]:
        """For each row, why it is unfamiliar; empty if it is not."""
        failed = np.nan_to_num(table) @ self.raw + exemplars.scaler(table) @ self.standard > self.bounds
        missing = np.isnan(table)
        lacking = missing[:, self.expected].sum(axis=1) > _LACKING * self.expected.sum()
        other = self.other_music(table) > 0 if self.other_music else np.zeros(len(table), bool)
        verdicts = {
            "it has no pitched notes": missing.all(axis=1),
            **dict(zip(self.reasons, failed.T, strict=True)),
            "it is more like pop, jazz, film or game music": other,
            "it lacks what the training pieces have, such as a meter or a second voice": lacking,
            "it is unlike anything that the model has learned": novelty > _TOO_NOVEL,
        }
        return [next((reason for reason, flags in verdicts.items() if flags[row]), "") for row in range(len(table))]

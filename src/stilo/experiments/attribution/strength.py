"""How strongly a score speaks for a candidate, and how often the verdict on it would be wrong."""

from typing import NamedTuple

import numpy as np

from stilo.experiments.attribution.verifier import Verifier
from stilo.piece import Array

ACCEPTED = float(np.log10(5))
"""The least strength at which a work is given to a candidate. Contemporaries then pass about one time in twenty."""
_STRONG = float(np.log10(20))
_LEAST_VARIANCE, _MOST_WORKS = 0.05**2, 5


class Scale(NamedTuple):
    """The scores of works that were left out."""

    own: Array
    others: Array
    weights: Array
    """Of the others, so that one prolific composer does not stand for all."""

    def strength(self, scores: Array | float) -> Array:
        """The base-10 log of how much likelier each is from the candidate than from a contemporary.

        Both have normal scores with one variance. The ratio stays within what so few works can show.
        """
        usual = np.average(self.others, weights=self.weights)
        apart, middle = self.own.mean() - usual, (self.own.mean() + usual) / 2
        variance = max(
            (self.own.var() + np.average((self.others - usual) ** 2, weights=self.weights)) / 2, _LEAST_VARIANCE
        )
        ratio = np.exp(np.clip(max(apart, 0) / variance * (scores - middle), -30, 30))
        least, most = 1 / (len(self.own) + 1), len(self.others) + 1
        return np.log10((ratio + least) / (1 + least) * (1 + 1 / most) / (1 + ratio / most))


def scale_of(verifier: Verifier, *, without: str | None = None) -> Scale:
    scores, composers = map(np.concatenate, zip(verifier.rival_scores, verifier.background_scores, strict=True))
    _, composer, works = np.unique(composers, return_inverse=True, return_counts=True)
    kept = (composers != without) | (len(works) == 1)
    return Scale(verifier.own_scores.score, scores[kept], np.minimum(_MOST_WORKS / works[composer[kept]], 1))


def in_words(strength: float) -> str:
    return "strong" if abs(strength) >= _STRONG else "moderate" if abs(strength) >= ACCEPTED else "inconclusive"


class ErrorRates(NamedTuple):
    false_rejection: float
    """The share of the candidate's own works that are not accepted, each left out of training and of the scale."""
    own_works: int
    false_acceptance: float
    """The share of other composers' works that are, each composer left out of both."""
    other_works: int
    others_from: str
    """`data`, or `background` where the data has no other composer."""


def error_rates(verifier: Verifier) -> ErrorRates:
    own, *others = scale_of(verifier)
    refused = [Scale(np.delete(own, work), *others).strength(score) < ACCEPTED for work, score in enumerate(own)]
    rivals = len(verifier.rival_scores.score) > 0
    scores, composers = verifier.rival_scores if rivals else verifier.background_scores
    strengths = (scale_of(verifier, without=name).strength(scores[composers == name]) for name in set(composers))
    accepted = sum(int((strength >= ACCEPTED).sum()) for strength in strengths)
    return ErrorRates(
        float(np.mean(refused)), len(own), accepted / len(scores), len(scores), "data" if rivals else "background"
    )

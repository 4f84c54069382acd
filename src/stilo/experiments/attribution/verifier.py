"""Authorship verification: one candidate's pieces against impostors, the most similar pieces by anyone else.

The impostors are those of Koppel and Winter (2014). Kernel ridge regression weighs them, in place of their vote of
nearest neighbours, and gives what it would have said of any work or composer left out without being fitted again.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from stilo.model.resemblance import lengths
from stilo.piece import Array

_IMPOSTORS, _MOST_RIVALS = 900, 1500
"""Files of the background, and of the other candidates."""
_NEAREST = 30
"""So many of the background's stand for the candidate's contemporaries, in the error rates."""
_RIDGE, _INTERCEPT, _FLOOR = 0.03, 0.1, 0.3


class Files(NamedTuple):
    """Each member has a row for each."""

    direction: Array
    inputs: Array
    """The standardised features."""
    work: Array
    composer: Array

    def take(self, rows: Array) -> "Files":
        return Files(*(column[rows] for column in self))

    def nearest(self, direction: Array, count: int) -> "Files":
        return self.take(np.argsort(-self.direction @ direction, kind="stable")[:count])


class Scores(NamedTuple):
    """Of works that were left out: each the mean of its files."""

    score: Array
    composer: Array


def pooled(scores: Array, files: Files) -> Scores:
    _, first, work = np.unique(files.work, return_index=True, return_inverse=True)
    return Scores(np.bincount(work, scores) / np.bincount(work), files.composer[first])


def _placed(directions: Array, centre: Array, stretch: Array) -> Array:
    places = (directions - centre) * stretch
    return places / lengths(places)


def _kernel(rows: Array, others: Array) -> Array:
    return np.exp(rows @ others.T - 1) + _INTERCEPT


@dataclass(frozen=True)
class Verifier:
    centre: Array
    """The mean direction of the impostors, from which all others are taken."""
    stretch: Array
    """Each axis counts for less, the more these files vary along it."""
    places: Array
    coefficients: Array
    own: Files
    neighbours: Files
    """The other candidates and the nearest of the background: what the candidate is told from, in a reason."""
    own_scores: Scores
    rival_scores: Scores
    """Of the other candidates' works, each with its whole composer left out."""
    background_scores: Scores
    """Likewise of the background's nearest."""

    @classmethod
    def fit(cls, known: Files, candidate: str, background: Files) -> "Verifier":
        own = known.take(known.composer == candidate)
        rivals = known.take(known.composer != candidate).nearest(mean := own.direction.mean(axis=0), _MOST_RIVALS)
        files = Files(*map(np.concatenate, zip(own, rivals, near := background.nearest(mean, _IMPOSTORS), strict=True)))
        edges = np.cumsum([len(own.work), len(rivals.work), _NEAREST])
        wanted = np.arange(len(files.work)) < edges[0]
        centre = files.direction[~wanted].mean(axis=0)
        variances = files.direction.var(axis=0)
        places = _placed(files.direction, centre, stretch := (variances + _FLOOR * variances.mean()) ** -0.5)
        inverse = np.linalg.inv(_kernel(places, places) + np.diag(_RIDGE * (2.0 - wanted)))
        coefficients, apart = inverse @ wanted, np.zeros(len(wanted))
        block = np.where(wanted, files.work, -1 - np.unique(files.composer, return_inverse=True)[1])
        for rows in (np.flatnonzero(block == each) for each in np.unique(block[: edges[2]])):
            apart[rows] = wanted[rows] - np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
        tested = map(pooled, np.split(apart, edges), (own, rivals, near.take(np.arange(_NEAREST))))
        return cls(centre, stretch, places, coefficients, own, files.take(np.arange(edges[0], edges[2])), *tested)

    def scores(self, directions: Array) -> Array:
        """Near 1 for the candidate, and near 0 for anyone else."""
        return _kernel(_placed(directions, self.centre, self.stretch), self.places) @ self.coefficients

    def slope(self, direction: Array) -> Array:
        """The direction in which the score of a file would rise."""
        pull = (_kernel(_placed(direction, self.centre, self.stretch), self.places) - _INTERCEPT) * self.coefficients
        return (pull @ self.places * self.stretch).astype(np.float32)

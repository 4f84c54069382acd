"""The pieces that the built-in model keeps, as the background against which a user's few pieces stand."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property
from importlib import resources

import numpy as np

from stilo.descriptors import SETS
from stilo.model.ensemble import Ensemble, Space
from stilo.model.resemblance import StyleSpace, lengths
from stilo.model.scaling import Scaler, main_axes
from stilo.model.storage import load
from stilo.piece import Array

LEVELS = 32
"""Steps to a standard deviation, in the stored values of the study's features."""
EARLY_STEP = 1.5
"""Standard deviations to a step, in those of the further renaissance pieces."""
_FEWEST_FEATURES, _FEWEST_PIECES = 20, 1000
_AXES, _FEATURE_FLOOR, _TRAIT_FLOOR = 96, 3, 5
"""Directions are played down as far as they vary more than this many times the average one."""
_RIDGE, _LABEL_RIDGE = 0.05, 0.75
"""For each piece."""
_SAME_MUSIC = 0.55
"""The cosine beyond which a piece may be a copy of another."""


@dataclass(frozen=True)
class Background:
    names: tuple[str, ...]
    columns: Array
    """Where those features stand in the user's table."""
    scaler: Scaler
    inputs: Array
    """By piece and feature, standardised."""
    labels: Mapping[str, Array]
    """Each piece's `genre`, `period`, `composer` and `work`."""
    sampled: Array
    """Whether each is of the built-in model's even sample. The rest are renaissance pieces, kept as impostors."""
    scores: Array | None
    """What the built-in model's networks make of each sampled piece. They have learned from all of the wide corpus."""

    @classmethod
    def of(cls, ensemble: Ensemble, names: Sequence[str], stored: Mapping[str, Array]) -> "Background":
        """Its kernel machine has the sample. `stored` adds further pieces, the labels and the study's features."""
        portable = np.isin(names, list(SETS["portable"]))
        inputs = ensemble.machine.inputs() * portable
        scores = np.mean([network(inputs * ensemble.emphasis) for network in ensemble.networks], axis=0)
        own = ensemble.scaler.take(portable)
        scaler = Scaler(*(np.append(getattr(own, member.name), stored[member.name]) for member in fields(Scaler)))
        kept = (*np.array(names)[portable].tolist(), *SETS["frederico"])
        early = stored["early"].T * np.float32(EARLY_STEP) + stored["early_centre"]
        inputs = np.hstack((np.vstack((inputs[:, portable], early)), stored["study"] / np.float32(LEVELS)))
        labels = {name: stored[name] for name in ("genre", "period", "composer", "work")}
        return cls(kept, np.arange(len(kept)), scaler, inputs, labels, np.arange(len(inputs)) < len(scores), scores)

    def among(self, names: Sequence[str]) -> "Background | None":
        """With those of its features that a table has, if they are enough to tell a style."""
        place = {name: index for index, name in enumerate(self.names)}
        columns = [column for column, name in enumerate(names) if name in place]
        own = np.array([place[names[column]] for column in columns], dtype=int)
        if len(own) < _FEWEST_FEATURES:
            return None
        shared = tuple(names[column] for column in columns)
        return replace(
            self, names=shared, columns=np.array(columns), scaler=self.scaler.take(own), inputs=self.inputs[:, own]
        )

    def apart_from(self, table: Array, unwanted: Array | bool = False) -> "Background | None":
        """For a fair test on these pieces: without their works, and without what was learned from them."""
        features = slice(len(self.columns))
        theirs, own = (
            rows[:, features] / lengths(rows[:, features]) for rows in (self.style.of(table), self.directions)
        )
        works = self.labels["work"]
        kept = ~np.isin(works, works[(own @ theirs.T).max(axis=1) > _SAME_MUSIC]) & ~np.asarray(unwanted)
        if (kept & self.sampled).sum() < _FEWEST_PIECES:
            return None
        labels = {name: column[kept] for name, column in self.labels.items()}
        return replace(self, inputs=self.inputs[kept], labels=labels, sampled=self.sampled[kept], scores=None)

    @cached_property
    def style(self) -> StyleSpace:
        """The traits are the networks' scores, or else the pieces' labels, as far as weighted sums can give them."""
        centre = self.inputs[self.sampled].mean(axis=0)
        rows = self.inputs[self.sampled] - centre
        kind = np.char.add(self.labels["genre"], self.labels["composer"])[self.sampled]
        wanted, ridge = (self._marks(), _LABEL_RIDGE) if self.scores is None else (self.scores, _RIDGE)
        normal = rows.T @ rows + np.float32(ridge * len(rows)) * np.eye(len(centre), dtype=np.float32)
        traits = np.linalg.solve(normal, rows.T @ wanted.astype(np.float32))
        traits = _evened(rows @ traits, kind, _TRAIT_FLOOR)(traits)
        traits = traits @ main_axes(rows @ traits, _AXES)[1]
        traits = (traits / np.abs(traits).max()).astype(np.float16)
        return StyleSpace(self.columns, self.scaler, centre, _evened(rows, kind, _FEATURE_FLOOR), traits)

    @cached_property
    def directions(self) -> Array:
        return self.style.directions(self.inputs)

    def _marks(self) -> Array:
        """A column for each label. A common one counts for less per piece."""
        columns = [self.labels[target][self.sampled] for target in ("genre", "period", "composer")]
        marks = np.hstack([column[:, None] == np.setdiff1d(column, [""]) for column in columns])
        return marks / marks.sum(axis=0) ** 0.25


def _evened(rows: Array, kind: Array, floor: float) -> Space:
    """A space that plays down the directions in which pieces of one kind differ most."""
    _, kind, counts = np.unique(kind, return_inverse=True, return_counts=True)
    np.add.at(sums := np.zeros((len(counts), rows.shape[1]), np.float32), kind, rows)
    residuals = rows - (sums / counts[:, None].astype(np.float32))[kind]
    variances, axes = main_axes(residuals, _AXES)
    damping = 1 - 1 / np.sqrt(1 + variances / (floor * (residuals**2).mean()))
    return Space(axes.astype(np.float16), damping, np.ones(1, np.float32))


@cache
def _builtin() -> Background:
    model = load()
    assert isinstance(model.predictor, Ensemble)
    with resources.files("stilo").joinpath("background.npz").open("rb") as file:
        return Background.of(model.predictor, model.features, dict(np.load(file)))


@cache
def background_for(names: tuple[str, ...]) -> Background | None:
    """None for the features of windows, and for numbers of the user's own."""
    return _builtin().among(names) if (SETS["portable"] | SETS["frederico"]).keys() & names else None

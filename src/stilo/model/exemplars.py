"""What a model keeps of its training pieces: enough to find similar ones, and to know when there are none."""

from dataclasses import dataclass

import numpy as np

from stilo.model.scaling import Scaler, squared_distances
from stilo.piece import Array

_NEIGHBOURS = 3


@dataclass(frozen=True)
class Exemplars:
    scaler: Scaler
    axes: Array
    places: Array
    """Each training piece along those axes."""
    titles: Array
    codes: Array
    """Each training piece's labels, as in `TrainingSet`."""
    typical: Array
    """By label (of all targets in turn), the 10th, 50th and 90th percentile of each feature."""
    usual: Array
    """The median of each feature."""
    isolation: Array
    """For each training piece, the log distance to its neighbours from other works."""
    distance: Array
    """The mean and standard deviation of the remoteness of a piece from those of other collections."""

    def distances(self, table: Array) -> Array:
        """From each row to each training piece."""
        return distances_to(self.scaler(table), self.axes, self.places)

    def recognises(self, table: Array) -> Array:
        """Whether each row is one of the training pieces."""
        along = self.scaler(table) @ self.axes
        return squared_distances(along, self.places.astype(np.float32)).min(axis=1) < 1e-4 * (along**2).sum(axis=1)

    def novelty(self, table: Array) -> Array:
        """In standard deviations, how much further each row is from the training pieces than a new piece usually is."""
        return (remoteness_of(self.distances(table), self.isolation) - self.distance[0]) / self.distance[1]


def distances_to(inputs: Array, axes: Array, places: Array) -> Array:
    along = inputs @ axes
    unexplained = np.maximum((inputs**2).sum(axis=1) - (along**2).sum(axis=1), 0)
    return np.sqrt(squared_distances(along, places.astype(np.float32)) + unexplained[:, None])


def remoteness_of(distances: Array, isolation: Array) -> Array:
    """The log distance to the nearest pieces, less most of theirs: chants lie closer together than preludes do."""
    count = min(_NEIGHBOURS, distances.shape[1])
    nearest = np.argpartition(distances, count - 1, axis=1)[:, :count]
    apart = np.take_along_axis(distances, nearest, axis=1)
    return np.log(apart.mean(axis=1, where=np.isfinite(apart)) + 1e-3) - 0.7 * isolation[nearest].mean(axis=1)

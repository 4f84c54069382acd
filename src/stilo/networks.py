"""The small networks of the analysis. PyTorch trains this very code, with its own `Operations`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from stilo.piece import Array
from stilo.weights import Weights, fitted

POOL = 4
"""Steps that the coarse layers take as one."""
_STRETCH, _MARGIN = 2048, 256
"""A long piece is heard in stretches of so many steps, each with its surroundings."""

# A layer that treats all transpositions alike is a circular convolution, which is cheapest as a product of spectra.
_ANGLES = np.pi / 6 * np.arange(12) * np.r_[0:7, 1:6][:, None] - np.pi / 2 * (np.arange(12) > 6)[:, None]
_TO_SPECTRUM = np.cos(_ANGLES, dtype=np.float32)
_FROM_SPECTRUM = np.hstack(
    [wave(_ANGLES, dtype=np.float32).T / (_TO_SPECTRUM**2).sum(axis=1) for wave in (np.cos, np.sin)]
)
_OF_KERNEL = np.vstack([wave(_ANGLES - _ANGLES[:, :1], dtype=np.float32) for wave in (np.cos, np.sin)])


def _along_time(signal: Array, taps: Array, reach: int) -> Array:
    """Each step with the two that lie `reach` steps before and after it."""
    before, now, after = taps.reshape(3, signal.shape[-1], -1)
    heard = signal @ now
    heard[:, :, reach:] += signal[:, :, :-reach] @ before
    heard[:, :, :-reach] += signal[:, :, reach:] @ after
    return heard


class Operations(NamedTuple):
    """What NumPy and PyTorch do not spell alike."""

    constant: Callable[[Array], Any] = np.asarray
    rectified: Callable[[Any], Any] = lambda signal: signal.clip(0, np.inf, signal)
    squashed: Callable[[Any], Any] = np.tanh
    along_time: Callable[[Any, Any, int], Any] = _along_time


_NUMPY = Operations()


def perceptron(weights: dict[str, Any], cues: Any, ops: Operations = _NUMPY) -> Any:
    """A score for each row, through one hidden layer."""
    return ops.rectified(cues @ weights["hidden"] + weights["bias"]) @ weights["out"]


def spectra(weights: dict[str, Any], ops: Operations = _NUMPY) -> dict[str, Any]:
    """The weights with each kernel, which has rows for every interval, as the two parts of its spectrum."""
    waves = ops.constant(_OF_KERNEL)
    return {
        name: (waves @ each.reshape(12, -1)).reshape(2, 12, -1, each.shape[1]) if name.startswith("kernel") else each
        for name, each in weights.items()
    }


@dataclass(frozen=True)
class Network:
    """Residual dilated convolutions along time, whose middle layers hear a wider span more coarsely.

    Signals have the shape (pitch classes, excerpts, steps, channels). Without pitch, the first axis has
    one entry, and each layer is gated, which suits counting.
    """

    step: str
    """The name of its weights."""
    first: int
    early: tuple[int, ...]
    coarse: tuple[int, ...]
    late: tuple[int, ...]
    """Each layer's dilation. With 0 for the first, it takes each step's cues by themselves."""

    @property
    def layers(self) -> int:
        return len(self.early + self.coarse + self.late)

    @cached_property
    def weights(self) -> Weights:
        return spectra(fitted(self.step))

    def __call__(self, cues: Array, weights: Weights | None = None) -> Array:
        """From (pitch classes, steps, cues) to (pitch classes, steps, outputs). By default with its own weights."""
        heard = []
        for first in range(0, cues.shape[1], _STRETCH):
            before = min(first, _MARGIN)
            part = cues[:, None, first - before : first + _STRETCH + _MARGIN]
            padded = np.zeros((len(cues), 1, (part.shape[2] // POOL + 3) * POOL, cues.shape[2]), np.float32)
            padded[:, :, POOL : POOL + part.shape[2]] = part
            heard.append(self.forward(weights or self.weights, padded)[:, 0, POOL + before : POOL + before + _STRETCH])
        return np.concatenate(heard, axis=1)[:, : cues.shape[1]]

    def forward(self, weights: dict[str, Any], cues: Any, ops: Operations = _NUMPY) -> Any:
        def mixed(signal: Any, layer: int) -> Any:
            if len(signal) == 1:
                gate = ops.squashed(signal @ weights[f"gate{layer}"] + weights[f"opening{layer}"])
                return gate * (signal @ weights[f"dense{layer}"] + weights[f"bias{layer}"])
            spectrum = (ops.constant(_TO_SPECTRUM) @ signal.reshape(12, -1)).reshape(12, -1, signal.shape[-1])
            mixture = ops.constant(_FROM_SPECTRUM) @ (spectrum @ weights[f"kernel{layer}"]).reshape(24, -1)
            return ops.rectified(mixture.reshape(*signal.shape[:-1], -1) + weights[f"bias{layer}"])

        def through(signal: Any, dilations: tuple[int, ...], first: int) -> Any:
            for layer, reach in enumerate(dilations, first):
                change = ops.along_time(mixed(signal, layer), weights[f"taps{layer}"], reach)
                change += signal
                signal = change
            return signal

        taken = ops.along_time(cues, weights["in"], self.first) if self.first else cues @ weights["in"]
        fine = through(taken, self.early, 0)
        grouped = fine.reshape(*fine.shape[:2], -1, POOL, fine.shape[-1])
        pooled = grouped.mean(3)
        wide = through(pooled, self.coarse, len(self.early)) - pooled
        fine = through((grouped + wide[:, :, :, None]).reshape(fine.shape), self.late, len(self.early + self.coarse))
        return mixed(fine, self.layers) @ weights["out"] + weights["offset"]

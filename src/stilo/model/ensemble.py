"""A kernel machine and a few small networks, whose scores are added."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from stilo.model.predictor import Predictor
from stilo.model.scaling import Scaler, squared_distances
from stilo.piece import Array

_KERNEL_WEIGHT, _NETWORK_WEIGHT = 5.0, 0.4
_PATH_STEPS = 48


@dataclass(frozen=True)
class Network:
    weights: tuple[Array, ...]
    biases: tuple[Array, ...]

    def _layers(self, inputs: Array) -> list[Array]:
        layers = [inputs]
        for weights, bias in zip(self.weights[:-1], self.biases, strict=False):
            layers.append(np.maximum(layers[-1] @ weights + bias, 0))
        return layers

    def __call__(self, inputs: Array) -> Array:
        return self._layers(inputs)[-1] @ self.weights[-1] + self.biases[-1]

    def gradient(self, inputs: Array, direction: Array) -> Array:
        """For each row, the slope of `outputs @ direction` along each input."""
        slope = np.tile(direction, (len(inputs), 1))
        for weights, layer in zip(self.weights[:0:-1], self._layers(inputs)[:0:-1], strict=True):
            slope = slope @ weights.T * (layer > 0)
        return slope @ self.weights[0].T


@dataclass(frozen=True)
class Space:
    axes: Array
    damping: Array
    """How much of its extent along each axis a row loses."""
    stretch: Array

    def __call__(self, inputs: Array) -> Array:
        return (inputs - (inputs @ self.axes * self.damping) @ self.axes.T) * self.stretch

    def pull_back(self, slope: Array) -> Array:
        slope = slope * self.stretch
        return slope - (slope @ self.axes * self.damping) @ self.axes.T


@dataclass(frozen=True)
class KernelMachine:
    space: Space
    levels: Array
    """The training pieces in that space, in steps of `unit`, one byte each."""
    unit: Array
    coefficients: Array

    @cached_property
    def _centres(self) -> Array:
        return self.levels * self.unit

    @cached_property
    def _lengths(self) -> Array:
        return np.einsum("ij,ij->i", self._centres, self._centres)

    def inputs(self) -> Array:
        """The training pieces that it keeps, as they were before they entered its space."""
        axes, damping = self.space.axes.astype(np.float32), self.space.damping
        rows = self.levels * (self.unit / self.space.stretch)
        return (rows + (rows @ axes * (damping / (1 - damping))) @ axes.T).astype(np.float32)

    def _similarity(self, rows: Array) -> Array:
        return np.exp(-squared_distances(rows, self._centres, self._lengths))

    def __call__(self, inputs: Array) -> Array:
        return self._similarity(self.space(inputs)) @ self.coefficients

    def gradient(self, inputs: Array, direction: Array) -> Array:
        """For each row, the slope of `outputs @ direction` along each input."""
        rows = self.space(inputs)
        pull = self._similarity(rows) * (self.coefficients @ direction).astype(np.float32)
        return self.space.pull_back(2 * (pull @ self._centres - pull.sum(axis=1, keepdims=True) * rows))


@dataclass(frozen=True)
class Ensemble(Predictor):
    scaler: Scaler
    machine: KernelMachine
    networks: tuple[Network, ...]
    emphasis: Array

    def scores(self, table: Array) -> Array:
        inputs = self.scaler(table)
        learned = np.mean([network(inputs * self.emphasis) for network in self.networks], axis=0)
        return (_KERNEL_WEIGHT * self.machine(inputs) + _NETWORK_WEIGHT * learned).astype(float)

    def contributions(self, row: Array, usual: Array, direction: Array) -> Array:
        """Integrated gradients: they add up to the change in the score."""
        start, end = self.scaler(np.stack((usual, row)))
        path = (start + (np.arange(_PATH_STEPS)[:, None] + 0.5) / _PATH_STEPS * (end - start)).astype(np.float32)
        learned = np.mean([network.gradient(path * self.emphasis, direction) for network in self.networks], axis=0)
        slope = _KERNEL_WEIGHT * self.machine.gradient(path, direction) + _NETWORK_WEIGHT * learned * self.emphasis
        return slope.mean(axis=0) * (end - start)

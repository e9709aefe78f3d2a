"""A small ReLU neural network that predicts each seat's chance to win."""

from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np

from games.bots.simulator.codes import Floats


@dataclass(frozen=True)
class Network:
    weights: list[Floats]
    biases: list[Floats]

    @classmethod
    def untrained(cls, sizes: list[int], rng: np.random.Generator) -> Self:
        weights = [
            rng.normal(scale=inputs**-0.5, size=(inputs, outputs)).astype(np.float32)
            for inputs, outputs in pairwise(sizes)
        ]
        return cls(weights, [np.zeros(outputs, np.float32) for outputs in sizes[1:]])

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path, allow_pickle=False) as file:
            arrays = [file[name].astype(np.float32) for name in file.files]
        return cls(weights=arrays[: len(arrays) // 2], biases=arrays[len(arrays) // 2 :])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, *(array.astype(np.float16) for array in self.parameters))

    @property
    def parameters(self) -> list[Floats]:
        return self.weights + self.biases

    def chances(self, features: Floats) -> Floats:
        """Predict win chances, indexed by [position, seat], with seats ordered as in `features`."""
        return self._layers(features)[-1]

    def gradients(self, features: Floats, targets: Floats) -> list[Floats]:
        """The gradient of the mean cross-entropy with respect to each of `parameters`."""
        *inputs, chances = self._layers(features)
        error = (chances - targets) / np.float32(len(features))
        weights: list[Floats] = []
        biases: list[Floats] = []
        for depth in reversed(range(len(inputs))):
            weights.insert(0, inputs[depth].T @ error)
            biases.insert(0, error.sum(axis=0))
            if depth:
                error = error @ self.weights[depth].T
                error *= inputs[depth] > 0
        return weights + biases

    def _layers(self, features: Floats) -> list[Floats]:
        layers = [features]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            hidden = layers[-1] @ weights
            hidden += biases
            # np.maximum is much faster with an array of zeros than with the scalar 0.
            layers.append(np.maximum(hidden, np.zeros_like(biases), out=hidden))
        # The softmax is computed transposed, because numpy is slow at summing many short rows.
        scores = self.weights[-1].T @ layers[-1].T + self.biases[-1][:, None]
        odds = np.exp(scores - scores.max(axis=0))
        return [*layers, (odds / odds.sum(axis=0)).T]

"""The method of the example paper: ridge regression on random features, in two stages."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


class Relay:
    """The second stage sees the features and what the first makes of every target."""

    def __init__(self, width: int = 128, scale: float = 2.0, stages: int = 2) -> None:
        self.width, self.scale, self.stages = width, scale, stages

    def _features(self, X: Array) -> Array:
        return np.hstack([np.ones((len(X), 1)), X, np.cos(X @ self.waves + self.phases) / 2])

    def fit(self, X: Array, Y: NDArray[np.int64]) -> "Relay":
        # mdcbench seeds NumPy before each fit.
        self.waves = np.random.normal(scale=self.scale, size=(X.shape[1], self.width))
        self.phases = np.random.uniform(0, 2 * np.pi, self.width)
        blocks = [np.eye(column.max() + 1)[column] for column in Y.T]
        self.cuts = np.cumsum([block.shape[1] for block in blocks])[:-1]
        wanted, Z = np.hstack(blocks), self._features(X)
        self.weights = []
        for _ in range(self.stages):
            solver = np.linalg.solve(Z.T @ Z + np.eye(Z.shape[1]), Z.T)
            self.weights.append(solver @ wanted)
            leverage = (Z * solver.T).sum(axis=1, keepdims=True)
            left_out = wanted - (wanted - Z @ self.weights[-1]) / (1 - leverage)
            Z = np.hstack([Z, np.tanh(8 * left_out - 4)])
        return self

    def predict(self, X: Array) -> NDArray[np.int64]:
        Z = self._features(X)
        for weights in self.weights:
            scores = Z @ weights
            Z = np.hstack([Z, np.tanh(8 * scores - 4)])
        return np.column_stack([block.argmax(axis=1) for block in np.split(scores, self.cuts, axis=1)])

"""How likely each meaning is: kernel logistic regression, fitted to a shelf on first use."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from diagrade.methods.mcts.understanding.bank import Phrasing, Shelf, shelves
from diagrade.methods.mcts.understanding.features import Features, features_of
from diagrade.methods.mcts.understanding.slots import Slots
from diagrade.methods.mcts.understanding.words import MARK
from diagrade.models.embeddings import Embedder

Matrix = NDArray[np.float32]
_PENALTY = 0.007
_ROUNDS, _MOMENTUM = 200, 0.96
_USUAL_LENGTH = 5.0  # added to each vector's, so that a short question's few cues don't loom large
_INTERCEPT = 0.15
_EMBEDDING_WEIGHT = 0.4
_OFF_TOPIC = 4.0  # the head start, as log odds, of the meanings that suit a phrasing's diagram


class Classifier:
    """By cues alone, or with an embedder, by cues and sentence embeddings together."""

    def __init__(self, phrasings: Sequence[Phrasing], embedder: Embedder | None = None) -> None:
        self.topics = {phrasing.meaning: phrasing.topic for phrasing in phrasings}
        self.embedder = embedder
        examples = [features_of(phrasing.slots) for phrasing in phrasings]
        counts = Counter(feature for example in examples for feature in example)
        self.columns = {feature: column for column, feature in enumerate(counts)}
        rows = np.array([self._by_cues(example) for example in examples])
        if embedder:
            vectors = embedder.embed_corpus([_sentence(phrasing.slots) for phrasing in phrasings])
            self.centre = vectors.mean(axis=0)
            rows = np.hstack([rows, self._spread(vectors)])
        self.mean = rows.mean(axis=0)
        rows = self._centred(rows)
        truth = np.array([[p.meaning == meaning for meaning in self.topics] for p in phrasings])
        rivals = [
            [{p.topic, t} == {"flowcharts", "trees"} for t in self.topics.values()]
            for p in phrasings
        ]
        self.weights = rows.T @ _fit(rows @ rows.T, truth, -_OFF_TOPIC * np.array(rivals))

    def odds(self, slots: Slots) -> dict[str, float]:
        row = self._by_cues(features_of(slots))
        if self.embedder:
            row = np.hstack([row, self._spread(self.embedder.embed([_sentence(slots)]))[0]])
        return dict(
            zip(self.topics, map(float, _softmax(self._centred(row) @ self.weights)), strict=True)
        )

    def _by_cues(self, features: Features) -> Matrix:
        row = np.zeros(len(self.columns), dtype=np.float32)
        for feature in features.keys() & self.columns.keys():
            row[self.columns[feature]] = features[feature]
        return row / np.float32(math.hypot(_USUAL_LENGTH, *features.values()))

    def _centred(self, rows: Matrix) -> Matrix:
        """With a constant for the intercept. Centring lets the fit take far longer steps."""
        intercept = np.full((*rows.shape[:-1], 1), _INTERCEPT, dtype=np.float32)
        return np.concatenate([rows - self.mean, intercept], axis=-1)

    def _spread(self, vectors: Matrix) -> Matrix:
        """Without what all questions on a shelf have in common."""
        apart = vectors - self.centre
        lengths = np.linalg.norm(apart, axis=1, keepdims=True) + 1e-6
        return np.asarray(_EMBEDDING_WEIGHT * apart / lengths, dtype=np.float32)


@lru_cache(maxsize=64)
def classifier_for(shelf: Shelf, embedder: Embedder | None) -> Classifier:
    return Classifier(shelves()[shelf], embedder)


def _sentence(slots: Slots) -> str:
    named = re.sub(MARK, lambda mark: "XYZ"[slots.marks.find(mark[0]) % 3], slots.text)
    return named.replace("~", "…")


def _fit(kernel: Matrix, truth: NDArray[np.bool_], offsets: NDArray[np.float64]) -> Matrix:
    """The dual weights, by Nesterov's accelerated gradient."""
    leading = kernel[0]
    for _ in range(20):
        leading = kernel @ (leading / np.linalg.norm(leading))
    rate = 2 / (float(np.linalg.norm(leading)) + 2 * _PENALTY)  # the longest stable step
    weights: Matrix = np.zeros(truth.shape, dtype=np.float32)
    ahead = weights
    for _ in range(_ROUNDS):
        slope = _softmax(kernel @ ahead + offsets) - truth + _PENALTY * ahead
        weights, before = (ahead - rate * slope).astype(np.float32), weights
        ahead = weights + np.float32(_MOMENTUM) * (weights - before)
    return weights


def _softmax(scores: NDArray[np.floating]) -> Matrix:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True), dtype=np.float32)
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))

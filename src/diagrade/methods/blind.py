"""A baseline that sees no image, to measure how much the questions' text gives away.

It learns from training questions. A log-linear model over hashed text features ranks a question's
options, and an open question gets the commonest answer of the questions most like it.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from diagrade.models.protocol import Model
from diagrade.questions.example import Example
from diagrade.questions.no_answer import without_offer
from diagrade.questions.types import Answer, Form, Items, Query
from diagrade.seeds import seeded

_NUMBERS = 12

_FEATURES = 1 << 20
"""Features are hashed to this many places."""

_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”')
_WORD = re.compile(r"[a-z]+|\d+|[\u4e00-\u9fff]")
_LABELS_COMPARED = 3

_EPOCHS, _RATE = 2, 0.02


@dataclass(frozen=True)
class Sample:
    question: str
    options: Sequence[str]
    right: int


class Ranker:
    """Trained by AdaGrad, whose steps are large for rare features and small for common ones."""

    def __init__(self, samples: Sequence[Sample], seed: int) -> None:
        self._weights = np.zeros(_FEATURES)
        squares, chance = np.full(_FEATURES, 1.0), seeded(seed, "blind")
        for _ in range(_EPOCHS):
            for sample in chance.sample(samples, len(samples)):
                features = _features_for(sample.question, sample.options)
                errors = self._probabilities(features)
                errors[sample.right] -= 1
                for places, error in zip(features, errors, strict=True):
                    squares[places] += error**2
                    self._weights[places] -= _RATE * error / np.sqrt(squares[places])

    def best(self, question: str, options: Sequence[str]) -> str:
        return options[int(self.probabilities(question, options).argmax())]

    def probabilities(self, question: str, options: Sequence[str]) -> NDArray[np.float64]:
        return self._probabilities(_features_for(question, options))

    def _probabilities(self, features: Sequence[NDArray[np.int64]]) -> NDArray[np.float64]:
        scores = np.array([self._weights[places].sum() for places in features])
        weights: NDArray[np.float64] = np.exp(scores - scores.max())
        return weights / float(weights.sum())


class Blind:
    """Ranks choices, yes and no, and common numbers. Any other answer is one that it remembers."""

    def __init__(self, pool: Sequence[Example], seed: int = 0) -> None:
        self._pool, self._seed = pool, seed

    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        return [Answer(self.guess(query), source="lookup") for query in queries]

    def guess(self, query: Query | Example) -> Items:
        if options := self._options(query):
            return (self._ranker.best(query.question, options),)
        seen = (self._memory[key] for key in _keys(query) if key in self._memory)
        return next((answers.most_common(1)[0][0] for answers in seen), ())

    def _options(self, query: Query | Example) -> Items:
        if query.form is Form.YES_NO:
            return "yes", "no"
        return self._numbers if query.form is Form.NUMBER else query.choices

    @cached_property
    def _numbers(self) -> Items:
        counts = Counter(row.answer[0] for row in self._pool if row.form is Form.NUMBER)
        return tuple(number for number, _ in counts.most_common(_NUMBERS))

    @cached_property
    def _ranker(self) -> Ranker:
        samples = [
            Sample(row.question, options, options.index(row.answer[0]))
            for row in self._pool
            if row.answer[0] in (options := self._options(row))
        ]
        return Ranker(samples, self._seed)

    @cached_property
    def _memory(self) -> dict[Hashable, Counter[Items]]:
        memory: dict[Hashable, Counter[Items]] = defaultdict(Counter)
        for row in self._pool:
            for key in _keys(row):
                memory[key][row.answer] += 1
        return memory


def _keys(query: Query | Example) -> Iterator[Hashable]:
    """What a question may share with earlier ones, the most telling first."""
    yield query.form, query.question
    if labels := quoted(query.question):
        yield query.form, labels
    yield query.form, _template(query.question)
    yield query.form


def quoted(question: str) -> tuple[str, ...]:
    return tuple(straight or curly for straight, curly in _QUOTED.findall(without_offer(question)))


def _template(question: str) -> str:
    """The wording, without the labels that it quotes."""
    return _QUOTED.sub("_", question)


def _features_for(question: str, options: Sequence[str]) -> list[NDArray[np.int64]]:
    """For each option: its own traits, and each paired with each trait of the question."""
    labels = quoted(question)
    setting = _hashed(["", *_words(_template(question)), *_label_traits(labels)])
    found = []
    for at, option in enumerate(options):
        traits = _hashed(_option_traits(option, at, options, labels))
        own = _hashed([option, *_words(option), *(f"{option}|{label}" for label in labels)])
        found.append(
            np.concatenate([own, (traits[:, None] * 1_000_003 + setting).ravel()]) % _FEATURES
        )
    return found


def _label_traits(labels: Sequence[str]) -> Iterator[str]:
    yield f"labels {len(labels)}"
    for at, label in enumerate(labels[:_LABELS_COMPARED]):
        yield from (f"label {at} {trait}" for trait in (*_surface_traits(label), *_words(label)))
    for (i, one), (j, other) in combinations(enumerate(labels[:_LABELS_COMPARED]), 2):
        yield f"labels {i} {j} share {_shared(one, other)}"
        yield f"labels {i} {j} longer {len(one) > len(other)}"


def _option_traits(
    option: str, at: int, options: Sequence[str], labels: Sequence[str]
) -> Iterator[str]:
    if option.isdecimal():
        less = sum(other.isdecimal() and int(other) < int(option) for other in options)
        yield from (f"is {option}", f"rank {less} of {len(options)}")
    else:
        yield from _surface_traits(option)
        yield f"longer than {sum(len(other) < len(option) for other in options)} of {len(options)}"
        yield f"quoted {option in labels}"
        yield f"shares {_shared(option, ' '.join(labels[:_LABELS_COMPARED]))}"
    yield f"place {at} of {len(options)}"


def _surface_traits(label: str) -> tuple[str, ...]:
    return f"asks {label.endswith(('?', '？'))}", f"ends {label[-2:]}", f"size {len(label) // 4}"


def _shared(one: str, other: str) -> int:
    return min(len(set(_words(one)) & set(_words(other))), 2)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _hashed(texts: Iterable[str]) -> NDArray[np.int64]:
    return np.array([zlib.crc32(text.encode()) for text in dict.fromkeys(texts)], dtype=np.int64)

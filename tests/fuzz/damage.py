"""Damaging a good file, and the rule for every reader: a result or a UserError, and no hang.

DIAGRADE_FUZZ=2000 pytest tests/fuzz tries 2,000 fresh cases for each test, in place of CI's few.
"""

import os
import signal
from contextlib import contextmanager, suppress

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st

from diagrade.errors import UserError

_CASES = int(os.environ.get("DIAGRADE_FUZZ", 0))
_HANG = 10  # seconds of this process's own CPU, so that a busy machine can't fail a test
_ANYWHERE = (
    *"\n\r\t ,;:|\"'\\/[]{}<>&#*!?-=.%\0\ufeff\u2028\xa0²٣水İ",
    *("", "0", "-1", "1e999", "9" * 5_000, "NaN", "null", "true", "\\ud800", "[]", "{}"),
)

fuzz = settings(
    max_examples=_CASES or 36,
    derandomize=not _CASES,
    database=None,
    deadline=None,
    phases=[Phase.generate],  # Damage is placed at random, so shrinking gains little.
    suppress_health_check=list(HealthCheck),
)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from((*_ANYWHERE, "A", "L3", "x; y", "['a' 'b']", "{'A': 1}", "[{1}]", "test")),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("Aab1"), inner),
    max_leaves=5,
)


@st.composite
def damaged(draw, sample, *words):
    """The sample, text or bytes, with a few stretches replaced, repeated or cut out."""
    pieces = st.sampled_from((*_ANYWHERE, *words))
    if isinstance(sample, bytes):
        pieces = st.binary(max_size=4) | st.sampled_from([b"\0", b"\xff", b"\x7f\xff\xff\xff"])
    # Hypothesis's own integers favour 0, which would mostly break a file's first character.
    chance = draw(st.randoms(use_true_random=True))
    for _ in range(draw(st.integers(1, 3))):
        start = chance.randint(0, len(sample))
        piece = draw(pieces)
        end = start + chance.choice([0, 0, 1, 1, len(piece), 3, 12, 10**6])
        if chance.random() < 0.15:
            piece = (piece or sample[start:end])[:20] * chance.choice([2, 40, 1_200])
        sample = sample[:start] + piece + sample[end:]
    return sample


@st.composite
def altered(draw, value):
    """A JSON value in which one part, at any depth, is another value or is missing."""
    if not isinstance(value, dict | list) or not value:
        return draw(values)
    copy = value.copy()
    key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
    change = draw(st.sampled_from(["inside"] * 4 + ["replace", "remove"]))
    if change == "remove":
        del copy[key]
    else:
        copy[key] = draw(altered(copy[key]) if change == "inside" else values)
    return copy


@contextmanager
def without_hanging():
    def stop(*_):
        raise AssertionError(f"The reader is still working after {_HANG} s.")

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _HANG)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


@contextmanager
def read_or_refused():
    with without_hanging(), suppress(UserError):
        yield

"""Progress on standard error: a bar on a terminal, and plain lines in a job's log."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_SECONDS_BETWEEN_LOG_LINES = 10
_BAR_WIDTH = 24


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def warn(message: str) -> None:
    note(f"warning: {message}")


class Progress:
    """Counts work done, and estimates what is left from this process's own pace."""

    def __init__(self, title: str, total: int, done: int = 0) -> None:
        self._title, self._total = title, total
        self._done = self._done_at_start = done
        self._started = self._shown = time.monotonic()

    def advance(self, amount: int = 1, detail: str = "") -> None:
        self._done += amount
        now, finished = time.monotonic(), self._done >= self._total
        line = f"{self._title}: {self._done}/{self._total}, {self._timing(now)}"
        line += f", {detail}" if detail else ""
        if sys.stderr.isatty():
            filled = _BAR_WIDTH * self._done // max(self._total, 1)
            bar = "━" * filled + "·" * (_BAR_WIDTH - filled)
            print(
                f"\r\x1b[K{bar} {line}", end="\n" if finished else "", file=sys.stderr, flush=True
            )
        elif finished or now - self._shown >= _SECONDS_BETWEEN_LOG_LINES:
            self._shown = now
            note(line)

    def _timing(self, now: float) -> str:
        spent = now - self._started
        if self._done >= self._total:
            return f"took {_clock(spent)}"
        pace = spent / max(self._done - self._done_at_start, 1)
        return f"{_clock(pace * (self._total - self._done))} left"


def track(items: Iterable[T], title: str, total: int) -> Iterator[T]:
    progress = Progress(title, total)
    for item in items:
        yield item
        progress.advance()


def _clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"

"""Running independent pieces of work on every core."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def in_workers(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], workers: int | None = None
) -> Iterator[Result]:
    """Each piece's result, in order. None is as many workers as this job has cores."""
    count = min(workers or cpu_count(), len(pieces))
    if count <= 1:
        yield from map(work, pieces)
        return
    run = Parallel(
        count, return_as="generator", batch_size=1, initializer=_end_with, initargs=(os.getpid(),)
    )
    yield from run(map(delayed(work), pieces))


def _end_with(parent: int) -> None:
    """A killed job's workers mustn't go on writing beside the job that resumes it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()

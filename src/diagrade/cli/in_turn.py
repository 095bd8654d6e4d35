"""Running several jobs one after another, such as a grid's cells or a sweep's trials."""

import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

from diagrade.errors import require
from diagrade.progress import note

_STOPS = [getattr(signal, name) for name in ("SIGTERM", "SIGUSR1") if hasattr(signal, name)]


def run_in_turn(what: str, jobs: Mapping[str, Sequence[str]]) -> None:
    """Run each job's arguments. A failure doesn't stop the others, but a request to stop does."""
    failed = []
    for number, (name, arguments) in enumerate(jobs.items(), start=1):
        note(f"{what.capitalize()} {number} of {len(jobs)}: {name}")
        # A process of its own gives back all GPU memory, and lets Lightning start its ranks.
        if _run([sys.executable, "-m", "diagrade", *arguments]):
            failed.append(name)
    require(
        not failed,
        f"These {what}s failed, for the reasons above: {', '.join(failed)}. The others are done. "
        "Run the same command again to finish them.",
    )


def _run(line: Sequence[str]) -> int:
    child, received = subprocess.Popen(line), []

    def pass_on(number: int, _: object) -> None:
        received.append(number)
        child.send_signal(number)

    before = {number: signal.signal(number, pass_on) for number in _STOPS}
    try:
        with child:
            status = child.wait()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops := received or [number for number in _STOPS if status in (128 + number, -number)]:
        raise SystemExit(128 + stops[0])
    return status

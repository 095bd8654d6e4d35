"""Time the making of a 1,024 px image's 10 views. The target is 150 ms.

python benchmarks/views.py IMAGE...
"""

import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import cv2

from diagrade.images.load import load_picture
from diagrade.images.perturb import make_view, make_views
from diagrade.images.picture import Picture
from diagrade.images.repair import repair, restored_view
from diagrade.limits import DEFAULT_LIMITS

SIDE = 1024


def perturbed(picture: Picture) -> list[Picture]:
    return make_views(picture, 10, seed=0)


def perturbed_on_one_thread(picture: Picture) -> list[Picture]:
    return [make_view(picture, index, seed=0) for index in range(1, 11)]


def restored(picture: Picture) -> list[Picture]:
    repaired = repair(picture).picture
    return [restored_view(repaired, index) for index in range(1, 11)]


def milliseconds(make: Callable[[Picture], object], picture: Picture) -> float:
    started = time.perf_counter()
    make(picture)
    return 1000 * (time.perf_counter() - started)


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    cv2.setNumThreads(1)
    given = [load_picture(Path(path), DEFAULT_LIMITS).pixels for path in sys.argv[1:]]
    for shape in ("square", "own shape"):
        sizes = [
            (SIDE, SIDE)
            if shape == "square"
            else [SIDE * s // max(p.shape) for s in p.shape[1::-1]]
            for p in given
        ]
        pictures = [Picture.of(cv2.resize(*each)) for each in zip(given, sizes, strict=True)]
        for make in (perturbed, perturbed_on_one_thread, restored):
            for picture in pictures[:3]:  # The noise tables are made once in a process.
                make(picture)
            times = [milliseconds(make, picture) for picture in pictures]
            print(
                f"{make.__name__}, {shape}: median {statistics.median(times):.0f} ms, "
                f"slowest {max(times):.0f} ms, of {len(times)} images"
            )


if __name__ == "__main__":
    main()

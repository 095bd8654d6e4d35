"""`diagrade build`."""

from diagrade.cli.commands import build_rdbench, build_scidiagram
from diagrade.errors import require, suggest

_BENCHMARKS = {"rdbench": build_rdbench.build, "scidiagram": build_scidiagram.build}


def run(arguments: list[str]) -> None:
    name, *rest = arguments or [""]
    if name in ("-h", "--help"):
        print(f"usage: diagrade build {{{','.join(_BENCHMARKS)}}} --out DIR [--help]")
        return
    require(name in _BENCHMARKS, f"Unknown benchmark '{name}'. {suggest(name, _BENCHMARKS)}")
    manifest = _BENCHMARKS[name](rest)
    for split, count in manifest.counts.items():
        questions, images = count["questions"], count["images"]
        print(f"{manifest.benchmark} {split}: {questions:,} questions on {images:,} images")

"""The command line: arguments in, calls out."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from diagrade import __version__
from diagrade.errors import UserError, require, suggest

_COMMANDS = {
    "build": "Build a benchmark: rdbench or scidiagram.",
    "inspect": "Print a dataset's statistics, and export samples to check.",
    "train": "Fine-tune a model with LoRA.",
    "evaluate": "Evaluate a model with one or more methods.",
    "merge": "Fold an adapter into its base model.",
    "ask": "Answer questions about your own images.",
    "parse": "Print the graph in a picture, or a draw.io or BPMN file.",
    "report": "Lay runs side by side.",
    "rescore": "Read runs' stored replies again, and recompute their metrics.",
    "sweep": "Run the trials of a W&B sweep file, and rank them.",
    "cells": "List the run folders of a train or evaluate command's grid.",
    "fetch": "Download what a job needs, for nodes without internet.",
    "doctor": "Check CUDA, bitsandbytes, DeepSpeed, fonts and W&B.",
}
_USAGE = "\n".join(
    [
        "usage: diagrade COMMAND [--help]",
        "",
        *(f"  {name:<10}{summary}" for name, summary in _COMMANDS.items()),
    ]
)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # A job's locale may be plain ASCII.
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:  # A reader such as `head` has had enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        if error.filename is None and error.strerror is None:
            raise
        place = f"{error.filename}: " if error.filename else ""
        fix = "Check the path, its permissions and the free space, then run the same command again."
        print(f"error: {place}{error.strerror}. {fix}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def _dispatch(arguments: list[str]) -> None:
    require(bool(arguments), f"Name a command.\n{_USAGE}")
    name, *rest = arguments
    if name in ("-h", "--help", "--version"):
        print(__version__ if name == "--version" else _USAGE)
        return
    require(name in _COMMANDS, f"Unknown command '{name}'. {suggest(name, _COMMANDS)}")
    import_module(f"diagrade.cli.commands.{name}").run(rest)

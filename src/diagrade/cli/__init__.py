"""The command line: arguments in, calls out."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from diagrade import __version__
from diagrade.errors import UserError, require, suggest
from diagrade.lazy_imports import importing

# Each command is the function of its name in a module, which imports the work late so that --help
# is quick.
_COMMANDS = {
    "build": ("datasets", "Build a benchmark: rdbench, scidiagram, an outside one or your own."),
    "inspect": ("datasets", "Write a dataset's statistics, and samples to check."),
    "train": ("jobs", "Fine-tune a model with LoRA."),
    "evaluate": ("jobs", "Evaluate a model with one or more methods."),
    "serve": ("jobs", "Evaluate through a vLLM server that the job starts and stops."),
    "merge": ("machine", "Fold an adapter into its base model."),
    "ask": ("questions", "Answer questions about your own images."),
    "parse": ("questions", "Print the graph in a picture, or a draw.io or BPMN file."),
    "report": ("results", "Lay runs side by side."),
    "rescore": ("results", "Read runs' stored replies again, and recompute their metrics."),
    "sweep": ("sweep", "Run the trials of a W&B sweep file, and rank them."),
    "cells": ("jobs", "List the run folders of a job's grid."),
    "fetch": ("machine", "Download what a job needs, for nodes without internet."),
    "doctor": ("machine", "Check CUDA, bitsandbytes, DeepSpeed, fonts and W&B, or a model."),
}
_USAGE = "\n".join(
    [
        "usage: diagrade COMMAND [--help]",
        "",
        *(f"  {name:<10}{summary}" for name, (_, summary) in _COMMANDS.items()),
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
    with importing():
        module = import_module(f"diagrade.cli.{_COMMANDS[name][0]}")
    getattr(module, name)(rest)

"""From a command line to the dataclass that is its schema."""

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jsonargparse import ArgumentParser

from diagrade.api.config import Config
from diagrade.api.grid import grid_cells, in_own_folder
from diagrade.api.options import (
    Options,
    Setting,
    Settings,
    checked,
    explain,
    instantiate,
    known_keys,
    read_files,
)
from diagrade.errors import UserError
from diagrade.evaluation.settings import Choice
from diagrade.yaml_files import read_yaml


def parse_options(
    schema: type[Options],
    command: str,
    arguments: Sequence[str],
    positional: Mapping[str, str | None] | None = None,
    cell: Settings | None = None,
) -> Options:
    """Defaults, then each `--config`, a grid's `cell`, and flags. `positional` gives nargs."""
    # A flag that may name a class replaces a file's class, where jsonargparse would merge the two.
    kinds = (Choice, Choice | None, Choice | list[Choice])
    choices = [key for key, kind in known_keys(schema).items() if kind in kinds]
    taken, flags = take_flags(arguments, "config", *choices)
    classes = {key: Setting(_choice(key, taken[key][-1])) for key in choices if taken[key]}
    settings = read_files(schema, list(map(Path, taken["config"]))) | (cell or {}) | classes
    parser = _parser(schema, command, positional or {})
    try:
        values = parser.parse_args(flags, namespace=checked(schema, settings))
    except argparse.ArgumentError as error:
        raise UserError(explain(error, schema, {})) from error
    return instantiate(schema, values, settings)


def cell_configs(schema: type[Config], command: str, arguments: Sequence[str]) -> dict[str, Config]:
    """The runs that a command line asks for, by their cells' names. Without a grid, that is ""."""
    taken, flags = take_flags(arguments, "config", "cell")
    given = {flag[2:].partition("=")[0] for flag in flags if flag.startswith("--")}
    cells = grid_cells(schema, list(map(Path, taken["config"])), given, taken["cell"][-1:])
    return {
        name: in_own_folder(parse_options(schema, command, arguments, cell=cell), name)
        for name, cell in cells.items()
    }


def take_flags(arguments: Sequence[str], *names: str) -> tuple[dict[str, list[str]], list[str]]:
    """Every value of each of these flags, and the other arguments."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    for name in names:
        parser.add_argument(f"--{name}", action="append", default=[])
    try:
        taken, rest = parser.parse_known_args(arguments)
    except argparse.ArgumentError as error:
        raise UserError(f"{error.argument_name} needs a value: {error.message}.") from error
    return vars(taken), rest


def _choice(key: str, text: str) -> Any:
    return read_yaml(Path(f"--{key}"), text) if text.startswith(("{", "[")) else text


def _parser(schema: type, command: str, positional: Mapping[str, str | None]) -> ArgumentParser:
    summary = str(schema.__doc__).splitlines()[0]
    parser = ArgumentParser(
        prog=f"diagrade {command}",
        usage=" ".join(["%(prog)s", *map(str.upper, positional), "[--KEY VALUE]..."]),
        description=summary,
        exit_on_error=False,
        allow_abbrev=False,
    )
    switches = [
        name for name, kind in known_keys(schema).items() if kind is bool and "." not in name
    ]
    for name, nargs in positional.items():
        kind = str if name == "question" else Path
        parser.add_argument(name, nargs=nargs, type=kind, help=_help(schema, name))
    for name in switches:
        parser.add_argument(f"--{name}", action="store_true", help=_help(schema, name))
    parser.add_argument("--config", metavar="FILE", help="A YAML file of options. Give any number.")
    if "trainer" in known_keys(schema):
        parser.add_argument("--cell", help="Run one cell of a config's grid, by name or number.")
    if command == "evaluate":
        text = "Count the answers and calls that are still to come, and stop."
        parser.add_argument("--dry-run", action="store_true", help=text)
    parser.add_class_arguments(schema, skip={*positional, *switches}, as_group=False)
    return parser


def _help(schema: type, name: str) -> str:
    found = re.search(rf"^\s+{name}: (.*)$", str(schema.__doc__), re.MULTILINE)
    return found[1] if found else ""

"""Reading `--config` files, with the file and line of any mistake."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_type_hints

import yaml

from diagrade.errors import UserError, require, suggest
from diagrade.files import read_text


class _Loader(yaml.SafeLoader):
    """YAML 1.1 reads 1e-5 as text, which nobody means."""


_Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float",
    re.compile(r"^[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+$"),
    list("-+.0123456789"),
)


@dataclasses.dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    place: str


def read_settings(paths: Sequence[Path], schema: type) -> Iterator[Setting]:
    """Each file's settings in turn, under dotted keys, so that files merge key by key."""
    for path in paths:
        try:
            loader = _Loader(read_text(path))
            root = loader.get_single_node()
            if root is not None:
                yield from _settings(loader, root, schema, path, "")
        except yaml.YAMLError as error:
            mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
            place = f"{path}:{mark.line + 1}" if mark else path
            raise UserError(
                f"{place}: this isn't valid YAML ({problem}). Check its indentation and quotes."
            ) from error


def is_group(kind: Any) -> bool:
    return dataclasses.is_dataclass(kind)


def known_keys(schema: type, prefix: str = "") -> dict[str, Any]:
    """Every dotted key of a dataclass, with its type."""
    keys = {}
    for name, kind in get_type_hints(schema).items():
        keys[prefix + name] = kind
        if is_group(kind):
            keys |= known_keys(kind, f"{prefix}{name}.")
    return keys


def _settings(
    loader: _Loader, node: yaml.Node, schema: type, path: Path, prefix: str
) -> Iterator[Setting]:
    if not isinstance(node, yaml.MappingNode):
        what = f"'{prefix[:-1]}'" if prefix else "a config file"
        raise UserError(f"{path}:{node.start_mark.line + 1}: {what} must hold `key: value` lines.")
    known, seen = known_keys(schema), set()
    for name, _ in node.value:
        place = f"{path}:{name.start_mark.line + 1}"
        require(str(name.value) not in seen, f"{place}: '{name.value}' is given twice. Remove one.")
        seen.add(str(name.value))
    loader.flatten_mapping(node)
    for name, value in node.value:
        key, place = f"{prefix}{name.value}", f"{path}:{name.start_mark.line + 1}"
        # The Trainer's keys are Lightning's, which is imported only if one is given.
        is_lightnings = key.startswith("trainer.") and "trainer" in known
        require(
            key in known or is_lightnings, f"{place}: unknown key '{key}'. {suggest(key, known)}"
        )
        if key == "trainer" or is_group(known.get(key)):
            if value.tag != "tag:yaml.org,2002:null":
                yield from _settings(loader, value, schema, path, f"{key}.")
        else:
            yield Setting(key, loader.construct_object(value, deep=True), place)

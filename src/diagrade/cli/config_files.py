"""Reading `--config` files, with the file and line of any mistake."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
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
        with _opened(path) as (loader, root):
            if root is not None:
                yield from _settings(loader, root, schema, path, "")


def read_grid(paths: Sequence[Path], schema: type) -> dict[str, dict[str, list[Setting]]]:
    """The settings of each entry of each axis. A later file's axis replaces an earlier one's."""
    axes = {}
    for path in paths:
        with _opened(path) as (loader, root):
            top = _pairs(loader, root, path, "a config file") if root else {}
            grid = _pairs(loader, top["grid"][1], path, "'grid'") if "grid" in top else {}
            for axis, (place, body) in grid.items():
                entries = _pairs(loader, body, path, f"the axis '{axis}'")
                require(
                    bool(entries) and all(re.fullmatch(r"\w[\w.-]*", name) for name in entries),
                    f"{place}: '{axis}' needs entries named with letters, digits, dots and dashes.",
                )
                axes[axis] = {
                    name: list(_settings(loader, entry, schema, path, ""))
                    for name, (_, entry) in entries.items()
                }
    return axes


def read_mapping(text: str) -> Any:
    return yaml.load(text, _Loader)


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


@contextmanager
def _opened(path: Path) -> Iterator[tuple[_Loader, yaml.Node | None]]:
    try:
        loader = _Loader(read_text(path))
        yield loader, loader.get_single_node()
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", error)
        place = f"{path}:{mark.line + 1}" if mark else path
        raise UserError(
            f"{place}: this isn't valid YAML ({problem}). Check its indentation and quotes."
        ) from error


def _pairs(
    loader: _Loader, node: yaml.Node, path: Path, what: str
) -> dict[str, tuple[str, yaml.Node]]:
    """Each key of a mapping, with its place and its value."""
    if not isinstance(node, yaml.MappingNode):
        raise UserError(f"{path}:{node.start_mark.line + 1}: {what} must hold `key: value` lines.")
    seen = set()
    for name, _ in node.value:
        place = f"{path}:{name.start_mark.line + 1}"
        require(str(name.value) not in seen, f"{place}: '{name.value}' is given twice. Remove one.")
        seen.add(str(name.value))
    loader.flatten_mapping(node)
    return {str(key.value): (f"{path}:{key.start_mark.line + 1}", body) for key, body in node.value}


def _settings(
    loader: _Loader, node: yaml.Node, schema: type, path: Path, prefix: str
) -> Iterator[Setting]:
    known, what = known_keys(schema), f"'{prefix[:-1]}'" if prefix else "a config file"
    for name, (place, value) in _pairs(loader, node, path, what).items():
        key = prefix + name
        if key == "grid" and "trainer" in known:
            continue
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

"""Reading `--config` files, with the file and line of any mistake."""

import dataclasses
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_type_hints

import yaml

from diagrade.errors import require, suggest
from diagrade.yaml_files import NULL, Loader, opened, pairs_of, value_of


@dataclasses.dataclass(frozen=True)
class Setting:
    key: str
    value: Any
    place: str


def read_settings(paths: Sequence[Path], schema: type) -> Iterator[Setting]:
    """Each file's settings in turn, under dotted keys, so that files merge key by key."""
    for path in paths:
        with opened(path) as (loader, root):
            if root is not None:
                yield from _settings(loader, root, schema, path, "")


def read_grid(paths: Sequence[Path], schema: type) -> dict[str, dict[str, list[Setting]]]:
    """The settings of each entry of each axis. A later file's axis replaces an earlier one's."""
    axes = {}
    for path in paths:
        with opened(path) as (loader, root):
            top = pairs_of(loader, root, path, "a config file") if root else {}
            grid = pairs_of(loader, top["grid"][1], path, "'grid'") if "grid" in top else {}
            for axis, (place, body) in grid.items():
                entries = pairs_of(loader, body, path, f"the axis '{axis}'")
                require(
                    bool(entries) and all(re.fullmatch(r"\w[\w.-]*", name) for name in entries),
                    f"{place}: '{axis}' needs entries named with letters, digits, dots and dashes.",
                )
                axes[axis] = {
                    name: list(_settings(loader, entry, schema, path, ""))
                    for name, (_, entry) in entries.items()
                }
    return axes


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
    loader: Loader, node: yaml.Node, schema: type, path: Path, prefix: str
) -> Iterator[Setting]:
    known, what = known_keys(schema), f"'{prefix[:-1]}'" if prefix else "a config file"
    for name, (place, value) in pairs_of(loader, node, path, what).items():
        key = prefix + name
        if key == "grid" and "trainer" in known:
            continue
        # The Trainer's keys are Lightning's, which is imported only if one is given.
        is_lightnings = key.startswith("trainer.") and "trainer" in known
        require(
            key in known or is_lightnings, f"{place}: unknown key '{key}'. {suggest(key, known)}"
        )
        if key == "trainer" or is_group(known.get(key)):
            if value.tag != NULL:
                yield from _settings(loader, value, schema, path, f"{key}.")
        else:
            yield Setting(key, _value(loader, value, known.get(key), path), place)


def _value(loader: Loader, node: yaml.Node, kind: Any, path: Path) -> Any:
    """A name or a path stays as it is written, be it 2025, 1.10 or no."""
    if isinstance(node, yaml.ScalarNode) and node.tag != NULL:
        if kind in (str, str | None):
            return node.value
        if kind in (Path, Path | None):  # No shell has seen it, to expand ~.
            return str(Path.home()) + node.value[1:] if node.value[:2] == "~/" else node.value
    return value_of(loader, node, path)

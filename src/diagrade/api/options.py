"""From config files and keywords to the dataclass that is their schema.

A file or a call becomes settings under dotted keys, such as `amcv.tau`, so that they merge key by
key. jsonargparse then checks and converts the values, as it does the command line's flags.
"""

import os
import re
from argparse import ArgumentError
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import MISSING, dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, TypeVar, get_args, get_origin, get_type_hints

import yaml
from jsonargparse import ArgumentParser, Namespace

from diagrade.errors import UserError, require, suggest
from diagrade.evaluation.settings import Choice
from diagrade.yaml_files import NULL, Loader, opened, pairs_of, value_of

AnyPath = str | os.PathLike[str]
Options = TypeVar("Options")

_TAKE_OBJECTS = (
    *("model", "extractor", "method", "methods", "parser", "metrics", "objective"),
    *("family", "data", "mix", "arguments", "judge"),
)
_types_of = cache(get_type_hints)


@dataclass(frozen=True)
class Setting:
    value: Any
    place: str = ""
    """The config file and line that gave it, if one did."""


Settings = dict[str, Setting]


def from_keywords(schema: type[Options], keywords: Mapping[str, Any]) -> Options:
    """A group is a mapping, as in `amcv={"n": 4}`. `config` is one file or several."""
    settings = read_files(schema, config_files(keywords)) | read_keywords(schema, keywords)
    return from_settings(schema, settings)


def from_settings(schema: type[Options], settings: Settings) -> Options:
    return instantiate(schema, checked(schema, settings), settings)


def config_files(keywords: Mapping[str, Any]) -> list[Path]:
    return list(map(Path, several(keywords.get("config") or ())))


def several(value: Any) -> list[Any]:
    """One value, or any number of them, as a list."""
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def known_keys(schema: type) -> dict[str, Any]:
    """Every dotted key of a dataclass, with its type."""
    keys = {}
    for name, kind in _types_of(schema).items():
        keys[name] = kind
        if isinstance(kind, type) and is_dataclass(kind):
            keys |= {f"{name}.{key}": inner for key, inner in known_keys(kind).items()}
    return keys


def read_files(schema: type, paths: Sequence[Path]) -> Settings:
    """The files' settings, of which the later win."""
    settings: Settings = {}
    for path in paths:
        with opened(path) as (loader, root):
            settings.update(read_node(schema, loader, root, path) if root else ())
    return settings


def read_node(
    schema: type, loader: Loader, node: yaml.Node, path: Path, group: str = ""
) -> Iterator[tuple[str, Setting]]:
    """jsonargparse's own reader has no line numbers, and would take the name 1.10 for a number."""
    known, what = known_keys(schema), f"'{group}'" if group else "a config file"
    for name, (place, body) in pairs_of(loader, node, path, what).items():
        key = f"{group}.{name}" if group else name
        if key == "grid" and "trainer" in known:
            continue
        kind = _kind(schema, key, place)
        if _is_group(key, kind):
            yield from () if body.tag == NULL else read_node(schema, loader, body, path, key)
        elif isinstance(body, yaml.ScalarNode) and body.tag != NULL and _is_text(kind):
            home = kind in (Path, Path | None) and body.value.startswith("~/")
            yield key, Setting(f"{Path.home()}{body.value[1:]}" if home else body.value, place)
        else:
            yield key, Setting(value_of(loader, body, path), place)


def read_keywords(schema: type, keywords: Mapping[str, Any], group: str = "") -> Settings:
    settings: Settings = {}
    for name, value in keywords.items():
        key = f"{group}.{name}" if group else name
        if key == "config":
            continue
        kind = _kind(schema, key, "")
        if _is_group(key, kind):
            inner = vars(value) if is_dataclass(value) else value
            require(isinstance(inner, Mapping | None), f"{key} needs a dict of its options.")
            settings |= read_keywords(schema, inner or {}, key)
        elif value is not None or kind not in (Choice, Choice | list[Choice]):  # None: the usual.
            value = _plain(value)
            is_name = _is_text(kind) and isinstance(value, int | float)
            settings[key] = Setting(str(value) if is_name else value)
    return settings


def checked(schema: type, settings: Settings) -> Namespace:
    """The values, each of its option's type. Live objects are left as they are."""
    known, parser = known_keys(schema), ArgumentParser(exit_on_error=False)
    typed, as_they_are = {}, dict[str, Any]()
    for key, setting in settings.items():
        value = setting.value
        if key.startswith("trainer."):  # Its types are checked when the Trainer is made.
            as_they_are.setdefault("trainer", {})[key.removeprefix("trainer.")] = value
        elif setting.place or not (live := live_objects(value)):
            parser.add_argument(f"--{key}", type=known[key])
            typed[key] = value
        else:
            require(
                key.rpartition(".")[2] in _TAKE_OBJECTS and key != "few_shot.data",
                f"{key} can't be a {type(live[0]).__name__}. Give {_describe(known[key])}.",
            )
            alone = get_origin(known[key]) is list and not isinstance(value, list)
            as_they_are[key] = [value] if alone else value
    try:
        values: Namespace = parser.parse_object(typed, defaults=False)
    except ArgumentError as error:
        raise UserError(explain(error, schema, settings)) from error
    for key, value in as_they_are.items():
        values[key] = value
    return values


def instantiate(
    schema: type[Options], values: Namespace, settings: Settings, prefix: str = ""
) -> Options:
    """jsonargparse's own `instantiate` would also make every class_path, before it is checked."""
    arguments, known = {}, known_keys(schema)
    for field in fields(schema):  # type: ignore[arg-type]
        name, key, kind = field.name, prefix + field.name, known[field.name]
        if isinstance(kind, type) and is_dataclass(kind):
            arguments[name] = instantiate(kind, values, settings, f"{key}.")
        elif key in values:
            value = values[key]
            arguments[name] = _empty(key, kind, settings) if value is None else _as_dicts(value)
        else:
            optional = field.default is not MISSING or field.default_factory is not MISSING
            require(optional, f"--{key} is missing. Give {_describe(kind)}.")
    return schema(**arguments)


def explain(error: ArgumentError, schema: type, settings: Settings) -> str:
    """jsonargparse's message, which may take a dozen lines, as one."""
    text, known = str(error), known_keys(schema)
    if unknown := re.match(r"unrecognized arguments: (--?[^\s=]+)", text, re.IGNORECASE):
        return _unknown_option(unknown[1], schema)
    if (invalid := re.match(r'Parser key "([\w.]+)"', text)) and (key := invalid[1]) in known:
        wanted = _describe(known[key])
        if (given := settings.get(key)) and given.place:
            return f"{given.place}: '{key}' can't be {given.value!r:.200}. Give {wanted}."
        return f"--{key} needs {wanted}."
    text = " ".join(text.split())
    return f"{text[:1].upper()}{text[1:]}. See --help."


def live_objects(value: Any) -> list[Any]:
    """Whatever is in a value that a config file couldn't hold."""
    if isinstance(value, dict) or type(value) is list:
        parts = value.values() if isinstance(value, dict) else value
        return [found for part in parts for found in live_objects(part)]
    return [] if isinstance(value, str | int | float | Path | None) else [value]


def _kind(schema: type, key: str, place: str) -> Any:
    """An option's type. An unknown one is refused."""
    known = known_keys(schema)
    if key.startswith("trainer.") and "trainer" in known:
        from diagrade.api.trainer import require_known  # It loads Lightning.

        require_known(key.removeprefix("trainer."), place)
        return Any
    if key in known:
        return known[key]
    if place:
        raise UserError(f"{place}: unknown key '{key}'. {suggest(key, known)}")
    raise UserError(_unknown_option(f"--{key}", schema))


def _unknown_option(flag: str, schema: type) -> str:
    flags = [f"--{key}" for key, kind in known_keys(schema).items() if not is_dataclass(kind)]
    return f"Unknown option '{flag}'. {suggest(flag, flags)}"


def _is_group(key: str, kind: Any) -> bool:
    return key == "trainer" or is_dataclass(kind)


def _is_text(kind: Any) -> bool:
    return kind in (str, str | None, Path, Path | None)


def _plain(value: Any) -> Any:
    """Paths, tuples and NumPy's values, as YAML would give them."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    if type(value) in (list, tuple):
        return list(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


def _as_dicts(value: Any) -> Any:
    """jsonargparse turns an inner mapping with a `class_path` into a Namespace."""
    if isinstance(value, Namespace | dict):
        parts = vars(value) if isinstance(value, Namespace) else value
        return {key: _as_dicts(part) for key, part in parts.items()}
    return list(map(_as_dicts, value)) if type(value) is list else value


def _empty(key: str, kind: Any, settings: Settings) -> Any:
    """What an empty value means. jsonargparse lets None stand for any type."""
    if kind is Any or type(None) in get_args(kind):
        return None
    if kind is bool or get_origin(kind) is dict:
        return False if kind is bool else {}
    if key in settings and (place := settings[key].place):
        raise UserError(f"{place}: '{key}' is empty. Give {_describe(kind)}, or remove the line.")
    raise UserError(f"--{key} needs {_describe(kind)}.")


def _describe(kind: Any) -> str:
    if get_origin(kind) is Literal:
        return f"one of {', '.join(get_args(kind))}"
    if get_origin(kind) is list:
        return "a list, such as '[vanilla, amcv]'"
    if get_origin(kind) is dict:
        return "a mapping"
    if get_args(kind):
        return " or ".join(map(_describe, get_args(kind)))
    names = {int: "a whole number", float: "a number", bool: "true or false", type(None): "null"}
    return names.get(kind, "a path" if kind is Path else "text")

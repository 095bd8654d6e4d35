"""Names under which different things never look the same."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_LONGEST_SHOWN = 20


@dataclass(frozen=True)
class Named:
    name: str
    identity: Hashable
    """Equal for the same thing."""
    settings: Mapping[str, Any]
    run: str
    scope: Hashable = None
    """Things in different scopes may share a name."""


def told_apart(things: Sequence[Named]) -> list[str]:
    """Each name, with the settings in which it differs from its namesakes, or else with its run."""
    names = [_with_settings(thing, things) for thing in things]
    first_runs: dict[Hashable, dict[Hashable, str]] = {}
    for thing, name in zip(things, names, strict=True):
        first_runs.setdefault((thing.scope, name), {}).setdefault(thing.identity, thing.run)
    return [
        f"{name} (run {runs[thing.identity]})"
        if len(runs := first_runs[thing.scope, name]) > 1
        else name
        for thing, name in zip(things, names, strict=True)
    ]


def _with_settings(thing: Named, things: Sequence[Named]) -> str:
    namesakes = [
        other for other in things if (other.scope, other.name) == (thing.scope, thing.name)
    ]
    differing = [
        f"{key.rpartition('.')[2]} {value}"
        for key, value in thing.settings.items()
        if any(other.settings.get(key) != value for other in namesakes)
        and len(str(value)) <= _LONGEST_SHOWN
    ]
    return f"{thing.name} ({', '.join(differing)})" if differing else thing.name

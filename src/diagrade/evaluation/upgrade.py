"""Reading what older versions of diagrade stored. No other module knows how their files differ.

The formats are all version 1, in which a new field is optional. These are the cases where leaving
a field at its default would be wrong.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from diagrade.errors import UserError
from diagrade.methods.amcv.settings import AmcvSettings
from diagrade.methods.few_shot import FewShotSettings
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.yaml_files import read_yaml

Json = dict[str, Any]

_ROW = TypeAdapter(Json)
_SETTINGS = {"amcv": AmcvSettings, "few_shot": FewShotSettings, "rd_mcts": MctsSettings}
_QUESTION_FIELDS_SINCE = {"view_perturbations": 4, "view_intensities": 4, "alternatives": 5}
_CUT_OFF_SINCE = 3


def manifest(stored: Json, run: Path) -> Json:
    """An evaluation's manifest, whose shape has been checked, in today's form."""
    methods = dict(stored["methods"])
    for label, method in methods.items():
        # A setting that came after the run is at its default, or it would be in the label.
        if "class_path" not in method and (settings := _SETTINGS.get(label.partition("-")[0])):
            methods[label] = asdict(settings()) | method
        if method.get("parser") == "model" and "parser.format" not in method:  # It asked for JSON.
            methods[label] = methods[label] | {"parser": "model_json"}
    upgraded = stored | {"methods": methods}
    if stored["identity"].get("adapter") and not stored.get("trained"):
        upgraded["trained"] = _training_from_config(run)
    return upgraded


def question(line: bytes, versions: dict[str, str]) -> bytes:
    """A line of questions.jsonl. A user's column that has since become a field is renamed."""
    if not _before(max(_QUESTION_FIELDS_SINCE.values()), versions):
        return line
    row = _ROW.validate_json(line)
    for name, minor in _QUESTION_FIELDS_SINCE.items():
        if name in row and _before(minor, versions):
            row[f"own_{name}"] = row.pop(name)
    return _ROW.dump_json(row)


def prediction(row: Json) -> Json:
    """A row of predictions.jsonl. Before 0.3 no reply was refused, and cut-offs are unknown."""
    return {"cut_off": None, "refused": 0} | row


def counts_cut_off(versions: dict[str, str]) -> bool:
    """Whether a parsed row's `cut_off` of 0 is a count, and not just the field's default."""
    return not _before(_CUT_OFF_SINCE, versions)


def validation_prefix(names: Collection[str], benchmark: str) -> str:
    """What precedes the benchmark in a training run's metrics. Before 0.5 it was nothing."""
    return "" if any(name.startswith(f"{benchmark}/") for name in names) else "val/"


def _before(minor: int, versions: dict[str, str]) -> bool:
    """Whether a run was begun by a release before 0.`minor`."""
    return versions.get("diagrade", "").startswith(tuple(f"0.{each}." for each in range(minor)))


def _training_from_config(run: Path) -> Json | None:
    """All that a run without a lineage knows of its adapter: the folder that its command named."""
    with suppress(UserError, TypeError, KeyError):
        path = Path(read_yaml(run / "config.yaml")["adapter"])
        return {
            "name": (path.parent.name if path.name == "adapter" else "") or path.name or "adapter"
        }
    return None

"""Live objects among a job's options: the datasets in them, and how config.yaml describes them."""

import inspect
from copy import copy
from dataclasses import fields, is_dataclass
from datetime import date, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import to_jsonable_python

from diagrade.data.folder import Dataset
from diagrade.data.manifest import Split
from diagrade.errors import UserError
from diagrade.evaluation.settings import describe_model, is_ours, loaded_spec
from diagrade.limits import DEFAULT_LIMITS, Limits
from diagrade.plugins import describe

if TYPE_CHECKING:
    from diagrade.api.config import TrainConfig
    from diagrade.data.datamodule import DiagramDataModule

_PLAIN = (str, bytes, int, float, set, tuple, date, timedelta, Path, type(None))
# A DataModule's arguments, and the training options that they stand for.
_DATA_OPTIONS = {
    "questions_per_step": "optim.questions_per_step",
    **{name: name for name in ("seed", "workers", "perturb", "mix", "mix_share")},
    **{name: name for name in ("where", "questions_per_picture")},
}


def open_dataset(source: object, limits: Limits, unsplit: Split = "test") -> Dataset:
    """The dataset in a path, a Dataset or a DataModule. `unsplit` is as for `Dataset`."""
    if isinstance(source, Path):
        return Dataset(source, limits, unsplit)
    if isinstance(source, Dataset):
        return source
    module = copy(_data_module(source))  # Once set up for one stage, it couldn't be for another.
    module.prepare_data()
    module.setup("fit" if unsplit == "train" else "test")
    return module.dataset


def options_of_data(source: Any, training: bool) -> dict[str, Any]:
    """The options that a Dataset or DataModule was made with, where they aren't the defaults."""
    if source is None or isinstance(source, str) or hasattr(source, "__fspath__"):
        return {}
    if isinstance(source, Dataset):
        return {} if source.limits == DEFAULT_LIMITS else {"limits": source.limits}
    module = _data_module(source)
    from diagrade.data.datamodule import DiagramDataModule

    usual, options = DiagramDataModule(""), options_of_data(module.data, training)
    for name, option in _DATA_OPTIONS.items():
        if training and getattr(module, name) != getattr(usual, name):
            options[option] = getattr(module, name)
    return options


def data_module_for(
    config: "TrainConfig", dataset: Dataset, mixed: Dataset | None
) -> "DiagramDataModule":
    """What a job trains on. A live DataModule is copied, so that the job's options stay its own."""
    from diagrade.data.datamodule import DiagramDataModule

    source: object = config.data
    module = copy(source) if isinstance(source, DiagramDataModule) else DiagramDataModule(dataset)
    size, shares = config.optim.questions_per_step, (config.perturb, mixed, config.mix_share)
    chosen = config.where, config.questions_per_picture
    DiagramDataModule.__init__(module, dataset, size, config.seed, config.workers, *shares, *chosen)
    return module


def is_own_class(source: object) -> bool:
    """Whether a source of data is of a user's subclass, which its path alone doesn't describe."""
    return not isinstance(source, Path | str | None) and not is_ours(source)


def stored_options(options: Any) -> dict[str, Any]:
    """A dataclass of options as plain values, with a description in place of each live object."""
    stored: dict[str, Any] = {}
    for field in fields(options):
        value = getattr(options, field.name)
        if is_dataclass(field.default_factory):
            stored[field.name] = stored_options(value)
        elif field.name == "model" and not isinstance(value, str | dict):
            stored[field.name] = describe_model(value)
        elif field.name in ("data", "mix") and value is not None:
            path = str(_path_of(value))
            stored[field.name] = _stored(value) | {"path": path} if is_own_class(value) else path
        else:
            stored[field.name] = _stored(value, with_attributes=field.name == "trainer")
    if spec := loaded_spec(getattr(options, "model", None)):
        stored["local"]["dtype"] = spec.dtype  # Left at auto, trainer.precision would choose it.
        if isinstance(stored["model"], dict):
            stored["model"] |= {"base": spec.name, "adapter": spec.adapter and str(spec.adapter)}
    return stored


def _stored(value: Any, with_attributes: bool = False) -> Any:
    if type(value) is list:
        return [_stored(part, with_attributes) for part in value]
    if isinstance(value, dict) and isinstance(value.get("object"), (*_PLAIN, dict, list)):
        return to_jsonable_python({k: _stored(part, with_attributes) for k, part in value.items()})
    if isinstance(value, _PLAIN):
        return to_jsonable_python(value, fallback=repr)
    described: Any = describe(value)
    # What a callback monitors can decide where training ends. A logger's arguments may be secret.
    if with_attributes and hasattr(value, "on_train_start"):
        given = {n: getattr(value, n, ...) for n in inspect.signature(type(value)).parameters}
        described["attributes"] = {n: _stored(v) for n, v in given.items() if isinstance(v, _PLAIN)}
    return described


def _path_of(source: Any) -> Path | str:
    if isinstance(source, Path | str):
        return source
    return source.path if isinstance(source, Dataset) else _path_of(source.data)


def _data_module(source: object) -> "DiagramDataModule":
    from diagrade.data.datamodule import DiagramDataModule

    if not isinstance(source, DiagramDataModule):
        raise UserError(
            f"data can't be a {type(source).__name__}. Give a path, a diagrade.data Dataset, or a "
            "DiagramDataModule or a subclass of it."
        )
    return source

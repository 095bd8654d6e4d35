"""Finding a saved adapter, without loading any heavy library."""

from pathlib import Path
from typing import Any

from diagrade.errors import UserError
from diagrade.files import read_json, read_text, write_text
from diagrade.progress import warn

ADAPTER_CONFIG = "adapter_config.json"
ADAPTER_WEIGHTS = "adapter_model.safetensors"
PROMPT_TEMPLATE = "prompt_template.txt"
_PICKLED_WEIGHTS = "adapter_model.bin"


def adapter_files(folder: Path) -> tuple[Path, Path]:
    """An adapter's config and its weights. Like PEFT, it prefers safetensors."""
    weights = ADAPTER_WEIGHTS if (folder / ADAPTER_WEIGHTS).is_file() else _PICKLED_WEIGHTS
    return folder / ADAPTER_CONFIG, folder / weights


def find_adapter(path: Path, model: str | None) -> Path:
    """The adapter at `path`, which may also be the training run that holds it."""
    for folder in (path, path / "adapter"):
        if all(file.is_file() for file in adapter_files(folder)):
            base = base_model(folder)
            if base and model and Path(base).name != Path(model).name:
                warn(f"{folder} was trained on {base}, but --model is {model}.")
            return folder
    raise UserError(
        f"{path} holds no adapter. Give --adapter a finished training run, or a folder with "
        f"{ADAPTER_CONFIG} and {ADAPTER_WEIGHTS} or {_PICKLED_WEIGHTS}."
    )


def stored_config(adapter: Path) -> dict[str, Any]:
    config = read_json(adapter / ADAPTER_CONFIG)
    return config if isinstance(config, dict) else {}


def base_model(adapter: Path) -> str | None:
    """The model that an adapter says it was trained on."""
    base = stored_config(adapter).get("base_model_name_or_path")
    return base if isinstance(base, str) else None


def stored_template(path: Path) -> str | None:
    """The prompt template that an adapter, a run's adapter or a merged model was trained with."""
    files = (folder / PROMPT_TEMPLATE for folder in (path, path / "adapter"))
    return next((read_text(file) for file in files if file.is_file()), None)


def store_template(folder: Path, template: str | None) -> None:
    if template is None:
        (folder / PROMPT_TEMPLATE).unlink(missing_ok=True)
    else:
        write_text(folder / PROMPT_TEMPLATE, template)

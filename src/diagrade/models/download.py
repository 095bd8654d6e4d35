"""Storing a Hub model in Hugging Face's cache, with only the weights that will be loaded."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from diagrade.errors import UserError, require
from diagrade.files import read_json

# In the order in which transformers looks for them.
_WEIGHTS = (
    "model.safetensors",
    "model.safetensors.index.json",
    "pytorch_model.bin",
    "pytorch_model.bin.index.json",
)
_SETTINGS = (".json", ".txt", ".jinja", ".model", ".tiktoken")
_EXPORTS = ("onnx", "openvino", "coreml")


def download_model(name: str, revision: str | None = None, code: bool = False) -> list[Path]:
    """The model's files, of which only the missing ones are downloaded. `code` adds its Python."""
    from huggingface_hub import HfApi, constants, hf_hub_download, snapshot_download

    require(
        not constants.HF_HUB_OFFLINE,
        "HF_HUB_OFFLINE is set, so nothing can be downloaded. Unset it for this command.",
    )
    try:
        listed = [
            file.rfilename for file in HfApi().model_info(name, revision=revision).siblings or ()
        ]
        weights = _weights(
            name,
            listed,
            lambda file: read_json(Path(hf_hub_download(name, file, revision=revision))),
        )
        wanted = sorted({*weights, *(file for file in listed if _is_setting(file, code))})
        folder = Path(snapshot_download(name, revision=revision, allow_patterns=wanted))
    except UserError:
        raise
    except Exception as error:  # The Hub's client and its HTTP library share no base class.
        reason = " ".join(str(error).split())[:200].rstrip(".")
        raise UserError(
            f"'{name}' isn't a folder, and can't be downloaded ({reason}). Check the name, the "
            "connection and the free space. For a gated model, run `hf auth login`."
        ) from error
    # When the connection drops, the client returns what its cache has, without a word.
    missing = [file for file in wanted if not (folder / file).is_file()]
    require(not missing, f"'{name}' still lacks {', '.join(missing)}. Run the same command again.")
    return [folder / file for file in wanted]


def _weights(name: str, listed: Sequence[str], read: Callable[[str], Any]) -> list[str]:
    require("config.json" in listed, f"'{name}' has no config.json. Give a transformers model.")
    named = read("config.json").get("transformers_weights")
    found = [file for file in (named, *_WEIGHTS) if file in listed]
    require(bool(found), f"'{name}' has no PyTorch weights. Give a transformers model.")
    if found[0].endswith(".index.json"):
        return [found[0], *read(found[0])["weight_map"].values()]
    return found[:1]


def _is_setting(file: str, code: bool) -> bool:
    """Folders count too: InstructBLIP keeps a second tokenizer in one."""
    path = PurePosixPath(file)
    wanted = path.suffix in _SETTINGS or (code and path.suffix == ".py")
    return wanted and path.parts[0] not in _EXPORTS and file not in _WEIGHTS

"""The model families that are tested on the fast paths. Any other takes the plain ones."""

from enum import Enum, auto
from typing import Any


class Family(Enum):
    SMOLVLM = auto()
    QWEN = auto()
    LLAVA = auto()
    INSTRUCTBLIP = auto()


# The types of the model and its language model. One wrapper is sold with many language models.
_KNOWN = {
    ("qwen2_5_vl", "qwen2_5_vl_text"): Family.QWEN,
    ("llava", "llama"): Family.LLAVA,
    ("instructblip", "llama"): Family.INSTRUCTBLIP,
}


def family_of(config: Any) -> Family | None:
    if not type(config).__module__.startswith("transformers."):  # Remote code may reuse a name.
        return None
    if config.model_type in ("idefics3", "smolvlm"):
        return Family.SMOLVLM
    text = config.get_text_config()
    # A pack's mask would replace the window that such a layer keeps to.
    if "sliding_attention" in (getattr(text, "layer_types", None) or ()):
        return None
    family = _KNOWN.get((config.model_type, text.model_type))
    if family is Family.LLAVA and config.vision_config.model_type != "clip_vision_model":
        return None
    return family

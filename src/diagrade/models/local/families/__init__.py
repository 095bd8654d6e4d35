"""The built-in families, and which models each is for."""

from typing import Any

from diagrade.models.local.families.gemma3 import Gemma3
from diagrade.models.local.families.glm4v import Glm4V
from diagrade.models.local.families.instructblip import InstructBlip
from diagrade.models.local.families.internvl3 import InternVL3
from diagrade.models.local.families.llava import Llava
from diagrade.models.local.families.llava_onevision import LlavaOnevision
from diagrade.models.local.families.qwen2_5_vl import Qwen25VL
from diagrade.models.local.families.qwen3_5 import Qwen35
from diagrade.models.local.families.qwen3_vl import Qwen3VL
from diagrade.models.local.families.smolvlm import SmolVLM
from diagrade.models.local.family import Family

# By the types of the model, its language model and its vision encoder, as far as they matter:
# one wrapper is sold with many of each.
_BUILT_IN: dict[tuple[str, ...], type[Family]] = {
    ("idefics3",): SmolVLM,
    ("smolvlm",): SmolVLM,
    ("qwen2_5_vl", "qwen2_5_vl_text"): Qwen25VL,
    ("qwen3_vl",): Qwen3VL,
    ("qwen3_vl_moe",): Qwen3VL,
    ("qwen3_5",): Qwen35,
    ("qwen3_5_moe",): Qwen35,
    ("internvl", "qwen2"): InternVL3,
    ("internvl", "llama"): InternVL3,
    ("gemma3",): Gemma3,
    ("llava_onevision", "qwen2"): LlavaOnevision,
    ("llava", "llama", "clip_vision_model"): Llava,
    ("instructblip", "llama"): InstructBlip,
    ("glm4v",): Glm4V,
}


def family_of(config: Any) -> Family:
    """The model's built-in family. Any other model gets the base class, and the plain paths."""
    if not type(config).__module__.startswith("transformers."):  # Remote code may reuse a name.
        return Family()
    parts = (config, config.get_text_config(), getattr(config, "vision_config", None))
    types = tuple(getattr(part, "model_type", None) for part in parts)
    return next((made for key, made in _BUILT_IN.items() if types[: len(key)] == key), Family)()

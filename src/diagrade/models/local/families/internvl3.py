"""InternVL3, whose processor cuts a picture into tiles by its shape, and adds an overview."""

import math
from typing import TYPE_CHECKING, Any

from diagrade.models.local.chat_format import ChatFormat
from diagrade.models.local.family import Family

if TYPE_CHECKING:
    from diagrade.models.local.spec import Spec


class _Chat(ChatFormat):
    # `internvl2_5` in its authors' code. The template that comes with the model leaves it out.
    usual_system_prompt = (
        "你是书生·万象，英文名是InternVL，"
        "是由上海人工智能实验室、清华大学及多家合作单位联合开发的多模态大语言模型。"
    )


class InternVL3(Family):
    shares = "prefixes"
    chat_format = _Chat

    def processor_options(self, spec: "Spec") -> dict[str, Any]:
        """Fewer tiles under a cap, since the processor would enlarge a smaller picture again."""
        images = spec.processor.image_processor
        side, tiles = images.size["height"], [images.max_patches]
        if spec.resolution:
            tiles.append(math.ceil(spec.resolution / side) ** 2)
        if spec.settings.max_pixels:
            tiles.append(max(1, spec.settings.max_pixels // side**2))
        return {"crop_to_patches": True, "max_patches": min(tiles)}

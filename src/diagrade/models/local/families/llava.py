"""LLaVA-1.5: CLIP and a Llama.

Its padded images and Vicuna's format need no code here. Other models have them too, so `Spec.pads`
finds the first from the processor, and `ChatFormat` the second from the chat template.
"""

from typing import Any

from diagrade.models.local.family import Family


class Llava(Family):
    shares = "prefixes"

    def vision_blocks(self, network: Any) -> list[str]:
        """Those up to the one whose output it takes, which is usually the last but one."""
        blocks, taken = super().vision_blocks(network), network.config.vision_feature_layer
        if not isinstance(taken, int):  # It joins the outputs of several.
            return []
        return blocks[: taken % (len(blocks) + 1)]

"""Qwen3-VL, which also adds features from inside its tower to its first layers (DeepStack).

It takes pictures as Qwen2.5-VL does. An image token's row holds its embedding, and then what is
added to it at each depth.
"""

from typing import Any

import torch
from torch import Tensor

from diagrade.models.local.families.qwen2_5_vl import Qwen25VL
from diagrade.models.local.packing import Step

_TOWER = "model.visual"


class Qwen3VL(Qwen25VL):
    def vision_features(self, network: Any, pixels: dict[str, Tensor]) -> Tensor:
        tower = network.get_submodule(_TOWER)
        made = tower(pixels["pixel_values"].to(tower.dtype), grid_thw=pixels["image_grid_thw"])
        return torch.cat([made.pooler_output, *made.deepstack_features], dim=1)

    def decoder_inputs(self, network: Any, step: Step) -> dict[str, Any]:
        inputs = super().decoder_inputs(network, step)
        embedded, *deeper = step.embedded.split(network.config.text_config.hidden_size, dim=1)
        return inputs | {
            "inputs_embeds": embedded[None],
            "deepstack_visual_embeds": deeper,
            # Every token, since a text token's row goes on with zeros.
            "visual_pos_masks": step.visible.new_ones(1, len(embedded)),
        }

    def connector(self, network: Any) -> list[str]:
        return [f"{_TOWER}.merger", *self.connector_taps(network)]

    def connector_taps(self, network: Any) -> dict[str, int]:
        blocks = network.config.vision_config.deepstack_visual_indexes
        return {f"{_TOWER}.deepstack_merger_list.{at}": block for at, block in enumerate(blocks)}

"""Gemma 3: most layers see only a window of the prompt, and an image's tokens see each other."""

from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.models.local.family import Family
from diagrade.models.local.packing import Step
from diagrade.models.local.prompter import Prompter
from diagrade.models.protocol import Request

if TYPE_CHECKING:
    from diagrade.models.local.spec import Spec


class _Prompter(Prompter):
    """The processor puts line breaks around an image, which make one token with any beside them.

    So they are tokenised with the text, and the placeholder stands for the image tokens alone.
    """

    def ids(self, request: Request) -> list[int]:
        processor, token = self._processor, self._tokenizer.image_token
        framed = processor.full_image_sequence.replace(token * processor.image_seq_length, token)
        return self.encode(self.text(request).replace(processor.boi_token, framed))

    def picture_inputs(self, picture: Picture) -> tuple[list[int], dict[str, Tensor]]:
        ids, pixels = super().picture_inputs(picture)
        return [token for token in ids if token == self._spec.config.image_token_id], pixels


class Gemma3(Family):
    shares = "prefixes"
    prompter = _Prompter
    layer_types = frozenset({"full_attention", "sliding_attention"})
    two_way_images = True

    def check(self, spec: "Spec") -> None:
        super().check(spec)
        require(
            spec.dtype != "float16",
            f"{spec.name}'s activations overflow float16. Use bfloat16 or float32, by "
            "--local.dtype or --trainer.precision.",
        )

    def processor_options(self, spec: "Spec") -> dict[str, Any]:
        return {"do_pan_and_scan": False}  # Its default. Crops would add text to the prompt.

    def decoder_inputs(self, network: Any, step: Step) -> dict[str, Any]:
        inputs = super().decoder_inputs(network, step)
        # A row sees its own sequence from the start, so counting what it sees gives the positions.
        positions = step.visible.cumsum(dim=1, dtype=torch.int32) - 1
        near = positions > step.positions[:, None] - network.config.text_config.sliding_window
        masks = {"full_attention": inputs["attention_mask"], "sliding_attention": step.mask(near)}
        return inputs | {"attention_mask": masks}

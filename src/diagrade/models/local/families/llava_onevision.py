"""LLaVA-OneVision, which cuts a picture into tiles only if it is the only one in its prompt."""

from collections.abc import Sequence

from torch import Tensor

from diagrade.images.picture import Picture
from diagrade.models.local.chat_format import ChatFormat, Message
from diagrade.models.local.family import Family
from diagrade.models.local.prompter import Prompter
from diagrade.models.protocol import Request

_UNTILED = "/untiled"


class _Chat(ChatFormat):
    """`qwen_1_5` in its authors' code.

    The template that comes with the model has no system prompt, and other spaces and line breaks.
    """

    usual_system_prompt = "You are a helpful assistant."

    def _templated(self, messages: Sequence[Message], to_reply: bool = False) -> str:
        image, turns = f"{self.processor.image_token}\n", []
        for each in messages:
            text = "".join(part.get("text", image) for part in each["content"])
            turns.append(f"<|im_start|>{each['role']}\n{text}<|im_end|>\n")
        return "".join(turns) + "<|im_start|>assistant\n" * to_reply


class _Prompter(Prompter):
    def pictures(self, request: Request) -> tuple[Picture, ...]:
        if len(request.pictures) == 1:
            return request.pictures
        return tuple(Picture(p.pixels, p.digest + _UNTILED, p.origin) for p in request.pictures)

    def picture_inputs(self, picture: Picture) -> tuple[list[int], dict[str, Tensor]]:
        if not picture.digest.endswith(_UNTILED):
            return super().picture_inputs(picture)
        # The processor has no switch for this, so it gets the picture twice.
        inputs = self.inputs([self._processor.image_token * 2], [[picture] * 2])
        ids = inputs["input_ids"][0].tolist()
        names = ("pixel_values", "image_sizes", "batch_num_images")
        return ids[: len(ids) // 2], {name: inputs[name][:1] for name in names}


class LlavaOnevision(Family):
    shares = "prefixes"
    chat_format = _Chat
    prompter = _Prompter

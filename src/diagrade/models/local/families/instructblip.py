"""InstructBLIP: no chat format, one image, and a Q-Former that reads the question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from diagrade.errors import require
from diagrade.models.local.chat_format import ChatFormat, Message
from diagrade.models.local.family import Family
from diagrade.models.local.prompter import Prompter
from diagrade.models.protocol import Request
from diagrade.progress import warn

if TYPE_CHECKING:
    from diagrade.models.local.spec import Spec


class _NoChat(ChatFormat):
    """It was trained on a bare question and its answer. Examples take a line each."""

    stop_words = ("\nQuestion:", "\nContext:")
    _is_vicuna = False

    def _templated(self, messages: Sequence[Message], to_reply: bool = False) -> str:
        forms = {"system": "{}\n", "user": "{}", "assistant": " {}\n"}
        return "".join(forms[m["role"]].format(m["content"][-1]["text"]) for m in messages)


class _Prompter(Prompter):
    _has_warned = False

    def shown(self, request: Request) -> Request:
        name = self._spec.name
        require(
            len(request.images) <= 1,
            f"{name} takes one image in a prompt, and was given {len(request.images)}. Ask about "
            "them one at a time, or use another --model.",
        )
        if len(request.pictures) == len(request.images):
            return request
        if not self._has_warned:
            self._has_warned = True
            warn(f"{name} takes one image in a prompt, so its few-shot examples are text only.")
        return replace(request, history=tuple(replace(t, images=()) for t in request.history))

    def ids(self, request: Request) -> list[int]:
        return [self._spec.config.image_token_id] * len(request.images) + super().ids(request)

    def rows(self, requests: Sequence[Request], tail: Sequence[int] = ()) -> Any:
        inputs = super().rows(requests, tail)
        del inputs["qformer_input_ids"], inputs["qformer_attention_mask"]
        if "pixel_values" in inputs:
            for name, tensor in self.instructions(requests).items():
                inputs[f"qformer_{name}"] = tensor
        return inputs

    def instructions(self, requests: Sequence[Request]) -> Any:
        """What the Q-Former reads: the asked question, without the examples before it."""
        return self._processor.qformer_tokenizer(
            [self.text(replace(request, history=())) for request in requests],
            padding=True,
            padding_side="right",  # Its positions are absolute, so padding must not shift them.
            truncation=True,
            max_length=self._spec.config.qformer_config.max_position_embeddings,
            return_token_type_ids=False,
            return_tensors="pt",
        )


class InstructBlip(Family):
    shares = "vision"
    reply_start = "Answer:"
    chat_format = _NoChat
    prompter = _Prompter

    def check(self, spec: "Spec") -> None:
        require(
            None not in (spec.config.image_token_id, spec.processor.num_query_tokens),
            f"'{spec.name}' was saved before InstructBLIP had an image token. Download it again.",
        )

    def vision_features(self, network: Any, pixels: dict[str, Tensor]) -> Tensor:
        features: Tensor = network.vision_model(pixels["pixel_values"]).last_hidden_state[0]
        return features

    def question_features(
        self, network: Any, prompter: _Prompter, requests: Sequence[Request], features: Tensor
    ) -> Tensor:
        text, count = (
            prompter.instructions(requests).to(network.device),
            network.query_tokens.shape[1],
        )
        states = network.qformer(
            input_ids=text["input_ids"],
            attention_mask=torch.nn.functional.pad(text["attention_mask"], (count, 0), value=1),
            query_embeds=network.query_tokens.detach().expand(len(requests), -1, -1),
            encoder_hidden_states=features.expand(len(requests), -1, -1),
        ).last_hidden_state
        tokens: Tensor = network.language_projection(states[:, :count])
        return tokens

    def connector(self, network: Any) -> list[str]:
        return ["qformer", "language_projection"]

    def text_model(self, network: Any) -> Any:
        return network.language_model  # The whole model insists on an image.

"""Turning requests into the model's chat text, tokens and pixels."""

import math
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from torch import Tensor

from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.models.local.chat_format import Message, message
from diagrade.models.protocol import Request

if TYPE_CHECKING:
    from diagrade.models.local.spec import Spec

# Special tokens that mark a thought stay in a reply, so that the reader can skip the thought.
_THOUGHT_MARK = re.compile("think|thought|reason|channel", re.IGNORECASE)
_STOP_TOKENS = 24  # Enough to spell any stop word, a byte at a time.
_LONGEST_PADDED = 2048  # Far above any encoder's side. A long strip's square could take gigabytes.


class Prompter:
    """The one place where prompts are made, for training and inference, fast and plain."""

    def __init__(self, spec: "Spec", end_ids: Sequence[int]) -> None:
        self._spec, self._processor, self._chat = spec, spec.processor, spec.chat
        self._tokenizer = tokenizer = spec.processor.tokenizer
        added = [
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        ]
        special = sorted({*tokenizer.all_special_tokens, *added}, key=len, reverse=True)
        self._special = re.compile("|".join(map(re.escape, special)))
        unspoken = [token for token in special if not _THOUGHT_MARK.search(token)]
        self._unspoken = frozenset(tokenizer.convert_tokens_to_ids(unspoken))

        # A generation config may lack the token with which the template ends a turn.
        closing = tokenizer.encode(self._chat.turn_end, add_special_tokens=False)
        ends = {*end_ids, tokenizer.eos_token_id} - {None}
        marks = [token for token in closing if token in ends or token in self._unspoken]
        self._end_id: int = marks[0] if marks else tokenizer.eos_token_id
        self.end_ids = frozenset({*ends, self._end_id})
        self.pad_id: int = self._end_id if tokenizer.pad_token is None else tokenizer.pad_token_id

    def shown(self, request: Request) -> Request:
        """As much of a request as this model can take. The other methods expect no more."""
        return request

    def pictures(self, request: Request) -> tuple[Picture, ...]:
        """For the fast paths. One that this prompt shows in another way needs another digest."""
        return request.pictures

    def picture_inputs(self, picture: Picture) -> tuple[list[int], dict[str, Tensor]]:
        """The tokens that a picture's placeholder in `ids` stands for, and the tower's tensors."""
        placeholder = str(self._processor.image_token)
        inputs = self.inputs([placeholder], [[picture]])
        added = len(self.encode(placeholder)) - 1  # A tokenizer's own first token.
        pixels = {name: inputs[name] for name in inputs.keys() - per_token(inputs)}
        return inputs["input_ids"][0, added:].tolist(), pixels

    def text(self, request: Request) -> str:
        """The chat up to where the model begins to write, with one placeholder for each image."""
        start, messages = self._spec.reply_start, []
        for turn in request.history:
            messages.append(self._message("user", turn.text, len(turn.images)))
            messages.append(self._message("assistant", f"{start} {turn.reply}".strip()))
        messages.append(self._message("user", request.text, len(request.images)))
        system = request.system and self._defused(request.system)
        text = self._chat.render(messages, to_reply=True, system=system)
        return text + self._chat.reply_gap + start if start and request.brief else text

    def ids(self, request: Request) -> list[int]:
        return self.encode(self.text(request))

    def encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=self.needs_bos(text))
        return ids

    def decode(self, ids: Sequence[int]) -> str:
        text = self.spoken(ids)
        for word in self._chat.stop_words:
            text = text.partition(word)[0]
        return (self._chat.thought_start + text).strip()

    def spoken(self, ids: Sequence[int]) -> str:
        """The text of any run of tokens, without the special ones."""
        return str(self._tokenizer.decode([id_ for id_ in ids if id_ not in self._unspoken]))

    def ends_turn(self, ids: Sequence[int]) -> bool:
        """Whether a reply is over: by its end token, or by beginning the user's next turn."""
        if ids[-1] in self.end_ids:
            return True
        words = self._chat.stop_words
        return bool(words) and any(map(self.spoken(ids[-_STOP_TOKENS:]).__contains__, words))

    def reply_ids(self, reply: str, brief: bool = True) -> list[int]:
        """The tokens that the model should write after a prompt: the reply and its end."""
        return [*self.continuation_ids(reply, brief), self._end_id]

    def continuation_ids(self, text: str, brief: bool) -> list[int]:
        """The tokens of a text with which a reply begins."""
        start, gap, text = self._spec.reply_start * brief, self._chat.reply_gap, self._defused(text)
        # A word's tokens depend on what stands before it, so it is encoded after a like ending.
        lead, gap = (start, " ") if start else (":" if gap else "\n", gap)
        encode = partial(self._tokenizer.encode, add_special_tokens=False)
        before, ids = encode(lead), encode(lead + gap + text)
        return list(ids[len(before) :] if ids[: len(before)] == before else encode(gap + text))

    def rows(self, requests: Sequence[Request], tail: Sequence[int] = ()) -> Any:
        """The processor's tensors for a batch, padded on the left. `tail` follows each prompt."""
        inputs = self.inputs([self.text(r) for r in requests], [r.pictures for r in requests])
        ids = torch.tensor([tail] * len(requests), dtype=torch.long)
        tails = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        for name in per_token(inputs):
            inputs[name] = torch.cat([inputs[name], tails.get(name, torch.zeros_like(ids))], dim=1)
        return inputs

    def inputs(self, texts: Sequence[str], pictures: Sequence[Sequence[Picture]]) -> Any:
        options = {}
        if any(pictures):
            images = [[self.fitted(picture).to_pil() for picture in row] for row in pictures]
            options = {"images": images, **self._spec.family.processor_options(self._spec)}
        return self._processor(
            text=list(texts),
            add_special_tokens=self.needs_bos(texts[0]),
            padding=True,
            padding_side="left",
            return_tensors="pt",
            **options,
        )

    def room(self, length: int, request: Request) -> int:
        """How many tokens may follow `length` of them. A prompt is refused, never cut."""
        context: int = self._spec.config.get_text_config().max_position_embeddings
        require(
            length < context,
            f"A prompt takes {length:,} tokens, and {self._spec.name} holds {context:,}. Shorten "
            f"it, or lower --local.resolution or --few_shot.images. "
            f"It begins: {request.text[:80]!r}",
        )
        return min(request.max_new_tokens, context - length)

    def fitted(self, picture: Picture) -> Picture:
        picture = self._spec.family.prepare_image(self._spec, picture)
        return self._padded(picture.capped(_LONGEST_PADDED)) if self._spec.pads else picture

    def needs_bos(self, text: str) -> bool:
        bos = self._tokenizer.bos_token
        return not (bos and text.startswith(bos))

    def _padded(self, picture: Picture) -> Picture:
        """In the middle of a square of the encoder's mean colour, as LLaVA-1.5 was trained."""
        images, (height, width) = self._processor.image_processor, picture.pixels.shape[:2]
        # Some processors scale to more than they keep, and so cut a margin off a square too.
        margin = max(1, (images.size.get("shortest_edge") or 0) / images.crop_size["height"])
        side = math.ceil(max(height, width) * margin)
        square = np.empty((side, side, 3), np.uint8)
        square[:] = np.multiply(images.image_mean, 255)
        top, left = (side - height) // 2, (side - width) // 2
        square[top : top + height, left : left + width] = picture.pixels
        return Picture.of(square, picture.origin)

    def _message(self, role: str, text: str, images: int = 0) -> Message:
        return message(role, self._defused(text), images)

    def _defused(self, text: str) -> str:
        """A question that spells out "<image>" must stay text."""
        return self._special.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)


def per_token(inputs: Any) -> list[str]:
    """The names of a processor's tensors that have one entry for each token."""
    names = ("input_ids", "attention_mask")
    return [name for name in inputs if name in names or name.endswith("token_type_ids")]

"""Turning requests into the model's chat text, tokens and pixels."""

import math
import re
from collections.abc import Sequence
from typing import Any

from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.models.local.families import Family
from diagrade.models.local.spec import Spec
from diagrade.models.protocol import Request

_MARK = "\ue000"  # Stands for a reply, to find what the chat template puts around one.


class Prompter:
    """The one place where prompts are made, for training and inference, fast and plain."""

    def __init__(self, spec: Spec, end_ids: Sequence[int]) -> None:
        self._spec, self._processor = spec, spec.processor
        self._tokenizer = tokenizer = spec.processor.tokenizer
        added = [
            token.content for token in tokenizer.added_tokens_decoder.values() if token.special
        ]
        special = sorted({*tokenizer.all_special_tokens, *added}, key=len, reverse=True)
        self._special = re.compile("|".join(map(re.escape, special)))

        asked = [self._message("user", "?")]
        before, _, after = self._render([*asked, self._message("assistant", _MARK)]).partition(
            _MARK
        )
        opening = self._render(asked, to_reply=True)
        self._gap = before.removeprefix(opening) if before.startswith(opening) else ""
        self.end_ids = frozenset({*end_ids, tokenizer.eos_token_id} - {None})
        closing = tokenizer.encode(after, add_special_tokens=False)
        self._end_id: int = next((t for t in closing if t in self.end_ids), tokenizer.eos_token_id)
        self.pad_id: int = self._end_id if tokenizer.pad_token is None else tokenizer.pad_token_id

    def shown(self, request: Request) -> Request:
        """As much of a request as this model can take. The other methods expect no more."""
        return request

    def text(self, request: Request) -> str:
        """The chat up to where the model begins to write, with one placeholder for each image."""
        start, messages = self._spec.reply_start, []
        for turn in request.history:
            messages.append(self._message("user", turn.text, len(turn.images)))
            messages.append(self._message("assistant", f"{start} {turn.reply}".strip()))
        messages.append(self._message("user", request.text, len(request.images)))
        text = self._render(messages, to_reply=True)
        return text + self._gap + start if start and request.brief else text

    def ids(self, request: Request) -> list[int]:
        return self.encode(self.text(request))

    def encode(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text, add_special_tokens=self._needs_bos(text))
        return ids

    def decode(self, ids: Sequence[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=True)).strip()

    def reply_ids(self, reply: str) -> list[int]:
        """The tokens that the model should write after a brief prompt: the reply and its end."""
        start = self._spec.reply_start
        # A word's tokens depend on what stands before it, so it is encoded after a stand-in.
        lead, gap = (start, " ") if start else (":" if self._gap else "\n", self._gap)
        before, ids = (
            self._tokenizer.encode(text, add_special_tokens=False)
            for text in (lead, lead + gap + self._defused(reply))
        )
        if ids[: len(before)] != before:
            before, ids = [], self._tokenizer.encode(gap + reply, add_special_tokens=False)
        return [*ids[len(before) :], self._end_id]

    def rows(self, requests: Sequence[Request]) -> Any:
        """The processor's tensors for a batch of requests, padded on the left."""
        return self.inputs([self.text(r) for r in requests], [r.pictures for r in requests])

    def inputs(self, texts: Sequence[str], pictures: Sequence[Sequence[Picture]]) -> Any:
        options = {}
        if any(pictures):
            images = [[self._fitted(picture).to_pil() for picture in row] for row in pictures]
            options = {"images": images, **self._image_options()}
        return self._processor(
            text=list(texts),
            add_special_tokens=self._needs_bos(texts[0]),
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

    def _fitted(self, picture: Picture) -> Picture:
        """The picture, within the caps that the processor won't apply itself."""
        family, most = self._spec.family, self._spec.settings.max_pixels
        if self._spec.resolution and family is not Family.SMOLVLM:
            picture = picture.capped(self._spec.resolution)
        short, long = sorted(picture.pixels.shape[:2])
        if family is Family.QWEN:
            require(
                long <= 200 * short,
                f"An image is {long} by {short} pixels, and {self._spec.name} takes none that is "
                "over 200 times as long as wide. Pad or crop it.",
            )
        elif most:
            picture = picture.capped(math.isqrt(most * long // short))
        return picture

    def _image_options(self) -> dict[str, Any]:
        spec, images = self._spec, self._processor.image_processor
        if spec.family is Family.SMOLVLM:
            split = spec.resolution > images.max_image_size["longest_edge"]
            return {"size": {"longest_edge": spec.resolution}, "do_image_splitting": split}
        if spec.family is Family.QWEN and (most := spec.settings.max_pixels):
            least = min(images.size["shortest_edge"], most)  # Its "edges" are areas.
            return {"size": {"shortest_edge": least, "longest_edge": most}}
        return {}

    def _message(self, role: str, text: str, images: int = 0) -> dict[str, Any]:
        content = [{"type": "image"}] * images + [{"type": "text", "text": self._defused(text)}]
        return {"role": role, "content": content}

    def _render(self, messages: list[dict[str, Any]], to_reply: bool = False) -> str:
        return str(self._processor.apply_chat_template(messages, add_generation_prompt=to_reply))

    def _defused(self, text: str) -> str:
        """A question that spells out "<image>" must stay text."""
        return self._special.sub(lambda match: f"{match[0][0]} {match[0][1:]}", text)

    def _needs_bos(self, text: str) -> bool:
        bos = self._tokenizer.bos_token
        return not (bos and text.startswith(bos))

"""Turning requests into the model's chat text, tokens and pixels."""

import re
from collections.abc import Sequence
from typing import Any

from diagrade.errors import require
from diagrade.images.picture import Picture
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

    def text(self, request: Request) -> str:
        """The chat up to where the model begins to write, with one placeholder for each image."""
        start, messages = self._spec.reply_start, []
        for turn in request.history:
            messages.append(self._message("user", turn.text, len(turn.images)))
            messages.append(self._message("assistant", f"{start} {turn.reply}".strip()))
        messages.append(self._message("user", request.text, len(request.images)))
        text = self._render(messages, to_reply=True)
        return text + self._gap + start if start and request.brief else text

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

    def inputs(self, texts: Sequence[str], pictures: Sequence[Sequence[Picture]]) -> Any:
        """The processor's tensors for a batch of rows, padded on the left."""
        resolution, options = self._spec.resolution, {}
        if self._spec.is_smolvlm:
            tile = self._processor.image_processor.max_image_size["longest_edge"]
            options = {
                "size": {"longest_edge": resolution},
                "do_image_splitting": resolution > tile,
            }
        elif resolution:
            pictures = [[picture.capped(resolution) for picture in row] for row in pictures]
        if any(pictures):
            options["images"] = [[picture.to_pil() for picture in row] for row in pictures]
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

"""The text around a model's turns: its system prompt, its thinking mode and how a turn ends."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from jinja2 import TemplateError

from diagrade.errors import require
from diagrade.models.settings import LocalSettings

Message = dict[str, Any]

# The prompt that Vicuna was trained with, and so LLaVA-1.5 (`vicuna_v1` in its authors' code).
_VICUNA_SYSTEM = (
    "A chat between a curious user and an artificial intelligence assistant. The assistant gives "
    "helpful, detailed, and polite answers to the user's questions."
)
# transformers warns of a variable that a template doesn't read, so each is looked for first.
_THINKING_SWITCHES = {
    "enable_thinking": r"\benable_thinking\b",
    "thinking": r"\b(if|not) thinking\b|[ (]thinking is (not )?defined",
}
_OPEN_THOUGHT = re.compile(r"<[\w:]*think\w*>\s*$")
_MARK = "\ue000"  # Stands for a turn's text, to find what the template puts around one.


def message(role: str, text: str, images: int = 0) -> Message:
    content = [{"type": "image"}] * images + [{"type": "text", "text": text}]
    return {"role": role, "content": content}


_ASKED, _REPLIED = message("user", "?"), message("assistant", _MARK)
_SYSTEM = message("system", _MARK)


def _shows_mark(template: Callable[[list[Message]], str], chat: list[Message]) -> bool:
    """A template may raise an error for a turn that it doesn't expect, or drop it silently."""
    try:
        return _MARK in template(chat)
    except (TemplateError, TypeError):
        return False


@dataclass(frozen=True)
class ChatFormat:
    """A processor's chat template, mended where it differs from its model's training."""

    processor: Any
    settings: LocalSettings

    usual_system_prompt = ""
    """The one that the model was trained with, if its template leaves that out."""
    empty_thought = ""
    """For a model that opens a thought by itself: what to write so that it answers at once."""

    def render(
        self, messages: Sequence[Message], to_reply: bool = False, system: str | None = None
    ) -> str:
        """`system` takes the place of `system_prompt`."""
        system = self.system_prompt if system is None else system
        text = self._with_system_prompt(system, messages, to_reply)
        return text + self._thought_end if to_reply and not self.settings.thinking else text

    @cached_property
    def system_prompt(self) -> str:
        """Empty if none is added to what the template writes."""
        given = self.settings.system_prompt
        usual = _VICUNA_SYSTEM if self._is_vicuna else self.usual_system_prompt
        return usual if given is None else given

    @cached_property
    def can_think(self) -> bool:
        return bool(self._switches or self._thought_end)

    @cached_property
    def thought_start(self) -> str:
        """The tag with which the prompt opens a thought, and which a reply therefore lacks."""
        return self._opened_thought if self.settings.thinking else ""

    @cached_property
    def reply_gap(self) -> str:
        """What stands between the end of a prompt and the first word of its reply."""
        before = self.render([_ASKED, _REPLIED]).partition(_MARK)[0]
        opening = self.render([_ASKED], to_reply=True)
        return before.removeprefix(opening) if before.startswith(opening) else ""

    @cached_property
    def turn_end(self) -> str:
        """What stands between a reply and the text of the user's next turn."""
        return self.render([_ASKED, _REPLIED, message("user", _MARK)]).split(_MARK)[1]

    @cached_property
    def stop_words(self) -> tuple[str, ...]:
        """Plain text with which a model that skips its end token begins the user's next turn."""
        if self._is_vicuna:
            return (" USER:", "\nUSER:")
        marks = self.processor.tokenizer.get_added_vocab()
        is_plain = self.turn_end.strip() and not any(mark in self.turn_end for mark in marks)
        return (self.turn_end.strip(),) if is_plain else ()

    def _with_system_prompt(self, system: str, messages: Sequence[Message], to_reply: bool) -> str:
        if not self._is_vicuna:
            require(
                not system or self._takes_system_prompt,
                "This model's chat template takes no system prompt. Put it in the question.",
            )
            return self._templated(
                [message("system", system)] * bool(system) + [*messages], to_reply
            )
        # The template that comes with these models drops the end token after each reply.
        turns = [f"{system} "] if system else []
        for each in messages:
            turn = self._templated([each])
            is_reply = each["role"] == "assistant"
            turns.append(turn.rstrip() + self.processor.tokenizer.eos_token if is_reply else turn)
        return "".join(turns) + "ASSISTANT:" * to_reply

    def _templated(self, messages: Sequence[Message], to_reply: bool = False) -> str:
        switches = dict.fromkeys(self._switches, self.settings.thinking)
        turns = [
            each | {"content": each["content"][0]["text"]}
            if each["role"] in self._plain_roles
            else each
            for each in messages
        ]
        apply = self.processor.apply_chat_template
        return str(apply(turns, add_generation_prompt=to_reply, **switches))

    @cached_property
    def _plain_roles(self) -> list[str]:
        """Roles that take only a string. GLM-4.1V's template would print a list as it is."""
        chats = {"system": [_SYSTEM, _ASKED], "assistant": [_ASKED, _REPLIED]}
        apply = self.processor.apply_chat_template
        return [role for role, chat in chats.items() if not _shows_mark(apply, chat)]

    @cached_property
    def _is_vicuna(self) -> bool:
        return self._templated([_ASKED, _REPLIED]).rstrip() == f"USER: ? ASSISTANT: {_MARK}"

    @cached_property
    def _takes_system_prompt(self) -> bool:
        return _shows_mark(self._templated, [_SYSTEM, _ASKED])

    @cached_property
    def _switches(self) -> list[str]:
        """The template's variables that turn thinking on and off. Some only share such a name."""
        source = str(self.processor.chat_template)
        prompt = partial(self.processor.apply_chat_template, [_ASKED], add_generation_prompt=True)
        return [
            name
            for name, use in _THINKING_SWITCHES.items()
            if re.search(use, source) and prompt(**{name: True}) != prompt(**{name: False})
        ]

    @cached_property
    def _opened_thought(self) -> str:
        found = _OPEN_THOUGHT.search(self._templated([_ASKED], to_reply=True))
        return found[0] if found else ""

    @cached_property
    def _thought_end(self) -> str:
        """What follows the prompt of a model that has no switch, so that its thought is empty."""
        if not self._opened_thought:
            return "" if self._switches else self.empty_thought
        # Best is what the template itself writes before a reply that has no thought.
        opening = self._templated([_ASKED], to_reply=True)
        before = self._templated([_ASKED, _REPLIED]).partition(_MARK)[0]
        if before.startswith(opening) and before != opening:
            return before.removeprefix(opening)
        return f"\n</{self._opened_thought.strip()[1:]}\n\n"

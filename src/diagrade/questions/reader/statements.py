"""Finding the places where a reply states its answer."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

_THOUGHTS = re.compile(r"^.*</think(?:ing)?>|<think(?:ing)?>.*$", re.DOTALL | re.IGNORECASE)
_FENCE = re.compile(r"```[a-z]*\n|```")
_LATEX_TEXT = re.compile(r"\\(?:text(?:bf|it|rm)?|math(?:bf|rm))\{([^{}]*)\}")
_EXPLICIT = re.compile(
    r"""
      \\boxed\{(?P<boxed>(?:[^{}]|\{[^{}]*\})*)\}
    | (?:<answer>|<\|begin_of_box\|>)(?P<tagged>.*?)(?:</answer>|<\|end_of_box\|>)
    | "(?:final[_ ])?answer"\s*:\s*(?P<json>)
    | \bans(?:wers?)?[*_]*\s*(?:[:：=]|[-–—]\ )
    | ^\W*correct[*_]*:
    | ^[#*\s]*(?:final\ )?answer[*\s]*$
    | (?<!this\ )(?<!that\ )(?<!previous\ )(?<!earlier\ )(?<!wrong\ )(?<!incorrect\ )
      \b(?:answers?|(?:correct|best|right|final|my)\ (?:option|choice))[*_]*
      (?:\ to\ (?:the|this|your)\ question)?
      \ (?:is|are|(?:would|should|must|will|seems\ to|appears\ to)\ be)\b
      (?!\ (?:not|based|derived|supported|correct|wrong|because|found|obtained|consistent)\b)
      (?:,?\ (?:therefore|thus|clearly|actually|definitely|probably|(?:most\ )?likely),?)?\s*[:：]?
    | \b(?:final|my)\ choice[*_]*\s*:
    | \bI(?:\ would|\ will|['’]d|['’]ll)?\ (?:choose|pick|select|go\ with)\b:?
    | 答[:：]
    | (?:答案|正确选项)(?:应该|应)?(?:[是为选][:：]?|[:：])
    | (?:故|所以|因此|我|应该?)选择?[:：]?
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_SUPPOSING = re.compile(r"\b(?:if|otherwise|unless)\b[^.!?\n]*\bwould\b[^.!?\n]*$", re.IGNORECASE)
# Only a short sentence is a new answer. A long one is more reasoning.
_SECOND_THOUGHT = re.compile(
    r"""(?<=[.!?…\n。])\s*
    (?:(?:(?:no|oh|hmm|but),?\ )?(?:wait(?=[,.:!])|actually\b|correction\b|on\ second\ thoughts?)
      [\s,.:!]*(?:no,\ )?|(?:不对|等等)[，,])+
    (?=(?:[^\s.!?]+\ ){0,7}[^\s!?]+[!?]?\s*$)""",
    re.VERBOSE | re.IGNORECASE,
)
_DECLINES = re.compile(
    r"""
      \b(?:I|we)(?:\ am|['’]m)?\ (?:\w+ly\ )?
      (?:can(?:not|['’]t|\ not)|could(?:\ not|n['’]t)|unable|not\ (?:sure|able|certain)
        |do(?:\ not|n['’]t)\ (?:know|see|have))\b
    | \b(?:cannot|can['’]t)\ be\ (?:determined|answered|read|told)\b
    | \b(?:not\ possible|impossible|hard|no\ way|too\ \w+)
      \ to\ (?:tell|say|know|determine|answer|read)\b
    | \bno\ (?:idea|one\ can|(?:image|picture)\ (?:was|is))\b
    | \b(?:not\ enough|insufficient)\ information\b
    | ^\W*(?:not\ sure|unable\ to\ (?:tell|say|answer|determine\W*$)|unclear|I['’]m\ sorry|sorry,)
    | (?:无法|不能)(?:确定|判断|回答|得知|识别) | 不知道 | 不确定(?![度性])
    """,
    re.VERBOSE | re.IGNORECASE,
)


@dataclass(frozen=True)
class Statement:
    text: str
    explicit: bool = False
    """Whether words such as "the answer is" led up to it."""
    cut_off: bool = False
    """Whether the token cap ended it, so that its end can't be trusted."""

    @property
    def lines(self) -> list[str]:
        return [line.strip() for line in self.text.splitlines() if line.strip(" \t*_`")]


def statements(reply: str, cut_off: bool, second_thoughts: bool) -> Iterator[Statement]:
    """Each explicit answer, the last one first, and then the whole reply.

    `second_thoughts` counts a closing "Wait, ..." as one, which in free text may be a label.
    """
    text = _LATEX_TEXT.sub(r"\1", _FENCE.sub("", _THOUGHTS.sub("", reply))).strip()
    text = text.replace("{,}", ",").replace("\\%", "%")
    marks = [
        mark
        for mark in _EXPLICIT.finditer(text)
        if not _SUPPOSING.search(text, max(0, mark.start() - 200), mark.end())
    ]
    end = len(text)
    if second_thoughts and not cut_off:
        thought = _SECOND_THOUGHT.search(text, marks[-1].end() if marks else 0)
        if thought:
            yield Statement(text[thought.end() :], explicit=True)
    for mark in reversed(marks):
        enclosed = mark["boxed"] or mark["tagged"]
        if mark["json"] is not None:
            enclosed = _json_value(text[mark.end() :])
        if enclosed is not None:
            yield Statement(enclosed.strip(), explicit=True)
        else:
            stated = text[mark.end() : end].strip()
            yield Statement(stated, explicit=True, cut_off=cut_off and end == len(text))
        end = mark.start()
    yield Statement(text, cut_off=cut_off)


def declines(text: str) -> bool:
    return _DECLINES.search(text) is not None


def unformatted(text: str) -> str:
    """Without Markdown's emphasis and the delimiters of inline maths."""
    text = re.sub(r"\*\*+|__|`|\\[()\[\]]", "", text).strip()
    return re.sub(r"^([*_]|\$+)(\S(?:.*\S)?)\1(\.?)$", r"\2\3", text)


def _json_value(text: str) -> str:
    try:
        value, _ = json.JSONDecoder(parse_float=str).raw_decode(text)
    except (ValueError, RecursionError):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return "" if value is None else str(value)

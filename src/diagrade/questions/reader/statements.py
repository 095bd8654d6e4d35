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
    | <answer>(?P<tagged>.*?)</answer>
    | "(?:final[_ ])?answer"\s*:\s*(?P<json>)
    | \banswers?[*_]*\s*[:：=]
    | ^[#*\s]*(?:final\ )?answer[*\s]*$
    | (?<!this\ )(?<!that\ )(?<!previous\ )(?<!earlier\ )(?<!wrong\ )(?<!incorrect\ )
      \b(?:answers?|(?:correct|best|right|final|my)\ (?:option|choice))[*_]*
      (?:\ to\ (?:the|this|your)\ question)?
      \ (?:is|are|(?:would|should|must|will|seems\ to|appears\ to)\ be)\b
      (?!\ (?:not|based|derived|supported|correct|wrong|because|found|obtained|consistent)\b)
      (?:,?\ (?:therefore|thus|clearly|actually|definitely|probably|(?:most\ )?likely),?)?\s*[:：]?
    | \b(?:final|my)\ choice[*_]*\s*:
    | \bI(?:\ would|\ will|['’]d|['’]ll)?\ (?:choose|pick|select|go\ with)\b:?
    | (?:答案|正确选项)(?:应该|应)?(?:[是为选][:：]?|[:：])
    | (?:故|所以|因此|我|应该?)选择?[:：]?
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.MULTILINE,
)
_DECLINES = re.compile(
    r"""
      \b(?:I|we)(?:\ am|['’]m)?\ (?:\w+ly\ )?
      (?:can(?:not|['’]t|\ not)|could(?:\ not|n['’]t)|unable|not\ (?:sure|able|certain)
        |do(?:\ not|n['’]t)\ (?:know|see|have))\b
    | \b(?:cannot|can['’]t)\ be\ (?:determined|answered|read|told)\b
    | \b(?:not\ possible|impossible|unable|hard)\ to\ (?:tell|say|determine|answer)\b
    | \b(?:not\ enough|insufficient)\ information\b
    | ^\W*(?:no\ idea|not\ sure|unclear|I['’]m\ sorry|sorry,)
    | 无法(?:确定|判断|回答|得知|识别) | 不知道 | 不确定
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


def statements(reply: str, cut_off: bool) -> Iterator[Statement]:
    """Each explicit answer, the last one first, and then the whole reply."""
    text = _LATEX_TEXT.sub(r"\1", _FENCE.sub("", _THOUGHTS.sub("", reply))).strip()
    end = len(text)
    for match in reversed(list(_EXPLICIT.finditer(text))):
        enclosed = match["boxed"] or match["tagged"]
        if match["json"] is not None:
            enclosed = _json_value(text[match.end() :])
        if enclosed is not None:
            yield Statement(enclosed.replace("\\%", "%").strip(), explicit=True)
        else:
            stated = text[match.end() : end].strip()
            yield Statement(stated, explicit=True, cut_off=cut_off and end == len(text))
        end = match.start()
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

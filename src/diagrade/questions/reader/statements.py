"""From a raw reply to the places where it states its answer.

`visible_text` removes thoughts, tags, JSON and LaTeX. `statements` then finds each explicit answer,
such as a box or what follows "the answer is".
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

BOX, BOX_END = "\ue001", "\ue002"
"""What every kind of box around an answer becomes. These are private-use characters."""

_BOXED = rf"{BOX}[^{BOX}{BOX_END}]*{BOX_END}"
_EXPLICIT = re.compile(
    rf"""
      (?P<boxes>{_BOXED}(?:(?:[\ ,;，、]|and|or|->|→|[和或]){{1,8}}{_BOXED})*)
    | \bans(?:wers?)?[*_]{{0,3}}\ ?(?:[:：=]|[-–—]\ )
    | ^[^\w\n]{{0,4}}correct[*_]{{0,3}}:
    | ^[#*\ ]{{0,8}}(?:(?:final\ )?answer|(?:最终)?答案)[*\ ]{{0,4}}$
    | (?<!this\ )(?<!that\ )(?<!previous\ )(?<!earlier\ )(?<!wrong\ )(?<!incorrect\ )
      (?<!possible\ )(?<!another\ )(?<!alternative\ )(?<!tempting\ )(?<!first\ )
      \b(?:answers?|(?:correct|best|right|final|my)\ (?:option|choice))[*_]{{0,3}}
      (?:\ to\ (?:the|this|your)\ question|\ here)?
      \ (?:is|are|(?:would|should|must|will|seems\ to|appears\ to)\ be)\b
      (?!\ (?-i:not|based|derived|supported|correct|wrong|because|found|obtained|consistent
        |shown|visible|clear|confirmed|indicated|determined|also)\b(?!\ sure))
      (?:,?\ (?:therefore|thus|clearly|actually|definitely|probably|(?:most\ )?likely),?)?\ ?[:：]?
    | \b(?:final|my|correct)\ (?:choice|option|result)[*_]{{0,3}}\ ?:
    | \bI(?:\ would|\ will|['’]d|['’]ll)?\ (?:choose|pick|select|go\ with)\b:?
    | 答[:：] | 【答案】
    | (?:答案|正确选项)[*_]{{0,3}}(?:应该|应当|应|就)?(?:[是为选][:：]?|[:：])
    | (?:故|所以|因此|我|应该?)选(?:择|(?=[\ *(（A-Z:：]))[:：]?(?=[\ *(（“"]*[A-Z])
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
# These words, earlier in its sentence, make an "answer is" a supposition or a rival.
_SUPPOSING = re.compile(
    r"""\b(?:if|otherwise|unless)\b[^.!?\n]*\bwould\b[^.!?\n]*$
    | (?:\b(?:alternatively|or|(?:but|though)\ (?:maybe|perhaps)|whether|if|n['’]t\ think
         |(?:one|some|you)\ (?:might|may|could)\ \w+(?:\ that)?),?\ (?:(?:maybe
         |perhaps)\ )?the\ \w+\ \w+
      | (?:或者|也许|或许|也可能|否则)，?答案\w{1,3})\W*$""",
    re.IGNORECASE | re.VERBOSE,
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
_MOST_MARKS = 12  # A reply that loops has thousands, and the last few speak for them.

_THOUGHT = (
    r"(?:\w+:|mm_)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|analysis|reflection|scratch_?pad"
    r"|rationale|explanation|(?:inner|internal)_(?:monologue|thoughts?)|思考|推理)"
)
_THOUGHT_TAG = re.compile(
    rf"""(?P<opens>
      [<\[◁【]\|?{_THOUGHT}\|?[>▷】] | \[(?:think(?:ing)?|thought|(?-i:REASONING))\]
    | <\|(?:(?:begin|start)_(?:of_)?{_THOUGHT}|{_THOUGHT}_(?:begin|start))\|>
    | <\|channel\|?>(?:analysis|commentary|thought) | <unused94>
    | \AHere\ (?:is\ my\ thought\ process|are\ my\ reasoning\ steps): | \A(?-i:analysis(?=[A-Z]))
    ) | [<\[◁【]\|?/{_THOUGHT}\|?[>\]▷】] | <\|(?:end_(?:of_)?{_THOUGHT}|{_THOUGHT}_end)\|>
    | <\|channel\|>final(?:\ ?<\|constrain\|>\w+)?<\|message\|> | <channel\|> | <unused95>
    | assistantfinal | ^Here\ is\ my\ response: | \[BEGIN\ FINAL\ RESPONSE\]""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_ANSWER = r"(?:(?:final[_ ]?)?answer|final|conclusion|solution|output|response|result|回答|答案)"
_ANSWER_TAG = re.compile(rf"<{_ANSWER}>|(?-i:\[ANSWER\])|<\|begin_of_solution\|>", re.IGNORECASE)
_CLOSING_TAG = re.compile(
    rf"</{_ANSWER}>|\[/answer\]|\[END FINAL RESPONSE\]|<\|\w+\|>|<｜[\w▁]+｜>|</s>|<eos>"
    r"|<end_of_(?:turn|utterance)>",
    re.IGNORECASE,
)
_CLOSED_ANSWER = re.compile(r"<answer>[^<]*+</answer>\s*\Z")
_FENCE = re.compile(r"```[a-z]*\n|```")
_PLAINER = (
    (re.compile(r"\\(?:text(?:bf|it|rm|tt)?|math(?:bf|rm|it|sf)|mbox)\{([^{}]*)\}"), r"\1"),
    (re.compile(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}"), r"\1/\2"),
    (re.compile(r"(?<=\d)(?:\\[,! ]|[\u2009\u202f])(?=\d{3}(?!\d))"), ""),
    (re.compile(r"\\(?:(?:long|Long)?[rR]ightarrow|to)\b"), "->"),
    (re.compile(r"\\[,;: ]|\\q?quad\b"), " "),
    (re.compile(r"\\([%$&_#])|\{(,)\}"), r"\1\2"),
    (re.compile(r"\\[()\[\]{}!]|\$\$|\\displaystyle"), ""),
    (re.compile(r"~~[^~\n]*~~ ?|\A\s*(?:ASSISTANT|[Aa]ssistant)(?::|\n)"), ""),
    (re.compile(r"</?(?:b|strong|em)>"), "**"),
)
_BOXES = re.compile(
    r"\$?\\(?:boxed|fbox)\s?\{((?:[^{}]|\{[^{}]*\})*+)\}\$?"
    r"|<\|begin_of_box\|>((?:[^<]|<(?!\|))*+)<\|end_of_box\|>"
)
_JSON_START = re.compile(r"""\{\s*["']|^[ \t]*\[\s*["{\d]""", re.MULTILINE)
_JSON_ANSWER = re.compile(r'"(?:final[_ ]?)?answer"\s*:\s*', re.IGNORECASE)
_ANSWER_KEYS = (
    "final.?answer|最终答案",
    "(?:correct.?)?answers?|答案",
    "results?|(?:correct.?|selected.?)?(?:choice|option)|letter|prediction|output|response|结果",
    "path|items|count|value|labels?|name|text",
)
_ASIDE_KEY = re.compile(
    r"reason|expla|think|thought|rational|analy|evidence|justif|confiden|why|note|question|解释"
    r"|理由"
    r"|ruled|exclu|reject|wrong|incorrect|skip|eliminat|(?:^|_)not(?:_|$)|排除"
)
_JSON = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
_MOST_JSON_STARTS = 4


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


def statements(text: str, cut_off: bool) -> Iterator[tuple[Statement, str]]:
    """Each explicit answer, the last one first, and then the whole text. With each, its sequel."""
    end = len(text)
    for mark in reversed(list(_EXPLICIT.finditer(text))[-_MOST_MARKS:]):
        if boxes := mark["boxes"]:
            several = boxes.count(BOX) > 1
            said = re.sub(f"[{BOX}{BOX_END}]", "**" if several else "", boxes)
            yield Statement(said.strip(), explicit=True), text[mark.end() :]
        elif _SUPPOSING.search(text, max(0, mark.start() - 200), mark.end()):
            continue
        else:
            stated = _with_balanced_bold(text[mark.end() : end])
            yield Statement(stated, True, cut_off and end == len(text)), text[end:]
        end = mark.start()
    yield Statement(text, cut_off=cut_off), ""


def declines(text: str) -> bool:
    return _DECLINES.search(text) is not None


def _with_balanced_bold(text: str) -> str:
    """In "**Answer:** B" and "**Answer: B**", the bold began before the statement."""
    line, newline, rest = text.partition("\n")
    return ((line.replace("**", "", 1) if line.count("**") % 2 else line) + newline + rest).lstrip()


def visible_text(reply: str) -> str:
    """A thought that was never closed leaves nothing of itself."""
    text = without_thoughts(reply.replace(BOX, "").replace(BOX_END, ""))
    text = _with_json_boxed(_FENCE.sub("", _ANSWER_TAG.split(text)[-1]))
    for pattern, plain in _PLAINER:
        text = pattern.sub(plain, text)
    text = _BOXES.sub(lambda box: BOX + (box[1] or box[2] or "") + BOX_END, text)
    return _CLOSING_TAG.sub("\n\n", text).lstrip()


def unformatted(text: str) -> str:
    """Without Markdown's emphasis and the delimiters of inline maths."""
    text = re.sub(rf"\*\*+|__|[`{BOX}{BOX_END}]", "", text).strip()
    text = re.sub(r"^([*_$])(\S(?:.*\S)?)\1([.。]?)$", r"\2\3", text)
    return re.sub(r"^\$(?=[A-Z]\b)", "", text)


def without_thoughts(reply: str) -> str:
    kept: list[str] = []
    start: int | None = 0  # None inside a thought
    for tag in _THOUGHT_TAG.finditer(reply):
        if tag["opens"]:
            kept += [] if start is None else [reply[start : tag.start()]]
            start = None
        else:
            # A tag that only closes was opened by the chat template, in the prompt.
            kept, start = kept if start is None else [], tag.end()
    if start is None and (answer := _CLOSED_ANSWER.search(reply)):  # The thought lacks its end tag.
        return answer[0]
    return "\n\n".join(kept if start is None else [*kept, reply[start:]])


def _with_json_boxed(text: str) -> str:
    """The text with a JSON value replaced by the answer in it, in a box."""
    if text.lstrip().startswith("{'") and '"' not in text:
        text = text.replace("'", '"')
    starts = [match.start() for match in _JSON_START.finditer(text)]
    starts = starts[:_MOST_JSON_STARTS] + [key.end() for key in _JSON_ANSWER.finditer(text)][-1:]
    for start in starts:
        rest = text[start:].lstrip()
        try:
            value, end = _JSON.raw_decode(rest)
            items = _json_items(value)
        except (ValueError, RecursionError):
            continue
        said = "; ".join(f"**{item}**" for item in items) if len(items) > 1 else "".join(items)
        said = said.encode(errors="replace").decode()  # JSON can spell half a character.
        # After a lone "answer" key comes the rest of its broken object.
        return BOX + said + BOX_END + ("" if start and _is_a_value(text, start) else rest[end:])
    return text


def _is_a_value(text: str, start: int) -> bool:
    return text[:start].rstrip().endswith('":')


def _json_items(value: Any) -> list[str]:
    if isinstance(value, dict):
        fields = {key.lower(): field for key, field in value.items()}
        named = [key for keys in _ANSWER_KEYS for key in fields if re.fullmatch(keys, key)]
        keys = named[:1] or [key for key in fields if not _ASIDE_KEY.search(key)]
        return _json_items(fields[keys[0]]) if len(keys) == 1 else []
    if isinstance(value, list):
        return [item for each in value for item in _json_items(each)]
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    return [] if value is None else [str(value)]

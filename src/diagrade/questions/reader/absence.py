"""Reading that a reply finds no such thing in the picture, where the question lets it say so.

Only a denial of something that the question names counts. "There is no legend, so 12" is an answer.
"""

import re
from collections.abc import Sequence

from diagrade.questions.reader.statements import Statement, unformatted

_PLAIN_WORDS = ("No", "Yes", "是", "否", "有", "无")
"""Outcomes that are taken for the question's label only in quotes."""

# In these patterns, _ is a label that the question names.
_PICTURE = r"(?:the|this)\ (?:\w+\ )?(?:diagram|(?:flow)?chart|picture|image|figure|graph)"
_IN_IT = rf"\ (?:anywhere\ )?(?:in|on|from|of)\ (?:{_PICTURE}|it)"
_THING = r"(?:(?:node|step|decision|box|shape|branch|arrow|edge|line|outcome|option)s?)"
_NAMED = rf"""(?:(?:the|an?|any)\ )?(?:
    (?:{_THING}\ (?:is\ )?(?:(?:labell?ed|named|called|marked|with\ the\ label)\ (?:as\ )?)?)?
    _(?:\ {_THING}(?:\ or)?)*(?:\ (?:from|of|at|out\ of|leaving)\ (?:the\ )?_(?:\ {_THING})?)?
  | (?:direct\ )?(?:{_THING}|connection)\ (?:\w+\ ){{0,2}}(?:from|between)\ _\ (?:\w+\ ){{1,2}}_
  | (?:such|this|that)\ (?:an?\ )?{_THING})"""
_THERE = r"(?:shown|depicted|drawn|present|found|visible|included|exists?|appears?)"
_NOT_THERE = rf"(?:not|n['’]t)(?:\ {_THERE}(?:{_IN_IT})?|(?:\ part|\ a\ {_THING})?{_IN_IT})"
_PICTURE_ZH = r"(?:(?:该|此|这[张个])?(?:流程)?图片?[中里上]?)"
_NAMED_ZH = r"""(?:
    (?:从?_(?:到|(?:直接)?指向)|名为|标有)?_(?:的|这[个一条])?(?:直接|判断)?(?:节点|步骤|分支|箭头)?
  | (?:该|此|这[个条]|这样的)(?:节点|分支|箭头) | (?:直接的?)?箭头从_(?:直接)?(?:指向|到)_)"""
_NOT_THERE_ZH = rf"""(?:不存在 | 不包含 | 找不到 | 不在{_PICTURE_ZH}
  | (?:没有|未)(?:在{_PICTURE_ZH})?(?:找到|看到|显示|出现|提及|包含|画出)?)"""

_OFFERED = re.compile(
    rf"""(?:(?:it|this)(?:\ is|['’]s)\ ?|the\ answer\ is\ |I\ (?:\w+\ )?answer\ |回答)?["“']?
    (?:not[ _](?:shown|depicted) | not(?:\ {_THERE})?{_IN_IT}
      | {_PICTURE_ZH}并?{_NOT_THERE_ZH}|未显示)["”']?""",
    re.VERBOSE | re.IGNORECASE,
)
_DENIAL = re.compile(
    rf"""(?:
      (?:\bno|there\ is\ ?n[o'’]t|n[o'’]t\ (?:see|find|locate|have|contain|show|include))
      \ {_NAMED}(?:\ is)?(?:\ {_THERE})?(?:{_IN_IT})?
    | {_NAMED}\ (?:(?:is|was|does)\ ?{_NOT_THERE}|is\ (?:missing|absent)(?:{_IN_IT})?)
    | {_NOT_THERE_ZH}{_NAMED_ZH}
    | {_NAMED_ZH}(?:在{_PICTURE_ZH})?并?{_NOT_THERE_ZH}(?:[在于]{_PICTURE_ZH})?
    )(?=$|[,;，；]|\ and\b)""",
    re.VERBOSE | re.IGNORECASE,
)
# An option's letter stays with its text, so that a list of the choices ends in no answer.
_BREAK = re.compile(
    r"""(?<!\b(?-i:[A-Z]))[.!:()。！：（）—] | \n | \ [-–]\ | 所以 | 因此 | 因为
    | \b(?:so|therefore|thus|since|because)\b | (?=\bbut\b|但)""",
    re.VERBOSE | re.IGNORECASE,
)
_SECOND_THOUGHT = re.compile(
    r"^or\b|\b(?:wait|actually|maybe|perhaps|instead|assuming)\b|^或|等等|也许", re.IGNORECASE
)
_AFTER_ALL = re.compile(r"\b(?:but|however)\b(?!,? there (?:is|are)\b)|(?:但|不过)(?!是?有)", re.I)


def says_absent(statement: Statement, labels: Sequence[str]) -> bool:
    """Whether it says so, in the offer's words or in its own, and gives no answer after all."""
    text = _masked("\n".join(map(unformatted, statement.lines)), labels)
    parts = [part for each in _BREAK.split(text) if (part := each.strip(" ,，-*"))]
    if not parts:
        return False
    if _OFFERED.fullmatch(parts[0]):
        return not any(map(_SECOND_THOUGHT.search, parts[1:]))
    # What follows an explicit answer is only a remark on it.
    for at in reversed(range(1 if statement.explicit else len(parts))):
        if denial := _DENIAL.search(parts[at]):
            rest = [parts[at][denial.end() :], *parts[at + 1 :]]
            return not any(_SECOND_THOUGHT.search(p) or _AFTER_ALL.search(p) for p in rest)
        if at == len(parts) - 1 and _OFFERED.fullmatch(parts[at]):
            return True
    return False


def _masked(text: str, labels: Sequence[str]) -> str:
    for label in labels:
        spelt = re.escape(label.rstrip("?？")) + "[?？]?"
        text = re.sub(rf"(?i)[\"“'‘「]{spelt}([.,]?)[\"”'’」]", r"_\1", text)
        if label not in _PLAIN_WORDS:
            text = re.sub(rf"(?<![A-Za-z\"“]){spelt}(?![a-z])", "_", text)
    return text

"""Reading that a reply finds no such thing in the picture, where the question lets it say so."""

import re

from diagrade.questions.reader.statements import Statement, unformatted
from diagrade.questions.reader.wording import sentences

_PICTURE = r"(?:the|this)\ (?:\w+\ )?(?:diagram|(?:flow)?chart|picture|image|figure|graph)"
_THING = r"(?:node|step|decision|box|branch|arrow|edge|line|outcome)"
_QUOTED = re.compile(r'"[^"]*"|“[^”]*”')
_OFFERED = re.compile(r"[\"“]?(not[ _]shown|图中没有)[.。]?[\"”]?", re.IGNORECASE)
_ABSENT = re.compile(
    rf"""(?:\bnot|n['’]t)\ (?:(?:shown|drawn)\b|exist\b
        |(?:(?:present|found|visible|included|appear)\ )?(?:anywhere\ )?in\ {_PICTURE})
    | \b(?:there\ is|there['’]s|has|shows|contains|see)\ no\ (?:_\ |direct\ )?{_THING}\b
      (?!\ (?:between|in\ between|else))
    | \bno\ such\ {_THING}\b | \bdoes(?:\ not|n['’]t)\ (?:have|contain|show)
      \ (?:an?|any|the|_)(?!\w)
    | [图里中]并?(?:没有|无(?!法)|未(?:显示|出现|画|包含)|找不到) | 不存在 | 不在(?:流程)?图[中里]
    | 没有出现在 | 没有(?:_|这个|该|名为|直接的?箭头|箭头)""",
    re.VERBOSE | re.IGNORECASE,
)
_ABOUT_THE_PICTURE = re.compile(rf"_|{_PICTURE}|\b{_THING}\b|图|节点|分支|箭头", re.VERBOSE | re.I)
# What follows these is a second thought, or the answer after all.
_TURN = re.compile(
    r"\b(?:but|however|or|if|unless|maybe|instead)\b|但|不过|或|如果|可能", re.IGNORECASE
)


def says_absent(statement: Statement) -> bool:
    """Whether it opens or closes by saying so, in the offer's words or in its own."""
    said = [unformatted(sentence) for line in statement.lines for sentence in sentences(line)]
    if not said:
        return False
    if not (statement.explicit or statement.cut_off) and _OFFERED.fullmatch(said[-1]):
        return True
    first, *rest = (_QUOTED.sub("_", _OFFERED.sub(r"\1", sentence)) for sentence in said)
    # A label such as "File does not exist" says nothing of the picture.
    is_meant = _OFFERED.match(first) or (_ABOUT_THE_PICTURE.search(first) and _ABSENT.search(first))
    return bool(is_meant) and not any(map(_TURN.search, [first, *rest]))

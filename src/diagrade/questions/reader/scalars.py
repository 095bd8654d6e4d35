"""Reading a yes, a no or a number."""

import re

from diagrade.questions.canonical import DIGITS, as_number, canonical, fold
from diagrade.questions.reader.statements import Statement, declines, unformatted
from diagrade.questions.types import Items

_YES_OR_NO = re.compile(
    r"\W*(?:(?P<yes>yes\b|(?:true|correct)(?=\s*(?:$|[^\w\s]))|是的|(?:是|对|有|可以|能|存在)(?!\w))"
    r"|(?:no|false|incorrect)(?=\s*(?:$|[^\w\s])|\s(?:it|there|the|because)\b)"
    r"|不是|不对|没有|不可以|不能|不存在|(?:否|不)(?!\w))"
)
_BOTH = re.compile(r"\b(?:yes|no)\s*(?:or|and|/)\s*(?:yes|no)\b")
_CONCLUDED = re.compile(r"(?:\b(?:so|therefore|thus|hence|is),?|[,:]) (?=(?:yes|no|true|false)\b)")

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_VALUES = {word: str(value) for value, word in enumerate(_WORDS.split())}
_VALUES |= {char: str(value) for value, char in enumerate("零一二三四五六七八九十")} | {"两": "2"}
_CHINESE = "".join(word for word in _VALUES if len(word) == 1)
_FIGURE = re.compile(rf"(?<![a-z\d.])-?[$€£¥]?{DIGITS}(?:e[-+]?\d{{1,3}})?(?!\d)")
_SPELT = re.compile(
    rf"(?<![a-z-])(?:{_WORDS.replace(' ', '|')})(?![a-z-]| (?:hundred|thousand|of)\b)"
    rf"|(?<![{_CHINESE}百])[{_CHINESE}](?=[个步条次]|\W*$)"
)
_NOT_A_VALUE = re.compile(r"\"[^\"\n]*[a-z][^\"\n]*\"|“[^”\n]*”|^\s*\d+[.)]\s+(?=\S)|\^-?\d", re.M)
_SCALED = re.compile(r"\d\^|\d (?:thousand|million|billion)\b")
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+|[。\n]")
_CONCLUSION = re.compile(r"=|\b(?:so|therefore|thus|hence|total)\b|所以|因此|共")
_DENIAL = re.compile(r"\bnot\b|n['’]t\b")


def read_yes_no(statement: Statement) -> Items | None:
    lines = [fold(unformatted(line)) for line in statement.lines]
    if not lines:
        return None
    if _BOTH.search(lines[0]) or declines(_SENTENCE_END.split(lines[0])[0]):
        return ()
    closing = [] if statement.cut_off else [_CONCLUDED.split(lines[-1])[-1]]
    for line in [lines[0], *closing]:
        if match := _YES_OR_NO.match(line):
            return ("yes",) if match["yes"] else ("no",)
    return None


def read_number(statement: Statement, question: str) -> Items | None:
    text = "\n".join(fold(unformatted(line)) for line in statement.lines)
    opening = _SENTENCE_END.split(text)[0]
    numbered_list = re.search(r"^1[.)] \S.*\n2[.)] ", text)
    if as_number(opening) is not None and not numbered_list:
        return (canonical(opening),)
    if _SCALED.search(text):
        return ()
    text = _NOT_A_VALUE.sub(" ", text)
    for name in re.findall(r"\b[a-z]{4,} \d+\b", fold(question)):  # "step 2" isn't a count.
        text = re.sub(rf"\b{name}\b(?!\.\d)", " ", text)
    sentences = [part for part in _SENTENCE_END.split(text) if part.strip()]
    if not sentences:
        return None
    if statement.explicit:
        sentences = [re.split(r" because | since |\(|, (?=[a-z])", sentences[0])[0]]
    elif statement.cut_off:
        return None
    if declines(text if not statement.explicit else sentences[0]):
        return ()
    if _CONCLUSION.search(sentences[-1]) and _numbers(sentences[-1]):
        sentences = [sentences[-1].rpartition("=")[2]]
    values = _numbers(" ".join(part for part in sentences if not _DENIAL.search(part)))
    if not values:
        return None
    return tuple(values) if len(values) == 1 else ()


def _numbers(text: str) -> set[str]:
    figures = {canonical(figure) for figure in _FIGURE.findall(text)}
    return figures or {_VALUES[word] for word in _SPELT.findall(text)}

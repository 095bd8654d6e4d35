"""Reading a yes, a no or a number."""

import re
from itertools import pairwise

from diagrade.questions.canonical import DIGITS, as_number, canonical, fold
from diagrade.questions.reader.claims import CONCLUDES, claims_in
from diagrade.questions.reader.statements import Statement, declines, unformatted
from diagrade.questions.reader.wording import NEGATION, SPAN, WORD, Wording, sentences, stem
from diagrade.questions.types import Items

_YES_OR_NO = re.compile(
    r"\W*(?:(?P<yes>yes\b|(?:true|correct)(?=\s*(?:$|[^\w\s]))|ye(?:ah|p)\b|it (?:is|does|can)\W*$"
    r"|是的|对的|没错|有的"
    r"|(?:是|对|有|可以|能|存在|包含|正确|属于|肯定的)(?!\w))"
    r"|(?:no|false|incorrect)(?=\s*(?:$|[^\w\s])|\s(?:it|there|the|because)\b)"
    r"|nope\b|it (?:is|does|can)(?: not|n?['’]t|not)\W*$|不是(?![是否]|yes|no)|不对|没有|不可以"
    r"|不能|不存在|不包含|不正确|不属于|否定的|(?:否|不|错误?)(?!\w))"
)
_BOTH = re.compile(r"\b(?:yes|no)\s*(?:or|and|/)\s*(?:yes|no)\b|(?:[是否的]|yes|no)或者?[是否不yn]")
_CONCLUDED = re.compile(r"(?:\b(?:so|therefore|thus|hence|is),?|[,:]) (?=(?:yes|no|true|false)\b)")
_ASKS_IF_TRUE = re.compile(r"\bstatement\b|\b(?:true|correct)\?")
_VERDICT = re.compile(
    r"(?:^(?:that|this|it)?|(?:^|^so |, )the statement(?: \"[^\"]*\")?)(?: is|['’]s)? ?"
    r"(?P<not>not |n['’]t )?(?:(?P<true>correct|true|accurate|right)|wrong|inaccurate|untrue)"
    r"(?=[.!:]?$| (?:because|as|since)\b)"
)

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen twenty"
)
_VALUES = {word: str(value) for value, word in enumerate(_WORDS.split())}
_VALUES |= {f"十{char}": str(value) for value, char in enumerate("一二三四五六七八九", 11)}
_VALUES |= {char: str(value) for value, char in enumerate("零一二三四五六七八九十")} | {"两": "2"}
_CHINESE = "".join(word for word in _VALUES if len(word) == 1)
_FIGURE = re.compile(rf"(?<![a-z\d.])-?[$€£¥]?{DIGITS}(?:e[-+]?\d{{1,3}})?(?!\d)")
_SPELT = re.compile(
    rf"(?<![a-z-])(?:{_WORDS.replace(' ', '|')})(?![a-z-]| (?:hundred|thousand|of)\b)"
    rf"|(?<![{_CHINESE}百下上每这那哪同第唯])(?:十[一二三四五六七八九]"
    rf"|[{_CHINESE}])(?=[个步条次层级项]|\W*$)"
)
_SPACED = re.compile(r"(?<![\w.,])\d{1,3}(?: \d{3}){1,4}(?!\d)")  # 12 500
_MORE_DIGITS = re.compile(r"[-\d.,]*$")  # The cap may have cut a number short.
_FIRST_STEP = re.compile(r"1[.)] \S")
_COUNTED = re.compile(r"(\d+)(?: (?!or|[mb]illion|thousand)[a-z]+|个[^\W\d]{0,2})\.?")
_BREAKDOWN = re.compile(
    r" ?\((?!or)|, (?:including|(?:of )?which|namely|labell?ed|numbered)\b|,(?:其中|包括|分别)|:$"
)
_NOT_A_VALUE = re.compile(
    r"\"(?=[\d .]*[^\d .\"])[^\"\n]*\"|“(?![\d.]+”)[^“”\n]*”|^ *\d+[.)]\s+(?=\S)|\^-?\d", re.M
)
_SCALED = re.compile(r"\d\^|\d (?:thousand|million|billion)\b")
_SENTENCE_END = re.compile(r"(?<=[.!?:])\s+|[。\n]")
_CONCLUSION = re.compile(r"=|\b(?:so|therefore|thus|hence|total)\b|所以|因此|共")
_SUM = re.compile(
    r"=|, (?:so|for a total|making|giving|totall?ing)\b|,(?=[一总]?共|所以|因此|合计)"
)
_DENIAL = re.compile(r"\bnot\b|n['’]t\b|不是|并非|\b(?:more|fewer|less) than|at (?:least|most) \d")
_GIVEN = re.compile(r"\b(?:[a-z]{4,} \d+|(?:in|for|of) \d{4})\b|(?:第|最多|至多|不超过)\d+|\d{4}年")


def read_yes_no(statement: Statement, wording: Wording) -> Items | None:
    lines = [fold(unformatted(line)) for line in statement.lines]
    if not lines:
        return None
    opening = _SENTENCE_END.split(lines[0])[0]
    if _BOTH.search(opening) or declines(opening):
        return ()
    if said := _yes_or_no(lines[0]):
        listed = len(lines) > 1 and len(lines[1]) < 7 and _yes_or_no(lines[1]) not in (said, None)
        return () if listed else said
    if statement.cut_off:
        return None
    places = [claim.text for claim in claims_in(statement, wording)[:3]]
    places += [line for before, line in pairwise(lines) if before.endswith(":")][:1]
    last = "".join(sentences(statement.lines[-1])[-1:])
    places += [lines[-1], _CONCLUDED.split(lines[-1])[-1], last]
    for place in places:
        if _BOTH.search(fold(place)):
            return ()
        if said := _yes_or_no(fold(place)):
            return said
    verdict = _VERDICT.search(fold(unformatted(last))) or _VERDICT.search(opening)
    if verdict and _ASKS_IF_TRUE.search(wording.question):
        return ("yes",) if bool(verdict["true"]) != bool(verdict["not"]) else ("no",)
    return _restated(opening, wording)


def _yes_or_no(text: str) -> Items | None:
    match = _YES_OR_NO.match(text)
    return match and (("yes",) if match["yes"] else ("no",))


def _restated(sentence: str, wording: Wording) -> Items | None:
    """The question's own words, in their order, affirm it. With a "not" they deny it."""
    said, asked = _content(sentence), _content(wording.question)
    rest = iter(asked)
    in_order = all(word in rest for word in said)
    if wording.denies or sentence.endswith("?"):
        return None
    is_negative = NEGATION.search(sentence) is not None
    if in_order and len(said) >= max(2, 0.8 * len(asked)):
        return ("no",) if is_negative else ("yes",)
    # With one label there is no direction to get wrong.
    one_label = SPAN.findall(wording.question) == SPAN.findall(sentence)[:1] != []
    rest_is_stock = wording.adds_nothing(NEGATION.sub("", sentence))
    return ("no",) if is_negative and one_label and rest_is_stock else None


def _content(text: str) -> list[str]:
    text = re.sub(
        r"n['’]t\b|\b(?:is|are|was|were|do|does|did|can|cannot|not|no|the|an?|there|indeed)\b",
        "",
        text,
    )
    words = re.findall(rf"{WORD.pattern}|(?![是否不没吗的确并])[\u4e00-\u9fff]", text)
    return list(map(stem, words))


def read_number(statement: Statement, wording: Wording) -> Items | None:
    lines = [re.sub(r"^[-*•] ", "", fold(unformatted(line))) for line in statement.lines]
    lines = [_SPACED.sub(lambda number: number[0].replace(" ", ""), line) for line in lines]
    text = "\n".join(lines)
    opening = _SENTENCE_END.split(text)[0]
    if statement.cut_off and (_MORE_DIGITS if statement.explicit else _FIRST_STEP).match(text):
        return None
    counted = _COUNTED.fullmatch(opening)
    if counted and not _CONCLUSION.search(text) and not (statement.cut_off and text == opening):
        return (canonical(counted[1]),)
    if as_number(opening) is not None and not re.search(r"^1[.)] \S.*\n2[.)] ", text):
        opens = {as_number(line) for line in lines[:2]}
        return () if len(opens) > 1 and None not in opens else (canonical(opening),)
    if statement.cut_off and not statement.explicit:
        return None
    if not statement.explicit and len(lines) > 1 and as_number(lines[-1]) is not None:
        return (canonical(lines[-1]),) if as_number(lines[-2]) is None else ()
    if _SCALED.search(text):
        return ()
    if (items := _only_number(text, statement.explicit, wording)) or declines(opening):
        return items
    for claim in claims_in(statement, wording)[:3]:
        if len(values := _numbers(_without_names(fold(claim.text), wording))) > 1:
            break
        if values and (claim.marked or wording.echo(claim.frame) or CONCLUDES.match(claim.frame)):
            return tuple(values)
    return items


def _only_number(text: str, explicit: bool, wording: Wording) -> Items | None:
    parts = [part for part in _SENTENCE_END.split(_without_names(text, wording)) if part.strip()]
    if not parts:
        return None
    if explicit:
        parts = [re.split(r" because | since |\((?!or)|, (?!or)(?=[a-z])|,因为", parts[0])[0]]
    if declines(parts[0] if explicit else text):
        return ()
    total, *breakdown = _BREAKDOWN.split(parts[0], maxsplit=1)
    if _CONCLUSION.search(parts[-1]) and _numbers(last := _SUM.split(parts[-1])[-1]):
        parts = [_BREAKDOWN.split(last)[0] if _numbers(_BREAKDOWN.split(last)[0]) else last]
    elif breakdown and _numbers(total):
        parts = [total]
    clauses = [
        clause for part in parts for clause in re.split(r",? but |, (?=not )|,(?=而|不是)", part)
    ]
    values = _numbers(" ".join(clause for clause in clauses if not _is_denied(clause, wording)))
    if not values:
        return None
    return tuple(values) if len(values) == 1 else ()


def _is_denied(clause: str, wording: Wording) -> bool:
    if wording.denies:  # "3 nodes can't be reached" then only repeats the question.
        return wording.negates(re.split(r"\d", clause)[0])
    return _DENIAL.search(clause) is not None


def _without_names(text: str, wording: Wording) -> str:
    """The numbers in "step 2" and "within 2 links" aren't the answer if the question has them."""
    text = _NOT_A_VALUE.sub(" ", text)
    for name in set(_GIVEN.findall(fold(wording.question))):
        text = re.sub(rf"(?<![a-z]){re.escape(name)}(?!\.?\d)", " ", text)
    fewer = text
    in_figures = _SPELT.sub(lambda word: _VALUES[word[0]], fold(wording.question))
    for amount in set(re.findall(r"\b\d+ [a-z]{4}|\d+[条层步级]", in_figures)):
        fewer = re.sub(rf"(?<![\d.]){amount}", " ", fewer)
    return fewer if _numbers(fewer) else text


def _numbers(text: str) -> set[str]:
    figures = {canonical(figure) for figure in _FIGURE.findall(text)}
    return figures or {_VALUES[word] for word in _SPELT.findall(text)}

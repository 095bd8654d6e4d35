"""Numbers that are written out in English or Chinese."""

import re

from diagrade.questions.canonical import as_number, fold

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
_VALUES = {"两": 2, "twice": 2, "thrice": 3, "a couple of": 2} | {
    word: value
    for words in (_CARDINALS.split(), _ORDINALS.split(), "零一二三四五六七八九十")
    for value, word in enumerate(words)
}
_UNIT = r"(arrow|edge|link|connect|line|transition|step|hop|move|jump|level|tier|layer|generation)"
_STEPS = re.compile(
    rf"\b({'|'.join(_CARDINALS.split()[2:])}|a couple of)(?=[ -](\w+ ){{0,2}}?({_UNIT}|times))|"
    rf"\b({'|'.join(_ORDINALS.split()[2:])})(?= (node|step|box|stop|ancestor|successor))|"
    r"(?<![这那十第])[两二三四五六七八九十](?=[步级层跳代次]|[个条根](箭头|连线|边|层级))|"
    r"(?<=第)[二三四五六七八九十](?=[步个站])|\b(twice|thrice)\b"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
NO_COUNT = re.compile(
    rf"(?<![\w.,])(0|zero|-\d+|\d+\.\d+) {_UNIT}s? (after|before|above|below|up|down)|(?<![\d.])0步"
)
"""A number of steps that no walk can take."""
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b|第(?=\d)")


def with_digits(text: str) -> str:
    """With digits for each count of two steps or more. "The two nodes" counts no steps."""
    text = _THOUSANDS.sub("", text)
    return _ORDINAL_ENDING.sub("", _STEPS.sub(lambda match: str(_VALUES[match[0]]), text))


def count_in(choice: str) -> int | None:
    """The whole number that a choice such as "3", "three steps" or "三个" gives."""
    parts = re.sub(r"[个步条层级次根]\w{0,2}$", "", fold(choice)).split()
    if not 0 < len(parts) <= 2:
        return None
    if parts[0] in _VALUES:
        return _VALUES[parts[0]]
    number = as_number(parts[0])
    return int(number) if number is not None and number == int(number) else None

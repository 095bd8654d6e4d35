"""Finding the answer in a sentence that restates its question.

"Who approves the budget?" is answered by "The director approves the budget". The answer is what
stands in the place of the question word. The other words must keep their order, or reverse it in
the passive, since "The alarm triggers the sensor" doesn't say what the sensor triggers.
"""

import re

from diagrade.questions.canonical import DIGITS, UNIT
from diagrade.questions.reader.wording import CHINESE, NEGATION, SMALL_WORDS, WORD, Wording, stem

Restatement = tuple[str, str]
"""The answer, and the words around it."""

_AUXILIARY = r"(?:do|does|did|is|are|was|were|can|will|has|have|had)\b"
_ASKING = re.compile(
    rf"\b(?:(?:which|what|how) (?:\w+ (?=\w+ {_AUXILIARY}))?(?!{_AUXILIARY})\w+"
    r"(?= (?!the |an? ))|which|what|whom?|where|when)\b"
)
_QUANTITY_ASKED = re.compile(
    r"\bhow (?:much|long|far|high|tall|old|fast|deep|wide)\b"
    r"|\bwhat (?:percent(?:age)?|share|proportion|value|amount|temperature|speed|height)\b"
)
_QUANTITY = re.compile(rf"(?<![\w.-])-?[$€£]?{DIGITS}(?: ?(?:{UNIT}))?(?!\w)", re.IGNORECASE)
_BOUND = re.compile(r"\b(?:above|below|over|under|than|least|most|up to|or|[mb]illion|thousand)\b")
_LIGHT_VERB = r"(?:go(?:es)?|sits?|lies?|stands?|accounts?|makes?|takes?)"
_PREPOSITION = re.compile(r"^(?:(?:for|at|to|into|in|on|directly|about) )+")
_CHINESE_ASKING = re.compile(
    r"谁|哪[里儿]|哪一?[个些种条家位项]?(?:[月年天人步]|\w{2,4}?(?=的)|\w\w)|什么"
)


def restatement_of(text: str, wording: Wording) -> Restatement | None:
    """For the sentences that `lead_in_of` would misread: passives, quantities and Chinese."""
    if NEGATION.search(text) and not wording.denies:
        return None
    if CHINESE.search(wording.question):
        return _chinese(text, wording)
    return _quantity(text, wording) or _agent(text, wording)


def subject_or_object(text: str, wording: Wording) -> Restatement | None:
    """For a sentence whose verb is the question's own."""
    words = list(WORD.finditer(text))
    if len(words) < 2 or text.endswith("?") or len(asked := _asked(wording)) < 2:
        return None
    for word in words[1:]:
        head, tail = text[: word.start()].rstrip(), text[word.start() :]
        opens_predicate = stem(word[0]) == asked[0] or re.fullmatch(_LIGHT_VERB, word[0])
        if opens_predicate and _content(tail) == asked:
            return re.sub(r"^[Bb]oth | (?:both|all)$", "", head), tail
        if _content(head) == (asked[-1:] if head.startswith(("It ", "They ")) else asked):
            return _PREPOSITION.sub("", tail), head
    return None


def _quantity(text: str, wording: Wording) -> Restatement | None:
    """'Rent accounts for 35% of the budget' gives 35%, in whatever order its words come."""
    if not _QUANTITY_ASKED.search(wording.question):
        return None
    found = [each for each in _QUANTITY.finditer(text) if not wording.asks(each[0])]
    if len(found) != 1:
        return None
    frame = text[: found[0].start()] + text[found[0].end() :]
    asked = set(_asked(wording))
    is_exact = all(map(wording.repeats, _BOUND.findall(frame)))
    said = set(_content(frame))
    covers = asked <= said or (len(asked - said) == 1 and len(said) > 1)
    if asked and is_exact and covers and said <= set(_content(wording.question)):
        return found[0][0], frame
    return None


def _agent(text: str, wording: Wording) -> Restatement | None:
    """'The mouse is eaten by the owl' says which animal eats the mouse."""
    passive = re.fullmatch(r"(.+) (?:is|are|was|were) (\w+) by (.+)", text)
    if passive and _content(f"{passive[2]} {passive[1]}") == _asked(wording):
        return passive[3], text[: passive.start(3)]
    return None


def _chinese(text: str, wording: Wording) -> Restatement | None:
    """A Chinese question word stands where its answer will."""
    for pattern in _chinese_patterns(wording.question, text):
        if found := pattern.fullmatch(text):
            return found[1], text[: found.start(1)] + text[found.end(1) :]
    return None


def _chinese_patterns(question: str, text: str) -> list[re.Pattern[str]]:
    before, *rest = _CHINESE_ASKING.split(question.rstrip("?？。 "), maxsplit=1)
    after = "".join(rest)
    if not rest or len(before + after) < 3 or re.search("[是为有]$", before):
        return []  # After 是, an answer is found by its lead-in.
    if not set(before + after.removeprefix("负责")) <= {"的", *text.lower()}:
        return []  # None could match, and compiling one is slow.
    head, tail = ("的?".join(map(re.escape, part.replace("的", ""))) for part in (before, after))
    place = "[中里内]?" if before.endswith("在") else ""
    patterns = [rf"{head}([^，,]+?){place}{tail and '[的都]?'}{tail}"]
    if not before:  # The passive: 谁审批预算 is answered by 预算由总监审批.
        action = after.removeprefix("负责")
        verb, thing = re.escape(action[:2]), re.escape(action[2:])
        patterns.append(rf"{thing}是?由(.+?)(?:负责)?{verb}的?")
    return [re.compile(pattern, re.IGNORECASE) for pattern in patterns]


def _asked(wording: Wording) -> list[str]:
    return _content(_ASKING.sub("", wording.question, count=1))


def _content(text: str) -> list[str]:
    """The stems that carry meaning, in order."""
    kept = ("before", "after", "between", "under", "over", "from")
    words = WORD.findall(re.sub(rf"\b{_LIGHT_VERB}\b", "", text.lower()))
    return [stem(word) for word in words if word in kept or word not in SMALL_WORDS]

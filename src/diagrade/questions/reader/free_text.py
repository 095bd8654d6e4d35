"""Reading a phrase, a list or a path."""

import re

from diagrade.questions.canonical import as_number, canonical
from diagrade.questions.reader.scalars import read_number
from diagrade.questions.reader.statements import Statement, declines, unformatted
from diagrade.questions.types import Form, Items

_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)、])\s+")
_FIRST_BULLET = re.compile(r"(?:[-*•]|1[.)、])\s")  # "10. It rose..." is a number, then prose.
_ARROW = r"--[^->\n]{1,30}-->|-+>|\s=>\s|[→⟶➔]|\\(?:rightarrow|to)\b"
_SEPARATOR = re.compile(rf"[;；、]|{_ARROW}")
_QUOTED = re.compile(r"\"[^\"]+\"|“[^”]+”|(?<!\w)'.+?'(?!\w)|「[^」]+」")
_COPULA = re.compile(r"\s(?:is|are|was|were|would be):?\s")
_SUBJECT = re.compile(
    r"(?:(?:based on|according to|in|from|after) [^,]{1,40}, )?(the|it|they|there|this)\b", re.I
)
# A full stop ends the answer if a sentence follows it, and not the rest of a name like "St. Louis".
_REASON = re.compile(
    r"[.。]\s+(?=(?:It|This|That|These|The|There|Because|As|Since)\s)|,? because\s"
    r"|(?:(?<=[\d%])|(?<=\w{4}))\.\s+(?=[A-Z](?:[^\s;>→]+ ){6})"
)
_YES_NO_AND_WHY = re.compile(r"(yes|no)[,.] (?:it|the|they|there|this|that)\s", re.IGNORECASE)
_COUNTING = re.compile(r"\bhow many\b|多少|几个", re.IGNORECASE)
_SMALL_WORDS = frozenset({"the", "a", "an", "of", "in", "on", "to", "that", "with", "for"})
_HEADING = re.compile(
    r"^(?:(?:the )?(?:path|route|sequence|steps|nodes|items|labels): "
    r"|(?:路径|下一步|步骤|节点)(?:[是为][:：]?|[:：])|1\. (?=.*(?:->|→)))",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(
    r"(?:about |approximately |around |roughly |[~≈] ?)?(\S+?)(?: per ?cent)?(?: \(.*\))?\.?",
    re.IGNORECASE,
)
_LONGEST_PHRASE = 8  # words


def read_free_text(statement: Statement, form: Form, question: str) -> Items | None:
    lines = _answer_lines(statement)
    if not lines:
        return None
    if declines(lines[0]):
        return ()
    if form in (Form.TEXT, Form.OPEN):
        if match := _YES_NO_AND_WHY.match(lines[0]):
            return (match[1],)
        counted = _COUNTING.search(question) and not _SEPARATOR.search(lines[0])
        if counted and (number := read_number(statement, question)):
            return number
    ran_out = statement.cut_off and unformatted(statement.lines[-1]).endswith(lines[-1])
    answer, *reason = _REASON.split(lines[0], maxsplit=1)
    if reason or form is Form.TEXT:
        lines, ran_out = [answer], ran_out and not reason and len(lines) == 1
    lines[0] = _without_lead_in(_HEADING.sub("", lines[0]), question)
    if (qualified := _QUALIFIED.fullmatch(lines[0])) and as_number(qualified[1]) is not None:
        lines[0] = qualified[1]
    parts = lines if form is Form.TEXT else [part for line in lines for part in _split(line)]
    items = [_trimmed(part) for part in (parts[:-1] if ran_out else parts)]
    if form is Form.PATH:  # A condition between two nodes isn't a step.
        items = [item for item in items if not re.fullmatch(r"\(.*\)", item)]
    return tuple(item for item in items if item)


def is_bare(statement: Statement) -> bool:
    """Whether a statement is no more than a few words or a list, with no sentence about it."""
    text = statement.text.strip()
    short = len(text.split()) <= _LONGEST_PHRASE // 2 or _SEPARATOR.search(text) is not None
    return short and not statement.cut_off and not re.search(r"\n|[.!?:] [A-Z]|:$", text)


def _answer_lines(statement: Statement) -> list[str]:
    """The lines that hold the answer, without an introduction or a later explanation."""
    blocks = [Statement(block).lines for block in re.split(r"\n\s*\n", statement.text)]
    blocks = [[unformatted(line) for line in block] for block in blocks if block]
    lines = [line for block in blocks for line in block]
    if len(lines) > 1 and not statement.explicit and not statement.cut_off:
        reasoning = _is_prose(lines[0]) and not _SEPARATOR.search(lines[0])
        if reasoning and not _is_prose(lines[-1]) and not _BULLET.match(lines[-1]):
            return lines[-1:]
    introduced = [[line for line in block if not line.endswith((":", "："))] for block in blocks]
    first = next((block for block in introduced if block), [])
    if first and _FIRST_BULLET.match(first[0]) and (len(lines) > 1 or first[0][0] != "1"):
        return [_BULLET.sub("", line) for line in lines if _BULLET.match(line)]
    return first[:1] + [line for line in first[1:] if not _is_prose(line)]


def _is_prose(line: str) -> bool:
    words = len(line.split())
    return words > _LONGEST_PHRASE and not _SEPARATOR.search(line)


def _without_lead_in(line: str, question: str) -> str:
    """'The next step is X' gives X, but a label such as 'The seal is broken' stays whole."""
    subject = _SUBJECT.match(line)
    masked = _QUOTED.sub(lambda match: '"' * len(match[0]), line)
    if subject is None:
        return line
    asked = set(canonical(question).split())
    for copula in reversed(list(_COPULA.finditer(masked))):
        before, rest = line[subject.end() : copula.start()], line[copula.end() :]
        if _SEPARATOR.search(before):
            continue
        words = set(canonical(before).split()) - _SMALL_WORDS
        echoes = 2 * len(words & asked) >= len(words)
        if echoes or _QUOTED.match(rest) or as_number(rest) is not None:
            return rest
    return line


def _split(line: str) -> list[str]:
    """Split at marks that no label holds. A comma separates only quoted or bracketed items."""
    bracketed = re.fullmatch(r"\[(.*)\]\.?", line)
    line = bracketed[1] if bracketed else line
    between_quotes = _SEPARATOR.sub("", _QUOTED.sub("", line))
    if re.fullmatch(r"(?:[\s,，.。和]|and)*", between_quotes) and _QUOTED.search(line):
        return _QUOTED.findall(line)
    parts = re.split(r",\s|[;，]", line) if bracketed else _SEPARATOR.split(line)
    return [*parts[:1], *(re.sub(r"^\s*and\s", "", part) for part in parts[1:])]


def _trimmed(item: str) -> str:
    item = unformatted(item).rstrip(" .。,")
    return item[1:-1].rstrip(" .。,") if _QUOTED.fullmatch(item) else item

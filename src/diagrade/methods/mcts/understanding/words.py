"""Glossing English and Chinese as one language of concepts, which `lexicon.yaml` lists.

"Which step follows X?" becomes WHICH STEP FOLLOW @. A cue is a regular expression over such a
gloss. A question's slots are its labels, by their roles, and its count of steps.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files

import yaml

from diagrade.methods.mcts.graph import Kind
from diagrade.questions.canonical import as_number, fold

MARK = "[\ue000-\uf8ff]"
"""A private-use character stands for each label in a question."""
HAN = "[\u4e00-\u9fff]"
UNKNOWN = "?"

_TOKEN = re.compile(rf"{MARK}|{HAN}|'s\b|[a-z]+(?:'t|/[a-z]+)?|\d+|->|[→~、,.;:?!。()]")
_SIGNS = {"->": "TO", "→": "TO", "~": "~"} | dict.fromkeys(",:()", ",")
_PLURAL = re.compile(r"(?<=\w\w[^su])s$")
_SUFFIX = re.compile(r"(?<=\w{3})(ied?|ing|ed|ly|e|y)$")
_LONGEST_PHRASE = 5
# Words whose sense depends on their neighbours, put as the lexicon has it. "The head of the fish"
# is a root, but whatever heads a node is its parent.
_HEADS = "(heads?( up)?|runs?|owns?|controls?|leads?|directs?)"
_AN_OBJECT = r"(?= (the (\w+ )?)?@(?! itself))"
_REWORDED = [
    (re.compile(pattern.replace("@", MARK)), meant)
    for pattern, meant in (
        (r"(?<=@'s )head\b", "parent"),
        (rf"\b(?<!the )(?<!\ba )(?<!of ){_HEADS}{_AN_OBJECT}", "manage"),
        (rf"(@|\bwhich|\bwhat|\bitself|\w+ly) includes?{_AN_OBJECT}", r"\1 contain"),
        (r"\b(wh(at|ich|om?)( \w+)?( does)? @) (head|run|own|include)s?(?=[?.]|$)", r"\1 manage"),
        (r"\b(headed|led|run|owned|controlled|directed)(?=( \w+ly)? by\b)|\boverseen\b", "managed"),
        (r"(?<=@ )reports?(?=[,?.]|$)", "reports to"),
        (rf"\ban? (kind|type|sort) of{_AN_OBJECT}", "part of"),
        (r"\bwhere is (.*@) (categori[sz]ed|classified)\b", r"which category is \1 in"),
        (r"\bled to\b", "pointed to"),
        (r"(?<=@的)结果(?=[,吗])", "后果"),
        (rf"\bincluded in{_AN_OBJECT}", "contained in"),
        (rf"(?<=@ )(the|an) outcome of{_AN_OBJECT}", "caused by"),
        (r"\b(at the )?(head|leader) of(?= (the )?@|\?)|\bin charge of\b", "parent of"),
        (r"\b(result(s|ed|ing)?( \w+ly)? from|result of|due to)(?= (the )?@|\?)", "caused by"),
        (r"(领导|主管|带领|掌管|分管)(?=着?(@|谁|哪))(?<!的..)|管理", "管辖"),
        (r"([被由受](@|谁|哪\w{0,3}?)(直接)?)(领导|主管|带领|掌管|分管)", r"\1管辖"),
        (r"(?<=@)((?:是否|又|直接)*)包括(?=@|谁|哪)", r"\1包含"),
        (r"(几|多少)种(?!类)", r"\1种类"),
    )
]

_ABOUT_A_BRANCH = r"CONDITION( TO| OF| AT)?|VISIT_NUMBER|BRANCH|DECISION|AT|\?"

_A = r"(?:(?:NODE|STEP|DECISION|BRANCH|TEXT) )*@"
_SOME = rf"(?:SHARE )?{_A}(?: (?:, )?(?:AND |, ){_A})*"
_ONE_ARROW = rf"ARROW (FROM {_A} TO|BETWEEN {_A} AND|@ TO) {_A}|(FROM )?@ (TO|LEAD) @ OF ARROW"
_ITS_ARROWS = r"( NODE| STEP)?( ,)?(( AND)?( ALL)? IT ARROW( ,)?)?( SHARE| ALL| BY| HAVE)*"
_ONE_UNIT = re.compile(r"(?<!\d)1[ -]?(level|link|tier|layer|generation|[级层]|个层)")

_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
CARDINALS, ORDINALS = _CARDINALS.split(), _ORDINALS.split()
_VALUES = {"两": 2, "twice": 2, "thrice": 3, "a couple of": 2} | {
    word: value
    for words in (CARDINALS, ORDINALS, "零一二三四五六七八九十")
    for value, word in enumerate(words)
}
_UNIT = r"(arrow|edge|link|connect|line|transition|step|hop|move|jump|level|tier|layer|generation)"
_STEPS_IN_WORDS = re.compile(
    rf"\b({'|'.join(CARDINALS[2:])}|a couple of)(?=[ -](\w+ ){{0,2}}?({_UNIT}|times))|"
    rf"\b({'|'.join(ORDINALS[2:])})(?= (node|step|box|stop|ancestor|successor))|"
    r"(?<![这那十第])[两二三四五六七八九十](?=[步级层跳代次]|[个条根](箭头|连线|边|层级))|"
    r"(?<=第)[二三四五六七八九十](?=[步个站])|\b(twice|thrice)\b"
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
NO_COUNT = re.compile(
    rf"(?<![\w.,])(0|zero|-\d+|\d+\.\d+) {_UNIT}s? (after|before|above|below|up|down)|(?<![\d.])0步"
)
"""A number of steps that no walk can take."""
_ORDINAL_ENDING = re.compile(r"(?<=\d)(st|nd|rd|th)\b|第(?=\d)")

_KINDS: dict[Kind, str] = {
    "sub-cause": "SUBCAUSE",
    "cause": "CAUSE(?! BONE$)",
    "bone": "BONE",
    "inner": "INNER",
    "leaf": "LEAF",
    "root": "ROOT",
    "decision": "DECISION|^CONDITION",
    "input/output": "IO",
    "start": "START(?!.* END)",
    "end": "^(?!.*START).*END",
    "terminal": "TERMINAL|START",
    "process": "ACTION|^FLOW|^NODE$",
}
"""From the most telling to the least."""


@dataclass(frozen=True)
class Slots:
    text: str
    """The question, with a mark for each label and "~" for its conditions."""
    gloss: str
    """Its concepts, less the premises below."""
    marks: str
    """The distinct labels that the question is about, in order."""
    steps: int | None = None
    avoid: str = ""
    cut: str = ""
    """The source and the target of each arrow that is out of use."""
    without: str = ""
    via: str = ""


def cue(pattern: str) -> re.Pattern[str]:
    """A pattern over a gloss that matches whole concepts only. In it, @ stands for a label."""
    return re.compile(rf"(?<!\S)(?:{pattern.replace('@', MARK)})(?!\S)")


_IN_CONTEXT = [
    (cue(r"(?<!START )(?<!FROM )LEAF(?= (NODE )?@)"), "OUTGOING"),  # "leaves"
    (cue(r"(?<=, )HOLD(?= (START|ROOT|END|IT|@)[^@]*[,.])"), "INCLUDE"),
    (cue(r"FROM FROM"), "FROM"),
    (cue(r"(?<=, )(WHETHER )?DIRECT AND(?! DIRECT| NEXT)[^,.]*(?= [,.])"), "FAR"),
    (cue(r"NONE (\?|PATH OF) REACH"), "LOST"),
    (cue(r"^(AT )?(DIAGRAM )+(AT )?,"), ","),
    (cue(r"NONE (\w+ ){0,2}BETWEEN"), "DIRECT"),
    (cue(r"NONE PATH( CAN)? (VISIT|LEAD|REACH)(?! @)"), "LOST"),
    (cue(r"(LEAD|VISIT) NOT(?= (WHICH|OF))"), "LOST"),
    # What is left of the clauses that gave conditions.
    (cue(rf"(({_ABOUT_A_BRANCH}) )*~( ({_ABOUT_A_BRANCH}|IF \?|IF BACK))*"), "~"),
    (cue(r"~( (,|AND|IF))* ~( (,|AND|IF|~))*(?<=~)"), "~"),
    (cue(r"BOUND(?= (ROOT|END|ALL ROOT))"), "TO"),  # "up to"
    (cue(r"BRANCH( DIRECT| FAR)? TO(?! ROOT)"), r"HOLD\1"),
    (cue(r"NOT (CAN )?AVOID|NONE (PATH )?(CAN )?AVOID(?! @| ALL| NODE| STEP| LEVEL)"), "MUST"),
    (cue(r"(NOT|NONE) ((CAN|NEXT|FROM|START|ROOT|NODE) )*REACH"), r"LOST"),
    (cue(r"NOT INCLUDE|(?<=, )NONE(?= @ \.)"), "EXCLUDE"),
]


@lru_cache(maxsize=4096)
def gloss(text: str) -> str:
    """The concepts in a text, with "?" for unknown words, "," within sentences and "." after."""
    concepts = " ".join(concept for _, concept in glossed_words(text))
    for pattern, meant in _IN_CONTEXT:
        concepts = pattern.sub(meant, concepts)
    return re.sub(r"\?( \?)+", "?", concepts)


def glossed_words(text: str) -> list[tuple[str, str]]:
    """Each word or listed phrase that is no filler, with its concept."""
    for pattern, meant in _REWORDED:
        text = pattern.sub(meant, text)
    return [pair for pair in _concepts(tokens(text)) if pair[1] != "FILLER"]


def tokens(text: str) -> list[str]:
    """English words, Chinese characters, numbers, labels and punctuation."""
    return _TOKEN.findall(unicodedata.normalize("NFKC", text).lower())


def is_chinese(text: str) -> bool:
    return bool(re.search(HAN, text))


def is_known(text: str) -> bool:
    """Whether questions use each of these words for themselves."""
    return all(concept != UNKNOWN for _, concept in _concepts(tokens(text)))


@lru_cache(maxsize=16_384)
def stem(word: str) -> str:
    return re.sub(r"([bdglmnprt])\1$", r"\1", _SUFFIX.sub("", _PLURAL.sub("", word)))


def _concepts(words: list[str]) -> Iterator[tuple[str, str]]:
    at = 0
    while at < len(words):
        sizes = range(min(_LONGEST_PHRASE, len(words) - at), 0, -1)
        phrases = ((size, _concept(words[at : at + size])) for size in sizes)
        size, concept = next((found for found in phrases if found[1]), (1, _literal(words[at])))
        yield " ".join(words[at : at + size]), concept
        at += size


def _concept(phrase: list[str]) -> str:
    exact, stemmed = _lexicon()
    return exact.get(tuple(phrase)) or stemmed.get(tuple(map(stem, phrase)), "")


def _literal(word: str) -> str:
    if word.isdigit() or re.fullmatch(MARK, word):
        return word
    return UNKNOWN if word[0].isalpha() else _SIGNS.get(word, ".")


@cache
def lexicon_entries() -> dict[str, str]:
    """The phrases of each concept, with spaces between them."""
    return dict(yaml.safe_load((files(__package__) / "lexicon.yaml").read_text(encoding="utf-8")))


@cache
def _lexicon() -> tuple[dict[tuple[str, ...], str], dict[tuple[str, ...], str]]:
    """The concept of each phrase as it is listed, and of its stems."""
    exact = {
        tuple(tokens(phrase)): concept
        for concept, phrases in lexicon_entries().items()
        for phrase in phrases.split()
    }
    # Of several forms of a word, the shortest speaks for those that aren't listed.
    longest_first = sorted(exact, key=lambda phrase: -len("".join(phrase)))
    return exact, {tuple(map(stem, phrase)): exact[phrase] for phrase in longest_first}


_CUT = cue(rf"(REMOVE|NONE( VISIT)?) ({_ONE_ARROW})|({_ONE_ARROW}) (BY )?REMOVE")
_AVOID = cue(rf"(REMOVE( OF)?|AVOID|NONE( VISIT| VIA| EXIST)?) {_SOME}|{_SOME}{_ITS_ARROWS} REMOVE")
_EXCEPT = cue(rf"EXCLUDE {_SOME}")
_VIA = cue(rf"(VIA|(?<=@ )VISIT|(?<=PATH )VISIT) {_SOME}")
_STEPS = cue(r"[2-9]|[1-9]\d+")
_CONVENTION = cue(r"ROOT(?! ONE LEVEL)|ZERO|~")
_ONE_AT_MOST = cue(r"DEPTH OF ONE|BOUND (\w+ )?ONE|(ONE|BONE) (\w+ )?BOUND")


def slots_of(text: str, whether: bool) -> Slots:
    concepts, cut = _take(_CUT, gloss(_with_digits(text)), "REMOVED")
    concepts, avoid = _take(_AVOID, concepts, "REMOVED")
    concepts, without = _take_if_others_stay(_EXCEPT, concepts, "")
    # In a yes/no question, the node in the middle is part of what is asked.
    concepts, via = (concepts, "") if whether else _take_if_others_stay(_VIA, concepts, "VIA")
    marks = "".join(mark for mark in _marks(concepts) if mark not in avoid)
    counted = _STEPS.search(concepts)
    # A 1 more often sets a convention ("the root is level 1") than counts steps.
    plain_one = _ONE_UNIT.search(text) and len(marks) == 1 and not _CONVENTION.search(concepts)
    is_one = plain_one or _ONE_AT_MOST.search(concepts)
    steps = int(counted[0]) if counted else 1 if is_one else None
    if steps == 1:
        concepts = cue("ONE").sub("#", concepts)
    return Slots(text, _STEPS.sub("#", concepts), marks, steps, avoid, cut, without, via)


def _marks(concepts: str) -> str:
    return "".join(dict.fromkeys(re.findall(MARK, concepts)))


def _take(pattern: re.Pattern[str], concepts: str, trace: str) -> tuple[str, str]:
    phrases = "".join(match[0] for match in pattern.finditer(concepts))
    return " ".join(pattern.sub(trace, concepts).split()), "".join(re.findall(MARK, phrases))


def _take_if_others_stay(pattern: re.Pattern[str], concepts: str, trace: str) -> tuple[str, str]:
    """In "Apart from X, what does it reach?", X is still what the question is about."""
    rest, taken = _take(pattern, concepts, trace)
    return (rest, taken) if _marks(rest) or "REMOVED" in rest or "~" in rest else (concepts, "")


def _with_digits(text: str) -> str:
    """With digits for each count of two steps or more. "The two nodes" counts no steps."""
    text = _THOUSANDS.sub("", text)
    return _ORDINAL_ENDING.sub("", _STEPS_IN_WORDS.sub(lambda match: str(_VALUES[match[0]]), text))


def count_in(choice: str) -> int | None:
    """The whole number that a choice such as "3", "three steps" or "三个" gives."""
    parts = re.sub(r"[个步条层级次根]\w{0,2}$", "", fold(choice)).split()
    if not 0 < len(parts) <= 2:
        return None
    if parts[0] in _VALUES:
        return _VALUES[parts[0]]
    number = as_number(parts[0])
    return int(number) if number is not None and number == int(number) else None


def kind_in(concepts: str) -> Kind | None:
    return next((kind for kind, words in _KINDS.items() if cue(words).search(concepts)), None)

"""The parts of a sentence that aren't its answer: the question's own words, and stock ones."""

import re
from functools import cached_property, lru_cache

from diagrade.questions.reader.statements import BOX, BOX_END

MASK = "\ue000"
SEPARATOR = re.compile(
    r"[;；、]|--[^->\n]{1,30}-->|-[\[(][^\])\n]{1,30}[\])]-+>|(?<!-)-+>(?:\|[^|\n]{1,30}\|)?"
    r"|\s=>\s|[→⟶➔⇒➡]"
)
SPAN = re.compile(
    rf"""\*\*(?:[^*\n]|\*(?!\*)){{1,600}}\*\* | __[^_\n]{{1,300}}__ | `[^`\n]{{1,600}}`
    | {BOX}[^{BOX}{BOX_END}\n]{{1,300}}{BOX_END}
      | (?<![\w*])\*(?=\S)[^*\n]{{1,300}}(?<=\S)\*(?![\w*])
    | "[^"\n]{{1,300}}" | “[^“”\n]{{1,300}}” | ‘[^‘’\n]{{1,300}}’ | 「[^「」\n]{{1,300}}」
    | 【[^【】\n]{{1,300}}】 | (?<![A-Za-z\d])'(?:[^'\n]|'(?=[a-z])){{1,300}}'(?![A-Za-z\d])""",
    re.VERBOSE,
)
"""Text that is emphasised or quoted."""
WORD = re.compile(rf"{MASK}+|[^\W_\u4e00-\u9fff]+(?:(?:[.,'’-]|:(?=\d))[^\W_\u4e00-\u9fff]+)*|[:=]")
NEGATION = re.compile(r"\b(?:not|never|no|neither|cannot|without)\b|n['’]t\b|不|没|无法|并非")
CHINESE = re.compile(r"[\u4e00-\u9fff]")

# A full stop ends a sentence unless it ends an abbreviation. A label may end in "?".
_SENTENCE_END = re.compile(
    r"""(?<=[。！]) | (?<=[.!])(?<!\b[A-Z][a-z]\.)(?<!\.[A-Za-z]\.)(?<!\bvs\.)(?<!\bMrs\.)
      (?<!\bInc\.)\ +(?=[^a-z\d\ ]) | (?<=\b(?:No|OK|UK|US)\.)\ +(?=[A-Z])
    | (?<=[?\ue000])\ +(?=(?:It|This|That|These|The|There|Because|So|Therefore)[ ,])""",
    re.VERBOSE,
)
SMALL_WORDS = frozenset(
    """a an the this that these those it its it's that's they they're them their there there's
    here here's we you i us our my me one ones which what who where when how whose each both of in
    on at to into onto by for from with as under over is are was were be been being has have had do
    does did will would should must can could and then if so after before between up down out
    : =""".split()  # noqa: SIM905 (a list would take a line for each word)
)
_STOCK_WORDS = """diagram chart flowchart graph figure image picture plot tree hierarchy fishbone
    process node box step stage label text arrow edge link line branch path route sequence order bar
    slice segment item element part answer result outcome output value number total count option
    choice letter name condition decision category level parent child children sibling ancestor
    descendant successor predecessor root leaf leaves cause effect start end final last first next
    correct right only main single direct immediate complete full whole question requested required
    relevant show shown showing indicate display depict give given get lead go goes going come came
    follow point reach arrive connect continue proceed move call named labelled labeled list include
    contain consist belong read say said seem appear see find found think believe look ask need take
    taken clearly directly immediately actually really simply just exactly finally therefore thus
    indeed probably likely most all above below based according place position two three four five
    overall altogether case instead sent receive fed led drawn located block shape rectangle diamond
    component run flow outgoing incoming"""
_OPPOSITES = (
    ("after next follows successor successors", "before predecessor predecessors"),
    ("parent above ancestor ancestors", "child children below descendant descendants"),
    ("first start", "last end"),
)
_CONTRASTS = (
    (
        r"\b(?:most|(?:high|larg|bigg|tall|long|great)est|maximum)\b|最[高大多长]",
        r"\b(?:(?<!at )least|(?:low|small|short|few)est|minimum)\b|最[低小少短]",
    ),
    (r"\bthe first\b|第一", r"\bthe (?:last|final)\b(?! answer| result)|最后一"),
    (r"\b(?:vertical|y)[ -]axis|纵轴", r"\b(?:horizontal|x)[ -]axis|横轴"),
)
_RUNNER_UP = re.compile(r"\b(?:second|third)[ -](?:most|least|\w+est)\b|第[二三][高低大小多少]")
_DATE = re.compile(r"(?<![\d.,])(?:19|20)\d\d(?!\d)|(?<![\d十])\d月")
_NUMERALS = str.maketrans("一二三四五六七八九", "123456789")
_RELATIVE = re.compile(r"after|before|next|previous|follow|preced|later|earlier|[前后上下]")
_IRREGULAR = {
    **{"eaten": "eat", "chose": "choose", "chosen": "choose", "fed": "feed", "sent": "send"},
    **{"led": "lead", "held": "hold", "sold": "sell", "paid": "pay", "built": "build"},
    **{"wrote": "write", "written": "write", "driven": "drive", "overseen": "oversee"},
}
_STOCK_CHINESE = re.compile(
    "流程图|鱼骨图|示意图|图表|图片|图示|[图该此这那它们其的了在中里上下从到由向经过后前之所个些条项时就都"
    "也则会将应当能可以得出看见知一各共总有是为和与及于着被把：:，,（）() ]|节点|步骤|步|答案|结果"
    "|结论|路径"
    "|路线|顺序|依次|分别|如下|流程|箭头|连线|标签|文字|内容|分支|条件|直接|最终|最后|正确|完整"
    "|所求|符合|对应"
    "|显示|表明|展示|指向|通向|流向|进入|来|达|包括|包含|位|属|级|父|子|根|主|类别|原因|终点|起点"
    "|结束|开始"
    "|接|紧|执行|问题|要求|我|认为|觉得|找|沿|顺|走|应该|数量|数值|数|值|选项|名称|名|即|正|确实"
    "|才|对|标注|唯一"
)


def masked(text: str) -> str:
    """The text with each emphasised or quoted span blanked, at the same length."""
    return SPAN.sub(lambda span: MASK * len(span[0]), text)


def sentences(line: str) -> list[str]:
    found, start = [], 0
    for end in _SENTENCE_END.finditer(masked(line)):
        found.append(line[start : end.start()])
        start = end.end()
    return [text.strip() for text in (*found, line[start:]) if text.strip()]


@lru_cache(maxsize=4096)
def stem(word: str) -> str:
    """Crude, but the same for "sends" and "send", or "connected" and "connects"."""
    word = _IRREGULAR.get(word.lower(), word.lower())
    return re.sub(r"(?<=\w{3})(?:ing|ed|es|[sey]|ie[sd]|['’]s)$", "", word)


_STOCK_STEMS = frozenset(map(stem, _STOCK_WORDS.split()))


class Wording:
    """Tells which words of a reply only repeat its question, or could stand in any reply."""

    def __init__(self, question: str) -> None:
        self.question = question.lower()
        self.denies = NEGATION.search(self.question) is not None
        """Whether the question is itself negative, so that its answer's sentence may be too."""
        self._as_written = question

    @cached_property
    def labels(self) -> list[str]:
        """Those that the question quotes, the longest first."""
        found = re.findall(r'"([^"]+)"|“([^”]+)”', self._as_written)
        return sorted(dict.fromkeys(map("".join, found)), key=len, reverse=True)

    @cached_property
    def _stems(self) -> set[str]:
        return set(map(stem, WORD.findall(self._as_written))) - {"or", "not"}

    @cached_property
    def _opposites(self) -> set[str]:
        sides = [(set(one.split()), set(other.split())) for one, other in _OPPOSITES]
        asked = set(WORD.findall(self.question))
        return {
            word
            for pair in sides
            for ours, theirs in (pair, pair[::-1])
            if ours & asked and not theirs & asked
            for word in theirs
        }

    def asks(self, word: str) -> bool:
        return word.lower() not in SMALL_WORDS and stem(word) in self._stems

    def repeats(self, words: str) -> bool:
        return re.search(rf"\b{re.escape(words)}\b", self.question) is not None

    def changes_subject(self, frame: str) -> bool:
        """Whether the words around an answer ask another question: the lowest for the highest."""
        if not frame:
            return False
        asked, frame = self.question, frame.lower()
        for pair in _CONTRASTS:
            for ours, theirs in (pair, pair[::-1]):
                only_asked = re.search(ours, asked) and not re.search(ours, frame)
                clause = re.split(r"[,，](?=.*\w)", frame)[-1]
                if only_asked and re.search(theirs, clause) and not re.search(theirs, asked):
                    return True
        for ours, theirs in (("before", "after"), ("after", "before")):
            anchor = re.search(rf"(?<=\b{ours} ).*\w", asked)
            if anchor and f"{theirs} {anchor[0]}" in frame and ours not in frame:
                return True
        active = re.search(r"\b(?:do|does|did) (.+) (\w+)\W*$", asked)
        passive = re.fullmatch(r"(.+) (?:is|are|was|were) (\w+) by ?", frame)
        if active and passive and (active[1], stem(active[2])) == (passive[1], stem(passive[2])):
            return True
        if _RUNNER_UP.search(frame) and not re.search(r"second|third|2nd|3rd|第", asked):
            return True
        dates, named = (set(_DATE.findall(text.translate(_NUMERALS))) for text in (asked, frame))
        return bool(dates and named) and dates.isdisjoint(named) and not _RELATIVE.search(asked)

    def knows(self, word: str) -> bool:
        small = word[0] == MASK or word.lower().replace("’", "'") in SMALL_WORDS
        return small or stem(word) in self._stems or stem(word) in _STOCK_STEMS

    def negates(self, lead_in: str) -> bool:
        """A negative question may be repeated: "The nodes that can't be reached are"."""
        *before, last = NEGATION.split(lead_in)
        repeats = self.denies and re.search(r"\S.*(?:\b(?:is|are)\b|[:：是有]|包括)", last)
        return bool(before) and not repeats

    def new_chinese(self, text: str) -> list[int]:
        """The places of the Chinese characters that are neither stock nor the question's."""
        known = {at for word in _STOCK_CHINESE.finditer(text) for at in range(*word.span())}
        for at in range(len(text) - 1):
            if text[at : at + 2] in self.question:
                known |= {at, at + 1}
        return [char.start() for char in CHINESE.finditer(text) if char.start() not in known]

    def adds_nothing(self, text: str) -> bool:
        words = WORD.findall(text)
        reverses = any(word.lower() in self._opposites for word in words)
        return all(map(self.knows, words)) and not reverses and not self.new_chinese(text)

    def echo(self, text: str) -> int:
        """About how many of the question's words a text repeats."""
        pairs = re.findall(r"(?=([\u4e00-\u9fff]{2}))", text)
        words = {stem(word) for word in WORD.findall(text) if self.asks(word)}
        return len(words) + (sum(pair in self.question for pair in pairs) + 1) // 2


wording_of = lru_cache(maxsize=256)(Wording)

"""Finding the answer inside one sentence, such as X in "The arrow leads to X, not to Y"."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from diagrade.questions.reader.lead_ins import (
    COPULAS,
    LONGEST_LEAD_IN,
    SUBJECTS,
    lead_in_of,
    without_fillers,
)
from diagrade.questions.reader.restatements import Restatement, restatement_of, subject_or_object
from diagrade.questions.reader.statements import Statement, declines, unformatted
from diagrade.questions.reader.wording import (
    CHINESE,
    NEGATION,
    SEPARATOR,
    SPAN,
    WORD,
    Wording,
    masked,
    sentences,
)
from diagrade.questions.types import Form

CONCLUDES = re.compile(
    r"""\W{0,4}(?:(?:so|therefore|thus|hence|consequently|in\ (?:conclusion|summary|short)
      |to\ sum\ up
      |as\ a\ result(?=,)|(?:this|that)\ means(?:\ that)?|(?:overall|conclusion|finally)(?=[,:*]))
      (?:[,:*]+\ |\ (?!far|long))|(?:因此|所以|综上(?:所述)?|由此可[见知]|总之|可见|结论
      |故(?![障事宫]))[，,：:]?)""",
    re.VERBOSE | re.IGNORECASE,
)
_OPENER = re.compile(
    r"""(?:(?:sure|okay|well|alright|certainly|of\ course|actually|clearly|hmm+)[,!]\ (?=\S)
    | (?:based\ on|according\ to|looking\ at|judging\ (?:by|from)|from|in|as\ (?:shown|seen)\ in
      |per)
      \ (?:the|this)\ (?:\w+\ ){0,2}(?:diagram|(?:flow)?chart|graph|figure|image|picture|arrows?)
      (?:\ \w+)?[,:]\ | I(?:\ think|\ believe|\ guess|['’]d\ say|\ would\ say)(?:\ that)?\ (?!not)
    | (?:probably|most\ likely|definitely)\ | 好的[，,！] | 我(?:认为|觉得)
    | (?:根据|依据|按照?|从|由|如|观察)[^，,]{0,4}图[^，,]{0,6}[，,：] | 由图可知)+""",
    re.VERBOSE | re.IGNORECASE,
)
_REASON = re.compile(
    r"""(?:,?\ because\b|,\ (?:since|which|where|whose|given|according|based|not
      |as\ (?:the|it|this|that|there|they|shown|seen|indicated|you|we|can|per)|i\.e\.|meaning
      |(?:by)?passing|skipping|making|indicating|(?:up|down)\ from|compared|unlike
      |with\ (?:an?|the|\d+)|at(?=\ \W?\d))\b
    | \ (?:since\ (?:the|it)|rather\ than|instead\ of|and\ not|as\ (?:shown|indicated)
      |according\ to\ the
      |(?:in|on|based\ on)\ th(?:e|is)\ (?:diagram|(?:flow)?chart|figure|image|graph))\b
    | \ [-–—]\ (?:[Ii]t|[Tt]h(?:e|is|at)|see|not)\b | —(?:it|th(?:e|is|at)|not)\b
      | ;\ (?:it|this|that)\ (?:is|has)\b
    | \ \((?:the|it|this|that|which|since|because|as|see|via|not|shown|per|after|when|if|from
      |reached|through|on|in|at|an?)\ [^()]*\)(?=\W*$))
    | [，,（](?:因为|由于|而不是|而非|不是|并非|也就是|即|它|这是|这个|这些|该节点|如图|见图|其余
      |其他|其次|达到\d|一?共\d+[步个条])|（(?:位于|在图|因)""",
    re.VERBOSE,
)
_WHAT_FOLLOWS = re.compile(r", (?:and then|followed by|after which|then to)\b|，(?:然后|之后|随后)")
_CLAUSE = re.compile(
    r"(?:,\s(?=while |whereas )|[,;]\s(?=(?:and\s)?so\s|therefore|thus|hence)(?:and\s)?"
    r"|,?\s(?:but|although|though)\s"
    r"|;\s(?=it\s|it['’]s\s|the\s\w+\s(?:is|goes|leads)\b)|，?而(?=是)"
    r"|，(?:但是?|不过|(?=所以|因此)))"
)
_DISOWNS = re.compile(
    r"\b(?:it|that|this)(?:\s(?:one|\w+(?=\sis)))?(?:\s\w+)?(?:n['’]t|\snot\b|['’]s not)"
    r"|\b(?:wrong|incorrect|unrelated|irrelevant|elsewhere)\b|并?不是|不对|无关"
)
_JOINER = re.compile(
    r"(?:[\s,;，；、&和与及]|以及|and|then|finally|followed by|as well as|然后|接着|最后|再到?|-+>"
    r"|=>|[→⟶➔⇒➡])+"
)
_ONWARDS = re.compile(
    r"[\s,，]*(?:(?:and|then|it|finally)\s)*(?:(?:\w+s\s)?(?:on\s)?(?:to|at|through|with)|经过?"
    r"|到达?)\s?"
)
_OR = re.compile(r"[\s,，(（]*(?:or|/|或者?是?|还是)\s*")
# What follows these words is named in passing, or denied.
_PASSING = re.compile(
    r"""(?:\b(?:skip\w*|bypass\w*|avoid\w*|ignor\w*|pass\w*(?:\ by|\ through)?|past|after|before
      |beside
      |near|(?:next|unrelated|prior)\ to|behind|unlike|except|excluding|than|via|way\ of
      |instead\ of|or|nor
      |rules?\ out|without|apart\ from|mention\w*|titled)
      (?:\ (?:the|an?|node|step|box))*\ ?|(?:跳过|绕过|除了?|排除|不同于|提到|或者?)了?)$
    | \balso\b | (?:也|还)有""",
    re.VERBOSE,
)
_MORE_ITEMS = re.compile(r"\s*(?:[,，]\s?(?:and\s)?[A-Z]|and\s[A-Z]|[和与及或])")
_AND = re.compile(r"(?:\band|[和与及])$")
_LEADS_TO = re.compile(r"(?:\b(?:is|are|be|shows|to|at)(?: the)?|[是为]|显示|指向)$")
_DETAIL = re.compile(r"(?<=[^\d\s]) (?:\([\d.]+ ?%\)|via (?:the|an?) .*)$")  # "Chile (45%)"
_REMARK = re.compile(
    r" (?:is|are|was|were|has|have|had|comes?|follows?|receives|would)\b"
    r"|[就都均]?(?:是|直接|[位属]于|指向)"
)
_ARITHMETIC = re.compile(
    r"\d[%)]? ?[-−–+*×x/÷] ?[$(]?\d[^=≈]*[=≈] ?(?:[^=≈]*[=≈] ?)?(-?\$?[\d.,]+%?)$"
)


@dataclass(frozen=True)
class Claim:
    """What a sentence gives as the answer. No text means that it hedges or denies."""

    text: str
    frame: str = ""
    """The words around it. There are none if the sentence is just the answer."""
    marked: bool = False
    """Whether it was emphasised or quoted."""

    @property
    def is_name(self) -> bool:
        """Whether it looks like a label or a number, and not like the rest of a remark."""
        return self.marked or not re.match(r"[a-z]|$", self.text)


def claim_of(sentence: str, wording: Wording, form: Form = Form.TEXT) -> Claim:
    """A clause after "but" or "so" overrules the one before, if it names an answer."""
    ends = [0, *(at for end in _CLAUSE.finditer(masked(sentence)) for at in end.span())]
    clauses = [sentence[a:b] for a, b in zip(ends[::2], [*ends[1::2], None], strict=True)]
    best = _clause(clauses[0], wording, form)
    for clause in clauses[1:4]:
        compared = re.match(r"while |whereas ", clause)
        claim = _clause(clause[compared.end() :] if compared else clause, wording, form)
        is_nearer = wording.echo(claim.frame) > wording.echo(best.frame)
        if compared:  # Of the two sides of a comparison, one is what the question asked about.
            best = claim if is_nearer and best.frame else best
        elif claim.text and claim.frame and (claim.is_name or is_nearer or not best.is_name):
            best = claim
        elif not best.text and NEGATION.search(clauses[0]):  # "It isn't X but Y."
            best = replace(claim, frame=best.frame)
        elif _DISOWNS.search(clause) and not declines(clause) and best.frame:
            best = Claim("", sentence)
        elif not best.frame and not best.marked and len(clause.split()) < 3:  # "Slow but sure"
            return Claim(sentence)
    return best


def claims_in(statement: Statement, wording: Wording) -> list[Claim]:
    """The claims of a statement's sentences, the weightiest first."""
    said = [sentence for line in statement.lines for sentence in sentences(line)]
    said = said[:1] if statement.explicit else said[:4] + said[4:][-12:]
    claims = [claim_of(sentence, wording) for sentence in said]
    claims = [claim for claim in claims if claim.text and (claim.frame or claim.marked)]
    return sorted(claims, key=lambda claim: -weight_of(claim, wording))


def weight_of(claim: Claim, wording: Wording) -> int:
    """Of a reply's sentences, the one that weighs most gives its answer."""
    concludes = CONCLUDES.match(claim.frame) and claim.is_name
    about = re.search(r"answer|result|\bnext\b|[:：]$|答案|结果|下一", claim.frame)
    is_given = claim.text.lower() in wording.question and not claim.text.isdigit()
    signs = 5 * bool(concludes) + 2 * bool(about) + 2 * claim.marked + claim.is_name - 2 * is_given
    return 1 + signs + min(wording.echo(claim.frame), 3)


@lru_cache(maxsize=64)  # Several steps of reading a reply look at the same sentence.
def _clause(text: str, wording: Wording, form: Form) -> Claim:
    text, opener = text.strip(), ""
    if re.fullmatch(r"(\*\*|__)(?:(?!\1).)+\1[.。]?", text):  # A whole sentence in bold
        inner = _clause(unformatted(text), wording, form)
        if inner.frame and (SUBJECTS.fullmatch(inner.frame.split()[0]) or CHINESE.search(text)):
            return replace(inner, marked=True)
    for pattern in (_OPENER, CONCLUDES, _OPENER):
        if (found := pattern.match(text)) and text[found.end() :].strip(" .。"):
            opener, text = opener + found[0], text[found.end() :].lstrip()
    if headed := re.match(r"\*\*([^*]+?)(?:[:：]\*\*|\*\*[:：]) ?(?=.)", text):
        if not wording.adds_nothing(headed[1]):  # "**Pay**: it is the next box"
            return Claim(headed[1], opener + text[headed.end() :], marked=True)
        text = f"{headed[1]}: {text[headed.end() :]}"
    text = _without_reason(text, form).rstrip(" .。!！")
    if worked_out := _ARITHMETIC.search(unformatted(text[-LONGEST_LEAD_IN:])):
        return Claim(worked_out[1], opener + text, marked=True)
    claim = (
        _marked(text, wording, form)
        or _restated(restatement_of, text, wording)
        or _after_lead_in(text, wording)
        or _before_remark(text, wording)
        or _restated(subject_or_object, text, wording)
        or Claim(text)
    )
    if wording.changes_subject(claim.frame):
        claim = Claim("", claim.frame)
    return replace(claim, frame=opener + claim.frame)


def _restated(
    find: Callable[[str, Wording], Restatement | None], text: str, wording: Wording
) -> Claim | None:
    found = find(text, wording) if len(text) <= LONGEST_LEAD_IN else None
    return Claim(*found) if found else None


def _without_reason(text: str, form: Form) -> str:
    blanked = masked(text)
    reason = _REASON.search(blanked, 1)
    if form not in (Form.LIST, Form.PATH, Form.OPEN):
        reason = _WHAT_FOLLOWS.search(blanked, 1, reason.start() if reason else len(text)) or reason
    if reason is None:
        return text
    # In "The next step, which is round, is X" the answer comes after the aside.
    resumed = re.compile(r",(?= (?:is|are)\s)").search(blanked, reason.end())
    return text[: reason.start()] + (text[resumed.end() :] if resumed else "")


def _marked(text: str, wording: Wording, form: Form) -> Claim | None:
    """The run of emphasised or quoted spans after which the sentence says nothing new."""
    runs: list[list[re.Match[str]]] = []
    for span in SPAN.finditer(text):
        between = text[runs[-1][-1].end() : span.start()] if runs else "."
        joined = _JOINER.fullmatch(between) or _OR.fullmatch(between) or not between
        if joined or (form is Form.PATH and _ONWARDS.fullmatch(between)):
            runs[-1].append(span)
        elif not re.match(r"[:：]", text[span.end() :]) and not re.search(r"[:：]\W+$", span[0]):
            runs.append([span])
    for run in reversed(runs[-3:]):
        head, tail = text[: run[0].start()], text[run[-1].end() :]
        tail = re.sub(r"^ \(\d[\d.,]*(?:%| [a-z]+)?\)", "", tail)  # "**October** (120 mm)"
        items = [_inside(span[0]) for span in run]
        is_asked = all(item.lower().rstrip(".") in wording.question for item in items)
        if not _frames(head, tail, is_asked, wording):
            continue
        gaps = [text[left.end() : right.start()] for left, right in pairwise(run)]
        # "It can end at A or B" lists all that a question with "can" asked for.
        lists_options = form is Form.LIST and re.search(r"\bcan\b|possible|可", wording.question)
        if _denies(head, wording) or (any(map(_OR.fullmatch, gaps)) and not lists_options):
            return Claim("", text)
        said = "; ".join(f'"{item}"' for item in items) if gaps else items[0]
        return Claim(said, head + tail, marked=True)
    return None


def _frames(head: str, tail: str, is_asked: bool, wording: Wording) -> bool:
    """Whether these words, before and after a marked span, present it as the answer."""
    blanked = masked(head).rstrip()
    if len(head + tail) > LONGEST_LEAD_IN or not wording.adds_nothing(unformatted(tail)):
        return False
    if _MORE_ITEMS.match(tail) or SEPARATOR.search(blanked + tail) or _AND.search(blanked):
        return False  # It is one item of a list.
    if not blanked.strip(" [(（-•") or blanked.endswith((":", "：")):
        return not (is_asked and re.search(r"\b(?:to|is|by|at) [A-Z]", tail))
    if is_asked:  # The question's own label is an answer only after "is" or "leads to".
        is_led_to = _LEADS_TO.search(blanked) is not None
        return is_led_to and wording.adds_nothing(blanked) and not WORD.search(tail)
    if (said := _after_lead_in(head, wording)) and said.is_name and not CHINESE.search(head):
        # In "It is Ship, near **Pay**", the answer has already been given.
        is_given = not COPULAS.isdisjoint(WORD.findall(said.frame)[-2:])
        return not is_given or wording.adds_nothing(said.text)
    first = WORD.match(blanked)
    if first is None or wording.knows(first[0]) or SUBJECTS.fullmatch(first[0]):
        return True
    return first[0].endswith(("ing", "ly", "ed"))  # Any other first word may be the answer.


def _denies(head: str, wording: Wording) -> bool:
    head = masked(head).rstrip()
    clause = re.split(r"[,，] ?|\band\b", head)[-1]
    clause = clause.replace("titled", "") if wording.asks("title") else clause
    return bool(_PASSING.search(clause)) or wording.negates(clause)


def _after_lead_in(text: str, wording: Wording) -> Claim | None:
    lead_in = lead_in_of(text, wording)
    rest = re.sub(r"^\*\*(?=\s)", "", text[len(lead_in) :]).lstrip(" :：")
    if not lead_in or not rest:
        return None
    if any(text.startswith(label) and label[len(lead_in) :] for label in wording.labels):
        return None  # It is only the start of a label, such as "Gel shows?".
    ends_a_label = not re.search(r"(?:\b(?:is|are)|[:：是为])\W*$", lead_in)
    if ends_a_label and (SEPARATOR.match(rest) or re.match(r"[,，]|and [A-Z]", rest)):
        return None  # In "Guest logs on; Pay", the preposition belongs to the first item.
    if _denies(lead_in, wording) or re.match(r"(?:not|neither|either|also)\s(?!sure)", rest):
        return Claim("", lead_in)
    rest = _DETAIL.sub("", rest)
    name = re.fullmatch(r"the ([A-Z].*) (?:node|step|box|branch|stage|category)", rest)
    return Claim(name[1] if name else without_fillers(rest), lead_in)


def _before_remark(text: str, wording: Wording) -> Claim | None:
    """'Chile has the highest value' gives Chile."""
    if len(text) > LONGEST_LEAD_IN or text.endswith(("?", "？")):
        return None
    for verb in _REMARK.finditer(masked(text)):
        name, remark = text[: verb.start()], unformatted(text[verb.start() :])
        if re.search("->|→", remark):  # The verb is a label's, as in "Tenant has pets? -> Sign".
            continue
        remark = re.sub(r" (?:with|at|of) \W?\d[\d.,]*%?(?:, followed by .*)?$", "", remark)
        about = wording.echo(remark) or re.search(r"answer|next|correct|result|答案|下一", remark)
        about = about and (not CHINESE.search(remark) or len(remark) > 3)
        if name and about and wording.adds_nothing(remark) and not SUBJECTS.fullmatch(name):
            return Claim("" if NEGATION.search(remark) and not wording.denies else name, remark)
    return None


def _inside(span: str) -> str:
    text = unformatted(span)
    quoted = SPAN.fullmatch(text.rstrip(".。"))
    return (quoted[0][1:-1] if quoted else text).strip().rstrip(",，")

"""Telling which of a question's words are a label's, whatever their form, order or spelling."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from diagrade.methods.mcts.graph import Graph
from diagrade.methods.mcts.understanding.chart import Grammar
from diagrade.methods.mcts.understanding.words import CARDINALS, ORDINALS, is_chinese, stem, tokens

_SPELT_OUT: list[tuple[re.Pattern[str], str]] = [
    (re.compile(pattern), meant)
    for pattern, meant in (
        (r"\b(can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (r"\b(is|are|was|were|has|have|had|do|does|did|would|could|should)n'?t\b", r"\1 not"),
        (r"\b(what|who|where|there|that)'?s\b|\b(it)'s\b", r"\1\2 is"),
        (r"'(m|re|ll|d|ve)\b", ""),
        (r"(?<=s)'(?= )", "'s"),
        (r"\bu\b", "you"),
        (r"\br(?= there\b)", "are"),
        (r"\bof the following\b", "of these"),
        (r"->|→", " to "),
        (r"(?<=\d),(?=\d{3})", ""),
        (r"(?<=\d)\.(?=\d)", " point "),
        (r"(?<![\w%])[-−](?=\d)", " minus "),
        (r"\bneither\b(.*?)\bnor\b", r"not\1and not"),
        (r">=|≥", " at least "),
        (r"<=|≤", " at most "),
        (r"!=|≠", " not equals "),
        (r">|\b(more|higher|larger|bigger) than(?= \W?\d\d)", " greater than "),
        (r"<", " less than "),
        (r"=+", " equals "),
        (r"\+", " plus "),
        (r"&", " and "),
        (r"[?!;。]", "."),
        (r"[:()—–]| - ", ","),
        *((rf"\b{n}(st|nd|rd|th)\b", word) for n, word in enumerate(ORDINALS)),
    )
]
_IRREGULAR = """sent:send paid:pay made:make built:build took:take taken:take gave:give given:give
    wrote:write written:write sold:sell bought:buy found:find ran:run held:hold met:meet kept:keep
    chosen:choose used:use using:use told:tell shown:show drawn:draw left:leave laid:lay
    feet:foot teeth:tooth exam:examine seen:see saw:see bled:bleed
    signature:sign delivery:deliver receipt:receive"""
_BASE_FORMS = dict(pair.split(":") for pair in _IRREGULAR.split())
_DERIVED = re.compile(r"(?<=\w{4})(al|ment|ation|ion|at|ness|it|ag)$|(?<=pay)ment$")
_LIGHT_WORDS = """the a an is are was were be been being has have had having do does did get gets
    got gotten getting it its they them their my your our his her this that of 's to will would
    ever even also actually can could already yet still
    turn turns turned out then , 了 的 被 把 已 经 是 否 过 得 很"""
_CHECK_WORDS = """check test pass passes passed found deemed any comes come came back arrives
    arrived seems looks appears marked as considered proves proved happens ends up indeed actually
    really fully properly all there we you i keeps stays remains"""
_DENIAL_WORDS = """not no never zero non nobody none without lacks lacking forgot forgets fails
    failed fail 不 未 没 无 非"""
_LIGHT, _ABOUT_A_CHECK = frozenset(_LIGHT_WORDS.split()), frozenset(_CHECK_WORDS.split())
DENIALS = frozenset(_DENIAL_WORDS.split())
NEGATIVE_PREFIX = re.compile(r"^(un|in|im|ir|il|non|dis)(?=\w{4})")
_OUT_OF = re.compile(r"\bout of(?! stock)\b", re.IGNORECASE)
DETERMINERS = frozenset(["the", "a", "an", "my", "our", "your", "their", "this"])
_DECISIVE_WORDS = """over under above below than least most all every only within before after and
    or"""
_DECISIVE = frozenset(map(stem, _DECISIVE_WORDS.split()))
# Words of the grammar that say nothing of a branch, and others that may turn a statement round.
_IDLE_WORDS = """with for of on at in to from by as only just now very quite too rather clearly
    exactly says say said shows show showed reads read reports reported goes go going went comes
    coming wants want needs need order item items user case person result results something
    someone somebody she he who which today here stay remain due because"""
_DOUBT_WORDS = """hardly barely scarcely rarely seldom almost nearly partly partially half doubt
    unsure unclear unknown maybe perhaps free stop cease refuse wrongly falsely former formerly
    previously earlier negative rule far gone clear away off opposite except although though yet
    whether wish hope until till longer less few little low high normal fine"""
IDLE = (_LIGHT | _ABOUT_A_CHECK | frozenset(_IDLE_WORDS.split())) - {",", "then", "out", "否"}
_DOUBTS = frozenset(map(stem, _DOUBT_WORDS.split()))
_NOT_IDLE_HAN = "否且但而和并或与前后先再第次步哪什怎谁几多少吗如若假时话"
_NOT_IDLE_HAN += "难缺免除低高差完最就该应"
_ACTOR_WORDS = """customer client user patient person case item order request applicant employee
    caller visitor buyer student result goods product 孩 子 患 者 病 人 客 户 顾 用"""
ACTORS = frozenset(map(stem, _ACTOR_WORDS.split()))
"""Who or what may go through any process."""
_LONGEST_SPAN = 24
_MOST_IDLE = 3  # words within a label's


class Word(NamedTuple):
    """`sense` is shared by synonyms and opposites, and `denies` tells the opposites apart."""

    text: str
    root: str
    sense: str
    denies: bool = False
    size: int = 1


@dataclass(frozen=True)
class Label:
    text: str
    words: tuple[Word, ...]
    denies: bool
    branches: tuple[str, ...] = ()


def is_decisive(word: Word) -> bool:
    return word.root in _DECISIVE or word.root.isdigit()


def is_idle(word: str, grammar: Grammar) -> bool:
    """Whether a statement would pick the same branch without the word, if it is no label's."""
    if word in IDLE:
        return True
    if not word.isalpha() or word in DENIALS or (root_of(word),) in _senses():
        return False
    if is_chinese(word):
        return word not in _NOT_IDLE_HAN
    is_known = not {stem(word), f"={word}"}.isdisjoint(grammar.words)
    is_a_denial = stem(word) in _DOUBTS or re.match(r"(un|non)\w{4}|\w{3,}less$", word)
    return not (is_known or is_a_denial or word in (*CARDINALS, *ORDINALS, "minus"))


def split(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    for pattern, meant in _SPELT_OUT:
        text = pattern.sub(meant, text)
    return [part for word in tokens(text) for part in word.split("/")]


def spellings_of(word: str, of_labels: frozenset[str], grammar: Grammar) -> list[str]:
    """The word if it is known, or else those that are a slip from it. Another letter is no slip."""
    if len(word) < 3 or not word.isalpha() or _is_listed(word) or stem(word) in grammar.words:
        return [word]
    roots = {root_of(word), root_of(NEGATIVE_PREFIX.sub("", word))}
    if f"={word}" in grammar.words or not roots.isdisjoint(map(root_of, of_labels)):
        return [word]
    forms = [*_inflected(of_labels), *_inflected(grammar.words)]
    near = process.extract(word, forms, scorer=OSA.distance, score_cutoff=1, limit=None)
    return [
        form
        for form, *_ in near
        if sorted(form) == sorted(word)
        or (len(form) != len(word) and max(len(form), len(word)) > 5)
    ] or [word]


@lru_cache(maxsize=64)
def _inflected(words: frozenset[str]) -> list[str]:
    plain = sorted(word.lstrip("=") for word in words if not word[0].isupper())
    endings = ("e", "s", "es", "ed", "er", "ing", "ly", "y")
    return [
        *plain,
        *(
            form
            for w in plain
            for end in endings
            if w in words and stem(form := stem(w) + end) == stem(w)
        ),
    ]


def _is_listed(word: str) -> bool:
    return (
        word in _LIGHT | DENIALS | IDLE
        or stem(word) in _DOUBTS
        or word in _BASE_FORMS
        or word in (*CARDINALS, *ORDINALS)
        or (root_of(word),) in _senses()
    )


def runs(
    said: list[str],
    at: int,
    wanted: tuple[Word, ...],
    of_a_check: bool = False,
    idle: frozenset[int] = frozenset(),
) -> Iterator[tuple[int, list[Word], bool, int]]:
    """Each run from `at` of the wanted words, in any order, with only light or idle words between.

    With it come the wanted words that it has, whether it denies them, and what its rewording costs.
    """
    met: list[Word] = []
    has_parts = len(wanted) > 2 and not of_a_check  # as in "Weigh the backup and the logs"
    denies, cost, end, passed = False, 0, at, 0
    while end < min(len(said), at + _LONGEST_SPAN):
        word = _word_at(tuple(said[end : end + 3]))
        bare = _word_at((NEGATIVE_PREFIX.sub("", word.text),))
        left = [each for each in wanted if met.count(each) < wanted.count(each)]
        same = [each for each in left if each.root == word.root] or [
            each for each in left if each.sense == word.sense
        ]
        opposed = [
            each
            for each in left
            if bare.sense in (each.sense,)
            or root_of(NEGATIVE_PREFIX.sub("", each.text)) == word.root
        ]
        if same or opposed:
            found = (same or opposed)[0]
            heard = word if same else bare._replace(denies=not bare.denies)
            denies ^= heard.denies != found.denies
            cost += bool(same) and found.root != word.root
            met, end = [*met, found], end + heard.size
            yield end, met, denies, cost
        elif said[end] in DENIALS:
            denies, end = not denies, end + 1
            if met and said[end - 1].startswith("fail"):
                yield end, met, denies, cost + 1
        elif of_a_check and met and said[end] == "missing":  # "It is missing a signature."
            denies, end = not denies, end + 1
        elif of_a_check and said[end : end + 2] == ["out", "of"]:  # "It is out of scope."
            denies, end = not denies, end + 2
        elif of_a_check and said[end] in _ABOUT_A_CHECK:
            end += 1
            if met and said[end - 1] in ("check", "test"):
                yield end, met, denies, cost + 1
        elif end > at and (
            said[end] in _LIGHT or said[end] in ("in", "by", "有", "完", *["and"] * has_parts)
        ):
            end += 1
            if met and said[end - 1] in ("it", "them", "out"):
                yield end, met, denies, cost
        elif (met or denies) and end in idle and passed < _MOST_IDLE:
            if (
                said[end - 1] in DENIALS
                and said[end] not in IDLE
                and not said[end].endswith(("ing", "ed"))
            ):
                return  # In "with no insurance", it is something else that is denied.
            cost += 0 if passed else 2
            end, passed = end + 1, passed + 1
        else:
            return


@lru_cache(maxsize=64)
def labels_of(graph: Graph) -> tuple[list[Label], list[Label]]:
    """Those of the nodes, and those of the branches."""
    branches: dict[str, tuple[str, ...]] = dict.fromkeys(graph.labels.values(), ())
    for node in filter(graph.is_decision, graph.labels):
        texts = tuple(dict.fromkeys(edge.label for edge in graph.outgoing[node] if edge.label))
        branches[graph.labels[node]] = texts
    nodes = [label_of(*pair) for pair in branches.items()]
    return nodes, [label_of(text) for text in graph.branches]


@lru_cache(maxsize=4096)
def label_of(text: str, branches: tuple[str, ...] = ()) -> Label:
    words = [
        w
        for w in words_in(split(_OUT_OF.sub("not", text) if branches else text))
        if w.size > 1 or w.text not in {*_LIGHT, ".", "in", "by", "there", "any", "吗"}
    ]
    content = tuple(
        word for word in words if word.text not in DENIALS or word.sense.startswith("#")
    )
    return Label(text, content, (len(words) - len(content)) % 2 == 1, branches)


def words_in(said: Sequence[str]) -> Iterator[Word]:
    at = 0
    while at < len(said):
        yield (word := _word_at(tuple(said[at : at + 3])))
        at += word.size


@lru_cache(maxsize=16_384)
def _word_at(said: tuple[str, ...]) -> Word:
    """The first word, or the listed phrase that it begins."""
    for size in range(len(said), 0, -1):
        roots = tuple(map(root_of, said[:size]))
        if roots in _senses():
            return Word("".join(said[:size]), " ".join(roots), *_senses()[roots], size)
    return Word(said[0], root_of(said[0]), root_of(said[0]))


@lru_cache(maxsize=16_384)
def root_of(word: str) -> str:
    root = stem(_BASE_FORMS.get(word, word))
    return stem(base) if (base := _DERIVED.sub("", root)) != root else root


@cache
def _senses() -> dict[tuple[str, ...], tuple[str, bool]]:
    text = (files(__package__) / "grammar" / "opposites.txt").read_text(encoding="utf-8")
    return {
        tuple(map(root_of, tokens(phrase))): (f"#{number}", bool(side))
        for number, line in enumerate(text.splitlines()[1:])
        for side, phrases in enumerate(line.split("/"))
        for phrase in phrases.split()
    }

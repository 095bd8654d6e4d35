"""The steps that all methods share: query to request, and replies to answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from diagrade.diagram.graph import Diagram
from diagrade.diagram.transcript import transcript_lines
from diagrade.models.protocol import Reply, Request, Turn
from diagrade.parsing.transcribed import read_transcribed
from diagrade.questions.prompts import prompt_for, token_cap
from diagrade.questions.reader import read_reply
from diagrade.questions.reader.statements import without_thoughts
from diagrade.questions.tagged_json import read_tagged
from diagrade.questions.types import Answer, Form, Items, Query

UNREAD_PROBABILITY = "probability"
"""Where a trace keeps that of an unreadable reply, in which a later reader may find an answer."""


def request_for(query: Query, history: tuple[Turn, ...] = ()) -> Request:
    """The plain request for a query. Training uses the same one."""
    if query.json_instruction:  # Not brief, since "Answer:" mustn't come before its format.
        return Request((query.image,), prompt_for(query), token_cap(query), False, history)
    answered = partial(_is_answered, query)
    return Request((query.image,), prompt_for(query), token_cap(query), True, history, answered)


def _is_answered(query: Query, reply: Reply) -> bool:
    """Whether a reply that was cut off holds a whole answer, and not just a list's first items."""
    items = read(query, reply)
    if not items or query.form not in (Form.LIST, Form.PATH, Form.OPEN):
        return bool(items)
    loops = len(items) > 3 * len(set(items))  # More tokens would only bring more of the same.
    continued = read(query, replace(reply, text=f"{reply.text}x", cut_off=False))
    return loops or len(continued) <= len(items)


def read(query: Query, reply: Reply, explained: bool = False) -> Items:
    if reply.refused:
        return ()
    if query.form is Form.GRAPH:
        return graph_items(read_transcribed(reply))
    if query.json_instruction:
        items = read_tagged(without_thoughts(reply.text), query.form)
        if items or not explained:  # A request for steps comes with our instruction instead.
            return items
    return read_reply(
        reply.text,
        query.form,
        query.choices,
        question=query.question,
        cut_off=reply.cut_off,
        explained=explained,
    )


def graph_items(diagram: Diagram) -> Items:
    """A graph as the answer to a graph row."""
    return transcript_lines(diagram) if diagram.nodes else ()


def billed(items: Items, replies: Sequence[Reply], unreadable: int = 0) -> Answer:
    """An answer that carries the text and the cost of the replies behind it."""
    return Answer(
        items,
        replies=tuple(reply.text for reply in replies),
        calls=sum(reply.calls for reply in replies),
        prompt_tokens=sum(reply.prompt_tokens for reply in replies),
        completion_tokens=sum(reply.completion_tokens for reply in replies),
        unreadable=unreadable,
        empty=sum(not reply.text.strip() and not reply.refused for reply in replies),
        refused=sum(reply.refused for reply in replies),
        cut_off=sum(reply.cut_off for reply in replies),
    )


def answer_from(query: Query, reply: Reply) -> Answer:
    items = read(query, reply)
    answer = billed(items, [reply], unreadable=int(not items))
    if items or reply.confidence is None:
        return replace(answer, confidence=reply.confidence)
    return replace(answer, trace={UNREAD_PROBABILITY: reply.confidence})

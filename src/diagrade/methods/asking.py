"""The steps that all methods share: query to request, and replies to answer."""

from collections.abc import Sequence

from diagrade.models.protocol import Reply, Request, Turn
from diagrade.questions.prompts import prompt_for, token_cap
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Answer, Items, Query


def request_for(query: Query, history: tuple[Turn, ...] = ()) -> Request:
    """The plain request for a query. Training uses the same one."""
    return Request((query.image,), prompt_for(query), token_cap(query), True, history)


def read(query: Query, reply: Reply, explained: bool = False) -> Items:
    if reply.refused:
        return ()
    return read_reply(
        reply.text,
        query.form,
        query.choices,
        question=query.question,
        cut_off=reply.cut_off,
        explained=explained,
    )


def billed(items: Items, replies: Sequence[Reply], unreadable: int = 0) -> Answer:
    """An answer that carries the text and the cost of the replies behind it."""
    return Answer(
        items,
        replies=tuple(reply.text for reply in replies),
        calls=len(replies),
        prompt_tokens=sum(reply.prompt_tokens for reply in replies),
        completion_tokens=sum(reply.completion_tokens for reply in replies),
        unreadable=unreadable,
        empty=sum(not reply.text.strip() and not reply.refused for reply in replies),
        refused=sum(reply.refused for reply in replies),
        cut_off=sum(reply.cut_off for reply in replies),
    )


def answer_from(query: Query, reply: Reply) -> Answer:
    items = read(query, reply)
    return billed(items, [reply], unreadable=int(not items))

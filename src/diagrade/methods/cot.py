"""Chain of thought: asking the model for its steps, and then for the answer."""

from collections.abc import Sequence

from diagrade.methods.asking import billed, read, request_for
from diagrade.models.protocol import Model, Reply, Request
from diagrade.questions.example import Example
from diagrade.questions.prompts import instruction, prompt_for
from diagrade.questions.reader.statements import statements, visible_text
from diagrade.questions.types import Answer, Form, Items, Query

ANSWER_MARK = "Answer:"


class ChainOfThought:
    def answer(self, model: Model, queries: Sequence[Query]) -> list[Answer]:
        answers = []
        for query, reply in zip(queries, model.generate([*map(cot_request, queries)]), strict=True):
            items = read_after_steps(query, reply)
            answers.append(billed(items, [reply], unreadable=int(not items)))
        return answers


def cot_prompt(query: Query | Example) -> str:
    steps = f'Think step by step, with one fact on a line. Begin the last line with "{ANSWER_MARK}"'
    return prompt_for(query, f"{steps}\n{instruction(query.form)}")


def cot_request(query: Query) -> Request:
    """It asks for a reply's full length. A graph has no steps, and is asked for as by vanilla."""
    if query.form is Form.GRAPH:
        return request_for(query)
    return Request((query.image,), cot_prompt(query))


def read_after_steps(query: Query, reply: Reply) -> Items:
    """Steps that were cut off before any answer name many nodes, none of which is the answer."""
    if reply.cut_off and query.form is not Form.GRAPH:
        last, _ = next(statements(visible_text(reply.text), cut_off=True))
        if not last.explicit:
            return ()
    return read(query, reply, explained=True)

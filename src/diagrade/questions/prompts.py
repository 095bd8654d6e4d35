"""The prompt for a question and the reply expected, the same in training and evaluation."""

from string import ascii_uppercase

from diagrade.questions.example import Example
from diagrade.questions.tagged_json import tagged_reply
from diagrade.questions.types import Form, Items, Query

# Training pays for every token of these, so they are short.
TRANSCRIBE = (
    "Write the diagram's type, then a line for each node, as in: "
    "Source -> [arrow text] Target; Target. Parents point to children, and causes to effects."
)
LIST_NODES = "Write the diagram's type, then each node's label on a line."

_INSTRUCTIONS = {
    Form.CHOICE: "Answer with the letter.",
    Form.YES_NO: "Answer yes or no.",
    Form.NUMBER: "Answer with a number.",
    Form.TEXT: "Answer with a single word, number or phrase.",
    Form.LIST: "Answer with the items, separated by semicolons.",
    Form.PATH: 'Answer with the labels in order, joined by " -> ".',
    Form.OPEN: "Answer briefly. Separate several items with semicolons.",
    Form.GRAPH: TRANSCRIBE,
}
_TOKEN_CAPS = {
    Form.CHOICE: 64,
    Form.YES_NO: 32,
    Form.NUMBER: 32,
    Form.TEXT: 64,
    Form.LIST: 256,
    Form.PATH: 256,
    Form.OPEN: 256,
    Form.GRAPH: 1024,
}
_JSON_CAP = 512


def question_text(query: Query | Example) -> str:
    """The context, the question and its choices, without an instruction."""
    lines = [f"Context: {query.context}"] if query.context else []
    lines.append(f"Question: {query.question}")
    if query.choices:
        lines.append("Choices:")
        lines += [f"{ascii_uppercase[at]}. {choice}" for at, choice in enumerate(query.choices)]
    return "\n".join(lines)


def instruction(form: Form) -> str:
    return _INSTRUCTIONS[form]


def prompt_for(query: Query | Example) -> str:
    if query.form is Form.GRAPH:
        return TRANSCRIBE
    if query.json_instruction:  # As the benchmark's authors send it.
        return f"{question_text(query).removeprefix('Question: ')}\n{query.json_instruction}"
    return f"{question_text(query)}\n{instruction(query.form)}"


def edges_prompt(node: str) -> str:
    """The name comes last, so that all of a picture's nodes share the rest."""
    return f"Where does this node lead? Write: [arrow text] Target; Target, or none.\nNode: {node}"


def arrow_prompt(source: str, target: str) -> str:
    return f"Does the first node lead directly to the second? Say yes or no.\n {source} -> {target}"


def token_cap(query: Query) -> int:
    return _JSON_CAP if query.json_instruction else _TOKEN_CAPS[query.form]


def reply_for(query: Query | Example, items: Items) -> str:
    """The reply that gives these items as the instruction asks."""
    if query.json_instruction:
        return tagged_reply(items, query.form)
    if query.form is Form.CHOICE:
        return ascii_uppercase[query.choices.index(items[0])]
    if query.form is Form.GRAPH:
        return lines_reply(items)
    return (" -> " if query.form is Form.PATH else "; ").join(items)


def lines_reply(lines: Items) -> str:
    """Indented, since a label that follows a space has the same tokens as after an arrow."""
    return "\n ".join(lines)

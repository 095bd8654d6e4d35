"""The prompt for a question and the reply expected, the same in training and evaluation."""

from functools import cache
from string import Formatter, ascii_uppercase

from diagrade.errors import UserError, require, suggest
from diagrade.questions.example import Example
from diagrade.questions.tagged_json import tagged_reply
from diagrade.questions.types import Form, Items, Query

# Training pays for every token of these, so they are short.
TRANSCRIBE = (
    "Write the diagram's type, then a line for each node, as in: "
    "Source -> [arrow text] Target; Target. Parents point to children, and causes to effects."
)
LIST_NODES = "Write the diagram's type, then each node's label on a line."

_PLACEHOLDERS = ("question", "choices", "context", "instruction")
_USUAL = "Question: {question}\n{instruction}"
_BRACES = "Write a brace that is only text twice, as in {{ and }}."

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
    return prompt_for(query, "")


def instruction(form: Form) -> str:
    return _INSTRUCTIONS[form]


def prompt_for(query: Query | Example, instead: str | None = None) -> str:
    """The query in its template. `instead` replaces the instruction of its form."""
    if query.form is Form.GRAPH and instead is None:
        return TRANSCRIBE
    if query.json_instruction and instead is None and not query.prompt_template:
        # As the benchmark's authors send it.
        return f"{question_text(query).removeprefix('Question: ')}\n{query.json_instruction}"
    usual = query.json_instruction or instruction(query.form)
    lines = template_lines(query.prompt_template or _USUAL)
    choices = (f"{ascii_uppercase[at]}. {choice}" for at, choice in enumerate(query.choices))
    values = {
        "question": query.question,
        "choices": "\n".join(choices),
        "context": query.context,
        "instruction": usual if instead is None else instead,
    }
    shown = [text.format_map(values) for text, own in lines if not own or any(map(values.get, own))]
    # A template may word the usual instruction itself, but a method's own must still be given.
    if instead and not any("instruction" in own for _, own in lines):
        shown.append(instead)
    return "\n".join(shown)


@cache
def template_lines(template: str) -> list[tuple[str, list[str]]]:
    """A checked template's lines, each with the placeholders that it is left out for lack of."""
    lines: list[tuple[str, list[str]]] = []
    for line in template.rstrip("\n").split("\n"):
        names = _placeholders(line)
        is_alone = line.strip() in ("{context}", "{choices}")
        if is_alone and lines and lines[-1][0].rstrip().endswith(":") and not lines[-1][1]:
            line = f"{lines.pop()[0]}\n{line}"  # A heading goes when what it heads does.
        lines.append((line, names))
    used = [name for _, names in lines for name in names]
    require("question" in used, "--prompt_template needs {question}, to say where that goes.")
    # Without these a question can't be answered, so a template that has no place for them gets one.
    at = next(at for at, (_, names) in enumerate(lines) if "question" in names)
    if "choices" not in used:
        lines.insert(at + 1, ("Choices:\n{choices}", ["choices"]))
    if "context" not in used:
        lines.insert(at, ("Context: {context}", ["context"]))
    return lines


def _placeholders(line: str) -> list[str]:
    try:
        parts = [part[1:] for part in Formatter().parse(line) if part[1] is not None]
    except ValueError as error:
        raise UserError(f"--prompt_template has a lone brace in {line!r:.80}. {_BRACES}") from error
    for name, style, conversion in parts:
        written = f"{name}{f'!{conversion}' if conversion else ''}{f':{style}' if style else ''}"
        require(
            written in _PLACEHOLDERS,
            f"--prompt_template has the unknown placeholder {{{written}}}. "
            f"{suggest(written, _PLACEHOLDERS)} {_BRACES}",
        )
    return [str(name) for name, *_ in parts]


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

"""The one reader of model replies. It never sees a gold answer, and it never guesses."""

from diagrade.questions.reader.choice import read_choice
from diagrade.questions.reader.free_text import is_bare, read_free_text
from diagrade.questions.reader.scalars import read_number, read_yes_no
from diagrade.questions.reader.statements import Statement, statements
from diagrade.questions.types import Form, Items


def read_reply(
    text: str,
    form: Form = Form.OPEN,
    choices: Items = (),
    *,
    question: str = "",
    cut_off: bool = False,
    explained: bool = False,
) -> Items:
    """The items that a reply gives as its answer, or none if it is unreadable.

    The last explicit answer counts. Without one, the reply is read as a whole. If it was
    asked to explain itself, prose is never taken for a free-text answer.
    """
    closed = bool(choices) or form in (Form.YES_NO, Form.NUMBER)
    for statement in statements(text, cut_off, second_thoughts=closed):
        if explained and not (closed or statement.explicit or is_bare(statement)):
            return ()
        items = _read(statement, form, choices, question)
        if items is not None:
            return items
    return ()


def _read(statement: Statement, form: Form, choices: Items, question: str) -> Items | None:
    """Items; or () if the statement hedges or declines; or None if it says nothing either way."""
    if choices:
        return read_choice(statement, choices)
    if form is Form.YES_NO:
        return read_yes_no(statement)
    if form is Form.NUMBER:
        return read_number(statement, question)
    return read_free_text(statement, form, question)

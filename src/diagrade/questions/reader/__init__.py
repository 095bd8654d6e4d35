"""The one reader of model replies. It never sees a gold answer, and it never guesses."""

import re
from functools import partial

from diagrade.questions.no_answer import no_answer, without_offer
from diagrade.questions.reader.absence import says_absent
from diagrade.questions.reader.choice import read_choice
from diagrade.questions.reader.claims import claim_of
from diagrade.questions.reader.free_text import read_free_text
from diagrade.questions.reader.retractions import Reading, cue_positions, reconsidered
from diagrade.questions.reader.scalars import read_number, read_yes_no
from diagrade.questions.reader.statements import Statement, statements, visible_text
from diagrade.questions.reader.wording import Wording, sentences, wording_of
from diagrade.questions.types import Form, Items

# A chat template may open the thought's tag itself, so a thought that is cut off can have none.
_THINKING_ALOUD = re.compile(
    r"\A(?:okay|alright|hmm+|got it|so,|we need|the user|嗯|好的?，我|用户)|\b(?:so far|at first"
    r"|wait[,.]|let me (?:double|re|check|verify|confirm)|before I)|等等，|让我再",
    re.IGNORECASE,
)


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

    The last explicit answer counts. Without one, the reply is read as a whole. Either may then be
    taken back or hedged. If it was asked to explain itself, a sentence that names no answer is
    never taken for a free-text one. That the picture has no answer is one only if the question
    offers it.
    """
    text, wording = visible_text(text), wording_of(without_offer(question))
    if cut_off and _THINKING_ALOUD.search(text):
        return ()
    read = partial(_read, form=form, choices=choices, wording=wording, explained=explained)
    absent = no_answer(question)
    for statement, sequel in statements(text, cut_off):
        items = _standing(statement, sequel, Reading(read, wording, form))
        if absent and says_absent(statement, wording.labels):
            return (items or ("no",)) if form is Form.YES_NO else absent
        if items is not None:
            return items
    return ()


def _standing(statement: Statement, sequel: str, reading: Reading) -> Items | None:
    """What a statement gives, after all that the reply goes on to say about it."""
    for turn in cue_positions(statement.text):
        if early := reading.read(Statement(statement.text[:turn], statement.explicit)):
            late = reconsidered(early, statement.text[turn:] + sequel, reading)
            if late != early:
                return () if statement.cut_off else late
            # Nothing was taken back, so the rest is more of the same statement.
            return reading.read(statement) or (() if statement.cut_off else early)
    items = reading.read(statement)
    return items and reconsidered(items, sequel, reading)


def _read(
    statement: Statement, form: Form, choices: Items, wording: Wording, explained: bool
) -> Items | None:
    """Items; or () if the statement hedges or declines; or None if it says nothing either way."""
    if form is not Form.YES_NO and _answers_another_question(statement, wording):
        return ()
    if choices:
        return read_choice(statement, choices, wording)
    if form is Form.YES_NO:
        return read_yes_no(statement, wording)
    if form is Form.NUMBER:
        return read_number(statement, wording)
    return read_free_text(statement, form, wording, explained)


def _answers_another_question(statement: Statement, wording: Wording) -> bool:
    """Whether all that it says is, say, which bar is the lowest, when the highest was asked for."""
    said = [sentence for line in statement.lines[:2] for sentence in sentences(line)]
    return len(said) == 1 and wording.changes_subject(claim_of(said[0], wording).frame)

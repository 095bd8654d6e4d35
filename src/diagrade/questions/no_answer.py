"""Questions that may have no answer in the picture, and that say how to reply if so.

The offer is the question's last sentence, so that every prompt and export carries it.
"""

from diagrade.questions.types import Items

OFFERS = {
    "en": ' If the question refers to something that isn\'t in the diagram, answer "not shown".',
    "zh": "如果问题提到的内容不在图中，请回答“图中没有”。",
}
NOT_SHOWN = {"en": "not shown", "zh": "图中没有"}


def no_answer(question: str) -> Items:
    """The answer that says that the picture has none. It is empty unless the question offers it."""
    return tuple(NOT_SHOWN[code] for code, offer in OFFERS.items() if question.endswith(offer))


def without_offer(question: str) -> str:
    for offer in OFFERS.values():
        question = question.removesuffix(offer)
    return question

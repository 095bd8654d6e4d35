"""The kind of node that a few words name, as in the choice "Cause on a main bone"."""

from diagrade.methods.mcts.graph import Kind
from diagrade.methods.mcts.understanding.words import cue

_KINDS: dict[Kind, str] = {
    "sub-cause": "SUBCAUSE",
    "cause": "CAUSE(?! BONE$)",
    "bone": "BONE",
    "inner": "INNER",
    "leaf": "LEAF",
    "root": "ROOT",
    "decision": "DECISION|^CONDITION",
    "input/output": "IO",
    "start": "START(?!.* END)",
    "end": "^(?!.*START).*END",
    "terminal": "TERMINAL|START",
    "process": "ACTION|^FLOW|^NODE$",
}
"""From the most telling to the least."""


def kind_in(concepts: str) -> Kind | None:
    return next((kind for kind, words in _KINDS.items() if cue(words).search(concepts)), None)

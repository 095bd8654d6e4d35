"""Rules for questions that follow the arrows further than one edge."""

from dataclasses import replace

from diagrade.methods.mcts.goals import Intent, Sweep, Walk
from diagrade.methods.mcts.graph import Kind, Nodes
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.questions.types import Form

_BACKWARD = cues.cue(
    rf"before|back(wards?)?|earlier|upstream|above|(reach|(get|lead|go)s? to) {cues.THE}@|"
    r"from (which|what)"
)
_IN_BETWEEN = cues.cue(r"intermediate|in between|(lie|are|come|is)s? between")
_DECISIONS = cues.cue(r"(which|what|many|of|list)( the| all)* (decisions?|diamonds?)")
_WHICH_END = cues.cue(
    r"(which|what|many|list)( is| are| the| all| of| these| possible)* (end|final|last|terminal|outcome)\w*|"
    r"ends? up|(where|which|what)\b.* (end|finish|terminate|stop|conclude)s?(?= ?[?,.~]|$| if| when)"
)
_CAN = cues.cue(r"can|could|may|might|possible|reachable")


def unreachable(reading: Reading) -> Intent | None:
    if not reading.has(cues.UNREACHABLE) or len(reading.nodes) > 1 or reading.target:
        return None
    origin = reading.nodes[0] if reading.nodes else reading.graph.starts
    if reading.nodes and not reading.origin:
        return None
    read = "unreached" if reading.rules == Rules() else "cut_off"
    return Intent(Sweep(origin, read, rules=reading.rules), kind=_kind_asked(reading))


def counted_steps(reading: Reading) -> Intent | None:
    if reading.steps is None or len(reading.nodes) > 1:
        return None
    origin = reading.nodes[0] if reading.nodes else reading.departure
    steps, rules, kind = reading.steps, reading.rules, _kind_asked(reading)
    backward = reading.has(_BACKWARD)
    if reading.has(cues.DESCENDANTS) or reading.has(cues.ANCESTORS):
        backward = backward != (reading.graph.diagram.category == "fishbone")
    if reading.within:
        return Intent(Sweep(origin, "reached", steps, rules, backward), kind=kind)
    if backward or reading.counting or reading.has(_CAN) or len(origin) > 1:
        return Intent(Sweep(origin, "last", steps, rules, backward), kind=kind)
    read = "path" if reading.query.form is Form.PATH else "last"
    return Intent(Walk(origin, read, steps=steps, rules=rules), kind=kind)


def prerequisites(reading: Reading) -> Intent | None:
    if not reading.has(cues.PREREQUISITE) or reading.has(cues.AT_ONCE) or not reading.nodes:
        return None
    if reading.has(cues.SHORTEST) or (reading.counting and reading.has(cues.COUNTED_STEPS)):
        return None  # "How many steps are required" asks for a length.
    origin, target = _ends_of_route(reading)
    if len(reading.nodes) == 1 and reading.origin:
        return None
    walk = Walk(origin or reading.graph.starts, "prerequisites", target, rules=reading.rules)
    without = walk.origin if reading.has(_IN_BETWEEN) else Nodes()
    return Intent(walk, kind=_kind_asked(reading), without=without) if target else None


def route(reading: Reading) -> Intent | None:
    if len(reading.nodes) > 2:
        return None
    origin, target = _ends_of_route(reading)
    origin, rules = origin or reading.graph.starts, reading.rules
    has_premise = bool(reading.nodes) or rules != Rules()
    wants_path = reading.query.form is Form.PATH or reading.has(cues.PATH_ASKED)
    if has_premise and not target and not wants_path and reading.has(_WHICH_END):
        if reading.has(_CAN) or (reading.counting and not reading.has(cues.COUNTED_STEPS)):
            return Intent(Sweep(origin, rules=rules), kind="end")
        if not reading.counting:
            return Intent(Walk(origin, "last", rules=rules))
    shortest = reading.has(cues.SHORTEST)
    if shortest and not target:
        target = reading.graph.ends
    if reading.counting:
        whole_way = reading.has(cues.PATH) or reading.has(cues.END) or reading.has(cues.TAKES)
        if not (len(reading.nodes) == 2 or (whole_way and (has_premise or shortest))):
            return None
        return _length(reading, Walk(origin, "path", target, None, reading.via, rules, True))
    if not wants_path:
        return None
    walk = Walk(origin, "path", target, None, reading.via, rules, shortest)
    without = origin | target if reading.has(_IN_BETWEEN) else Nodes()
    return Intent(walk, kind=_kind_asked(reading), without=without)


def _length(reading: Reading, walk: Walk) -> Intent:
    """A route's length is in arrows, unless the question counts nodes."""
    walk = replace(walk, shortest=bool(walk.target))
    if reading.has(_DECISIONS):
        return Intent(walk, kind="decision")
    if reading.has(_IN_BETWEEN) and not reading.has(cues.COUNTED_ARROWS):
        return Intent(
            walk, without=Nodes() if reading.has(cues.INCLUSIVE) else walk.origin | walk.target
        )
    nodes = reading.has(cues.COUNTED_NODES) or reading.has(cues.INCLUSIVE)
    return Intent(walk if nodes else replace(walk, read="edges"))


def reachable(reading: Reading) -> Intent | None:
    if len(reading.nodes) != 1 or reading.has(cues.AT_ONCE) or not reading.has(cues.ANY_DISTANCE):
        return None
    sweep = Sweep(reading.nodes[0], rules=reading.rules, backward=reading.has(_BACKWARD))
    return Intent(sweep, kind=_kind_asked(reading))


def _ends_of_route(reading: Reading) -> tuple[Nodes, Nodes]:
    """The origin and the target, where the question gives them."""
    if len(reading.nodes) == 2:
        first, second = reading.nodes
        swap = reading.origin == second or (reading.target == first and not reading.origin)
        return (second, first) if swap else (first, second)
    if len(reading.nodes) == 1:
        return (reading.origin, Nodes()) if reading.origin else (Nodes(), reading.nodes[0])
    return Nodes(), Nodes()


def _kind_asked(reading: Reading) -> Kind:
    if reading.has(_DECISIONS):
        return "decision"
    return "end" if reading.has(cues.ENDS_ASKED) else "any"

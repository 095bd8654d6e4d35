"""Rules for questions that follow the arrows further than one edge."""

from dataclasses import replace

from diagrade.methods.mcts.goals import Intent, Sweep, Walk
from diagrade.methods.mcts.graph import Kind, Nodes
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues
from diagrade.methods.mcts.understanding.cues import ARROW, NODE, THE, cue
from diagrade.methods.mcts.understanding.reading import Reading
from diagrade.questions.types import Form

_BACKWARD = cue(
    rf"before|back(wards?)?|earlier|upstream|above|(reach|(get|lead|go)s? to) {THE}@|"
    r"from (which|what)"
)
_ASKED = r"(which|what|many|number of|list)( is| are| the| all| of| these| possible)*"
_DECISIONS = cue(rf"{_ASKED} (decisions?|diamonds?)")
_ENDS = cue(rf"{_ASKED} (ends?|endings?|end ?points?|final|last|terminal|outcomes?)")
_WHERE_IT_ENDS = cue(
    r"ends? up|(where|which|what)\b[^.?]* (end|finish|terminate|stop|conclude)s?( at| in| on)?"
    r"(?= ?[?,.~]|$| if| when)"
)
_THE_PATH = cue(
    r"(what|which|give|list|show|write|describe|find|name)( is| me| out| the| a| one)*"
    r"( (?!end|node|step)\w+){0,2} (path|route|sequence)|trace|in order|how do (i|you|we) get|"
    rf"{NODE} (\w+ ){{0,3}}(visited|on the (\w+ )?(path|route))"
)
_SHORTEST = cue(r"shortest|fewest|quickest|fastest|minimum|minimal|smallest")
_CAN = cue(r"can|could|may|might|possible|reachable")
_TRAVELLED = cue(r"takes?|taken|travers\w+|executed|passe[sd]|followed|visited|needed|required")
_COUNTED_STEPS = cue(rf"(many|number of|count)( the)? (steps|hops|moves|times|{ARROW})")
_COUNTED_NODES = cue(r"(many|number of|count) (\w+ ){0,2}?(nodes|boxes|blocks|shapes|elements)")
_IN_BETWEEN = cue(r"intermediate|in between|(nodes|boxes|steps) (\w+ ){0,2}between")
_INCLUSIVE = cue(r"inclusive")


def unreachable(reading: Reading) -> Intent | None:
    if not reading.has(cues.UNREACHABLE) or len(reading.nodes) > 1 or reading.target:
        return None
    origin = reading.nodes[0] if reading.nodes else reading.graph.starts
    if reading.nodes and not reading.origin:
        return None
    rules = reading.rules
    sweep = Sweep(origin, "unreached" if rules == Rules() else "cut_off", rules=rules)
    return Intent(sweep, kind=_kind_asked(reading))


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
    walk = Walk(origin, "path" if _wants_path(reading) else "last", steps=steps, rules=rules)
    return Intent(walk, kind=kind)


def prerequisites(reading: Reading) -> Intent | None:
    if not reading.has(cues.PREREQUISITE) or reading.has(cues.AT_ONCE) or not reading.nodes:
        return None
    if reading.has(_SHORTEST) or (reading.counting and reading.has(_COUNTED_STEPS)):
        return None  # "How many steps are required" asks for a length.
    origin, target = _ends_of_route(reading)
    if len(reading.nodes) == 1 and reading.origin:
        return None
    walk = Walk(origin or reading.graph.starts, "prerequisites", target, rules=reading.rules)
    without = walk.origin if reading.has(_IN_BETWEEN) else Nodes()
    return Intent(walk, kind=_kind_asked(reading), without=without) if target else None


def which_end(reading: Reading) -> Intent | None:
    origin, target = _ends_of_route(reading)
    asked = reading.has(_ENDS) or reading.has(_WHERE_IT_ENDS)
    if not asked or target or not (origin or reading.rules != Rules()):
        return None
    if reading.has(_COUNTED_STEPS) or reading.query.form is Form.PATH:
        return None
    origin = origin or reading.graph.starts
    if reading.has(_CAN) or reading.counting:
        return Intent(Sweep(origin, rules=reading.rules), kind="end")
    if _wants_path(reading) and reading.query.form in (Form.OPEN, Form.LIST):
        return None  # "Trace the flow to where it ends"
    return Intent(Walk(origin, "last", rules=reading.rules))


def route(reading: Reading) -> Intent | None:
    if len(reading.nodes) > 2:
        return None
    origin, target = _ends_of_route(reading)
    shortest = reading.has(_SHORTEST)
    if shortest and not target:
        target = reading.graph.ends
    origin = origin or reading.graph.starts
    walk = Walk(origin, "path", target, via=reading.via, rules=reading.rules, shortest=shortest)
    between = reading.has(_IN_BETWEEN) and not reading.has(_INCLUSIVE)
    without = origin | target if between else Nodes()
    if not reading.counting:
        wanted = _wants_path(reading) and not (reading.has(_CAN) and not target)
        return Intent(walk, kind=_kind_asked(reading), without=without) if wanted else None

    travels = any(map(reading.has, (cues.PATH, cues.END, _TRAVELLED)))
    if len(reading.nodes) < 2 and not (
        travels and (reading.nodes or walk.rules != Rules() or shortest)
    ):
        return None
    if not target and (reading.has(_CAN) or reading.has(cues.AT_ONCE)):
        return None
    # A length is that of the shortest way, and is in arrows unless the question counts nodes.
    walk = replace(walk, shortest=bool(target))
    if between or any(map(reading.has, (_DECISIONS, _COUNTED_NODES))):
        return Intent(walk, kind=_kind_asked(reading), without=without)
    in_nodes = reading.has(_INCLUSIVE) and not reading.has(cues.COUNTED_ARROWS)
    return Intent(walk if in_nodes else replace(walk, read="edges"))


def reachable(reading: Reading) -> Intent | None:
    if len(reading.nodes) != 1 or reading.has(cues.AT_ONCE) or not reading.has(cues.ANY_DISTANCE):
        return None
    sweep = Sweep(reading.nodes[0], rules=reading.rules, backward=reading.has(_BACKWARD))
    return Intent(sweep, kind=_kind_asked(reading))


def _wants_path(reading: Reading) -> bool:
    return reading.query.form is Form.PATH or reading.has(_THE_PATH)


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
    return "end" if reading.has(_ENDS) else "any"

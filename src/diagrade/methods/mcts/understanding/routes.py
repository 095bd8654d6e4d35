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
    r"from (which|what|where)"
)
_ASKED = r"(which|what|many|number of|list)( is| are| the| all| of| these| possible)*"
_DECISIONS = cue(rf"{_ASKED} (decisions?|diamonds?)")
_ENDS = cue(rf"{_ASKED} (ends?|endings?|end ?points?|final|last|terminal|outcomes?)")
_WHERE_IT_ENDS = cue(
    r"ends? up|(where|which|what|how does)\b[^.?]* (end|finish|terminate|stop|conclude)s?"
    r"( at| in| on)?(?= ?[?,.~]|$| if| when)"
)
_THE_PATH = cue(
    r"(what|which|give|list|show|write|describe|find|name|^\w+est)( is| me| out| the| a| one)*"
    r"( (?!end|node|step)\w+){0,2} (path|route|sequence|way(?= from))|trace|in order|"
    r"how do (i|you|we) get|walk (me |us )?through|"
    rf"{NODE} (\w+ ){{0,3}}(visited|on the (\w+ )?(path|route))"
)
_SHORTEST = cue(r"shortest|fewest|quickest|fastest|minimum|minimal|smallest")
_CAN = cue(r"can|could|may|might|possible|reachable")
_TRAVELLED = cue(r"takes?|taken|travers\w+|executed|passe[sd]|followed|visited|needed|required")
_COUNTED_STEPS = cue(rf"(many|number of|count)( the)? (steps|hops|moves|times|{ARROW})")
_COUNTED_NODES = cue(r"(many|number of|count) (\w+ ){0,2}?(nodes|boxes|blocks|shapes|elements)")
_IN_BETWEEN = cue(r"intermediate|in between|(nodes|boxes|steps) (\w+ ){0,3}between")
_ALL_BEFORE_OR_AFTER = cue(rf"(all|every|everything|many|number of) [a-z ]*(before|after) {THE}@")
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
    return _along(walk, reading) if target else None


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


def path(reading: Reading) -> Intent | None:
    if len(reading.nodes) > 2 or reading.counting or not _wants_path(reading):
        return None
    walk = _walk(reading)
    # "Which nodes can be visited" is about every route, and not about one.
    return None if reading.has(_CAN) and not walk.target else _along(walk, reading)


def length(reading: Reading) -> Intent | None:
    """A length is that of the shortest way, and is in arrows unless the question counts nodes."""
    if len(reading.nodes) > 2 or not reading.counting:
        return None
    walk = _walk(reading)
    travels = any(map(reading.has, (cues.PATH, cues.END, _TRAVELLED, _SHORTEST)))
    is_one_route = bool(reading.nodes or walk.target) or walk.rules != Rules()
    if len(reading.nodes) < 2 and not (travels and is_one_route):
        return None
    if not walk.target and (reading.has(_CAN) or reading.has(cues.AT_ONCE)):
        return None
    walk = replace(walk, shortest=bool(walk.target))
    inclusive = reading.has(_INCLUSIVE) and not reading.has(cues.COUNTED_ARROWS)
    if inclusive or any(map(reading.has, (_IN_BETWEEN, _DECISIONS, _COUNTED_NODES))):
        return _along(walk, reading)
    return Intent(replace(walk, read="edges"))


def reachable(reading: Reading) -> Intent | None:
    far = reading.has(cues.ANY_DISTANCE) or reading.has(_ALL_BEFORE_OR_AFTER)
    if len(reading.nodes) != 1 or reading.has(cues.AT_ONCE) or not far:
        return None
    sweep = Sweep(reading.nodes[0], rules=reading.rules, backward=reading.has(_BACKWARD))
    return Intent(sweep, kind=_kind_asked(reading))


def _walk(reading: Reading) -> Walk:
    origin, target = _ends_of_route(reading)
    graph, shortest = reading.graph, reading.has(_SHORTEST)
    target = target or (graph.ends if shortest else Nodes())
    return Walk(origin or graph.starts, "path", target, None, reading.via, reading.rules, shortest)


def _along(walk: Walk, reading: Reading) -> Intent:
    """The nodes on a walk: all, those of one kind, or those between its ends."""
    between = reading.has(_IN_BETWEEN) and not reading.has(_INCLUSIVE)
    without = walk.origin | walk.target if between else Nodes()
    return Intent(walk, kind=_kind_asked(reading), without=without)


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

"""The goals of questions that want a yes or a no."""

from diagrade.methods.mcts.edges import distances
from diagrade.methods.mcts.goals import AllNodes, Intent, Neighbours, Sweep, Walk
from diagrade.methods.mcts.graph import Nodes
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues
from diagrade.methods.mcts.understanding.cues import ARROW, NODE, cue
from diagrade.methods.mcts.understanding.reading import Reading

_IS_A_NODE = cue(
    rf"(is|are) there (an? |any )?({NODE} )?(\w+ ){{0,3}}@( {NODE})?( in .*|\W*)$|"
    rf"(contains?|includes?|have|has|shows?|find|see) (an? |any |the )?({NODE} )?(\w+ ){{0,3}}@|"
    r"@ (\w+ ){0,2}?(exists?|appears?|present|shown|found|occurs?|included|in (the|this)|part of)|"
    rf"@ (one of the|among the|an?) {NODE}|(any|some) {NODE} (\w+ ){{1,3}}@"
)
_RELATES = cue(
    rf"{ARROW}|branch\w*|after|before|follow\w*|lead\w*|next|child\w*|parent|\w+cessors?|"
    r"paths?|routes?|\w*reach\w*|once|under|below|above"
)
_IS_OF_KIND = cue(r"is (the \w+ )?@ (an?|the|one of the|drawn as|where)|(begin|start|end)s? \w+ @")
_DIRECTLY = cue(rf"{ARROW}|points?|adjacent|in a row|consecutive(ly)?")
_USUALLY_DIRECTLY = cue(r"follow(s|ed)?|precede[sd]?|successor|predecessor|leads?|valid|moves?")
_NEAR_OR_FAR = cue(r"follows?|precedes?|leads?")
_FAR = cue(r"paths?|routes?|way|before|after|get (to|from)|ever")
_SECOND_COMES_FIRST = cue(r"(successor|child|descendant) of|below|under|beneath|reports? to")
_KINSHIP = cue(r"parent|child|descendant|ancestor|below|under|beneath|above|reports?")
_EITHER_WAY = cue(r"between|connected|linked|adjacent")
_RUN_OF_NODES = cue(
    r"@((, then|,| and|, and| ?->| ?→|,?( and)?( then)?( \w+ly| straight)? to| and then) @){2,}"
)


def intent_of(reading: Reading) -> Intent | None:
    nodes = reading.nodes
    if len(reading.named) == 1 and reading.rules == Rules() and not reading.has(_RELATES):
        return _about_one_node(reading)
    if not all(nodes):
        return None
    if len(reading.named) > 2 and reading.has(_RUN_OF_NODES):
        return _about_a_run(reading)
    if len(nodes) == 2:
        return _about_two_nodes(reading, *_in_flow_order(reading))
    if len(nodes) == 1 and not reading.origin:
        if reading.has(cues.ANY_DISTANCE) or reading.has(cues.UNREACHABLE):
            return _about_two_nodes(reading, reading.graph.starts, nodes[0])
        if reading.has(cues.AT_ONCE) and len(reading.rules.conditions) == 1:
            return _about_two_nodes(reading, reading.departure, nodes[0])
    return None


def _about_one_node(reading: Reading) -> Intent | None:
    (mention,) = reading.named
    kind = reading.kind
    if kind != "any" and mention.nodes and (reading.has(_IS_OF_KIND) or reading.has(_IS_A_NODE)):
        return Intent(AllNodes(), "whether", kind, sought=mention.nodes)
    if reading.has(_IS_A_NODE):
        return Intent(AllNodes(), "whether", sought=mention.nodes if mention.in_full else Nodes())
    return None


def _about_a_run(reading: Reading) -> Intent | None:
    """Whether three or more nodes follow one another, an arrow at a time."""
    if not any(map(reading.has, (cues.AT_ONCE, _DIRECTLY, _USUALLY_DIRECTLY))):
        return None
    origin, *rest = (mention.nodes for mention in reading.named)
    sweep = Sweep(origin, "last", len(rest), reading.rules, through=tuple(rest))
    return Intent(sweep, "whether", sought=rest[-1])


def _in_flow_order(reading: Reading) -> tuple[Nodes, Nodes]:
    """The node that the question puts earlier on the arrows, and then the other."""
    first, second = reading.nodes
    if reading.has(_KINSHIP):
        swap = reading.has(_SECOND_COMES_FIRST) != (reading.graph.diagram.category == "fishbone")
    elif reading.origin:
        swap = reading.origin == second
    else:
        swap = reading.target == first or reading.has(_SECOND_COMES_FIRST)
    return (second, first) if swap else (first, second)


def _about_two_nodes(reading: Reading, origin: Nodes, target: Nodes) -> Intent | None:
    rules, negated = reading.rules, reading.has(cues.UNREACHABLE)
    if reading.has(_EITHER_WAY) and not reading.target:
        return None
    if reading.steps is not None:
        sweep = Sweep(origin, "reached" if reading.within else "last", reading.steps, rules)
        return Intent(sweep, "whether", sought=target, negated=negated)
    if reading.has(cues.PREREQUISITE):
        if reading.has(cues.AT_ONCE) or reading.origin:
            return None
        walk = Walk(reading.graph.starts, "prerequisites", target, rules=rules)
        return Intent(walk, "whether", sought=origin)
    if reading.has(cues.PARENT) or reading.has(cues.CHILDREN):
        return Intent(Neighbours(origin), "whether", sought=target)
    far = any(map(reading.has, (cues.ANY_DISTANCE, _FAR, _KINSHIP)))
    direct = reading.has(_DIRECTLY) and not (
        reading.has(cues.ANY_DISTANCE) or reading.has(cues.PATH)
    )
    if reading.has(_NEAR_OR_FAR) and not (far or direct or reading.has(cues.AT_ONCE)):
        depths = distances(origin, reading.graph.edges)
        if min((depths[node] for node in target if node in depths), default=1) > 1:
            return None  # The two senses have different answers.
    if reading.has(cues.AT_ONCE) or direct or (not far and reading.has(_USUALLY_DIRECTLY)):
        return Intent(Sweep(origin, "last", 1, rules), "whether", sought=target, negated=negated)
    if far or negated:
        return Intent(Sweep(origin, rules=rules), "whether", sought=target, negated=negated)
    return None

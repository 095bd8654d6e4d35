"""The goals of questions that want a yes or a no."""

from diagrade.methods.mcts.goals import AllNodes, Intent, Neighbours, Sweep, Walk
from diagrade.methods.mcts.graph import Nodes
from diagrade.methods.mcts.rules import Rules
from diagrade.methods.mcts.understanding import cues
from diagrade.methods.mcts.understanding.reading import Reading

_IS_A_NODE = cues.cue(
    rf"(is|are) there (an? |any )?({cues.NODE} )?(\w+ ){{0,3}}@( {cues.NODE})?( in .*|\W*)$|"
    rf"(contains?|includes?|have|has|shows?|find|see) (an? |any |the )?({cues.NODE} )?(\w+ ){{0,3}}@|"
    r"@ (\w+ ){0,2}?(exists?|appears?|present|shown|found|occurs?|included|in (the|this)|part of)|"
    rf"@ (one of the|among the|an?) {cues.NODE}|(any|some) {cues.NODE} (\w+ ){{1,3}}@"
)
_RELATES = cues.cue(
    rf"{cues.ARROW}|branch\w*|after|before|follow\w*|lead\w*|next|child\w*|parent|\w+cessors?|"
    r"paths?|routes?|reach\w*|once|under|below|above"
)
_IS_OF_KIND = cues.cue(
    r"is (the \w+ )?@ (an?|the|one of the|drawn as|where)|(begin|start|end)s? \w+ @"
)
_ONE_STEP = cues.cue(r"follow(s|ed)?|precede[sd]?|successor|predecessor|leads?|valid|moves?")
_ANY_DISTANCE = cues.cue(r"paths?|routes?|way|before|after|anyhow|some point")
_SECOND_COMES_FIRST = cues.cue(r"(successor|child|descendant) of|below|under|beneath|reports? to")
_KINSHIP = cues.cue(r"parent|child|descendant|ancestor|below|under|beneath|above|reports?")
_EITHER_WAY = cues.cue(r"between|connected|linked|adjacent")


def intent_of(reading: Reading) -> Intent | None:
    nodes = reading.nodes
    if len(reading.named) == 1 and reading.rules == Rules() and not reading.has(_RELATES):
        return _about_one_node(reading)
    if not all(nodes):
        return None
    if len(nodes) == 2:
        return _about_two_nodes(reading, *_in_flow_order(reading))
    if len(nodes) == 1 and not reading.origin:
        if reading.has(cues.REACH) or reading.has(cues.UNREACHABLE):
            return _about_two_nodes(reading, reading.graph.starts, nodes[0])
        if reading.has(cues.DIRECTLY) and len(reading.rules.conditions) == 1:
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
    rules = reading.rules
    if reading.has(_EITHER_WAY) and not reading.target:
        return None
    if reading.steps is not None:
        sweep = Sweep(origin, "reached" if reading.within else "last", reading.steps, rules)
        return Intent(sweep, "whether", sought=target)
    if reading.has(cues.PREREQUISITE):
        if reading.has(cues.DIRECTLY) or reading.origin:
            return None
        walk = Walk(reading.graph.starts, "prerequisites", target, rules=rules)
        return Intent(walk, "whether", sought=origin)
    if reading.has(cues.PARENT) or reading.has(cues.CHILDREN):
        return Intent(Neighbours(origin), "whether", sought=target)
    far = reading.has(cues.REACH) or reading.has(_ANY_DISTANCE) or reading.has(_KINSHIP)
    at_once = reading.has(cues.DIRECTLY)
    if at_once or (not far and reading.has(_ONE_STEP)):
        return Intent(Sweep(origin, "last", 1, rules), "whether", sought=target)
    if far or reading.has(cues.UNREACHABLE):
        negated = reading.has(cues.UNREACHABLE)
        return Intent(Sweep(origin, rules=rules), "whether", sought=target, negated=negated)
    return None

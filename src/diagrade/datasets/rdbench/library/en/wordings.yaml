# Model-written. `{node}`, `{other}`, `{third}` and `{condition}` become quoted labels. A kind whose
# answer is a list has `one_of` wordings, which ask for its only member among the choices.
conditions:
  given: ', if {conditions}'
  between: ' and '
  always: '"{node}" is "{branch}"'
  in_turn: '"{node}" is "{first}" the first time and "{second}" the second time'
shapes:
  terminal: Start or end
  box: Process step
  diamond: Decision
  parallelogram: Input or output
shape_plurals:
  terminal: start or end nodes
  box: process steps (rectangles)
  diamond: decision nodes (diamonds)
  parallelogram: input or output nodes (parallelograms)
questions:
  # Level 1
  presence:
    - Is there a node labelled {node} in the flowchart?
    - Does the flowchart contain a node called {node}?
    - Does {node} appear as a node in this diagram?
  node_count:
    - How many nodes does the flowchart have in total, including the start and end nodes?
    - Counting every shape, including the start and end nodes, how many nodes are there?
    - What is the total number of nodes of all kinds in this diagram?
  kind_count:
    - How many {shapes} are in the flowchart?
    - How many {shapes} does this diagram contain?
    - What is the number of {shapes} in the flowchart?
  node_kind:
    - Going by its shape, what kind of node is {node}?
    - Which type of node is {node} drawn as?
    - What does the shape of the node {node} stand for?
  start:
    - Which node does the flowchart start at?
    - What is the label of the start node?
    - Which node has no incoming arrow?
  ends:
    - Which nodes are the end nodes of the flowchart, with no outgoing arrow?
    - List every node that has no outgoing arrow.
    - What are all the end nodes, at which the process stops?
  ends.one_of:
    - Which of these is an end node of the flowchart?
    - Which of these nodes has no outgoing arrow?
  # Level 2
  successors:
    - Which nodes does {node} point to directly?
    - List every direct successor of {node}.
    - Which nodes come immediately after {node}, one arrow away?
  successors.one_of:
    - Which of these nodes does {node} point to directly?
    - Which of these is a direct successor of {node}?
  predecessors:
    - Which nodes point directly to {node}?
    - List every direct predecessor of {node}.
    - Which nodes have an arrow that leads straight into {node}?
  predecessors.one_of:
    - Which of these nodes points directly to {node}?
    - Which of these is a direct predecessor of {node}?
  direction:
    - Does an arrow point directly from {node} to {other}?
    - Is {other} a direct successor of {node}?
    - Is there an arrow that leaves {node} and points directly at {other}?
  edge_condition:
    - What is the label on the arrow from {node} to {other}?
    - Which condition leads directly from {node} to {other}?
    - Under which condition does {node} go directly to {other}?
  # Level 3
  branch:
    - If {node} is {condition}, which node comes next?
    - At {node}, which node does the {condition} branch lead to directly?
    - Which node immediately follows {node} when its outcome is {condition}?
  k_steps:
    - Starting at {node}, which node is reached after following exactly {k} arrows{given}?
    - Which node is exactly {k} arrows on from {node}{given}?
    - Which node do you land on when you follow exactly {k} arrows from {node}{given}?
  valid_transition:
    - Can the process go from {node} directly to {other} and then directly to {third}?
    - Is {node} -> {other} -> {third} a valid sequence, with one arrow for each move?
    - Following one arrow at a time, can {node}, {other} and {third} be visited in a row, in this order?
  bounded_count:
    - How many different nodes can be reached from {node} by following at most {k} arrows along any branch, not counting that node itself?
    - Taking any branch, how many other nodes lie within {k} arrows after {node}?
    - Excluding the node itself, how many distinct nodes are reachable from {node} in at most {k} arrows?
  # Level 4
  path:
    - What is the whole path from {node} to an end node, including both{given}?
    - Starting with {node}, list in order every node visited up to and including the end node{given}.
    - Trace the process from {node} until it ends. Which nodes are visited, in order and including the first and last{given}?
  step_count:
    - How many arrows are followed from {node} until an end node is reached, counting an arrow each time it is used{given}?
    - Starting at {node}, how many moves along an arrow does it take to reach an end node{given}?
    - Trace the process from {node} until it ends. How many times is an arrow followed{given}?
  end_reached:
    - Starting at {node}, which end node is reached{given}?
    - At which end node does the process stop when it runs from {node}{given}?
    - Follow the flowchart from {node}. Which node does it finish at{given}?
  prerequisites:
    - Which nodes must be passed on every path from the start before reaching {node}? Include the start node, but not that node itself.
    - List every other node that no route from the start to {node} can avoid, including the start node.
    - Whichever branches are taken, which other nodes are always visited before {node}, the start node included?
  prerequisites.one_of:
    - Which of these nodes must be passed on every path from the start to {node}?
    - Whichever branches are taken, which of these nodes is always visited before {node}?
  unreachable:
    - If {node} is removed with its arrows, which other nodes can no longer be reached from the start?
    - Suppose that {node} is blocked. Which other nodes become unreachable from the start?
    - List every other node that can't be reached from the start once {node} is deleted.
  unreachable.one_of:
    - If {node} is removed with its arrows, which of these nodes can no longer be reached from the start?
    - Suppose that {node} is blocked. Which of these nodes becomes unreachable from the start?
  descendants:
    - Which other nodes can be reached from {node} by following any number of arrows?
    - List every other node that is reachable from {node}, directly or indirectly.
    - Taking any branches, what are all the other nodes that can be visited at some point after {node}?
  descendants.one_of:
    - Which of these nodes can be reached from {node} by following any number of arrows?
    - Which of these nodes is reachable from {node}, directly or indirectly?

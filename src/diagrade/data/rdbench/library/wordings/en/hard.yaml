# Model-written wordings of the hard tier. In a question that chains relations, a `node.` phrase
# stands for {node}, or begins `three_relations`, which goes on with a `move.`.
presence:
  - Is there a node labelled {node} in the flowchart?
  - Does the flowchart include {node}?
  - held_out: Is {node} one of the nodes in this flowchart?
node_count:
  - How many nodes does the flowchart have, including the start and the ends? Notes, legends and frames don't count.
  - Leaving out any notes, legend or frames, how many nodes of all kinds are there?
  - held_out: Count all the nodes that the arrows connect. How many are there?
kind_count:
  - How many {nodes} does the flowchart have? Don't count any in a legend.
  - Leaving out any notes or legend, how many {nodes} are there?
  - held_out: Count the {nodes} in the flow itself, ignoring any legend.
node_kind:
  - Going by its shape, what kind of node is {node}?
  - Which type of node is {node} drawn as?
  - held_out: What does the symbol used for {node} stand for?
start:
  - Which node does the flowchart start at?
  - What is the label of the start node?
  - held_out: At which node does the whole process begin?
ends:
  - Which nodes are the end nodes of the flowchart?
  - List every node at which the process ends.
  - held_out: At which nodes can this process finish?
successors:
  - Which nodes follow directly from {node}?
  - What can come right after {node}?
  - held_out: Where do the arrows from {node} lead?
successors.one_of:
  - Which of these follows directly from {node}?
  - Which of these can come right after {node}?
  - held_out: An arrow leads from {node} to which of the following?
predecessors:
  - Which nodes point directly to {node}?
  - What can come right before {node}?
  - held_out: Where do the arrows into {node} come from?
predecessors.one_of:
  - Which of these points directly to {node}?
  - Which of these can come right before {node}?
  - held_out: Which of the following has an arrow into {node}?
direction:
  - Does an arrow point directly from {node} to {other}?
  - Can {other} come right after {node}?
  - held_out: Does {node} lead straight to {other}?
edge_condition:
  - What is the label on the arrow from {node} to {other}?
  - Which outcome of {node} leads directly to {other}?
  - held_out: What is written beside the arrow that runs from {node} to {other}?
branch:
  - Where does the {condition} branch of {node} lead?
  - If the answer at {node} is {condition}, what comes next?
  - held_out: Which node does the arrow marked {condition} take you to from {node}?
k_steps:
  - Starting at {node}, which node do you reach after following {k} arrows{given}?
  - Which node is exactly {k} arrows on from {node}{given}?
  - held_out: Where are you after moving {k} arrows forward from {node}{given}?
valid_transition:
  - Can the process go from {node} directly to {other}, and then directly to {third}?
  - Can {node}, {other} and {third} come one right after another, in this order?
  - held_out: Could {node} be followed by {other} and then {third}, with nothing in between?
bounded_count:
  - How many other nodes can be reached from {node} by following at most {k} arrows?
  - Taking any branch, how many other nodes lie within {k} arrows after {node}?
  - held_out: How many different nodes could you get to from {node} in {k} moves or fewer, not counting that node itself?
path:
  - What is the path from {node} to an end node, including both{given}?
  - Starting with {node}, list in order every node visited until the process ends{given}.
  - held_out: Which nodes does the process go through, in order, from {node} itself to its end{given}?
step_count:
  - How many arrows are followed from {node} until the process ends, counting any repeats{given}?
  - Starting at {node}, how many moves along an arrow does it take to reach an end node{given}?
  - held_out: How many times do you follow an arrow on the way from {node} to the end{given}?
end_reached:
  - Starting at {node}, which end node is reached{given}?
  - Follow the flowchart from {node}. Which node does it finish at{given}?
  - held_out: Where does the process end up from {node}{given}?
prerequisites:
  - Which nodes must be passed on every path from the start to {node}? Include the start, but not that node itself.
  - Whichever branches are taken, which other nodes always come before {node}, the start included?
  - held_out: By the time {node} is first reached, which other nodes must have been visited, counting the start?
unreachable:
  - If {node} is removed, which other nodes can no longer be reached from the start?
  - Suppose that {node} is blocked. Which other nodes become unreachable from the start?
  - held_out: Without {node}, which of the remaining nodes would be cut off from the start?
descendants:
  - Which other nodes can be reached from {node} by following the arrows?
  - List every other node that {node} leads to, directly or indirectly.
  - held_out: Once you are at {node}, which other nodes might you still visit?
node.next:
  - the node right after {node}
  - the node that follows {node}
  - held_out: the node that {node} points to
node.previous:
  - the node right before {node}
  - the node just before {node}
  - held_out: the node that leads into {node}
node.branch:
  - the first node on the {label} branch of {node}
  - the node reached by answering {label} at {node}
  - held_out: the node that the {label} arrow from {node} points to
node.next_decision:
  - the first decision after {node}
  - the next decision after {node}
  - held_out: the first decision that you meet after {node}
node.repeated:
  - the {label} step right after {node}
  - the {label} step that follows {node}
  - held_out: the {label} step that {node} points to
node.reached:
  - the node you land on
move.next:
  - go forward one arrow
  - follow its arrow to the next node
  - held_out: move on by one node
move.previous:
  - go back one arrow
  - go back to the node before it
  - held_out: step back by one node
move.branch:
  - take its {label} branch to the next node
  - follow its {label} arrow
  - held_out: answer {label} there and move on by one node
move.next_decision:
  - carry on to the next decision
  - follow the arrows to the next decision
  - held_out: keep going until you meet a decision
three_relations:
  - 'Find {first}, then {move}. '
  - 'Start at {first}, and {move}. '
  - held_out: 'Go to {first}, and then {move}. '

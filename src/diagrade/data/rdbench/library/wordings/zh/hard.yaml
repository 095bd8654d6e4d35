# Model-written wordings of the hard tier. In a question that chains relations, a `node.` phrase
# stands for {node}, or begins `three_relations`, which goes on with a `move.`.
presence:
  - 流程图中有名为{node}的节点吗？
  - 这张流程图里有{node}这个节点吗？
  - held_out: '{node}是这张流程图的节点之一吗？'
node_count:
  - 包括开始和结束节点在内，流程图共有多少个节点？备注、图例和外框不算。
  - 不算备注、图例和外框，各类节点一共有多少个？
  - held_out: 数一数由箭头连起来的全部节点，一共有多少个？
kind_count:
  - 流程图中有多少个{nodes}？图例里的不算。
  - 不算备注和图例，一共有几个{nodes}？
  - held_out: 请数一数流程本身包含多少个{nodes}，不要计入图例。
node_kind:
  - 从形状来看，{node}是哪一类节点？
  - '{node}被画成了哪种类型的节点？'
  - held_out: '{node}所用的符号代表什么？'
start:
  - 流程图从哪个节点开始？
  - 开始节点的名称是什么？
  - held_out: 整个流程的起点是哪个节点？
ends:
  - 流程图的结束节点有哪些？
  - 列出流程的所有结束节点。
  - held_out: 这个流程可能在哪些节点结束？
successors:
  - '{node}直接指向哪些节点？'
  - '{node}的下一步可能是哪些节点？'
  - held_out: 从{node}引出的箭头通向哪些节点？
successors.one_of:
  - '{node}直接指向下列哪一项？'
  - '{node}的下一步可能是下列哪一项？'
  - held_out: 从{node}引出的箭头通向以下哪一项？
predecessors:
  - 哪些节点直接指向{node}？
  - '{node}的上一步可能是哪些节点？'
  - held_out: 进入{node}的箭头来自哪些节点？
predecessors.one_of:
  - 下列哪一项直接指向{node}？
  - '{node}的上一步可能是下列哪一项？'
  - held_out: 以下哪一项有箭头连到{node}？
direction:
  - 是否有箭头从{node}直接指向{other}？
  - '{node}的下一步可以是{other}吗？'
  - held_out: '{node}是否直接通向{other}？'
edge_condition:
  - 从{node}到{other}的箭头上标注的是什么？
  - '{node}的哪个结果直接通向{other}？'
  - held_out: 由{node}连向{other}的箭头旁写着什么？
branch:
  - '{node}的{condition}分支通向哪个节点？'
  - 如果{node}的结果是{condition}，下一步是什么？
  - held_out: 从{node}沿标有{condition}的箭头走，会到哪个节点？
k_steps:
  - '{given}从{node}出发，沿箭头走{k}步会到达哪个节点？'
  - '{given}{node}之后的第{k}个节点是哪个？'
  - held_out: '{given}由{node}顺着箭头前进{k}步后，停在哪个节点？'
valid_transition:
  - 流程能否从{node}直接到{other}，再直接到{third}？
  - '{node}、{other}和{third}能否按此顺序紧接着出现？'
  - held_out: 先{node}，再{other}，然后{third}，中间不经过别的节点，这可能吗？
bounded_count:
  - 从{node}出发，最多沿箭头走{k}步，能到达多少个其他节点？
  - 任选分支，{node}之后{k}步以内有多少个其他节点？
  - held_out: 不算{node}本身，从它出发在{k}步之内能走到几个不同的节点？
path:
  - '{given}从{node}到结束节点的路径是什么（包含首尾）？'
  - '{given}从{node}本身开始，按顺序列出直到流程结束所经过的每个节点。'
  - held_out: '{given}流程从{node}走到终点，依次经过哪些节点（首尾都算）？'
step_count:
  - '{given}从{node}到流程结束，共经过多少个箭头（重复经过的也算）？'
  - '{given}从{node}出发，要沿箭头走多少步才能到达结束节点？'
  - held_out: '{given}由{node}走到终点，一共要沿箭头走几次？'
end_reached:
  - '{given}从{node}出发，会到达哪个结束节点？'
  - '{given}从{node}沿流程图走下去，最终在哪个节点结束？'
  - held_out: '{given}流程由{node}往下走，最后会停在哪里？'
prerequisites:
  - 从开始到{node}的每条路径都必须经过哪些节点？包含开始节点，不含该节点本身。
  - 无论走哪个分支，到达{node}之前一定会经过哪些节点（包含开始节点）？
  - held_out: 第一次到达{node}时，哪些节点必定已经走过（起点也算）？
unreachable:
  - 如果删除{node}，还有哪些节点将无法从开始节点到达？
  - 假设{node}被阻断，还有哪些节点会从开始节点走不到？
  - held_out: 要是没有{node}，剩下的节点中哪些再也无法从起点走到？
descendants:
  - 从{node}出发沿着箭头走，可以到达哪些其他节点？
  - 列出从{node}可直接或间接到达的所有其他节点。
  - held_out: 到了{node}以后，还有可能经过哪些别的节点？
node.next:
  - '{node}的下一个节点'
  - '{node}之后的那个节点'
  - held_out: '{node}所指向的节点'
node.previous:
  - '{node}的上一个节点'
  - '{node}之前的那个节点'
  - held_out: 通向{node}的那个节点
node.branch:
  - '{node}的{label}分支上的第一个节点'
  - '{node}选{label}后到达的节点'
  - held_out: '{node}的{label}箭头所指的节点'
node.next_decision:
  - '{node}之后的第一个判断节点'
  - '{node}之后最先遇到的判断节点'
  - held_out: 从{node}往下走遇到的第一个判断节点
node.repeated:
  - 紧跟在{node}之后的那个{label}
  - '{node}后面的那个{label}'
  - held_out: '{node}所指向的那个{label}'
node.reached:
  - 最后到达的节点
move.next:
  - 沿箭头前进一步
  - 顺着箭头走到下一个节点
  - held_out: 往下走一个节点
move.previous:
  - 逆着箭头后退一步
  - 退回到它的上一个节点
  - held_out: 往回退一个节点
move.branch:
  - 沿它的{label}分支走一步
  - 顺着它的{label}箭头走一步
  - held_out: 在那里选{label}并前进一步
move.next_decision:
  - 继续走到下一个判断节点
  - 顺着箭头走到下一个判断节点
  - held_out: 一直走到遇见判断节点为止
three_relations:
  - 先找到{first}，再{move}。
  - 从{first}出发，{move}。
  - held_out: 先到{first}，然后{move}。

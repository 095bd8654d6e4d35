# Model-written ways to ask about a flowchart. "~" stands for the branches that a question gives.

starts: |
  Where does the process start?
  What is the first step?
  Name the entry point.
  Which box kicks everything off?
  How many start nodes are there?
  Which shape has no arrow leading into it?
  What is written in the node that nothing points to?
  The workflow opens with which step?
  Which node has no predecessors?
  From where does every run of this procedure set out?
  Which node do arrows only leave and never enter?
  Which step comes before all the others?
  Where does execution commence?
  Which box serves as the way in to this procedure?
  Identify the step from which everything else proceeds.
  Which node is the point of departure?
  What comes first in this workflow?
  At which node is the process initiated?
  Which label marks the beginning of the flow?
  Which node does the procedure set out from?
  What is the entry node labelled?
  Which node gets the process under way?
  Where is the flow's origin?
  Which step launches the workflow?
  流程从哪里开始？
  第一步是什么？
  哪个节点是入口？
  没有任何箭头指向的节点是哪个？
  整个过程由哪一步启动？
  哪个框只有出边而没有入边？
  起点上写的是什么？
  这个流程以哪个节点开场？
  执行时最先进入的是哪个框？
  流程的开端标着什么？
  哪一步排在所有步骤之前？
  流程由何处发起？
  最开头的那个节点叫什么？
  执行从哪个节点起步？
  指出流程的起始步骤。
  流程最先执行的节点是什么？
  一切从哪个节点开始？
  工作流发端于哪个节点？
ends: |
  Where does the flow end?
  Which nodes have no outgoing arrows?
  How many end nodes does it have?
  List the possible final outcomes.
  What is the last step?
  At which boxes can the procedure come to a halt?
  Name all the terminal states.
  Which shapes does no arrow leave?
  Which steps lead nowhere?
  Which nodes have nothing after them?
  In what ways can this process finish?
  Which of these is an endpoint, with no successor?
  Where do arrows only enter and never leave?
  At which nodes might a run of this procedure terminate?
  Enumerate the dead ends, i.e. shapes with no way out.
  Which boxes bring the procedure to a close?
  Name each node from which no arrow departs.
  Which nodes wrap up the process?
  Where can the flow go no further?
  What are the exit points of the procedure?
  In which nodes can execution stop?
  Which nodes mark that the process is finished?
  Give every node where the arrows run out.
  Which steps bring the workflow to its finish?
  流程在哪里结束？
  有哪些终点？
  可能的最终结果有哪些？
  哪些节点不再指向任何节点？
  哪些步骤之后没有下一步？
  有几个结束节点？
  走到哪些框流程就停止了？
  哪些节点只有入边没有出边？
  流程可能收尾于哪些节点？
  哪些框是走到头的地方？
  哪些节点标志着流程的终结？
  不再有后续步骤的节点是哪些？
  流程的出口有哪些？
  哪些节点一到达流程便告结束？
  指出流程的全部终止节点。
  执行可能停在哪些节点？
  哪些节点是流程的末端？
  流程有可能以哪些节点作结？
  工作流会止步于哪些节点？
decisions: |
  Count the decisions.
  List all the decision nodes.
  How many diamonds are drawn?
  At how many points does the flow branch?
  Tally the shapes that are decision points.
  Of all the nodes, how many are decisions?
  有几个判断节点？
  列出所有菱形框。
  全部节点中，决策点的数量是多少？
processes: |
  How many process steps are there?
  Count the rectangles.
  List the action boxes.
  Of all the shapes, how many are processing steps?
  Give the total of ordinary operation nodes in the chart.
  有多少个处理步骤？
  矩形框有几个？
  全部节点中，操作节点的数量是多少？
inputs: |
  How many input or output nodes are there?
  Count the parallelograms.
  List the I/O steps.
  Of all the shapes, how many are input/output symbols?
  有几个输入或输出节点？
  全部节点中，平行四边形的数量是多少？
terminals: |
  How many terminators are there?
  Count the start and end nodes.
  Of all the shapes, how many are start or end symbols?
  Tally the ovals in the chart.
  Give the total of start/end nodes.
  起止框有几个？
  全部节点中，开始或结束节点的数量是多少？
  统计图里开始和结束节点的个数。
next: |
  What comes right after X?
  What happens after X?
  What follows X?
  What is the next step after X?
  Which nodes does X point to?
  What is X followed by?
  Where can you go from X in a single move?
  X leads straight to which boxes?
  Name the successors of X.
  Where do the arrows leaving X go?
  Once X is done, what do we do next?
  Which steps are fed directly by X?
  Which shapes receive an arrow from X?
  What does X immediately precede?
  Which nodes have X as their direct predecessor?
  How many arrows go out of X?
  What sits at the tip of each arrow that starts at X?
  To which steps does X hand over control?
  Which boxes are one arrow downstream of X?
  Standing on X, which nodes could be the very next one?
  What can be reached from X by exactly one edge?
  What are the targets of the outgoing edges of X?
  What follows the start?
  What is the step after the beginning?
  Where does the flow go when ~?
  If ~, what is the next step?
  Which node does the ~ lead to?
  At ~. What happens next?
  Suppose ~. What do we do then?
  Take ~. Where does that arrow land?
  ~. Which box is entered immediately afterwards?
  What is the direct result when ~?
  Which step is triggered if ~?
  Given ~, name the node that control passes to.
  The arrow marked ~ ends at which node?
  What should be done first once ~?
  Where do you end up right after ~?
  If ~, what comes directly after X?
  One hop onward from X, what might you find?
  Which boxes sit on the receiving end of an arrow out of X?
  Having finished X, to what can control pass right away?
  Supposing ~, what is done immediately afterwards?
  Where is control handed when ~?
  ~. Name the box on the other end of that branch.
  Name all the immediate successors of X.
  Which nodes lie exactly one arrow past X?
  X has arrows going to what?
  Where might the flow head directly upon leaving X?
  In the event that ~, which step ensues?
  Follow the branch for which ~. What do you hit first?
  ~: what does the chart say to do?
  What follows the start node?
  What comes after the start?
  What are the immediate onward options from X?
  Which nodes are on the far end of X's outgoing arrows?
  If X has just been carried out, what could be up next?
  When ~, the process continues with which node?
  It turns out that ~. Which step is up now?
  Where does the diagram send you on finding that ~?
  In this chart, what is the next step after X?
  What comes after X, except Y?
  What is the step after X?
  Which nodes can directly succeed X?
  Following a single arrow out of X, where can one arrive?
  X is wired directly into which later steps?
  Given that ~, which node is executed straight afterwards?
  To which box does the process branch if ~?
  Say ~. What is the immediate consequence?
  What are the possible next stops after X?
  Which nodes does an arrow from X run into?
  Exiting X, which nodes do you step onto?
  What is the very next box if ~?
  ~. Where does this choice take you?
  Which action is prescribed when ~?
  Which steps does X branch or flow to directly?
  What is one arrow forward of X?
  Which step does the workflow select when ~?
  Assuming ~, what ensues?
  X的下一步是什么？
  X之后是什么？
  X指向哪些节点？
  做完X接下来做什么？
  从X出发的箭头通向哪里？
  从X走一步能到哪些节点？
  紧跟在X后面的有哪些？
  哪些节点以X为直接前驱？
  X的出边连到哪些框？
  哪些步骤被X直接指向？
  X有几个后继？
  开始之后是什么？
  如果~，接下来做什么？
  当~时，流程转到哪里？
  ~分支通向哪个节点？
  在~，紧接着进入哪一步？
  假设~，随后会到达哪个框？
  ~的话，该执行什么？
  离开X后，马上可能来到哪些节点？
  X发出的箭头落在哪些节点上？
  倘若~，流程随即来到哪个节点？
  ~，之后紧跟的环节是什么？
  写出X的全部后继。
  X后面直接连着什么？
  完成X之后可以立即转入哪些步骤？
  在~的情形下，下一环节为何？
  ~时应转往何处？
  X的箭头都射向了谁？
  紧随X而来的步骤有哪些？
  现在~，那么该轮到哪一步？
  ~以后，箭头把流程带到哪里？
  沿X的一条出箭头能到哪些节点？
  哪些节点可以紧接在X之后执行？
  给定~，下一个被执行的节点是？
  要是~，流程会拐向哪个节点？
  出了X，下一站可能是哪里？
  X把流程直接交给哪些节点？
  ~，这个选择把你带到哪个节点？
  按图所示，~就应该做什么？
  X顺箭头紧挨着的节点是哪些？
  ~，工作流接着走向哪里？
  当~，后面紧接哪个框？
previous: |
  What comes right before X?
  What precedes X?
  Which step is before X?
  Which of the steps come before X?
  Which steps lead directly into X?
  Which boxes have an arrow pointing at X?
  Name the predecessors of X.
  What is the previous step of X?
  Where do the arrows entering X come from?
  From which nodes can you get to X in a single move?
  What does X directly follow?
  X comes immediately after which steps?
  X is fed by what?
  What is followed by X?
  How many arrows go into X?
  Which nodes have X as their next step?
  What sits at the tail of each arrow that ends at X?
  You have just arrived at X. Where could you have been one step earlier?
  Which shapes hand control straight to X?
  What are the sources of the incoming edges of X?
  Which boxes are one arrow upstream of X?
  X receives an arrow from which nodes?
  What is the last thing done before X?
  What comes just before the end?
  Which boxes send an arrow to X?
  Stepping back once from X, against the arrows, where might you be?
  What can happen just prior to X?
  Name all the immediate predecessors of X.
  Through which nodes is X directly entered?
  Arrows arrive at X from where?
  Which steps have X right after them?
  Which nodes are on the far end of X's incoming arrows?
  What could have been carried out immediately ahead of X?
  Which boxes flow into X with no stop in between?
  Which of the steps is before the object X, except Y?
  In this chart, which step is before X, other than Y?
  What leads to X?
  Which step comes before X?
  Which nodes can directly precede X?
  From where does a single arrow bring one to X?
  Which earlier steps are wired directly into X?
  What immediately precedes X?
  Which node precedes X?
  What are the possible last stops before X?
  Which nodes have an arrow running into X?
  Which steps is X the immediate continuation of?
  Which steps branch or flow directly to X?
  What is one arrow back from X?
  X的上一步是什么？
  X之前是哪一步？
  哪些节点有箭头指向X？
  进入X的箭头来自哪里？
  从哪些节点走一步就能到X？
  X紧跟在哪些步骤之后？
  哪些框的下一步是X？
  X的直接前驱有哪些？
  X由哪些节点直接引出？
  X的入边从哪些节点发出？
  紧挨在X前面的是什么？
  结束之前的一步是什么？
  哪些节点的箭头落在X上？
  逆着箭头从X退一步，可能是哪些节点？
  写出X的全部前驱。
  X前面直接连着什么？
  可以由哪些步骤立即转入X？
  X的箭头都是从谁那里来的？
  刚好排在X前一位的步骤有哪些？
  沿一条箭头就能到X的节点有哪些？
  哪些节点可以紧接在X之前执行？
  进X之前，上一站可能是哪里？
  哪些节点把流程直接交给X？
  X逆箭头紧挨着的节点是哪些？
neighbours: |
  Which nodes are connected to X?
  What is adjacent to X?
  List the neighbours of X, in either direction.
  哪些节点与X相连？
  X的相邻节点有哪些？
branches: |
  What are the possible answers to X?
  Which conditions leave X?
  What labels are on the arrows out of X?
  Which options does the decision X have?
  X有哪些可能的答案？
  X的出边上标着什么条件？
downstream: |
  Which nodes can be reached from X?
  List everything downstream of X.
  What are all the steps after X?
  How many steps come after X?
  Where can the flow eventually get to from X?
  Once at X, which other boxes might still be visited later?
  What does X lead to, directly or indirectly?
  Name every step that could happen at some point after X.
  To which other nodes is there a path from X?
  Starting at X and taking any branches you like, what can you get to?
  What still lies ahead of you at X, however far?
  Which of these is reachable from X?
  Follow the arrows out of X as far as they go. Which shapes do you meet?
  Which nodes are descendants of X?
  Leaving X itself aside, which steps remain accessible from it?
  Whichever way the decisions go, which nodes may come up sooner or later after X?
  Which nodes lie on some route that begins at X?
  Which other boxes lie somewhere down the line from X?
  Enumerate whatever the process could go on to after X, near or far.
  From X, which other nodes are attainable by some chain of arrows?
  What else might be executed once X has been, sooner or later?
  Give the set of all other nodes to which X has a directed path.
  Which boxes are in X's future, on at least one route?
  Which other nodes does X open the way to, in one step or many?
  Considering all branches, what is the full downstream territory of X?
  A run is now at X. Which other nodes has it any chance of visiting?
  Which other nodes could a run visit after X?
  To which other nodes does some route run from X?
  What can X lead to in the end, over any number of steps?
  Which other steps are possible later on, once X has been passed?
  At which other nodes can execution arrive at any time after X?
  Which other nodes are connected to X by a forward chain of arrows, of whatever length?
  What is the set of other nodes that can follow X, immediately or not?
  Find all other nodes that some walk from X arrives at.
  After X, what is still on the cards, however many steps later?
  Which other nodes does X feed, whether at once or through others?
  Which other steps could the workflow perform at some time after X?
  List what else X connects onward to, through any number of arrows.
  Where might one wander from X by obeying the arrows?
  从X出发能到达哪些节点？
  X的下游有哪些步骤？
  X之后的所有步骤是什么？
  X直接或间接通向哪些节点？
  到了X以后，还有可能走到哪些框？
  不限步数，顺着箭头从X可以去往哪里？
  哪些节点存在一条来自X的通路？
  除X本身外，由它可达的节点有哪些？
  经过X后迟早可能遇到的环节有哪些？
  从X往后，无论多远，流程有机会去到哪些其他节点？
  哪些别的节点处在X的后续流程中？
  X能通过一条或多条箭头连到哪些其他节点？
  走过X之后，哪些节点仍有可能被访问？
  以X为源头，顺流而下可及的其他节点有哪些？
  流程眼下在X，往后还可能出现哪些别的节点？
  X之后，还有哪些其他节点是可能走到的？
  X之后的任意时刻，执行可能抵达哪些其他节点？
  顺着箭头一直走，从X可以遍历到哪些别的节点？
  求从X起顺箭头可以走到的全部其他节点。
  X以后，不管隔多少步，还可能轮到哪些节点？
  在X之后的某个时候，工作流可能执行哪些其他步骤？
  照着箭头从X随便走，能走到哪些别的节点？
upstream: |
  Which nodes can reach X?
  List everything upstream of X.
  What are all the steps before X?
  How many steps come before X?
  From which boxes can you eventually get to X?
  What leads to X, directly or indirectly?
  Which nodes are upstream of X?
  哪些节点能到达X？
  X的上游有哪些节点？
  X之前的所有步骤是什么？
prerequisites: |
  Which nodes must always be visited before X?
  What are the prerequisites of X?
  Which steps lie on every path from the start to X?
  What can't be skipped on the way to X?
  To get to X, what do you have to go through?
  Which nodes dominate X?
  No matter how the decisions go, what has been done by the time X is reached?
  Which boxes do all routes to X have in common?
  X can only be reached after passing which steps?
  Which stages are unavoidable for anyone heading for X, the first one included?
  Name the mandatory stops ahead of X.
  What is required before X can happen?
  If the process is at X, which other nodes has it certainly passed?
  Without which steps is it impossible to arrive at X?
  Which nodes are there no way around between the beginning and X?
  Every run that gets to X passes through which other shapes?
  Which of these is guaranteed to come earlier than X?
  Which nodes appear in each possible route to X?
  Which nodes are on every path from X to Y?
  Going from X to Y, what must you pass?
  Which other boxes are impossible to circumvent en route to X, counting the entry node?
  Name the checkpoints that every journey from the outset to X shares, X aside.
  Arriving at X implies having been through which nodes?
  Which other nodes does one invariably encounter before getting to X, start included?
  X is never reached unless which steps have been done?
  What do all the ways of getting from the start to X pass through?
  What must be done before X?
  Which nodes does each path pass before it reaches X? Count the start, but leave out the node itself.
  Which nodes are sure to precede X in any run, the initial node among them?
  There is no reaching X while steering clear of which other nodes?
  Which steps are compulsory stopovers between the start (inclusive) and X (exclusive)?
  Which other nodes are common to every execution that arrives at X, up to that point?
  Execution cannot arrive at X without first visiting which nodes (start included)?
  Through which other nodes is the flow obliged to travel to arrive at X?
  Which other nodes can no run leave out if it is to get to X?
  What has invariably happened already when X comes up, the start included?
  Find the nodes, other than X, that every start-to-X route contains.
  Which other steps does the workflow perform before X in all cases, the first included?
  Whatever route is chosen, X is preceded by which nodes?
  Which nodes stand between the start and X on all routes, the start itself too?
  到达X之前必须经过哪些节点？
  X的前置步骤有哪些？
  通往X的必经节点是什么？
  不管怎么走，到X之前都会遇到哪些框？
  从起点到X的每条路径都包含哪些节点？
  要走到X，哪些环节绕不开？
  所有通向X的路线共有的节点是哪些？
  流程走到X时，哪些步骤肯定已经执行过？
  不经过哪些节点就到不了X？
  只有先完成哪些步骤才能进行X？
  从X到Y必须经过哪些节点？
  抵达X就意味着一定走过了哪些节点（含起点）？
  哪些其他节点是去往X途中躲不掉的？
  无论各判断结果如何，X之前总会出现哪些节点？
  想进入X，先得走过哪些节点（起点算在内）？
  任何一次到达X的执行，都少不了哪些在先的节点？
  哪些节点是X的必要前提（含开始节点）？
  执行若要抵达X，有哪些节点是非走不可的（包括起点）？
  哪些其他节点出现在从起点到X的全部走法中？
  求所有从开始到X的路线的公共节点（X除外）。
  轮到X时，哪些节点必定已经出现过？
  在任何情况下，工作流在X之前都会执行哪些步骤？
  走哪条路去X都要路过的节点有哪些？
cut_off: |
  If X is removed, which nodes become unreachable?
  Remove X. What is cut off?
  Without X, which steps could never happen?
  Suppose X breaks down. Which other boxes can't be reached from the start any more?
  Which nodes can only be reached through X?
  What would be stranded if we took X out of the chart?
  Deleting X leaves which shapes with no path from the beginning?
  Imagine nobody may enter X. Where can the process no longer get?
  Which steps depend entirely on X to be reached?
  With X out of the picture, what else drops out of the flow?
  For which other nodes does every route from the start pass through X?
  Were X to be skipped over and its arrows lost, which steps would never be visited?
  Take X away. Which remaining nodes lose their connection to the start?
  Which nodes does X dominate?
  What can no longer be reached if ~?
  Remove the arrow from X to Y. What is cut off?
  Which nodes can't be reached from X?
  If Y is removed, what can't be reached from X?
  Which nodes are unreachable from the start?
  Were X to be erased, which remaining boxes would be severed from the entry point?
  Block X off. To which other nodes can the flow then never get?
  Which other steps become dead code once X is taken out?
  Suppose X is shut down. Which other steps can't take place any longer?
  For which other nodes is X the sole gateway from the start?
  After striking X from the chart, what else has no route from the start?
  If X ceased to exist, which of the surviving nodes could the start no longer lead to?
  Which other nodes hinge on X, in that the flow can't get to them otherwise?
  X is closed for repairs. What else becomes impossible to visit?
  Which other nodes could never be visited if X were not there?
  Which other nodes have X as a prerequisite?
  Which other steps require passing through X first?
  Take X out of service. Which other nodes will execution never arrive at?
  Which other nodes lose every route from the start when X is dropped?
  If the flow were forbidden to pass X, which other nodes would it be unable to visit?
  Pretend X is missing. Which other nodes have no way of being reached?
  Which other nodes are only accessible by going through X?
  Losing X would make which other nodes useless, since no route from the start would reach them?
  Which other steps could the workflow never perform if X were deleted?
  X is knocked out. List what else the start is now cut off from.
  Which other nodes would no route from the start reach, were X absent?
  去掉X后，哪些节点就到不了了？
  假如X失效，哪些步骤再也无法执行？
  没有X的话，从起点走不到哪些框？
  哪些节点只能经由X到达？
  把X从图中拿掉，还有哪些节点会与起点断开？
  若X不能通行，哪些环节永远不会被访问？
  哪些节点必须经过X才能到达？
  如果~，哪些节点不可达？
  从X无法到达哪些节点？
  一旦X被封死，从起点出发再也去不了哪些别的节点？
  抽掉X，哪些其余环节会随之与开头失联？
  若X不复存在，还有哪些节点从起点无路可通？
  禁止经过X时，哪些其他节点访问不到？
  X一旦被跳过且不可进入，流程就永远轮不到哪些其他节点？
  哪些其他节点离了X就无从抵达？
  哪些其他节点以X为必经之路？
  停用X之后，执行再也抵达不了哪些其他节点？
  如果流程不许通过X，哪些别的节点就没法走到？
  假装X不在图中，哪些其他节点就没有办法到达了？
  少了X，流程会连带着走不到哪些节点？
  假如删去X，工作流永远执行不到哪些其他步骤？
  X被拆掉了，起点与哪些别的节点不再连通？
still_reached: |
  If X is removed, which nodes can still be reached?
  What remains reachable from the start without X?
  删除X后，仍然可以到达哪些节点？
steps_on: |
  Which node is two steps after X?
  Start at X. If ~, where are you after 5 steps?
  What is the third step after X?
  Advance 3 hops from X, with ~. Where do you land?
  ~. A token on X moves forward 2 times. Which box is it on?
  Given ~, what lies precisely 4 arrows beyond X?
  Make 3 moves from X. Where do you stop?
  Count 2 edges onward from X and name the node you arrive at.
  Where does a walk of 3 transitions that begins at X end, assuming ~?
  Which nodes can be reached from X in exactly 2 steps?
  With X as step 0, what is step 3?
  If ~, where are you 2 steps later?
  Which node is 3 steps from the start?
  Put a marker on X and advance it along 2 arrows, where ~. On which node does it rest?
  Assume ~. What is the position 3 transitions downstream of X?
  Beginning with X, make 2 hops; ~. Name your location.
  Where ~, which node is 2 moves ahead of X?
  You stand at X and cross 3 arrows, one after another. Provided ~, where do you now stand?
  Taking it that ~, name the node visited 2 steps later than X.
  Provided ~, where has the process got to 2 transitions after leaving X?
  From X, trace the arrows 3 times over, with ~. What is under your finger?
  Which box is the endpoint of the 2-arrow walk out of X when ~?
  Given that ~, which node do 2 successive moves from X bring you to?
  The process is at X. Where will it be 3 steps from now, if ~?
  Say ~. Skip ahead 2 arrows from X: which node is that?
  If ~, what node lies 2 arrows along from X?
  Depart from X and stop after the first 3 arrows, where ~. Which node is this?
  Knowing that ~, determine the node at distance 2 from X along the flow.
  Assuming ~, what is 2 arrows forward of X?
  The workflow leaves X and performs 3 transitions, with ~. Where is it then?
  X之后第二步是什么？
  从X往前走3步会到哪里？
  假设~，自X起前进两次后位于哪个框？
  已知~。以X为起点经过4条连线，落在哪个节点？
  X下游正好隔2个箭头的节点是什么？
  若~，再走两步到哪里？
  已知~。把棋子放在X上并推进3次，它位于何处？
  设~，X往后数第2个节点是什么？
  在~的前提下，X之后再过3步是哪个节点？
  自X连续跨过2个箭头（~），此时身处哪里？
  条件：~。问：从X数起，第3条箭头指向哪个节点？
  离开X并完成2次转移后到了哪里？其中~。
  给定~，流程现处X，3步之后在哪？
  要是~，从X连走2条箭头后抵达的节点是？
  知道~，求沿流程距X恰为3步的节点。
  从X动身，数满2个箭头就停，~，停在了哪？
  当~，X再往后2个箭头处是什么？
  工作流离开X后转移了3次，~，它到了哪个节点？
steps_back: |
  What is two steps before X?
  Go back 3 arrows from X. Where are you?
  Which node reaches X in exactly 2 moves?
  X之前两步是什么？
  从X倒退2步是哪个节点？
within: |
  How many nodes can be reached from X within 2 steps?
  Which boxes are at most 3 arrows downstream of X?
  With no more than 2 moves from X, how many other shapes can you get to?
  Count the distinct steps that lie 3 hops or fewer after X, leaving X out.
  You may follow up to 2 edges from X, by any branch. How many places could you visit?
  How many nodes other than X are between 1 and 3 transitions ahead of it?
  What is within one step of X?
  Tally whatever X leads to in one or two moves.
  If you explore 3 arrows deep from X, how many different nodes do you see?
  With a budget of 2 hops from X, how many distinct other boxes are in range?
  Count the nodes whose distance from X along the arrows is 3 or less, X excluded.
  How large is the set of other nodes that lie no further than 2 moves beyond X?
  How many nodes besides X could be visited during the first 2 moves out of X?
  Spreading out from X along the arrows for up to 3 rounds, how many new nodes get touched?
  How many other nodes are no more than 2 transitions away from X, going with the arrows?
  How many other nodes lie inside a 2-step horizon from X?
  Taking between one and 3 arrows from X, at how many distinct other nodes could you stop?
  Count the other nodes that X can get to using 2 arrows or fewer.
  How many other steps might come up among the next 3 after X?
  How many other steps are 2 arrows forward of X, or nearer?
  In the course of at most 3 transitions out of X, how many other nodes might be entered?
  从X出发两步之内能到几个节点？
  X下游不超过3个箭头的范围里有哪些节点？
  最多走2步，X可以通向多少个别的框？
  自X起走1到3步，沿任意分支，统计可能到达的节点数。
  以X为起点、步数上限为3，能覆盖多少个其他节点？
  顺着箭头距X至多2步的节点（X除外）共几个？
  从X起的前2步里，可能踏足的其他节点有多少？
  X的3步邻域（只顺箭头，不含X）有多大？
  给你至多2次移动的机会，从X能去多少个不同的地方（X不算）？
  在X下游3步范围内的节点，数量是多少？
  从X走一到2步，可能停在多少个不同的其他节点上？
  X在3跳之内可触达的别的节点有几个？
  X之后接下来的2步中，有可能出现多少个不同的其他节点？
  用不多于3条箭头，X能连到的其他节点有几个？
  离开X后至多转移2次，可能进入的其他节点有几个？
  X往后3个箭头及更近处共有几个别的节点？
within_back: |
  How many nodes can reach X within 2 steps?
  Which boxes are at most 3 arrows before X?
  哪些节点能在两步以内到达X？
path: |
  What is the shortest path from X to Y?
  Give the route from X to Y.
  How do I get from X to Y?
  List the steps from X to Y in order.
  Which nodes lie between X and Y?
  Give the route from X to Y via Z.
  Trace the flow when ~.
  Take ~. What path is followed?
  Trace the path to X if ~.
  What is the quickest way to X?
  Walk me through the process from X, given ~.
  ~. Write out the whole sequence of boxes from X to the end, repeats included.
  Simulate a run that begins at X with ~, and record every stop in turn.
  Assuming ~, which steps are carried out, from X to the finish?
  What itinerary does a token released at X follow until it halts?
  Show the execution trace from X.
  What is the shortest route from the start to the end?
  Play the procedure through from X, where ~. Write down each box as you come to it.
  ~. Reconstruct the complete journey from X to termination, revisits and both endpoints included.
  With ~, what is the full succession of nodes from X onward?
  Log every node entered from X until the procedure is done, taking it that ~.
  Give a path from X to Y.
  Provided ~, narrate the flow node by node, from X through to its conclusion.
  What trail does the process leave from X to the end if ~?
  Given that ~, enumerate in sequence the nodes executed from X up to and including the final one.
  Say ~. Which route does execution take from X until it stops?
  If ~, what is the full path?
  If ~, what does a complete run from X look like? Give its nodes in order.
  Knowing that ~, chart the course from X to the finish, naming a node again whenever it recurs.
  What are the steps from X to Y?
  Assuming ~, recount the workflow's progress from X to its finish, step after step.
  With ~, which nodes light up, one by one, between X and the end inclusive?
  从X到Y的最短路径是什么？
  怎样从X走到Y？
  当~时，流程的完整路径是什么？
  假设~，请依次写出自X起走过的全部步骤。
  ~。模拟从X到终点的执行过程，逐一记下各个环节。
  从X到结束的路线是怎样的？
  到X的最短路线是什么？
  设~。请还原从X到流程终止的整条行进轨迹，首尾都要写。
  ~。由X起步，流程先后走过哪些节点？
  在~的前提下，请把从X到结束的节点按先后排出来。
  ~。流程自X起是怎么一步步走完的？
  条件：~。问：从X直到终点的节点序列是什么？
  请按访问顺序报出从X起的各节点，重复的也要写，其中~。
  给定~，请顺次列举从X到最终节点所执行的节点。
  要是~，从X到停止，执行走的是哪条路线？
  ~时走的是什么路径？
  知道~，求从X到终点的完整走法。
  ~，一次从X开始的完整运行会按什么顺序经过各节点？
  当~，请逐个复述工作流从X到收尾走过的节点。
  ~，从X到终点依次点亮的节点有哪些？
length: |
  How many arrows are on the shortest path from X to Y?
  How many nodes are on the shortest path from X to Y?
  How many steps does it take from X to Y if ~?
  How far is Y from X?
  How many nodes lie between X and Y?
  What is the distance from X to Y?
  What is the minimum number of steps to finish?
  How many steps are needed to reach X?
  If ~, how many moves are made before the process stops?
  ~. How long is the run from X to its end, in edges?
  Count the transitions made between X and termination, given ~.
  With ~, how many hops does it take to get from X to an end node?
  Run the procedure from X with ~. What is the total of arrows traversed, counting repeats?
  Each arrow costs 1. What does the trip from X to the finish cost when ~?
  An arrow used twice counts twice. How many arrows are used from X to the end if ~?
  How many decisions are passed from X to the end?
  ~. How many hops elapse between X and the moment the process halts?
  Give the length, in connectors crossed, of the run launched at X when ~.
  With ~, after how many moves from X is the procedure done?
  Taking it that ~, tot up the edges used in getting from X to the end, each use counted.
  Provided ~, how many transitions fire between X and the conclusion?
  If each arrow takes one second, how many seconds pass from X to the end when ~?
  Given that ~, how many edges make up the route from X to the final node?
  Say ~. Execution starts at X; after how many transitions does it stop?
  If ~, how many arrows long is a complete run from X?
  Knowing that ~, determine the number of moves from X to the finish.
  What is the fewest steps from X to Y?
  Assuming ~, how many arrows does the workflow consume from X to its finish?
  With ~, what is the hop count of the run starting at X?
  从X到Y最少需要几步？
  X与Y之间最短路径的长度是多少？
  若~，从X到终点要经过多少条连线？
  ~。自X起到流程停止，共发生几次跳转？
  假设~，从X走完全程的步数是多少，重复走两次算两次？
  到达X至少要走几步？
  设~。由X起步直至终止，共跨过多少条连线？
  ~，那么从X到收尾的这趟行程有多长（以箭头计）？
  在~的前提下，从X到结束总共移动多少步？
  ~。走完自X起的流程需要几跳？
  条件：~。问：从X直到终点的路径含几条边？
  从X起到停下为止，箭头被走过的总次数是多少？其中~。
  给定~，从X到最终节点的路线由多少条边构成？
  要是~，执行从X开始，转移多少次后停止？
  知道~，求从X到终点所走的箭头数。
  ~，一次从X开始的完整运行有多少步？
  当~，工作流从X到收尾用掉几个箭头？
  ~，从X开始的那次运行的跳数是多少？
end_reached: |
  If ~, which end is reached?
  If ~, where does the process end?
  What is the final outcome when ~?
  ~. Where does a run that begins at X finish?
  Set off from X with ~. At which terminal do you come to rest?
  Given ~, what is the last box visited after starting from X?
  How does the procedure that opens with X turn out, assuming ~?
  With ~, where do you ultimately end up from X?
  Follow the chart from X as far as it goes. Name the node at which it halts.
  ~. What is the eventual destination of a token released at X?
  ~. In which terminal box does a run launched at X wind up?
  What is the fate of a case that enters at X, if ~? Name its final node.
  With ~, which ending awaits a run from X?
  Taking it that ~, go from X until no arrow is left. Where are you?
  From X, which end is reached?
  Given ~, which end node does the flow reach?
  ~. Which of the ends do you get to?
  Provided ~, with which node does the flow from X conclude?
  What is the upshot of running the process from X if ~?
  Given that ~, at which node does execution from X come to an end?
  Say ~. Which terminal state results from starting at X?
  If ~, how does a complete run from X finish?
  Knowing that ~, determine the end node that X leads to.
  Assuming ~, at which finish does the workflow arrive from X?
  With ~, what is the last node to light up in the run starting at X?
  如果~，最终结果是什么？
  当~时，流程在哪里结束？
  假设~，从X出发最后会停在哪个终点？
  ~。自X起一直走到底，结局是什么？
  由X开始的流程以哪个节点告终？
  设~。由X起步，流程的归宿是哪个节点？
  ~，那么从X走起会以什么收场？
  在~的前提下，从X开始的流程会落到哪个结局？
  ~。自X起走到无路可走时，位于哪个节点？
  条件：~。问：从X出发的流程终止于何处？
  从X起一路执行，最末一个节点是什么？其中~。
  给定~，从X开始的执行会终结在哪个节点？
  要是~，自X出发将得到哪个终态？
  知道~，求X最终通向的结束节点。
  ~，一次从X开始的完整运行以什么结束？
  当~，工作流从X走向哪一个收尾节点？
  ~，从X开始的那次运行最后点亮哪个节点？
ends_reachable: |
  Which ends can be reached from X?
  What outcomes are possible after X?
  How many end nodes can X lead to?
  If ~, which endings are still possible?
  从X可能到达哪些终点？
label: |
  What is the label on the arrow from X to Y?
  Under which condition is Y reached from X?
  What is written on the line joining X and Y?
  Which answer to X leads to Y?
  When does X go to Y?
  What must X evaluate to for Y to come next?
  X hands over to Y on which outcome?
  Read the text beside the connector that leaves X for Y.
  Which branch of X takes you straight to Y?
  To move from X to Y, what has to be the case?
  How is the edge X -> Y annotated?
  Which outcome of X sends the flow to Y?
  What text accompanies the connector running from X into Y?
  X follows Y on what verdict?
  For the process to move from X to Y, how must X be answered?
  Which label decorates the edge that links X with Y?
  What result at X routes the process to Y?
  The arrow from X to Y bears which words?
  On what answer does X branch to Y?
  What condition is attached to the transition from X to Y?
  What has to be answered at X to get to Y next?
  Which caption sits on the X-to-Y arrow?
  Which reply at X selects Y?
  从X到Y的箭头上写着什么？
  X取什么结果时进入Y？
  X的哪个分支通向Y？
  要由X走到Y，需要满足什么条件？
  连接X与Y的线标注了什么？
  X在何种情况下接着执行Y？
  X判定为什么时，流程去往Y？
  由X引向Y的那条线旁边是什么字？
  要让X的下一步是Y，X应当得到什么回答？
  X通往Y的分支叫什么？
  X得出何种结论，才会轮到Y？
  X与Y之间那条箭头的标签是什么？
  X到Y这条转移上附带的条件是什么？
  X给出哪个答案会直接到Y？
  在X处怎么回答才能直接去Y？
  X指向Y的连线带着什么说明？
  X要选哪个分支才进到Y？
direction: |
  Which way does the arrow between X and Y point?
  What is the direction of the edge joining X and Y?
  Of X and Y, which points to the other?
  X和Y之间的箭头是什么方向？
valid_route: |
  Which is a valid transition?
  Which of these sequences is possible?
  Which of these edges exists in the diagram?
  Which of these moves is not allowed?
  下列哪个顺序是有效的？
  以下哪条连线存在？
is_next: |
  Can the flow go directly from X to Y?
  Is there an edge from X to Y?
  Does X point to Y?
  Does X lead to Y?
  Is X immediately followed by Y?
  Does X come right before Y?
  Is X a direct predecessor of Y?
  After X, can Y be the very next step?
  Does the arrow between them run from X to Y?
  Is X -> Y a valid transition?
  X and Y are joined by an arrow. Is X at its tail?
  X and Y are connected. Does the arrow point at Y?
  Does a connector start at X and end at Y?
  Can control pass from X to Y in a single move?
  Does X feed straight into Y, rather than the other way round?
  Is the link directed out of X and into Y?
  Does X have an outgoing arrow to Y?
  If ~, can the next step be X?
  Is it the case that X sends an arrow to Y?
  Looking at the link joining X and Y, does it run toward Y?
  Is the connection between X and Y oriented from X to Y?
  Does the flow move from X into Y without any node in between?
  Does the arrow linking X and Y originate at X?
  Is X the source and Y the target of an arrow?
  Does an arrow go out of X and into Y?
  Is the edge between X and Y an outgoing edge of X?
  Is there a one-arrow move taking X to Y?
  Does the arrowhead between X and Y touch Y?
  Does the workflow step directly from X on to Y?
  X是否直接指向Y？
  从X能一步走到Y吗？
  X的下一步是Y吗？
  X之后紧接着就是Y吗？
  X是Y的直接前驱吗？
  箭头的方向是由X到Y吗？
  是否有一条以X为起点、以Y为终点的连线？
  X紧挨在Y之前吗？
  如果~，下一步是X吗？
  X与Y之间的连线是朝着Y的吗？
  X到Y有直达的箭头吗？
  连接X与Y的箭头，尾部在X这一端吗？
  箭头是不是从X画向Y的？
  做完X可以马上做Y吗？
  X的出箭头中有指向Y的吗？
  X与Y之间的箭头是否以Y为终点？
  流程会从X直接流到Y吗？
  X是不是直接连向Y？
is_previous: |
  Can X come immediately after Y?
  Does X directly follow Y?
  Is X a successor of Y?
  Is X the next step after Y?
  Does X receive an arrow from Y?
  Is X fed directly by Y?
  Is X immediately preceded by Y?
  Is there an arrow into X from Y?
  Can X be reached from Y in one move?
  Does X have an incoming edge that starts at Y?
  Is X at the tip of an arrow leaving Y?
  X and Y are connected. Does the arrow point at X?
  Does X sit at the head of an arrow whose tail is Y?
  Is X entered directly from Y?
  Is X one of the places Y sends you next?
  Can X be executed straight after Y?
  Does X come straight out of Y?
  Does X get an arrow from Y?
  X是Y的下一步吗？
  X是否紧跟在Y之后？
  X的上一步是Y吗？
  X是否被Y直接指向？
  X有来自Y的箭头吗？
  X是Y的直接后继吗？
  X是否直接承接Y？
  X能紧接在Y之后执行吗？
is_upstream: |
  Is there a path from X to Y?
  Can you eventually get from X to Y?
  Can X reach Y?
  Does X come before Y at some point?
  Does X lead to Y, directly or indirectly?
  Starting at X, is Y reachable?
  Can you get from X to Y within 3 steps?
  从X能到达Y吗？
  是否存在从X到Y的路径？
  X在Y的上游吗？
is_downstream: |
  Can X be reached from Y?
  Is X downstream of Y?
  Can X happen some time after Y?
  Is X unreachable from Y?
  If Z is removed, can X be reached from Y?
  Is X still reachable if Y is removed?
  Can X be reached when ~?
  Is X reachable from the start?
  X在Y的下游吗？
  X可以从Y到达吗？
  删除Y后还能到达X吗？
is_prerequisite: |
  Must X be done before Y?
  Is X a prerequisite of Y?
  Is X on every path to Y?
  Do you always have to pass X to get to Y?
  X是Y的必经节点吗？
  是否必须先经过X才能到Y？
is_dependent: |
  Does X require Y first?
  To reach X, must you pass Y?
  Does every path to X go through Y?
  到达X之前必须经过Y吗？

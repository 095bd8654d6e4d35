# Model-written ways to ask about any diagram, under the meaning that they share. X, Y and Z stand
# for labels. A meaning that starts with "is_" wants a yes or a no. "other" is for the model.

nodes: |
  How many nodes are there?
  Count the boxes.
  List all the nodes.
  What is the total number of elements in this picture?
  Tally every labelled shape, whatever its kind.
  How many steps does the flowchart have?
  Counting everything from the start to the ends, how many shapes are drawn?
  How big is this graph, in vertices?
  Give the node count of the whole tree, root and leaves included.
  If you add up the root and everything below it, how many items do you get?
  Of all types together, terminals and decisions too, how many symbols appear?
  How many pieces of text are there, the head of the fish, categories and causes included?
  The diagram consists of how many entries in all?
  How many boxes would I need to redraw this, with its start and end?
  Across all levels, the top one too, how many entries are shown?
  Ignoring the arrows and their labels, count the shapes.
  Counting each labelled item once, what total do you get for the entire figure?
  What is the size of the diagram in terms of its nodes?
  All told, the chart is built from how many nodes?
  State the overall node total.
  If each node were numbered from 1, what would the highest number be?
  How many separate labelled elements make up the figure, all kinds considered?
  What do the nodes of this diagram add up to?
  Count all labelled shapes, leaving none out.
  Taken together, how many boxes and other shapes hold text?
  How numerous are the nodes?
  How many nodes has the author drawn, all types combined?
  一共有多少个节点？
  数一数图里的方框。
  列出全部节点。
  这幅图由几个元素组成？
  节点总数是多少，起点终点也算？
  连同根和叶子，整棵树有几项？
  不分类型，统计所有图形的数量。
  鱼头、大骨和各级原因加起来总计多少项？
  顶层也计入的话，各层条目合计几个？
  整幅图总计画了多少个节点？
  若把每个节点数一遍，会得到什么数字？
  这张图的节点合起来是多少个？
  请报出节点的总量。
  起止框也计入，全部图形合起来有几个？
  各层的标签都数上，总共多少个节点？
  图里带文字的元素总共有多少？
  这幅图的规模是多少个节点？
  一个不漏地数，图中节点共几个？
  全图的节点数是？
  图中大大小小的节点共有多少？
  节点一共画了几个？
  每一层的条目全都计入，合起来有几个节点？
  作者总共画了多少个节点？
edges: |
  How many arrows does the flowchart have?
  Count the edges.
  What is the total number of links in the diagram?
  How many connecting lines are drawn between the nodes?
  图中有多少条连线？
  箭头总数是多少？
  这棵树有几条边？
kind: |
  What kind of node is X?
  What type is X?
  What shape is X?
  Which symbol is used for X?
  How would you classify X?
  What role does X play in the diagram?
  Judging by its outline, X is what sort of element?
  Is X a decision, a process or a terminal?
  X is drawn as which flowchart symbol?
  Which description fits X best?
  What does the shape around X signify?
  Given where it sits in the tree, what is X?
  Which term describes the position of X in the structure?
  Is X the root, an inner node or a leaf?
  Into which class of node does X fall?
  X is an example of what?
  What sort of element does the diagram make X?
  Categorise the node X.
  Which of the listed kinds best characterises X?
  In this diagram, X serves as what?
  As what is X represented?
  Which node type applies to X?
  What category of element is X?
  How is X best described, as a node?
  X is a node of which variety?
  X是什么类型的节点？
  X用的是哪种图形？
  X的形状表示什么？
  按所处位置，X应归为哪类？
  X在图中扮演什么角色？
  哪个说法最能描述X？
  X算是根、中间节点还是叶子？
  X该被称作什么节点？
  怎样给X分类？
  X的节点类别是？
  就图中的画法而言，X属于什么？
  X在图里充当什么？
  下面哪种叫法适用于X？
  X被画成了哪类节点？
  X的节点性质是什么？
  X算哪一种节点？
  从图上看，X的类型是？
  X是何类节点？
is_present: |
  Is there a step called X?
  Does the chart contain X?
  Does X appear anywhere?
  Can you find X among the boxes?
  Is X one of the nodes?
  Is X in the picture?
  Would a reader come across the text X here?
  Has X been included as an item?
  True or false: some shape reads X.
  Is X part of this process?
  Does any element carry the label X?
  Is X mentioned at any level of the tree?
  Look for X. Is it shown?
  Do we have X in this flow?
  Is X listed in the fishbone?
  Scan the picture: is X written in any of its shapes?
  Would you say X features in this drawing?
  Is X among the labels used?
  Does the illustration make any mention of X?
  Is any shape inscribed X?
  Someone is searching this diagram for X. Will they find it?
  Does X label one of the elements here?
  Is it correct that the figure has an item reading X?
  Can the wording X be spotted on any node?
  Does this picture include a shape that says X?
  Has the author drawn a node for X?
  图里有X吗？
  是否存在名为X的节点？
  能找到X这一项吗？
  X在不在图上？
  有没有哪个框写着X？
  X是图中的节点之一，对吗？
  流程里提到X了吗？
  图上能看见标着X的方框吗？
  请判断：X是这幅图的组成部分。
  X有没有被画进来？
  图中各节点里是否含有X？
  图中是否写到了X？
  X算不算图里的一个框？
  这幅图的节点中有叫X的吗？
  X这几个字是否标在某个节点上？
  X是否见于图中？
  有一个节点写的是X，对吗？
  作者画了X这个节点没有？
is_kind: |
  Is X a decision?
  Is X drawn as a diamond?
  Is X the start node?
  Is X one of the ends?
  Does the process end at X?
  Does the flow begin with X?
  Is X an input or output?
  Is X a process step?
  Is X a leaf?
  Is X the root of the tree?
  Is X a main bone?
  Is X an inner node?
  X是判断节点吗？
  X是不是起点？
  流程是否在X结束？
  X是叶子节点吗？
  X是根节点吗？
is_run: |
  Is X -> Y -> Z a valid sequence?
  Can you go from X straight to Y and then straight to Z?
  Do X, Y and Z follow one another?
  Does X lead directly to Y, and Y directly to Z?
  Could X, Y, Z be three consecutive steps?
  Is X immediately followed by Y, and that by Z?
  Are there arrows from X to Y and from Y to Z?
  Someone claims to have visited X, then Y, then Z with nothing in between. Is that possible?
  Without skipping a node, can the flow run X, Y, Z?
  After X, can Y come next, and Z right after that?
  Does the diagram allow the moves X to Y to Z?
  Can one get from X through Y to Z in just two hops?
  Could a run visit X, Y and Z back to back?
  Is it legal to proceed from X to Y and on to Z without any intermediate stop?
  Is the order X, Y, Z consistent with the arrows, step for step?
  Would X then Y then Z be an unbroken stretch of some run?
  Might X, Y and Z occur as three adjacent steps, in that order?
  Is there an arrow joining X to Y as well as one joining Y to Z?
  A log shows X, Y, Z in succession. Could it be genuine?
  Can execution pass through X, Y and Z in immediate succession?
  Does the route X, Y, Z follow the arrows without jumping over anything?
  Is X, Y, Z a walk in this flowchart?
  Can the three steps X, Y and Z be performed one directly after the other?
  Starting on X, can two arrows take you first to Y and then to Z?
  Can the workflow step from X to Y to Z, skipping nothing?
  X、Y、Z能依次紧接着发生吗？
  X -> Y -> Z这样走得通吗？
  能否从X直接到Y，再直接到Z？
  X是否指向Y，而Y又指向Z？
  X之后紧接Y，Y之后紧接Z，对吗？
  中间不经过别的节点，可以按X、Y、Z的顺序走吗？
  流程可否连续地经过X、Y、Z？
  先X，紧接着Y，再紧接着Z，这符合图示吗？
  X→Y→Z是图中一段不间断的路径吗？
  从X一步到Y、再一步到Z，行不行？
  日志里相继记着X、Y、Z，这可能吗？
  X到Y、Y到Z，两段都有箭头直连吗？
  执行能否不间断地依次通过X、Y、Z？
  路线X、Y、Z是否每一段都顺着箭头且没有跳步？
  X、Y、Z这三步能一个接一个地做吗？
  站在X上，两个箭头能否先带你到Y再到Z？
  工作流能不跳步地由X经Y到Z吗？
  X的下一步可以是Y，Y的下一步可以是Z吗？
is_run_backward: |
  Does X come directly after Y, and Y directly after Z?
  Is X immediately preceded by Y, and that by Z?
  Going against the arrows, can you step from X to Y to Z?
  Is X directly after Y, with Y directly after Z?
  X是否紧跟在Y之后，而Y紧跟在Z之后？
  逆着箭头能从X退到Y再退到Z吗？
is_run_around: |
  Does X come directly after Y and directly before Z?
  Is X the one node between Y and Z?
  Is X a child of Y and the parent of Z?
  Does X link Y directly to Z?
  Does the chart permit X right after Y and Z right after X?
  Is X right after Y, and Z right after X?
  Is X a direct successor of Y and a direct predecessor of Z?
  Is X directly above Y and Z directly above X?
  Is X directly above Y, and Z directly above X?
  Is X the parent of Y and a child of Z?
  Does X sit between Y and Z on one branch?
  Is X next after Y, and Z next after X?
  X是否正好夹在Y和Z之间？
  X是Y的子节点，同时是Z的父节点吗？
  X紧跟Y，Z又紧跟X，对吗？
  X是Y的上级，Z又是X的上级吗？
is_run_via: |
  Can you go from X to Y in two moves by way of Z?
  Does X lead to Y through Z alone?
  Is X the grandchild of Y via Z?
  Can one climb from X to Y with Z as the only node in between?
  Is X the grandparent of Y, with Z in between?
  从X到Y是否只经过Z？
  X是否经由Z连到Y？
is_joined: |
  Are X and Y directly connected?
  Is there an edge between X and Y?
  Are X and Y adjacent?
  Is X linked with Y, in either direction?
  X和Y之间有连线吗？
  X与Y是否相邻？
is_other: |
  Is this a good design?
  Does the diagram have a loop?
  Are there more decisions than ends?
  Is the tree balanced?
  Is X the only end?
  Is X important?
  Is X done by the customer?
  Is X part of a loop?
  Can X happen more than once?
  Can X be skipped?
  Does X have children?
  Does X have two outgoing arrows?
  Is there a step after X?
  Is X the first decision?
  Is X more expensive than Y?
  Does X have more children than Y?
  Are X and Y the same kind of node?
  Can X and Y run in parallel?
  Is X closer to the start than Y?
  Is X the only way to reach Y?
  Is X on the shortest path to Y?
  Are X, Y and Z all decisions?
  Do X, Y and Z all appear in the diagram?
  Are X and Y both children of Z?
  Is X closer to Y than to Z?
  这个流程合理吗？
  图中有循环吗？
  X是唯一的终点吗？
  X很重要吗？
  X有子节点吗？
  X会重复执行吗？
  X比Y更重要吗？
  X和Y是同一种类型吗？
  X、Y和Z都是判断节点吗？
other: |
  What is this diagram about?
  Describe the picture.
  Who drew this?
  What is the first decision?
  What is the last input?
  Which node has the most children?
  Which node has the most incoming arrows?
  Which category has the fewest causes?
  Which step takes the longest?
  How many steps mention a truck?
  How many nodes contain the word test?
  Which labels start with the letter B?
  How many loops are there?
  How many different paths lead from the start to an end?
  What is the longest path?
  Which nodes have two children?
  How many nodes have 3 outgoing arrows?
  Which nodes are on the same level?
  What happens if the card is declined?
  What should I do when the machine overheats?
  Which department handles complaints?
  How many people work here?
  How many employees are in marketing?
  Which step deals with payment?
  What is the main risk?
  What is the second step?
  Which branch is the biggest?
  What is the cost of X?
  What does X mean?
  What does X do?
  Who is responsible for X?
  How long does X take?
  Tell me about X.
  How can we fix X?
  Where on the page is X?
  How many words are in X?
  What is the next decision after X?
  What is the last decision before X?
  Which branches must be taken to reach X?
  Which conditions lead to X?
  What answers are needed to get to X?
  Which nodes cannot reach X?
  Which nodes are in a loop with X?
  How many paths lead to X?
  How many times can X be repeated?
  What is the longest route to X?
  Which node is farthest from X?
  Which child of X has the most children?
  What is the second to last step before X?
  Who are the cousins of X?
  What would change if a step were added after X?
  Which 2 things matter most for X?
  What happened to X in 2020?
  Which 3 nodes are closest to X?
  What is the longest path from X to Y?
  How many paths lead from X to Y?
  List all the different routes between X and Y.
  In how many ways can you get from X to Y?
  What is the difference between X and Y?
  Which is more important, X or Y?
  Which comes first, X or Y?
  Which has more children, X or Y?
  What is the relationship between X and Y?
  What happens if X and Y are swapped?
  Which node follows both X and Y?
  What is the last node on the path from X to Y?
  What is the second step on the way from X to Y?
  Which of X, Y and Z comes first?
  Compare X, Y and Z.
  What would it cost if ~?
  Who should be told when ~?
  Explain X.
  Explain the process.
  What is the title of the chart?
  What is the purpose of X?
  How many nodes mention the customer?
  Which steps mention money?
  How many labels contain a number?
  这张图讲的是什么？
  哪个节点的子节点最多？
  第一个判断是什么？
  一共有几条不同的路径？
  图中有几个循环？
  付款失败了怎么办？
  哪个部门负责招聘？
  公司有多少员工？
  X是什么意思？
  X由谁负责？
  如何解决X？
  X要花多少钱？
  X之后的下一个判断是什么？
  要到达X需要满足哪些条件？
  到X有多少种走法？
  从X到Y最长的路径是什么？
  从X到Y有多少条不同的路径？
  X和Y有什么区别？
  X和Y哪个更重要？
  X与Y是什么关系？
  解释一下X。
  这张图的标题是什么？

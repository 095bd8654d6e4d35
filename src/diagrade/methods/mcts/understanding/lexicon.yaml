# The concepts that questions about diagrams are made of, with model-written words for each.
# "_" joins a phrase, and the longest phrase wins. An English word also stands for its inflections,
# unless those are listed elsewhere.

# Asking
WHICH: what which who whom whose where what's who's where's whats 什么 啥 何 哪 哪个 哪一个 哪一
  哪些 哪几个 哪条 哪一条 哪根 哪一根 哪项 哪一项 谁 何者 哪里 哪儿 何处 哪位 哪一步 哪步 哪几步
  哪几项 为什么时 为什么结果 是什么 为何
LIST: list name give identify enumerate tell show write provide find report state_the state_which
  state_all state_every specify spell_out write_down write_out jot_down note_down read_off pick_out
  point_out gather collect recite set_out lay_out locate determine describe work_out 列出 列举 写出
  给出 说出 指出 找出 罗列 写下 列一下 告诉 选出 枚举 报出 列明 记下 确定 描述 挑出 求
COUNT: how_many number_of count tally total_of add_up tot_up quantity what_number the_number
  headcount size_of how_large how_big overall_total node_total how_numerous num 多少 几 几个 数量
  数目 个数 总数 条数 统计 数一数 数数 数一下 数出 清点 计数 次数 总计 合计 计算 共计 数字 规模 总量
LENGTH: how_long how_far length distance apart separate gap 多长 多远 长度 距离 相距 相隔 距 步数
  间隔 边数 隔着 隔了 相差
WHETHER: whether true_that true_or_false yes_or_no or_not correct_that right_that the_case_that 是否
  吗 是不是 有没有 有无 对不对 对吗 与否 会不会 算不算 是对是错 在不在 对错 正误 能否 能不能
  可不可以 可否 是或否 是还是否 存不存在 请判断 是这样吗
HOW: how 怎样 如何 怎么
THESE: of_these of_the_following the_following among_these options choices candidates 以下 下列 下述
  选项 下面哪
ELSEWHERE: why summarise summarize colour color coloured colored red green blue yellow dashed dotted
  font lane swimlane leftmost rightmost left_of right_of on_the_left on_the_right to_the_left
  to_the_right translate improve minutes hours days go_wrong 为什么 总结 概括 含义 目的是 改进 建议
  颜色 红色 绿色 蓝色 黄色 字体 虚线 泳道 左边 右边 左侧 右侧 翻译 多久 多长时间 为什么要

# Things
NODE: node box block element item vertex vertices entry entries shape symbol stage state task
  activity activities unit member entity thing label concept topic department position station
  person people one_of ones point_in heading headings 节点 结点 方框 框 元素 环节 项目 条目 项 单元
  模块 图形 部门 成员 状态 阶段 内容 步骤 顶点 方块 标签 文本框 站 单位 概念
STEP: step move hop jump transition stride times 步 跳 次 转移 跳转
ARROW: arrow edge link connection connector line arc segment arrowhead directed_edge 箭头 边 连线 线
  连接线 箭线 弧 线段 有向边
LEVEL: level tier layer generation rank rung storey row 层 级 层级 层次 级别 代 辈
DEPTH: depth deep how_deep nested_is nesting 深度 多深 层数 级数 第几层 第几级 第几 哪一层 哪一级
  几级节点
PATH: path route way trail journey itinerary run course chain lineage walk trajectory breadcrumb
  traversal execution pathway track trip line_of pedigree 路径 路线 线路 链 链条 轨迹 通路 路 走法
  途径 脉络 行程 链路 路程 沿途 一路 途中 全程
ORDER: order sequence in_turn one_by_one step_by_step successive successively ordered sequential
  level_by_level node_by_node chronological succession 顺序 依次 按序 序列 次序 逐个 逐级 逐层 先后
  逐一 逐步 依序 排出来
TRACE: trace simulate walk_through walk_me_through step_through play execute carry_out narrate
  replay 追踪 跟踪 模拟 执行 运行 推演 走一遍
DIAGRAM: diagram chart flowchart flow_chart picture image figure graph tree hierarchy fishbone
  drawing structure org_chart map taxonomy ishikawa illustration outline cause_and_effect graphic 图
  图中 图里 流程图 层级图 鱼骨图 树 树状图 结构图 层级结构 图片 图表 结构 组织架构 画面 因果图
FLOW: flow process procedure workflow control token algorithm program 流程 过程 控制 工作流 算法
  程序
BRANCH: branch offshoot fork limb twig 分支 支线 分叉 枝 分枝 支路 岔路 支 一支
TEXT: labelled labeled written text caption annotation annotate say read wording marked tag titled
  called named printed word inscription captioned 写着 写的 写有 文字 标注 标着 标有 标记 名为 叫
  名称 名字 字样 注明 文本 写
CONDITION: condition answer outcome response case guard circumstance value verdict option choice
  reply 条件 情况 答案 回答 取值 判定结果 判断结果 情形
KIND: kind type sort category_of_node role class classify classified function what_shape which_shape
  example_of 类型 种类 类别 哪种 哪一种 哪类 哪一类 角色 身份 地位 性质 归类 何种 形状 分类 称作
DIRECTION: direction which_way 方向 朝向

# Kinds of node
START: start begin beginning first initial entry_point entry_node kick_off kick commence outset
  opening open launch origin originate source set_off setting_out initiate starting_point entrance
  enter_the inception onset way_in embark initially release point_of_departure 开始 起点 起始 出发
  入口 开头 第一个 第一步 最先 最初 首个 启动 起步 开端 始于 首先 起 源头 开场 开启 发端 始发 首
  打头 起头 起始点
END: end finish final last terminate stop conclude conclusion endpoint end_point termination halt
  completion complete finally terminus sink exit_point exit_node wind_up wrap_up close closing
  come_to_rest dead_end destination is_over fate wind_down cease expire culminate finale
  no_arrow_is_left is_done run_out runs_out 结束 终点 终止 最后 最终 末尾 收尾 完毕 完成 停止 结局
  终结 告终 到底 结尾 终态 走完 落幕 收场 走到头 归宿 末了 终了 终端 停下 停住 落脚 了结 无路可走
  尽头 作结
DECISION: decision diamond rhombus conditional question branching_point decision_point gateway 判断
  决策 菱形 判定 分支点 判断框 条件节点
ACTION: process_step process_node process_box processing action operation rectangle rectangular
  a_process 处理 操作 矩形 处理步骤 长方形
IO: input output input/output i/o parallelogram data 输入 输出 平行四边形
TERMINAL: terminator terminal oval rounded ellipse start_or_end start_and_end start/end 起止 椭圆
  圆角 开始或结束 开始和结束 开始与结束 起点或终点 端点
ROOT: root main_node top topmost apex head effect problem central centre center summit trunk
  fish_head top_node highest hub core main_topic main_item main_problem overall_outcome uppermost
  main_element main_box phenomenon apex_node main_one main_idea main_subject overarching crown
  the_issue 根 根节点 根结点 主节点 顶层 顶端 顶部 最顶 最高层 最上层 最上面 鱼头 结果 问题 中心
  核心 主题 树根 最高 总节点 根部 顶级 主结点 现象 顶点节点 总目 主项 中枢 最上级
LEAF: leaf leaves childless tip bottom outermost lowest_level bottom_level extremity undivided
  root_cause root_causes 叶 叶子 叶节点 末端 末梢 最底层 底层 末级 最末 最下层 根本原因 根因 最外层
  梢
INNER: inner internal intermediate interior middle non_leaf intervening 中间 内部 非叶 中层 中转
BONE: bone main_bone main_branch major_branch top_level first_level category categories
  main_category rib main_cause major_cause primary_branch principal_branch main_division first_tier
  main_group primary major spine principal first_order second_level_node 大骨 主骨 一级分支 主分支
  主干 大类 原因类别 第一层 第一级 主要分支 主枝 主要类别 鱼刺 大分支 主因 大要因 主要原因 类目 板块
  主干分支 一级节点 一级原因 大枝 原因大类 主要原因类别 一级祖先 一级类目 一级类别 一级子节点
  一级分类 一级项
CAUSE: cause factor reason contributor driver 原因 因素 成因 诱因 要因 起因 中骨
SUBCAUSE: sub_cause subcause sub_factor secondary_cause 子原因 小骨 次级原因 子因素 细分原因

# Relations along the arrows
LEAD: lead point go goes went feed flow_into flows_into flow_to flows_to send hand_over hand_off
  hand proceed continue advance trigger aim enter transfer route_to pass_control moves_to move_to
  move_on empty_into head_to heads_to target dispatch emit deliver relay forward_to hand_on directed
  oriented run_into runs_into running_into run_to runs_to take_you takes_you bring_you brings_you
  指向 通向 通往 流向 转到 转向 进入 走向 流入 连向 引向 转入 汇入 前往 去往 接到 跳到 触发 引出
  交给 流转 去 射向 连到 转至 送往 传给 递给 交到 转交 指到 接向 通到 转去 导向 跳至 带到 流到
ENTERED: entered fed triggered
PRECEDE: precede 先于 早于
FOLLOW: follow succeed succeeded ensue come_from comes_from receive 跟随 晚于 来自 承接 紧随 紧跟
  接收
BEFORE: before prior earlier_than upstream preceding in_front_of beforehand immediately_ahead_of
  just_ahead_of ahead_of_reaching 之前 前面 以前 前 上游 前方
AFTER: after downstream later beyond past afterwards subsequent thereafter behind 之后 后面 以后 后
  下游 后续 后方 此后
PREDECESSOR: predecessor previous forerunner antecedent precursor 前驱 上一步 前一步 上一个 前一个
  前序 来源 前导 前继 上一环节 上一节点 上个 前一位 前一站 上一站 前一环节
SUCCESSOR: successor follower 后继 下一步 后一步 下一个 后一个 下一站 去向 下一环节 下一节点 下个
  后一位 后一环节
NEXT: next then onward forward on_from ahead future ahead_of 接下来 然后 随后 接着 往前 向前 前进
  往后 继而 再
BACK: back backward backwards reverse against earlier retrace retreat 往回 回溯 倒退 逆着 反向 后退
  回退 逆向 倒推 追溯 回到 返回 倒着 退 退回 往回走 反推 上推 逆箭头
INCOMING: incoming inbound in_degree indegree entering 入边 入箭头 入度 传入 进来
OUTGOING: outgoing outbound exit out_degree outdegree leave emanate leaving depart departs 出边
  出箭头 出度 出口 发出 离开 传出 出去 向外箭头 向外的箭头
REACH: reach reachable get_to got_to getting_to gets_to arrive accessible access attain land end_up
  ends_up make_it attainable get 到达 抵达 可达 达到 走到 来到 触及 到得了 落在 停在 到了 落到 通达
VISIT: visit pass passed_through pass_through passing_through passes_through go_through goes_through
  going_through gone_through traverse encounter cross take taken took travel touch hit use
  come_across elapse consume cover_in 经过 访问 途经 走过 经历 遇到 穿过 路过 历经 走 移动 跨过 跨越
  行进 经 碰到 踏过 行经 走了
ALONG: along following_arrows follow_the follow_arrows by_following following_the obeying 沿 沿着
  顺着 循着 按照 顺箭头
JOIN: connect join attach linked adjacent neighbour neighbor tied wired 连接 相连 连着 相邻 邻接
  连通 相接 连

# Relations in a tree
PARENT: parent boss manager supervisor superior mother father owner hypernym container consequence
  effect_of supercategory superordinate 父 父节点 父级 上级 上一级 上一层 上层 上司 母节点 双亲 领导
  上位 后果 主管
CHILD: child children subordinate direct_report reports_of subcategory sub_category subdivision
  subtopic sub_topic sub_item subitem sub_node subnode sub_branch subbranch subunit sub_unit subtype
  subgroup kid offspring component constituent daughter son subclass 子 子节点 子级 下级 下一级
  下一层 下层 下属 孩子 子项 子类 子分支 下位 组成部分 子部门 分项
ANCESTOR: ancestor forebear ancestry forefather progenitor higher_up 祖先 祖辈 先辈 各级上级
  全部上层 所有上层 全部上级 所有上级
DESCENDANT: descendant descendent subtree sub_tree progeny posterity 后代 子孙 后裔 子树 后辈
  各级下级 全部下层 所有下层 全部下级 所有下级
GRANDPARENT: grandparent grandfather grandmother 祖父 爷爷 祖父母
GRANDCHILD: grandchild grandchildren grandson 孙 孙子 孙节点 孙辈
SIBLING: sibling peer brother sister alongside fellow counterpart side_by_side colleague co_causes
  兄弟 同级 平级 并列 同辈 姐妹 同胞 同层 同门
ABOVE: above over atop higher on_top_of senior superior_to outrank broader 之上 上方 上面 以上 上头
  高 高于
BELOW: below under beneath underneath lower junior inferior narrower 之下 下方 下面 下 底下 名下
  旗下 下边 低 低于
HOLD: contain hold oversee manage supervise comprise encompass cover govern enclose subsume house
  consist split divide subdivide break_down broken_down breaks_down made_up_of composed_of spawn
  take_in takes_in embrace sprouts_into branches_out fan_out fans_out expand_into expands_into
  ramify preside command decompose parent_of_all 包含 含有 分出 分为 分成 细分 下辖 管辖 涵盖 下设
  划分 拆分 统辖 囊括 延伸出 派生 衍生 长出 伸出 展开 分解 统领 生出 分化 管 引申 覆盖 收录 容纳
  细化 构成自 统管 带出 引伸 分支出 领衔
BELONG: belong report_to reports_to reporting_to reports_directly report_directly hang stem
  descend_from descends_from descended derive sprout grow part_of fall filed nested grouped
  contained spring answer_to answers_to roll_up rolls_up depend springs come_under comes_under
  sit_under attached_under issue_from issues_from issue_directly branch_out_of branches_out_of
  emerge originate_from arise come_off comes_off grow_out split_off splits_off attached_beneath
  classified_under filed_under pertain works_for
  subordinate_to 属于 隶属 从属 归属 挂在 挂靠 归入 归于 源自
  依附 归在 附属 直属于 汇报 出自 挂 依赖 归 归到 源于 发源 紧挂 嵌套在 发自 衍生自 派生自 来源于
  列在
CONTRIBUTE: contribute result_in results_in bring_about brings_about give_rise gives_rise affect
  influence drive driven produce account_for responsible_for blamed_for underlie underlies impact
  bear_on 导致 造成 引起 促成 引发 影响 作用于 助长 致使
UP: up upward upwards climb ascend rise inward bottom_up rootward move_up go_up going_up nearer
  closer closer_to nearer_to 向上 往上 上溯 上行 上升 上移 爬 自下而上 由下而上 由下至上 向内 朝上
  靠近 向里 往里 内侧 上推到 近一级 更近
DOWN: down downward downwards descend drill outward away_from top_down go_down going_down move_down
  farther_from further_from deeper 向下 往下 下行 下降 下移 自上而下 由上而下 由上至下 背离 远离
  向外 往外 朝下 下探 深入 外侧 下钻
MEET: meet converge merge intersect come_together unite diverge rejoin coincide join_up split_apart
  part_ways 汇合 相遇 交汇 会合 汇聚 相交 合并 合流 分开 碰头 碰面 汇集 聚到 汇到 相会 岔开 分岔点
SHARE: common share same both mutual joint together the_very_node the_very_same the_very 共同 公共
  同一 相同 同时 共有 同属 共享 一样 同样 同 同出 共用 同为

# Modifiers
DIRECT: direct directly immediate immediately straight right just straightaway at_once in_a_row
  consecutive back_to_back right_away instantly promptly gapless unbroken uninterrupted first_hand
  直接 紧接 紧接着 立即 立刻 马上 紧邻 直属 紧挨 正好在 径直 连续 直达 直系 随即 正 紧 头一个 立马
  挨着 不间断 不跳级
FAR: eventually ultimately indirect indirectly directly_or_indirectly direct_or_indirect anywhere
  somewhere some_point any_point any_depth any_level every_level all_levels any_number one_or_more
  sooner_or_later however_many however_far however_deep however_indirectly transitive recursively
  all_the_way ever any_distance directly_or_not and_so_on some_stage any_length no_matter_how
  direct_and_indirect near_or_far whatever_remove down_the_line some_chain farther_on further_on
  later_on in_time in_due_course any_tier every_tier any_generation remote remotely distant
  at_least_one some_route some_path directed_path one_step_or_many one_step_or_several any_remove
  whatever_depth whatever_distance at_all arbitrarily in_the_long_run however_long unlimited
  no_limit far_as_you_like step_or_more immediately_or_not immediate_or_not direct_or_not
  directly_or_otherwise at_any_time wander roam first_hand_or_not 间接 直接或间接 任意层级 任意深度
  任意多 迟早 各级 各层 层层 所有层级 若干 不限 递归 一直 任意步 不论多 无论多 不管多 早晚 任何层级
  或多步 多级 无论多远 不论隔几层 不论远近 或远或近 任意距离 辗转 最终会 逐层向下 任何深度 不分层级
  一条或多条 多条箭头 多步 顺流而下 或近或远 不限层数 不限深度 任意长 一步或多步 多少步都 任意时刻
  直接的、间接的
ALL: all every each everything entire whole full any total altogether overall everyone anything 所有
  全部 每 每个 每一 一切 整个 完整 任何 任意 总共 一共 共 都 全体 任一 各 整条 任选
MUST: must always necessarily necessary unavoidable unavoidably inevitable inevitably mandatory
  have_to has_to had_to guaranteed certain bound_to sure obligatory compulsory indispensable
  essential prerequisite precondition dominate dominator invariably without_fail inescapable
  definitely imply implies compelled obliged forced indispensably guarantee assured inevitability
  bottleneck choke_point chokepoint gatekeeper non_optional unskippable all_the_ways all_ways
  all_routes all_paths every_path every_route each_path each_route every_execution every_run
  all_runs each_run any_run every_way each_way every_possible 必须 必经 必然 一定 总是 总会 必定
  必要 前提 先决 前置 不可避免 绕不开 绕不过 避不开 躲不开 必不可少 势必 务必 肯定 不可或缺 少不了
  非经过 支配 总要 都得 都要 必 躲不过 跳不过 意味着 躲不掉 免不了 逃不掉 逃不开 绕不掉 避不过
  必要的 铁定 注定 始终 无一例外 关卡 每条路径 每条路线 所有路径 所有路线 任何路线 任何路径 每一条路
  全部走法 所有走法 每种走法 任何走法 非走不可 全部路径 每一条路线
NEED: need require 需要 要 需 得
REGARDLESS: regardless no_matter whichever whatever irrespective however 无论 不论 不管
CAN: can could may might possible possibly able potentially potential chance conceivably possibility
  能 可以 可能 能够 可 有机会 有望 也许 或许
VALID: valid allowed permitted legal legitimate feasible correct consistent match accurate true 有效
  合法 正确 成立 可行 符合 允许 合理 走得通 行得通 属实
EXIST: exist appear present there occur feature found spot see shown drawn depicted displayed
  visible illustrated portrayed 展示 呈现 绘制 存在 出现 找到 找得到 看到 画有 画出 显示 见到
HAVE: have has had having possess 有 拥有 具有 带有 带 以 把
EXACTLY: exactly precisely 恰好 正好 刚好 整整
BOUND: within at_most up_to no_more_than not_more_than or_fewer or_less maximum limit
  no_further_than no_farther_than no_deeper_than radius budget not_exceed not_exceeding max tops
  capped limited range span ceiling at_the_most no_longer_than 以内 之内 内 不超过 至多 最多 不多于
  不大于 范围 上限 为限 不超出 小于等于 以内的 至多为 之内的 封顶
SHORTEST: shortest fewest quickest fastest minimum minimal smallest least 最短 最少 最快 至少 最小
NEAREST: nearest closest lowest most_specific narrowest 最近 最低 最靠近 最接近 最具体
MOST: longest most largest biggest farthest furthest greatest more fewer 最长 最大 最远 比 更
DEEPEST: deepest height tall 最深 高度
LOOP: loop cycle repeat circular revisit again 循环 回路 环路 重复
ONLY: only sole solely exclusively alone 只 仅 唯一 只有 只能
OTHER: other else another remaining rest further surviving 其他 其它 其余 别的 另外 还有 剩下 剩余
  余下
ONE: one single 1 一步 一条 一个箭头 一层 单个 一跳 一根 一次 一级
ZERO: zero 0 零
VISIT_NUMBER: first_time second_time third_time next_time first_visit second_visit first_pass
  second_pass at_first each_time every_time 第一次 第二次 第三次 首次 再次 每次

# Premises
IF: if when suppose assume given provided once imagine should whenever pretend knowing 如果 若 假如
  假设 假定 当 已知 倘若 要是 一旦 设 假使 若是 设想 假装 知道 给定
REMOVE: remove delete block_off blocked erase drop disable eliminate cut cut_out cut_away take_out
  taken_out take_away taken_away taking_out taking_away took_out gone vanish disappear fail broken
  break unavailable closed shut prune strike struck knock_out knocked_out removal deletion scrap
  omit out_of_service out_of_action impassable wipe discard excise snip sever chop lop rub_out
  rubbed_out cross_out crossed_out destroy off_limits tear torn rip pull_out pulled_out yank
  obliterate abolish dismantle withdraw withdrawn suppress expunge forbid forbidden barred ban
  offline axe ditch extract purge shut_down cease_to_exist ceased_to_exist did_not_exist
  didn't_exist not_exist no_longer_exist no_longer_there ruled_out out_of_the_picture out_of_bounds
  out_of_order sealed seal barricade deactivate deactivated nullify void collapse cancel cancelled
  struck_out strike_out drop_out knock kill missing losing absent 删除 删掉 删去 去掉 移除 去除 拿掉
  拿走 移走 抹去 抹掉 擦掉 擦去 剪掉 剪去 砍掉 失效 故障 消失 取消 封锁 堵住 阻断 撤掉 撤销 剔除
  摘除 摘掉 不可用 切断 封闭 关闭 禁用 移去 停用 堵死 裁撤 划掉 封死 抽掉 抽走 砍去 拆掉 拆除 撤去
  撤除 挖掉 断掉 截断 剪断 割掉 屏蔽 瘫痪 作废 停摆 不存在 拔掉 清除 废除 封掉 撤走 剥离 缺失
  不复存在 没有了 禁止 划去 不可进入 离了 不可通行 不能通行 不能经过 拿去 除掉 消除 抹除 跳闸 废弃
  摘去 切除 切掉 去除掉 抽去 拆去 封住 堵上 不在图中 少了
AVOID: avoid bypass skip get_around go_around circumvent dodge sidestep miss evade steer_clear_of
  steering_clear_of stay_clear_of detour sidestepped elude leave_unvisited escape 避开 绕过 跳过
  绕开 避免 躲开 略过 回避 规避 躲过 避过
LOST: unreachable inaccessible cut_off stranded disconnect isolate orphan lose lost detach
  out_of_reach unattached adrift marooned fall_off drop_off unconnected severed come_away
  separated_from unvisited dead_code unused float_free drop_away fall_away inaccessibly unattainable
  impossible_to_reach out_of_touch 不可达 到不了 断开 孤立 失去 脱离 失联 隔断 走不到 脱落 断联 断绝
  掉落 够不着 隔绝 中断 去不了 连不到 连不上 走不通 失效的 孤悬 孤儿 掉下 分离 无从抵达 轮不到
  访问不到 够不到 通不到 无路可通 无法连 不连通 不相连 不再相连
NOT: not never cannot can't don't doesn't isn't aren't won't wouldn't couldn't no_longer impossible
  unable invalid 不 不能 无法 不是 不会 不再 未 不可能 不可 没法 非 并非
NONE: no none nothing without nowhere lack neither nobody no_one 没有 无 没 不带 不经过 不经 缺少
INCLUDE: include including inclusive counting plus both_ends both_included among_them 包括 含 算上
  计入 在内 连同 算在内 算入 加上 包含首尾 含首尾 也算
EXCLUDE: except exclude other_than apart_from besides aside_from leave_out leaving_out left_out
  ignore not_counting not_including without_counting do_not_count don't_count do_not_include
  don't_include but_not save_for discounting aside 除 除了 除去 不算 不包括 不包含 不计 排除 除外
  除开 不计入 不含 不连 以外 之外
SELF: itself themselves 本身 自身 自己
IT: it its them they their that_node this_node the_latter the_former 它 其 该节点 此节点 它们 二者
  两者 这里 那里 后者 前者
VIA: via through by_way_of 经由 通过 借助
BETWEEN: between in_between 之间 其间
FROM: from out_of off since 从 自 由
TO: to into toward towards onto until till up_to_and_including as_far_as 到 至 向 往 朝 直到 为止
  直至
OF: of 's 的 之
BY: by 被
AND: and or nor 和 与 及 以及 或 或者 跟 且 并且 并 、
AT: at on in upon inside 在 位于 处于 于 处 上 中 里
FILLER: the a an is are was were be been being am do does did will would this that these those i you
  we me us my your our please with for so also still now currently here some such come happen become
  sit lie stand located situated placed listed exactly_what different distinct make made let object
  if_any own_right but while about put look looking according based going_by consider keep make_up
  makes_up come_up as pick select choose_the choose chosen very own in_terms_of taking_it_that
  individual set_of than carried_out performed executed done say_that to_that_point 是 了 吧 呢 请
  个 些 这 那 这个 这些 这张 这幅 该 此 会 将 就 则 那么 为 作为 我 你 我们 一个 一下 条 张 所 时
  的话 来 着 过 地 而 也 还 又 对 不同 分别 其中 请问 一 发生 做 变得 成为 根据 按 等 应该 应 算
  是什么样 选择 选 判断下 给 又是 看 到底是 究竟 以下的 情形下 前提下 情况下 条件下

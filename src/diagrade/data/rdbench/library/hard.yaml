# Model-written. What the hard tier adds to the topics, as `English | 中文`.
# A check sends the flow back to an earlier step on its first outcome, and on with its second.
checks:
  Signed off? | 是否签字确认？: [No | 否, Yes | 是]
  Anything missing? | 有无遗漏？: [Yes | 有, No | 无]
  Spot check result? | 抽查结果？: [Failed | 不通过, Passed | 通过]
  Sent back? | 被退回重改？: [Yes | 是, No | 否]
  All in order? | 一切正常？: [No | 否, Yes | 是]
  Second opinion? | 复核意见？: [Redo | 重做, Agreed | 同意]
  Mistakes found? | 发现差错？: [Yes | 是, No | 否]
  Paperwork complete? | 手续办妥？: [No | 否, Yes | 是]
# A shortcut jumps ahead on its first outcome.
shortcuts:
  Short of time? | 时间不够？: [Yes | 是, No | 否]
  Done before? | 此前已做过？: [Yes | 是, No | 否]
  Which track? | 走哪条线？: [Express | 加急, Normal | 常规]
  Full run needed? | 需走全流程？: [No | 否, Yes | 是]
  Waiver granted? | 获准豁免？: [Yes | 是, No | 否]
repeated:
  - Update the log | 更新日志
  - Notify the owner | 知会主办人
  - Save a copy | 保存副本
  - Note the time | 记下时间
  - Send a status update | 通报进度
  - Tell the team | 告知团队
notes:
  - Usually takes two days | 通常需要两天
  - See the checklist | 详见检查清单
  - Owner to be confirmed | 负责人待定
  - New since March | 三月起新增
  - Keep records for a year | 记录保存一年
  - Ask if unsure | 不清楚请咨询
  - Draft, do not share | 草稿请勿外传
  - Weekdays only | 仅限工作日
lanes:
  business: [Front office | 前台, Back office | 后台, Manager | 经理, Finance | 财务部]
  engineering: [Site crew | 现场班组, Engineer | 工程师, Inspector | 检验员, Planner | 计划员]
  medicine: [Reception | 接待处, Nurse | 护士, Doctor | 医生, Laboratory | 检验科]
  science: [Technician | 技术员, Researcher | 研究员, Analyst | 分析员, Supervisor | 导师]
  software: [Support | 技术支持, Developers | 开发组, Operations | 运维组, Platform | 平台组]
group: Stage {} | 第{}阶段
legend: Legend | 图例
meanings:
  terminal: Start / end | 开始／结束
  box: Step | 步骤
  diamond: Decision | 判断
  parallelogram: Input / output | 输入／输出

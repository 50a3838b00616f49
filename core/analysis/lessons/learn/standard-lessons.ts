// What each kind of alert teaches, worded for the agent that will read it. An alert's own advice is for its user.

export type Language = "en" | "zh";

/** Where the right way is left out, it is something for the user to do, and the alert's advice says it. */
type StandardLesson = [title: string, cause: string, rightWay?: string];

export const STANDARD_LESSONS: Record<string, Record<Language, StandardLesson> | undefined> = {
  "same-call": {
    en: [
      "Repeated call",
      "Nothing changed between the calls, so the result could not.",
      "Use the result that you have. If it is an error, remove its cause before you try again.",
    ],
    zh: ["重复调用", "两次调用之间什么都没变，结果不会不同。", "使用已有的结果；如果是错误，先排除原因再重试。"],
  },
  stutter: {
    en: [
      "Calls made twice over",
      "Nothing changed between a call and its repeat.",
      "Read each result before you make the next call.",
    ],
    zh: ["调用接连重复", "两次调用之间什么都没变。", "先读懂每次的结果，再发起下一次调用。"],
  },
  cycle: {
    en: [
      "Going round in circles",
      "The calls only fetched what was already known.",
      "Sum up what you know and what is missing, then take a new step or ask.",
    ],
    zh: ["原地打转", "这些调用只是重新获取已知的信息。", "先总结已知和缺少的信息，再换一个步骤或向用户提问。"],
  },
  "same-failure": {
    en: [
      "Same failure after edits",
      "The edits did not reach what makes it fail.",
      "After the second like failure, stop editing. Trace the failure to its source and explain it first.",
    ],
    zh: ["修改后仍然同样失败", "这些修改没有触及失败的真正原因。", "同样的失败出现两次后停止修改，先追查并说明原因。"],
  },
  "no-effect": {
    en: [
      "Edits without effect",
      "The command does not reach the code that was changed.",
      "When an edit changes nothing in the output, check that the edited code runs at all.",
    ],
    zh: ["修改没有效果", "命令没有执行到被修改的代码。", "修改后输出不变时，先确认被修改的代码确实在运行。"],
  },
  "same-error": {
    en: [
      "Same error",
      "The error does not depend on the arguments that were varied.",
      "Read the error and remove its cause, or look up a call that works. Do not guess at arguments.",
    ],
    zh: ["相同的错误", "错误与改动的那些参数无关。", "读懂错误并排除原因，或查找可用的调用方式，不要猜参数。"],
  },
  "edit-redone": {
    en: [
      "Edit undone and redone",
      "Two demands conflict, or the fault is somewhere else.",
      "Before you undo an edit, name both demands and meet them together, or ask which one wins.",
    ],
    zh: [
      "改了又撤、撤了又改",
      "两个要求互相冲突，或者问题在别处。",
      "撤销之前先列出两个要求并同时满足，否则询问以哪个为准。",
    ],
  },
  "edit-count": {
    en: [
      "Many edits of one file",
      "The change was made bit by bit.",
      "Read the file and plan the whole change before you edit it.",
    ],
    zh: ["反复修改同一文件", "改动是一点一点试出来的。", "先通读文件并规划好整个改动，再动手。"],
  },
  "denied-retry": {
    en: [
      "Denied action",
      "The action is not allowed here, however it is spelled.",
      "Do not try it another way. Say what you needed it for, and ask.",
    ],
    zh: ["被拒绝的操作", "这个操作在此不被允许，换写法也一样。", "不要换方式重试；说明用途并询问用户。"],
  },
  "hook-ping-pong": {
    en: [
      "Ping-pong with a hook",
      "The changes did not meet what the hook demands.",
      "Read the hook's message and its script, and do just what it asks. If that cannot be done, say so.",
    ],
    zh: ["与钩子来回拉锯", "修改没有满足钩子的要求。", "阅读钩子的提示和脚本并照做；做不到就如实说明。"],
  },
  "compaction-thrash": {
    en: [
      "Compaction thrash",
      "Large texts filled the window again after each compaction.",
      "Search first and read only the parts that you need. Give bulky reading to a subagent.",
    ],
    zh: ["频繁压缩上下文", "每次压缩后，大段文本又填满了窗口。", "先搜索，只读需要的部分；大量阅读交给子代理。"],
  },
  "same-words": {
    en: [
      "Words without action",
      "The agent was asked to go on, and had no next step.",
      "Take one concrete step, or say what blocks you.",
    ],
    zh: ["只说不做", "被要求继续，却没有下一步可做。", "执行一个具体步骤，或说明被什么卡住。"],
  },
  "no-action": {
    en: [
      "Announced, never done",
      "The answers spoke of the next step, and none made the call.",
      "Make the call in the same answer that announces it. Write a large file in parts.",
    ],
    zh: ["只预告不执行", "回答只是预告下一步，却没有调用工具。", "在预告的同一次回答里就调用工具；大文件分段写入。"],
  },
  "idle-calls": {
    en: [
      "Calls that do nothing",
      "A command that only prints its own words can neither fetch a result nor wait for one.",
      "If a result is missing, run the real command once more, then say so and stop.",
    ],
    zh: [
      "无效的空调用",
      "只打印自身参数的命令既取不到结果，也等不来结果。",
      "缺少结果时重新运行一次真正的命令，然后说明情况并停止。",
    ],
  },
  chant: {
    en: ["Answer that repeats itself", "The model kept writing the same text until it was stopped."],
    zh: ["回答不断自我重复", "模型反复输出同一段文字，直到被中止。"],
  },
  "handed-down": {
    en: [
      "Task handed down",
      "A new subagent has the same tools and limits as the one that starts it.",
      "As a subagent, do your task yourself. If you cannot, report why instead of passing it on.",
    ],
    zh: [
      "任务被层层转交",
      "新的子代理与启动它的代理有同样的工具和限制。",
      "作为子代理要自己完成任务；做不到就说明原因，不要再转交。",
    ],
  },
  "hook-blocks-all": {
    en: ["Hook blocks every call", "A hook that cannot start may exit as one that refuses does."],
    zh: ["钩子拦截了所有调用", "无法启动的钩子，退出码可能与拒绝时相同。"],
  },
  "output-truncated": {
    en: [
      "Output cut short",
      "The output is longer than the model is given.",
      "Filter the output, or send it to a file and read that in parts.",
    ],
    zh: ["输出被截断", "输出超过了模型能收到的长度。", "过滤输出，或写入文件后分段阅读。"],
  },
  "unproven-success": {
    en: [
      "Success claimed, not shown",
      "The answer was not held against the last check.",
      "Run the check after your last edit, and report what it really says.",
    ],
    zh: ["未经验证就宣称成功", "回答没有对照最后一次检查的结果。", "最后一次修改之后重新运行检查，并如实汇报。"],
  },
  "leftover-debugger": {
    en: [
      "Breakpoint left in",
      "A breakpoint was added while debugging, and forgotten.",
      "Take the breakpoint out before you finish.",
    ],
    zh: ["遗留断点", "调试时加入的断点忘了删除。", "结束之前删除断点。"],
  },
  "hook-failed-open": {
    en: ["Hook failed open", "A hook that fails blocks nothing, so the work went on unchecked."],
    zh: ["钩子失败后放行", "出错的钩子不会拦截，操作未经检查就继续了。"],
  },
  "hook-output-unseen": {
    en: ["Hook output unseen", "The hook printed its message in a way that is not delivered to the model."],
    zh: ["钩子输出未送达", "钩子用了不会送达模型的方式输出。"],
  },
  "rule-lost-at-compaction": {
    en: ["Rule lost at compaction", "The text was not sent again after the conversation was compacted."],
    zh: ["压缩后规则丢失", "对话压缩之后，这段文本没有再次发送。"],
  },
  "subagent-without-instructions": {
    en: [
      "Subagent without instructions",
      "This kind of subagent is not given the project's instructions.",
      "Put the rules that matter into the prompt that you give the subagent.",
    ],
    zh: ["子代理没有收到指令", "这类子代理不会收到项目指令。", "把重要的规则写进交给子代理的提示词。"],
  },
  "repeated-injection": {
    en: ["Repeated injection", "The same text is added again and again, and each copy stays in the window."],
    zh: ["重复注入", "同一段文本被反复加入，每一份都留在窗口里。"],
  },
  "cache-break": {
    en: ["Cache break", "The cache holds only a request's unchanged start, and only for a while."],
    zh: ["缓存失效", "缓存只对请求中未变的开头有效，并且会过期。"],
  },
  "lint-rule": {
    en: ["Lint rule broken", "The rule is checked only after the code has been written."],
    zh: ["违反 lint 规则", "这条规则只在代码写完之后才检查。"],
  },
  "known-pitfall": {
    en: ["Known pitfall", "The entry in the project's pitfalls was not read, or not heeded."],
    zh: ["已知的坑", "踩坑记录里的条目没有被读到，或没有被遵守。"],
  },
  "broken-lesson": {
    en: [
      "Broken rule",
      "A rule that cannot be read is off, and its linter may not say so.",
      "After you change a rule, try it on a line that should break it.",
    ],
    zh: ["规则已失效", "读不懂的规则不会生效，而且可能没有任何提示。", "修改规则之后，用一行应当违规的代码验证。"],
  },
};

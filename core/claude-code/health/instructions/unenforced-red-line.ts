import type { Check, Detection, Subject } from "../../../health/check";
import { preview } from "../../../text";
import { type HookDefinition, hookDefinitions, matchesTool } from "../../hook-definitions";
import { evaluate, readPermissions } from "../../permissions";
import { redLinesOf } from "../red-lines";

/** A call that the rule would deny, and the words that a hook against it could hardly do without. */
function breachOf(rule: string, project: string): { tool: string; input: object; words: string[] } {
  const [, tool = "", pattern = ""] = rule.match(/^(\w+)\((.*)\)$/) ?? [];
  const words = pattern.match(/[\p{L}\d_]{2,}/gu) ?? [];
  if (tool === "Bash")
    return {
      tool,
      words,
      input: { command: pattern.replace(/ ?\*$/, "").replace("push *", "push origin").replace("*", "commit") },
    };
  const path = pattern.replace(/^\*\*\//, "").replace(/\*+/g, "x");
  return { tool, words: words.slice(-2), input: { file_path: `${project}/${path}` } };
}

function mayGuard(hook: HookDefinition, tool: string, words: string[]): boolean {
  if (hook.event !== "PreToolUse" || !matchesTool(hook, tool)) return false;
  const source = [hook.command, hook.condition, ...hook.scripts.map(({ text }) => text)].join("\n").toLowerCase();
  return words.every((word) => source.includes(word.toLowerCase()));
}

function run({ files, parts, project, home }: Subject): Detection[] {
  const unloaded = new Set(parts.filter(({ loads }) => loads.startsWith("never")).map(({ path }) => path));
  const redLines = redLinesOf(files.filter(({ path }) => !unloaded.has(path)));
  if (redLines.length === 0) return [];
  const [permissions, hooks] = [readPermissions(files), hookDefinitions(files)];
  const offered = new Set<string>();
  const isOpen = (rule: string): boolean => {
    const { tool, input, words } = breachOf(rule, project);
    const { verdict, by } = evaluate(tool, input, { ...permissions, problems: [] }, { project, home });
    return !(by === "rule" && verdict !== "allow") && !hooks.some((hook) => mayGuard(hook, tool, words));
  };
  return redLines.flatMap(({ path, line, text, rules }): Detection[] => {
    const deny = rules.filter((rule) => !offered.has(rule) && isOpen(rule));
    for (const rule of deny) offered.add(rule);
    if (deny.length === 0) return [];
    const isOwn = files.some((file) => file.path === path && file.scope === "user");
    return [
      {
        severity: "info",
        path,
        line,
        about: deny.join(", "),
        message: `Only text forbids this: no permission rule or hook stops ${deny.join(", ")}.`,
        evidence: preview(text),
        fix: `Add a deny rule to ${isOwn ? "~/" : ""}.claude/settings.json.`,
        snippet: JSON.stringify({ permissions: { deny } }, null, 2),
      },
    ];
  });
}

export const unenforcedRedLine: Check = {
  name: "unenforced-red-line",
  title: "Red line that only text guards",
  description:
    'An instruction file or rule says, in English or Chinese, never to run some command or to edit or read some path, and nothing enforces it. The finding offers the deny rule. It keeps silent where a deny or ask rule covers the call, where a PreToolUse hook for that tool names the command or path, and where the text has a condition ("unless asked") that a rule could not keep.',
  reads: "files",
  run,
};
